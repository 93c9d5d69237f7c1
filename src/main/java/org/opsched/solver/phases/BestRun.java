package org.opsched.solver.phases;

import org.opsched.graph.Schedule;
import org.opsched.solver.compact.Aim;
import org.opsched.work.Meter;

/** The best schedule of one run and the best bound that a search has so far. */
public final class BestRun<V> {
  private final Meter meter;
  private final Aim aim;
  private Schedule<V> schedule;

  public BestRun(Schedule<V> start, Aim aim, Meter meter) {
    this.meter = meter;
    this.aim = aim;
    schedule = start;
    report();
  }

  /** Returns the best schedule, with the best bound. */
  public Schedule<V> schedule() {
    return schedule;
  }

  public void offer(Schedule<V> other) {
    if (other.responseTime() < schedule.responseTime()) {
      schedule = other.withLowerBound(schedule.lowerBound());
      report();
    }
  }

  public void raise(long proven) {
    if (proven > schedule.lowerBound()) {
      schedule = schedule.withLowerBound(proven);
      report();
    }
  }

  /** Returns the least response time that is of no interest. */
  long cutoff() {
    return aim.capped(schedule.responseTime() - 1) + 1;
  }

  public boolean isSettled() {
    return aim.isSettledBy(schedule.responseTime(), schedule.lowerBound());
  }

  private void report() {
    meter.report(schedule.responseTime(), schedule.lowerBound());
  }
}
