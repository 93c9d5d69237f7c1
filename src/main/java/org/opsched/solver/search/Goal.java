package org.opsched.solver.search;

import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;

/**
 * What a search task aims at.
 *
 * @param instance the problem
 * @param bound an estimate from below of the response time, which scales clusters and temperatures
 * @param goodEnough a response time at which the task may stop
 */
public record Goal(Instance instance, long bound, long goodEnough) {
  public static Goal of(Incumbent incumbent) {
    return new Goal(incumbent.instance, incumbent.bound(), incumbent.goodEnough());
  }

  public Goal on(Instance other) {
    return new Goal(other, bound, goodEnough);
  }
}
