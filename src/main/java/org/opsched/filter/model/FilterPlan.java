package org.opsched.filter.model;

import java.util.List;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;
import org.opsched.run.Proofs;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/**
 * An execution graph and an operation list that solve a problem, with a lower bound on the
 * criterion. Immutable, and always valid: the list is checked exactly when the plan is made.
 *
 * @param <V> the caller's service type
 */
public final class FilterPlan<V> implements Result<BigFraction> {
  private final FilterProblem<V> problem;
  private final ExecutionGraph<V> graph;
  private final OperationList<V> list;
  private final BigFraction lowerBound;
  private final String proof;
  private final String solver;
  private final StopReason stopReason;

  private FilterPlan(
      FilterProblem<V> problem,
      ExecutionGraph<V> graph,
      OperationList<V> list,
      BigFraction lowerBound,
      String proof,
      String solver,
      StopReason stopReason) {
    this.problem = problem;
    this.graph = graph;
    this.list = list;
    this.lowerBound = lowerBound;
    this.proof = proof;
    this.solver = solver;
    this.stopReason = stopReason;
  }

  /**
   * Returns a plan with the lower bound 0.
   *
   * @throws InvalidInputException if the list breaks a rule or a cap, or the graph is not one that
   *     the problem allows
   */
  public static <V> FilterPlan<V> of(
      FilterProblem<V> problem, ExecutionGraph<V> graph, OperationList<V> list) {
    if (!graph.application().equals(problem.application())
        || !problem.graph().orElse(graph).equals(graph)) {
      throw new InvalidInputException("the graph is not that of the problem");
    }
    List<Violation<V>> violations = list.violations(graph, problem.platform(), problem.model());
    if (!violations.isEmpty()) {
      throw new InvalidInputException("the operation list is invalid: " + violations.get(0));
    }
    problem.maxPeriod().ifPresent(cap -> requireWithin(Criterion.PERIOD, list.period(), cap));
    problem.maxLatency().ifPresent(cap -> requireWithin(Criterion.LATENCY, list.latency(), cap));
    return new FilterPlan<>(
        problem, graph, list, BigFraction.ZERO, Proofs.NONE, "given", StopReason.COMPLETED);
  }

  private static void requireWithin(Criterion criterion, BigFraction value, BigFraction cap) {
    if (Exact.less(cap, value)) {
      throw new InvalidInputException(
          "the " + criterion + " " + Exact.brief(value) + " passes the cap " + Exact.brief(cap));
    }
  }

  /** Sets a bound that the caller has proven. It may not exceed {@link #value()}. */
  public FilterPlan<V> withLowerBound(BigFraction bound) {
    return withLowerBound(bound, Proofs.GIVEN);
  }

  /** Sets a bound with the name of its proof. */
  public FilterPlan<V> withLowerBound(BigFraction bound, String proof) {
    if (bound.signum() < 0 || Exact.less(value(), bound)) {
      throw new InvalidInputException(
          "the lower bound must be from 0 to "
              + Exact.brief(value())
              + ", not "
              + Exact.brief(bound));
    }
    return new FilterPlan<>(problem, graph, list, bound, proof, solver, stopReason);
  }

  /** Records who made this plan, and why the search ended. */
  public FilterPlan<V> withOrigin(String solver, StopReason stopReason) {
    return new FilterPlan<>(problem, graph, list, lowerBound, proof, solver, stopReason);
  }

  /** Returns the problem solved. */
  public FilterProblem<V> problem() {
    return problem;
  }

  /** Returns the execution graph. */
  public ExecutionGraph<V> graph() {
    return graph;
  }

  /** Returns when each computation and transfer runs. */
  public OperationList<V> operationList() {
    return list;
  }

  /** Returns the time between consecutive data sets. */
  public BigFraction period() {
    return list.period();
  }

  /** Returns the time that one data set takes. */
  public BigFraction latency() {
    return list.latency();
  }

  /** Returns the period or the latency, whichever the problem minimises. */
  @Override
  public BigFraction value() {
    return problem.criterion() == Criterion.PERIOD ? period() : latency();
  }

  /** Returns a value that no plan within the problem's caps can beat. */
  public BigFraction lowerBound() {
    return lowerBound;
  }

  /** Returns {@link #lowerBound()}. */
  @Override
  public BigFraction bound() {
    return lowerBound;
  }

  @Override
  public String proof() {
    return proof;
  }

  /** Returns value / lower bound - 1, which is infinite for the bound 0. */
  @Override
  public double gap() {
    return Exact.gap(value(), lowerBound);
  }

  /** Returns {@link Status#OPTIMAL} if the value equals the bound, else {@link Status#FEASIBLE}. */
  @Override
  public Status status() {
    return value().equals(lowerBound) ? Status.OPTIMAL : Status.FEASIBLE;
  }

  /** Returns why the search ended. */
  @Override
  public StopReason stopReason() {
    return status() == Status.OPTIMAL ? StopReason.PROVED_OPTIMAL : stopReason;
  }

  /** Returns the name of the scheduler that made this plan. */
  public String solver() {
    return solver;
  }

  @Override
  public String toString() {
    return list + " (" + status() + ")";
  }
}
