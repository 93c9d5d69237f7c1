package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.runtime.execution.ExecutionState;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opsched.engine.flink.FlinkJobs;
import org.opsched.engine.flink.FlinkPlacement;
import org.opsched.engine.flink.LoopbackCluster;
import org.opsched.graph.Schedule;

/** Each job numbers its records from state, so a gap or a repeat in the output shows lost state. */
@Timeout(120)
class SavepointTest {
  private static final Queue<Long> OUTPUT = new ConcurrentLinkedQueue<>();
  private static MiniCluster cluster;

  @TempDir Path directory;
  private String savepoint;

  @BeforeAll
  static void start() throws Exception {
    cluster = LoopbackCluster.start(1, 8, Map.of());
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @BeforeEach
  void clearOutput() {
    OUTPUT.clear();
  }

  private static StreamExecutionEnvironment environment() {
    return new StreamExecutionEnvironment().setParallelism(1).setBufferTimeout(1);
  }

  private static SingleOutputStreamOperator<Long> ones(
      StreamExecutionEnvironment env, long records) {
    return env.fromSource(
        new DataGeneratorSource<>(n -> 1L, records, RateLimiterStrategy.perSecond(200), Types.LONG),
        WatermarkStrategy.noWatermarks(),
        "ones");
  }

  private static StreamGraph ending(SingleOutputStreamOperator<Long> numbers) {
    numbers.filter(number -> OUTPUT.add(number)).sinkTo(new DiscardingSink<>());
    return numbers.getExecutionEnvironment().getStreamGraph();
  }

  /** A source, a counter with operator state, a filter and a sink, in one chain. */
  private static StreamGraph counting(Consumer<SingleOutputStreamOperator<Long>> setUp) {
    var counts = ones(environment(), Long.MAX_VALUE).uid("ones").map(new Counter());
    setUp.accept(counts);
    return ending(counts);
  }

  /** A source, a map, a keyed sum, a filter and a sink, with no uid. */
  private static StreamGraph keyed(StreamExecutionEnvironment env) {
    return ending(ones(env, Long.MAX_VALUE).map(n -> n).keyBy(n -> 0).reduce(Long::sum));
  }

  private static StreamGraph viaJava(StreamGraph job, int... groups) {
    FlinkPlacement.of(
            job, Schedule.ofIndices(FlinkJobs.toProblem(job, 4, node -> 1, edge -> 1), groups))
        .apply();
    return job;
  }

  /** Restores the last savepoint, runs until that many chains have finished, and saves again. */
  private void resume(StreamGraph job, int finishedChains) throws Exception {
    int before = OUTPUT.size();
    if (savepoint != null) {
      job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
    }
    JobID id = cluster.submitJob(job.getJobGraph()).get().getJobID();
    do {
      LoopbackCluster.awaitRunning(cluster, id);
      Thread.sleep(10);
    } while (OUTPUT.size() == before
        || cluster.getExecutionGraph(id).get().getAllVertices().values().stream()
                .filter(chain -> chain.getAggregateState() == ExecutionState.FINISHED)
                .count()
            < finishedChains);
    savepoint =
        cluster
            .stopWithSavepoint(
                id, directory.toUri().toString(), false, SavepointFormatType.CANONICAL)
            .get();
    assertThat(cluster.requestJobResult(id).get().isSuccess()).isTrue();
    assertThat(OUTPUT)
        .containsExactlyInAnyOrderElementsOf(
            LongStream.rangeClosed(1, OUTPUT.size()).boxed().toList());
  }

  @Test
  void anOperatorWithOnlyAUidHash() throws Exception {
    Consumer<SingleOutputStreamOperator<Long>> hash =
        counts -> counts.setUidHash("0123456789abcdef0123456789abcdef");
    resume(counting(hash), 0);
    resume(viaJava(counting(hash), 0, 0, 1, 1), 0);
    resume(Placements.applied(counting(hash), "a1 b1 b1 b1"), 0);
  }

  @Test
  void aCutBeforeAnOperatorWithItsOwnMaximumParallelism() throws Exception {
    Consumer<SingleOutputStreamOperator<Long>> wide =
        counts -> counts.uid("count").setMaxParallelism(512);
    resume(counting(wide), 0);
    resume(viaJava(counting(wide), 0, 1, 1, 1), 0);
    resume(Placements.applied(counting(wide), "a1 b1 c1 c1"), 0);
  }

  private static StreamGraph partlyBounded() {
    StreamExecutionEnvironment env = environment();
    env.enableCheckpointing(100);
    var bounded = ones(env, 1).uid("bounded").map(n -> n);
    return ending(
        bounded
            .union(ones(env, Long.MAX_VALUE).uid("endless"))
            .keyBy(n -> 0)
            .reduce(Long::sum)
            .uid("sum"));
  }

  @Test
  void aFinishedSourceChainedToAMapWithoutAUid() throws Exception {
    resume(partlyBounded(), 1);
    resume(viaJava(partlyBounded(), 0, 1, 1, 1, 1, 1), 2);
    resume(partlyBounded(), 1);
  }

  @Test
  void aJobWithoutUidsChangesGroupsAndParallelismAndGoesBack() throws Exception {
    resume(keyed(environment()), 0);
    resume(Placements.applied(keyed(environment()), "a1 b2 b3 c1 c1"), 0);
    resume(keyed(environment()), 0);
  }

  @Test
  void aParallelismThatTheStateCannotReachIsRefused() throws Exception {
    assertThatThrownBy(
            () -> Placements.applied(keyed(environment().setMaxParallelism(2)), "a1 a1 a3 a1 a1"))
        .hasMessageContaining(
            "'Keyed Reduce' cannot go from parallelism 1 to 3, as its maximum is 2");
    resume(keyed(environment()), 0);
    Path file =
        Files.writeString(
            directory.resolve("placement.json"),
            Placements.of(
                    keyed(environment()),
                    "a1 a1 a200 a1 a1",
                    Placements.everything(Placements.shape(keyed(environment()))))
                .toText());
    Configuration settings =
        Configuration.fromMap(
            Map.of(
                "opsched.placement", file.toString(), "execution.state-recovery.path", savepoint));
    assertThatThrownBy(
            () ->
                FlinkJobs.prepare(
                    keyed(new StreamExecutionEnvironment(settings).setParallelism(1))))
        .hasMessageContaining(
            "'Keyed Reduce' has a maximum parallelism of 128; give it a parallelism of at most 128");
  }
}
