package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.primitive.IntList;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Rules;

/**
 * The flows that leave a prefix, and what each flow would cost the next stage. Where links differ
 * in price, a flow is taken to go no farther than it must, and the earlier stages pay more once a
 * reader turns out to be far away. Loading a prefix and choosing a processor each cost O(n + m).
 */
final class Border {
  /** How many of each flow's pins the prefix has placed. */
  final int[] pinsPlaced;

  /** What the chosen processor pays for each flow that it touches and does not hold whole. */
  final long[] charge;

  /** The cost of the flows that leave the prefix. */
  long owed;

  /** How many times the least price the chosen processor's outputs will cost. */
  double markUp = 1;

  private final Line line;
  private final Nets flows;
  private final Machines machines;
  private final IntList crossing = new IntList();
  private Prefix prefix;

  // Only if places are minded: each load without the flows that leave, and those flows' processors.
  private final long[] settledLoad;
  private final long[] load;
  private final List<int[]> holders = new ArrayList<>();

  /** For each flow that leaves: its tier if the next stage touches it, and if not. */
  private final IntList tiers = new IntList();

  Border(Line line) {
    this.line = line;
    flows = line.flows;
    machines = line.instance.machines;
    prefix = Prefix.empty(line);
    pinsPlaced = new int[flows.size];
    charge = new long[flows.size];
    settledLoad = new long[machines.count];
    load = new long[machines.count];
  }

  /** Returns the steps taken. */
  long load(Prefix next) {
    prefix = next;
    crossing.clear();
    owed = 0;
    for (int e = 0; e < flows.size; e++) {
      pinsPlaced[e] = 0;
      for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
        pinsPlaced[e] += prefix.has(flows.pin[at]) ? 1 : 0;
      }
      if (pinsPlaced[e] > 0 && pinsPlaced[e] < flows.pinCount(e)) {
        crossing.add(e);
        owed += flows.cost[e];
      }
    }
    if (line.minded) {
      settleEarlierStages();
    }
    return (line.minded ? 4L : 1L) * flows.pin.length;
  }

  private void settleEarlierStages() {
    int[] processorOf = prefix.assignment(line);
    Arrays.fill(settledLoad, 0);
    holders.clear();
    for (int v = 0; v < line.size; v++) {
      if (processorOf[v] != Rules.FREE) {
        settledLoad[processorOf[v]] += line.time[line.classOf[processorOf[v]]][v];
      }
    }
    MarkedList touched = new MarkedList(machines.count);
    for (int e = 0; e < flows.size; e++) {
      for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1] && pinsPlaced[e] > 0; at++) {
        if (processorOf[flows.pin[at]] != Rules.FREE) {
          touched.add(processorOf[flows.pin[at]]);
        }
      }
      boolean leaves = pinsPlaced[e] < flows.pinCount(e);
      if (touched.size() > (leaves ? 0 : 1)) {
        int[] payers = IntStream.range(0, touched.size()).map(touched::get).toArray();
        if (leaves) {
          holders.add(payers);
        } else {
          pay(settledLoad, e, payers, tierAmong(payers, machines.nearestTier));
        }
      }
      touched.clear();
    }
  }

  private void pay(long[] loads, int e, int[] payers, int tier) {
    for (int k : payers) {
      loads[k] += flows.cost[e] * line.price[line.classOf[k]][tier];
    }
  }

  /** Returns the tier of the farthest two among some processors, or an earlier one. */
  private int tierAmong(int[] processors, int atMost) {
    int tier = atMost;
    for (int at = 1; at < processors.length; at++) {
      tier = Math.min(tier, machines.tierBetween(processors[0], processors[at]));
    }
    return tier;
  }

  /** Returns the tier of the nearest processor that is left after the chosen one. */
  private int tierOnward(int from, int chosen) {
    int tier = 0;
    for (int k = 0; k < machines.count; k++) {
      if (k != chosen && !prefix.uses(line, k)) {
        tier = Math.max(tier, machines.tierBetween(from, k));
      }
    }
    return tier;
  }

  /** Gives the next stage to a processor; returns the steps taken. */
  long choose(int k) {
    long[] price = line.price[line.classOf[k]];
    int onward = line.minded ? tierOnward(k, k) : machines.nearestTier;
    markUp = (double) (price[onward] + 1) / (double) (price[machines.nearestTier] + 1);
    for (int e = 0; e < flows.size; e++) {
      charge[e] = flows.cost[e] * price[onward];
    }
    tiers.clear();
    for (int at = 0; at < holders.size(); at++) {
      int[] payers = holders.get(at);
      tiers.add(tierAmong(payers, machines.tierBetween(payers[0], k)));
      tiers.add(tierAmong(payers, tierOnward(payers[0], k)));
      charge[crossing.get(at)] = flows.cost[crossing.get(at)] * price[tiers.get(2 * at)];
    }
    return flows.size / 4 + (long) holders.size() * (4 + machines.count);
  }

  /** Returns whether the earlier stages stay within a limit, given the next one's pins. */
  boolean allows(int[] pinsInStage, long room) {
    if (holders.isEmpty()) {
      return true;
    }
    System.arraycopy(settledLoad, 0, load, 0, load.length);
    for (int at = 0; at < holders.size(); at++) {
      int e = crossing.get(at);
      pay(load, e, holders.get(at), tiers.get(2 * at + (pinsInStage[e] > 0 ? 0 : 1)));
    }
    boolean within = true;
    for (long each : load) {
      within &= each <= room;
    }
    return within;
  }

  /** Returns the steps that {@link #allows} takes. */
  int work() {
    return holders.isEmpty() ? 0 : 3 * holders.size() + load.length / 2;
  }
}
