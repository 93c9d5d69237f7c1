package org.opsched.solver.search;

import java.util.Arrays;
import java.util.Objects;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** Anneals that keep every load within a limit, and lower something else. */
public final class Tidying {
  private Tidying() {}

  /** Returns a schedule within the limit, as {@code best} is, with no more load in all. */
  public static Solution lessCommunication(
      Instance instance, Solution best, long limit, long work, Rng rng, Meter meter) {
    Tidiest objective = new Tidiest(limit, false, instance.relaxation().graph().totalCost);
    return new Multilevel(instance.inPhases(best.phaseOf), limit, objective, rng, meter)
        .improve(best.processorOf, best.processorOf, work, 1);
  }

  /**
   * Anneals from {@code start} towards the most operators at home, and stops at {@code
   * mostStaying}. The start may be over the limit, and then so may the result.
   */
  public static Solution fewerMoves(
      Instance instance,
      int[] start,
      int mostStaying,
      long limit,
      long work,
      Rng rng,
      Meter meter) {
    int[] label = new int[start.length];
    // A cluster must be able to go home as one.
    Arrays.setAll(
        label, v -> Search.pairLabel(start[v], instance.home(v) + 1, instance.processors() + 1));
    return new Multilevel(instance, limit, new Tidiest(limit, true, -mostStaying), rng, meter)
        .improve(start, label, work, 1);
  }

  /** Under a move limit, tries to reach a response time by the fewest moves from the homes. */
  static Solution fromHome(Instance instance, long limit, long work, Rng rng, Meter meter) {
    int[] homes = new int[instance.size()];
    Arrays.setAll(homes, instance::home);
    int minStaying = Objects.requireNonNull(instance.rules()).minStaying;
    return fewerMoves(
        instance, GreedyPacking.pack(instance, homes), minStaying, limit, work, rng, meter);
  }
}
