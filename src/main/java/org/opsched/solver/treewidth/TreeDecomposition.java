package org.opsched.solver.treewidth;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Sorting;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.ExactElimination;
import org.opsched.solver.treewidth.core.GreedyElimination;
import org.opsched.solver.treewidth.core.Neighbours;
import org.opsched.work.Meter;

/**
 * Bags of operators, linked into a tree. They decompose a graph if every operator is in a bag, the
 * ends of every edge share a bag, and the bags that hold any one operator are connected. Immutable.
 *
 * <p>Messages count bags from 1, as PACE {@code .td} files do. An interrupt ends a heuristic with a
 * {@link CancellationException}.
 *
 * @param <V> the operator type
 */
public final class TreeDecomposition<V> {
  /**
   * An edge of the tree.
   *
   * @param from the index of one bag, from 0
   * @param to the index of the other
   */
  public record Link(int from, int to) {}

  private final List<Set<V>> bags;
  private final List<Link> links;

  /** The operators in order of first appearance, which {@link #rooted} names by position. */
  final List<V> operators;

  final BagTree rooted;

  private TreeDecomposition(List<Set<V>> bags, List<Link> links) {
    this.bags = bags;
    this.links = links;
    Map<V, Integer> index = new LinkedHashMap<>();
    bags.forEach(bag -> bag.forEach(operator -> index.putIfAbsent(operator, index.size())));
    operators = List.copyOf(index.keySet());
    rooted =
        root(
            bags.stream()
                .map(bag -> bag.stream().mapToInt(index::get).sorted().toArray())
                .toArray(int[][]::new),
            links);
  }

  /**
   * Takes the caller's bags, which may also form several trees. {@link #violations} checks them
   * against a graph.
   *
   * @throws InvalidInputException if a link names no bag or closes a cycle
   */
  public static <V> TreeDecomposition<V> of(List<? extends Collection<V>> bags, List<Link> links) {
    return new TreeDecomposition<>(
        bags.stream().map(bag -> Collections.unmodifiableSet(new LinkedHashSet<>(bag))).toList(),
        List.copyOf(links));
  }

  /**
   * Eliminates an operator of least degree at each step. This finds the treewidth if that is at
   * most 2, and costs O(n(k² + k log n)) at width k.
   */
  public static <V> TreeDecomposition<V> minDegree(OperatorGraph<V> graph) {
    return named(
        graph,
        GreedyElimination.minDegree(Neighbours.of(graph), Integer.MAX_VALUE, Meter.unlimited()));
  }

  /**
   * Eliminates at each step an operator whose neighbours lack the fewest edges. It is slower than
   * {@link #minDegree}, and often narrower.
   */
  public static <V> TreeDecomposition<V> minFill(OperatorGraph<V> graph) {
    return named(
        graph,
        GreedyElimination.minFill(Neighbours.of(graph), Integer.MAX_VALUE, Meter.unlimited()));
  }

  /**
   * Returns a decomposition whose width is the treewidth, in time exponential in the operators.
   *
   * @throws InvalidInputException if the graph has more than 24 operators
   */
  public static <V> TreeDecomposition<V> exact(OperatorGraph<V> graph) {
    if (graph.operatorCount() > ExactElimination.MAX_VERTICES) {
      throw new InvalidInputException(
          "the exact treewidth is limited to "
              + ExactElimination.MAX_VERTICES
              + " operators, not "
              + graph.operatorCount()
              + "; use minFill");
    }
    return named(graph, ExactElimination.decompose(Neighbours.of(graph)));
  }

  private static <V> TreeDecomposition<V> named(OperatorGraph<V> graph, @Nullable BagTree tree) {
    if (tree == null) {
      throw new CancellationException("the decomposition was interrupted");
    }
    int last = tree.bags.length - 1;
    return of(
        Arrays.stream(tree.bags)
            .map(bag -> Arrays.stream(bag).mapToObj(graph.operators()::get).toList())
            .toList(),
        IntStream.range(0, last)
            .mapToObj(
                bag -> new Link(bag, tree.parent[bag] == BagTree.ROOT ? last : tree.parent[bag]))
            .toList());
  }

