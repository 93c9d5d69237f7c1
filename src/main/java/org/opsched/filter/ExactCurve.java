package org.opsched.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.search.BestPlan;
import org.opsched.filter.search.WholeFront;
import org.opsched.filter.timing.Envelope.Line;
import org.opsched.filter.timing.Timetable;
import org.opsched.run.Budget;
import org.opsched.run.Proofs;
import org.opsched.run.StopReason;
import org.opsched.work.Meter;

/** The whole front of a small problem, as a {@link TradeOff.Curve}. */
final class ExactCurve<V> {
  private static final int MAX_SERVICES_IF_GIVEN = 30;

  private final FilterProblem<V> problem;
  private final WholeFront front;
  private final String solver;

  private ExactCurve(FilterProblem<V> problem, WholeFront front, String solver) {
    this.problem = problem;
    this.front = front;
    this.solver = solver;
  }

  /**
   * Returns nothing if the problem is too large, the budget ends, or no plan is within the caps.
   */
  static <V> Optional<TradeOff.Curve<V>> of(
      Planner planner, FilterProblem<V> problem, int points, Budget budget) {
    FilterApplication<V> application = problem.application();
    boolean small =
        problem.graph().isPresent()
            ? application.services().size() <= MAX_SERVICES_IF_GIVEN
            : Planner.isSmall(problem);
    if (!small || !planner.takesGivenGraphs) {
      return Optional.empty();
    }
    Meter meter = Meter.start(budget.withTargetGap(0), 2 * planner.defaultWork);
    FilterProblem<V> free =
        FilterProblem.of(application).withModel(problem.model()).withPlatform(problem.platform());
    free = problem.graph().map(free::withGraph).orElse(free);
    BestPlan densest = planner.search(free, meter);
    Timetable first = densest.list();
    if (first == null || !densest.isDone()) {
      return Optional.empty();
    }
    WholeFront front = new WholeFront(Indices.services(problem), problem.model(), first, meter);
    Optional.ofNullable(
            planner
                .search(free.withCriterion(Criterion.LATENCY), meter.slice(meter.remaining() / 8))
                .list())
        .ifPresent(front.envelope::add);
    boolean completed =
        problem
            .graph()
            .map(graph -> front.solve(Indices.dag(application, graph.arcs())))
            .orElseGet(() -> front.searchAll(Indices.dag(application, application.precedences())));
    return completed && !meter.exhausted()
        ? Optional.of(new ExactCurve<>(problem, front, planner.name()).toCurve(points))
            .filter(curve -> !curve.plans().isEmpty())
        : Optional.empty();
  }

  private TradeOff.Curve<V> toCurve(int points) {
    NavigableMap<BigFraction, Line> lines = front.envelope.lines();
    List<TradeOff.Slope> slopes = new ArrayList<>();
    Set<BigFraction> periods = new TreeSet<>(Exact::compare);
    lines.forEach(
        (from, line) -> {
          Map.Entry<BigFraction, Line> before = lines.lowerEntry(from);
          if (before == null || !isStraight(before.getValue(), line)) {
            periods.add(from);
          }
          BigFraction to = lines.higherKey(from);
          if (line.laps() > 0 && to != null) {
            boolean goesOn = before != null && isStraight(before.getValue(), line);
            addSlope(line, from, to, goesOn, slopes);
          }
        });
    BigFraction range = lines.lastKey().subtract(lines.firstKey());
    IntStream.range(1, points - 1)
        .forEach(
            point -> periods.add(lines.firstKey().add(range.multiply(point).divide(points - 1))));
    for (TradeOff.Slope slope : slopes) {
      periods.addAll(List.of(slope.fromPeriod(), slope.toPeriod()));
      if (!isOnFront(slope.fromPeriod())) {
        periods.add(slope.fromPeriod().add(slope.toPeriod()).divide(2));
      }
    }
    List<FilterPlan<V>> plans = periods.stream().filter(this::isOnFront).map(this::planAt).toList();
    return new TradeOff.Curve<>(
        plans,
        plans.isEmpty() ? lines.firstKey() : periodBound(plans.get(0), slopes),
        List.of(),
        slopes,
        front.isProven());
  }

  /** Under a cap on the latency, the first period is proven only if the front is. */
  private BigFraction periodBound(FilterPlan<V> first, List<TradeOff.Slope> slopes) {
    return !front.isProven()
        ? front.envelope.lines().firstKey()
        : slopes.stream().map(TradeOff.Slope::fromPeriod).reduce(first.period(), Exact::min);
  }

  private static boolean isStraight(Line one, Line other) {
    return one.laps() == other.laps() && one.intercept().equals(other.intercept());
  }

  /** Adds the part of a line that is within the caps. */
  private void addSlope(
      Line line, BigFraction start, BigFraction end, boolean goesOn, List<TradeOff.Slope> slopes) {
    BigFraction from =
        problem
            .maxLatency()
            .map(cap -> Exact.max(start, line.intercept().subtract(cap).divide(line.laps())))
            .orElse(start);
    BigFraction to = Exact.min(end, problem.maxPeriod().orElse(end));
    if (Exact.less(from, to)) {
      if (goesOn && !slopes.isEmpty() && slopes.get(slopes.size() - 1).toPeriod().equals(from)) {
        from = slopes.remove(slopes.size() - 1).fromPeriod();
      }
      slopes.add(new TradeOff.Slope(from, line.at(from), to, line.at(to)));
    }
  }

  /**
   * Returns whether a period's latency is within the caps, and below that of every shorter period.
   */
  private boolean isOnFront(BigFraction period) {
    BigFraction latency = front.envelope.at(period);
    Map.Entry<BigFraction, Line> before = front.envelope.lines().lowerEntry(period);
    return (before == null
            || before.getValue().laps() > 0
            || Exact.less(latency, before.getValue().at(period)))
        && problem.maxPeriod().filter(cap -> Exact.less(cap, period)).isEmpty()
        && problem.maxLatency().filter(cap -> Exact.less(cap, latency)).isEmpty();
  }

  private FilterPlan<V> planAt(BigFraction period) {
    Timetable list = front.envelope.lines().floorEntry(period).getValue().listAt().apply(period);
    return Planner.planOf(problem.withCriterion(Criterion.LATENCY).withMaxPeriod(period), list)
        .withLowerBound(front.boundAt(period), Proofs.BRANCH_AND_BOUND)
        .withOrigin(solver, StopReason.COMPLETED);
  }
}
