package org.opsched.solver.compact;

/** The energy that an anneal gives to loads. */
public interface Pricing {
  /** Returns the term of one load of a steady stream. It is convex. */
  double of(double load);

  /**
   * Returns the energy of a run. It is linear in {@code smoothTime}, a stand-in for the time on all
   * processors together, and in {@code totalLoad}.
   */
  double ofRun(double time, double smoothTime, double totalLoad);

  /** Returns the power to which loads are raised in that stand-in. */
  double sharpness();
}
