package org.opsched.solver.search;

import java.util.Arrays;
import org.opsched.primitive.IndexedHeap;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * Looks only for an assignment that keeps the rules, whatever its loads. The vertex with the most
 * placed rivals goes next, as in Brélaz's colouring (CACM 22, 1979), and among those the largest;
 * it takes the fullest processor that admits it, as in best fit decreasing. Apart pairs that form a
 * bipartite graph are always kept, if memory and pins allow. Costs O(np) and the sizes of the apart
 * groups squared.
 */
final class TightPacking {
  private TightPacking() {}

  /** What cannot be placed, or is left when the meter ends, goes to {@link GreedyPacking}. */
  static int[] pack(Instance instance, Meter meter) {
    Rules rules = instance.rules();
    if (rules == null) {
      return GreedyPacking.pack(instance, null);
    }
    int[] processorOf = new int[instance.size()];
    Arrays.fill(processorOf, Rules.FREE);
    long[] room = rules.capacity.clone();
    int[] barredFor = new int[instance.processors()];
    double[] urgency = new double[instance.size()];
    IndexedHeap waiting = new IndexedHeap(instance.size());
    for (int v = 0; v < urgency.length; v++) {
      urgency[v] =
          rules.pin[v] != Rules.FREE
              ? Double.POSITIVE_INFINITY
              : (double) rules.memory[v] / (1 + (double) rules.meanCapacity);
      if (!rules.isUnbound(v)) {
        waiting.put(v, urgency[v]);
      }
    }
    while (!waiting.isEmpty() && meter.spend(20 + room.length)) {
      int v = waiting.pop();
      for (int group : rules.groupsOf[v]) {
        for (int rival : rules.apartGroups[group]) {
          if (processorOf[rival] != Rules.FREE) {
            barredFor[processorOf[rival]] = v + 1;
          } else if (waiting.contains(rival)) {
            waiting.put(rival, ++urgency[rival]);
          }
        }
      }
      meter.spend(8L * rules.clashWork(v));
      int best = rules.pin[v];
      for (int k = 0; k < room.length && rules.pin[v] == Rules.FREE; k++) {
        if (barredFor[k] != v + 1
            && instance.allows(v, k)
            && rules.memory[v] <= room[k]
            && (best == Rules.FREE || room[k] < room[best])) {
          best = k;
        }
      }
      if (best != Rules.FREE) {
        processorOf[v] = best;
        room[best] -= rules.memory[v];
      }
    }
    return GreedyPacking.pack(instance, processorOf);
  }
}
