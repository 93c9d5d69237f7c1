package org.opsched.testkit;

import static org.opsched.testkit.Shrinking.require;

import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.work.Rng;

/**
 * Checks a {@link Scheduler} on small seeded problems whose optima it finds by enumeration. It
 * needs no test framework: it throws a {@link Breach} with a problem that it has shrunk. Immutable.
 *
 * <p>The scheduler must answer the problem that it was given, never claim a bound above the optimum
 * or infeasibility without cause, repeat itself under the same work and seed, answer on no budget
 * and when interrupted, keep the interrupt flag, and either honour constraints, clusters, ordered
 * stages and phases, or refuse them.
 */
public final class SchedulerContract {
  /** The most operators that may be asked for. */
  public static final int MAX_OPERATORS = 14;

  /**
   * Constraints and clusters are enumerated without symmetry, so only up to so many assignments.
   */
  private static final double MAX_ASSIGNMENTS = 5000;

  private static final int STEPS_PER_CLIMB = 60;
  private static final int TRIALS_PER_CLIMB = 5;
  private static final int TRIALS_PER_ZERO = 7;
  private static final int SMALL_COST = 9;

  private final List<GraphFamily> families;
  private final double ratio;
  private final int trials;
  private final int operators;
  private final int processors;
  private final long seed;

  /** A broken rule. The message has the problem as Java. */
  public static final class Breach extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient PlacementProblem<Integer> problem;

    private Breach(Shrinking.Broken broken, PlacementProblem<Integer> problem) {
      super(broken.getMessage() + "; on " + problem, broken.getCause());
      this.problem = problem;
    }

