package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Reader;
import java.lang.management.ManagementFactory;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opsched.engine.flink.LoopbackCluster;
import org.opsched.engine.flink.Query;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.ProfileFile;

/** Profiles, places and compares real jobs, on two TaskManagers of two slots each. */
@Timeout(180)
class FlinkCommandsTest {
  private static MiniCluster cluster;
  private static URLClassLoader sqlClient;

  @TempDir Path directory;

  @BeforeAll
  static void start() throws Exception {
    cluster =
        LoopbackCluster.start(
            2,
            2,
            Map.of(
                "metrics.fetcher.update-interval", "100 ms",
                "metrics.reporter.opsched.factory.class", "org.opsched.engine.flink.probe.Probe",
                "metrics.reporter.opsched.linger", "5 s"));
    sqlClient = Query.newClient();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
    sqlClient.close();
  }

  @AfterEach
  void cancelJobs() throws Exception {
    for (var job : cluster.listJobs().get()) {
      if (!job.getJobState().isTerminalState()) {
        cluster.cancelJob(job.getJobId()).get();
        cluster.requestJobResult(job.getJobId()).get();
      }
    }
  }

  private static Configuration settings(Map<String, String> more) throws Exception {
    Map<String, String> settings =
        new HashMap<>(
            Map.of(
                "execution.target",
                "opsched",
                "parallelism.default",
                "1",
                "rest.address",
                LoopbackCluster.ADDRESS,
                "rest.port",
                "" + cluster.getRestAddress().get().getPort()));
    settings.putAll(more);
    return Configuration.fromMap(settings);
  }

  /** Uses the given CPU time, however busy the machine is. */
  private record Work(int micros) implements MapFunction<Long, Long> {
    @Override
    public Long map(Long number) {
      long end = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() + 1000L * micros;
      while (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < end) {
        Thread.onSpinWait();
      }
      return number;
    }
  }

  private static long nap(long number) throws InterruptedException {
    Thread.sleep(1);
    return number;
  }

