package org.opsched.solver.portfolio;

import java.util.Arrays;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Search;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * All the searching that {@code fast} does: one multilevel cycle, and more only to keep the rules.
 */
final class FirstSchedule {
  private static final long WORK_PER_VERTEX = 200;

  private static final int PROCESSORS_FOR_FULL_WORK = 9;

  /** So little is not worth saving on. */
  static final long WORK_IF_SMALL = 200 * WORK_PER_VERTEX;

  /** What more may be spent when the first cycle leaves a constraint broken. */
  private static final long RESCUE_WORK = 200_000;

  private static final long RESCUE_WORK_PER_VERTEX = 4_000;
  private static final int RESCUE_ROUNDS = 8;

  private FirstSchedule() {}

  /** Annealing works on the boundary, which in large graphs grows like the root of n times p. */
  static long work(Instance instance) {
    int vertices = instance.size();
    double boundary = Math.sqrt((double) vertices * instance.processors());
    return WORK_PER_VERTEX
        * Math.min(vertices, (long) Math.min(300 + 5 * boundary, 4000 + 1.5 * boundary));
  }

  /** With few identical processors and no rules, there are few places to try for each vertex. */
  private static long firstWork(Instance instance) {
    long full = work(instance);
    return instance instanceof PlainInstance && instance.rules() == null
        ? Math.min(
            full, Math.max(WORK_IF_SMALL, full * instance.processors() / PROCESSORS_FOR_FULL_WORK))
        : full;
  }

  /** Each vertex alone if there is room, else all together; pins and homes come first. */
  static Solution plainest(Instance instance) {
    Rules rules = instance.rules();
    int[] assignment = new int[instance.size()];
    if (rules != null) {
      Arrays.setAll(
          assignment, v -> rules.pin[v] != Rules.FREE ? rules.pin[v] : Math.max(0, rules.home(v)));
    } else if (instance.processors() >= instance.size()
        && Arrays.stream(instance.graph().loadAlone)
            .allMatch(load -> load < instance.graph().totalCost)) {
      Arrays.setAll(assignment, v -> v);
    }
    return instance.evaluate(GreedyPacking.mended(instance, assignment));
  }

  static void find(Run run) {
    Incumbent incumbent = run.incumbent();
    Rng rng = run.rng;
    Meter meter = run.meter;
    Instance instance = incumbent.instance;
    long bound = incumbent.bound();
    if (incumbent.isSettled()) {
      return;
    }
    Solution built =
        instance.limitsMoves()
            ? Search.reschedule(instance, bound, incumbent.best(), work(instance), rng, meter)
            : Search.construct(run.model, instance, bound, firstWork(instance), rng, meter);
    incumbent.offer(built);
    rescue(run.model, incumbent, built, rng, meter);
  }

  /** Anneals on from a state that breaks rules; the model may start afresh in between. */
  private static void rescue(
      Model model, Incumbent incumbent, Solution nearest, Rng rng, Meter meter) {
    Instance instance = incumbent.instance.inPhases(nearest.phaseOf);
    long work = (RESCUE_WORK + RESCUE_WORK_PER_VERTEX * instance.size()) / RESCUE_ROUNDS;
    Enumerator exhaustive = null;
    int[] start = nearest.processorOf;
    for (int round = 0;
        round < RESCUE_ROUNDS
            && !incumbent.best().feasible
            && !incumbent.isSettled()
            && !meter.exhausted();
        round++) {
      start = model.restart(new Attempt(Goal.of(incumbent), work, rng, meter), round, start);
      Solution found = Search.improve(instance, incumbent.bound(), start, work, rng, meter);
      incumbent.offer(found);
      start = found.processorOf;
      if (round >= 2 && !incumbent.best().feasible && model.canEnumerate(instance)) {
        exhaustive =
            exhaustive == null
                ? model.enumerator(instance, Instance.INFEASIBLE, Long.MAX_VALUE)
                : exhaustive;
        exhaustive.advance(incumbent, meter.slice(2 * work));
      }
    }
  }
}
