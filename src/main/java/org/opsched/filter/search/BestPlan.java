package org.opsched.filter.search;

import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Services;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.timing.GivenGraph;
import org.opsched.filter.timing.Goal;
import org.opsched.filter.timing.Incumbent;
import org.opsched.filter.timing.Timetable;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/** The best list so far over all graphs tried, and a bound on the best there is. In real time. */
public final class BestPlan {
  private static final long POLISH_STEPS = 10_000_000;

  final Services services;
  public final Goal goal;
  private final Meter meter;
  private @Nullable Timetable list;
  private @Nullable BigFraction value;
  private BigFraction bound = BigFraction.ZERO;
  private String proof = Proofs.NONE;
  private boolean infeasible;
  private double roughValue = Double.POSITIVE_INFINITY;
  private final double roughCap;

  public BestPlan(Services services, Goal goal, Meter meter) {
    this.services = services;
    this.goal = goal;
    this.meter = meter;
    BigFraction cap = goal.cap();
    roughCap = cap == null ? Double.POSITIVE_INFINITY : services.toRough(cap);
  }

  /** Solves the only graph allowed, so that its bounds are those of the problem. */
  public void solveGiven(Dag graph) {
    Workload work = Workload.of(services, graph);
    Incumbent incumbent =
        new Incumbent(
            goal.inTicksOf(work),
            null,
            meter.budget().targetGap(),
            found -> {
              accept(found.best());
              raiseBound(work.toTime(found.bound()), found.proof());
            });
    GivenGraph.solve(work, incumbent, meter);
    infeasible = incumbent.isInfeasible();
  }

  /**
   * Looks in a graph for a list better than the best. Returns a bound on that graph's value, or
   * null if it cannot meet the cap.
   */
  @Nullable BigFraction attempt(Dag graph, Meter share) {
    Workload work = Workload.ifFits(services, graph);
    if (work == null) {
      return BigFraction.ZERO;
    }
    share.spend(2000 + 10L * work.size * work.stepsPerSum);
    Incumbent incumbent =
        new Incumbent(
            goal.inTicksOf(work), value == null ? null : work.toTicks(value), 0, found -> {});
    GivenGraph.solve(work, incumbent, share);
    accept(incumbent.best());
    return incumbent.isInfeasible() ? null : work.toTime(incumbent.bound());
  }

  private void accept(@Nullable Timetable found) {
    if (found == null || found.equals(list)) {
      return;
    }
    BigFraction candidate = found.work.toTime(goal.minimised(found.period, found.latency));
    if (value == null || Exact.less(candidate, value)) {
      list = found;
      value = candidate;
      roughValue = services.toRough(candidate);
      meter.report(candidate, bound);
    } else if (list != null && found.work.equals(list.work) && candidate.equals(value)) {
      list = found;
    }
  }

  /** Spends a little on the other criterion, in the same graph and at no loss in this one. */
  public void polish() {
    Timetable start = list;
    if (start != null && !meter.exhausted()) {
      Incumbent other =
          new Incumbent(
              goal.reversed(goal.minimised(start.period, start.latency)), null, 0, found -> {});
      other.offer(start);
      GivenGraph.solve(start.work, other, meter.slice(POLISH_STEPS));
      accept(other.best());
    }
  }

  void raiseBound(BigFraction proven, String how) {
    if (Exact.less(bound, proven)) {
      bound = proven;
      proof = how;
      if (value != null) {
        meter.report(value, bound);
      }
    }
  }

  /** Takes in a bound on the period or the latency, whether that is minimised or capped. */
  void applyBound(Criterion criterion, BigFraction proven, String how) {
    if (criterion == goal.criterion()) {
      raiseBound(proven, how);
    } else if (!goal.allows(proven)) {
      infeasible = true;
    }
  }

  void proveInfeasible() {
    infeasible = true;
  }

  /** Returns whether the cap is out of reach, or the value within the target gap of the bound. */
  public boolean isDone() {
    return infeasible
        || (value != null && Incumbent.isWithinGap(value, bound, meter.budget().targetGap()));
  }

  /** Returns how the estimate stands to the best value and the cap: below 1 it beats them both. */
  double excess(Estimate estimate) {
    return Math.max(
        goal.minimised(estimate.period, estimate.latency).value / roughValue,
        capExcess(estimate) / (1 + 1e-8));
  }

  /** Returns the estimate of the capped criterion divided by the cap. */
  double capExcess(Estimate estimate) {
    return goal.capped(estimate.period, estimate.latency).value / roughCap;
  }

  public @Nullable Timetable list() {
    return list;
  }

  @Nullable BigFraction value() {
    return value;
  }

  /** Returns a value that no plan within the cap can beat. */
  public BigFraction bound() {
    return bound;
  }

  /** Returns whether it is proven that no plan meets the cap. */
  public boolean isInfeasible() {
    return infeasible;
  }

  public String proof() {
    return proof;
  }
}
