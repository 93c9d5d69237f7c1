package org.opsched.solver.cluster;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Pricing;

/**
 * The loads of a {@link ClusterInstance}. A move costs O(degree), more if a net changes its price.
 */
public final class ClusterLedger implements Ledger {
  /** Even the slowest processor weighs this much, or the search would not mind its overload. */
  private static final double LEAST_WEIGHT = 0.05;

  /** A load this little above a whole number is taken for that number. */
  private static final double NOISE = 1e-6;

  private final ClusterInstance instance;
  private final Machines machines;
  private final CompactGraph edges;
  private final Nets nets;
  private final NetSpread spread;
  private final int[] processorOf;
  private final double[] weight;
  private final double[] load;
  private final long[] roundedLoad;

  /** The distance at which each net is paid; 0 if it is not cut. */
  private final double[] netDistance;

  private final double[] trialChange;
  private final MarkedList inTrial;
  private final MarkedList written;
  private long totalLoad;

  ClusterLedger(ClusterInstance instance, int[] processorOf, long[] roundedLoad) {
    this.instance = instance;
    this.processorOf = processorOf;
    this.roundedLoad = roundedLoad;
    machines = instance.machines;
    edges = instance.edges;
    nets = instance.nets;
    spread = new NetSpread(nets, processorOf, machines);
    weight = weights(instance);
    trialChange = new double[machines.count];
    inTrial = new MarkedList(machines.count);
    written = new MarkedList(machines.count);
    netDistance = new double[nets.size];
    load = new double[machines.count];
    for (int v = 0; v < edges.size; v++) {
      int here = processorOf[v];
      double traffic = 0;
      for (int arc = edges.firstArc[v]; arc < edges.firstArc[v + 1]; arc++) {
        traffic +=
            (double) edges.arcCost[arc] * machines.distance(here, processorOf[edges.head[arc]]);
      }
      load[here] += instance.time(v, here) + traffic * machines.transferFactor[here];
    }
    for (int e = 0; e < nets.size; e++) {
      netDistance[e] = spread.distance(e);
      for (int at = 0; at < spread.width[e]; at++) {
        int payer = spread.processor[nets.firstPin[e] + at];
        load[payer] += (double) nets.cost[e] * netDistance[e] * machines.transferFactor[payer];
      }
    }
    Arrays.setAll(roundedLoad, k -> rounded(load[k]));
    totalLoad = Arrays.stream(roundedLoad).sum();
  }

  /** Returns how much each processor's load counts in an energy. */
  public static double[] weights(Instance instance) {
    return IntStream.range(0, instance.processors())
        .mapToDouble(k -> Math.max(LEAST_WEIGHT, instance.power(k)))
        .toArray();
  }

  /** Rounds an estimate as the exact load would be. */
  public static long rounded(double load) {
    return Math.max(0, (long) Math.ceil(load - NOISE));
  }

  @Override
  public int shift(int v, int from, int to) {
    double saved = 0;
    double added = 0;
    for (int arc = edges.firstArc[v]; arc < edges.firstArc[v + 1]; arc++) {
      int other = processorOf[edges.head[arc]];
      double before = (double) edges.arcCost[arc] * machines.distance(from, other);
      double after = (double) edges.arcCost[arc] * machines.distance(to, other);
      saved += before;
      added += after;
      if (after != before) {
        charge(other, (after - before) * machines.transferFactor[other]);
      }
    }
    int steps = 4 + edges.degree(v);
    for (int at = nets.firstNet[v]; at < nets.firstNet[v + 1]; at++, steps += 4) {
      int e = nets.net[at];
      boolean left = spread.leave(e, from);
      boolean entered = spread.enter(e, to);
      if (left || entered) {
        double before = (double) nets.cost[e] * netDistance[e];
        netDistance[e] = spread.distance(e);
        double after = (double) nets.cost[e] * netDistance[e];
        saved += left ? before : 0;
        added += entered ? after : 0;
        // A processor that has just entered is listed last.
        for (int entry = spread.width[e] - (entered ? 2 : 1);
            entry >= 0 && after != before;
            entry--, steps++) {
          int payer = spread.processor[nets.firstPin[e] + entry];
          charge(payer, (after - before) * machines.transferFactor[payer]);
        }
      }
    }
    charge(from, -instance.time(v, from) - saved * machines.transferFactor[from]);
    charge(to, instance.time(v, to) + added * machines.transferFactor[to]);
    return steps + inTrial.size();
  }

  private void charge(int processor, double amount) {
    inTrial.add(processor);
    trialChange[processor] += amount;
  }

  @Override
  public void unshift(int v, int from, int to) {
    for (int at = nets.firstNet[v]; at < nets.firstNet[v + 1]; at++) {
      int e = nets.net[at];
      boolean left = spread.leave(e, to);
      if (spread.enter(e, from) || left) {
        netDistance[e] = spread.distance(e);
      }
    }
  }

  @Override
  public void discard() {
    while (inTrial.size() > 0) {
      trialChange[inTrial.removeLast()] = 0;
    }
  }

  @Override
  public void commit() {
    for (int at = 0; at < inTrial.size(); at++) {
      int processor = inTrial.get(at);
      load[processor] += trialChange[processor];
      totalLoad += rounded(load[processor]) - roundedLoad[processor];
      roundedLoad[processor] = rounded(load[processor]);
      written.add(processor);
    }
    discard();
  }

  @Override
  public long totalLoad() {
    return totalLoad;
  }

  @Override
  public double change(Pricing energy) {
    double change = 0;
    for (int at = 0; at < inTrial.size(); at++) {
      int k = inTrial.get(at);
      change += weight[k] * (energy.of(load[k] + trialChange[k]) - energy.of(load[k]));
    }
    return change;
  }

  @Override
  public double gainFromLevelling(int v, int one, int other, Pricing energy) {
    double first = load[one] + trialChange[one];
    double second = load[other] + trialChange[other];
    double both = weight[one] + weight[other];
    return weight[one] * energy.of(first)
        + weight[other] * energy.of(second)
        - both * energy.of((weight[one] * first + weight[other] * second) / both);
  }

  @Override
  public int nextChanged() {
    return written.size() == 0 ? -1 : written.removeLast();
  }
}
