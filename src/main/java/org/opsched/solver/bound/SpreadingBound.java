package org.opsched.solver.bound;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Thresholds;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Refutes a target if the {@link Spreading} cut between sets that cost no more raises the mean load
 * above it. It holds for any graph, and is strong on irregular ones with many cycles. It leaves out
 * what a set pays for its own boundary, so where that is most of a load, {@link RoutingBound} is
 * stronger.
 *
 * <p>It can pause after any source, which costs O(b log b) for a ball of b vertices.
 */
public final class SpreadingBound {
  private static final int WEIGHT_BITS = 28;

  /** The sets are sized for a target this many times the bound so far. */
  private static final double AHEAD = 1.01;

  /** It gives up when twice the work closes less than this share of what is left of the gap. */
  private static final double LEAST_GAIN = 0.01;

  // Work, in passes over the graph: before it is first judged, between two bounds, and for a bound.
  private static final long FIRST_REVIEW = 4000;
  private static final long BATCH = 500;
  private static final long REFUTING = 50;

  private final PlainInstance instance;
  private final CompactGraph graph;
  private final Rng rng;

  /** A vertex's weight is its cost, shifted right by this much. */
  private final int shift;

  private @Nullable Spreading spreading;
  private long own;
  private long spent;
  private long nextReview;
  private long ownAtReview;
  private boolean promising = true;

  public SpreadingBound(PlainInstance instance, Rng rng) {
    this.instance = instance;
    this.rng = rng;
    graph = instance.graph();
    shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(graph.totalCost) - WEIGHT_BITS);
    ownAtReview = graph.totalCost / instance.processors();
    nextReview = FIRST_REVIEW * graph.passWork();
  }

  public boolean isPromising() {
    return promising;
  }

  /** Returns whether it has proven as much as the given bound, which may come from elsewhere. */
  public boolean leads(long known) {
    return own >= known;
  }

  /** Returns a bound from {@code known}, which is proven, up to {@code reached}. */
  public long advance(long known, long reached, Meter meter) {
    long highest = Math.min(reached, graph.totalCost);
    Spreading flows =
        spreading == null
            ? new Spreading(
                graph, Arrays.stream(graph.cost).map(cost -> cost >> shift).toArray(), rng)
            : spreading;
    spreading = flows;
    do {
      long target = Math.min(highest, (long) (AHEAD * (double) Math.max(own, known)));
      Meter batch = meter.slice(BATCH * graph.passWork());
      flows.extend(target >> shift, batch);
      own = Math.max(own, refute(flows.leastCut(), highest));
      spent += batch.spent();
      review(Math.max(own, known), highest);
    } while (meter.spend(REFUTING * graph.passWork()) && promising && own < highest);
    return Math.max(known, own);
  }

  private long refute(LongUnaryOperator leastCut, long highest) {
    return Thresholds.bisect(
        0,
        highest,
        target ->
            Thresholds.averageLoad(
                    graph, leastCut.applyAsLong(target >> shift), instance.processors())
                > target,
        Meter.unlimited());
  }

  private void review(long known, long reached) {
    if (spent >= nextReview) {
      long gain = own - ownAtReview;
      // Gains shrink with each doubling, so one that trails by twice the last will not catch up.
      promising =
          (double) gain > LEAST_GAIN * (double) (reached - known) && gain > (known - own) / 2;
      ownAtReview = own;
      nextReview = 2 * spent;
    }
  }
}
