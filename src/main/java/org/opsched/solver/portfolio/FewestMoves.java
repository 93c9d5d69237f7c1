package org.opsched.solver.portfolio;

import java.util.Objects;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.exact.Evictions;
import org.opsched.solver.search.Homecoming;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Tidying;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Among the schedules within a response time, looks for the one that leaves the most operators on
 * their previous processor. It anneals from the previous assignment and from the best so far, and
 * on small instances branch and bound asks for one move fewer until it refutes that. The result is
 * the optimum if that search ends within the work.
 */
final class FewestMoves {
  private static final int ROUNDS = 6;

  /** Branch and bound first gets this fraction of the work, which on tiny cases is enough. */
  private static final int FIRST_PROOF_FRACTION = 16;

  private final Model model;
  private final Instance instance;
  private final Rules rules;
  private final long limit;
  private final int mostStaying;
  private Solution best;

  private FewestMoves(Model model, Instance instance, long limit, Solution found) {
    this.model = model;
    this.instance = instance;
    this.limit = limit;
    rules = Objects.requireNonNull(instance.rules());
    mostStaying = Evictions.mostStaying(instance.relaxation(), rules, limit);
    best =
        Homecoming.undoNeedlessMoves(
            instance.inPhases(found.phaseOf),
            Homecoming.renumbered(instance, found.processorOf),
            limit);
  }

  /**
   * Spends what {@code meter} has at most, besides a renumbering and a few passes.
   *
   * @param limit is no less than the time of the run's best schedule
   * @param instance knows each operator's previous processor
   * @param home the previous assignment, completed
   */
  static Solution within(
      long limit, Run run, Instance instance, Solution home, Rng rng, Meter meter) {
    int[] previous = home.processorOf;
    Solution found = run.expanded(run.incumbent().best());
    FewestMoves search = new FewestMoves(run.model, instance, limit, found);
    search.offer(instance.inPhases(found.phaseOf).evaluate(previous));
    search.offer(instance.inPhases(home.phaseOf).evaluate(previous));
    boolean small = instance.size() <= Prover.SMALL && run.model.canEnumerate(instance);
    if (small && search.prove(meter.slice(meter.remaining() / FIRST_PROOF_FRACTION))) {
      return search.best;
    }
    search.anneal(previous, meter.remaining() / (small ? 2 * ROUNDS : ROUNDS), rng, meter);
    if (small) {
      search.prove(meter);
    }
    return Homecoming.undoNeedlessMoves(
        instance.inPhases(search.best.phaseOf), search.best.processorOf, limit);
  }

  private void anneal(int[] previous, long work, Rng rng, Meter meter) {
    for (int round = 0;
        round < ROUNDS && best.staying < mostStaying && !meter.exhausted();
        round++) {
      int[] start = round % 2 == 0 ? previous : best.processorOf;
      offer(
          Tidying.fewerMoves(
              instance.inPhases(best.phaseOf), start, mostStaying, limit, work, rng, meter));
    }
  }

  /** Returns whether the best is proven to have the fewest moves. */
  private boolean prove(Meter meter) {
    while (best.staying < mostStaying) {
      Instance stricter = instance.withRules(rules.withMinStaying(best.staying + 1));
      Solution better = model.find(stricter, limit, Long.MAX_VALUE, meter);
      if (better == null) {
        return !meter.exhausted();
      }
      best = better;
    }
    return true;
  }

  private void offer(Solution other) {
    if (other.feasible && other.responseTime <= limit && other.staying > best.staying) {
      best = other;
    }
  }
}
