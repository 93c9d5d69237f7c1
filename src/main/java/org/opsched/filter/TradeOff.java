package org.opsched.filter;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.FilterScheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Proofs;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.work.Meter;

/** The curve of least latency against period. */
public final class TradeOff {
  /** The most points that may be asked for. */
  public static final int MAX_POINTS = 1000;

  private TradeOff() {}

  /**
   * A curve, and what its searches left open. Unless it is complete, a gap in it proves nothing.
   *
   * @param plans as {@link #curve} returns them
   * @param periodLowerBound no plan within the problem's caps has a shorter period; periods from
   *     here up to that of the first plan are unknown, not infeasible
   * @param unknownPeriods the sampled caps, in increasing order, that have no plan of their own and
   *     under which a latency below the curve's is not ruled out
   * @param slopes where the latency falls without a jump, by increasing period
   * @param isComplete whether the plans and the slopes are proven to be the whole Pareto front
   * @param <V> the caller's service type
   */
  public record Curve<V>(
      List<FilterPlan<V>> plans,
      BigFraction periodLowerBound,
      List<BigFraction> unknownPeriods,
      List<Slope> slopes,
      boolean isComplete) {
    /** Copies the lists. */
    public Curve {
      plans = List.copyOf(plans);
      unknownPeriods = List.copyOf(unknownPeriods);
      slopes = List.copyOf(slopes);
    }

    /** Makes a curve of samples alone. */
    public Curve(
        List<FilterPlan<V>> plans, BigFraction periodLowerBound, List<BigFraction> unknownPeriods) {
      this(plans, periodLowerBound, unknownPeriods, List.of(), false);
    }
  }

  /**
   * A straight piece of the front. Each point on it has a plan. An end that another plan beats is
   * not among the curve's plans.
   *
   * @param fromPeriod the period at which it starts
   * @param fromLatency the latency there
   * @param toPeriod the longer period at which it ends
   * @param toLatency the lower latency there
   */
  public record Slope(
      BigFraction fromPeriod,
      BigFraction fromLatency,
      BigFraction toPeriod,
      BigFraction toLatency) {}

  /**
   * Returns plans by increasing period and decreasing latency. The first has the least period found
   * and the last the least latency. With {@code auto} or {@code fast}, a small problem gets every
   * corner of the exact front, and the evenly spaced periods that fall on its slopes. Any other is
   * sampled at those caps, and plans that another one beats are left out.
   *
   * <p>Each plan's bound is on the latency under its own cap. The problem's caps hold for all, and
   * its criterion is ignored. A limit on work or time is shared among the searches. {@link #sample}
   * also tells which periods they left unknown.
   *
   * @param points how many caps to try, the two ends included
   * @throws NoSolutionException if no plan is found within the problem's caps
   */
  public static <V> List<FilterPlan<V>> curve(
      FilterScheduler scheduler, FilterProblem<V> problem, int points, Budget budget) {
    return sample(scheduler, problem, points, budget).plans();
  }

  /** Divides the whole budget's limits evenly, and keeps what is left of its cap. */
  private static Budget shareOf(Budget left, Budget whole, int parts) {
    Budget timed =
        whole.timeLimit().map(time -> left.withTimeLimit(time.dividedBy(parts))).orElse(left);
    return whole.work().isPresent() ? timed.withWork(whole.work().getAsLong() / parts) : timed;
  }

