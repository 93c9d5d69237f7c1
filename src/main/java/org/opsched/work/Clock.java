package org.opsched.work;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.opsched.run.Budget;

/**
 * A search's start, time limit and cap, in ns. A limit or cap that is not set is {@link #NEVER}.
 */
record Clock(long start, long limit, long cap) {
  private static final long NEVER = Long.MAX_VALUE;

  static Clock start(Budget budget) {
    return new Clock(System.nanoTime(), nanos(budget.timeLimit()), nanos(budget.timeCap()));
  }

  private static long nanos(Optional<Duration> time) {
    return time.map(TimeUnit.NANOSECONDS::convert).orElse(NEVER);
  }

  /** Returns a clock that runs out a share earlier. */
  Clock keeping(double share) {
    return new Clock(start, shortened(limit, share), shortened(cap, share));
  }

  private static long shortened(long time, double share) {
    return time == NEVER ? NEVER : (long) ((1 - share) * (double) time);
  }

  long elapsed() {
    return System.nanoTime() - start;
  }

  boolean isUp() {
    long end = Math.min(limit, cap);
    return end != NEVER && elapsed() >= end;
  }

  Optional<Duration> left(long end) {
    return end == NEVER
        ? Optional.empty()
        : Optional.of(Duration.ofNanos(Math.max(0, end - elapsed())));
  }
}
