package org.opsched.solver.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * The heuristic search: a small population of schedules, bred by multilevel cycles in the manner of
 * Sanders and Schulz (ALENEX 2012). A child is built afresh, by reheating a parent, by coarsening
 * where two parents agree, or in a way of the {@link Model}'s own. Large instances keep one
 * schedule, and improve disjoint parts of it where the model allows.
 *
 * <p>Every round is a fixed list of tasks with their own seeds and work, so the number of threads
 * does not affect the result.
 */
public final class Search {
  /** The schedules kept, unless a model keeps fewer at the default budget. */
  static final int POPULATION = 6;

  /** Children of one parent waste each other's work, so a large instance has few. */
  private static final int MAX_CHILDREN_IF_LARGE = 2;

  /** Instances with more vertices than this are improved by regions. */
  public static final int LARGE = 3000;

  /** Above this, the first schedule saves work where it can. */
  public static final int MEDIUM = 500;

  private static final int NEWCOMER_PERCENT = 15;
  private static final int HOMEWARD_PERCENT = 30;
  private static final int CROSSOVER_PERCENT = 30;
  private static final double LEAST_HEAT = 0.25;

  private static final int RESCHEDULING_PROBES = 5;

  private final Model model;
  private final Incumbent incumbent;
  private final Instance instance;
  private final Forest forest;
  private final Rng rng;
  private final List<Solution> population = new ArrayList<>();
  private final int lineages;
  private int born;

  public Search(Model model, Incumbent incumbent, Forest forest, boolean generous, Rng rng) {
    this.model = model;
    lineages = generous ? POPULATION : model.lineages();
    this.incumbent = incumbent;
    this.instance = incumbent.instance;
    this.forest = forest;
    this.rng = rng;
  }

  /** Runs one multilevel cycle from nothing. It returns a schedule even if the meter has ended. */
  public static Solution construct(
      Model model, Instance instance, long bound, long work, Rng rng, Meter meter) {
    // On a large graph the finest levels cost most, and are not worth the last thousandth.
    long goodEnough =
        instance.size() > MEDIUM && instance.graph().arcCount() > 0
            ? Longs.saturatedSum(bound, bound / 1000)
            : bound;
    return model.construct(
        new Attempt(new Goal(instance, bound, goodEnough), work, rng, meter), null);
  }

  /** Runs one multilevel cycle from a schedule; the result is never worse. */
  public static Solution improve(
      Instance instance, long bound, int[] start, long work, Rng rng, Meter meter) {
    return new Multilevel(new Goal(instance, bound, bound), rng, meter)
        .improve(start, start, work, 0.5);
  }

  /** Under a move limit, bisects the response time with a few searches for the fewest moves. */
  public static Solution reschedule(
      Instance instance, long bound, Solution start, long work, Rng rng, Meter meter) {
    Solution best = start;
    long missed = bound;
    for (int probe = 0;
        probe < RESCHEDULING_PROBES && missed < best.responseTime && !meter.exhausted();
        probe++) {
      long target = probe == 0 ? bound : missed + (best.responseTime - missed) / 2;
      best =
          best.orBetter(
              Tidying.fromHome(instance.inPhases(best.phaseOf), target, work, rng, meter));
      missed = best.responseTime > target ? target + 1 : missed;
    }
    return best;
  }

  /** Labels a pair of numbers below {@code range}. Pairs with different firsts never collide. */
  static int pairLabel(int first, int second, int range) {
    int spread = Math.max(1, Math.min(range, Integer.MAX_VALUE / range));
    return first * spread + second % spread;
  }

