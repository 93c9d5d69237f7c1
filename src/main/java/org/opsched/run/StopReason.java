package org.opsched.run;

/** Why a search ended. */
public enum StopReason {
  /** The answer met its lower bound. */
  PROVED_OPTIMAL,
  /** Nothing meets the constraints. */
  PROVED_INFEASIBLE,
  /** The answer is proven to lie within the requested gap or epsilon. */
  GAP_REACHED,
  /** The algorithm ran all its steps; more budget would not change its answer. */
  COMPLETED,
  /** The work budget was spent. */
  WORK_LIMIT,
  /** The time limit, or the cap on time, passed. */
  TIME_LIMIT,
  /** The algorithm reached its memory cap. */
  MEMORY_LIMIT,
  /** The calling thread was interrupted. Its interrupt flag is still set. */
  INTERRUPTED
}
