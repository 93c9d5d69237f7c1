package org.opsched.solver.bound;

import java.util.function.IntToDoubleFunction;
import org.opsched.primitive.IndexedHeap;
import org.opsched.primitive.IntList;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.work.Meter;

/** Shortest paths from a source to a ball around it, by Dijkstra's method. */
final class PathTree {
  /** The number of edges. Edge k leads to the ball's vertex k + 1, in order of distance. */
  int size;

  /** Each edge's arc towards the source. */
  final int[] arcAt;

  /** The weight that each edge parts from the source. */
  final long[] behindAt;

  long ballWeight;

  private final CompactGraph graph;
  private final long[] weight;
  private final int[] reverse;
  private final double[] distance;
  private final int[] arcInto;
  private final long[] behind;
  private final MarkedList seen;
  private final IntList settled = new IntList();
  private final IndexedHeap frontier;

  PathTree(CompactGraph graph, long[] weight, int[] reverse) {
    this.graph = graph;
    this.weight = weight;
    this.reverse = reverse;
    arcAt = new int[graph.size];
    behindAt = new long[graph.size];
    distance = new double[graph.size];
    arcInto = new int[graph.size];
    behind = new long[graph.size];
    seen = new MarkedList(graph.size);
    frontier = new IndexedHeap(graph.size);
  }

  /**
   * Grows the ball through the vertices nearer than {@code radius}, until it weighs {@code most}.
   */
  void grow(int source, IntToDoubleFunction length, double radius, long most, Meter meter) {
    seen.clear();
    frontier.clear();
    seen.add(source);
    distance[source] = 0;
    frontier.put(source, 0);
    ballWeight = 0;
    do {
      int v = frontier.pop();
      settled.add(v);
      behind[v] = weight[v];
      ballWeight += weight[v];
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        int next = graph.head[arc];
        double way = distance[v] + length.applyAsDouble(arc);
        if (way < radius && (!seen.contains(next) || way < distance[next])) {
          seen.add(next);
          distance[next] = way;
          arcInto[next] = arc;
          frontier.put(next, -way);
        }
      }
    } while (ballWeight < most && !frontier.isEmpty());
    meter.spend(settled.size() * (16 + 2L * graph.arcCount() / graph.size));
    size = settled.size() - 1;
    for (int edge = size - 1; edge >= 0; edge--) {
      int v = settled.removeLast();
      arcAt[edge] = reverse[arcInto[v]];
      behindAt[edge] = behind[v];
      behind[graph.head[arcAt[edge]]] += behind[v];
    }
    settled.clear();
  }
}
