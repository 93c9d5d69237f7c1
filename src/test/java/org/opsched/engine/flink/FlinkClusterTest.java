package org.opsched.engine.flink;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.executiongraph.AccessExecutionJobVertex;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opsched.graph.Schedule;
import org.opsched.solver.Schedulers;

/** Runs placed jobs on three TaskManagers of one slot each, bound to the loopback address. */
@Timeout(120)
class FlinkClusterTest {
  private static final BlockingQueue<Long> OUTPUT = new LinkedBlockingQueue<>();
  private static MiniCluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = LoopbackCluster.start(3, 1, Map.of());
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @BeforeEach
  void clearOutput() {
    OUTPUT.clear();
  }

  /** Gives the running sums of 0, 2, 4 and so on: the k-th, from 0, is k (k + 1). */
  private static StreamGraph job(long records, boolean uids) {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(1);
    var numbers =
        env.fromSource(
            new DataGeneratorSource<>(
                n -> n, records, RateLimiterStrategy.perSecond(500), Types.LONG),
            WatermarkStrategy.noWatermarks(),
            "numbers");
    var sums = numbers.map(n -> 2 * n).name("double").keyBy(n -> 0).reduce(Long::sum).name("sum");
    sums.filter(sum -> OUTPUT.add(sum))
        .name("record")
        .sinkTo(new DiscardingSink<>())
        .name("discard");
    if (uids) {
      numbers.uid("numbers");
      sums.uid("sum");
    }
    return env.getStreamGraph();
  }

  private static List<Long> sums(long count) {
    return LongStream.range(0, count).mapToObj(k -> k * (k + 1)).toList();
  }

  private static JobID run(StreamGraph job) throws Exception {
    return cluster.executeJobBlocking(job.getJobGraph()).getJobID();
  }

  private static StreamGraph placed(StreamGraph job, int... groups) {
    FlinkPlacement.of(
            job, Schedule.ofIndices(FlinkJobs.toProblem(job, 3, node -> 1, edge -> 1), groups))
        .apply();
    return job;
  }

  /** Runs a job until it has given 20 more records, and returns its savepoint. */
  private static String runAndStop(StreamGraph job, String restoreFrom, Path directory)
      throws Exception {
    int wanted = OUTPUT.size() + 20;
    JobGraph graph = job.getJobGraph();
    if (restoreFrom != null) {
      graph.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(restoreFrom, false));
    }
    JobID id = cluster.submitJob(graph).get().getJobID();
    var result = cluster.requestJobResult(id);
    while (OUTPUT.size() < wanted || !allRunning(id)) {
      if (result.isDone()) {
        result.get().toJobExecutionResult(FlinkClusterTest.class.getClassLoader());
      }
      Thread.sleep(20);
    }
    String savepoint =
        cluster
            .stopWithSavepoint(
                id, directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
            .get();
    assertThat(result.get().isSuccess()).isTrue();
    return savepoint;
  }

  private static boolean allRunning(JobID id) throws Exception {
    return cluster.getExecutionGraph(id).get().getAllVertices().values().stream()
        .allMatch(vertex -> vertex.getAggregateState() == ExecutionState.RUNNING);
  }

  @Test
  void theDeploymentMatchesTheScheduleAndTheOutputIsUnchanged() throws Exception {
    StreamGraph job = job(100, true);
    Map<String, Long> costs = Map.of("Source: numbers", 30L, "double", 30L);
    Schedule<StreamNode> schedule =
        Schedulers.auto()
            .schedule(
                FlinkJobs.toProblem(
                    job, 3, node -> costs.getOrDefault(node.getOperatorName(), 10L), edge -> 1));
    FlinkPlacement placement = FlinkPlacement.of(job, schedule);
    placement.apply();
    JobID id = run(job);
    assertThat(OUTPUT).containsExactlyElementsOf(sums(100));
    Map<Object, Set<String>> deployed = new HashMap<>();
    for (AccessExecutionJobVertex chain :
        cluster.getArchivedExecutionGraph(id).get().getVerticesTopologically()) {
      deployed
          .computeIfAbsent(
              chain.getTaskVertices()[0].getCurrentAssignedResourceLocation().getResourceID(),
              unused -> new HashSet<>())
          .addAll(List.of(chain.getName().split(" -> ", -1)));
    }
    assertThat(deployed.values())
        .hasSize(placement.slotsNeeded())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 3)
                .mapToObj(
                    group ->
                        schedule.operatorsOn(group).stream()
                            .map(StreamNode::getOperatorName)
                            .collect(Collectors.toSet()))
                .toList());
  }

  @Test
  void aSavepointRestoresAfterReplacement(@TempDir Path directory) throws Exception {
    String savepoint =
        runAndStop(placed(job(Long.MAX_VALUE, true), 0, 0, 1, 1, 1), null, directory);
    runAndStop(placed(job(Long.MAX_VALUE, true), 0, 1, 1, 2, 0), savepoint, directory);
    assertThat(OUTPUT)
        .hasSizeGreaterThanOrEqualTo(40)
        .containsExactlyElementsOf(sums(OUTPUT.size()));
  }

  @Test
  void stateNeedsNoUids(@TempDir Path directory) throws Exception {
    String savepoint = runAndStop(job(Long.MAX_VALUE, false), null, directory);
    savepoint = runAndStop(placed(job(Long.MAX_VALUE, false), 0, 1, 1, 2, 0), savepoint, directory);
    runAndStop(job(Long.MAX_VALUE, false), savepoint, directory);
    assertThat(OUTPUT).containsExactlyElementsOf(sums(OUTPUT.size()));
  }
}
