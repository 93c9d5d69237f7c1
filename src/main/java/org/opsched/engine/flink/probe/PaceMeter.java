package org.opsched.engine.flink.probe;

import java.util.concurrent.atomic.AtomicLong;
import org.opsched.engine.flink.job.Readings;

/**
 * Follows how much of its best speed a core has from moment to moment.
 *
 * <p>A busy hyperthread beside it, often another tenant's, makes the same work take up to half as
 * much CPU time again. {@link SpeedTest}'s loop waits for each of its own results, and so hardly
 * notices. This one has six independent sums to keep the core's units full, and slows as jobs do.
 */
final class PaceMeter {
  /** About 10 µs, so that few laps are interrupted. */
  private static final int LAP_STEPS = 4_000;

  /** Keeps the compiler from dropping the loop. */
  private static final AtomicLong SINK = new AtomicLong(1);

  private double fastest;
  private volatile Readings.Laps laps = new Readings.Laps(0, 0, 0);

  /** Has the loop compiled before it is timed. */
  static void warmUp() {
    for (int call = 0; call < 20_000; call++) {
      spin(100);
    }
  }

  private static void spin(int steps) {
    long first = SINK.getPlain();
    long second = first + 1;
    long third = first + 2;
    long fourth = first + 3;
    long fifth = first + 4;
    long sixth = first + 5;
    for (int step = 0; step < steps; step++) {
      first = (first ^ first >>> 29) + step;
      second = (second ^ second >>> 23) + step;
      third = (third ^ third >>> 19) + step;
      fourth = (fourth ^ fourth >>> 17) + step;
      fifth = (fifth ^ fifth >>> 13) + step;
      sixth = (sixth ^ sixth >>> 11) + step;
    }
    SINK.setPlain(first ^ second ^ third ^ fourth ^ fifth ^ sixth);
  }

  /** Called by the sampler's thread. */
  void timeLap() {
    long start = System.nanoTime();
    spin(LAP_STEPS);
    long time = System.nanoTime() - start;
    if (time > 0) {
      double speed = 1e3 * LAP_STEPS / time;
      // The second fastest lap stands for the best, so that one jump of the clock does no harm.
      double best = Math.max(laps.best(), Math.min(speed, fastest));
      fastest = Math.max(fastest, speed);
      laps = new Readings.Laps(laps.count() + 1, laps.totalSpeed() + speed, best);
    }
  }

  Readings.Laps laps() {
    return laps;
  }
}
