package org.opsched.solver.stages;

import java.util.Arrays;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Longs;

/**
 * What a prefix leaves to do, and what of that the next processor must take for the others to
 * manage. Each open vertex counts with its least weighted time on a processor that is still unused,
 * as in the bounds of Borba and Ritt (Comput. Oper. Res. 45, 2014) for unequal workers. Loading a
 * prefix costs O(n c + m) for c classes, and choosing a processor O(n + m).
 */
final class Remainder {
  /** Covers the rounding of weighted times, as a share of all that is added up. */
  private static final double MARGIN = 1e-9;

  /** A vertex seldom gets its best processor, so its worry goes this far towards the next best. */
  private static final double RUNNER_UP = 0.35;

  /** The open vertices, in topological order. */
  final IntList open = new IntList();

  /** What each open vertex takes of the later stages, unless this one runs it. */
  final double[] relief;

  /** The same as the beam sees it, which would rather be rid of large and awkward vertices. */
  final double[] worry;

  /** By how much each vertex's relief exceeds its weighted time here; 0 if it is out of reach. */
  final double[] surplus;

  double totalWorry;
  double totalSurplus;

  /** The weighted time of the later stages. */
  double capacity;

  /** The relief without which they cannot manage. */
  double needed;

  /** The least weighted time that a later stage takes for a unit of traffic. */
  double trafficPrice;

  /** For each of the {@link Measures}, what is open, and what the later stages hold. */
  final long[] measured;

  final long[] measuredRoom;

  private final Line line;
  private final Measures measures;
  private final long room;
  private final double aversion;
  private final int[] unused;
  private int stagesLeft;

  // Each open vertex's three least weighted times, and the classes of the first two.
  private final double[][] least;
  private final int[][] leastOn;
  private final long[] earliestEnd;

  /** {@code aversion} is how much more a vertex that fills a stage worries than small ones do. */
  Remainder(Line line, Measures measures, long room, double aversion) {
    this.line = line;
    this.measures = measures;
    this.room = room;
    this.aversion = aversion;
    relief = new double[line.size];
    worry = new double[line.size];
    surplus = new double[line.size];
    measured = new long[measures.amount.length];
    measuredRoom = new long[measured.length];
    unused = new int[line.members.length];
    least = new double[3][line.size];
    leastOn = new int[2][line.size];
    earliestEnd = new long[line.size];
  }

  /** Returns the steps taken. */
  long load(Prefix prefix) {
    open.clear();
    for (int v : line.topological) {
      earliestEnd[v] = 0;
      if (!prefix.has(v)) {
        open.add(v);
        least[0][v] = least[1][v] = least[2][v] = Double.POSITIVE_INFINITY;
      }
    }
    Arrays.fill(unused, 0);
    for (int k = 0; k < line.classOf.length; k++) {
      unused[line.classOf[k]] += prefix.uses(line, k) ? 0 : 1;
    }
    int rows = measured.length;
    stagesLeft = 0;
    for (int c = 0; c < unused.length; c++) {
      stagesLeft += unused[c];
      // A class counts as often as it has processors, so one may be taken away.
      for (int copy = Math.min(least.length, unused[c]); copy > 0; copy--, rows++) {
        rank(c);
      }
    }
    for (int measure = 0; measure < measured.length; measure++) {
      measured[measure] = 0;
      for (int at = 0; at < open.size(); at++) {
        measured[measure] += measures.amount[measure][open.get(at)];
      }
    }
    return line.size / 2 + (long) rows * open.size() / 2;
  }

  private void rank(int c) {
    long[] time = line.time[c];
    for (int at = 0; at < open.size(); at++) {
      int v = open.get(at);
      double weighted = line.weight[c] * (double) time[v];
      if (time[v] <= room && weighted < least[2][v]) {
        int place = weighted < least[0][v] ? 0 : weighted < least[1][v] ? 1 : 2;
        least[2][v] = place < 2 ? least[1][v] : weighted;
        if (place == 0) {
          least[1][v] = least[0][v];
          leastOn[1][v] = leastOn[0][v];
        }
        if (place < 2) {
          least[place][v] = weighted;
          leastOn[place][v] = c;
        }
      }
    }
  }

  /** Returns the next unused processor of a class, or -1. */
  int nextOf(int c) {
    return unused[c] == 0 ? -1 : line.members[c][line.members[c].length - unused[c]];
  }

  boolean isLastStage() {
    return stagesLeft == 1;
  }

  /** Gives the next stage to a class; returns the steps taken. */
  long choose(int c) {
    sumUpOthers(c);
    double own = line.weight[c] * (double) room;
    double hopeless = 1.001 * (capacity + own) + 1;
    double stage = (capacity + own) / stagesLeft;
    double total = 0;
    totalWorry = 0;
    totalSurplus = 0;
    long[] time = line.time[c];
    int due = line.isSymmetric ? largest(time) : -1;
    for (int at = 0; at < open.size(); at++) {
      int v = open.get(at);
      boolean wasBest = leastOn[0][v] == c;
      relief[v] = v == due ? hopeless : Math.min(hopeless, least[wasBest ? 1 : 0][v]);
      double next = Math.min(relief[v] + stage, least[wasBest || leastOn[1][v] == c ? 2 : 1][v]);
      worry[v] =
          relief[v] * (1 + aversion * relief[v] / (1 + stage)) + RUNNER_UP * (next - relief[v]);
      long start = 0;
      for (int arc = line.earlier.firstArc[v]; arc < line.earlier.firstArc[v + 1]; arc++) {
        start = Math.max(start, earliestEnd[line.earlier.head[arc]]);
      }
      earliestEnd[v] = Math.min(Line.NEVER, start + time[v]);
      surplus[v] =
          earliestEnd[v] > room ? 0 : Math.max(0, relief[v] - line.weight[c] * (double) time[v]);
      total += relief[v];
      totalWorry += worry[v];
      totalSurplus += surplus[v];
    }
    needed = total - capacity - MARGIN * (total + capacity + own);
    return 10 + 2L * open.size() + unused.length;
  }

  /** Some stage has the largest vertex, and it may as well be the next. Of equals, the first is. */
  private int largest(long[] time) {
    int largest = open.get(0);
    for (int at = 1; at < open.size(); at++) {
      largest = time[open.get(at)] > time[largest] ? open.get(at) : largest;
    }
    return largest;
  }

  private void sumUpOthers(int chosen) {
    capacity = 0;
    trafficPrice = Double.POSITIVE_INFINITY;
    Arrays.fill(measuredRoom, 0);
    for (int c = 0; c < unused.length; c++) {
      int count = unused[c] - (c == chosen ? 1 : 0);
      if (count > 0) {
        capacity += count * line.weight[c] * (double) room;
        long price = line.price[c][line.instance.machines.nearestTier];
        trafficPrice = Math.min(trafficPrice, line.weight[c] * (double) price);
        for (int measure = 0; measure < measured.length; measure++) {
          measuredRoom[measure] =
              Longs.saturatedSum(
                  measuredRoom[measure],
                  Longs.saturatedProduct(count, measures.capacity[measure][c]));
        }
      }
    }
    trafficPrice = trafficPrice < Double.POSITIVE_INFINITY ? trafficPrice : 0;
  }
}
