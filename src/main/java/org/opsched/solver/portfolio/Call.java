package org.opsched.solver.portfolio;

import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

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
    int[] previous = call.translation.previous();
    call.run.start(previous == null ? null : call.completed(previous));
    return call;
  }

  /** Translates a schedule's problem, and runs one multilevel cycle from that schedule. */
  static <V> Call<V> from(Schedule<V> start, Meter meter) {
    Call<V> call = new Call<>(start.problem(), meter);
    call.run.refine(
        call.completed(call.translation.slotsOf(start)), call.translation.phasesOf(start));
    return call;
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
    int[] previous = translation.previous();
    Solution tidy =
        previous == null ? onFewProcessors(thoroughness) : withFewMoves(previous, thoroughness);
    return translation
        .toSchedule(tidy.processorOf, tidy.phaseOf)
        .withLowerBound(incumbent.bound())
        .withOrigin(solver, incumbent.isSettled() ? incumbent.aim().reason() : unsettled);
  }

  private Solution onFewProcessors(Thoroughness thoroughness) {
    Incumbent incumbent = run.incumbent();
    long work = Math.max(FirstSchedule.work(incumbent.instance) / 2, run.meter.spent() / 64);
    long proofWork = thoroughness.proofWork(incumbent.instance.size());
    return run.expanded(
        FewestProcessors.tidy(run, work, proofWork, allowance(4 * work + proofWork)));
  }

  private Solution withFewMoves(int[] previous, Thoroughness thoroughness) {
    Incumbent incumbent = run.incumbent();
    Instance instance = translation.withHomes();
    long work = thoroughness.homecomingWork(FirstSchedule.work(instance));
    return FewestMoves.within(
        incumbent.aim().tolerable(incumbent.value(), translation.slack()),
        run,
        instance,
        completed(previous),
        allowance(Math.max(work, run.meter.spent() / 4)));
  }

  /** Only a limit that the caller set binds the tidying. */
  private Meter allowance(long work) {
    return whole.budget().work().isPresent() ? whole.slice(work) : whole.fork(work);
  }
}
