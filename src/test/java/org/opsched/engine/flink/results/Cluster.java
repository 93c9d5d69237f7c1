package org.opsched.engine.flink.results;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.flink.api.common.JobID;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.jobmaster.JobResult;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.util.FileUtils;
import org.opsched.engine.flink.LoopbackCluster;
import org.opsched.engine.flink.Query;

/** Two TaskManagers with the probe, on which one job runs at a time. */
final class Cluster implements AutoCloseable {
  private static final long PATIENCE_SECONDS = 120;

  /** How state gets from one deployment to the next. */
  enum Handover {
    CANONICAL_SAVEPOINT,
    NATIVE_SAVEPOINT,
    RETAINED_CHECKPOINT
  }

  private final Path directory = Files.createTempDirectory("opsched-results");
  private final URLClassLoader sqlClient = Query.newClient();
  private final MiniCluster flink;

  Cluster() throws Exception {
    flink =
        LoopbackCluster.start(
            2,
            4,
            Map.of(
                "taskmanager.load-balance.mode", "SLOTS",
                "taskmanager.memory.network.min", "128 mb",
                "taskmanager.memory.network.max", "128 mb",
                "slot.request.timeout", PATIENCE_SECONDS + " s",
                "metrics.fetcher.update-interval", "100 ms",
                "metrics.reporter.opsched.factory.class", "org.opsched.engine.flink.probe.Probe",
                "metrics.reporter.opsched.linger", "5 s"));
  }

  String url() throws Exception {
    return LoopbackCluster.url(flink);
  }

  Path newDirectory() throws IOException {
    return Files.createTempDirectory(directory, "");
  }

  /** Submits a job, whose files go to the given directory, and waits until it runs. */
  Deployment submit(Job job, Path files, Map<String, String> more) throws Exception {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "rest.address",
                LoopbackCluster.ADDRESS,
                "rest.port",
                "" + flink.getRestAddress().get().getPort(),
                "parallelism.default",
                "" + job.parallelism(),
                "restart-strategy.type",
                "none",
                // Only the test starts checkpoints.
                "execution.checkpointing.interval",
                "1000 d",
                "execution.checkpointing.dir",
                directory.toUri().toString(),
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION"));
    settings.putAll(more);
    JobID id = Program.submit(job, settings, files, sqlClient);
    LoopbackCluster.awaitRunning(flink, id);
    return new Deployment(job, id);
  }

  @Override
  public void close() throws Exception {
    flink.close();
    sqlClient.close();
    FileUtils.deleteDirectory(directory.toFile());
  }

  /** A job on the cluster. Closing cancels it, if it still runs. */
  final class Deployment implements AutoCloseable {
    private final Job job;
    private final JobID id;
    private final CompletableFuture<JobResult> result;

    private Deployment(Job job, JobID id) {
      this.job = job;
      this.id = id;
      result = flink.requestJobResult(id);
    }

    /** Opens the next round, and waits until the sources have emitted it. */
    void readRound(Run run) throws Exception {
      int rounds = run.openRounds + 1;
      run.openRounds = rounds;
      await("a round of input", () -> run.emitted.get() >= rounds * job.recordsInRound());
    }

    /** Returns the checkpoint's path. */
    String checkpoint() throws Exception {
      return await(flink.triggerCheckpoint(id));
    }

    /** Returns the path from which to restore. */
    String stop(Handover handover) throws Exception {
      String path =
          switch (handover) {
            case CANONICAL_SAVEPOINT -> stop(false, SavepointFormatType.CANONICAL);
            case NATIVE_SAVEPOINT -> stop(false, SavepointFormatType.NATIVE);
            case RETAINED_CHECKPOINT -> checkpoint();
          };
      close();
      return path;
    }

    private String stop(boolean drain, SavepointFormatType format) throws Exception {
      String path = await(flink.stopWithSavepoint(id, directory.toUri().toString(), drain, format));
      await(result);
      return path;
    }

    /** Ends event time, so that all windows and timers fire, and commits all files. */
    void drain() throws Exception {
      stop(true, SavepointFormatType.CANONICAL);
    }

    /**
     * Lists the parallelism of the sources, and each edge that is not forward with that of its
     * ends. This leaves out chains, but fixes the parallelism of every operator.
     */
    List<String> wiring() throws Exception {
      JsonNode chains =
          new ObjectMapper()
              .readTree(URI.create(url() + "/jobs/" + id + "/plan").toURL())
              .at("/plan/nodes");
      Map<String, Integer> widths = new HashMap<>();
      chains.forEach(
          chain -> widths.put(chain.get("id").asText(), chain.get("parallelism").asInt()));
      List<String> wiring = new ArrayList<>();
      for (JsonNode chain : chains) {
        int width = chain.get("parallelism").asInt();
        if (chain.path("inputs").isEmpty()) {
          wiring.add("source " + width);
        }
        for (JsonNode input : chain.path("inputs")) {
          String partitioner = input.get("ship_strategy").asText();
          if (!partitioner.equals("FORWARD")) {
            wiring.add(widths.get(input.get("id").asText()) + " " + partitioner + " " + width);
          }
        }
      }
      assertThat(wiring).as("the plan's sources and edges").isNotEmpty();
      return wiring.stream().sorted().toList();
    }

    void await(String what, BooleanSupplier done) throws Exception {
      long start = System.nanoTime();
      while (!done.getAsBoolean()) {
        throwIfFailed();
        if (System.nanoTime() - start > SECONDS.toNanos(PATIENCE_SECONDS)) {
          throw new AssertionError("waited in vain for " + what);
        }
        Thread.sleep(5);
      }
    }

    private <T> T await(CompletableFuture<T> answer) throws Exception {
      await("Flink's answer", answer::isDone);
      if (answer.isCompletedExceptionally()) {
        // The job's own failure says more than that a checkpoint was aborted.
        result.copy().completeOnTimeout(null, 5, SECONDS).get();
        throwIfFailed();
      }
      return answer.get();
    }

    private void throwIfFailed() throws Exception {
      if (result.isDone() && result.get().getSerializedThrowable().isPresent()) {
        throw new AssertionError("the job failed", result.get().getSerializedThrowable().get());
      }
    }

    @Override
    public void close() throws Exception {
      if (!result.isDone()) {
        flink.cancelJob(id).get();
        result.get(PATIENCE_SECONDS, SECONDS);
      }
    }
  }
}
