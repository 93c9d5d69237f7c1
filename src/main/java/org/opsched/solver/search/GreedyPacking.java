package org.opsched.solver.search;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Buckets;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Sorting;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;

/**
 * Longest processing time first (Graham, 1969), made aware of edges and rules. Each vertex, by
 * falling load, goes where the load ends lowest; a processor that holds its neighbours gets credit
 * for the communication saved. The phases of one run are packed in turn. Costs O(m + n log n), and
 * up to O(np) where rules bind.
 */
public final class GreedyPacking {
  /** Where processors differ, this many are tried for each vertex, besides the likely ones. */
  private static final int SAMPLED = 32;

  private final Instance instance;
  private final CompactGraph graph;
  private final @Nullable Rules rules;
  private final int processors;
  private final int[] processorOf;

  /** Each processor's load, counting edges to unplaced vertices as cut. */
  private final long[] load;

  private final long[] memoryUsed;
  private final long[] tieTo;

  /** The last vertex that an apart group kept off each processor, plus 1. */
  private final int[] barredFor;

  /** A tournament over the processors: node 1 holds the least loaded. */
  private final int[] idlest;

  /** The processors by falling power; none if the idlest always finishes first. */
  private final int[] strongest;

  private int strongestEmpty;
  private int sampled;

  private GreedyPacking(Instance instance) {
    this.instance = instance;
    strongest = instance.hasEqualMachines() ? new int[0] : instance.strongestFirst();
    graph = instance.graph();
    rules = instance.rules();
    processors = instance.processors();
    processorOf = new int[graph.size];
    Arrays.fill(processorOf, Rules.FREE);
    load = new long[processors];
    memoryUsed = new long[processors];
    tieTo = new long[processors];
    barredFor = new int[processors];
    idlest = new int[2 * processors];
    clearLoads();
  }

  private void clearLoads() {
    Arrays.fill(load, 0);
    strongestEmpty = 0;
    for (int node = idlest.length - 1; node > 0; node--) {
      idlest[node] = node >= processors ? node - processors : idlest[2 * node];
    }
  }

  /**
   * Places every vertex. The result respects pins and kinds, and memory and apart groups where it
   * finds room.
   *
   * @param given a processor or {@link Rules#FREE} for each vertex, or null to place all freely
   */
  public static int[] pack(Instance instance, int @Nullable [] given) {
    GreedyPacking packing = new GreedyPacking(instance);
    for (int v = 0; v < instance.size(); v++) {
      int fixed = instance.pin(v) != Rules.FREE || given == null ? instance.pin(v) : given[v];
      if (fixed != Rules.FREE && instance.allows(v, fixed)) {
        packing.place(v, fixed);
      }
    }
    int[] urgent = Sorting.descending(packing.urgency());
    for (int[] ranks :
        Buckets.of(urgent.length, instance.phaseCount(), rank -> instance.phaseAt(urgent[rank]))) {
      for (int rank : ranks) {
        if (packing.processorOf[urgent[rank]] == Rules.FREE) {
          packing.place(urgent[rank], packing.choose(urgent[rank]));
        }
      }
      packing.clearLoads();
    }
    if (packing.rules != null && packing.rules.noIdle) {
      packing.fillIdleProcessors(urgent);
    }
    return packing.processorOf;
  }

  /** Returns an assignment as it is if it minds the kinds and no processor must be filled. */
  public static int[] mended(Instance instance, int[] assignment) {
    Rules rules = instance.rules();
    boolean allowed =
        IntStream.range(0, assignment.length).allMatch(v -> instance.allows(v, assignment[v]));
    return allowed && (rules == null || !rules.noIdle) ? assignment : pack(instance, assignment);
  }

  /** Each takes the least urgent vertex that it admits and that leaves another behind. */
  private void fillIdleProcessors(int[] urgent) {
    int[] occupants = new int[processors];
    Arrays.stream(processorOf).forEach(k -> occupants[k]++);
    IntList idle = new IntList();
    IntStream.range(0, processors).filter(k -> occupants[k] == 0).forEach(idle::add);
    Arrays.fill(barredFor, 0);
    for (int rank = urgent.length - 1; rank >= 0 && !idle.isEmpty(); rank--) {
      int v = urgent[rank];
      boolean spare = occupants[processorOf[v]] > 1 && instance.pin(v) == Rules.FREE;
      for (int at = 0; at < idle.size() && spare; at++) {
        if (admits(idle.get(at), v)) {
          occupants[processorOf[v]]--;
          processorOf[v] = idle.get(at);
          occupants[processorOf[v]]++;
          idle.swapRemove(at);
          spare = false;
        }
      }
    }
  }

