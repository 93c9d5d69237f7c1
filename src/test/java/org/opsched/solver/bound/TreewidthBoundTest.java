package org.opsched.solver.bound;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.BruteForce;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.translate.Translation;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.HeavySubgraph;
import org.opsched.work.Meter;

class TreewidthBoundTest {
  private static PlainInstance instance(PlacementProblem<?> problem) {
    return new Translation<>(problem).instance().relaxation();
  }

  @Property(tries = 600, seed = "1")
  void neverPassesTheOptimum(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 9);
    long work = seed % 3 == 0 ? Math.floorMod(seed, 50_000) : 3_000_000;
    long bound =
        TreewidthBound.totalLoad(
            instance(problem), 0, Instance.INFEASIBLE, Meter.unlimited().slice(work));
    assertThat(bound).isBetween(0L, BruteForce.optimum(problem));
  }

  @Test
  void seesTheEdgesThatAForestDrops() {
    // A ladder of 20 rungs: two processors must cut both rails.
    OperatorGraph.Builder<Integer> ladder = OperatorGraph.builder();
    for (int v = 0; v < 40; v++) {
      ladder.operator(v, 10);
      if (v % 2 == 1) {
        ladder.edge(v - 1, v, 7);
      }
      if (v >= 2) {
        ladder.edge(v - 2, v, 5);
      }
    }
    PlainInstance instance = instance(PlacementProblem.of(ladder.build(), 2));
    Forest forest = Forest.heaviest(instance.graph());
    assertThat(ForestBounds.totalLoad(instance, forest, 0, 400, Meter.unlimited())).isEqualTo(205);
    assertThat(TreewidthBound.totalLoad(instance, 0, 400, Meter.unlimited())).isEqualTo(210);
  }

  @Property(tries = 200, seed = "2")
  void aHeavySubgraphKeepsToItsWidth(@ForAll long seed) {
    CompactGraph graph = instance(RandomProblems.graph(seed, 25)).graph();
    int width = 1 + Math.floorMod(seed, 4);
    BagTree bags = new HeavySubgraph(graph, width, Meter.unlimited()).decompose();
    assertThat(Objects.requireNonNull(bags).width()).isLessThanOrEqualTo(width);
  }
}
