package org.opsched.solver.search;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.opsched.run.Proofs;
import org.opsched.solver.bound.ForestBounds;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * The first step after the first schedule: the forest bound. On a large graph that takes long, so
 * it is one of two tasks of equal work, each of which ends with a new schedule.
 */
public final class Opening {
  private record Bound(long value, String proof) {}

  private record Result(@Nullable Forest forest, Bound bound, Solution solution) {}

  private final Model model;
  private final Incumbent incumbent;
  private final Instance instance;
  private final Goal goal;
  private final Solution start;
  private final long reached;
  private final long work;

  private Opening(Model model, Incumbent incumbent, long work) {
    this.model = model;
    this.incumbent = incumbent;
    this.work = work;
    instance = incumbent.instance;
    goal = Goal.of(incumbent);
    start = incumbent.best();
    reached = incumbent.value();
  }

  /** Improves the incumbent with about {@code work} steps a task; returns the heaviest forest. */
  public static Forest run(Model model, Incumbent incumbent, Rng rng, Meter meter, long work) {
    Opening opening = new Opening(model, incumbent, work);
    if (incumbent.instance.size() > Search.LARGE) {
      return opening.runBothTasks(rng.split(), rng.split(), meter);
    }
    Forest forest = Forest.heaviest(incumbent.instance.relaxation().graph());
    Bound bound = opening.bound(forest, meter);
    incumbent.raise(bound.value, bound.proof);
    return forest;
  }

  private Bound bound(Forest forest, Meter meter) {
    Meter share = meter.slice(work);
    long ofModel = instance.sharperBound(goal.bound(), reached, share);
    long value = ForestBounds.totalLoad(instance.relaxation(), forest, ofModel, reached, share);
    return new Bound(value, value > ofModel ? Proofs.TOTAL_LOAD : Proofs.CAPACITY);
  }

  private Forest runBothTasks(Rng first, Rng second, Meter meter) {
    Function<Meter, Result> bounding =
        own -> {
          Forest forest = Forest.heaviest(instance.relaxation().graph());
          Bound bound = bound(forest, own);
          Goal sharper = new Goal(instance, bound.value, Math.max(bound.value, goal.goodEnough()));
          return new Result(forest, bound, schedule(sharper, forest, first, own));
        };
    Function<Meter, Result> searching =
        own -> new Result(null, new Bound(0, Proofs.NONE), schedule(goal, null, second, own));
    List<Result> results = new ArrayList<>();
    Round round = new Round(meter);
    round.add(meter.remaining() / 2, bounding, results::add);
    round.add(meter.remaining() / 2, searching, results::add);
    round.run();
    for (Result result : results) {
      incumbent.raise(result.bound.value, result.bound.proof);
      incumbent.offer(result.solution);
    }
    return Objects.requireNonNull(results.get(0).forest);
  }

  private Solution schedule(Goal aim, @Nullable Forest forest, Rng rng, Meter meter) {
    if (meter.exhausted() || (start.feasible && start.responseTime <= aim.goodEnough())) {
      return start;
    }
    long left = Math.max(work / 8, work - meter.spent());
    Attempt attempt = new Attempt(aim, left, rng, meter);
    if (instance.limitsMoves()) {
      return attempt
          .on(instance.inPhases(start.phaseOf))
          .multilevel()
          .improve(start.processorOf, start.processorOf, left, 1);
    }
    return forest == null && Search.isFarFromBound(aim, start)
        ? model.constructBalanced(attempt, instance.processors())
        : model.construct(attempt, forest);
  }
}
