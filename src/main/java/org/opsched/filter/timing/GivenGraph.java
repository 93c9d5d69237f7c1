package org.opsched.filter.timing;

import java.util.Objects;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/**
 * Finds the best list of a given graph: by the polynomial method where there is one, then by exact
 * search if the graph is small enough, else by local search.
 */
public final class GivenGraph {
  private static final long FIRST_DESCENT_STEPS = 10_000_000;
  private static final long LOCAL_SEARCH_STEPS = 30_000_000;
  private static final long ONE_PORT_STEPS = 60_000_000;
  private static final long SHARE_TEST_STEPS = 2_000_000;
  private static final int SHARE_TEST_BISECTIONS = 8;

  private GivenGraph() {}

  /**
   * Improves {@code incumbent}. Without a cap or a cutoff it holds a list even if the meter ended.
   */
  public static void solve(Workload work, Incumbent incumbent, Meter meter) {
    Goal goal = incumbent.goal;
    Bounds bounds = new Bounds(work, goal.model());
    meter.spend(1000 + 30L * work.size * work.stepsPerSum);
    if (!applyBounds(BigFraction.of(bounds.load), bounds, incumbent)) {
      return;
    }
    incumbent.offer(BlockSchedule.of(bounds));
    if (goal.model() == CommunicationModel.OVERLAP) {
      solveWithShares(bounds, incumbent, meter);
    } else {
      solveOnePort(bounds, incumbent, meter);
    }
  }

  /** Returns whether there is anything left to look for. */
  private static boolean applyBounds(BigFraction period, Bounds bounds, Incumbent incumbent) {
    BigFraction latency = BigFraction.of(bounds.latency);
    incumbent.raiseBound(
        incumbent.goal.minimised(period, latency),
        incumbent.goal.minimised(Proofs.BUSIEST_SERVER, Proofs.HEAD_AND_TAIL));
    if (!incumbent.goal.allows(incumbent.goal.capped(period, latency))) {
      incumbent.proveInfeasible();
    }
    return !incumbent.isDone();
  }

  private static void solveOnePort(Bounds bounds, Incumbent incumbent, Meter meter) {
    BigFraction floor = BigFraction.of(bounds.load);
    if (!incumbent.isDone()
        && incumbent.goal.periodMatters()
        && !incumbent.goal.model().overlaps()) {
      floor = Exact.max(floor, bounds.oddSets(meter));
    }
    if (!applyBounds(floor, bounds, incumbent)) {
      return;
    }
    long seed = meter.budget().seed();
    LocalTiming local = new LocalTiming(bounds, floor, incumbent, seed);
    local.construct(meter);
    if (bounds.work.size > ExactTiming.MAX_OPERATIONS) {
      local.improve(meter);
      return;
    }
    ExactTiming exact = new ExactTiming(bounds, floor, incumbent, local, seed);
    exact.probeBound(meter);
    exact.descend(meter.slice(FIRST_DESCENT_STEPS));
    local.improve(meter.slice(Math.min(LOCAL_SEARCH_STEPS, meter.remaining() / 4)));
    exact.bisect(meter);
    exact.descend(meter);
  }

  private static void solveWithShares(Bounds bounds, Incumbent incumbent, Meter meter) {
    if (!incumbent.isDone()) {
      incumbent.offer(SharedSchedule.proportional(bounds.work));
    }
    if (incumbent.isDone()) {
      return;
    }
    boolean small = bounds.work.size <= ExactTiming.MAX_OPERATIONS;
    // Lists with one transfer at a time are candidates, but their bounds do not carry over.
    Goal goal = incumbent.goal;
    Incumbent onePort =
        new Incumbent(
            new Goal(CommunicationModel.OVERLAP_ONE_PORT, goal.criterion(), goal.cap()),
            incumbent.toBeat(),
            0,
            found -> incumbent.offer(found.best()));
    solveOnePort(bounds, onePort, meter.slice(Math.min(ONE_PORT_STEPS, meter.remaining() / 2)));
    if (!incumbent.isDone() && !meter.exhausted()) {
      incumbent.offer(SharedSchedule.tuned(bounds, meter));
    }
    if (small && !incumbent.isDone()) {
      testShares(bounds, incumbent, meter);
    }
    if (!incumbent.isDone() && !onePort.isDone()) {
      solveOnePort(bounds, onePort, meter);
    }
  }

  private static void testShares(Bounds bounds, Incumbent incumbent, Meter meter) {
    if (incumbent.goal.minimisesPeriod()) {
      BigFraction aboveCap =
          Objects.requireNonNull(incumbent.goal.cap()).add(BigFraction.of(1, 1 << 20));
      if (ShareTest.refutesBelow(bounds, aboveCap, meter.slice(SHARE_TEST_STEPS))) {
        incumbent.proveInfeasible();
      }
      return;
    }
    BigFraction high = Objects.requireNonNull(incumbent.toBeat());
    BigFraction trial = high;
    for (int i = 0; i <= SHARE_TEST_BISECTIONS && !incumbent.isDone() && !meter.exhausted(); i++) {
      if (ShareTest.refutesBelow(bounds, trial, meter.slice(SHARE_TEST_STEPS))) {
        incumbent.raiseBound(trial, Proofs.SHARES);
      } else {
        high = trial;
      }
      trial = incumbent.bound().add(high).divide(2);
    }
  }
}
