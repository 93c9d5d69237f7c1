package org.opsched.solver.search;

import org.opsched.solver.compact.Instance;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** One task of the search: its goal, about how much work it is to take, and its own chance. */
public record Attempt(Goal goal, long work, Rng rng, Meter meter) {
  public Instance instance() {
    return goal.instance();
  }

  /** Returns the same attempt on another form of the instance. */
  public Attempt on(Instance other) {
    return new Attempt(goal.on(other), work, rng, meter);
  }

  public Attempt withWork(long other) {
    return new Attempt(goal, other, rng, meter);
  }

  public Multilevel multilevel() {
    return new Multilevel(goal, rng, meter);
  }
}
