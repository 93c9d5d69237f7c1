package org.opsched.work;

import java.time.Duration;
import java.util.Optional;
import org.opsched.run.Budget;
import org.opsched.run.StopReason;

/** Divides one budget among several calls of a scheduler. */
public final class BudgetShares {
  private final Budget budget;
  private final Meter meter;

  public BudgetShares(Budget budget) {
    this.budget = budget;
    meter = Meter.start(budget, Long.MAX_VALUE);
  }

  /**
   * Takes an even share for one of {@code callsLeft} calls. Without limits each has its default. A
   * cap is not divided, as it is not there to be used up.
   */
  public Budget take(int callsLeft) {
    Budget share = meter.withTimeLeft(budget);
    if (budget.work().isPresent()) {
      long work = meter.remaining() / Math.max(1, callsLeft);
      meter.spend(work);
      share = share.withWork(work);
    }
    Optional<Duration> time = meter.remainingTime();
    return time.isPresent()
        ? share.withTimeLimit(time.get().dividedBy(Math.max(1, callsLeft)))
        : share;
  }

  /** Returns whether the time is up or the thread was interrupted. */
  public boolean isOver() {
    return meter.isCancelled();
  }

  public StopReason stopReason() {
    return meter.stopReason();
  }
}
