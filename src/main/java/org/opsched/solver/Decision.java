package org.opsched.solver;

import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.solver.exact.SmallResponseTime;
import org.opsched.solver.portfolio.Portfolio;
import org.opsched.solver.translate.Translation;

/**
 * Whether a response time can be reached: yes with a schedule, no with a reason, or left open by
 * the budget. Immutable.
 *
 * @param <V> the operator type
 */
public final class Decision<V> {
  private final Status status;
  private final @Nullable Schedule<V> schedule;
  private final String reason;
  private final StopReason stopReason;

  private Decision(
      Status status, @Nullable Schedule<V> schedule, String reason, StopReason stopReason) {
    this.status = status;
    this.schedule = schedule;
    this.reason = reason;
    this.stopReason = stopReason;
  }

  /** Decides at the standard budget. */
  public static <V> Decision<V> decide(PlacementProblem<V> problem, long responseTime) {
    return decide(problem, responseTime, Budget.standard());
  }

  /**
   * Decides whether some schedule has a response time of at most {@code responseTime}.
   *
   * <p>Targets up to 4 take linear time and need no budget (Bodlaender, Schuurman and Woeginger,
   * 2012), if every operator costs at least 1 and the problem is {@link PlacementProblem#isPlain
   * plain}. All else is NP-hard in general and goes to {@link Schedulers#exact()}'s search, which
   * stops as soon as it knows.
   */
  public static <V> Decision<V> decide(
      PlacementProblem<V> problem, long responseTime, Budget budget) {
    if (responseTime < 0) {
      throw new InvalidInputException("the response time must be 0 or more, not " + responseTime);
    }
    OperatorGraph<V> graph = problem.graph();
    if (responseTime <= SmallResponseTime.MAX_TARGET
        && problem.isPlain()
        && IntStream.range(0, graph.operatorCount()).allMatch(v -> graph.costAt(v) > 0)) {
      Translation<V> translation = new Translation<>(problem);
      SmallResponseTime.Verdict verdict =
          SmallResponseTime.decide(
              translation.instance().relaxation(),
              (int) responseTime,
              v -> String.valueOf(graph.operators().get(v)));
      int[] assignment = verdict.assignment();
      return assignment == null
          ? no(String.valueOf(verdict.obstacle()))
          : yes(translation.toSchedule(assignment).withOrigin("decide", StopReason.COMPLETED));
    }
    try {
      Schedule<V> best = Portfolio.EXACT.askingOnly(responseTime).schedule(problem, budget);
      if (best.responseTime() <= responseTime) {
        return yes(best);
      }
      return best.lowerBound() > responseTime
          ? no("a proven lower bound exceeds the target")
          : new Decision<>(
              Status.UNKNOWN,
              null,
              "the budget ended with the target between the lower bound and the best schedule",
              best.stopReason());
    } catch (NoSolutionException e) {
      return new Decision<>(e.status(), null, String.valueOf(e.getMessage()), e.stopReason());
    }
  }

  private static <V> Decision<V> yes(Schedule<V> schedule) {
    return new Decision<>(
        Status.FEASIBLE, schedule, "a schedule reaches the target", StopReason.COMPLETED);
  }

  private static <V> Decision<V> no(String reason) {
    return new Decision<>(Status.INFEASIBLE, null, reason, StopReason.PROVED_INFEASIBLE);
  }

  /** Returns {@code FEASIBLE} for yes, {@code INFEASIBLE} for a proven no, or {@code UNKNOWN}. */
  public Status status() {
    return status;
  }

  /** Returns the witness of a yes. */
  public Optional<Schedule<V>> schedule() {
    return Optional.ofNullable(schedule);
  }

  /** Explains the answer. */
  public String reason() {
    return reason;
  }

  /** Returns why the search ended. */
  public StopReason stopReason() {
    return stopReason;
  }

  @Override
  public String toString() {
    return status + ": " + reason;
  }
}
