package org.opsched.engine.flink.probe;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.opsched.engine.flink.job.Readings;
import org.opsched.engine.flink.job.RecordJson;

/** The probe's thread. It sleeps unless its gauges have been fetched lately. */
final class Sampler {

  private static final String PROCESS = UUID.randomUUID().toString();
  private static final long MEAN_PAUSE = TimeUnit.MILLISECONDS.toNanos(8);

  /**
   * A short profile needs its samples soon. A long one, or an open dashboard, should cost little.
   */
  private static final long EAGER_FOR = TimeUnit.SECONDS.toNanos(8);

  private static final long LATER_MEAN_PAUSE = TimeUnit.MILLISECONDS.toNanos(32);
  private static final long GLANCE = TimeUnit.MICROSECONDS.toNanos(100);
  private static final long SPEED_INTERVAL = TimeUnit.SECONDS.toNanos(10);

  /** A low result may be a neighbour's passing burst, so the first few are soon tested again. */
  private static final int LOW_TESTS_TO_BELIEVE = 4;

  private static final long RETEST_INTERVAL = TimeUnit.MILLISECONDS.toNanos(500);
  private static final long TRIAL_INTERVAL = TimeUnit.MILLISECONDS.toNanos(150);

  private final Collection<TaskProbe> tasks;
  private final SpeedTest speedTest = new SpeedTest();
  private final PaceMeter paceMeter = new PaceMeter();
  private final Thread thread = new Thread(this::run, "opsched probe");
  private volatile long awakeUntil = System.nanoTime();
  private volatile long linger;

  Sampler(Collection<TaskProbe> tasks) {
    this.tasks = tasks;
  }

  void start(Duration awakeAfterFetch) {
    linger = awakeAfterFetch.toNanos();
    thread.setDaemon(true);
    thread.start();
  }

  void stop() {
    thread.interrupt();
  }

  void keepAwake() {
    long now = System.nanoTime();
    boolean asleep = now - awakeUntil > 0;
    awakeUntil = now + linger;
    if (asleep) {
      LockSupport.unpark(thread);
    }
  }

  private void run() {
    SpeedTest.warmUp();
    PaceMeter.warmUp();
    long nextTrial = System.nanoTime();
    long nextSpeedTest = nextTrial;
    long wokeAt = nextTrial;
    int lowInARow = 0;
    while (!Thread.currentThread().isInterrupted()) {
      long now = System.nanoTime();
      if (now - awakeUntil > 0) {
        speedTest.forget();
        LockSupport.park();
        speedTest.startWatching();
        wokeAt = System.nanoTime();
        nextSpeedTest = wokeAt + RETEST_INTERVAL / 2;
        lowInARow = 0;
        continue;
      }
      List<ChainWatch> chains = tasks.stream().flatMap(task -> task.watch().stream()).toList();
      if (now - nextSpeedTest >= 0) {
        lowInARow = speedTest.run(chains) ? 0 : lowInARow + 1;
        boolean inDoubt = lowInARow > 0 && lowInARow < LOW_TESTS_TO_BELIEVE;
        nextSpeedTest = System.nanoTime() + (inDoubt ? RETEST_INTERVAL : SPEED_INTERVAL);
      }
      if (now - nextTrial >= 0) {
        chains.stream()
            .flatMap(chain -> chain.taps().stream())
            .filter(Tap::awaitsTrial)
            .min(Comparator.comparingInt(Tap::trials))
            .ifPresent(Tap::runTrial);
        nextTrial = System.nanoTime() + TRIAL_INTERVAL;
      }
      sample(chains, now - wokeAt < EAGER_FOR ? MEAN_PAUSE : LATER_MEAN_PAUSE);
      paceMeter.timeLap();
    }
  }

  /** Pauses at random, so as not to fall in step with the job. */
  private static void sample(List<ChainWatch> chains, long meanPause) {
    long start = System.nanoTime();
    LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(2 * meanPause));
    chains.forEach(ChainWatch::beginGlance);
    LockSupport.parkNanos(GLANCE);
    long interval = System.nanoTime() - start;
    chains.forEach(chain -> chain.endGlance(interval));
  }

  @SuppressWarnings("deprecation") // threadId() is not in Java 17
  String read(String machine) {
    return RecordJson.write(
        new Readings.Machine(
            System.nanoTime(),
            PROCESS,
            ThreadTimes.ofProcess(),
            TimeUnit.MILLISECONDS.toNanos(
                ManagementFactory.getCompilationMXBean().getTotalCompilationTime()),
            ThreadTimes.sum(ThreadTimes.named(name -> name.startsWith("Flink Netty"))),
            ThreadTimes.of(thread.getId()) + speedTest.helperCpu(),
            tasks.stream()
                .filter(task -> task.machine().equals(machine))
                .mapToLong(TaskProbe::cpu)
                .sum(),
            speedTest.latest(),
            paceMeter.laps()));
  }
}
