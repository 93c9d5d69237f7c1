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
              for (long start = System.nanoTime(); !done; start += 2 * TURN) {
                brake.press();
                LockSupport.parkNanos(start + TURN - System.nanoTime());
                brake.release();
                LockSupport.parkNanos(start + 2 * TURN - System.nanoTime());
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
