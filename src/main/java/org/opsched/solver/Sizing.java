package org.opsched.solver;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.portfolio.Portfolio;
import org.opsched.solver.sizing.CountSearch;
import org.opsched.solver.sizing.Shortlist;
import org.opsched.work.BudgetShares;

/**
 * Answers how many processors a graph needs. Immutable and thread-safe. Both questions rest on one
 * fact: a processor may stay idle, so one more never raises the optimum. They take all constraints
 * but the one that forbids that.
 */
public final class Sizing {
  /** The most processors for which a curve is drawn. */
  public static final int MAX_CURVE_POINTS = 4096;

  private final Scheduler scheduler;

  private Sizing(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /** Returns sizing by {@link Schedulers#auto()}. */
  public static Sizing standard() {
    return new Sizing(Schedulers.auto());
  }

  /** Replaces the scheduler that is run for each number of processors. */
  public Sizing withScheduler(Scheduler scheduler) {
    return new Sizing(Objects.requireNonNull(scheduler));
  }

  /**
   * Finds the fewest processors, up to the problem's, that reach a response time. It doubles the
   * step from the least number that the total cost allows and then bisects, so it runs the
   * scheduler O(log p) times. Among unequal machines it does so with the strongest first, and then
   * tries up to 128 other choices of one machine fewer, for as long as one of them suffices. A
   * limit in the budget is for all these runs together.
   *
   * @throws NoSolutionException if no number up to the problem's reaches it, or none was found to
   */
  public <V> ProcessorCount<V> fewestProcessors(
      PlacementProblem<V> problem, long responseTime, Budget budget) {
    if (responseTime < 0) {
      throw new InvalidInputException("the response time must be 0 or more, not " + responseTime);
    }
    Scheduler prober =
        scheduler instanceof Portfolio portfolio ? portfolio.askingOnly(responseTime) : scheduler;
    CountSearch.Found<V> found = CountSearch.run(problem, prober, responseTime, budget);
    return new ProcessorCount<>(
        found.schedule(), found.machines(), found.lowerBound(), found.proof(), found.stopReason());
  }

  /**
   * Returns a schedule for each number of processors from 1 to the problem's, with response times
   * and bounds that never rise. Unequal machines are added strongest first, and each bound is for
   * those chosen. A number is left out if nothing that meets the constraints was found for it, and
   * the list ends where more processors could only stay idle, or early if time runs out or the
   * thread is interrupted. A limit in the budget is for all points together.
   *
   * @throws NoSolutionException if the list would be empty
   */
  public <V> List<Schedule<V>> curve(PlacementProblem<V> problem, Budget budget) {
    Shortlist<V> shortlist = new Shortlist<>(problem);
    int most = shortlist.size();
    if (most > MAX_CURVE_POINTS) {
      throw new InvalidInputException(
          "a curve may have up to "
              + MAX_CURVE_POINTS
              + " points, not "
              + most
              + "; allow fewer processors");
    }
    BudgetShares shares = new BudgetShares(budget);
    List<Schedule<V>> curve = new ArrayList<>();
    for (int processors = 1;
        processors <= most && (curve.isEmpty() || !shares.isOver());
        processors++) {
      Schedule<V> fewer = null;
      try {
        PlacementProblem<V> point = shortlist.on(IntStream.range(0, processors).toArray());
        fewer = curve.isEmpty() ? null : curve.get(curve.size() - 1).appliedTo(point);
        Schedule<V> found = scheduler.schedule(point, shares.take(most - processors + 1));
        curve.add(
            fewer == null || found.responseTime() < fewer.responseTime()
                ? found
                : fewer
                    .withLowerBound(found.lowerBound(), found.proof())
                    .withOrigin(found.solver(), found.stopReason()));
      } catch (NoSolutionException e) {
        if (fewer != null) {
          curve.add(fewer.withOrigin(scheduler.name(), e.stopReason()));
        } else if (processors == most) {
          throw e;
        }
      }
    }
    for (int at = curve.size() - 2; at >= 0; at--) {
      curve.set(
          at,
          curve.get(at).withLowerBound(curve.get(at + 1).lowerBound(), curve.get(at + 1).proof()));
    }
    return List.copyOf(curve);
  }
}