    /** Returns the smallest problem found on which the rule is broken. */
    public PlacementProblem<Integer> problem() {
      return problem;
    }
  }

  /**
   * The worst that a search found.
   *
   * @param problem the smallest problem found with that ratio
   * @param responseTime the scheduler's, at the standard budget
   * @param optimum the least there is
   */
  public record WorstCase(PlacementProblem<Integer> problem, long responseTime, long optimum) {
    /**
     * Returns the response time over the optimum. The scheduler's true worst ratio is at least
     * this.
     */
    public double ratio() {
      return responseTime == optimum ? 1 : (double) responseTime / (double) optimum;
    }
  }

  private SchedulerContract(
      List<GraphFamily> families,
      double ratio,
      int trials,
      int operators,
      int processors,
      long seed) {
    this.families = families;
    this.ratio = ratio;
    this.trials = trials;
    this.operators = operators;
    this.processors = processors;
    this.seed = seed;
  }

  /**
   * Returns the check of 200 problems from all families, of up to 7 operators and 3 processors,
   * with no demand on quality.
   */
  public static SchedulerContract standard() {
    return new SchedulerContract(
        List.of(GraphFamily.values()), Double.POSITIVE_INFINITY, 200, 7, 3, 0);
  }

  /** Draws only from these families, for a scheduler that accepts no others. */
  public SchedulerContract withFamilies(GraphFamily first, GraphFamily... others) {
    return new SchedulerContract(
        List.copyOf(EnumSet.of(first, others)), ratio, trials, operators, processors, seed);
  }

  /**
   * Also demands a response time within this factor of the optimum, at the standard budget, on
   * identical processors with no constraints, and searches for a worse one.
   */
  public SchedulerContract withRatio(double ratio) {
    if (!(ratio >= 1)) {
      throw new InvalidInputException("the ratio must be at least 1, not " + ratio);
    }
    return new SchedulerContract(families, ratio, trials, operators, processors, seed);
  }

  /** Sets the number of problems. The search for a worst case tries twelve times as many. */
  public SchedulerContract withTrials(int trials) {
    if (trials < 1) {
      throw new InvalidInputException("the trials must be at least 1, not " + trials);
    }
    return new SchedulerContract(families, ratio, trials, operators, processors, seed);
  }

  /** Sets the most operators and the most processors of a problem. */
  public SchedulerContract withSizes(int operators, int processors) {
    if (operators < 1
        || operators > MAX_OPERATORS
        || processors < 1
        || processors > MAX_OPERATORS) {
      throw new InvalidInputException(
          "the operators and the processors must each be from 1 to " + MAX_OPERATORS);
    }
    return new SchedulerContract(families, ratio, trials, operators, processors, seed);
  }

  /** Draws other problems. */
  public SchedulerContract withSeed(long seed) {
    return new SchedulerContract(families, ratio, trials, operators, processors, seed);
  }

  /** Runs the check, and throws a {@link Breach} for the first rule that is broken. */
  public void check(Scheduler scheduler) {
    Rng rng = new Rng(seed);
    for (int each = 0; each < trials; each++) {
      int trial = each;
      Sketch sketch = draw(trial, trial == 0 ? 0 : 1 + rng.nextInt(operators), 1, rng);
      verify(
          sketch,
          Sketch::toProblem,
          plain -> checkUnconstrained(scheduler, plain, Budget.standard().withSeed(trial)));
      if (Math.pow(Math.max(3, sketch.processors()), sketch.costs().size()) <= MAX_ASSIGNMENTS) {
        for (UnaryOperator<PlacementProblem<Integer>> widen :
            List.<UnaryOperator<PlacementProblem<Integer>>>of(
                Features::pinAndPart, plain -> Features.add(plain, trial))) {
          verify(
              sketch,
              plain -> widen.apply(plain.toProblem()),
              plain ->
                  Optional.of(plain)
                      .filter(large -> large.costs().size() >= 3)
                      .ifPresent(
                          large -> checkConstrained(scheduler, widen.apply(large.toProblem()))));
        }
      }
    }
    if (Double.isFinite(ratio)) {
      verify(worst(scheduler), Sketch::toProblem, plain -> requireRatio(caseOf(scheduler, plain)));
    }
  }

  /**
   * Searches for the problem on which a scheduler is furthest from the optimum, by varying small
   * costs.
   */
  public WorstCase worstCase(Scheduler scheduler) {
    Sketch worst = worst(scheduler);
    double found = caseOf(scheduler, worst).ratio();
    return caseOf(
        scheduler,
        Shrinking.smallest(
            worst, Sketch::simpler, other -> caseOf(scheduler, other).ratio() >= found));
  }

  private Sketch draw(int trial, int size, int leastProcessors, Rng rng) {
    OperatorGraph<Integer> graph =
        families
            .get(trial % families.size())
            .generate(size, 2 * rng.nextDouble() * rng.nextDouble(), rng.nextLong());
    Sketch sketch =
        Sketch.of(graph, leastProcessors + rng.nextInt(processors - leastProcessors + 1));
    // No family has a free operator or edge of its own.
    return trial % TRIALS_PER_ZERO == 1 && size > 0
        ? sketch.withCost(trial / TRIALS_PER_ZERO % sketch.parts(), 0)
        : sketch;
  }

  private static WorstCase caseOf(Scheduler scheduler, Sketch sketch) {
    PlacementProblem<Integer> problem = sketch.toProblem();
    return new WorstCase(problem, scheduler.schedule(problem).responseTime(), sketch.optimum());
  }

  /** Climbs from random starts, and also takes steps that are only a little worse. */
  private Sketch worst(Scheduler scheduler) {
    Rng rng = new Rng(seed);
    Sketch worst = draw(0, 1, 1, rng);
    double highest = 0;
    for (int climb = 0; climb * TRIALS_PER_CLIMB < trials; climb++) {
      int dearest = 2 + rng.nextInt(SMALL_COST - 1);
      Sketch current =
          draw(climb, operators - rng.nextInt((operators + 1) / 2), Math.min(2, processors), rng)
              .repriced(part -> 1 + rng.nextInt(dearest));
      double reached = 0;
      for (int step = 0; step < STEPS_PER_CLIMB; step++) {
        int part = rng.nextInt(current.parts());
        long cost = current.costAt(part);
        Sketch next =
            current.withCost(
                part,
                Math.max(
                    1,
                    rng.nextInt(3) == 0
                        ? 1 + rng.nextInt((int) Math.min(1000, 2 * cost + dearest))
                        : cost + 2L * rng.nextInt(2) - 1));
        double found = caseOf(scheduler, next).ratio();
        if (found >= reached - 0.02 * rng.nextDouble()) {
          current = next;
          reached = found;
        }
        worst = found > highest ? next : worst;
        highest = Math.max(highest, found);
      }
    }
    return worst;
  }

  private static void verify(
      Sketch sketch,
      Function<Sketch, PlacementProblem<Integer>> toProblem,
      Consumer<Sketch> check) {
    Function<Sketch, Optional<Shrinking.Broken>> breach =
        each -> Shrinking.breachOf(() -> check.accept(each));
    breach
        .apply(sketch)
        .ifPresent(
            first -> {
              Sketch small =
                  Shrinking.smallest(
                      sketch,
                      Sketch::simpler,
                      other ->
                          breach
                              .apply(other)
                              .filter(again -> again.rule.equals(first.rule))
                              .isPresent());
              throw new Breach(breach.apply(small).orElse(first), toProblem.apply(small));
            });
  }

  private void requireRatio(WorstCase found) {
    require(
        found.optimum == 0 || found.ratio() <= ratio,
        "the response time is not within " + ratio + " of the optimum",
        ": " + found.responseTime + " for " + found.optimum);
  }

  private void checkUnconstrained(Scheduler scheduler, Sketch sketch, Budget budget) {
    PlacementProblem<Integer> problem = sketch.toProblem();
    long optimum = sketch.optimum();
    Schedule<Integer> schedule = sound(scheduler.schedule(problem, budget), problem, optimum);
    requireRatio(new WorstCase(problem, schedule.responseTime(), optimum));
    require(
        scheduler.schedule(problem, budget).assignment().equals(schedule.assignment()),
        "the same budget and seed gave another assignment",
        "");
    sound(scheduler.schedule(problem, budget.withWork(0)), problem, optimum);
    Shrinking.interrupted(() -> sound(scheduler.schedule(problem, budget), problem, optimum));
  }

  private static void checkConstrained(Scheduler scheduler, PlacementProblem<Integer> problem) {
    try {
      Schedule<Integer> schedule = scheduler.schedule(problem);
      sound(schedule, problem, optimum(problem));
    } catch (NoSolutionException e) {
      require(
          e.status() == Status.UNKNOWN || optimum(problem) == Long.MAX_VALUE,
          "constraints that can be met were called infeasible",
          "");
    } catch (InvalidInputException e) {
      // A scheduler that predates a feature may be stopped by Schedule.of, which is loud enough.
      require(
          String.valueOf(e.getMessage()).contains("cannot honour")
              || problem.constraints().pins().isEmpty(),
          "constraints were neither honoured nor refused by requireUnconstrained",
          ": " + e.getMessage());
    }
  }

  private static Schedule<Integer> sound(
      Schedule<Integer> schedule, PlacementProblem<Integer> problem, long optimum) {
    require(
        Experiment.answers(schedule, problem),
        "the schedule answers another problem, or ignores its constraints",
        "");
    require(
        schedule.lowerBound() <= optimum,
        "the bound exceeds the optimum",
        ": " + schedule.lowerBound() + " for " + optimum);
    return schedule;
  }

  private static long optimum(PlacementProblem<Integer> problem) {

    int[] assignment = new int[problem.graph().operatorCount()];
    long best = Long.MAX_VALUE;
    int carried;
    do {
      Map<Integer, Integer> placed =
          IntStream.range(0, assignment.length)
              .boxed()
              .collect(Collectors.toMap(v -> v, v -> assignment[v]));
      if (problem.violations(placed).isEmpty()) {
        best = Math.min(best, Schedule.ofIndices(problem, assignment).responseTime());
      }
      for (carried = 0;
          carried < assignment.length && ++assignment[carried] == problem.processors();
          carried++) {
        assignment[carried] = 0;
      }
    } while (carried < assignment.length);
    return best;
  }
}
