package org.opsched.solver.compact;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.opsched.graph.OperatorGraph;

/**
 * An operator graph in compressed adjacency form, without its free edges. Each edge is stored as an
 * arc at both ends. The arrays are open for hot loops, and nobody writes to them.
 */
public final class CompactGraph {
  /** The number of vertices. */
  public final int size;

  /** Each vertex's computation cost, t(v). */
  public final long[] cost;

  /** The arcs of v are those from {@code firstArc[v]} up to {@code firstArc[v + 1]}. */
  public final int[] firstArc;

  /** The vertex to which each arc leads. */
  public final int[] head;

  /** Each arc's communication cost, which is positive. */
  public final long[] arcCost;

  /** The load of each vertex on a processor of its own, f({v}). */
  public final long[] loadAlone;

  /** The sum of the computation costs, t(V). */
  public final long totalCost;

  CompactGraph(long[] cost, int[] firstArc, int[] head, long[] arcCost) {
    this.size = cost.length;
    this.cost = cost;
    this.firstArc = firstArc;
    this.head = head;
    this.arcCost = arcCost;
    loadAlone = new long[size];
    long total = 0;
    for (int v = 0; v < size; v++) {
      long load = cost[v];
      for (int arc = firstArc[v]; arc < firstArc[v + 1]; arc++) {
        load += arcCost[arc];
      }
      loadAlone[v] = load;
      total += cost[v];
    }
    totalCost = total;
  }

  /** Copies a graph, keeping its operator indices. */
  public static CompactGraph of(OperatorGraph<?> graph) {
    int size = graph.operatorCount();
    long[] cost = new long[size];
    Arrays.setAll(cost, graph::costAt);
    int[] firstArc = new int[size + 1];
    for (int edge = 0; edge < graph.edgeCount(); edge++) {
      if (graph.edgeCost(edge) > 0) {
        firstArc[graph.edgeFrom(edge)]++;
        firstArc[graph.edgeTo(edge)]++;
      }
    }
    for (int v = 0; v < size; v++) {
      firstArc[v + 1] += firstArc[v];
    }
    int[] head = new int[firstArc[size]];
    long[] arcCost = new long[head.length];
    for (int edge = graph.edgeCount() - 1; edge >= 0; edge--) {
      if (graph.edgeCost(edge) > 0) {
        int forward = --firstArc[graph.edgeFrom(edge)];
        int backward = --firstArc[graph.edgeTo(edge)];
        head[forward] = graph.edgeTo(edge);
        head[backward] = graph.edgeFrom(edge);
        arcCost[forward] = graph.edgeCost(edge);
        arcCost[backward] = graph.edgeCost(edge);
      }
    }
    return new CompactGraph(cost, firstArc, head, arcCost);
  }

  public int arcCount() {
    return firstArc[size];
  }

  public int degree(int v) {
    return firstArc[v + 1] - firstArc[v];
  }

  /** Returns about the steps that one pass over the graph takes. */
  public long passWork() {
    return 2L * size + arcCount();
  }

  /** Merges each group, numbered from 0 below {@code groups}, into one vertex. */
  public CompactGraph quotient(int[] groupOf, int groups) {
    // Each pass reads in order, and its scattered accesses are independent, so they wait together.
    int[] groupAtHead = new int[arcCount()];
    for (int arc = 0; arc < groupAtHead.length; arc++) {
      groupAtHead[arc] = groupOf[head[arc]];
    }
    long[] groupCost = new long[groups];
    int[] groupFirstArc = new int[groups + 1];
    for (int v = 0; v < size; v++) {
      int leaving = 0;
      for (int arc = firstArc[v]; arc < firstArc[v + 1]; arc++) {
        leaving += groupAtHead[arc] == groupOf[v] ? 0 : 1;
      }
      groupFirstArc[groupOf[v]] += leaving;
      groupCost[groupOf[v]] += cost[v];
    }
    for (int group = 0; group < groups; group++) {
      groupFirstArc[group + 1] += groupFirstArc[group];
    }
    int[] groupHead = new int[groupFirstArc[groups]];
    long[] groupArcCost = new long[groupHead.length];
    for (int v = size - 1; v >= 0; v--) {
      for (int arc = firstArc[v + 1] - 1; arc >= firstArc[v]; arc--) {
        if (groupAtHead[arc] != groupOf[v]) {
          int place = --groupFirstArc[groupOf[v]];
          groupHead[place] = groupAtHead[arc];
          groupArcCost[place] = arcCost[arc];
        }
      }
    }
    mergeParallelArcs(groupFirstArc, groupHead, groupArcCost);
    return new CompactGraph(groupCost, groupFirstArc, groupHead, groupArcCost);
  }

