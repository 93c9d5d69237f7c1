package org.opsched.solver.bound;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Sorting;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.work.Meter;

/** Lists every connected set of load at most a cap, once. Only small graphs have few enough. */
public final class PieceEnumeration {
  /** Also bounds the depth of the recursion. */
  public static final int MAX_VERTICES = 256;

  private static final int MAX_PIECES = 2_000_000;

  private final CompactGraph graph;
  private final long cap;
  private final Meter meter;
  private final Visitor visitor;
  private final long[] mask;

  /** Whether a vertex is in the piece or has been ruled out of it. */
  private final boolean[] decided;

  /** The cost of each vertex's edges into the piece. */
  private final long[] tie;

  private final int[] frontier;
  private int depth;

  /** Hears of each piece, and returns whether to go on. The mask is reused. */
  public interface Visitor {
    boolean visit(long[] mask, long load);
  }

  private PieceEnumeration(CompactGraph graph, long cap, Meter meter, Visitor visitor) {
    this.graph = graph;
    this.cap = cap;
    this.meter = meter;
    this.visitor = visitor;
    mask = new long[(graph.size + 63) / 64];
    decided = new boolean[graph.size];
    tie = new long[graph.size];
    frontier = new int[graph.size];
  }

  /** Returns the pieces with their loads, or null if the meter ends or they are too many. */
  public static @Nullable VertexSets list(CompactGraph graph, long cap, Meter meter) {
    VertexSets pieces = new VertexSets(graph.size);
    Visitor collector =
        (mask, load) -> {
          pieces.add(mask, load);
          return pieces.size() < MAX_PIECES;
        };
    return visit(graph, cap, meter, collector) ? pieces : null;
  }

  /**
   * Returns whether all pieces were visited. It gives up on a set of over {@link #MAX_VERTICES}.
   */
  public static boolean visit(CompactGraph graph, long cap, Meter meter, Visitor visitor) {
    PieceEnumeration enumeration = new PieceEnumeration(graph, cap, meter, visitor);
    for (int root : Sorting.descending(graph.loadAlone)) {
      enumeration.decided[root] = true;
      if (!enumeration.include(root, 0, 0, 0, 0)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Adds v, then lists the pieces that grow through the frontier from {@code next} on.
   *
   * @param load the piece's load without v
   * @param certain what any such piece pays for its members, for edges to vertices ruled out, and
   *     for the cheaper of taking or cutting each frontier vertex, leaving v aside
   */
  private boolean include(int v, int next, int frontierEnd, long load, long certain) {
    long grownLoad = load + graph.loadAlone[v] - 2 * tie[v];
    long least = certain + graph.cost[v];
    int end = frontierEnd;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int other = graph.head[arc];
      if (!decided[other]) {
        if (tie[other] == 0) {
          frontier[end++] = other;
        }
        least +=
            Math.min(graph.cost[other], tie[other] + graph.arcCost[arc])
                - Math.min(graph.cost[other], tie[other]);
      } else if ((mask[other >> 6] >>> other & 1) == 0) {
        least += graph.arcCost[arc];
      }
      tie[other] += graph.arcCost[arc];
    }
    mask[v >> 6] ^= 1L << v;
    boolean going =
        ++depth <= MAX_VERTICES
            && (grownLoad > cap || visitor.visit(mask, grownLoad))
            && meter.spend(6 + 2L * graph.degree(v));
    int at = next;
    for (; at < end && least <= cap && going; at++) {
      int other = frontier[at];
      decided[other] = true;
      least -= Math.min(graph.cost[other], tie[other]);
      going = include(other, at + 1, end, grownLoad, least);
      least += tie[other];
    }
    depth--;
    while (at > next) {
      decided[frontier[--at]] = false;
    }
    mask[v >> 6] ^= 1L << v;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      tie[graph.head[arc]] -= graph.arcCost[arc];
    }
    return going;
  }
}
