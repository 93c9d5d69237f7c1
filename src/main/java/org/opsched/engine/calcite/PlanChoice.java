package org.opsched.engine.calcite;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.Schedule;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.Schedulers;
import org.opsched.solver.replication.Replication;

/**
 * Among equivalent plans, such as join orders, the one with the least parallel response time.
 * Immutable. Of plans that tie, the one with the least work wins, and then the first.
 */
public final class PlanChoice {
  private final CalcitePlan plan;
  private final @Nullable Schedule<RelNode> schedule;
  private final @Nullable Replication<RelNode> replication;
  private final @Nullable ParallelPlan parallel;
  private final List<Double> responseTimes;

  private PlanChoice(
      CalcitePlan plan,
      @Nullable Schedule<RelNode> schedule,
      @Nullable Replication<RelNode> replication,
      @Nullable ParallelPlan parallel,
      List<Double> responseTimes) {
    this.parallel = parallel;
    this.plan = plan;
    this.schedule = schedule;
    this.replication = replication;
    this.responseTimes = responseTimes;
  }

  /**
   * Chooses by the steady stream of whole operators, under {@link Schedulers#fast()}. The
   * candidates should be priced by one model.
   */
  public static PlanChoice fastest(List<CalcitePlan> candidates, int processors) {
    List<Schedule<RelNode>> schedules =
        candidates.stream()
            .map(plan -> Schedulers.fast().schedule(plan.graph(), processors))
            .toList();
    List<Double> times = inModelUnit(candidates, schedules);
    int best = best(candidates, times);
    return new PlanChoice(candidates.get(best), schedules.get(best), null, null, times);
  }

  /**
   * Chooses by the time of one run, with each candidate {@link CalcitePlan#parallelise
   * parallelised}.
   */
  public static PlanChoice fastestRun(List<CalcitePlan> candidates, int processors) {
    List<Replication<RelNode>> runs =
        candidates.stream().map(plan -> plan.parallelise(processors)).toList();
    List<Double> times = inModelUnit(candidates, runs.stream().map(Replication::schedule).toList());
    int best = best(candidates, times);
    return new PlanChoice(candidates.get(best), null, runs.get(best), null, times);
  }

  /**
   * Chooses by the predicted time of each candidate's {@link ParallelPlan}. A candidate keeps its
   * own cost model unless the options have one, and a cap on time is for each. One that does not
   * fit the memory has an infinite time.
   */
  public static PlanChoice fastestRun(List<CalcitePlan> candidates, Paralleliser options) {
    List<Optional<ParallelPlan>> plans =
        candidates.stream().map(plan -> ifItFits(plan, options)).toList();
    List<Double> times =
        plans.stream()
            .map(plan -> plan.map(ParallelPlan::time).orElse(Double.POSITIVE_INFINITY))
            .toList();
    int best = best(candidates, times);
    return new PlanChoice(
        candidates.get(best),
        null,
        null,
        plans.get(best).orElseThrow(Paralleliser::nothingFits),
        times);
  }

  private static Optional<ParallelPlan> ifItFits(CalcitePlan plan, Paralleliser options) {
    try {
      return Optional.of(options.orCostModel(plan.model).plan(plan.root()));
    } catch (NoSolutionException tooLarge) {
      return Optional.empty();
    }
  }

  private static List<Double> inModelUnit(
      List<CalcitePlan> candidates, List<? extends Schedule<?>> schedules) {
    return IntStream.range(0, candidates.size())
        .mapToObj(index -> schedules.get(index).responseTime() * candidates.get(index).unit())
        .toList();
  }

  private static int best(List<CalcitePlan> candidates, List<Double> times) {
    return IntStream.range(0, candidates.size())
        .boxed()
        .min(
            Comparator.<Integer>comparingDouble(times::get)
                .thenComparingDouble(
                    index ->
                        candidates.get(index).graph().totalCost() * candidates.get(index).unit()))
        .orElseThrow(() -> new InvalidInputException("there is no candidate plan to choose from"));
  }

  /** Returns the chosen plan. */
  public CalcitePlan plan() {
    return plan;
  }

  /**
   * Returns the schedule whose time was compared, if the plan was chosen by {@link #fastest}.
   *
   * @throws IllegalStateException after {@link #fastestRun}, whose schedule is of replicas and is
   *     in {@link #replication}
   */
  public Schedule<RelNode> schedule() {
    if (schedule == null) {
      throw new IllegalStateException(
          "fastestRun compared schedules of replicas; use replication() or parallelPlan()");
    }
    return schedule;
  }

  /**
   * Returns the chosen plan's fragments and their schedule, if it was chosen by {@link
   * #fastestRun}.
   */
  public Optional<Replication<RelNode>> replication() {
    return Optional.ofNullable(replication);
  }

  /** Returns the chosen plan with its exchanges, if a {@link Paralleliser} made the choice. */
  public Optional<ParallelPlan> parallelPlan() {
    return Optional.ofNullable(parallel);
  }

  /** Returns each candidate's response time, in the order given and in the model's unit. */
  public List<Double> responseTimes() {
    return responseTimes;
  }
}
