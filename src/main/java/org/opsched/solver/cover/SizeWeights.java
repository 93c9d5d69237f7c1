package org.opsched.solver.cover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.work.Meter;

/**
 * Weights for the sizes of pieces under which the lightest of some covers fills the most bins: the
 * dual of Gilmore and Gomory's programme (1961). Floating point only proposes them; {@link #perBin}
 * is exact for whatever comes out.
 */
final class SizeWeights {
  /**
   * A multiple of all small denominators, so that the weights stay exact, and large, so that prices
   * are fine.
   */
  private static final long WHOLE_BIN = 720_720L * 64;

  private static final double TOLERANCE = 1e-9;
  private static final int MAX_PIVOTS = 2000;

  final long[] ofSize;

  /** The most that the pieces in one bin can weigh. */
  final long perBin;

  private final int[] heaviestBin;

  private SizeWeights(long[] sizes, int capacity, long[] ofSize) {
    this.ofSize = ofSize;
    long[] most = new long[capacity + 1];
    int[] last = new int[capacity + 1];
    Arrays.fill(last, -1);
    for (int size = 0; size < sizes.length; size++) {
      for (int room = (int) sizes[size]; room <= capacity; room++) {
        long with = most[room - (int) sizes[size]] + ofSize[size];
        last[room] = with > most[room] ? size : last[room];
        most[room] = Math.max(most[room], with);
      }
    }
    perBin = most[capacity];
    heaviestBin = new int[sizes.length];
    for (int room = capacity; last[room] >= 0; room -= (int) sizes[last[room]]) {
      heaviestBin[last[room]]++;
    }
  }

  /** Weighs a piece by how many of its size share a bin, which suits a first try. */
  static SizeWeights byShare(long[] sizes, int capacity) {
    return new SizeWeights(
        sizes,
        capacity,
        Arrays.stream(sizes)
            .map(size -> 2 * size > capacity ? WHOLE_BIN : 2 * size == capacity ? WHOLE_BIN / 2 : 0)
            .toArray());
  }

  /** Each cover is given by its number of pieces of each size. The sizes are positive. */
  static SizeWeights against(List<int[]> covers, long[] sizes, int capacity, Meter meter) {
    List<int[]> bins = new ArrayList<>();
    for (int size = 0; size < sizes.length; size++) {
      bins.add(new int[sizes.length]);
      bins.get(size)[size] = (int) (capacity / sizes[size]);
    }
    while (true) {
      SizeWeights weights = new SizeWeights(sizes, capacity, solve(covers, bins, meter));
      if (weights.perBin <= WHOLE_BIN + capacity || !meter.spend((long) sizes.length * capacity)) {
        return weights;
      }
      bins.add(weights.heaviestBin);
    }
  }

  long of(int[] counts) {
    long sum = 0;
    for (int size = 0; size < counts.length; size++) {
      sum += counts[size] * ofSize[size];
    }
    return sum;
  }

  double binsFor(int[] counts) {
    return (double) of(counts) / (double) Math.max(1, perBin);
  }

  /**
   * Maximises z such that no bin weighs above 1 and no cover below z, by Bland's simplex method.
   */
  private static long[] solve(List<int[]> covers, List<int[]> bins, Meter meter) {
    int z = bins.get(0).length;
    int rows = covers.size() + bins.size();
    double[][] table = new double[rows + 1][z + 2];
    for (int row = 0; row < rows; row++) {
      boolean isBin = row < bins.size();
      for (int size = 0; size < z; size++) {
        table[row][size] = isBin ? bins.get(row)[size] : -covers.get(row - bins.size())[size];
      }
      table[row][isBin ? z + 1 : z] = 1;
    }
    table[rows][z] = -1;
    int[] outside = IntStream.rangeClosed(0, z).toArray();
    int[] inside = IntStream.range(z + 1, z + 1 + rows).toArray();
    for (int pivots = 0; pivots < MAX_PIVOTS && meter.spend((long) rows * z); pivots++) {
      int column = -1;
      for (int at = 0; at <= z; at++) {
        column =
            table[rows][at] < -TOLERANCE && (column < 0 || outside[at] < outside[column])
                ? at
                : column;
      }
      int row = column < 0 ? -1 : tightestRow(table, column, inside);
      if (row < 0) {
        break;
      }
      pivot(table, row, column);
      int entering = outside[column];
      outside[column] = inside[row];
      inside[row] = entering;
    }
    long[] weights = new long[z];
    for (int row = 0; row < rows; row++) {
      if (inside[row] < z) {
        weights[inside[row]] = Math.round(WHOLE_BIN * Math.max(0, Math.min(1, table[row][z + 1])));
      }
    }
    return weights;
  }

  private static int tightestRow(double[][] table, int column, int[] inside) {
    int tightest = -1;
    double least = Double.POSITIVE_INFINITY;
    for (int row = 0; row < inside.length; row++) {
      double ratio = table[row][table[row].length - 1] / table[row][column];
      if (table[row][column] > TOLERANCE
          && (ratio < least - TOLERANCE
              || (ratio < least + TOLERANCE && inside[row] < inside[tightest]))) {
        tightest = row;
        least = ratio;
      }
    }
    return tightest;
  }

  private static void pivot(double[][] table, int row, int column) {
    double[] chosen = table[row];
    double divisor = chosen[column];
    chosen[column] = 1;
    Arrays.setAll(chosen, at -> chosen[at] / divisor);
    for (int other = 0; other < table.length; other++) {
      double[] changed = table[other];
      double factor = changed[column];
      if (other != row) {
        changed[column] = 0;
        Arrays.setAll(changed, at -> changed[at] - factor * chosen[at]);
      }
    }
  }
}
