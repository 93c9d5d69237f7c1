package org.opsched.benchmarks.flink;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Two runs, on two clusters, that have the cores in turn.
 *
 * <p>A core of a shared host changes its speed by half for seconds at a time, which swamps the
 * difference between runs made one after the other. Short turns give both runs the same host. A
 * cluster is stopped whole, so its buffers stay as they are and it goes on in its steady state.
 */
public final class Duel implements AutoCloseable {
  private static final long TURN = TimeUnit.MILLISECONDS.toNanos(100);

  /** The results of each run, for each second of its own turns. */
  public record Rates(double first, double second) {
    public double ratio() {
      return first / second;
    }
  }

  /** What a run has done by the end of one of its turns. */
  private record Progress(long records, long nanos) {
    double rateSince(Progress earlier) {
      return 1e9 * (records - earlier.records) / (nanos - earlier.nanos);
    }
  }

  private final List<Run> runs;
  private final Thread thread = new Thread(this::takeTurns);
  private volatile List<Progress> progress;
  private volatile boolean done;
  private List<Progress> marked;

  /** Starts both runs at once, so that neither has longer to warm up. */
  public Duel(Callable<Run> first, Callable<Run> second) throws Exception {
    FutureTask<Run> other = new FutureTask<>(second);
    new Thread(other).start();
    runs = List.of(first.call(), other.get());
    progress = runs.stream().map(run -> new Progress(run.records(), 0)).toList();
    marked = progress;
    thread.setDaemon(true);
    thread.start();
  }

  Run first() {
    return runs.get(0);
  }

  private void takeTurns() {
    runs.forEach(run -> run.cluster.pause());
    while (!done) {
      progress = List.of(turn(0), turn(1));
    }
    runs.forEach(run -> run.cluster.resume());
  }

  private Progress turn(int side) {
    Run run = runs.get(side);
    long start = System.nanoTime();
    run.cluster.resume();
    LockSupport.parkNanos(start + TURN - System.nanoTime());
    run.cluster.pause();
    return new Progress(run.records(), progress.get(side).nanos + System.nanoTime() - start);
  }

  /** Returns the rates since the last call. */
  public Rates lap() {
    List<Progress> earlier = marked;
    marked = progress;
    return new Rates(
        marked.get(0).rateSince(earlier.get(0)), marked.get(1).rateSince(earlier.get(1)));
  }

  /** Returns the rates over the coming time, of which each run has half. */
  public Rates over(Duration window) throws InterruptedException {
    marked = progress;
    Thread.sleep(window.toMillis());
    return lap();
  }

  @Override
  public void close() throws Exception {
    done = true;
    thread.join();
    for (Run run : runs) {
      run.cancel();
    }
    for (Run run : runs) {
      run.close();
    }
  }
}
