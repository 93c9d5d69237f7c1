package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.AlphaChars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.operators.SlotSharingGroup;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.opsched.engine.flink.FlinkJobs;
import org.opsched.engine.flink.FlinkPlacement;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Submission;
import org.opsched.engine.flink.job.TaskManager;
import org.opsched.graph.Schedule;

class JobPlacerTest {
  private static StreamGraph job(Consumer<StreamExecutionEnvironment> setUp) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(1);
    setUp.accept(env);
    env.fromSequence(1, 9)
        .map(n -> n + 1)
        .forward()
        .map(n -> n * 2)
        .setParallelism(1)
        .keyBy(n -> n % 2)
        .reduce(Long::sum)
        .sinkTo(new DiscardingSink<>());
    return env.getStreamGraph();
  }

  private static StreamGraph job() {
    return job(env -> {});
  }

  @Property(tries = 50, seed = "1")
  void aUidCanBeFoundForAnyId(
      @ForAll @Size(16) byte[] id, @ForAll @AlphaChars @StringLength(max = 40) String label) {
    String uid = UidForHash.find(id, label);
    assertThat(uid).startsWith("opsched-" + label);
    assertThat(StreamGraphHasherV2.generateUserSpecifiedHash(uid)).isEqualTo(id);
  }

  @Test
  void describesWhatMayChange() {
    JobShape shape = Placements.shape(job());
    assertThat(shape.operators())
        .extracting(JobShape.Operator::id)
        .containsExactly(
            "Source: Sequence Source", "Map#1", "Map#2", "Keyed Reduce", "Sink: Writer");
    assertThat(shape.operators())
        .extracting(JobShape.Operator::fixed)
        .containsExactly(false, false, true, false, false);
    assertThat(shape.edges())
        .extracting(JobShape.Edge::tied)
        .containsExactly(false, true, false, false);
    assertThat(shape.edges())
        .extracting(JobShape.Edge::chainable)
        .containsExactly(true, true, false, true);
  }

  @Test
  void setsGroupsAndParallelismAndKeepsTheJobsParameters() {
    StreamGraph job =
        Placements.applied(
            job(
                env ->
                    env.getConfig()
                        .setGlobalJobParameters(Configuration.fromMap(Map.of("own", "1")))),
            "a2 a1 b1 b3 b3");
    assertThat(job.getJobGraph().getVerticesSortedTopologicallyFromSources())
        .extracting(JobVertex::getParallelism)
        .containsExactly(2, 1, 1, 3);
    assertThat(job.getJobGraph().getSlotSharingGroups()).hasSize(2);
    assertThat(job.getExecutionConfig().getGlobalJobParameters().toMap())
        .containsOnlyKeys("own", Submission.PARAMETER);
  }

  /** A JobManager reads the job before it has the program's classes. */
  @Test
  void leavesNoneOfTheProgramsClassesInTheOpen() throws IOException {
    StreamGraph viaJava = job();
    FlinkPlacement.of(
            viaJava,
            Schedule.ofIndices(
                FlinkJobs.toProblem(viaJava, 2, node -> 1, edge -> 1), new int[] {0, 1, 1, 1, 1}))
        .apply();
    for (StreamGraph job : List.of(viaJava, Placements.applied(job(), "a1 b1 b1 b1 b1"))) {
      assertThat(new String(InstantiationUtil.serializeObject(job), StandardCharsets.ISO_8859_1))
          .doesNotContain("JobPlacerTest");
    }
  }

  @Test
  void asksForANamedMachine() {
    StreamGraph job = job();
    Placement anywhere = Placements.of(job, "a1 a1 a1 a1 a1", Consent.NONE);
    Placements.applied(
        job,
        Placement.of(
            Placements.shape(job),
            List.of(new Placement.Group("a", "fast", anywhere.groups().get(0).operators())),
            List.of("Map#1"),
            Consent.NONE,
            List.of(new TaskManager("fast", true, 2, 1, 1000, 100, 0))));
    assertThat(job.getJobGraph().getVertices())
        .hasSize(3)
        .allSatisfy(
            chain -> {
              assertThat(chain.getSlotSharingGroup().getResourceProfile().getExtendedResources())
                  .containsOnlyKeys("fast");
              assertThat(
                      chain
                          .getSlotSharingGroup()
                          .getResourceProfile()
                          .getManagedMemory()
                          .getMebiBytes())
                  .isEqualTo(50);
            });
  }

  @Test
  void refusesWhatWouldChangeResultsAndChangesNothing() {
    StreamGraph job = job();
    assertThatThrownBy(() -> Placements.applied(job, "a2 a2 b1 b1 b1"))
        .hasMessageContaining("which subtask gets each record of 'Map#1 -> Map#2'");
    assertThat(job.getStreamNodes())
        .allMatch(
            node -> node.getParallelism() == 1 && node.getSlotSharingGroup().equals("default"));
  }

  @Test
  void refusesBatchJobsAndDeclaredResources() {
    assertThatThrownBy(
            () ->
                Placements.applied(
                    job(env -> env.setRuntimeMode(RuntimeExecutionMode.BATCH)), "a1 a1 a1 a1 a1"))
        .hasMessageContaining("a batch job cannot be placed");
    SlotSharingGroup declared =
        SlotSharingGroup.newBuilder("default").setCpuCores(2).setTaskHeapMemoryMB(64).build();
    assertThatThrownBy(
            () ->
                Placements.applied(
                    job(env -> env.registerSlotSharingGroup(declared)), "a1 a1 a1 a1 a1"))
        .hasMessageContaining("declares resources");
  }
}
