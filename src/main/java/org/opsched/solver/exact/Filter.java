package org.opsched.solver.exact;

/** Prunes {@link Domains} by something that the relaxation's loads do not show. */
public interface Filter {
  /**
   * Removes options that no completion within both limits uses; false if there is no completion.
   */
  boolean prune(long responseTime, long totalLoad);

  /** After {@link #prune}: lower is a more promising processor for an open v. */
  default double preference(int v, int processor, double otherwise) {
    return otherwise;
  }

  /** Returns the steps that a call takes. */
  long work();
}
