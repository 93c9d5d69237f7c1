package org.opsched.solver.stages;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * Cuts the vertices, in the order of their numbers, into runs for the processors of a {@link
 * Lineup} so that the largest load is least: the chain programme of Bokhari (IEEE Trans. Comput.
 * 37, 1988), with flows that may skip stages, and with pins, kinds, memory and apart groups. It is
 * exact if all links have one price. It costs O(n l (d + s)) for runs of length l, degree d and s
 * steps.
 */
final class SliceProgramme {
  private static final long MAX_CELLS = 1 << 23;

  /** The limits to try, in mean loads. A low one keeps the runs short. */
  private static final double[] LIMITS = {1.25, 2, 4, 16, Double.POSITIVE_INFINITY};

  private final ClusterInstance instance;
  private final Rules rules;
  private final Nets flows;
  private final Lineup lineup;
  private final int size;

  /** The least largest load with which the first i vertices reach a state, at [i][state]. */
  private final double[][] best;

  private final int[][] lastStep;
  private final int[][] runStart;

  // The run that is being extended. Its number marks the flows and groups that it has met.
  private final long[] costOnKind;
  private final int[] pinsInside;
  private final int[] flowMetIn;
  private final int[] groupMetIn;
  private int run;
  private long traffic;
  private long memory;
  private int pin;

  private SliceProgramme(ClusterInstance instance, Lineup lineup) {
    this.instance = instance;
    this.lineup = lineup;
    rules = Objects.requireNonNull(instance.rules());
    flows = instance.flows();
    size = instance.size();
    best = new double[size + 1][lineup.states];
    lastStep = new int[size + 1][lineup.states];
    runStart = new int[size + 1][lineup.states];
    costOnKind = new long[instance.costs.byKind.length];
    pinsInside = new int[flows.size];
    flowMetIn = new int[flows.size];
    groupMetIn = new int[rules.apartGroups.length];
  }

  /**
   * Returns each vertex's processor; null if nothing is within the limit, or the time or space
   * ends.
   */
  static int @Nullable [] solve(
      ClusterInstance instance, Lineup lineup, double limit, Meter meter) {
    if ((instance.size() + 1L) * lineup.states > MAX_CELLS) {
      return null;
    }
    SliceProgramme programme = new SliceProgramme(instance, lineup);
    double mean = 1 + (double) instance.graph().totalCost / instance.processors();
    for (double factor : LIMITS) {
      double tried = limit < Double.POSITIVE_INFINITY ? limit : factor * mean;
      if (programme.fill(tried, meter)) {
        return programme.assignment();
      }
      if (tried >= limit || meter.isCancelled()) {
        break;
      }
    }
    return null;
  }

  private boolean fill(double limit, Meter meter) {
    Arrays.stream(best).forEach(row -> Arrays.fill(row, Double.POSITIVE_INFINITY));
    best[0][0] = 0;
    long[] roomLeft = lineup.unused(k -> (long) Math.ceil(limit / instance.machines.pace[k]));
    long costLeft = Arrays.stream(instance.costs.least).sum();
    IntList open = new IntList();
    for (int start = 0; start <= size; start++) {
      open.clear();
      for (int at = 0; at < lineup.steps.size(); at++) {
        Lineup.Step step = lineup.steps.get(at);
        if (best[start][step.from()] < Double.POSITIVE_INFINITY
            && costLeft <= roomLeft[step.from()]) {
          open.add(at);
          if (!rules.noIdle) {
            record(start, start, at, 0);
          }
        }
      }
      if (!meter.spend(lineup.steps.size() + extendFrom(start, open, limit))
          && meter.isCancelled()) {
        return false;
      }
      costLeft -= start < size ? instance.costs.least[start] : 0;
    }
    return best[size][lineup.states - 1] < Double.POSITIVE_INFINITY;
  }

  /** Tries all runs from a vertex; returns the steps taken. */
  private long extendFrom(int start, IntList open, double limit) {
    run++;
    Arrays.fill(costOnKind, 0);
    traffic = 0;
    memory = 0;
    pin = Rules.FREE;
    Machines machines = instance.machines;
    long steps = 0;
    for (int v = start; v < size && !open.isEmpty() && add(v); v++) {
      steps += 2 + flows.firstNet[v + 1] - flows.firstNet[v] + 2L * open.size();
      for (int at = open.size() - 1; at >= 0; at--) {
        Lineup.Step step = lineup.steps.get(open.get(at));
        int k = step.processor();
        double time = (double) costOnKind[machines.kind[k]] * machines.pace[k];
        double load = time + (double) traffic * step.distance() * machines.transferFactor[k];
        if (time > limit
            || !instance.allows(v, k)
            || memory > rules.capacity[k]
            || (pin != Rules.FREE && pin != k)) {
          open.swapRemove(at);
        } else if (load <= limit) {
          record(start, v + 1, open.get(at), load);
        }
      }
    }
    return steps;
  }

  /** Extends the run; false if v must be apart from one of its vertices. */
  private boolean add(int v) {
    for (int group : rules.groupsOf[v]) {
      if (groupMetIn[group] == run) {
        return false;
      }
      groupMetIn[group] = run;
    }
    for (int kind = 0; kind < costOnKind.length; kind++) {
      costOnKind[kind] += instance.costs.byKind[kind][v];
    }
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++) {
      int e = flows.net[at];
      pinsInside[e] = flowMetIn[e] == run ? pinsInside[e] + 1 : 1;
      flowMetIn[e] = run;
      traffic +=
          pinsInside[e] == 1
              ? flows.cost[e]
              : pinsInside[e] == flows.pinCount(e) ? -flows.cost[e] : 0;
    }
    memory += rules.memory[v];
    pin = rules.pin[v] == Rules.FREE ? pin : rules.pin[v];
    return true;
  }

  private void record(int start, int end, int stepIndex, double load) {
    Lineup.Step step = lineup.steps.get(stepIndex);
    double largest = Math.max(load, best[start][step.from()]);
    if (largest < best[end][step.to()]) {
      best[end][step.to()] = largest;
      lastStep[end][step.to()] = stepIndex;
      runStart[end][step.to()] = start;
    }
  }

  private int[] assignment() {
    int[] processorOf = new int[size];
    for (int end = size, state = lineup.states - 1; state > 0; ) {
      Lineup.Step step = lineup.steps.get(lastStep[end][state]);
      Arrays.fill(processorOf, runStart[end][state], end, step.processor());
      end = runStart[end][state];
      state = step.from();
    }
    return processorOf;
  }
}
