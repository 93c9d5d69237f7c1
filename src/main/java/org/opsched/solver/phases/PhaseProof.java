package org.opsched.solver.phases;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.run.Proofs;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.Model;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Bounds a run by its pipelines, each solved alone, and then by the choice of phases whose bounds
 * add up to least. Each choice that leads on the way is also given a schedule. When it is through,
 * it starts again with more effort for each part.
 */
final class PhaseProof {
  static final int PIPELINES_WEIGHED = 12;

  /** The first effort for a part, as a share of what it would get as a problem of its own. */
  static final double EFFORT = 0.0625;

  private static final double GROWTH = 4;

  final LonePipelines lone;
  private final Model stream;
  private final LonePipelines.Solver solver;
  private final long workPerChoice;
  private final Rng rng;
  private double effort = EFFORT / GROWTH;
  private @Nullable PhaseChoices choices;
  private long least;

  PhaseProof(
      PhasedInstance instance,
      Model stream,
      LonePipelines.Solver solver,
      long workPerChoice,
      Rng rng) {
    this.stream = stream;
    this.solver = solver;
    this.workPerChoice = workPerChoice;
    this.rng = rng;
    lone = new LonePipelines(instance);
  }

  /** Goes on from where it was, for at most one pass. */
  void advance(Incumbent incumbent, Meter meter) {
    if (choices == null) {
      effort *= GROWTH;
      lone.solveEach(solver, effort, meter.slice(meter.remaining() / 2));
      PhaseBound bound = lone.bound(PIPELINES_WEIGHED);
      incumbent.raise(bound.value(), Proofs.PHASES);
      if (incumbent.instance.phases().length > PhaseChoices.MAX_PIPELINES) {
        return;
      }
      choices = new PhaseChoices(lone, bound, solver, effort);
      least = Instance.INFEASIBLE;
    }
    PhaseChoices open = choices;
    least = Math.min(least, Longs.saturatedSum(incumbent.wanted(), 1));
    while (!incumbent.isSettled() && open.advance(least - 1, meter)) {
      least = Arrays.stream(open.leastTimes()).sum();
      Goal goal = Goal.of(incumbent).on(incumbent.instance.inPhases(open.phases()));
      incumbent.offer(stream.construct(new Attempt(goal, workPerChoice, rng, meter), null));
    }
    if (open.isFinished()) {
      incumbent.raise(Math.min(least, incumbent.value()), Proofs.PHASES);
      choices = null;
    }
  }

  /** Returns whether a pass is under way. */
  boolean isChoosing() {
    return choices != null;
  }
}
