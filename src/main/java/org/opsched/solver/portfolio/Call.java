package org.opsched.solver.portfolio;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.search.Search;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * One call of a scheduler that honours constraints: translation and a first schedule on the way in;
 * tidying and the plain evaluator on the way out. Every such scheduler starts as {@code fast} does,
 * and so is never worse.
 */
final class Call<V> {
  // The share of the budget kept for tidying, without and with a previous assignment.
  private static final double TIDYING_SHARE = 0.03;
  private static final double HOMECOMING_SHARE = 0.2;

  final Run run;
  private final Translation<V> translation;
  private final Meter whole;

  /** The previous assignment, completed and in its best phases; null if there is none. */
  private @Nullable Solution previous;

  private Call(PlacementProblem<V> problem, Meter whole) {
    this.whole = whole;
    Meter searching =
        whole.keeping(
            problem.constraints().previous().isEmpty() ? TIDYING_SHARE : HOMECOMING_SHARE);
    translation = new Translation<>(problem, stream -> PhasedInstance.ifAsked(problem, stream));
    run = new Run(translation.instance(), searching);
  }

  /** Translates a problem, and finds its first schedule. */
  static <V> Call<V> start(PlacementProblem<V> problem, Meter meter) {
    Call<V> call = new Call<>(problem, meter);
    call.run.start(call.adopt(problem.constraints().previousPhases()));
    return call;
  }

  /** Translates a schedule's problem, and runs one multilevel cycle from that schedule. */
  static <V> Call<V> from(Schedule<V> start, Meter meter) {
    Call<V> call = new Call<>(start.problem(), meter);
    call.adopt(start.problem().constraints().previousPhases());
    Map<V, Integer> phases = start.problem().isOneRun() ? start.phases() : Map.of();
    call.run.refine(
        call.completed(call.translation.slotsOf(start)), call.translation.phasesOf(phases));
    return call;
  }

  private @Nullable Solution adopt(Map<V, Integer> phases) {
    int[] homes = translation.previous();
    if (homes != null) {
      int[] slots = completed(homes);
      Instance instance = translation.instance().inPhases(translation.phasesOf(phases));
      Attempt attempt =
          new Attempt(
              Goal.of(run.incumbent()).on(instance),
              FirstSchedule.work(instance),
              run.rng,
              run.meter);
      previous = instance.inPhases(run.model.phasesFor(attempt, slots)).evaluate(slots);
    }
    return previous;
  }

  /** Tidying can lower the response time by luck, so a longer search first gets what fast would. */
  void matchFast() {
    Incumbent incumbent = run.incumbent();
    if (incumbent.best().feasible && !incumbent.isSettled()) {
      run.offer(tidy(Thoroughness.QUICK, run.rng.copy()));
    }
  }

  /** Places greedily the operators that an assignment omits. */
  private int[] completed(int[] partial) {
    return GreedyPacking.pack(translation.instance(), partial);
  }

  /**
   * Tidies the best schedule and returns it, or throws {@link NoSolutionException}.
   *
   * @param unsettled the reason to give if the answer is not settled
   */
  Schedule<V> finish(String solver, StopReason unsettled, Thoroughness thoroughness) {
    Incumbent incumbent = run.incumbent();
    if (!incumbent.best().feasible) {
      String demands =
          incumbent.bound() == Instance.INFEASIBLE
              ? "all the constraints together"
              : "both the constraints and the target";
      throw incumbent.isSettled()
          ? NoSolutionException.infeasible(
              "an exhaustive search found that no assignment meets " + demands)
          : NoSolutionException.unknown(
              "no assignment that meets the constraints was found within the budget, though one may exist",
              unsettled);
    }
    Solution tidy = tidy(thoroughness, run.rng);
    return translation
        .toSchedule(tidy.processorOf, tidy.phaseOf)
        .withLowerBound(incumbent.bound(), incumbent.proof())
        .withOrigin(solver, incumbent.isSettled() ? incumbent.aim().reason() : unsettled);
  }

  private Solution tidy(Thoroughness thoroughness, Rng rng) {
    return previous == null
        ? onFewProcessors(thoroughness, rng)
        : withFewMoves(previous, thoroughness, rng);
  }

  private Solution onFewProcessors(Thoroughness thoroughness, Rng rng) {
    Incumbent incumbent = run.incumbent();
    long first = FirstSchedule.work(incumbent.instance);
    long work =
        Math.max(
            incumbent.instance.size() > Search.MEDIUM
                ? first / 8
                : Math.min(first, FirstSchedule.WORK_IF_SMALL) / 2,
            run.meter.spent() / 64);
    long proofWork = thoroughness.proofWork(incumbent.instance.size());
    return run.expanded(
        FewestProcessors.tidy(run, work, proofWork, rng, allowance(4 * work + proofWork)));
  }

  private Solution withFewMoves(Solution home, Thoroughness thoroughness, Rng rng) {
    Incumbent incumbent = run.incumbent();
    Instance instance = translation.withHomes();
    long work = thoroughness.homecomingWork(FirstSchedule.work(instance));
    return FewestMoves.within(
        incumbent.aim().tolerable(incumbent.value(), translation.slack()),
        run,
        instance,
        home,
        rng,
        allowance(Math.max(work, run.meter.spent() / 4)));
  }

  /** Only a limit that the caller set binds the tidying. */
  private Meter allowance(long work) {
    return whole.budget().work().isPresent() ? whole.slice(work) : whole.fork(work);
  }
}
