package org.opsched.engine.flink.rest;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Submission;

/**
 * Watches a running job. The JobManager refreshes its copy of the metrics only when it is asked for
 * them, after answering, and by default at most every 10 s. So this asks until every gauge is new.
 */
public final class Profiler {
  private static final long POLL = TimeUnit.MILLISECONDS.toNanos(250);

  /** The probe's first speed test, which takes a core from the job, is over by then. */
  private static final long SETTLING = TimeUnit.MILLISECONDS.toNanos(700);

  /** Short enough that a restart is soon noticed. */
  private static final long LONGEST_PAUSE = TimeUnit.SECONDS.toNanos(10);

  /** A TaskManager that is just starting has Flink's gauge for a moment before it has ours. */
  private static final int POLLS_WITHOUT_PROBE = 4;

  private final RestClient flink;
  private final RunningJob job;
  private final RunningCluster cluster;

  private Profiler(RestClient flink, RunningJob job, RunningCluster cluster) {
    this.flink = flink;
    this.job = job;
    this.cluster = cluster;
  }

  /**
   * Watches a job for at least the given time.
   *
   * @param wanted its id or name; needed only if several run and the address names none
   */
  @SuppressWarnings("try") // the ringer is only to be closed
  public static Profile watch(RestClient flink, Optional<String> wanted, Duration length) {
    String id = RunningJob.find(flink, wanted.or(flink::job));
    Submission submission = RunningJob.submission(flink, id);
    try (Ringer ringer = new Ringer(flink)) {
      return watch(flink, id, submission, length);
    }
  }

  private static Profile watch(
      RestClient flink, String id, Submission submission, Duration length) {
    RunningJob job = RunningJob.read(flink, id);
    RunningCluster cluster = RunningCluster.read(flink, id);
    if (job.chains().stream()
        .flatMap(chain -> chain.subtasks().stream())
        .anyMatch(
            subtask -> !subtask.finished() && !cluster.machines().containsKey(subtask.machine()))) {
      throw new InvalidInputException(
          "a TaskManager of the job has left the cluster; try again when the job runs steadily");
    }
    Profiler profiler = new Profiler(flink, job, cluster);
    Snapshot opening = profiler.next(Snapshot.read(flink, job, cluster));
    List<Snapshot> snapshots = profiler.collect(opening, length);
    job.requireUnchanged(flink);
    return new Costing(submission, job, cluster, opening, snapshots).profile();
  }

  private List<Snapshot> collect(Snapshot opening, Duration length) {
    List<Snapshot> snapshots = new ArrayList<>(List.of(opening));
    pause(SETTLING);
    // Where fetches are seconds apart, the speed test is a small part of the first interval.
    Snapshot settled = Snapshot.read(flink, job, cluster);
    Snapshot last = next(settled);
    if (last.timeSince(opening) < 4 * SETTLING) {
      snapshots.clear();
    }
    snapshots.add(last);
    while (last.timeSince(snapshots.get(0)) < length.toNanos()) {
      // A few intervals show the noise, and each reading costs the job a little.
      pause(Math.min(length.toNanos() / 8, LONGEST_PAUSE));
      last = next(last);
      snapshots.add(last);
    }
    return snapshots;
  }

  /** Polls until a snapshot is fresher than the earlier. */
  private Snapshot next(Snapshot earlier) {
    long deadline = System.nanoTime() + flink.timeout().toNanos();
    Snapshot snapshot = earlier;
    for (int polls = 0; !snapshot.isFresherThan(earlier); polls++) {
      if (polls >= POLLS_WITHOUT_PROBE && !snapshot.withoutProbe().isEmpty()) {
        throw new InvalidInputException(
            "the probe is off on "
                + some(snapshot.withoutProbe())
                + "; put opsched's Flink jar in lib, set metrics.reporter.opsched.factory.class: org.opsched.engine.flink.probe.Probe, add opsched to metrics.reporters if that list is set, and restart the TaskManagers. They need Flink 2 on Java 17 or later");
      }
      boolean late = System.nanoTime() - deadline > 0;
      if (late || (polls > 0 && !snapshot.missing().isEmpty())) {
        job.requireUnchanged(flink);
      }
      if (late) {
        throw new InvalidInputException(
            (snapshot.missing().isEmpty()
                    ? "the JobManager serves old metrics"
                    : "no metrics came from " + some(snapshot.missing()))
                + "; check that metrics.fetcher.update-interval is above 0 and below --timeout, and that the JobManager can reach each TaskManager's metrics.internal.query-service.port");
      }
      long start = System.nanoTime();
      snapshot = earlier.isStillServed(flink) ? earlier : Snapshot.read(flink, job, cluster);
      if (!snapshot.isFresherThan(earlier)) {
        // A large job takes many requests, so leave the JobManager most of its time.
        pause(Math.max(POLL, 2 * (System.nanoTime() - start)));
      }
    }
    return snapshot;
  }

  private static String some(List<String> names) {
    return names.get(0) + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "");
  }

  private static void pause(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InvalidInputException("interrupted", e);
    }
  }
}
