package org.opsched.filter;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.ExecutionGraph;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.FilterScheduler;
import org.opsched.filter.search.BestPlan;
import org.opsched.filter.search.GraphSearch;
import org.opsched.filter.timing.Goal;
import org.opsched.filter.timing.Timetable;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.work.Meter;

/** Runs a search on a problem, and turns its outcome into a checked plan. */
final class Planner implements FilterScheduler {
  private static final long TIE_WORK = 40_000_000;

  private final String name;
  final long defaultWork;
  final boolean takesGivenGraphs;
  private final Consumer<GraphSearch> strategy;

  Planner(String name, long defaultWork, boolean takesGivenGraphs, Consumer<GraphSearch> strategy) {
    this.name = name;
    this.defaultWork = defaultWork;
    this.takesGivenGraphs = takesGivenGraphs;
    this.strategy = strategy;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public <V> FilterPlan<V> schedule(FilterProblem<V> problem, Budget budget) {
    Meter meter = Meter.start(budget, defaultWork);
    BestPlan best = search(problem, meter);
    Goal goal = best.goal;
    StopReason stop = best.isDone() ? StopReason.GAP_REACHED : meter.stopReason();
    best.polish();

    Timetable list = withTieBroken(problem, best, meter);
    BigFraction ownCap = goal.minimised(problem.maxPeriod(), problem.maxLatency()).orElse(null);
    if (best.isInfeasible() || (ownCap != null && Exact.less(ownCap, best.bound()))) {
      String bound =
          best.isInfeasible()
              ? ""
              : "; the " + goal.criterion() + " is at least " + Exact.brief(best.bound());
      throw NoSolutionException.infeasible("no plan has " + caps(problem) + bound);
    }
    if (list == null
        || (ownCap != null
            && Exact.less(ownCap, list.work.toTime(goal.minimised(list.period, list.latency))))) {
      throw NoSolutionException.unknown(
          "no plan with " + caps(problem) + " was found, and none is ruled out",
          stop == StopReason.GAP_REACHED ? StopReason.COMPLETED : stop);
    }
    return planOf(problem, list).withLowerBound(best.bound(), best.proof()).withOrigin(name, stop);
  }

  BestPlan search(FilterProblem<?> problem, Meter meter) {
    Optional<BigFraction> otherCap =
        problem.criterion() == Criterion.PERIOD ? problem.maxLatency() : problem.maxPeriod();
    return search(
        problem, new Goal(problem.model(), problem.criterion(), otherCap.orElse(null)), meter);
  }

  private <V> BestPlan search(FilterProblem<V> problem, Goal goal, Meter meter) {
    FilterApplication<V> application = problem.application();
    BestPlan best = new BestPlan(Indices.services(problem), goal, meter);
    if (problem.graph().isEmpty()) {
      strategy.accept(
          new GraphSearch(best, Indices.dag(application, application.precedences()), meter));
    } else if (takesGivenGraphs) {
      best.solveGiven(Indices.dag(application, problem.graph().get().arcs()));
    } else {
      throw new InvalidInputException(
          "the scheduler " + name + " chooses the graph itself; leave out the arcs, or use auto");
    }
    return best;
  }

  /** Another graph may be as good in the criterion, and better in the other. */
  private @Nullable Timetable withTieBroken(FilterProblem<?> problem, BestPlan best, Meter meter) {
    Timetable list = best.list();
    if (list == null
        || meter.exhausted()
        || !takesGivenGraphs
        || problem.graph().isPresent()
        || !isSmall(problem)) {
      return list;
    }
    Goal goal = best.goal;
    Function<Timetable, BigFraction> other =
        each -> each.work.toTime(goal.capped(each.period, each.latency));
    Budget quiet =
        meter
            .withTimeLeft(meter.budget())
            .withListener(progress -> {})
            .withWork(Math.min(TIE_WORK, meter.remaining()));
    Timetable rival =
        search(
                problem,
                goal.reversed(list.work.toTime(goal.minimised(list.period, list.latency))),
                Meter.start(quiet, 0))
            .list();
    return rival != null && Exact.less(other.apply(rival), other.apply(list)) ? rival : list;
  }

  static boolean isSmall(FilterProblem<?> problem) {
    return problem.application().services().size() <= GraphSearch.MAX_ENUMERATED;
  }

  static <V> FilterPlan<V> planOf(FilterProblem<V> problem, Timetable list) {
    FilterApplication<V> application = problem.application();
    ExecutionGraph<V> graph =
        problem.graph().orElseGet(() -> Indices.graph(application, list.work.graph));
    return FilterPlan.of(problem, graph, Indices.operations(application, list));
  }

  private static String caps(FilterProblem<?> problem) {
    return Stream.of(
            problem.maxPeriod().map(cap -> "a period of at most " + Exact.brief(cap)),
            problem.maxLatency().map(cap -> "a latency of at most " + Exact.brief(cap)))
        .flatMap(Optional::stream)
        .collect(Collectors.joining(" and "));
  }
}
