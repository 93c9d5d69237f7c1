package org.opsched.solver.phases;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.cluster.ClusterLedger;
import org.opsched.solver.compact.Pricing;

/**
 * Each processor's load in each phase, in floating point, with a trial that is kept or taken back.
 * An anneal descends the sum over phases of a power mean of their loads, which unlike the largest
 * load gives every move a direction. Pricing a trial costs O(p) for each phase that it touches.
 */
final class PhaseLoads {
  private static final int LEAST_SQUARINGS = 1;
  private static final int MOST_SQUARINGS = 8;

  /** A load whose power is below e to the minus this, beside the largest, is left out. */
  private static final double NEGLIGIBLE = 14;

  final int phases;
  long steps;

  private final int processors;
  private final double[] weight;
  private final double totalWeight;

  /** At {@code phase * processors + k}, with the trial. */
  private final double[] load;

  private final double[] beforeTrial;
  private final MarkedList cellsInTrial;
  private final MarkedList phasesInTrial;
  private double loadInTrial;

  // Without the trial.
  private final long[] time;
  private final double[] smoothTime;
  private long totalTime;
  private double totalLoad;

  private int squarings = LEAST_SQUARINGS;

  PhaseLoads(int phases, double[] weight) {
    this.phases = phases;
    this.weight = weight;
    processors = weight.length;
    totalWeight = Arrays.stream(weight).sum();
    load = new double[phases * processors];
    beforeTrial = new double[load.length];
    cellsInTrial = new MarkedList(load.length);
    phasesInTrial = new MarkedList(phases);
    time = new long[phases];
    smoothTime = new double[phases];
  }

  long time() {
    return totalTime;
  }

  long totalLoad() {
    return (long) totalLoad;
  }

  /** Adds to the trial. */
  void charge(int phase, int k, double amount) {
    int cell = phase * processors + k;
    if (!cellsInTrial.contains(cell)) {
      cellsInTrial.add(cell);
      phasesInTrial.add(phase);
      beforeTrial[cell] = load[cell];
    }
    load[cell] += amount;
    loadInTrial += amount;
  }

  double change(Pricing energy) {
    long newTime = totalTime;
    double smoothChange = 0;
    for (int at = 0; at < phasesInTrial.size(); at++) {
      int phase = phasesInTrial.get(at);
      double largest = load[phase * processors + extreme(phase, 1)];
      newTime += ClusterLedger.rounded(largest) - time[phase];
      smoothChange += smoothed(phase, largest) - smoothTime[phase];
    }
    return energy.ofRun((double) newTime, smoothChange, loadInTrial)
        - energy.ofRun((double) totalTime, 0, 0);
  }

  /** Like {@link #change}, if two processors had evened out their loads in a phase of the trial. */
  double changeIfLevel(int phase, int one, int other, Pricing energy) {
    double first = load[phase * processors + one];
    double second = load[phase * processors + other];
    double mean = (weight[one] * first + weight[other] * second) / (weight[one] + weight[other]);
    load[phase * processors + one] = mean;
    load[phase * processors + other] = mean;
    double change = change(energy);
    load[phase * processors + one] = first;
    load[phase * processors + other] = second;
    return change;
  }

  void discard() {
    while (cellsInTrial.size() > 0) {
      int cell = cellsInTrial.removeLast();
      load[cell] = beforeTrial[cell];
    }
    phasesInTrial.clear();
    loadInTrial = 0;
  }

  void commit() {
    while (phasesInTrial.size() > 0) {
      settle(phasesInTrial.removeLast());
    }
    cellsInTrial.clear();
    totalLoad += loadInTrial;
    loadInTrial = 0;
  }

  /** Takes the power of the mean from an energy, rounded down to a power of two. */
  void reprice(Pricing energy) {
    int wanted =
        Math.max(LEAST_SQUARINGS, Math.min(MOST_SQUARINGS, Math.getExponent(energy.sharpness())));
    if (wanted != squarings) {
      squarings = wanted;
      IntStream.range(0, phases).forEach(this::settle);
    }
  }

  private void settle(int phase) {
    double largest = load[phase * processors + extreme(phase, 1)];
    totalTime += ClusterLedger.rounded(largest) - time[phase];
    time[phase] = ClusterLedger.rounded(largest);
    smoothTime[phase] = smoothed(phase, largest);
  }

  /** Returns a phase's busiest processor for the sign 1, and its idlest for -1. */
  int extreme(int phase, int sign) {
    int row = phase * processors;
    int best = 0;
    double most = sign * load[row];
    for (int k = 1; k < processors; k++) {
      if (sign * load[row + k] > most) {
        most = sign * load[row + k];
        best = k;
      }
    }
    steps += 2 + processors / 4;
    return best;
  }

  private double smoothed(int phase, double largest) {
    if (largest <= 0) {
      return 0;
    }
    double scale = 1 / largest;
    double least = 1 - NEGLIGIBLE / (1 << squarings);
    double sum = 0;
    for (int k = 0; k < processors; k++) {
      double power = load[phase * processors + k] * scale;
      if (power > least) {
        for (int times = 0; times < squarings; times++) {
          power *= power;
        }
        sum += weight[k] * power;
      }
    }
    double mean = sum / totalWeight;
    for (int times = 0; times < squarings; times++) {
      mean = Math.sqrt(mean);
    }
    steps += 4 + processors / 2;
    return totalWeight * largest * mean;
  }
}
