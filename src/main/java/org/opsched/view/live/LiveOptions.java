package org.opsched.view.live;

import org.opsched.InvalidInputException;
import org.opsched.view.plan.Statistics;

/**
 * How a {@link LiveView} plans and what it checks. No option alters the result of valid changes.
 * Immutable.
 */
public final class LiveOptions {
  private static final LiveOptions DEFAULTS =
      new LiveOptions(512L << 20, Statistics.standard(), false);

  private final long memoryLimit;
  private final Statistics statistics;
  private final boolean trustedRows;

  private LiveOptions(long memoryLimit, Statistics statistics, boolean trustedRows) {
    this.trustedRows = trustedRows;
    this.memoryLimit = memoryLimit;
    this.statistics = statistics;
  }

  /** Returns the defaults: 512 MiB, statistics from the data alone, and every row checked. */
  public static LiveOptions standard() {
    return DEFAULTS;
  }

  /**
   * Sets the bytes past which no join is stored for the sake of speed. What the view needs of each
   * table, and its result, count towards the limit but are kept even if they pass it.
   */
  public LiveOptions withMemoryLimit(long bytes) {
    if (bytes < 0) {
      throw new InvalidInputException("the memory limit must be at least 0, not " + bytes);
    }
    return new LiveOptions(bytes, statistics, trustedRows);
  }

  /**
   * Sets update rates, and the sizes that tables will reach. A table of rate 0 can be loaded, but
   * gets no trigger and refuses changes. Unless some rate is above 0, tables are taken to change in
   * proportion to their sizes.
   */
  public LiveOptions withStatistics(Statistics statistics) {
    return new LiveOptions(memoryLimit, statistics, trustedRows);
  }

  /**
   * Sets whether rows are known to be valid. Then no rows or keys are kept, and only the columns
   * that the query reads are checked against their types, which saves time and memory. A row that
   * breaks a key is counted like any other, and an {@link Edit} must give the whole old row. The
   * deletion of a row that is not there is refused only if the stored sums show it; no count falls
   * below 0.
   */
  public LiveOptions withTrustedRows(boolean trusted) {
    return new LiveOptions(memoryLimit, statistics, trusted);
  }

  /** Returns whether rows are known to be valid. */
  public boolean trustedRows() {
    return trustedRows;
  }

  /** Returns the limit in bytes. */
  public long memoryLimit() {
    return memoryLimit;
  }

  /** Returns the statistics that were given. */
  public Statistics statistics() {
    return statistics;
  }
}