  private static void mergeParallelArcs(int[] firstArc, int[] head, long[] arcCost) {
    int[] lastArcTo = new int[firstArc.length];
    Arrays.fill(lastArcTo, -1);
    int kept = 0;
    for (int v = 0, arc = 0; v + 1 < firstArc.length; v++) {
      int start = kept;
      for (; arc < firstArc[v + 1]; arc++) {
        int other = head[arc];
        if (lastArcTo[other] < start) {
          lastArcTo[other] = kept;
          head[kept] = other;
          arcCost[kept++] = arcCost[arc];
        } else {
          arcCost[lastArcTo[other]] += arcCost[arc];
        }
      }
      firstArc[v] = start;
    }
    firstArc[firstArc.length - 1] = kept;
  }

  /**
   * Returns the graph on {@code vertices}, for when all others stay on other processors: an edge
   * that leaves the set is cut whatever happens inside, so it joins its end's own cost.
   *
   * @param indexOf the position of each of {@code vertices} in that array; arbitrary for the others
   */
  public CompactGraph isolate(int[] vertices, int[] indexOf) {
    return subgraph(vertices, indexOf, 1);
  }

  /** Like {@link #isolate}, but the edges that leave the set are dropped. */
  public CompactGraph induced(int[] vertices, int[] indexOf) {
    return subgraph(vertices, indexOf, 0);
  }

  /** Returns the same edges between vertices of other costs. */
  public CompactGraph withCosts(long[] otherCost) {
    return new CompactGraph(otherCost, firstArc, head, arcCost);
  }

  /**
   * Returns the same edges at other prices, which must be positive, between vertices of other
   * costs.
   */
  public CompactGraph repriced(long[] otherCost, LongUnaryOperator price) {
    long[] otherArcCost = new long[arcCount()];
    Arrays.setAll(otherArcCost, arc -> price.applyAsLong(arcCost[arc]));
    return new CompactGraph(otherCost, firstArc, head, otherArcCost);
  }

  private CompactGraph subgraph(int[] vertices, int[] indexOf, int leavingShare) {
    int capacity = 0;
    for (int v : vertices) {
      capacity += degree(v);
    }
    long[] innerCost = new long[vertices.length];
    int[] innerFirstArc = new int[vertices.length + 1];
    int[] innerHead = new int[capacity];
    long[] innerArcCost = new long[capacity];
    int arcs = 0;
    for (int index = 0; index < vertices.length; index++) {
      int v = vertices[index];
      innerCost[index] = cost[v];
      for (int arc = firstArc[v]; arc < firstArc[v + 1]; arc++) {
        int other = indexOf[head[arc]];
        if (other < vertices.length && vertices[other] == head[arc]) {
          innerHead[arcs] = other;
          innerArcCost[arcs++] = arcCost[arc];
        } else {
          innerCost[index] += leavingShare * arcCost[arc];
        }
      }
      innerFirstArc[index + 1] = arcs;
    }
    return new CompactGraph(innerCost, innerFirstArc, innerHead, innerArcCost);
  }

  /** Returns the load of each of {@code processors} under an assignment. */
  public long[] loads(int[] processorOf, int processors) {
    long[] loads = new long[processors];
    for (int v = 0; v < size; v++) {
      long load = cost[v];
      for (int arc = firstArc[v]; arc < firstArc[v + 1]; arc++) {
        load += processorOf[head[arc]] == processorOf[v] ? 0 : arcCost[arc];
      }
      loads[processorOf[v]] += load;
    }
    return loads;
  }
}
