package org.opsched.solver;

import java.util.Arrays;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.search.Search;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * One call of a scheduler that honours constraints: translation, contraction and a first schedule
 * on the way in; tidying and the plain evaluator on the way out. Every such scheduler starts as
 * {@code fast} does, and so is never worse.
 */
final class Run<V> {
  /** From here on, a round of contraction costs the fast scheduler more than it saves. */
  private static final int MAX_VERTICES_CONTRACTED_IF_FAST = 20_000;

  // The share of the budget kept for tidying, without and with a previous assignment.
  private static final double TIDYING_SHARE = 0.03;
  private static final double HOMECOMING_SHARE = 0.2;

  /** What is left for the search. */
  final Meter meter;

  final Rng rng;
  private final Translation<V> translation;
  private final Meter whole;
  private Contraction contraction;
  private Incumbent incumbent;

  private Run(PlacementProblem<V> problem, Meter whole) {
    this.whole = whole;
    meter =
        whole.keeping(
            problem.constraints().previous().isEmpty() ? TIDYING_SHARE : HOMECOMING_SHARE);
    rng = new Rng(meter.budget().seed());
    translation = new Translation<>(problem);
    Instance fine = translation.instance();
    contraction =
        hasNothingToContract(fine) || coarseningSuffices(fine)
            ? Contraction.identity(fine)
            : Reductions.quick(fine, meter);
    Instance instance = contraction.coarse;
    long bound = Math.max(SimpleBounds.local(instance.relaxation()), instance.quickBound());
    incumbent = new Incumbent(instance, FirstSchedule.plainest(instance), bound, meter);
  }

  /** Translates a problem that has no phases to choose, and finds its first schedule. */
  static <V> Run<V> start(PlacementProblem<V> problem, Meter meter) {
    Run<V> run = new Run<>(problem, meter);
    int[] previous = run.translation.previous();
    FirstSchedule.find(
        run.incumbent,
        previous == null ? null : run.contraction.project(run.completed(previous)),
        run.rng,
        run.meter);
    return run;
  }

  /** Translates a schedule's problem, and runs one multilevel cycle from that schedule. */
  static <V> Run<V> from(Schedule<V> start, Meter meter) {
    Run<V> run = new Run<>(start.problem(), meter);
    Instance instance = run.incumbent.instance;
    int[] slots = run.contraction.project(run.completed(run.translation.slotsOf(start)));
    run.incumbent.offer(
        Search.improve(
            instance,
            run.incumbent.bound(),
            slots,
            FirstSchedule.work(instance),
            run.rng,
            run.meter));
    return run;
  }

  Incumbent incumbent() {
    return incumbent;
  }

  /** Contracts further and adds the costlier bounds, which replaces the incumbent. */
  void deepen() {
    Instance instance = incumbent.instance;
    if (incumbent.isSettled() || meter.exhausted()) {
      return;
    }
    if (!hasNothingToContract(instance)) {
      Contraction further = Reductions.thorough(instance, meter);
      contraction = contraction.then(further);
      incumbent = incumbent.contractedBy(further);
      instance = further.coarse;
    }
    PlainInstance relaxation = instance.relaxation();
    incumbent.raise(Math.max(SimpleBounds.local(relaxation), SimpleBounds.counting(relaxation)));
    Meter share =
        meter.slice(Math.min(meter.remaining() / 8, 100_000 + 40 * instance.graph().passWork()));
    incumbent.raise(SimpleBounds.leastSetLoad(relaxation, incumbent.bound(), share));
  }

  private static boolean hasNothingToContract(Instance instance) {
    return instance.processors() == 1 || instance.graph().arcCount() == 0;
  }

  /** Whether the graph is large, and no vertex alone comes near a processor's share. */
  private static boolean coarseningSuffices(Instance instance) {
    long share = instance.graph().totalCost / instance.processors();
    return instance.size() > MAX_VERTICES_CONTRACTED_IF_FAST
        && Arrays.stream(instance.graph().loadAlone).allMatch(load -> load < share / 2);
  }

  /** Places greedily the operators that the previous assignment omits. */
  private int[] completed(int[] previous) {
    return Search.complete(translation.instance(), previous);
  }

  /**
   * Tidies the best schedule and returns it, or throws {@link NoSolutionException}.
   *
   * @param unsettled the reason to give if the answer is not settled
   */
  Schedule<V> finish(String solver, StopReason unsettled, Thoroughness thoroughness) {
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
    return translation
        .toSchedule(
            previous == null ? onFewProcessors(thoroughness) : withFewMoves(previous, thoroughness))
        .withLowerBound(incumbent.bound())
        .withOrigin(solver, incumbent.isSettled() ? incumbent.aim().reason() : unsettled);
  }

  private int[] onFewProcessors(Thoroughness thoroughness) {
    Instance instance = incumbent.instance;
    long work = Math.max(FirstSchedule.work(instance) / 2, meter.spent() / 64);
    long proofWork = thoroughness.proofWork(instance.size());
    return contraction.expand(
        FewestProcessors.tidy(
            instance, incumbent.best(), work, proofWork, rng, allowance(4 * work + proofWork)));
  }

  private int[] withFewMoves(int[] previous, Thoroughness thoroughness) {
    Instance instance = translation.withHomes();
    long work = thoroughness.homecomingWork(FirstSchedule.work(instance));
    return FewestMoves.within(
            incumbent.aim().tolerable(incumbent.value(), translation.slack()),
            instance,
            contraction.expand(incumbent.best().processorOf),
            completed(previous),
            rng,
            allowance(Math.max(work, meter.spent() / 4)))
        .processorOf;
  }

  /** Only a limit that the caller set binds the tidying. */
  private Meter allowance(long work) {
    return whole.budget().work().isPresent() ? whole.slice(work) : whole.fork(work);
  }
}
