package org.opsched.solver.phases;

import java.util.stream.IntStream;
import org.opsched.graph.Pipelines;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Sorting;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Chooses phases from estimates alone. The longest pipeline goes first, and each takes the phase,
 * among those that the earlier choices leave open, that it lengthens least. Ties fall at random,
 * and the best of several attempts is kept.
 */
public final class GreedyPhases {
  private static final int MAX_EXTRA_PHASES = 2;

  /** Of a wider choice of phases, a pipeline looks at only so many. */
  private static final int MAX_WINDOW = 32;

  /** A smaller gain is no reason to leave the earliest phases. */
  private static final double ROUNDING = 1e-9;

  private final Pipelines pipelines;

  private final long[] time;
  private final double[] sharedTime;
  private final int[] longestFirst;
  private final int depth;

  /**
   * Takes the estimates.
   *
   * @param time how long each pipeline takes alone
   * @param sharedTime how long its work takes when all processors share it
   */
  public GreedyPhases(Pipelines pipelines, long[] time, double[] sharedTime) {
    this.pipelines = pipelines;
    this.time = time;
    this.sharedTime = sharedTime;
    longestFirst = Sorting.descending(time);
    depth = 1 + IntStream.range(0, time.length).map(pipelines::earliestPhase).max().orElse(0);
  }

  /** Returns each pipeline's phase. */
  public int[] choose(int attempts, Rng rng, Meter meter) {
    int[] best = IntStream.range(0, time.length).map(pipelines::earliestPhase).toArray();
    double least = estimate(best);
    for (int attempt = 0; attempt < attempts && meter.spend(30L * time.length); attempt++) {
      int[] phaseOf = attempt(depth + attempt % (MAX_EXTRA_PHASES + 1), rng, meter);
      double estimate = estimate(phaseOf);
      if (estimate < (1 - ROUNDING) * least) {
        least = estimate;
        best = phaseOf;
      }
    }
    return best;
  }

  /** Estimates the time of a run in these phases. */
  public double estimate(int[] phaseOf) {
    double[] longest = new double[depth + MAX_EXTRA_PHASES];
    double[] shared = new double[longest.length];
    for (int pipeline = 0; pipeline < time.length; pipeline++) {
      longest[phaseOf[pipeline]] = Math.max(longest[phaseOf[pipeline]], (double) time[pipeline]);
      shared[phaseOf[pipeline]] += sharedTime[pipeline];
    }
    double sum = 0;
    for (int phase = 0; phase < longest.length; phase++) {
      sum += Math.max(longest[phase], shared[phase]);
    }
    return sum;
  }

  private int[] attempt(int phases, Rng rng, Meter meter) {
    int[] first = IntStream.range(0, time.length).map(pipelines::earliestPhase).toArray();
    int[] last = new int[time.length];
    for (int pipeline = time.length - 1; pipeline >= 0; pipeline--) {
      last[pipeline] = phases - 1;
      for (int later : pipelines.waitingFor(pipeline)) {
        last[pipeline] = Math.min(last[pipeline], last[later] - 1);
      }
    }
    double[] longest = new double[phases];
    double[] shared = new double[phases];
    for (int at = 0; at < time.length && meter.spend(10); at++) {
      int pipeline = longestFirst[at];
      int width = last[pipeline] - first[pipeline] + 1;
      int offset = rng.nextInt(width);
      int chosen = first[pipeline];
      double leastGrowth = Double.POSITIVE_INFINITY;
      for (int step = 0; step < Math.min(width, MAX_WINDOW); step++) {
        int phase = first[pipeline] + (offset + step) % width;
        double growth =
            Math.max(
                    Math.max(longest[phase], (double) time[pipeline]),
                    shared[phase] + sharedTime[pipeline])
                - Math.max(longest[phase], shared[phase]);
        if (growth < leastGrowth) {
          leastGrowth = growth;
          chosen = phase;
        }
      }
      longest[chosen] = Math.max(longest[chosen], (double) time[pipeline]);
      shared[chosen] += sharedTime[pipeline];
      meter.spend(narrow(first, pipeline, chosen, 1) + narrow(last, pipeline, chosen, -1));
    }
    return first;
  }

  /** Moves one end of a pipeline's window, and of those that follow from it; returns the steps. */
  private long narrow(int[] end, int start, int phase, int direction) {
    long steps = 0;
    IntList pending = new IntList();
    if (end[start] != phase) {
      end[start] = phase;
      pending.add(start);
    }
    while (!pending.isEmpty()) {
      int pipeline = pending.removeLast();
      for (int next :
          direction > 0 ? pipelines.waitingFor(pipeline) : pipelines.awaitedBy(pipeline)) {
        steps += 4;
        if (direction * (end[next] - end[pipeline]) <= 0) {
          end[next] = end[pipeline] + direction;
          pending.add(next);
        }
      }
    }
    return steps;
  }
}
