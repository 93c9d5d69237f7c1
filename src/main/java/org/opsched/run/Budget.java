package org.opsched.run;

import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/**
 * How much a search may spend. Immutable.
 *
 * <p>With no limit set, each solver spends its own default amount of work. Work is counted in steps
 * of a few nanoseconds, never read from a clock, so the same input, work and seed give the same
 * answer on any machine and with any number of threads. A time limit replaces the default work, and
 * gives up that repeatability. A {@link #withTimeCap cap} only cuts a search short. Interrupting
 * the calling thread ends any search with its best answer.
 */
public final class Budget {
  private static final int MAX_THREADS = 1024;
  private static final Budget STANDARD = new Budget(-1, null, null, 0, 0, 1, null, progress -> {});

  private final long work;
  private final @Nullable Duration timeLimit;
  private final @Nullable Duration timeCap;
  private final long seed;
  private final double targetGap;
  private final int threads;
  private final @Nullable Executor executor;
  private final Consumer<? super Progress> listener;

  private Budget(
      long work,
      @Nullable Duration timeLimit,
      @Nullable Duration timeCap,
      long seed,
      double targetGap,
      int threads,
      @Nullable Executor executor,
      Consumer<? super Progress> listener) {
    this.executor = executor;
    this.work = work;
    this.timeLimit = timeLimit;
    this.timeCap = timeCap;
    this.seed = seed;
    this.targetGap = targetGap;
    this.threads = threads;
    this.listener = listener;
  }

  /** Returns the solver's default work, with seed 0, no target gap and one thread. */
  public static Budget standard() {
    return STANDARD;
  }

  /** Returns the standard budget with a limit on work. */
  public static Budget ofWork(long steps) {
    return STANDARD.withWork(steps);
  }

  /** Returns the standard budget with a limit on time. */
  public static Budget ofTime(Duration limit) {
    return STANDARD.withTimeLimit(limit);
  }

  /** Limits the work. Even at 0 a solver builds one answer. */
  public Budget withWork(long steps) {
    if (steps < 0) {
      throw new InvalidInputException("the work limit must be 0 or more, not " + steps);
    }
    return new Budget(steps, timeLimit, timeCap, seed, targetGap, threads, executor, listener);
  }

  /**
   * Searches for this long in place of the default work, unless the answer is proven sooner. Even
   * at 0 a solver builds one answer.
   */
  public Budget withTimeLimit(Duration limit) {
    if (limit.isNegative()) {
      throw new InvalidInputException("the time limit must be 0 or more, not " + limit);
    }
    return new Budget(work, limit, timeCap, seed, targetGap, threads, executor, listener);
  }

  /**
   * Ends the search by this time, and adds no effort: one that ends well before the cap gives the
   * same answer as without it. Even at 0 a solver builds one answer.
   */
  public Budget withTimeCap(Duration cap) {
    if (cap.isNegative()) {
      throw new InvalidInputException("the time cap must be 0 or more, not " + cap);
    }
    return new Budget(work, timeLimit, cap, seed, targetGap, threads, executor, listener);
  }

  /** Sets the seed of all random choices. */
  public Budget withSeed(long seed) {
    return new Budget(work, timeLimit, timeCap, seed, targetGap, threads, executor, listener);
  }

  /** Stops the search once value ≤ (1 + gap) · lower bound. */
  public Budget withTargetGap(double gap) {
    if (!Double.isFinite(gap) || gap < 0) {
      throw new InvalidInputException("the target gap must be 0 or more, not " + gap);
    }
    return new Budget(work, timeLimit, timeCap, seed, gap, threads, executor, listener);
  }

  /**
   * Lets the search use this many threads, the caller's included. They come from one pool of daemon
   * threads, which end after a second without work.
   */
  public Budget withThreads(int threads) {
    if (threads < 1 || threads > MAX_THREADS) {
      throw new InvalidInputException(
          "threads must be from 1 to " + MAX_THREADS + ", not " + threads);
    }
    return new Budget(work, timeLimit, timeCap, seed, targetGap, threads, executor, listener);
  }

  /**
   * Hands the search's tasks to the caller's executor, in place of {@link #withThreads threads} of
   * the library's. The calling thread runs those that the executor rejects or has not yet started,
   * so a busy executor cannot block the search.
   */
  public Budget withExecutor(Executor executor) {
    return new Budget(
        work,
        timeLimit,
        timeCap,
        seed,
        targetGap,
        threads,
        Objects.requireNonNull(executor),
        listener);
  }

  /** Reports improvements to {@code listener}, on the calling thread. */
  public Budget withListener(Consumer<? super Progress> listener) {
    return new Budget(
        work,
        timeLimit,
        timeCap,
        seed,
        targetGap,
        threads,
        executor,
        Objects.requireNonNull(listener));
  }

  /** Returns the work limit, if one was set. */
  public OptionalLong work() {
    return work < 0 ? OptionalLong.empty() : OptionalLong.of(work);
  }

  /** Returns the time limit, if one was set. */
  public Optional<Duration> timeLimit() {
    return Optional.ofNullable(timeLimit);
  }

  /** Returns the time cap, if one was set. */
  public Optional<Duration> timeCap() {
    return Optional.ofNullable(timeCap);
  }

  /** Returns the seed. */
  public long seed() {
    return seed;
  }

  /** Returns the gap at which the search may stop. */
  public double targetGap() {
    return targetGap;
  }

  /** Returns the number of threads allowed. */
  public int threads() {
    return threads;
  }

  /** Returns the caller's executor, if one was given. */
  public Optional<Executor> executor() {
    return Optional.ofNullable(executor);
  }

  /** Returns the progress listener; the default one does nothing. */
  public Consumer<? super Progress> listener() {
    return listener;
  }
}
