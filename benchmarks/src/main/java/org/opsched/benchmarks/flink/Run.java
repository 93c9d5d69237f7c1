package org.opsched.benchmarks.flink;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.rest.Profiler;
import org.opsched.engine.flink.rest.RestClient;

/** One job on the cluster, from its submission until it is closed. */
public final class Run implements AutoCloseable {
  public static final long ENDLESS = 1L << 60;

  /** How a job is submitted. */
  public record Setup(int parallelism, boolean splitByHand, Optional<Placement> placement) {
    /** Without opsched. */
    public static Setup plain(int parallelism) {
      return new Setup(parallelism, false, Optional.empty());
    }

    /** In two groups of half of the job's parallelism, without opsched. */
    public static Setup byHand(Job job) {
      return new Setup(Math.max(1, job.parallelism / 2), true, Optional.empty());
    }

    /** With -t opsched and a placement file. */
    public static Setup placed(Job job, Placement placement) {
      return new Setup(job.parallelism, false, Optional.of(placement));
    }

    /** With -t opsched, as the program built it. */
    public static Setup watched(Job job) {
      return placed(job, Placement.none(job.toString()));
    }
  }

  final LocalCluster cluster;
  private final Tally tally;
  private final String id;

  /** Returns when the first results have come. */
  public Run(LocalCluster cluster, Job job, Setup setup, long records) throws Exception {
    this.cluster = cluster;
    Path counts = Files.createTempFile(cluster.directory, "tally", "");
    tally = new Tally(counts);
    Map<String, String> settings = new HashMap<>(cluster.address());
    settings.put("parallelism.default", "" + setup.parallelism);
    settings.put("execution.target", setup.placement.isPresent() ? "opsched" : "remote");
    if (setup.placement.isPresent()) {
      settings.put(
          "opsched.placement",
          Files.writeString(
                  cluster.directory.resolve("placement.json"), setup.placement.get().toText())
              .toString());
    }
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(Configuration.fromMap(settings));
    DataStream<Long> results = job.build(env, records);
    var sink = results.sinkTo(new Tally.Writing(counts.toString())).name("tally");
    if (results.getTransformation().isParallelismConfigured()) {
      sink.setParallelism(results.getParallelism());
    }
    StreamGraph graph = env.getStreamGraph();
    graph.setJobName(job.toString());
    if (setup.splitByHand) {
      graph.getStreamNodes().stream()
          .sorted(Comparator.comparingInt(StreamNode::getId))
          .skip(job.handCut)
          .forEach(node -> node.setSlotSharingGroup("second"));
    }
    id = env.executeAsync(graph).getJobID().toString();
    cluster.await("the first results", () -> tally.records() > 0 || hasFinished());
  }

  private boolean hasFinished() throws Exception {
    String status = cluster.request("GET", "/jobs/" + id + "/status").path("status").asText();
    if (status.equals("FAILED")) {
      JsonNode failures = cluster.request("GET", "/jobs/" + id + "/exceptions");
      throw new IllegalStateException(failures.findPath("stacktrace").asText());
    }
    return status.equals("FINISHED");
  }

  long records() {
    return tally.records();
  }

  /** Returns the results per second over the coming time. */
  public double throughput(Duration window) throws InterruptedException {
    long start = System.nanoTime();
    long before = records();
    Thread.sleep(window.toMillis());
    return 1e9 * (records() - before) / (System.nanoTime() - start);
  }

  public Profile profile(Duration length) {
    return Profiler.watch(
        new RestClient(cluster.url(), List.of(), Duration.ofSeconds(30)), Optional.of(id), length);
  }

  /** Waits for a bounded job, and returns the count and the checksum of its results. */
  public String output() throws Exception {
    cluster.await("the end of the job", this::hasFinished);
    return tally.records() + " " + Long.toHexString(tally.checksum());
  }

  public void cancel() throws Exception {
    if (!hasFinished()) {
      cluster.request("PATCH", "/jobs/" + id + "?mode=cancel");
    }
  }

  @Override
  public void close() throws Exception {
    cancel();
    cluster.awaitFreeSlots();
  }
}
