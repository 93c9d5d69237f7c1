package org.opsched.solver.search;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.primitive.Buckets;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** A first assignment as a partitioner would make it: equal parts with little cut between them. */
final class BalancedStart {
  /** Weights that mix computation and memory are scaled to this total. */
  private static final double TOTAL_WEIGHT = 1e12;

  private static final long WORK_PER_PASS = 30;

  private BalancedStart() {}

  /**
   * Coarsens until clusters are as large as a processor's share, and packs those. Where a graph
   * falls into such clusters this finds them all, while one wrong bisection among many spoils the
   * maximum.
   */
  static int[] agglomerated(Instance instance, Rng rng, Meter meter) {
    Rules rules = instance.rules();
    long share = instance.graph().totalCost / instance.processors();
    Coarsening.Caps caps =
        new Coarsening.Caps(0, share + share / 4, rules == null ? 0 : rules.meanCapacity);
    Hierarchy hierarchy =
        Hierarchy.coarsen(instance, null, instance.processors(), caps, rng, meter);
    Instance coarsest = hierarchy.level(hierarchy.depth());
    return hierarchy.toFinest(
            coarsest.evaluate(GreedyPacking.pack(coarsest, null)), hierarchy.depth())
        .processorOf;
  }

  /** Estimates the work of {@link #bisected} for each attempt. */
  static long work(Instance instance, int parts) {
    return WORK_PER_PASS
            * instance.graph().passWork()
            * (Integer.SIZE - Integer.numberOfLeadingZeros(parts - 1))
        + 1;
  }

  /**
   * Fills the strongest {@code parts} processors. The result respects pins and kinds, and no other
   * rule.
   */
  static int[] bisected(Instance instance, int parts, int attempts, Rng rng, Meter meter) {
    Rules rules = instance.rules();
    CompactGraph graph = instance.graph();
    int[] partOf;
    if (rules == null) {
      partOf =
          splitEachPhase(
              instance, graph, new Parts(instance, parts, instance::power), attempts, rng, meter);
    } else {
      // The fuller the memory, the more it counts for balance, and the less computation does.
      double capacity = (double) Math.max(1, rules.meanCapacity);
      double fill = Math.min(1, (double) Arrays.stream(rules.memory).sum() / capacity / parts);
      Parts targets =
          new Parts(
              instance,
              parts,
              k ->
                  (1 - fill * fill) * instance.power(k)
                      + fill * fill * (1 + (double) rules.capacity[k]) / (1 + capacity));
      partOf =
          splitEachPhase(
              instance,
              graph.withCosts(weights(graph, rules, fill)),
              targets,
              attempts,
              rng,
              meter);
      followPins(partOf, rules.pin, instance.machineClasses());
    }
    return GreedyPacking.mended(instance, partOf);
  }

  private static int[] splitEachPhase(
      Instance instance, CompactGraph graph, Parts targets, int attempts, Rng rng, Meter meter) {
    if (instance.phaseCount() == 1) {
      return RecursiveBisection.split(graph, targets, attempts, rng, meter);
    }
    int[] partOf = new int[graph.size];
    int[] indexOf = new int[graph.size];
    for (int[] members : Buckets.of(graph.size, instance.phaseCount(), instance::phaseAt)) {
      IntStream.range(0, members.length).forEach(at -> indexOf[members[at]] = at);
      int[] parts =
          RecursiveBisection.split(graph.induced(members, indexOf), targets, attempts, rng, meter);
      IntStream.range(0, members.length).forEach(at -> partOf[members[at]] = parts[at]);
    }
    return partOf;
  }

  private static long[] weights(CompactGraph graph, Rules rules, double fill) {
    double memory = (double) Arrays.stream(rules.memory).sum();
    if (memory == 0) {
      return graph.cost;
    }
    double perMemory = fill * fill * TOTAL_WEIGHT / memory;
    double perCost = (1 - fill * fill) * TOTAL_WEIGHT / (1 + (double) graph.totalCost);
    long[] weights = new long[graph.size];
    Arrays.setAll(
        weights,
        v -> (long) (perCost * (double) graph.cost[v] + perMemory * (double) rules.memory[v]));
    return weights;
  }

  /**
   * Exchanges equal machines so that a pinned vertex's part has its processor, and applies the
   * pins.
   */
  private static void followPins(int[] partOf, int[] pin, int[] classOf) {
    int[] processorOfPart = IntStream.range(0, classOf.length).toArray();
    int[] partOn = processorOfPart.clone();
    boolean[] settled = new boolean[classOf.length];
    for (int v = 0; v < pin.length; v++) {
      int now = processorOfPart[partOf[v]];
      if (pin[v] != Rules.FREE
          && !settled[now]
          && !settled[pin[v]]
          && classOf[now] == classOf[pin[v]]) {
        int displaced = partOn[pin[v]];
        processorOfPart[displaced] = now;
        partOn[now] = displaced;
        processorOfPart[partOf[v]] = pin[v];
        settled[pin[v]] = true;
      }
    }
    Arrays.setAll(partOf, v -> pin[v] == Rules.FREE ? processorOfPart[partOf[v]] : pin[v]);
  }
}