  /** Adds to a round the tasks for some children, which take about {@code work} steps in all. */
  public void breed(int children, long work, Round round, Meter meter) {
    Goal goal = Goal.of(incumbent);
    boolean large = instance.size() > LARGE;
    if (population.stream().noneMatch(member -> !incumbent.best().beats(member))) {
      admit(incumbent.best(), -1, large);
    }
    if (large && divide(new Attempt(goal, work, rng, meter), children, round)) {
      return;
    }
    int count = large ? Math.min(children, MAX_CHILDREN_IF_LARGE) : children;
    long limit = round.unreserved() / count;
    for (int child = 0; child < count; child++, born++) {
      boolean fresh =
          !instance.limitsMoves()
              && !large
              && (born < lineages || rng.nextInt(100) < NEWCOMER_PERCENT);
      int parent =
          fresh ? -1 : Math.min(rng.nextInt(population.size()), rng.nextInt(population.size()));
      round.add(
          limit,
          fresh
              ? newcomer(goal, work / children)
              : offspring(goal, population.get(parent), work / children),
          solution -> {
            admit(solution, parent, large);
            incumbent.offer(solution);
          });
    }
    round.then(() -> population.sort((a, b) -> a.beats(b) ? -1 : b.beats(a) ? 1 : 0));
  }

  private Function<Meter, Solution> newcomer(Goal goal, long work) {
    Rng own = rng.split();
    Solution best = incumbent.best();
    int number = born;
    return meter -> {
      Attempt attempt = new Attempt(goal, work, own, meter);
      Solution rebuilt = model.rebuild(attempt, best);
      if (rebuilt != null) {
        return rebuilt;
      }
      if ((number + 1) % Math.min(3, lineages) == 0 && isFarFromBound(goal, best)) {
        // Fewer parts cut less, which can outweigh their size.
        int parts = instance.processors() * (number < lineages ? 4 : 2 + own.nextInt(3)) / 4;
        return model.constructBalanced(attempt, Math.max(2, parts));
      }
      return model.finish(attempt, model.construct(attempt, number % 2 == 1 ? forest : null));
    };
  }

  static boolean isFarFromBound(Goal goal, Solution best) {
    return goal.instance().graph().arcCount() > 0
        && (double) best.responseTime > Multilevel.CLOSE_TO_BOUND * (double) goal.bound();
  }

  private Function<Meter, Solution> offspring(Goal goal, Solution parent, long work) {
    Rng own = rng.split();
    double heat = randomHeat(rng);
    int roll = rng.nextInt(100);
    Solution mate =
        roll >= 100 - CROSSOVER_PERCENT ? population.get(rng.nextInt(population.size())) : parent;
    return meter -> {
      Attempt attempt = new Attempt(goal.on(instance.inPhases(parent.phaseOf)), work, own, meter);
      if (roll < HOMEWARD_PERCENT && instance.limitsMoves() && parent.feasible) {
        double gap = (double) (parent.responseTime - goal.bound());
        long target = parent.responseTime - 1 - (long) (own.nextDouble() * own.nextDouble() * gap);
        return parent.orBetter(Tidying.fromHome(attempt.instance(), target, work, own, meter));
      }
      Solution mutant = model.mutate(attempt, parent, roll);
      if (mutant != null) {
        return mutant;
      }
      int[] label = new int[instance.size()];
      Arrays.setAll(
          label, v -> pairLabel(parent.processorOf[v], mate.processorOf[v], instance.processors()));
      return model.finish(
          attempt, attempt.multilevel().improve(parent.processorOf, label, work, heat));
    };
  }

  /** Draws the heat at which a schedule is annealed again. */
  public static double randomHeat(Rng rng) {
    return StrictMath.pow(LEAST_HEAT, rng.nextDouble());
  }

  private boolean divide(Attempt attempt, int tasks, Round round) {
    Solution current = population.get(0);
    Supplier<Solution> joined = model.divide(attempt, current, tasks, round);
    if (joined == null) {
      return false;
    }
    round.then(
        () -> {
          attempt.meter().spend(3 * instance.graph().passWork());
          population.set(0, current.feasible ? joined.get() : current.orBetter(joined.get()));
          incumbent.offer(population.get(0));
        });
    return true;
  }

  /** A child competes with its parent, which keeps lineages apart; a newcomer with the worst. */
  private void admit(Solution child, int parent, boolean large) {
    if (parent < 0 && population.size() < (large ? 1 : lineages)) {
      population.add(child);
      return;
    }
    int rival = parent >= 0 ? parent : population.size() - 1;
    if (!population.get(rival).beats(child)) {
      population.set(rival, child);
    }
  }
}
