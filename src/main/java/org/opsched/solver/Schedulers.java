package org.opsched.solver;

import java.util.Map;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.classic.BoundedCuts;
import org.opsched.solver.classic.LocalCuts;
import org.opsched.solver.classic.Lpt;
import org.opsched.solver.portfolio.CpSatScheduler;
import org.opsched.solver.portfolio.Portfolio;
import org.opsched.solver.ptas.ApproximationScheme;
import org.opsched.solver.ptas.SchemeOptions;

/** The placement algorithms. Every scheduler returned here is immutable and thread-safe. */
public final class Schedulers {
  private Schedulers() {}

  /**
   * Returns the scheduler for a final answer. It contracts the graph, breeds schedules by
   * multilevel annealing, proves a bound, and solves small graphs exactly. Given more work or time
   * than its default, it divides that between better schedules and stronger bounds until they meet.
   *
   * <p>It accepts any graph, any cluster, all constraints and one run, and is plain Java. Its
   * guarantee is the bound that comes with each answer. The default work is at most linear in the
   * size of the graph.
   */
  public static Scheduler auto() {
    return Portfolio.AUTO;
  }

  /**
   * Returns the scheduler for calls inside a plan search: one multilevel cycle and the cheap
   * bounds, in near-linear time. It accepts what {@link #auto} does, and is plain Java. A budget
   * can cut it short but does not make it search longer.
   */
  public static Scheduler fast() {
    return Portfolio.FAST;
  }

  /**
   * Returns the scheduler that sets out to prove the optimum, by branch and bound and by column
   * generation, beside {@link #auto}'s search. It accepts what that does, and is plain Java. The
   * problem is NP-hard, so it may run out of budget, by default after about a minute; it then
   * returns its best schedule and the bound that it has reached.
   */
  public static Scheduler exact() {
    return Portfolio.EXACT;
  }

  /**
   * Returns the direct integer model of the contracted graph, solved by OR-Tools' CP-SAT from a
   * heuristic hint. It honours clusters and all constraints, but not the phases of one run. It
   * needs OR-Tools, and refuses a model of more than two million pairs of a processor and an
   * operator or edge.
   */
  public static Scheduler cpSat() {
    return new CpSatScheduler();
  }

  /**
   * Returns longest processing time first (Graham, 1969), which ignores edges. Without edges it is
   * within 4/3 of the optimum; with them it has no guarantee. It refuses constraints, and costs O(n
   * log n + m).
   */
  public static Scheduler lpt() {
    return new Lpt();
  }

  /**
   * Returns LocalCuts (Chekuri, Hasan and Motwani, 1995), whose published ratio is 3.56. It needs a
   * forest, refuses constraints, and costs O(n log n).
   */
  public static Scheduler localCuts() {
    return new LocalCuts();
  }

  /**
   * Returns BoundedCuts (Chekuri, Hasan and Motwani, 1995), whose published ratio is 2.87. It needs
   * a forest, refuses constraints, and costs O(n log n) for each guess of the optimum.
   */
  public static Scheduler boundedCuts() {
    return new BoundedCuts();
  }

  /**
   * Returns the scheme that comes within 1 + {@code epsilon} of the optimum on a tree or forest,
   * and proves it; see {@link ApproximationScheme}.
   */
  public static Scheduler treeScheme(double epsilon) {
    return treeScheme(SchemeOptions.ofEpsilon(epsilon));
  }

  /** Returns the scheme for trees and forests, with {@link #auto} behind its shortcuts. */
  public static Scheduler treeScheme(SchemeOptions options) {
    return ApproximationScheme.forTrees(options, auto());
  }

  /**
   * Returns the scheme that comes within 1 + {@code epsilon} of the optimum on a graph of small
   * treewidth, and proves it; see {@link ApproximationScheme}.
   */
  public static Scheduler treewidthScheme(double epsilon) {
    return treewidthScheme(SchemeOptions.ofEpsilon(epsilon));
  }

  /** Returns the scheme for small treewidth, with {@link #auto} behind its shortcuts. */
  public static Scheduler treewidthScheme(SchemeOptions options) {
    return ApproximationScheme.forBoundedTreewidth(options, auto());
  }

  /**
   * Scores the caller's own assignment, with the lower bound that {@link #auto} proves within the
   * budget. {@link Schedule#of} scores one without any search.
   */
  public static <V> Schedule<V> evaluate(
      PlacementProblem<V> problem, Map<V, Integer> assignment, Budget budget) {
    return evaluate(Schedule.of(problem, assignment), budget);
  }

  /**
   * Adds to the caller's own schedule the lower bound that {@link #auto} proves within the budget.
   */
  public static <V> Schedule<V> evaluate(Schedule<V> given, Budget budget) {
    try {
      Schedule<V> found = auto().schedule(given.problem(), budget);
      return given.withLowerBound(found.lowerBound(), found.proof());
    } catch (NoSolutionException e) {
      // The search missed what the caller found; the plain bound still holds.
      return given;
    }
  }

  /**
   * Improves a schedule with no more work than {@link #fast} takes to build one. The result is
   * never worse. It suits a problem that differs little from one that was solved before.
   */
  public static <V> Schedule<V> refine(Schedule<V> start, Budget budget) {
    return Portfolio.refine(start, budget);
  }
}
