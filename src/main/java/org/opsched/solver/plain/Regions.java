package org.opsched.solver.plain;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Sorting;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.Multilevel;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Splits a schedule into groups of processors that can be improved independently: whatever happens
 * inside a group, the edges that leave it stay cut, so no other processor's load changes.
 */
final class Regions {
  private final PlainInstance instance;
  private final Solution solution;
  private final int[][] members;
  private final boolean[] taken;
  private final int[] indexOf;
  private final int[] slotOf;
  private final int[] byFallingLoad;
  private int busiestFree;
  private int idlestFree;

  /** There must be no move limit, which would tie the groups together. */
  Regions(PlainInstance instance, Solution solution) {
    this.instance = instance;
    this.solution = solution;
    int processors = instance.processors();
    int[] count = new int[processors];
    for (int processor : solution.processorOf) {
      count[processor]++;
    }
    members = new int[processors][];
    Arrays.setAll(members, processor -> new int[count[processor]]);
    for (int v = instance.size() - 1; v >= 0; v--) {
      members[solution.processorOf[v]][--count[solution.processorOf[v]]] = v;
    }
    taken = new boolean[processors];
    indexOf = new int[instance.size()];
    slotOf = new int[processors];
    byFallingLoad = Sorting.descending(solution.loads);
    idlestFree = processors - 1;
  }

  /**
   * Takes the busiest free processor, the idlest, and others that these talk to, up to {@code size}
   * in all; null if none is free.
   */
  @Nullable Region next(int size, Rng rng) {
    while (busiestFree < taken.length && taken[byFallingLoad[busiestFree]]) {
      busiestFree++;
    }
    if (busiestFree == taken.length) {
      return null;
    }
    IntList processors = new IntList();
    take(byFallingLoad[busiestFree], processors);
    while (processors.size() < size && busiestFree < idlestFree) {
      int neighbour =
          processors.size() == 1 && rng.nextInt(2) == 0 ? -1 : freeNeighbour(processors, rng);
      int stranger =
          byFallingLoad[
              rng.nextInt(2) == 0
                  ? idlestFree
                  : busiestFree + rng.nextInt(idlestFree - busiestFree)];
      take(neighbour >= 0 ? neighbour : stranger, processors);
      while (idlestFree > busiestFree && taken[byFallingLoad[idlestFree]]) {
        idlestFree--;
      }
    }
    int[] chosen = processors.toArray();
    int[] vertices =
        Arrays.stream(chosen).flatMap(processor -> Arrays.stream(members[processor])).toArray();
    for (int index = 0; index < vertices.length; index++) {
      indexOf[vertices[index]] = index;
    }
    return new Region(chosen, vertices);
  }

  private void take(int processor, IntList processors) {
    if (!taken[processor]) {
      taken[processor] = true;
      slotOf[processor] = processors.size();
      processors.add(processor);
    }
  }

  /** Samples edges for one that leads to a free processor; -1 if it finds none. */
  private int freeNeighbour(IntList processors, Rng rng) {
    CompactGraph graph = instance.graph();
    for (int attempt = 64 + 2 * instance.size() / taken.length; attempt > 0; attempt--) {
      int[] pool = members[processors.get(rng.nextInt(processors.size()))];
      int v = pool.length == 0 ? -1 : pool[rng.nextInt(pool.length)];
      if (v >= 0 && graph.degree(v) > 0) {
        int processor =
            solution.processorOf[graph.head[graph.firstArc[v] + rng.nextInt(graph.degree(v))]];
        if (!taken[processor]) {
          return processor;
        }
      }
    }
    return -1;
  }

  /** Some processors with their vertices. Different regions may be solved on different threads. */
  final class Region {
    private final int[] processors;
    private final int[] vertices;

    private Region(int[] processors, int[] vertices) {
      this.processors = processors;
      this.vertices = vertices;
    }

    int size() {
      return vertices.length;
    }

    /**
     * Solves the region afresh or from where it is, and writes it to {@code result} if no worse.
     */
    boolean improve(Attempt attempt, boolean afresh, double heat, int[] result) {
      Goal goal = attempt.goal();
      Meter meter = attempt.meter();
      long work = attempt.work();
      if (meter.exhausted()) {
        return false;
      }
      Instance part = instance.isolate(vertices, indexOf, processors, slotOf);
      meter.spend(4 * part.graph().passWork());
      Solution before =
          part.evaluate(
              Arrays.stream(vertices).map(v -> slotOf[solution.processorOf[v]]).toArray());
      long average = Longs.ceilDiv(part.graph().totalCost, processors.length);
      long bound =
          Math.min(
              goal.bound(),
              Math.max(average, before.responseTime - (solution.responseTime - goal.bound())));
      Multilevel search = new Multilevel(new Goal(part, bound, average), attempt.rng(), meter);
      Solution after =
          afresh
              ? search.construct(work)
              : search.improve(before.processorOf, before.processorOf, work, heat);
      if (before.beats(after)) {
        return false;
      }
      for (int index = 0; index < vertices.length; index++) {
        result[vertices[index]] = processors[after.processorOf[index]];
      }
      return true;
    }
  }
}
