package org.opsched.solver.stages;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.IndexedHeap;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Sorting;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Precedence;
import org.opsched.work.Rng;

/** Makes varied topological orders in which neighbours are close. Each costs O(m + n log n). */
final class TopologicalOrders {
  private final Precedence order;
  private final int size;

  /** The vertex next to which each belongs: itself, unless it is loose. */
  private final int[] anchor;

  TopologicalOrders(Precedence order, CompactGraph graph) {
    this.order = order;
    size = graph.size;
    anchor = IntStream.range(0, size).toArray();
    if (Arrays.stream(anchor).anyMatch(order::isLoose)) {
      anchorLooseVertices(graph);
    }
  }

  /** Grows a maximum spanning forest from the vertices that have arcs (Prim, 1957). */
  private void anchorLooseVertices(CompactGraph graph) {
    IndexedHeap waiting = new IndexedHeap(size);
    long[] tie = new long[size];
    for (int v = 0; v < size; v++) {
      if (!order.isLoose(v)) {
        tie[v] = Long.MAX_VALUE;
        waiting.put(v, Double.POSITIVE_INFINITY);
      }
    }
    while (!waiting.isEmpty()) {
      int v = waiting.pop();
      tie[v] = Long.MAX_VALUE;
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        int other = graph.head[arc];
        if (graph.arcCost[arc] > tie[other]) {
          tie[other] = graph.arcCost[arc];
          anchor[other] = anchor[v];
          waiting.put(other, (double) tie[other]);
        }
      }
    }
  }

  /**
   * Variant 0 goes level by level, which suits wide graphs; 1 finishes one branch before the next;
   * 2 stays near the caller's own order. Later ones are these at random, from either end.
   */
  int[] make(int variant, Rng rng) {
    boolean mirrored = variant > 2 && rng.nextInt(2) == 0;
    Digraph forwards = mirrored ? order.earlier : order.later;
    Digraph backwards = mirrored ? order.later : order.earlier;
    long[] priority = depths(forwards);
    double noise = variant > 2 ? StrictMath.pow(size, rng.nextDouble()) : 0;
    Arrays.setAll(
        priority,
        v -> variant == 2 ? -v : (long) (16 * ((double) priority[v] + noise * rng.nextDouble())));
    int[] sorted = dependenciesFirst(forwards, Sorting.descending(priority), variant == 2);
    if (variant == 0 || (variant > 2 && rng.nextInt(4) == 0)) {
      long[] height = depths(backwards);
      sorted = sortedBy(sorted, v -> -height[v]);
    }
    int[] position = new int[size];
    for (int at = 0; at < size; at++) {
      position[sorted[at]] = mirrored ? -at : at;
    }
    return sortedBy(sorted, v -> position[anchor[v]]);
  }

  /** Sorts stably, rising. */
  static int[] sortedBy(int[] vertices, IntToLongFunction key) {
    return Arrays.stream(
            Sorting.descending(
                Arrays.stream(vertices).mapToLong(v -> -key.applyAsLong(v)).toArray()))
        .map(at -> vertices[at])
        .toArray();
  }

  static long[] depths(Digraph arcs) {
    long[] depth = new long[arcs.size];
    for (int v : arcs.topologicalOrder()) {
      for (int arc = arcs.firstArc[v]; arc < arcs.firstArc[v + 1]; arc++) {
        depth[arcs.head[arc]] = Math.max(depth[arcs.head[arc]], depth[v] + 1);
      }
    }
    return depth;
  }

  /** A depth-first search from the sinks, or from all, that lists a vertex after its inputs. */
  private int[] dependenciesFirst(Digraph forwards, int[] byPriority, boolean fromAll) {
    IntList ends = new IntList(2 * forwards.arcCount());
    for (int v : byPriority) {
      for (int arc = forwards.firstArc[v]; arc < forwards.firstArc[v + 1]; arc++) {
        ends.add(forwards.head[arc]);
        ends.add(v);
      }
    }
    IntStream roots = Arrays.stream(byPriority).filter(v -> fromAll || forwards.degree(v) == 0);
    return new Digraph(size, ends).postOrder(roots.toArray());
  }
}
