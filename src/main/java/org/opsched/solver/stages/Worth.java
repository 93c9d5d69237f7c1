package org.opsched.solver.stages;

import java.util.Arrays;
import org.opsched.primitive.Longs;

/**
 * Gives each vertex a worth such that the processors, each packed with the most worth that fits its
 * time, hold as little of it as possible. That is the dual of the configuration programme for
 * unrelated machines, approached by multiplicative updates. Any worths give a valid bound, as each
 * knapsack is solved exactly, on times that are rounded down. A round costs O(n c) times the grid.
 */
final class Worth {
  private static final int MAX_GRID = 256;
  private static final int ROUNDS = 200;
  private static final double MEAN = 1 << 20;

  /** By vertex. */
  final long[] amount;

  /** By class. */
  final long[] capacity;

  private final Line line;
  private final long grain;

  /** The most worth that a class holds within each time on the grid. */
  private final long[][] most;

  private final boolean[][] taken;

  private Worth(Line line, long room) {
    this.line = line;
    grain = Math.max(1, Longs.ceilDiv(room, MAX_GRID));
    most = new long[line.members.length][(int) (room / grain) + 1];
    taken = new boolean[line.size][most[0].length];
    amount = new long[line.size];
    capacity = new long[line.members.length];
  }

  /** Returns the steps that {@link #of} takes. */
  static long work(Line line, long room) {
    return (long) ROUNDS * line.members.length * (line.size * (4 + Math.min(room, MAX_GRID) / 4));
  }

  static Worth of(Line line, long room) {
    Worth found = new Worth(line, room);
    double[] worth = new double[line.size];
    Arrays.setAll(
        worth,
        v ->
            1 + (double) Arrays.stream(line.time).mapToLong(row -> row[v]).reduce(room, Math::min));
    double highest = -1;
    double step = 0.15;
    for (int round = 0; round < ROUNDS; round++, step *= 0.98) {
      double scale = MEAN * line.size / Arrays.stream(worth).sum();
      long[] whole = Arrays.stream(worth).mapToLong(each -> (long) (scale * each)).toArray();
      int[] packed = new int[line.size];
      double fill = (double) Arrays.stream(whole).sum() / (1 + found.packAll(whole, packed));
      if (fill > highest) {
        highest = fill;
        System.arraycopy(whole, 0, found.amount, 0, whole.length);
      }
      for (int v = 0; v < worth.length; v++) {
        worth[v] *= 1 + step * Math.max(-2, 1 - fill * packed[v]);
      }
    }
    found.packAll(found.amount, new int[line.size]);
    return found;
  }

  /** Returns the most worth that a class holds within a time, which is no more than the room. */
  long within(int c, long time) {
    return most[c][(int) (time / grain)];
  }

  /** Returns what all processors hold, and counts how many of them take each vertex. */
  private double packAll(long[] worth, int[] packed) {
    double all = 0;
    for (int c = 0; c < capacity.length; c++) {
      capacity[c] = pack(c, worth, packed);
      all += (double) capacity[c] * line.members[c].length;
    }
    return all;
  }

  private long pack(int c, long[] worth, int[] packed) {
    long[] best = most[c];
    Arrays.fill(best, 0);
    long[] time = line.time[c];
    for (int v = 0; v < line.size; v++) {
      int size = (int) Math.min(best.length, time[v] / grain);
      for (int left = best.length - 1; left >= size; left--) {
        taken[v][left] = best[left - size] + worth[v] > best[left];
        best[left] = Math.max(best[left], best[left - size] + worth[v]);
      }
    }
    for (int v = line.size - 1, left = best.length - 1; v >= 0; v--) {
      if (time[v] / grain <= left && taken[v][left]) {
        packed[v] += line.members[c].length;
        left -= (int) (time[v] / grain);
      }
    }
    return best[best.length - 1];
  }
}
