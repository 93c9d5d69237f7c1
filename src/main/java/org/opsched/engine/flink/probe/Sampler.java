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

/** The probe's thread, which exists only while a profile keeps asking for it. */
final class Sampler {
  private static final String PROCESS = UUID.randomUUID().toString();
  private static final long MEAN_PAUSE = TimeUnit.MILLISECONDS.toNanos(8);

  /** A short profile needs its samples soon. A long one should cost little. */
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
  private final BackgroundThreads background = new BackgroundThreads();
  private volatile long linger;
  private volatile long ownCpu;
  private volatile boolean awake;
  private long awakeUntil;

  Sampler(Collection<TaskProbe> tasks) {
    this.tasks = tasks;
  }

  void setLinger(Duration awakeAfterRing) {
    linger = awakeAfterRing.toNanos();
  }

  synchronized void stop() {
    linger = 0;
    awakeUntil = System.nanoTime();
  }

  synchronized void keepAwake() {
    awakeUntil = System.nanoTime() + linger;
    if (!awake) {
      awake = true;
      Thread thread = new Thread(this::run, "opsched probe");
      thread.setDaemon(true);
      thread.start();
    }
  }

  boolean isAwake() {
    return awake;
  }

  private synchronized boolean staysAwake() {
    if (System.nanoTime() - awakeUntil >= 0) {
      speedTest.forget();
      awake = false;
    }
    return awake;
  }

  private void run() {
    long earlierCpu = ownCpu;
    SpeedTest.warmUp();
    PaceMeter.warmUp();
    speedTest.startWatching();
    long wokeAt = System.nanoTime();
    long nextTrial = wokeAt;
    long nextSpeedTest = wokeAt + RETEST_INTERVAL / 2;
    int lowInARow = 0;
    while (staysAwake()) {
      long now = System.nanoTime();
      List<ChainWatch> chains = tasks.stream().flatMap(task -> task.watch().stream()).toList();
      if (now - nextSpeedTest >= 0) {
        lowInARow = speedTest.run(chains) ? 0 : lowInARow + 1;
        boolean inDoubt = lowInARow > 0 && lowInARow < LOW_TESTS_TO_BELIEVE;
        nextSpeedTest = System.nanoTime() + (inDoubt ? RETEST_INTERVAL : SPEED_INTERVAL);
      }
      if (now - nextTrial >= 0) {
        runTrials(chains);
        nextTrial = System.nanoTime() + TRIAL_INTERVAL;
      }
      sample(chains, now - wokeAt < EAGER_FOR ? MEAN_PAUSE : LATER_MEAN_PAUSE);
      paceMeter.timeLap();
      ownCpu = earlierCpu + ThreadTimes.own();
    }
  }

  /** An edge is not cut until it has been tried, so first trials do not wait their turn. */
  private static void runTrials(List<ChainWatch> chains) {
    List<Tap> waiting =
        chains.stream().flatMap(chain -> chain.taps().stream()).filter(Tap::awaitsTrial).toList();
    waiting.stream().filter(tap -> tap.trials() == 0).forEach(Tap::runTrial);
    waiting.stream().min(Comparator.comparingInt(Tap::trials)).ifPresent(Tap::runTrial);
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

  synchronized String read(String machine) {
    background.update();
    return RecordJson.write(
        new Readings.Machine(
            System.nanoTime(),
            PROCESS,
            ThreadTimes.ofProcess(),
            TimeUnit.MILLISECONDS.toNanos(
                ManagementFactory.getCompilationMXBean().getTotalCompilationTime()),
            ThreadTimes.sum(ThreadTimes.named(name -> name.startsWith("Flink Netty"))),
            ownCpu + speedTest.helperCpu(),
            background.state(),
            background.sinks(),
            tasks.stream()
                .filter(task -> task.machine().equals(machine))
                .mapToLong(TaskProbe::cpu)
                .sum(),
            speedTest.latest(),
            paceMeter.laps()));
  }
}
