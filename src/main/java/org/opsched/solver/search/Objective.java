package org.opsched.solver.search;

import org.opsched.solver.compact.Solution;

/** What an anneal minimises. It owns the energy and the test for a new best. Immutable. */
interface Objective {
  boolean beats(Solution one, Solution other);

  /** Returns whether the search may stop at a feasible state with these two values. */
  boolean isMetBy(long responseTime, long untidiness);

  /** Returns the least load that keeps a state from beating a record of this response time. */
  long barrier(long record);

  /**
   * Returns what a state below the barrier must not raise if it is to be a record; 0 if nothing.
   */
  long untidiness(long totalLoad, int staying);

  /**
   * Starts the energy of one anneal. {@code heat} is 1 for a search from nothing, and less after.
   */
  Energy energy(Assignment placement, double heat, boolean finest);

  default boolean isMetBy(Solution solution) {
    return solution.feasible
        && isMetBy(solution.responseTime, untidiness(solution.totalLoad(), solution.staying));
  }
}
