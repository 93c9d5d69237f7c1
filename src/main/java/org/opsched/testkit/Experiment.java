package org.opsched.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;

/**
 * Runs each of some schedulers on each of some problems. Immutable.
 *
 * <pre>{@code
 * Outcomes outcomes = Experiment.of(Schedulers.lpt(), Schedulers.auto(), mine)
 *     .withFamily(GraphFamily.PLAN, 200, 0.5, 8, 20).run();
 * }</pre>
 */
public final class Experiment {
  private final Map<String, Scheduler> solvers;
  private final Map<String, PlacementProblem<?>> problems;
  private final Budget budget;

  private Experiment(
      Map<String, Scheduler> solvers, Map<String, PlacementProblem<?>> problems, Budget budget) {
    this.solvers = solvers;
    this.problems = problems;
    this.budget = budget;
  }

  /** Starts with schedulers under their own names, and the standard budget. */
  public static Experiment of(Scheduler... solvers) {
    Experiment experiment = new Experiment(Map.of(), Map.of(), Budget.standard());
    for (Scheduler solver : solvers) {
      experiment = experiment.withSolver(solver.name(), solver);
    }
    return experiment;
  }

  private static <T> Map<String, T> with(Map<String, T> known, String name, T value) {
    Map<String, T> more = new LinkedHashMap<>(known);
    if (more.put(name, Objects.requireNonNull(value)) != null) {
      throw new InvalidInputException(
          "the name '" + name + "' is taken; give each solver and each problem its own");
    }
    return more;
  }

  /** Adds a scheduler under a name of yours, as two with the same own name need. */
  public Experiment withSolver(String name, Scheduler solver) {
    return new Experiment(with(solvers, name, solver), problems, budget);
  }

  /** Adds a problem. */
  public Experiment withProblem(String name, PlacementProblem<?> problem) {
    return new Experiment(solvers, with(problems, name, problem), budget);
  }

  /**
   * Adds the graphs that a family {@link GraphFamily#generate generates} from the seeds 0 to {@code
   * seeds} − 1.
   */
  public Experiment withFamily(
      GraphFamily family, int operators, double communication, int processors, int seeds) {
    Experiment experiment = this;
    for (int seed = 0; seed < seeds; seed++) {
      experiment =
          experiment.withProblem(
              family.name().toLowerCase(Locale.ROOT)
                  + "-n"
                  + operators
                  + "-c"
                  + communication
                  + "-p"
                  + processors
                  + "-s"
                  + seed,
              PlacementProblem.of(family.generate(operators, communication, seed), processors));
    }
    return experiment;
  }

  /** Sets the budget of each run. */
  public Experiment withBudget(Budget budget) {
    return new Experiment(solvers, problems, Objects.requireNonNull(budget));
  }

  /**
   * Runs them one after another. A refusal, an exception, or constraints that are not met, is an
   * outcome too.
   */
  public Outcomes run() {
    List<Outcomes.Run> runs = new ArrayList<>();
    problems.forEach(
        (name, problem) ->
            solvers.forEach(
                (solver, scheduler) -> runs.add(runOnce(name, problem, solver, scheduler))));
    return new Outcomes(runs);
  }

  static <V> boolean answers(Schedule<V> schedule, PlacementProblem<V> problem) {
    return schedule.problem().graph().equals(problem.graph())
        && schedule.problem().cluster().equals(problem.cluster())
        && schedule.problem().isOneRun() == problem.isOneRun()
        && problem.violations(schedule.assignment()).isEmpty();
  }

  private <V> Outcomes.Run runOnce(
      String name, PlacementProblem<V> problem, String solver, Scheduler scheduler) {
    long start = System.nanoTime();
    try {
      Schedule<V> schedule = scheduler.schedule(problem, budget);
      if (!answers(schedule, problem)) {
        throw new InvalidInputException(
            "the schedule answers another problem, or ignores its constraints");
      }
      return new Outcomes.Run(
          name, solver, Optional.of(schedule), Duration.ofNanos(System.nanoTime() - start), "");
    } catch (RuntimeException e) {
      return new Outcomes.Run(
          name,
          solver,
          Optional.empty(),
          Duration.ofNanos(System.nanoTime() - start),
          e instanceof InvalidInputException || e instanceof NoSolutionException
              ? String.valueOf(e.getMessage())
              : e.toString());
    }
  }
}
