package org.opsched.solver.portfolio;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.run.Proofs;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Opening;
import org.opsched.solver.search.Proof;
import org.opsched.solver.search.Search;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * The search on one instance: contraction, a first schedule, and then rounds of growing work that
 * alternate between better schedules and better bounds. All that differs between problems comes
 * from the {@link Model}.
 */
final class Run {
  /** From here on, a round of contraction costs the fast scheduler more than it saves. */
  private static final int MAX_VERTICES_CONTRACTED_IF_FAST = 20_000;

  /** The default work of {@code auto} grows quickly up to this many operators, then slowly. */
  private static final int FULL_EFFORT_OPERATORS = 2_000;

  private static final long BASE_WORK = 1_000_000;
  private static final long WORK_PER_OPERATOR = 30_000;
  private static final long WORK_PER_FURTHER_OPERATOR = 4_000;

  private static final int ROUNDS = 8;
  private static final int ROUNDS_IF_GENEROUS = 60;
  private static final int ROUNDS_IF_LITTLE_LEFT = 128;
  private static final double LITTLE_LEFT = 0.02;
  private static final long SHORTEST_ROUND = 20_000;
  private static final long FIRST_ROUND_PER_VERTEX = 400;

  /** Rounds grow no further once the budget is this many times the default. */
  private static final long LONGEST_HORIZON = 4000;

  /** The opening gets one part in this many of the default work. */
  private static final int OPENING_PARTS = 5;

  // The work for bounds in a round, as a multiple of that for schedules.
  private static final double PROVING_SHARE_IF_SMALL = 0.5;
  private static final double PROVING_SHARE_IF_GENEROUS = 0.6;
  private static final double PROVING_SHARE_ONCE_SEARCHED = 4;

  private static final int CHILDREN = 2;
  private static final int WIDE_ROUND = 4;

  final Model model;
  final Meter meter;
  final Rng rng;
  private Contraction contraction;
  private Incumbent incumbent;

  Run(Instance fine, Meter meter) {
    this.meter = meter;
    model = Models.of(fine);
    rng = new Rng(meter.budget().seed());
    contraction =
        hasNothingToContract(fine) || coarseningSuffices(fine)
            ? Contraction.identity(fine)
            : model.reduceQuickly(fine, meter);
    Instance instance = contraction.coarse;
    long bound = SimpleBounds.local(instance.relaxation());
    incumbent = new Incumbent(instance, FirstSchedule.plainest(instance), bound, meter);
    incumbent.raise(instance.quickBound(), Proofs.CAPACITY);
  }

  static long defaultWork(long size) {
    return BASE_WORK
        + WORK_PER_OPERATOR * Math.min(size, FULL_EFFORT_OPERATORS)
        + WORK_PER_FURTHER_OPERATOR * size;
  }

