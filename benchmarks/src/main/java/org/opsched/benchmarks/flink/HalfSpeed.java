package org.opsched.benchmarks.flink;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Stops a TaskManager for 10 ms of every 20, as a CPU quota would. */
public final class HalfSpeed implements AutoCloseable {
  private static final long TURN = TimeUnit.MILLISECONDS.toNanos(10);

  private final Thread thread;
  private volatile boolean done;

  public HalfSpeed(LocalCluster cluster, int machine) {
    Brake brake = cluster.brake(machine);
    thread =
        new Thread(
            () -> {
              // On busy cores this thread wakes late, so it keeps count of the real times.
              long owed = 0;
              while (!done) {
                long start = System.nanoTime();
                LockSupport.parkNanos(TURN);
                brake.press();
                long stoppedAt = System.nanoTime();
                owed += stoppedAt - start;
                LockSupport.parkNanos(owed);
                owed -= System.nanoTime() - stoppedAt;
                brake.release();
              }
            });
    thread.start();
  }

  @Override
  public void close() throws InterruptedException {
    done = true;
    thread.join();
  }
}
