package org.opsched.solver.compact;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/** An exhaustive search that can be paused and resumed, and whose target may fall in between. */
public abstract class Enumerator {
  /** The largest response time that is looked for. */
  protected long target;

  /** The largest sum of loads that is. */
  protected final long totalLoad;

  protected Enumerator(long target, long totalLoad) {
    this.target = target;
    this.totalLoad = totalLoad;
  }

  /** Searches on; returns true once it has offered all that the quest wants. */
  public abstract boolean explore(Quest quest, Meter meter);

  /**
   * Searches on, offering what it finds. Returns true once it has searched everything, having then
   * raised the incumbent's bound to past its target or to the best value.
   */
  public final boolean advance(Incumbent incumbent, Meter meter) {
    boolean finished = explore(incumbent, meter);
    if (finished) {
      incumbent.raise(
          Math.min(incumbent.value(), Longs.saturatedSum(target, 1)), Proofs.BRANCH_AND_BOUND);
    }
    return finished;
  }

  /** Returns a schedule within both limits; null if there is none, or the meter ends first. */
  public final @Nullable Solution findFirst(Meter meter) {
    FirstWithin first = new FirstWithin();
    explore(first, meter);
    return first.found;
  }

  private final class FirstWithin implements Quest {
    @Nullable Solution found;

    @Override
    public long wanted() {
      return target;
    }

    @Override
    public void offer(Solution solution) {
      if (solution.feasible
          && solution.responseTime <= target
          && solution.totalLoad() <= totalLoad) {
        found = solution;
      }
    }

    @Override
    public boolean isSettled() {
      return found != null;
    }
  }
}
