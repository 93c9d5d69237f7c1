package org.opsched.solver.search;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.Rules;

/**
 * How far a {@link Assignment} is from its capacities, apart groups, order and move limit. The
 * search pays for breaches in its objective, so it can cross infeasible ground. One unit is one
 * clash, one arc that runs backwards, one move too many, one processor that must not be idle, or an
 * overflow by a typical vertex's memory.
 */
final class RuleLedger {
  /** Even the smallest overflow costs this much, or the search would not bother to end it. */
  private static final double OVERFLOW_FLOOR = 0.25;

  final Rules rules;
  private final int[] processorOf;
  private final long[] memoryUsed;
  private final double unitsPerMemory;
  private int overfull;
  private long clashes;

  final @Nullable StageOrder stages;

  /** The vertices on each processor, and how many have none though they must. */
  private final int[] occupants;

  private int idle;

  /** The operators on their previous processor. */
  int staying;

  RuleLedger(Rules rules, int[] processorOf, int processors) {
    this.rules = rules;
    this.processorOf = processorOf;
    memoryUsed = new long[processors];
    occupants = new int[processors];
    for (int v = 0; v < processorOf.length; v++) {
      memoryUsed[processorOf[v]] += rules.memory[v];
      occupants[processorOf[v]]++;
      staying += rules.staying(v, processorOf[v]);
    }
    clashes = rules.clashingPairs(processorOf, processors);
    stages = rules.order == null ? null : new StageOrder(rules.order, processorOf, processors);
    unitsPerMemory = 1 / rules.typicalMemory;
    for (int processor = 0; processor < processors; processor++) {
      overfull += overflows(processor);
      idle += rules.noIdle && occupants[processor] == 0 ? 1 : 0;
    }
  }

  boolean isClean() {
    return overfull == 0
        && clashes == 0
        && disorder() == 0
        && idle == 0
        && staying >= rules.minStaying;
  }

  /** Returns all breaches together, in units. */
  double breach() {
    double units = (double) (clashes + disorder() + idle) + Math.max(0, rules.minStaying - staying);
    for (int processor = 0; processor < memoryUsed.length; processor++) {
      units += overflow(processor, 0);
    }
    return units;
  }

  /** Lists the vertices that clash or are on an overfull processor; returns the steps taken. */
  long listOffenders(IntList[] members, IntList offenders) {
    offenders.clear();
    for (int processor = 0; processor < members.length && overfull > 0; processor++) {
      for (int at = 0; at < members[processor].size() && overflows(processor) > 0; at++) {
        offenders.add(members[processor].get(at));
      }
    }
    long steps = clashes == 0 ? 0 : rules.listClashing(processorOf, members.length, offenders);
    return steps + members.length + offenders.size();
  }

  void beforeMove(int v, int to) {
    int from = processorOf[v];
    overfull -= overflows(from) + overflows(to);
    memoryUsed[from] -= rules.memory[v];
    memoryUsed[to] += rules.memory[v];
    overfull += overflows(from) + overflows(to);
    idle += idleChange(from, to, 1);
    occupants[from]--;
    occupants[to]++;
    clashes += clashChange(v, to);
    if (stages != null) {
      stages.beforeMove(v, to);
    }
    staying += stayingChange(v, to);
  }

  /** Returns the change in idle processors when so many vertices change processor. */
  int idleChange(int from, int to, int vertices) {
    return rules.noIdle ? (occupants[from] == vertices ? 1 : 0) - (occupants[to] == 0 ? 1 : 0) : 0;
  }

  int clashChange(int v, int to) {
    return rules.groupsOf[v].length == 0
        ? 0
        : rules.clashes(v, to, processorOf) - rules.clashes(v, processorOf[v], processorOf);
  }

  int disorderChange(int v, int to) {
    return stages == null ? 0 : stages.change(v, to);
  }

  private long disorder() {
    return stages == null ? 0 : stages.disorder;
  }

  int stayingChange(int v, int to) {
    return rules.hasHomes ? rules.staying(v, to) - rules.staying(v, processorOf[v]) : 0;
  }

  /** Returns the change in overflow when some memory changes processor. */
  double overflowChange(int from, int to, long memory) {
    return overflow(from, -memory) - overflow(from, 0) + overflow(to, memory) - overflow(to, 0);
  }

  /** Returns the change in excess moves when {@code change} more operators are at home. */
  int excessMovesChange(int change) {
    return Math.max(0, rules.minStaying - staying - change)
        - Math.max(0, rules.minStaying - staying);
  }

  private double overflow(int processor, long added) {
    long excess = memoryUsed[processor] + added - rules.capacity[processor];
    return excess <= 0 ? 0 : OVERFLOW_FLOOR + (double) excess * unitsPerMemory;
  }

  private int overflows(int processor) {
    return memoryUsed[processor] > rules.capacity[processor] ? 1 : 0;
  }
}
