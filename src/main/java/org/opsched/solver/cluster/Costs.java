package org.opsched.solver.cluster;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.LongUnaryOperator;

/** What each vertex costs on each kind of processor, before speeds. Nobody writes to its arrays. */
public final class Costs {
  /** The cost of a vertex on a kind that cannot run it. */
  public static final long BARRED = -1;

  /** A row for each kind, with an entry for each vertex. */
  public final long[][] byKind;

  /** Each vertex's cost on its best kind; 0 if it has none. */
  public final long[] least;

  public Costs(long[][] byKind) {
    this.byKind = byKind;
    least = new long[byKind[0].length];
    for (int v = 0; v < least.length; v++) {
      long best = BARRED;
      for (long[] row : byKind) {
        best = row[v] != BARRED && (best == BARRED || row[v] < best) ? row[v] : best;
      }
      least[v] = Math.max(0, best);
    }
  }

  /** Keeps only some vertices, in the order listed. */
  public Costs of(int[] vertices) {
    return new Costs(
        Arrays.stream(byKind)
            .map(row -> Arrays.stream(vertices).mapToLong(v -> row[v]).toArray())
            .toArray(long[][]::new));
  }

  public Costs quotient(int[] groupOf, int groups) {
    long[][] merged = new long[byKind.length][groups];
    for (int kind = 0; kind < byKind.length; kind++) {
      long[] sum = merged[kind];
      for (int v = 0; v < groupOf.length; v++) {
        long cost = byKind[kind][v];
        sum[groupOf[v]] =
            cost == BARRED || sum[groupOf[v]] == BARRED ? BARRED : sum[groupOf[v]] + cost;
      }
    }
    return new Costs(merged);
  }

  /** Returns each vertex's least value over the kinds that occur in a list; 0 if it has none. */
  long[] leastBy(IntFunction<LongUnaryOperator> valueOnKind, int[] kinds) {
    long[] result = new long[least.length];
    Arrays.fill(result, Long.MAX_VALUE);
    for (int kind : Arrays.stream(kinds).distinct().toArray()) {
      LongUnaryOperator value = valueOnKind.apply(kind);
      for (int v = 0; v < result.length; v++) {
        if (byKind[kind][v] != BARRED) {
          result[v] = Math.min(result[v], value.applyAsLong(byKind[kind][v]));
        }
      }
    }
    Arrays.setAll(result, v -> result[v] == Long.MAX_VALUE ? 0 : result[v]);
    return result;
  }

  boolean runOnSameKinds(int u, int v) {
    for (long[] row : byKind) {
      if ((row[u] == BARRED) != (row[v] == BARRED)) {
        return false;
      }
    }
    return true;
  }

  /** Returns the least cost of the vertices that a kind can run, over their cost on it. */
  double efficiency(int kind) {
    double best = 1;
    double here = 1;
    for (int v = 0; v < least.length; v++) {
      if (byKind[kind][v] != BARRED) {
        best += (double) least[v];
        here += (double) byKind[kind][v];
      }
    }
    return best / here;
  }
}
