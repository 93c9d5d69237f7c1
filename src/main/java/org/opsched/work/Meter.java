package org.opsched.work;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.run.Budget;
import org.opsched.run.Progress;
import org.opsched.run.StopReason;

/**
 * Counts a search's work against its {@link Budget}, and watches the clock and the interrupt flag.
 * One step stands for a few nanoseconds. A meter belongs to one thread at a time.
 */
public final class Meter {
  private static final long STEPS_BETWEEN_POLLS = 20_000;
  private static final long NANOS_PER_STEP = 5;

  private final Budget budget;
  private final Thread caller;
  private final Clock clock;
  private final long limit;
  private final @Nullable Meter parent;
  private long spent;
  private long nextPoll;
  private @Nullable StopReason stop;

  private Meter(Budget budget, Thread caller, Clock clock, long limit, @Nullable Meter parent) {
    this.budget = budget;
    this.caller = caller;
    this.clock = clock;
    this.limit = limit;
    this.parent = parent;
  }

  /** Starts the clock. {@code defaultWork} applies when the budget limits neither work nor time. */
  public static Meter start(Budget budget, long defaultWork) {
    long work = budget.work().orElse(budget.timeLimit().isPresent() ? Long.MAX_VALUE : defaultWork);
    return new Meter(budget, Thread.currentThread(), Clock.start(budget), work, null);
  }

  /** Returns a meter that only an interrupt stops. */
  public static Meter unlimited() {
    return start(Budget.standard(), Long.MAX_VALUE);
  }

  /** Returns a meter for a phase of at most {@code steps}, whose work this meter also counts. */
  public Meter slice(long steps) {
    return new Meter(budget, caller, clock, Math.min(steps, remaining()), this);
  }

  /** Returns a meter like {@link #slice} that leaves a share of this one's work and time unused. */
  public Meter keeping(double share) {
    long steps =
        budget.work().isPresent() ? (long) ((1 - share) * (double) remaining()) : remaining();
    return new Meter(budget, caller, clock.keeping(share), steps, this);
  }

  /**
   * Returns a {@link #slice} for another problem, to which the listener and the gap do not apply.
   */
  public Meter forPart(long steps) {
    Budget quiet = budget.withListener(progress -> {}).withTargetGap(0);
    return new Meter(quiet, caller, clock, Math.min(steps, remaining()), this);
  }

  /** Returns a meter for another thread. The owner adds its {@link #spent} here afterwards. */
  public Meter fork(long steps) {
    return new Meter(budget, caller, clock, steps, null);
  }

  /** Counts work, and returns whether the search may go on. */
  public boolean spend(long steps) {
    for (Meter meter = this; meter != null; meter = meter.parent) {
      meter.spent += steps;
    }
    if (stop == null) {
      if (spent >= limit) {
        stop = StopReason.WORK_LIMIT;
      } else if (spent >= nextPoll) {
        poll();
      }
    }
    return stop == null;
  }

  /** Returns whether the search must end. Reads the clock, so it is not for inner loops. */
  public boolean exhausted() {
    nextPoll = 0;
    return !spend(0);
  }

  /** Returns whether the time is up or the caller was interrupted, whatever work is left. */
  public boolean isCancelled() {
    return caller.isInterrupted() || clock.isUp();
  }

  private void poll() {
    nextPoll = spent + STEPS_BETWEEN_POLLS;
    if (isCancelled()) {
      stop = caller.isInterrupted() ? StopReason.INTERRUPTED : StopReason.TIME_LIMIT;
    }
  }

  /** Returns the limit that was hit, or {@link StopReason#COMPLETED} if none was. */
  public StopReason stopReason() {
    exhausted();
    return stop == null ? StopReason.COMPLETED : stop;
  }

  /** Returns the work counted so far. */
  public long spent() {
    return spent;
  }

  /** Returns the work left, which is vast under a time limit alone. */
  public long remaining() {
    return Math.max(0, limit - spent);
  }

  /** Estimates the work that the budget still allows, for sizing phases. */
  public long expectedWork() {
    return Math.min(
        remaining(),
        remainingTime().map(time -> time.toNanos() / NANOS_PER_STEP).orElse(Long.MAX_VALUE));
  }

  /** Returns what is left of the time limit, if there is one. A search may plan to use it all. */
  public Optional<Duration> remainingTime() {
    return clock.left(clock.limit());
  }

  /** Returns the time until the limit or the cap ends the search, if there is either. */
  public Optional<Duration> timeUntilStop() {
    return clock.left(Math.min(clock.limit(), clock.cap()));
  }

  /** Returns whether the clock is likely to allow so many more steps, whatever work is left. */
  public boolean hasTimeFor(long steps) {
    return timeUntilStop().map(time -> time.toNanos() / NANOS_PER_STEP >= steps).orElse(true);
  }

  /** Returns a budget for another solver, with what is left here of the time limit and the cap. */
  public Budget withTimeLeft(Budget other) {
    Budget capped = clock.left(clock.cap()).map(other::withTimeCap).orElse(other);
    return remainingTime().map(capped::withTimeLimit).orElse(capped);
  }

  /** Returns which limit stopped another solver that was given {@link #withTimeLeft}. */
  public StopReason bindingLimit() {
    return remainingTime().isPresent() || clock.isUp()
        ? StopReason.TIME_LIMIT
        : StopReason.WORK_LIMIT;
  }

  /** Returns the budget being counted. */
  public Budget budget() {
    return budget;
  }

  /** Tells the budget's listener of an improvement. Only the calling thread may do so. */
  public void report(Number value, Number lowerBound) {
    Meter root = this;
    while (root.parent != null) {
      root = root.parent;
    }
    Duration elapsed = Duration.ofNanos(clock.elapsed());
    budget.listener().accept(Progress.of(value, lowerBound, root.spent, elapsed));
  }
}
