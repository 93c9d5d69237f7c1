package org.opsched.solver.stages;

import java.util.Arrays;
import org.opsched.primitive.Digraph;
import org.opsched.solver.compact.Precedence;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;

/**
 * Prunes by the order of the stages. A path between two fixed vertices orders their processors. So
 * an open vertex cannot go to a processor that comes before one of its ancestors', or after one of
 * its descendants'. Sets of processors are bit masks. A call costs O(n + m + p²).
 */
final class OrderFilter implements Filter {
  static final int MAX_PROCESSORS = Long.SIZE;

  private final Precedence order;
  private final Domains domains;
  private final int[] sorted;

  /** The processors of each vertex's fixed ancestors and descendants, itself among both. */
  private final long[] above;

  private final long[] below;

  /** The processors strictly before each. */
  private final long[] before;

  OrderFilter(Precedence order, Domains domains) {
    this.order = order;
    this.domains = domains;
    sorted = order.later.topologicalOrder();
    above = new long[order.later.size];
    below = new long[above.length];
    before = new long[domains.processors];
  }

  @Override
  public long work() {
    return 2L * order.later.arcCount() + (long) (above.length + before.length) * before.length;
  }

  @Override
  public boolean prune(long responseTime, long totalLoad) {
    Arrays.fill(before, 0);
    for (int at = 0; at < sorted.length; at++) {
      gather(order.earlier, sorted[at], above);
      gather(order.later, sorted[sorted.length - 1 - at], below);
      int processor = domains.fixedTo[sorted[at]];
      if (processor != Domains.OPEN) {
        before[processor] |= above[sorted[at]] & ~(1L << processor);
      }
    }
    for (int middle = 0; middle < before.length; middle++) {
      for (int k = 0; k < before.length; k++) {
        before[k] |= (before[k] >>> middle & 1) == 0 ? 0 : before[middle];
      }
    }
    for (int k = 0; k < before.length; k++) {
      if ((before[k] >>> k & 1) != 0) {
        return false;
      }
    }
    for (int v : sorted) {
      if (domains.fixedTo[v] == Domains.OPEN) {
        pruneOptions(v);
      }
    }
    return !domains.isWipedOut();
  }

  private void gather(Digraph arcs, int v, long[] masks) {
    long mask = domains.fixedTo[v] == Domains.OPEN ? 0 : 1L << domains.fixedTo[v];
    for (int arc = arcs.firstArc[v]; arc < arcs.firstArc[v + 1]; arc++) {
      mask |= masks[arcs.head[arc]];
    }
    masks[v] = mask;
  }

  private void pruneOptions(int v) {
    long tooEarly = 0;
    for (long rest = above[v]; rest != 0; rest &= rest - 1) {
      tooEarly |= before[Long.numberOfTrailingZeros(rest)];
    }
    long enclosing = above[v] & below[v];
    for (int k = 0; k < before.length; k++) {
      if ((tooEarly >>> k & 1) != 0
          || (before[k] & below[v]) != 0
          || (enclosing & ~(1L << k)) != 0) {
        domains.remove(v, k);
      }
    }
  }
}
