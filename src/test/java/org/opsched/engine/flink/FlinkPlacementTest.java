package org.opsched.engine.flink;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.Consumer;
import org.apache.flink.api.common.operators.SlotSharingGroup;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.jobgraph.JobVertex;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.junit.jupiter.api.Test;
import org.opsched.graph.Schedule;

class FlinkPlacementTest {
  /** A source, a map, a keyed reduce and a sink, with a parallelism of 3. */
  private static StreamGraph job(Consumer<StreamExecutionEnvironment> setUp) {
    StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
    env.setParallelism(3);
    setUp.accept(env);
    env.fromSequence(1, 9)
        .name("numbers")
        .map(n -> n + 1)
        .name("next")
        .keyBy(n -> n % 2)
        .reduce(Long::sum)
        .name("sum")
        .sinkTo(new DiscardingSink<>());
    return env.getStreamGraph();
  }

  private static StreamGraph job() {
    return job(env -> {});
  }

  private static Schedule<StreamNode> schedule(StreamGraph job, int... groups) {
    return Schedule.ofIndices(FlinkJobs.toProblem(job, 4, node -> 1, edge -> 1), groups);
  }

  private static JobVertex source(StreamGraph job) {
    return job.getJobGraph().getVerticesSortedTopologicallyFromSources().get(0);
  }

  @Test
  void reportsSlotsAndBrokenChains() {
    StreamGraph job = job();
    FlinkPlacement placement = FlinkPlacement.of(job, schedule(job, 0, 1, 2, 2));
    placement.apply();
    assertThat(placement).hasToString("3 groups in 9 slots; chains broken: 1");
    assertThat(job.getTargetVertex(placement.brokenChains().get(0)).getOperatorName())
        .isEqualTo("next");
    assertThat(job.getJobGraph().getNumberOfVertices())
        .isEqualTo(job().getJobGraph().getNumberOfVertices() + 1);
    assertThat(source(job).getID()).as("a generated id").isEqualTo(source(job()).getID());
  }

  @Test
  void keepsTheResourcesThatAreDeclaredForItsGroups() {
    StreamGraph job =
        job(
            env ->
                env.registerSlotSharingGroup(
                    SlotSharingGroup.newBuilder("opsched-0")
                        .setCpuCores(2)
                        .setTaskHeapMemoryMB(64)
                        .build()));
    FlinkPlacement.of(job, schedule(job, 0, 1, 2, 2)).apply();
    assertThat(source(job).getSlotSharingGroup().getResourceProfile().getTaskHeapMemory())
        .isEqualTo(MemorySize.ofMebiBytes(64));
  }

  @Test
  void refusesToDropDeclaredResources() {
    StreamGraph job =
        job(
            env ->
                env.registerSlotSharingGroup(
                    SlotSharingGroup.newBuilder("default")
                        .setCpuCores(2)
                        .setTaskHeapMemoryMB(64)
                        .build()));
    assertThatThrownBy(FlinkPlacement.of(job, schedule(job, 0, 1, 2, 2))::apply)
        .hasMessageContaining("declares resources");
  }

  @Test
  void keepsCoLocatedOperatorsTogether() {
    StreamGraph job = job();
    Schedule<StreamNode> parted = schedule(job, 0, 1, 2, 3);
    List<StreamNode> pair = List.of(FlinkJobs.nodes(job).get(0), FlinkJobs.nodes(job).get(2));
    pair.forEach(node -> node.setCoLocationGroup("pair"));
    assertThat(FlinkJobs.toProblem(job, 4, node -> 9, edge -> 1).constraints().together())
        .containsExactly(pair);
    assertThatThrownBy(() -> FlinkPlacement.of(job, parted)).hasMessageContaining("co-locates");
  }

  @Test
  void refusesAnotherJobsSchedule() {
    assertThatThrownBy(() -> FlinkPlacement.of(job(), schedule(job(), 0, 0, 0, 0)))
        .hasMessageContaining("not of this StreamGraph");
  }
}
