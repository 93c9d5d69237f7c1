package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.client.program.StreamContextEnvironment;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.DefaultExecutorServiceLoader;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.types.Row;
import org.apache.flink.util.OutputTag;
import org.junit.jupiter.api.Test;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;

/** What a placement file may do to a job's parallelism, and on whose word. */
class ConsentTest {
  private static final Consent WHOLE_JOB =
      new Consent(List.of(Consent.WHOLE_JOB), List.of(), Map.of());

  private static StreamGraph job(int parallelism, Consumer<StreamExecutionEnvironment> program) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(parallelism);
    program.accept(env);
    return env.getStreamGraph();
  }

  private static DataStream<Long> numbers(StreamExecutionEnvironment env) {
    return env.fromSequence(1, 9).name("numbers");
  }

  private static void end(DataStream<?> records) {
    records.sinkTo(new DiscardingSink<>()).name("out");
  }

  private static StreamGraph plain(int parallelism) {
    return job(parallelism, env -> end(numbers(env).map(n -> n).name("parse")));
  }

  private static void assertRefused(StreamGraph job, String layout, Consent consent, String text) {
    Placement placement = Placements.of(job, layout, consent);
    assertThatThrownBy(() -> Placements.applied(job, placement)).hasMessageContaining(text);
  }

  private static void assertNeverAllowed(StreamGraph job, String layout, String text) {
    assertRefused(job, layout, Placements.everything(Placements.shape(job)), text);
  }

  private static List<Integer> parallelisms(StreamGraph job) {
    return job.getJobGraph().getVerticesSortedTopologicallyFromSources().stream()
        .map(JobVertex::getParallelism)
        .toList();
  }

  @Test
  void aFileDoesNotUndoAnotherDefaultParallelism() {
    assertRefused(
        plain(4),
        "a1 b1 b1",
        Consent.NONE,
        "\"rescale\": [\"Source: numbers\",\"parse\",\"out: Writer\"],");
  }

  @Test
  void aFileNeverOverridesTheProgram() {
    assertNeverAllowed(
        job(1, env -> end(numbers(env).map(n -> n).setParallelism(1))),
        "a2 a2 a2",
        "'Map' cannot go from parallelism 1 to 2, as the program sets its parallelism");
    assertNeverAllowed(job(1, env -> end(env.fromData(1, 2))), "a2 a2", "the program sets");
  }

  @Test
  void aProgramThatOverridesTheOptionSetsEveryParallelism() {
    StreamContextEnvironment.setAsContext(
        new DefaultExecutorServiceLoader(),
        Configuration.fromMap(Map.of("parallelism.default", "2")),
        getClass().getClassLoader(),
        1,
        1,
        true,
        null,
        null,
        List.of());
    try {
      assertNeverAllowed(plain(1), "a3 a3 a3", "the program sets its parallelism");
      assertThat(parallelisms(Placements.applied(plain(2), "a3 a3 a3"))).containsExactly(3);
    } finally {
      StreamContextEnvironment.unsetAsContext();
    }
  }

  @Test
  void theWholeJobLeavesOutOperatorState() {
    assertRefused(
        job(1, env -> end(numbers(env).map(new Counter()).name("count"))),
        "a2 a2 a2",
        WHOLE_JOB,
        "\"rescale\": [\"*\",\"count\"],");
  }

  @Test
  void anEdgeIsDealtOutOnlyOnItsOwnWord() {
    assertRefused(
        plain(1), "a1 a2 a2", WHOLE_JOB, "\"rebalance\": [\"Source: numbers -> parse\"],");
    assertRefused(
        job(1, env -> end(env.fromSequence(1, 9).setParallelism(2).map(n -> n))),
        "a2 a2 a2",
        WHOLE_JOB,
        "\"rebalance\": [\"Source: Sequence Source -> Map\"],");
    assertRefused(
        job(2, env -> end(numbers(env).rescale())), "a2 a4", WHOLE_JOB, "\"rebalance\": [");
    assertThat(Placements.applied(plain(1), "a1 a2 a2").getStreamNodes())
        .flatExtracting(node -> node.getInEdges())
        .filteredOn(StreamEdge::supportsUnalignedCheckpoints)
        .extracting(edge -> edge.getPartitioner().toString())
        .containsExactly("REBALANCE");
  }

  @Test
  void aSourceOfWatermarksNeedsItsSplitsAndIsNeverNarrowed() {
    Consumer<StreamExecutionEnvironment> timed =
        env ->
            end(
                env.fromSource(
                    new NumberSequenceSource(1, 9),
                    WatermarkStrategy.forMonotonousTimestamps(),
                    "timed"));
    assertRefused(job(1, timed), "a2 a2", WHOLE_JOB, "\"splits\": {\"Source: timed\":2},");
    assertNeverAllowed(job(2, timed), "a1 a1", "would share a watermark");
  }

  private static DataStream<Long> assigned(DataStream<Long> records) {
    return records
        .map(n -> n)
        .name("parse")
        .assignTimestampsAndWatermarks(WatermarkStrategy.forMonotonousTimestamps());
  }

  @Test
  void theWholePathToAnAssignerIsTied() {
    Consumer<StreamExecutionEnvironment> forward = env -> end(assigned(numbers(env)));
    assertNeverAllowed(job(1, forward), "a1 a2 a2 a2", "'Source: numbers -> parse'");
    assertNeverAllowed(job(2, forward), "a3 a3 a3 a3", "would share a watermark");
    assertNeverAllowed(
        job(1, env -> end(assigned(numbers(env).keyBy(n -> n)))),
        "a1 a2 a2 a2",
        "which records a watermark assigner sees together");
    assertThat(parallelisms(Placements.applied(job(1, forward), "a3 a3 a3 a3"))).containsExactly(3);
  }

  @Test
  void whatFollowsTheProgramsOwnPartitioningIsHeld() {
    StreamGraph custom =
        job(2, env -> end(numbers(env).partitionCustom((key, n) -> 0, n -> n).map(n -> n)));
    assertNeverAllowed(custom, "a2 a2 a3", "the program itself decides");
    assertThat(parallelisms(Placements.applied(custom, "a3 a2 b2"))).containsExactly(3, 2, 2);
    assertNeverAllowed(
        job(2, env -> end(DataStreamUtils.reinterpretAsKeyedStream(numbers(env), n -> n).sum(0))),
        "a3 a3 a3",
        "the program itself decides");
  }

  @Test
  void aChangelogOnASideOutputIsTied() {
    OutputTag<Row> changes = new OutputTag<>("changes", Types.ROW(Types.LONG));
    assertNeverAllowed(
        job(1, env -> end(numbers(env).map(n -> n).getSideOutput(changes))),
        "a1 a1 a2",
        "which subtask gets each record of 'Map -> out: Writer'");
  }

  @Test
  void whatTheProgramPartsIsNotChained() {
    StreamGraph parted = job(1, env -> end(numbers(env).map(n -> n).slotSharingGroup("own")));
    assertThat(Placements.applied(parted, "a1 a1 a1").getJobGraph().getNumberOfVertices())
        .isEqualTo(2);
  }

  @Test
  void whatWouldRescaleThePlacedJobIsRefused() {
    Map.of(
            "pipeline.jobvertex-parallelism-overrides", "0123:3",
            "jobmanager.scheduler", "Adaptive")
        .forEach(
            (key, value) -> {
              StreamGraph job = plain(2);
              job.getJobConfiguration().setString(key, value);
              assertNeverAllowed(job, "a2 b2 b2", "rescale");
            });
  }

  private static Placement versionOne(String operators, String more) throws IOException {
    return Placement.read(
        new StringReader(
            """
            {%s
              "job": "job",
              "groups": [{"name": "g1", "where": "spread", "operators": {%s}}],
              "newChains": [],
              "steer": true,
              "taskManagers": [
                {"name": "m0", "named": true, "slots": 2, "cpuCores": 1.0, "heapMb": 768, "managedMb": 128},
                {"name": "m1", "named": true, "slots": 2, "cpuCores": 1.0, "heapMb": 768, "managedMb": 128}
              ],
              "edges": ["Source: numbers -> parse (FORWARD)", "parse -> out: Writer (FORWARD)"]
            }"""
                .formatted(more, operators)));
  }

  @Test
  void aFileOfVersionOneOpensAndBooksOnlyOnRequest() throws IOException {
    String wide = "\"Source: numbers\": 2, \"parse\": 2, \"out: Writer\": 2";
    StreamGraph job = Placements.applied(plain(1), versionOne(wide, ""));
    assertThat(parallelisms(job)).containsExactly(2);
    assertThat(job.hasFineGrainedResource()).isFalse();
    assertThat(
            Placements.applied(plain(1), versionOne(wide, "\"book\": true,"))
                .hasFineGrainedResource())
        .isTrue();
  }

  @Test
  void aFileOfVersionOneThatRebalancesIsToldTheLine() throws IOException {
    String dealing = "\"Source: numbers\": 1, \"parse\": 2, \"out: Writer\": 2";
    String line = "\"rebalance\": [\"Source: numbers -> parse\"],";
    JobShape shape = Placements.shape(plain(1));
    assertThatThrownBy(() -> versionOne(dealing, "").requireFits(shape)).hasMessageContaining(line);
    assertThat(parallelisms(Placements.applied(plain(1), versionOne(dealing, line))))
        .containsExactly(1, 2);
  }
}