  private static void submitChain(Map<String, String> more, String lastName) throws Exception {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings(more));
    env.fromSequence(0, 1L << 50)
        .setParallelism(1)
        .name("numbers")
        .map(new Work(100))
        .name("light")
        .setParallelism(1)
        .map(new Work(1100))
        .name("heavy")
        .setParallelism(1)
        .filter(number -> number % 2 == 0)
        .name("even")
        .setParallelism(1)
        .map(FlinkCommandsTest::nap)
        .name(lastName)
        .setParallelism(1)
        .sinkTo(new DiscardingSink<>())
        .setParallelism(1);
    LoopbackCluster.awaitRunning(cluster, env.executeAsync("chain").getJobID());
  }

  private static JobID submitQuery(Map<String, String> more) throws Exception {
    JobID id = JobID.fromHexString(Query.submit(sqlClient, settings(more).toMap()));
    LoopbackCluster.awaitRunning(cluster, id);
    return id;
  }

  private Profile profile(double seconds) throws Exception {
    CliRun run =
        CliRun.of(
            "flink",
            "profile",
            LoopbackCluster.url(cluster),
            "--seconds",
            seconds,
            "-o",
            directory.resolve("profile.json"));
    assertThat(run.err()).isEmpty();
    assertThat(run.out()).contains("measured: each task's CPU time", "estimated:");
    try (Reader text = Files.newBufferedReader(directory.resolve("profile.json"))) {
      return ProfileFile.read(text);
    }
  }

  private CliRun compare(Path placement, String format) throws Exception {
    return CliRun.of(
        "flink",
        "compare",
        LoopbackCluster.url(cluster),
        "--seconds",
        0.3,
        "--profile",
        directory.resolve("profile.json"),
        "--placement",
        placement,
        "--format",
        format);
  }

  /** Puts the operators from {@code cut} on in a second group. */
  private Path split(Profile profile, int cut, String where, int parallelism) throws IOException {
    List<Map<String, Integer>> groups = List.of(new HashMap<>(), new HashMap<>());
    List<JobShape.Operator> operators = profile.job().operators();
    for (int index = 0; index < operators.size(); index++) {
      groups.get(index < cut ? 0 : 1).put(operators.get(index).id(), index < cut ? 1 : parallelism);
    }
    Placement placement =
        Placement.of(
            profile.job(),
            List.of(
                new Placement.Group("a", "apart", groups.get(0)),
                new Placement.Group("b", where, groups.get(1))),
            List.of(),
            new Consent(List.of(Consent.WHOLE_JOB), List.of(), Map.of()),
            profile.machines().stream().map(Profile.Machine::declared).toList());
    return Files.writeString(directory.resolve("placement.json"), placement.toText());
  }

  @Test
  void aChainIsMeasuredPlacedAndCompared() throws Exception {
    submitChain(Map.of(), "nap");
    Profile profile = profile(2);
    List<Profile.OperatorCost> costs = profile.operators();
    assertThat(costs.get(2).cost())
        .as("heavy")
        .isBetween(400.0, 1500.0)
        .isGreaterThan(costs.get(1).cost());
    assertThat(costs.get(4).cost()).as("sleeping uses no CPU").isLessThan(costs.get(2).cost() / 2);
    assertThat(costs.get(4).waiting()).isGreaterThan(costs.get(2).waiting());
    assertThat(profile.edges().get(3).records()).isBetween(0.45, 0.55);
    assertThat(profile.edges().get(0).bytes()).as("a tag, a timestamp and a long").isEqualTo(17);

    Path advised = directory.resolve("advised.json");
    assertThat(CliRun.of("flink", "advise", directory.resolve("profile.json"), "-o", advised).out())
        .contains("as it runs", "parallelism 1");
    try (Reader text = Files.newBufferedReader(advised)) {
      Placement.read(text).requireFits(profile.job());
    }

    Path placement = split(profile, 2, "apart", 1);
    CliRun unplaced = compare(placement, "text");
    assertThat(unplaced.status()).isEqualTo(3);
    assertThat(unplaced.out())
        .contains(
            "does not run as planned",
            "submitted with no placement",
            "has 2 of the apart slots, where at most 1 were planned");

    cancelJobs();
    Map<String, String> placed = Map.of("opsched.placement", placement.toString());
    assertThatThrownBy(() -> submitChain(placed, "doze"))
        .hasStackTraceContaining(
            "only the file has the operator 'nap'; only the job has the operator 'doze'");
    submitChain(placed, "nap");
    JsonNode comparison = compare(placement, "json").json(0);
    assertThat(comparison.path("differences")).isEmpty();
    assertThat(comparison.path("machines"))
        .hasSize(2)
        .allMatch(machine -> machine.path("predicted").asDouble() > 0);
  }

  @Test
  void aQueryIsPlacedAfterReplanningAndKeepsItsState() throws Exception {
    JobID first = submitQuery(Map.of());
    Profile profile = profile(1.1);
    assertThat(profile.job().operators())
        .extracting(JobShape.Operator::id)
        .containsExactly("Source: t", "Calc", "GroupAggregate", "s: Writer");
    String savepoint =
        cluster
            .stopWithSavepoint(
                first, directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
            .get();
    Path placement = split(profile, 2, "spread", 2);
    submitQuery(
        Map.of(
            "opsched.placement", placement.toString(), "execution.state-recovery.path", savepoint));
    Profile.OperatorCost aggregate = profile(1.1).operators().get(2);
    assertThat(aggregate.machines()).containsExactlyInAnyOrder(0, 1);
    assertThat(aggregate.subtaskShares())
        .as("one key has all records")
        .anyMatch(share -> share > 0.6);
  }

  @Test
  void aJobThatCameThroughAnotherTargetIsExplained() throws Exception {
    submitChain(Map.of("execution.target", "remote"), "nap");
    assertThat(
            CliRun.of(
                    "flink",
                    "profile",
                    LoopbackCluster.url(cluster),
                    "-o",
                    directory.resolve("profile.json"))
                .err())
        .contains("submit it as a streaming job with -t opsched");
  }
}
