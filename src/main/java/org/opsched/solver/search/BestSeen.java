package org.opsched.solver.search;

import org.opsched.primitive.IntList;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Solution;

/** Remembers the best feasible state of an {@link Assignment}, at a cost that follows the moves. */
final class BestSeen {
  private final Assignment placement;
  private final Objective objective;
  private final int[] assignment;
  private final long[] recordLoads;
  private final IntList changed = new IntList();
  private final boolean[] isChanged;

  /** Marks the processors whose load rules out a record. */
  private final boolean[] blocking;

  private int[] phases = Instance.NO_PHASES;
  private int blockers;
  private long barrier;
  private long untidiness = Long.MAX_VALUE;
  private boolean found;
  private boolean met;

  BestSeen(Assignment placement, Objective objective) {
    this.objective = objective;
    this.placement = placement;
    assignment = placement.processorOf.clone();
    recordLoads = new long[placement.load.length];
    isChanged = new boolean[assignment.length];
    blocking = new boolean[placement.load.length];
    setBarrier(Instance.INFEASIBLE);
    update();
  }

  /** Notes that v has left processor {@code from}. */
  void moved(int v, int from) {
    if (!isChanged[v]) {
      isChanged[v] = true;
      changed.add(v);
    }
    recheck(from);
    recheck(placement.processorOf[v]);
  }

  private void recheck(int processor) {
    boolean blocks = placement.load[processor] >= barrier;
    blockers += (blocks ? 1 : 0) - (blocking[processor] ? 1 : 0);
    blocking[processor] = blocks;
  }

  /** Takes the current state if it is a new record; returns the steps taken. */
  int update() {
    Ledger loads = placement.loads;
    for (int other; loads != null && (other = loads.nextChanged()) >= 0; ) {
      recheck(other);
    }
    if (blockers > 0 || !placement.isFeasible()) {
      return 0;
    }
    long now = objective.untidiness(placement.totalLoad, placement.staying());
    if (now > untidiness) {
      return 0;
    }
    while (!changed.isEmpty()) {
      int v = changed.removeLast();
      isChanged[v] = false;
      assignment[v] = placement.processorOf[v];
    }
    System.arraycopy(placement.load, 0, recordLoads, 0, recordLoads.length);
    phases = placement.phases();
    found = true;
    untidiness = now;
    long responseTime = placement.responseTime();
    met = objective.isMetBy(responseTime, now);
    setBarrier(responseTime);
    return blocking.length;
  }

  private void setBarrier(long record) {
    barrier = objective.barrier(record);
    for (int processor = 0; processor < blocking.length; processor++) {
      recheck(processor);
    }
  }

  /** Returns whether the record is good enough to stop. */
  boolean meetsObjective() {
    return met;
  }

  /** Evaluates the record, or the current state if there is none. */
  Solution solution() {
    if (found && placement.loads == null) {
      return placement.instance.withLoads(assignment, recordLoads);
    }
    return placement
        .instance
        .inPhases(found ? phases : placement.phases())
        .evaluate(found ? assignment : placement.processorOf.clone());
  }
}
