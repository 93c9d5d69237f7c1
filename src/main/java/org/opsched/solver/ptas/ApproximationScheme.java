package org.opsched.solver.ptas;

import java.util.List;
import java.util.Objects;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.pieces.Acyclic;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

/**
 * Finds a schedule with responseTime ≤ (1 + ε) · lowerBound, in time polynomial in the size of the
 * graph for fixed ε and treewidth (Bodlaender, Schuurman and Woeginger, 2012). It refuses
 * constraints. {@code Schedulers.treeScheme} and {@code treewidthScheme} are the usual way in.
 *
 * <p>If the budget or the memory cap ends first, the schedule and its bound are still valid, the
 * stop reason names the limit, and the statistic {@code guaranteeReached} is 0 instead of 1. The
 * default budget lasts about half a minute. The last step uses OR-Tools if that is present.
 *
 * @hidden for the solvers, and no part of the API
 */
@SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
public final class ApproximationScheme implements Scheduler {
  static final long DEFAULT_WORK = 10_000_000_000L;

  private final SchemeOptions options;
  private final Scheduler start;
  private final boolean forestsOnly;

  private ApproximationScheme(SchemeOptions options, Scheduler start, boolean forestsOnly) {
    this.options = Objects.requireNonNull(options);
    this.start = Objects.requireNonNull(start);
    this.forestsOnly = forestsOnly;
  }

  /**
   * Returns the scheme for trees and forests. Its shortcuts take the schedule and the bound of
   * {@code start}.
   *
   * @throws InvalidInputException if the options hold a decomposition
   */
  public static ApproximationScheme forTrees(SchemeOptions options, Scheduler start) {
    if (options.decomposition().isPresent()) {
      throw new InvalidInputException("tree-ptas takes no decomposition; use treewidth-ptas");
    }
    return new ApproximationScheme(options, start, true);
  }

  /** Returns the scheme for any graph, whose cost grows exponentially with the treewidth. */
  public static ApproximationScheme forBoundedTreewidth(SchemeOptions options, Scheduler start) {
    return new ApproximationScheme(options, start, false);
  }

  @Override
  public String name() {
    return name(forestsOnly);
  }

  static String name(boolean forestsOnly) {
    return forestsOnly ? "tree-ptas" : "treewidth-ptas";
  }

  @Override
  public <V> Schedule<V> schedule(PlacementProblem<V> problem, Budget budget) {
    Meter meter =
        Meter.start(
            budget.withTargetGap(Math.max(budget.targetGap(), options.epsilon())), DEFAULT_WORK);
    requireAcceptable(problem, options, forestsOnly);
    Translation<V> translation = new Translation<>(problem);
    SchemeRun run =
        new SchemeRun(problem, translation.instance().relaxation(), options, forestsOnly, meter);
    run.solve(start);
    Incumbent result = run.incumbent;
    boolean reached = result.value() <= ErrorBudget.promise(result.bound(), options.epsilon());
    return translation
        .toSchedule(result.best().processorOf)
        .withLowerBound(result.bound(), result.proof())
        .withOrigin(name(), stopReason(run, meter))
        .withStatistics(run.counters.toMap(reached));
  }

  static void requireAcceptable(
      PlacementProblem<?> problem, SchemeOptions options, boolean forestsOnly) {
    problem.requireUnconstrained(name(forestsOnly));
    if (forestsOnly) {
      Acyclic.require(problem.graph(), name(forestsOnly));
    }
    List<String> faults =
        options.decomposition().map(given -> given.violations(problem.graph())).orElse(List.of());
    if (!faults.isEmpty()) {
      throw new InvalidInputException(
          "the tree decomposition does not fit the graph: "
              + faults.get(0)
              + "; correct it, or leave it out to have one computed");
    }
  }

  private static StopReason stopReason(SchemeRun run, Meter meter) {
    if (run.incumbent.isSettled()) {
      return StopReason.GAP_REACHED;
    }
    if (run.counters.outOfMemory) {
      return StopReason.MEMORY_LIMIT;
    }
    return meter.stopReason();
  }
}
