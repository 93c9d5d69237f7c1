package org.opsched.solver.treewidth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.graph.OperatorGraph;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.treewidth.TreeDecomposition.Link;

class TreeDecompositionTest {
  /**
   * The best, over the last vertex of each set, of the vertices that it reaches through the set.
   */
  private static int treewidth(OperatorGraph<Integer> graph) {
    int[] width = new int[1 << graph.operatorCount()];
    for (int set = 1; set < width.length; set++) {
      width[set] = Integer.MAX_VALUE;
      for (int v = 0; v < graph.operatorCount(); v++) {
        if ((set >> v & 1) == 1) {
          int reached = 1 << v;
          for (int before = 0; before != reached; ) {
            before = reached;
            for (int edge = 0; edge < graph.edgeCount(); edge++) {
              int ends = (1 << graph.edgeFrom(edge)) | (1 << graph.edgeTo(edge));
              reached |= (ends & reached & set) == 0 ? 0 : ends;
            }
          }
          width[set] =
              Math.min(
                  width[set], Math.max(width[set - (1 << v)], Integer.bitCount(reached & ~set)));
        }
      }
    }
    return width[width.length - 1];
  }

  @Property(tries = 250, seed = "1")
  void allMethodsAreValidAndExactIsLeast(@ForAll long seed) {
    OperatorGraph<Integer> graph = RandomProblems.graph(seed, 9).graph();
    int least = treewidth(graph);
    assertThat(TreeDecomposition.exact(graph).width()).isEqualTo(least);
    for (TreeDecomposition<Integer> found :
        List.of(
            TreeDecomposition.exact(graph),
            TreeDecomposition.minDegree(graph),
            TreeDecomposition.minFill(graph))) {
      assertThat(found.violations(graph)).isEmpty();
      assertThat(found.width()).isGreaterThanOrEqualTo(least);
      assertThat(found.links()).hasSize(Math.max(0, found.bags().size() - 1));
      assertConstructs(graph, found);
    }
  }

  /** Replays the operations, and meets each edge at the Forget of its first end. */
  private static void assertConstructs(
      OperatorGraph<Integer> graph, TreeDecomposition<Integer> decomposition) {
    List<ConstructionTree.Node<Integer>> nodes = ConstructionTree.of(decomposition).nodes();
    List<Integer> forgotten = new ArrayList<>();
    List<Integer> children = new ArrayList<>();
    long edgesMet = 0;
    for (ConstructionTree.Node<Integer> node : nodes) {
      Set<Integer> expected = new HashSet<>();
      if (node instanceof ConstructionTree.Leaf<Integer> leaf) {
        expected.add(leaf.operator());
      } else if (node instanceof ConstructionTree.Introduce<Integer> introduce) {
        children.add(introduce.child());
        expected.addAll(nodes.get(introduce.child()).terminals());
        assertThat(expected.add(introduce.operator())).isTrue();
      } else if (node instanceof ConstructionTree.Forget<Integer> forget) {
        children.add(forget.child());
        expected.addAll(nodes.get(forget.child()).terminals());
        assertThat(expected.remove(forget.operator())).isTrue();
        forgotten.add(forget.operator());
        edgesMet +=
            graph.edges().stream()
                .filter(
                    edge ->
                        (edge.from().equals(forget.operator()) && expected.contains(edge.to()))
                            || (edge.to().equals(forget.operator())
                                && expected.contains(edge.from())))
                .count();
      } else if (node instanceof ConstructionTree.Join<Integer> join) {
        children.addAll(List.of(join.left(), join.right()));
        expected.addAll(nodes.get(join.left()).terminals());
        assertThat(nodes.get(join.right()).terminals()).hasSameElementsAs(expected);
      }
      assertThat(Set.copyOf(node.terminals()))
          .isEqualTo(expected)
          .hasSizeLessThan(decomposition.width() + 2);
    }
    assertThat(forgotten).containsExactlyInAnyOrderElementsOf(graph.operators());
    assertThat(children).doesNotHaveDuplicates().hasSize(Math.max(0, nodes.size() - 1));
    assertThat(edgesMet).isEqualTo(graph.edgeCount());
  }

  private static OperatorGraph<Integer> grid(int rows, int columns) {
    OperatorGraph.Builder<Integer> grid = OperatorGraph.builder();
    for (int v = 0; v < rows * columns; v++) {
      grid.operator(v, 1)
          .edge(v % columns == 0 ? v : v - 1, v, 1)
          .edge(v < columns ? v : v - columns, v, 1);
    }
    return grid.build();
  }

  @Test
  void exactFindsTheWidthOfAGridAndRefusesALargerOne() {
    assertThat(TreeDecomposition.exact(grid(4, 6)))
        .hasToString("tree decomposition of width 4 with 24 bags");
    assertThatThrownBy(() -> TreeDecomposition.exact(grid(5, 5)))
        .hasMessageContainingAll("24", "minFill");
  }

  @Test
  void emptyRepeatedAndUnlinkedBagsAreHarmless() {
    TreeDecomposition<Integer> odd =
        TreeDecomposition.of(
            List.of(
                List.of(1),
                List.of(1, 2),
                List.<Integer>of(),
                List.of(0, 1),
                List.of(0, 1),
                List.<Integer>of()),
            List.of(new Link(0, 1), new Link(2, 0), new Link(3, 0), new Link(4, 3)));
    assertThat(odd.violations(grid(1, 3))).isEmpty();
    assertConstructs(grid(1, 3), odd);
  }

  private static List<String> faultsOnAPath(List<List<Integer>> bags) {
    return TreeDecomposition.of(
            bags, IntStream.range(1, bags.size()).mapToObj(bag -> new Link(bag - 1, bag)).toList())
        .violations(grid(1, 3));
  }

  @Test
  void theValidatorNamesEachKindOfFault() {
    assertThat(faultsOnAPath(List.of(List.of(0, 1), List.of(1, 7))))
        .containsExactly(
            "a bag holds '7', which is no operator of the graph", "operator '2' is in no bag");
    assertThat(faultsOnAPath(List.of(List.of(0, 1), List.of(2))))
        .containsExactly("no bag holds both ends of edge '1' -> '2'");
    assertThat(faultsOnAPath(List.of(List.of(0, 1), List.of(0), List.of(1, 2))))
        .containsExactly("the bags that hold '1' are not connected");
    List<List<Integer>> two = List.of(List.of(0), List.of(1));
    assertThatThrownBy(() -> TreeDecomposition.of(two, List.of(new Link(0, 1), new Link(1, 0))))
        .hasMessageContaining("bags 2 and 1 closes a cycle");
    assertThatThrownBy(() -> TreeDecomposition.of(two, List.of(new Link(0, 2))))
        .hasMessageContaining("leaves the 2 bags");
  }
}
