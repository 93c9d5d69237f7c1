package org.opsched.solver.compact;

import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import org.opsched.primitive.Longs;
import org.opsched.work.Meter;

/** Turns a test that refutes response times into a lower bound. */
public final class Thresholds {
  private Thresholds() {}

  /**
   * Bisects between a known bound and a reached value. A refutation of T proves the optimum above T
   * by itself, so the test need not be monotone, and may answer false when it cannot tell.
   */
  public static long bisect(long known, long reached, LongPredicate refutes, Meter meter) {
    long low = known;
    long high = reached;
    // If the known bound stands, one test settles it.
    for (long target = low; low < high && meter.spend(1); target = low + (high - low) / 2) {
      if (refutes.test(target)) {
        low = target + 1;
      } else {
        high = target;
      }
    }
    return low;
  }

  /** Returns the mean load of pieces that cut so much, which is vast if the cut is. */
  public static long averageLoad(CompactGraph graph, long cut, int processors) {
    return cut > (Long.MAX_VALUE - graph.totalCost) / 2
        ? Long.MAX_VALUE
        : Longs.ceilDiv(graph.totalCost + 2 * cut, processors);
  }

  /**
   * Runs a {@link CapSearch} to within a tolerance. {@code averageUnder} gives a cap's consequence;
   * it is negative if it cannot tell, which ends the search.
   */
  public static long leastConsistent(
      long known, long reached, long tolerance, LongUnaryOperator averageUnder, Meter meter) {
    CapSearch search = new CapSearch(known, reached);
    while (!search.isWithin(tolerance) && meter.spend(1)) {
      long average = averageUnder.applyAsLong(search.cap());
      if (average < 0) {
        break;
      }
      search.learn(average);
    }
    return search.bound();
  }
}
