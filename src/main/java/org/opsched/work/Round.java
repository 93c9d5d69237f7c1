package org.opsched.work;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import org.opsched.run.Budget;

/**
 * A fixed list of tasks, each with its own limit, that share no mutable state. Their results are
 * taken in the order of the list and on the calling thread, so they do not depend on who ran them.
 */
public final class Round {
  private static final int RANGE_SIZE = 1 << 16;

  private static final class Pool {
    static final Executor THREADS =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            job -> {
              Thread thread = new Thread(job, "opsched-search");
              thread.setDaemon(true);
              return thread;
            });
  }

  private record Task<T>(Meter meter, Function<Meter, T> body, CompletableFuture<T> result) {
    void run() {
      try {
        result.complete(body.apply(meter));
      } catch (RuntimeException | Error e) {
        result.completeExceptionally(e);
      }
    }
  }

  private final Meter meter;
  private final List<Task<?>> tasks = new ArrayList<>();
  private final List<Runnable> afterwards = new ArrayList<>();
  private final AtomicInteger next = new AtomicInteger();
  private long unreserved;

  public Round(Meter meter) {
    this.meter = meter;
    unreserved = meter.remaining();
  }

  /** Work on the indices from one up to, but without, another. */
  public interface Range {
    void run(int from, int to);
  }

  /** Shares a pass over some indices among the threads. A range writes only to its own. */
  public static void overRanges(Meter meter, int size, Range body) {
    if (size <= RANGE_SIZE) {
      body.run(0, size);
      return;
    }
    Round round = new Round(meter);
    for (int start = 0; start < size; start += RANGE_SIZE) {
      int from = start;
      round.add(
          0,
          unused -> {
            body.run(from, Math.min(size, from + RANGE_SIZE));
            return from;
          },
          done -> {});
    }
    round.run();
  }

  /** Returns the work that the meter allows beyond the limits of the tasks so far. */
  public long unreserved() {
    return unreserved;
  }

  /**
   * Adds a task that may spend {@code limit} steps, and what is then to be done with its result.
   */
  public <T> void add(long limit, Function<Meter, T> body, Consumer<T> then) {
    Task<T> task =
        new Task<>(meter.fork(Math.min(limit, unreserved)), body, new CompletableFuture<>());
    unreserved -= Math.min(limit, unreserved);
    tasks.add(task);
    afterwards.add(() -> then.accept(task.result.join()));
  }

  /** Adds a step that follows the results of the tasks so far. */
  public void then(Runnable step) {
    afterwards.add(step);
  }

  /** Runs the tasks, charges the meter for all of them, and takes their results. */
  public void run() {
    Budget budget = meter.budget();
    try {
      budget
          .executor()
          .ifPresent(executor -> tasks.forEach(task -> executor.execute(this::runNext)));
    } catch (RejectedExecutionException e) {
      // This thread takes what is left.
    }
    for (int helpers =
            budget.executor().isPresent() ? 0 : Math.min(tasks.size(), budget.threads()) - 1;
        helpers > 0;
        helpers--) {
      Pool.THREADS.execute(this::runAll);
    }
    runAll();
    try {
      // join() keeps the interrupt flag, which the helpers' meters are watching.
      CompletableFuture.allOf(tasks.stream().map(Task::result).toArray(CompletableFuture<?>[]::new))
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e;
    }
    tasks.forEach(task -> meter.spend(task.meter.spent()));
    afterwards.forEach(Runnable::run);
  }

  private void runAll() {
    while (next.get() < tasks.size()) {
      runNext();
    }
  }

  private void runNext() {
    int index = next.getAndIncrement();
    if (index < tasks.size()) {
      tasks.get(index).run();
    }
  }
}
