package org.opsched.solver.compact;

import java.util.Arrays;

/** An evaluated assignment, which may break rules. Nobody writes to its arrays. */
public final class Solution {
  public final int[] processorOf;

  /** Each pipeline's phase; empty for a steady stream. */
  public final int[] phaseOf;

  public final long[] loads;
  public final long responseTime;
  public final boolean feasible;

  /** The operators on their previous processor, where the instance knows those. */
  public final int staying;

  Solution(
      int[] processorOf,
      int[] phaseOf,
      long[] loads,
      long responseTime,
      boolean feasible,
      int staying) {
    this.phaseOf = phaseOf;
    this.staying = staying;
    this.processorOf = processorOf;
    this.loads = loads;
    this.responseTime = responseTime;
    this.feasible = feasible;
  }

  public long totalLoad() {
    long total = 0;
    for (long load : loads) {
      total += load;
    }
    return total;
  }

  /** Returns whether this is feasible where the other is not, or else has a lower response time. */
  public boolean beats(Solution other) {
    return feasible != other.feasible ? feasible : responseTime < other.responseTime;
  }

  /** Returns the same schedule on the finer instance of a contraction. */
  public Solution expandedBy(Contraction contraction) {
    return new Solution(
        contraction.expand(processorOf), phaseOf, loads, responseTime, feasible, staying);
  }

  /** Returns the same schedule among more processors, of which it has those listed. */
  public Solution among(int processors, int[] used) {
    long[] all = new long[processors];
    for (int slot = 0; slot < used.length; slot++) {
      all[used[slot]] = loads[slot];
    }
    int[] renumbered = Arrays.stream(processorOf).map(slot -> used[slot]).toArray();
    return new Solution(renumbered, phaseOf, all, responseTime, feasible, staying);
  }

  /** Returns the better of the two; this one on a tie. */
  public Solution orBetter(Solution other) {
    return other.beats(this) ? other : this;
  }
}
