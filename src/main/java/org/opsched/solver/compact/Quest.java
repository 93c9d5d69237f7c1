package org.opsched.solver.compact;

/** What an exhaustive search is looking for. */
public interface Quest {
  /** Returns the largest response time that is still worth finding or refuting. It never rises. */
  long wanted();

  /** Takes a complete assignment, which may fall short. */
  void offer(Solution solution);

  /** Returns whether the search may stop. */
  boolean isSettled();
}
