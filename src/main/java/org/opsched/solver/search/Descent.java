package org.opsched.solver.search;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** Anneals the levels of a {@link Hierarchy} from coarse to fine, and keeps the best state seen. */
final class Descent {
  static final double COOLING_PER_LEVEL = 0.85;

  /** Levels share the work by the root of their size, and the finest counts this many times. */
  private static final double FINEST_WEIGHT = 3;

  // What a unit of broken rules costs, in repairs: at first, and at most on a coarse level. There a
  // higher price would wreck the shape of the parts for what the finest level mends cheaply.
  private static final double FIRST_BREACH_PRICE = 0.5;
  private static final double COARSE_BREACH_PRICE = 2;

  private final Hierarchy hierarchy;
  private final Objective objective;
  private final Rng rng;
  private final Meter meter;
  private final double workPerWeight;

  /** What it typically costs to mend one breach, by taking a finest vertex out of its place. */
  private final double repairCost;

  private @Nullable Solution best;
  private int bestDepth;

  /** One pass through all levels will take about {@code work} steps. */
  Descent(Hierarchy hierarchy, Objective objective, long work, Rng rng, Meter meter) {
    this.hierarchy = hierarchy;
    this.objective = objective;
    this.rng = rng;
    this.meter = meter;
    double weights = 0;
    for (int depth = 0; depth <= hierarchy.depth(); depth++) {
      weights += weight(depth);
    }
    workPerWeight = (double) work / weights;
    double loads = 1;
    for (long load : hierarchy.level(0).graph().loadAlone) {
      loads += (double) load;
    }
    repairCost = loads / Math.max(1, hierarchy.level(0).size());
  }

  /**
   * Takes over an assignment at depth {@code from}, and returns its last state at depth {@code to};
   * null if the objective was met or the meter ended on the way.
   */
  @Nullable Assignment run(int[] start, int[] firstPhases, int from, int to, double firstHeat) {
    int[] assignment = start;
    int[] phases = firstPhases;
    offer(hierarchy.level(from).inPhases(phases).evaluate(start.clone()), from);
    double heat = firstHeat;
    for (int depth = from;
        !isDone() && meter.spend(4 * hierarchy.level(depth).graph().passWork());
        depth--) {
      Assignment placement =
          new Assignment(hierarchy.level(depth).inPhases(phases), assignment, meter);
      Energy energy = objective.energy(placement, heat, depth == 0);
      double repair = repairCost * energy.costPrice;
      energy.breachPrice = FIRST_BREACH_PRICE * repair;
      Annealer annealer = new Annealer(placement, objective, energy, rng);
      annealer.run(
          (long) (workPerWeight * weight(depth)),
          depth == 0 ? Double.POSITIVE_INFINITY : COARSE_BREACH_PRICE * repair,
          meter);
      offer(annealer.best(), depth);
      if (depth == to) {
        return isDone() ? null : placement;
      }
      // The last state goes on, not the best: it has the lower energy.
      assignment = hierarchy.expand(placement.processorOf, depth);
      phases = placement.phases();
      heat *= COOLING_PER_LEVEL;
    }
    return null;
  }

  /** Estimates the response time that a state will have once its broken rules are mended. */
  double promise(Assignment placement) {
    return (double) placement.responseTime()
        + repairCost * placement.breach() / placement.load.length;
  }

  /** Returns the best state of all runs, on the finest level. */
  Solution best() {
    return hierarchy.toFinest(Objects.requireNonNull(best), bestDepth);
  }

  private boolean isDone() {
    return best != null && objective.isMetBy(best);
  }

  private void offer(Solution found, int depth) {
    // While rules are broken, the finer state is the nearer to keeping them.
    if (best == null || !objective.beats(best, found) || (!best.feasible && depth < bestDepth)) {
      best = found;
      bestDepth = depth;
    }
  }

  private double weight(int depth) {
    return (depth == 0 ? FINEST_WEIGHT : 1) * Math.sqrt(hierarchy.level(depth).size());
  }
}