  /** Roots the bags by taking leaves off until none is left. */
  private static BagTree root(int[][] bags, List<Link> links) {
    DisjointSets trees = new DisjointSets(bags.length);
    int[] degree = new int[bags.length];
    // The exclusive or of a bag's remaining neighbours: the neighbour itself, once it is a leaf.
    int[] neighbour = new int[bags.length];
    for (Link link : links) {
      String name = "the link between bags " + (link.from + 1L) + " and " + (link.to + 1L);
      if (Math.min(link.from, link.to) < 0 || Math.max(link.from, link.to) >= bags.length) {
        throw new InvalidInputException(name + " leaves the " + bags.length + " bags");
      }
      if (!trees.mergeInto(link.from, link.to)) {
        throw new InvalidInputException(name + " closes a cycle, but the bags must form a tree");
      }
      degree[link.from]++;
      degree[link.to]++;
      neighbour[link.from] ^= link.to;
      neighbour[link.to] ^= link.from;
    }
    int[] position = new int[bags.length];
    Arrays.fill(position, -1);
    IntList order = new IntList();
    for (int start = 0; start < bags.length; start++) {
      for (int bag = start; bag <= start && position[bag] < 0 && degree[bag] <= 1; ) {
        position[bag] = order.size();
        order.add(bag);
        if (degree[bag] == 1) {
          neighbour[neighbour[bag]] ^= bag;
          bag = neighbour[bag];
          degree[bag]--;
        }
      }
    }
    return new BagTree(
        Arrays.stream(order.toArray()).mapToObj(bag -> bags[bag]).toArray(int[][]::new),
        Arrays.stream(order.toArray())
            .map(bag -> degree[bag] == 0 ? BagTree.ROOT : position[neighbour[bag]])
            .toArray());
  }

  /** Returns the bags. */
  public List<Set<V>> bags() {
    return bags;
  }

  /** Returns the edges of the tree. */
  public List<Link> links() {
    return links;
  }

  /** Returns the size of the largest bag, less one. */
  public int width() {
    return rooted.width();
  }

  /** Lists the operators in an order whose elimination has at most this width. */
  public List<V> eliminationOrder() {
    return Arrays.stream(
            Sorting.descending(Arrays.stream(topBags()).mapToLong(top -> -top).toArray()))
        .mapToObj(operators::get)
        .toList();
  }

  /** Returns, for each operator, the last of the rooted bags that holds it. */
  private int[] topBags() {
    int[] top = new int[operators.size()];
    for (int bag = 0; bag < rooted.bags.length; bag++) {
      for (int v : rooted.bags[bag]) {
        top[v] = bag;
      }
    }
    return top;
  }

  /** Says why this is not a decomposition of a graph; the list is empty if it is one. */
  public List<String> violations(OperatorGraph<?> graph) {
    List<String> faults = new ArrayList<>();
    Map<Object, Integer> index = new HashMap<>();
    Set<Object> known = new HashSet<>(graph.operators());
    for (V operator : operators) {
      index.put(operator, index.size());
      if (!known.contains(operator)) {
        faults.add("a bag holds '" + operator + "', which is no operator of the graph");
      }
    }
    graph.operators().stream()
        .filter(operator -> !index.containsKey(operator))
        .forEach(operator -> faults.add("operator '" + operator + "' is in no bag"));
    int[] top = topBags();
    for (int bag = 0; bag < rooted.bags.length; bag++) {
      for (int v : rooted.bags[bag]) {
        if (bag != top[v] && !holds(rooted.parent[bag], v)) {
          faults.add("the bags that hold '" + operators.get(v) + "' are not connected");
        }
      }
    }
    if (faults.isEmpty()) {
      for (OperatorGraph.Edge<?> edge : graph.edges().subList(0, graph.edgeCount())) {
        int from = Objects.requireNonNull(index.get(edge.from()));
        int to = Objects.requireNonNull(index.get(edge.to()));
        // Two subtrees meet exactly when one holds the top of the other.
        if (!holds(top[from], to) && !holds(top[to], from)) {
          faults.add("no bag holds both ends of edge '" + edge.from() + "' -> '" + edge.to() + "'");
        }
      }
    }
    return faults.stream().distinct().toList();
  }

  private boolean holds(int bag, int v) {
    return bag != BagTree.ROOT && Arrays.binarySearch(rooted.bags[bag], v) >= 0;
  }

  @Override
  public String toString() {
    return "tree decomposition of width " + width() + " with " + bags.size() + " bags";
  }
}
