package org.opsched.run;

/**
 * An answer to a minimisation, with what is proven about it. Code that compares or reports answers
 * can take a placement, a filter plan or a filter order alike.
 *
 * @param <N> the exact type of values: {@code Long} in placement, a fraction for filters
 */
public interface Result<N extends Number> {
  /** Returns what was minimised, such as the response time or the period. */
  N value();

  /** Returns a proven lower bound: no answer to the same problem has a lower value. */
  N bound();

  /**
   * Returns value / bound − 1, the most by which the value can exceed the optimum. It is 0 if the
   * two are equal, and otherwise infinite for the bound 0.
   */
  double gap();

  /** Returns {@link Status#OPTIMAL} if the value equals the bound, else {@link Status#FEASIBLE}. */
  Status status();

  /** Names the proof behind the bound: one of {@link Proofs}, or a caller's own. */
  default String proof() {
    return Proofs.GIVEN;
  }

  /** Returns why the search ended. */
  StopReason stopReason();
}
