package org.opsched.benchmarks.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Measures a job without opsched's help: its rate from Kafka, and its CPU from /proc. */
public final class Meter {
  /**
   * What happened between two readings.
   *
   * @param cores those that the TaskManagers' threads kept busy
   * @param outsideCores those that the broker and the JobManager kept busy
   */
  public record Use(double rate, Map<ThreadKind, Double> cores, double outsideCores) {
    public double coresOf(ThreadKind kind) {
      return cores.getOrDefault(kind, 0.0);
    }

    /** Leaves out the JIT compilers, whose work does not last. */
    public double lastingCores() {
      return cores.values().stream().mapToDouble(Double::doubleValue).sum()
          - coresOf(ThreadKind.COMPILER);
    }
  }

  private record ThreadTime(ThreadKind kind, long nanos) {}

  private final Topic results;
  private final long records;
  private final long clock;
  private final Map<Path, ThreadTime> threads = new HashMap<>();
  private long taskManagerNanos;
  private long outsideNanos;

  /** Takes the first reading. */
  public Meter(Topic results) throws IOException {
    this.results = results;
    records = results.size();
    clock = System.nanoTime();
    for (ProcessHandle child : ProcessHandle.current().children().toList()) {
      Path process = Path.of("/proc", "" + child.pid());
      long nanos = child.info().totalCpuDuration().orElse(Duration.ZERO).toNanos();
      if (Files.readString(process.resolve("cmdline")).contains("TaskManagerRunner")) {
        taskManagerNanos += nanos;
        try (Stream<Path> own = Files.list(process.resolve("task"))) {
          own.forEach(thread -> read(thread).ifPresent(time -> threads.put(thread, time)));
        }
      } else {
        outsideNanos += nanos;
      }
    }
  }

  private static Optional<ThreadTime> read(Path thread) {
    try {
      return Optional.of(
          new ThreadTime(
              ThreadKind.of(Files.readString(thread.resolve("comm"))),
              Long.parseLong(Files.readString(thread.resolve("schedstat")).split(" ", -1)[0])));
    } catch (IOException e) {
      return Optional.empty(); // it has ended
    }
  }

  public Use useSoFar() throws IOException {
    Meter now = new Meter(results);
    double elapsed = now.clock - clock;
    Map<ThreadKind, Double> cores = new EnumMap<>(ThreadKind.class);
    now.threads.forEach(
        (thread, time) -> {
          long before = threads.containsKey(thread) ? threads.get(thread).nanos : 0;
          cores.merge(time.kind, (time.nanos - before) / elapsed, Double::sum);
        });
    // A process's clock keeps the time of its threads that have ended.
    double living = cores.values().stream().mapToDouble(Double::doubleValue).sum();
    cores.merge(
        ThreadKind.OTHER,
        (now.taskManagerNanos - taskManagerNanos) / elapsed - living,
        Double::sum);
    return new Use(
        1e9 * (now.records - records) / elapsed,
        cores,
        (now.outsideNanos - outsideNanos) / elapsed);
  }
}
