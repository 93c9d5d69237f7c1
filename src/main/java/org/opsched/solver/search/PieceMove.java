package org.opsched.solver.search;

import java.util.Arrays;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Rules;

/**
 * Prices moving a connected set of one processor's vertices to another. The set grows from a seed,
 * always by the neighbour that adds least to the cut, and every prefix is priced on the way.
 */
final class PieceMove {
  static final int MAX_SIZE = 64;
  private static final int MAX_FRONTIER = 24;

  /** A piece does not grow through a hub, whose edges every step from its leaves would pay for. */
  static final int MAX_DEGREE = 200;

  final int[] vertices = new int[MAX_SIZE];
  int from;
  int to;

  /** The prefix that lowers the energy most, and the change that it makes. */
  int bestSize;

  double bestChange;

  /** The prefix that would be best if the two processors could then even out their loads. */
  int hopefulSize;

  double hopefulChange;

  /** The change that the hopeful prefix really makes. */
  double hopefulCost;

  /** The best prefix that runs against the order of the stages, without a price for that. */
  int unrulySize;

  double unrulyChange;

  private final Assignment placement;
  private final CompactGraph graph;
  private final Energy energy;
  private final int[] frontier = new int[MAX_FRONTIER];
  private final long[] pull = new long[MAX_FRONTIER];

  /**
   * {@code stamp} marks the set; {@code stamp + 1 + slot} a vertex in that slot of the frontier.
   */
  private final int[] mark;

  private int stamp;

  /** The vertices that the assignment shows as moved, so that the ledgers price the next aright. */
  private int onTrial;

  PieceMove(Assignment placement, Energy energy) {
    this.placement = placement;
    this.graph = placement.instance.graph();
    this.energy = energy;
    mark = new int[graph.size];
  }

  /** Prices up to {@code maxSize} vertices around a seed that may move; returns the steps taken. */
  int grow(int seed, int target, int maxSize) {
    int steps = priceEachPrefix(seed, target, maxSize);
    Ledger loads = placement.loads;
    while (onTrial > 0) {
      int v = vertices[--onTrial];
      placement.processorOf[v] = from;
      if (loads != null) {
        loads.unshift(v, from, to);
      }
    }
    if (loads != null) {
      loads.discard();
    }
    return steps;
  }

  private int priceEachPrefix(int seed, int target, int maxSize) {
    Ledger loads = placement.loads;
    int[] processorOf = placement.processorOf;
    RuleLedger ledger = placement.ledger;
    from = processorOf[seed];
    to = target;
    nextStamp();
    long fromLoad = placement.load[from];
    long toLoad = placement.load[to];
    double before = energy.of((double) fromLoad) + energy.of((double) toLoad);
    bestChange = Double.POSITIVE_INFINITY;
    hopefulChange = Double.POSITIVE_INFINITY;
    unrulyChange = Double.POSITIVE_INFINITY;
    long memory = 0;
    int clashes = 0;
    int disorder = 0;
    int staying = 0;
    int frontierSize = 0;
    int steps = 0;
    for (int v = seed, size = 1; ; size++) {
      vertices[size - 1] = v;
      mark[v] = stamp;
      long toOld = 0;
      long toNew = 0;
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        int other = graph.head[arc];
        long cost = graph.arcCost[arc];
        if (processorOf[other] == to || mark[other] == stamp) {
          toNew += cost;
        } else if (processorOf[other] == from) {
          toOld += cost;
          if (size == maxSize) {
            continue;
          }
          if (mark[other] > stamp) {
            pull[mark[other] - stamp - 1] += 2 * cost;
          } else if (frontierSize < MAX_FRONTIER
              && graph.degree(other) <= MAX_DEGREE
              && (ledger == null || ledger.rules.pin[other] == Rules.FREE)
              && (loads == null || placement.instance.allows(other, to))) {
            mark[other] = stamp + 1 + frontierSize;
            frontier[frontierSize] = other;
            pull[frontierSize++] =
                2 * cost + placement.cutAt[other] - (graph.loadAlone[other] - graph.cost[other]);
          }
        }
      }
      steps += 8 + graph.degree(v) + frontierSize / 2;
      double change;
      double hope;
      if (loads == null) {
        fromLoad -= graph.loadAlone[v] - 2 * toOld;
        toLoad += graph.loadAlone[v] - 2 * toNew;
        change = energy.of((double) fromLoad) + energy.of((double) toLoad) - before;
        hope = 2 * energy.of(0.5 * (double) (fromLoad + toLoad)) - before;
      } else {
        steps += loads.shift(v, from, to);
        change = loads.change(energy);
        hope = change - loads.gainFromLevelling(seed, from, to, energy);
      }
      if (ledger != null) {
        memory += ledger.rules.memory[v];
        clashes += ledger.clashChange(v, to);
        disorder += ledger.disorderChange(v, to);
        staying += ledger.stayingChange(v, to);
        hope -= energy.movePrice * staying;
        change -= energy.movePrice * staying;
        change +=
            energy.breachPrice
                * (ledger.overflowChange(from, to, memory)
                    + ledger.idleChange(from, to, size)
                    + clashes
                    + Math.min(0, disorder)
                    + ledger.excessMovesChange(staying));
        steps += 3 + ledger.rules.clashWork(v);
      }
      if (ledger != null || loads != null) {
        processorOf[v] = to;
        onTrial = size;
      }
      // Order, once lost, is too hard to find again for a price to guard it.
      if (change < bestChange && disorder <= 0) {
        bestChange = change;
        bestSize = size;
      }
      if (disorder > 0 && change < unrulyChange) {
        unrulyChange = change;
        unrulySize = size;
      }
      if (hope < hopefulChange && disorder <= 0) {
        hopefulChange = hope;
        hopefulCost = change;
        hopefulSize = size;
      }
      if (size == maxSize || frontierSize == 0) {
        return steps;
      }
      int strongest = 0;
      for (int slot = 1; slot < frontierSize; slot++) {
        strongest = pull[slot] > pull[strongest] ? slot : strongest;
      }
      v = frontier[strongest];
      frontier[strongest] = frontier[--frontierSize];
      pull[strongest] = pull[frontierSize];
      mark[frontier[strongest]] = stamp + 1 + strongest;
    }
  }

  private void nextStamp() {
    if (stamp > Integer.MAX_VALUE - 4 * MAX_FRONTIER) {
      Arrays.fill(mark, 0);
      stamp = 0;
    }
    stamp += MAX_FRONTIER + 1;
  }
}