  /** A vertex is as urgent as its load or its memory, each as a share of a processor's. */
  private long[] urgency() {
    Rules limits = rules;
    if (limits == null) {
      return graph.loadAlone;
    }
    double loadPerMemory =
        (double) Math.max(1, graph.totalCost / processors)
            / (double) Math.max(1, limits.meanCapacity);
    long[] urgency = new long[graph.size];
    Arrays.setAll(
        urgency,
        v -> Math.max(graph.loadAlone[v], (long) ((double) limits.memory[v] * loadPerMemory)));
    return urgency;
  }

  private void barProcessorsOfGroupMates(Rules limits, int v) {
    for (int group : limits.groupsOf[v]) {
      for (int mate : limits.apartGroups[group]) {
        if (processorOf[mate] != Rules.FREE) {
          barredFor[processorOf[mate]] = v + 1;
        }
      }
    }
  }

  private int choose(int v) {
    if (rules != null) {
      barProcessorsOfGroupMates(rules, v);
    }
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      if (processorOf[graph.head[arc]] != Rules.FREE) {
        tieTo[processorOf[graph.head[arc]]] += graph.arcCost[arc];
      }
    }
    int best = admits(idlest[1], v) ? idlest[1] : idlestThatAdmits(v);
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int processor = processorOf[graph.head[arc]];
      best = processor == Rules.FREE ? best : better(v, best, processor);
    }
    for (; strongestEmpty < strongest.length; strongestEmpty++) {
      if (load[strongest[strongestEmpty]] == 0) {
        best = better(v, best, strongest[strongestEmpty]);
        break;
      }
    }
    for (int tries = Math.min(SAMPLED, strongest.length); tries > 0; tries--) {
      sampled = (sampled + 1) % strongest.length;
      best = better(v, best, sampled);
    }
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      if (processorOf[graph.head[arc]] != Rules.FREE) {
        tieTo[processorOf[graph.head[arc]]] = 0;
      }
    }
    return best;
  }

  private int better(int v, int best, int other) {
    return score(v, other) < score(v, best) && admits(other, v) ? other : best;
  }

  private double score(int v, int processor) {
    return (double) load[processor]
        + instance.extraTime(v, processor)
        - 3.0 * (double) tieTo[processor];
  }

  /** Falls back on the processor of v's kinds with the most free memory. */
  private int idlestThatAdmits(int v) {
    int best = -1;
    int roomiest = -1;
    for (int processor = 0; processor < processors; processor++) {
      if (instance.allows(v, processor) && (roomiest < 0 || room(processor) > room(roomiest))) {
        roomiest = processor;
      }
      if ((best < 0 || load[processor] < load[best]) && admits(processor, v)) {
        best = processor;
      }
    }
    return best < 0 ? Math.max(0, roomiest) : best;
  }

  private long room(int processor) {
    return rules == null ? 0 : rules.capacity[processor] - memoryUsed[processor];
  }

  private boolean admits(int processor, int v) {
    return instance.allows(v, processor)
        && (rules == null || (rules.memory[v] <= room(processor) && barredFor[processor] != v + 1));
  }

  private void place(int v, int processor) {
    load[processor] += graph.loadAlone[v] + (long) instance.extraTime(v, processor);
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      load[processor] -= processorOf[graph.head[arc]] == processor ? 2 * graph.arcCost[arc] : 0;
    }
    processorOf[v] = processor;
    memoryUsed[processor] += rules == null ? 0 : rules.memory[v];
    for (int node = (processors + processor) / 2; node > 0; node /= 2) {
      int left = idlest[2 * node];
      int right = idlest[2 * node + 1];
      idlest[node] = load[left] <= load[right] ? left : right;
    }
  }
}
