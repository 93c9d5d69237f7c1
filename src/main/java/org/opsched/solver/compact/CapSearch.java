package org.opsched.solver.compact;

/**
 * Looks for the least cap on loads that its own consequence does not refute. The consequence bounds
 * the response time of the schedules within the cap, and so also of those within any lower one.
 */
public final class CapSearch {
  private long low;
  private long high;
  private long cap;

  /** Searches between a proven bound and a reached value. */
  public CapSearch(long known, long reached) {
    low = known;
    high = reached;
    cap = known;
  }

  /** Returns the proven bound. */
  public long bound() {
    return low;
  }

  /** Returns the cap to try next. */
  public long cap() {
    return cap;
  }

  public boolean isWithin(long tolerance) {
    return high - low <= tolerance;
  }

  /** Takes a bound and a value that were found elsewhere. */
  public void narrow(long known, long reached) {
    low = Math.max(low, known);
    high = Math.min(high, reached);
    cap = Math.max(low, Math.min(cap, high - 1));
  }

  /** Takes the least response time that schedules within {@link #cap} can have. */
  public void learn(long consequence) {
    if (consequence > cap) {
      low = cap + 1;
      high = Math.min(high, consequence);
      cap = high - 1 - (high - low) / 4;
    } else {
      low = Math.max(low, consequence);
      high = cap;
      cap = low + (high - low) / 4;
    }
  }
}