  /** Returns the plans of {@link #curve}, with the periods about which nothing is proven. */
  public static <V> Curve<V> sample(
      FilterScheduler scheduler, FilterProblem<V> problem, int points, Budget budget) {
    if (points < 2 || points > MAX_POINTS) {
      throw new InvalidInputException(
          "a curve takes from 2 to " + MAX_POINTS + " points, not " + points);
    }
    Meter clock = Meter.start(budget, Long.MAX_VALUE).fork(Long.MAX_VALUE);
    // The exact front may take half of a limit. If that is too little, the samples get the rest.
    Optional<Curve<V>> exact =
        scheduler instanceof Planner planner
            ? ExactCurve.of(planner, problem, points, shareOf(budget, budget, 2))
            : Optional.empty();
    if (exact.isPresent()) {
      return exact.get();
    }
    int parts = (2 * points + 1) * (Planner.isSmall(problem) ? 2 : 1);
    Supplier<Budget> share = () -> shareOf(clock.withTimeLeft(budget), budget, parts);
    FilterProblem<V> leastLatency = problem.withCriterion(Criterion.LATENCY);
    Optional<FilterPlan<V>> leastPeriod =
        attempt(scheduler, problem.withCriterion(Criterion.PERIOD), share.get());
    // The two ends stand in for each other, as either search alone may miss the problem's caps.
    FilterPlan<V> quickest =
        leastPeriod.isEmpty()
            ? scheduler.schedule(leastLatency, share.get())
            : attempt(scheduler, leastLatency, share.get())
                .orElseGet(
                    () -> restate(leastPeriod.get(), leastLatency, BigFraction.ZERO, Proofs.NONE));
    FilterPlan<V> densest = leastPeriod.orElse(quickest);
    List<FilterPlan<V>> plans = new ArrayList<>(List.of(quickest));
    Map<BigFraction, Optional<FilterPlan<V>>> byCap = new LinkedHashMap<>();
    BigFraction range = quickest.period().subtract(densest.period());
    if (range.signum() > 0) {
      for (int point = 0; point < points - 1; point++) {
        BigFraction cap = densest.period().add(range.multiply(point).divide(points - 1));
        // On a large input each search overruns a small share, so the time can end early.
        Optional<FilterPlan<V>> found =
            clock.exhausted()
                ? Optional.empty()
                : attempt(scheduler, leastLatency.withMaxPeriod(cap), share.get());
        found.ifPresent(plans::add);
        byCap.put(cap, found);
      }
    }
    if (range.signum() > 0 || Exact.less(densest.latency(), quickest.latency())) {
      plans.add(
          restate(
              densest,
              leastLatency.withMaxPeriod(densest.period()),
              quickest.lowerBound(),
              quickest.proof()));
    }
    // A tie on the latency goes to the shorter period.
    for (FilterPlan<V> plan : unbeaten(plans)) {
      if (Exact.less(densest.period(), plan.period()) && !clock.exhausted()) {
        attempt(
                scheduler,
                problem.withCriterion(Criterion.PERIOD).withMaxLatency(plan.latency()),
                share.get())
            .filter(denser -> Exact.less(denser.period(), plan.period()))
            .ifPresent(
                denser ->
                    plans.add(restate(denser, plan.problem(), plan.lowerBound(), plan.proof())));
      }
    }
    List<FilterPlan<V>> curve = unbeaten(plans);
    List<BigFraction> unknown = new ArrayList<>();
    byCap.forEach(
        (cap, found) -> {
          BigFraction bound =
              Exact.max(
                  quickest.lowerBound(),
                  found.map(FilterPlan::lowerBound).orElse(BigFraction.ZERO));
          if (found.filter(curve::contains).isEmpty()
              && curve.stream()
                  .allMatch(
                      plan ->
                          Exact.less(cap, plan.period()) || Exact.less(bound, plan.latency()))) {
            unknown.add(cap);
          }
        });
    return new Curve<>(
        curve, leastPeriod.map(FilterPlan::lowerBound).orElse(BigFraction.ZERO), unknown);
  }

  /** Returns a plan as an answer to another problem. */
  private static <V> FilterPlan<V> restate(
      FilterPlan<V> plan, FilterProblem<V> problem, BigFraction bound, String proof) {
    return FilterPlan.of(problem, plan.graph(), plan.operationList())
        .withLowerBound(bound, proof)
        .withOrigin(
            plan.solver(),
            plan.status() == Status.OPTIMAL ? StopReason.COMPLETED : plan.stopReason());
  }

  private static <V> List<FilterPlan<V>> unbeaten(List<FilterPlan<V>> plans) {
    plans.sort(
        Comparator.<FilterPlan<V>, BigFraction>comparing(FilterPlan::period, Exact::compare)
            .thenComparing(FilterPlan::latency, Exact::compare));
    List<FilterPlan<V>> curve = new ArrayList<>();
    for (FilterPlan<V> plan : plans) {
      if (curve.isEmpty() || Exact.less(plan.latency(), curve.get(curve.size() - 1).latency())) {
        curve.add(plan);
      }
    }
    return curve;
  }

  private static <V> Optional<FilterPlan<V>> attempt(
      FilterScheduler scheduler, FilterProblem<V> problem, Budget budget) {
    try {
      return Optional.of(scheduler.schedule(problem, budget));
    } catch (NoSolutionException e) {
      return Optional.empty();
    }
  }
}
