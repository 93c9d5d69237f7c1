package org.opsched.engine.flink.rest;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.Readings;

/** Wakes the probe on every TaskManager, and keeps it awake until this is closed. */
final class Ringer implements AutoCloseable {
  private static final long PAUSE_SECONDS = 3;
  private static final int THREADS = 4;

  private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(THREADS);

  @SuppressWarnings("FutureReturnValueIgnored") // closing ends them all
  Ringer(RestClient flink) {
    List<String> machines =
        RunningJob.elements(flink.get("/taskmanagers").path("taskmanagers"))
            .map(machine -> machine.path("id").asText())
            .toList();
    machines.forEach(machine -> ring(flink, machine));
    for (String machine : machines) {
      timer.scheduleWithFixedDelay(
          () -> ringAgain(flink, machine), PAUSE_SECONDS, PAUSE_SECONDS, TimeUnit.SECONDS);
    }
  }

  private static void ring(RestClient flink, String machine) {
    for (int ring = 0; ring < Readings.RINGS; ring++) {
      flink.get(RunningCluster.path(machine) + "/logs");
    }
  }

  private static void ringAgain(RestClient flink, String machine) {
    try {
      ring(flink, machine);
    } catch (InvalidInputException e) {
      // The next round may get through. If none does, the profile reports the missing metrics.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