  /** Searches a part of another problem, with a multiple of its default work. */
  static Incumbent solvePart(Instance part, double effort, Meter meter) {
    long standard = defaultWork(part.size());
    Run run = new Run(part, meter.forPart((long) (effort * (double) standard)));
    run.start(null);
    run.deepen();
    run.improve(Math.min(standard, (long) (effort * (double) standard)), false);
    return run.incumbent;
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

  Incumbent incumbent() {
    return incumbent;
  }

  /** Returns a schedule of the incumbent's instance as one of the instance that was given. */
  Solution expanded(Solution solution) {
    return solution.expandedBy(contraction);
  }

  /** Finds the first schedule, which is no worse than a previous assignment. */
  void start(@Nullable Solution previous) {
    if (previous != null) {
      refine(previous.processorOf, previous.phaseOf);
    }
    FirstSchedule.find(this);
  }

  /** Takes a schedule of the instance that was given. */
  void offer(Solution fine) {
    incumbent.offer(
        incumbent.instance.inPhases(fine.phaseOf).evaluate(contraction.project(fine.processorOf)));
  }

  /** Runs one multilevel cycle from a schedule. */
  void refine(int[] processorOf, int[] phaseOf) {
    Instance instance = incumbent.instance.inPhases(phaseOf);
    int[] start = contraction.project(processorOf);
    incumbent.offer(
        Search.improve(
            instance, incumbent.bound(), start, FirstSchedule.work(instance), rng, meter));
  }

  /** Contracts further and adds the costlier bounds, which replaces the incumbent. */
  void deepen() {
    Instance instance = incumbent.instance;
    if (incumbent.isSettled() || meter.exhausted()) {
      return;
    }
    if (!hasNothingToContract(instance)) {
      Contraction further = model.reduceThoroughly(instance, meter);
      contraction = contraction.then(further);
      incumbent = incumbent.contractedBy(further);
      instance = further.coarse;
    }
    PlainInstance relaxation = instance.relaxation();
    incumbent.raise(SimpleBounds.local(relaxation), Proofs.NEIGHBOURHOOD);
    incumbent.raise(SimpleBounds.counting(relaxation), Proofs.COUNTING);
    Meter share =
        meter.slice(Math.min(meter.remaining() / 8, 100_000 + 40 * instance.graph().passWork()));
    incumbent.raise(
        SimpleBounds.leastSetLoad(relaxation, incumbent.bound(), share), Proofs.LIGHTEST_SET);
  }

  /** Spends what is left of the meter; {@code standard} is the default work. */
  void improve(long standard, boolean provingFirst) {
    Instance instance = incumbent.instance;
    if (incumbent.isSettled() || meter.exhausted()) {
      return;
    }
    Supplier<Forest> opening =
        () ->
            Opening.run(
                model,
                incumbent,
                rng.split(),
                meter,
                Math.min(meter.remaining(), standard) / OPENING_PARTS);
    // On a large graph the general opening is dear, and the model's own gets its work first.
    Forest early = instance.size() > Search.LARGE ? null : opening.get();
    List<Proof> ownProofs = model.open(incumbent, standard, rng, meter);
    Forest forest = early == null ? opening.get() : early;
    long horizon = meter.expectedWork();
    boolean generous = horizon > 2 * standard;
    Search search = new Search(model, incumbent, forest, generous, rng);
    Prover prover = new Prover(model, ownProofs, incumbent, forest, generous, rng.split());
    // Short rounds come first, so that an easy instance ends early whatever the budget.
    long longest =
        Math.max(
            Math.min(horizon, standard) / ROUNDS,
            Math.min(horizon, LONGEST_HORIZON * standard) / ROUNDS_IF_GENEROUS);
    Patience patience =
        new Patience(
            incumbent,
            model.gainsSteadily(instance)
                && meter.budget().work().isEmpty()
                && meter.budget().timeLimit().isEmpty()
                && !provingFirst);
    long work = Math.min(longest, Math.max(SHORTEST_ROUND, firstRound(standard, generous)));
    while (!incumbent.isSettled() && !meter.exhausted() && patience.lasts()) {
      double provingShare =
          provingFirst
              ? (meter.spent() < standard ? 1 : PROVING_SHARE_ONCE_SEARCHED)
              : generous
                  ? PROVING_SHARE_IF_GENEROUS
                  : instance.size() <= Prover.SMALL ? PROVING_SHARE_IF_SMALL : 0;
      // Once no quick end is in sight, several rounds' work goes out at once, to keep threads busy.
      int width = generous && work == longest ? WIDE_ROUND : 1;
      Round round = new Round(meter);
      // Proofs that have saved up could take all that is left, and leave the other threads idle.
      long keptForSearch =
          width == 1
              ? 0
              : Math.min(work * width, (long) ((double) round.unreserved() / (1 + provingShare)));
      prover.enter((long) (provingShare * (double) work * width), keptForSearch, round);
      if (width == 1) {
        round.run();
        round = new Round(meter);
      }
      if (!incumbent.isSettled() && !meter.exhausted()) {
        // An anneal that is cut short is lost, so the last one is fitted to what remains.
        long fitting = Math.min(round.unreserved(), meter.expectedWork()) / 4 * 3;
        search.breed(
            CHILDREN * width, Math.min(work * width, Math.max(work / 16, fitting)), round, meter);
      }
      round.run();
      work = Math.min(longest, work + work / 2);
    }
  }

  /** Where a proof is near or little is left to gain, a short round may be the last. */
  private long firstRound(long standard, boolean generous) {
    if (incumbent.instance.size() <= Prover.SMALL) {
      return FIRST_ROUND_PER_VERTEX * incumbent.instance.size();
    }
    double gap = (double) incumbent.value() / (double) incumbent.bound() - 1;
    return !generous && gap < LITTLE_LEFT
        ? (long) (gap / LITTLE_LEFT * (double) standard / ROUNDS_IF_LITTLE_LEFT)
        : standard / ROUNDS;
  }
}
