package org.opsched.engine.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.JobID;
import org.apache.flink.client.deployment.ClusterClientFactory;
import org.apache.flink.client.deployment.DefaultClusterClientServiceLoader;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.rest.Profiler;
import org.opsched.engine.flink.rest.RestClient;

/** What opsched does to a cluster that it shares: two TaskManagers of three slots. */
@Timeout(180)
class NeighbourTest {
  private MiniCluster cluster;

  @TempDir Path directory;

  private void start(String mode) throws Exception {
    cluster =
        LoopbackCluster.start(
            2,
            3,
            Map.of(
                "taskmanager.load-balance.mode", mode,
                "taskmanager.memory.managed.size", "512 mb",
                "metrics.fetcher.update-interval", "100 ms",
                "metrics.reporter.opsched.factory.class", "org.opsched.engine.flink.probe.Probe",
                "metrics.reporter.opsched.linger", "5 s"));
  }

  @AfterEach
  void stop() throws Exception {
    cluster.close();
  }

  private Configuration settings(Map<String, String> more) throws Exception {
    Map<String, String> settings = new HashMap<>(more);
    settings.putIfAbsent("execution.target", "opsched");
    settings.put("parallelism.default", "1");
    settings.put("restart-strategy.type", "fixed-delay");
    settings.put("restart-strategy.fixed-delay.attempts", "9");
    settings.put("restart-strategy.fixed-delay.delay", "10 ms");
    settings.put("rest.address", LoopbackCluster.ADDRESS);
    settings.put("rest.port", "" + cluster.getRestAddress().get().getPort());
    return Configuration.fromMap(settings);
  }

  private JobID submit(Map<String, String> more) throws Exception {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment(settings(more));
    env.fromSequence(0, 1L << 50)
        .map(
            number -> {
              Thread.sleep(1);
              return number;
            })
        .sinkTo(new DiscardingSink<>());
    JobID id = env.executeAsync().getJobID();
    LoopbackCluster.awaitRunning(cluster, id);
    return id;
  }

  private Profile profile(JobID job) throws Exception {
    return Profiler.watch(
        new RestClient(LoopbackCluster.url(cluster), List.of(), Duration.ofSeconds(30)),
        Optional.of(job.toString()),
        Duration.ofMillis(300));
  }

  /** Moves a job into two groups. */
  private JobID part(JobID job) throws Exception {
    Profile profile = profile(job);
    cluster.cancelJob(job).get();
    cluster.requestJobResult(job).get();
    String where = Placement.ANYWHERE;
    Placement placement =
        Placement.of(
            profile.job(),
            List.of(
                new Placement.Group("a", where, Map.of("Source: Sequence Source", 1, "Map", 1)),
                new Placement.Group("b", where, Map.of("Sink: Writer", 1))),
            List.of(),
            Consent.NONE,
            List.of());
    while (cluster.getResourceOverview().get().getNumberFreeSlots()
        < profile.machines().stream().mapToInt(machine -> machine.declared().slots()).sum()) {
      Thread.sleep(20);
    }
    Path file = Files.writeString(directory.resolve("placement.json"), placement.toText());
    return submit(Map.of("opsched.placement", file.toString()));
  }

  private long machinesOf(JobID job) throws Exception {
    return cluster.getExecutionGraph(job).get().getAllVertices().values().stream()
        .map(chain -> chain.getTaskVertices()[0].getCurrentAssignedResourceLocation())
        .distinct()
        .count();
  }

  @Test
  void aPlacedJobLeavesFreeSlotsAndSurvivesTheLossOfATaskManager() throws Exception {
    start("SLOTS");
    JobID placed = part(submit(Map.of()));
    assertThat(machinesOf(placed)).isEqualTo(2);
    JobID neighbour = submit(Map.of("execution.target", "remote"));
    cluster.terminateTaskManager(0).get();
    do {
      LoopbackCluster.awaitRunning(cluster, placed);
      LoopbackCluster.awaitRunning(cluster, neighbour);
    } while (machinesOf(placed) > 1);
  }

  @Test
  void theMemoryThatANeighbourLeavesIsRoundedDown() throws Exception {
    start("NONE");
    submit(Map.of("execution.target", "remote"));
    Profile profile = profile(submit(Map.of()));
    assertThat(profile.balanced()).isFalse();
    assertThat(profile.machines())
        .filteredOn(machine -> machine.declared().takenSlots() == 1)
        .singleElement()
        .satisfies(machine -> assertThat(machine.declared().managedMb()).isEqualTo(341));
  }

  @Test
  void onlyAProfileWakesTheProbe() throws Exception {
    start("NONE");
    JobID job = submit(Map.of());
    List<Thread> earlier = probes();
    for (int poll = 0; poll < 10; poll++) {
      URI page = URI.create(LoopbackCluster.url(cluster) + "/jobs/" + job);
      try (InputStream answer = page.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
        answer.readAllBytes();
      }
      Thread.sleep(60);
    }
    assertThat(probes()).isSubsetOf(earlier);
    assertThat(profile(job).operators().get(0).splits()).isEqualTo(1);
    assertThat(probes()).anyMatch(thread -> !earlier.contains(thread));
  }

  private static List<Thread> probes() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("opsched probe"))
        .toList();
  }

  @Test
  void flinksClientsReachTheClusterThroughOurTarget() throws Exception {
    start("NONE");
    JobID job = submit(Map.of());
    Configuration settings = settings(Map.of());
    ClusterClientFactory<Object> factory =
        new DefaultClusterClientServiceLoader().getClusterClientFactory(settings);
    try (var descriptor = factory.createClusterDescriptor(settings);
        var client = descriptor.retrieve(factory.getClusterId(settings)).getClusterClient()) {
      assertThat(client.listJobs().get()).extracting(listed -> listed.getJobId()).contains(job);
    }
  }
}
