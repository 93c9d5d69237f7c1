package org.opsched.solver.sizing;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Proofs;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.work.BudgetShares;

/** One search for the fewest machines that reach a response time. */
public final class CountSearch<V> {
  /** A probe may take this fraction of what is left; most end well before that. */
  private static final int SHARES_PER_PROBE = 3;

  /** The most choices of unequal machines that are tried for one number of them. */
  private static final int MAX_CHOICES = 128;

  private final Shortlist<V> shortlist;
  private final Scheduler prober;
  private final long target;
  private final BudgetShares shares;
  private long lowerBound;
  private String proof = Proofs.CAPACITY;
  private String lastRefutation = proof;
  private @Nullable Schedule<V> best;
  private int[] bestRanks = {};
  private String obstacle = "";
  private StopReason stopReason = StopReason.COMPLETED;

  private CountSearch(PlacementProblem<V> problem, Scheduler prober, long target, Budget budget) {
    this.prober = prober;
    this.target = target;
    shortlist = new Shortlist<>(problem);
    shares = new BudgetShares(budget);
    lowerBound = shortlist.fewestFor(target);
  }

  /** The best schedule, its machines' numbers in the whole cluster, and how few cannot do. */
  public record Found<V>(
      Schedule<V> schedule,
      List<Integer> machines,
      int lowerBound,
      String proof,
      StopReason stopReason) {}

  public static <V> Found<V> run(
      PlacementProblem<V> problem, Scheduler prober, long target, Budget budget) {
    CountSearch<V> search = new CountSearch<>(problem, prober, target, budget);
    search.amongTheFirst();
    search.amongAllChoices();
    return search.result(problem);
  }

  private void amongTheFirst() {
    int most = shortlist.size();
    long untried = lowerBound;
    for (long step = 0; untried <= most && !isOver(); step = 2 * step + 1) {
      int count = (int) (best == null ? Math.min(most, untried + step) : (untried + most) / 2);
      Status status =
          probe(
              IntStream.range(0, count).toArray(),
              untried == most && shortlist.isUniform() ? 1 : SHARES_PER_PROBE);
      if (status == Status.FEASIBLE) {
        most = count - 1;
      } else {
        untried = count + 1L;
        if (status == Status.INFEASIBLE && (shortlist.isUniform() || count == shortlist.size())) {
          lowerBound = untried;
          proof = lastRefutation;
        }
      }
    }
  }

  /** Other machines may do with fewer. A number is ruled out only if every choice of it is. */
  private void amongAllChoices() {
    while (!shortlist.isUniform() && bestRanks.length > lowerBound) {
      int count = bestRanks.length;
      List<int[]> choices = shortlist.choices(count - 1, MAX_CHOICES);
      int refuted = 0;
      for (int at = 0; at < choices.size() && bestRanks.length == count && !isOver(); at++) {
        refuted += probe(choices.get(at), choices.size() - at) == Status.INFEASIBLE ? 1 : 0;
      }
      if (bestRanks.length == count) {
        if (refuted == choices.size() && refuted < MAX_CHOICES) {
          lowerBound = count;
          proof = lastRefutation;
        }
        return;
      }
    }
  }

  private boolean isOver() {
    if (best == null || !shares.isOver()) {
      return false;
    }
    stopReason = shares.stopReason();
    return true;
  }

  private Status probe(int[] ranks, int sharesLeft) {
    try {
      Schedule<V> schedule = prober.schedule(shortlist.on(ranks), shares.take(sharesLeft));
      obstacle = "";
      if (schedule.responseTime() <= target) {
        best = schedule;
        bestRanks = ranks;
        return Status.FEASIBLE;
      }
      if (schedule.lowerBound() > target) {
        lastRefutation = schedule.proof();
        return Status.INFEASIBLE;
      }
      stopReason = schedule.stopReason();
      return Status.UNKNOWN;
    } catch (NoSolutionException e) {
      stopReason = e.status() == Status.INFEASIBLE ? stopReason : e.stopReason();
      lastRefutation = e.status() == Status.INFEASIBLE ? Proofs.BRANCH_AND_BOUND : lastRefutation;
      obstacle = ": " + e.getMessage();
      return e.status();
    }
  }

  private Found<V> result(PlacementProblem<V> problem) {
    if (best != null) {
      return new Found<>(best, shortlist.machines(bestRanks), (int) lowerBound, proof, stopReason);
    }
    int most = shortlist.size();
    String range =
        most < problem.processors()
            ? "no number of processors"
            : "no number of processors up to " + most;
    throw lowerBound > most
        ? NoSolutionException.infeasible(range + " reaches the target" + obstacle)
        : NoSolutionException.unknown(
            range + " was found to reach the target" + obstacle, stopReason);
  }
}
