package org.opsched.solver.search;

import org.opsched.primitive.Digraph;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.Precedence;

/**
 * The order of the processors under a changing assignment, and the arcs that run against it. A move
 * is priced against the order as it is, in O(degree). Finding a new one takes O(p²).
 */
final class StageOrder {
  /** With more processors than this, the order stays as it was at the start. */
  private static final int MAX_REORDERED = 256;

  /** The arcs that run backwards. */
  long disorder;

  private final Precedence order;
  private final int[] processorOf;
  private final int[] rank;

  /** The number of arcs from one processor to another. */
  private final int[][] arcs;

  StageOrder(Precedence order, int[] processorOf, int processors) {
    this.order = order;
    this.processorOf = processorOf;
    rank = order.ranks(processorOf, processors);
    arcs = new int[processors <= MAX_REORDERED ? processors : 0][processors];
    for (int v = 0; v < processorOf.length; v++) {
      disorder += order.backwardArcs(v, processorOf[v], processorOf, rank);
      count(order.later, v, processorOf[v], 1, true);
    }
    disorder /= 2;
  }

  int change(int v, int to) {
    return order.backwardArcs(v, to, processorOf, rank)
        - order.backwardArcs(v, processorOf[v], processorOf, rank);
  }

  void beforeMove(int v, int to) {
    disorder += change(v, to);
    count(order.later, v, processorOf[v], -1, true);
    count(order.earlier, v, processorOf[v], -1, false);
    count(order.later, v, to, 1, true);
    count(order.earlier, v, to, 1, false);
  }

  private void count(Digraph ends, int v, int here, int sign, boolean outward) {
    for (int arc = ends.firstArc[v]; arc < ends.firstArc[v + 1] && arcs.length > 0; arc++) {
      int there = processorOf[ends.head[arc]];
      arcs[outward ? here : there][outward ? there : here] += here == there ? 0 : sign;
    }
  }

  /** Returns the steps that {@link #reorder} takes. */
  int reorderingWork() {
    return 20 + arcs.length * arcs.length / 2;
  }

  /** Finds an order without backward arcs, and returns whether there is one. */
  boolean reorder() {
    int[] waiting = new int[arcs.length];
    for (int[] row : arcs) {
      for (int k = 0; k < row.length; k++) {
        waiting[k] += row[k];
      }
    }
    IntList sorted = new IntList(arcs.length);
    for (int k = 0; k < arcs.length; k++) {
      if (waiting[k] == 0) {
        sorted.add(k);
      }
    }
    for (int next = 0; next < sorted.size(); next++) {
      int[] row = arcs[sorted.get(next)];
      for (int k = 0; k < row.length; k++) {
        waiting[k] -= row[k];
        if (row[k] > 0 && waiting[k] == 0) {
          sorted.add(k);
        }
      }
    }
    if (sorted.size() < rank.length) {
      return false;
    }
    for (int at = 0; at < rank.length; at++) {
      rank[sorted.get(at)] = at;
    }
    disorder = 0;
    return true;
  }
}
