package org.opsched.engine.flink.probe;

import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.opsched.engine.flink.job.Readings;

/**
 * Measures how fast a core is, and how much CPU time the process gets when it asks for all. Asking
 * finds quotas and busy neighbours alike, also on a TaskManager that runs nothing. The job's own
 * use counts, so the test gives way to its tasks.
 */
final class SpeedTest {
  private static final int STEPS = 50_000;
  private static final int CORE_TESTS = 51;

  /** Longer than a CPU quota's usual period of 100 ms. A process that got all by then can stop. */
  private static final long SHORT_TEST = TimeUnit.MILLISECONDS.toNanos(150);

  private static final long LONG_TEST = TimeUnit.MILLISECONDS.toNanos(400);
  private static final double NEARLY_ALL = 0.92;
  private static final Readings.Speed UNTESTED = new Readings.Speed(0, 0, 0);

  /** Keeps the compiler from dropping the loop. */
  private static final AtomicLong SINK = new AtomicLong(1);

  private final AtomicLong helperCpu = new AtomicLong();
  private long watchedFrom = System.nanoTime();
  private long cpuBefore = ThreadTimes.ofProcess();
  private volatile Readings.Speed latest = UNTESTED;

  /** Has the loop compiled before it is timed. */
  static void warmUp() {
    for (int call = 0; call < 20_000; call++) {
      spin(100);
    }
  }

  private static void spin(int steps) {
    long value = SINK.getPlain();
    for (int step = 0; step < steps; step++) {
      value = (value ^ value >>> 29) * 0x9e3779b97f4a7c15L + step;
    }
    if (value == 0) {
      SINK.incrementAndGet();
    }
  }

  /** Starts the stretch of time whose use of CPU the next test looks at first. */
  void startWatching() {
    watchedFrom = System.nanoTime();
    cpuBefore = ThreadTimes.ofProcess();
  }

  /** Returns whether the process gets all its cores. If it is using them, it need not ask. */
  boolean run(List<ChainWatch> tasks) {
    int processors = Runtime.getRuntime().availableProcessors();
    double nearlyAll = NEARLY_ALL * processors;
    boolean saturated =
        ThreadTimes.ofProcess() - cpuBefore >= nearlyAll * (System.nanoTime() - watchedFrom);
    double stepsPerMicro = coreSpeed();
    double cores = saturated ? processors : askForAll(processors, tasks);
    boolean getsAll = cores >= nearlyAll;
    latest = new Readings.Speed(System.nanoTime(), getsAll ? processors : cores, stepsPerMicro);
    startWatching();
    return getsAll;
  }

  private static double coreSpeed() {
    long[] times = new long[CORE_TESTS];
    for (int test = 0; test < times.length; test++) {
      long before = ThreadTimes.own();
      spin(STEPS);
      times[test] = ThreadTimes.own() - before;
    }
    // The median, as a virtual machine's CPU clock errs both ways. A coarse clock reads mostly 0.
    Arrays.sort(times);
    return 1e3 * STEPS / Math.max(1, times[times.length / 2]);
  }

  private double askForAll(int processors, List<ChainWatch> tasks) {
    AtomicBoolean done = new AtomicBoolean();
    for (int helper = 1; helper < processors; helper++) {
      int core = helper;
      Thread thread =
          new Thread(
              () -> {
                while (!done.get()) {
                  fill(core, tasks);
                }
                helperCpu.addAndGet(ThreadTimes.own());
              },
              "opsched speed test");
      thread.setDaemon(true);
      thread.start();
    }
    long start = System.nanoTime();
    long startCpu = ThreadTimes.ofProcess();
    double cores = 0;
    for (long length : new long[] {SHORT_TEST, LONG_TEST}) {
      if (cores < NEARLY_ALL * processors) {
        while (System.nanoTime() - start < length) {
          fill(processors, tasks);
        }
        cores = (double) (ThreadTimes.ofProcess() - startCpu) / (System.nanoTime() - start);
      }
    }
    done.set(true);
    return cores;
  }

  /**
   * Asks for the k-th core for a moment, unless k tasks are asking. A sleep could leave it idle.
   */
  @SuppressWarnings("ThreadPriorityCheck") // the test is right whether or not it is heeded
  private static void fill(int core, List<ChainWatch> tasks) {
    if (tasks.stream().filter(ChainWatch::isBusy).count() < core) {
      spin(STEPS);
    } else {
      Thread.yield();
    }
  }

  /** A test from before a sleep can be of any age. */
  void forget() {
    latest = UNTESTED;
  }

  Readings.Speed latest() {
    return latest;
  }

  long helperCpu() {
    return helperCpu.get();
  }
}
