package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.opsched.engine.flink.LoopbackCluster;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;

/** Restores unaligned checkpoints that were taken under back pressure. */
class InFlightRecordsTest {
  private static final ClassLoader CODE = InFlightRecordsTest.class.getClassLoader();
  private static final Map<String, AtomicLong> SEEN = new ConcurrentHashMap<>();

  @TempDir Path directory;
  private String checkpoint;

  private static StreamExecutionEnvironment unaligned(Map<String, String> more) {
    Map<String, String> settings = new HashMap<>(more);
    settings.put("execution.checkpointing.interval", "1 h");
    settings.put("execution.checkpointing.unaligned.enabled", "true");
    return new StreamExecutionEnvironment(Configuration.fromMap(settings)).setParallelism(1);
  }

  /** Fails the job unless a branch gets its numbers one by one. */
  private static void expectSteps(DataStream<Long> numbers, long step, String branch) {
    numbers
        .keyBy(n -> 0)
        .reduce(
            (last, next) -> {
              if (next != last + step) {
                throw new IllegalStateException(branch + " got " + next + " after " + last);
              }
              Thread.sleep(1);
              SEEN.computeIfAbsent(branch, unused -> new AtomicLong()).incrementAndGet();
              return next;
            })
        .sinkTo(new DiscardingSink<>());
  }

  /** One chain of a source, a map, and two more maps that each feed a keyed branch. */
  private StreamGraph job() {
    StreamExecutionEnvironment env =
        unaligned(
            Map.of(
                "execution.checkpointing.dir",
                directory.toUri().toString(),
                "execution.checkpointing.externalized-checkpoint-retention",
                "RETAIN_ON_CANCELLATION"));
    DataStream<Long> numbers = env.fromSequence(1, 1L << 40).map(n -> n);
    expectSteps(numbers.map(n -> 2 * n), 2, "even");
    expectSteps(numbers.map(n -> -n), -1, "negative");
    StreamGraph job = env.getStreamGraph();
    if (checkpoint != null) {
      job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(checkpoint, false));
    }
    return job;
  }

  private void resume(MiniCluster cluster, String layout) throws Exception {
    SEEN.clear();
    JobID id = cluster.submitJob(Placements.applied(job(), layout).getJobGraph()).get().getJobID();
    do {
      LoopbackCluster.awaitRunning(cluster, id);
      Thread.sleep(20);
    } while (SEEN.size() < 2 || SEEN.values().stream().anyMatch(count -> count.get() < 700));
    cluster.triggerCheckpoint(id, CheckpointType.CONFIGURED).get();
    cluster.cancelJob(id).get();
    cluster.requestJobResult(id).get();
    checkpoint =
        cluster
            .getArchivedExecutionGraph(id)
            .get()
            .getCheckpointStatsSnapshot()
            .getHistory()
            .getLatestCompletedCheckpoint()
            .getExternalPath();
    assertThat(new SavedState(SavepointRestoreSettings.forPath(checkpoint), CODE, false).all())
        .anyMatch(SavedState::hasRecordsInFlight);
  }

  private void assertRefused(String layout) {
    StreamGraph job = job();
    assertThatThrownBy(() -> Placements.applied(job, layout))
        .hasMessageContaining("the checkpoint is unaligned");
    assertThat(job.getStreamNodes())
        .allMatch(node -> node.getTransformationUID() == null && node.getParallelism() == 1);
  }

  @Test
  @Timeout(180)
  void recordsInFlightAreRestoredOnlyToTheSameChannels() throws Exception {
    String aboveTheFork = "a1 b1 b1 b1 b1 c1 b1 c1";
    String belowTheFork = "a1 a1 a1 a1 b1 b1 a1 b1";
    try (MiniCluster cluster =
        LoopbackCluster.start(1, 4, Map.of("taskmanager.memory.segment-size", "4 kb"))) {
      resume(cluster, "");
      assertRefused(belowTheFork);
      assertRefused("a1 a1 a1 a2 a1 a1 a2 a1");
      resume(cluster, aboveTheFork);
      resume(cluster, "");
      checkpoint = null;
      resume(cluster, belowTheFork);
      assertRefused("");
      assertRefused(aboveTheFork);
      resume(cluster, belowTheFork);
    }
  }

  /** So plain Flink, which cannot check, also restores what was saved under the advice. */
  @Property(tries = 60, seed = "1")
  void noCutThatTheAdviceMayMakeRenumbersAChannel(@ForAll long seed) {
    Random random = new Random(seed);
    StreamExecutionEnvironment env = unaligned(Map.of());
    List<DataStream<Long>> streams =
        new ArrayList<>(List.of(env.fromSequence(1, 9), env.fromSequence(1, 9)));
    for (int added = 0; added < 9; added++) {
      DataStream<Long> input = streams.get(random.nextInt(streams.size()));
      DataStream<Long> other = streams.get(random.nextInt(streams.size()));
      streams.add(
          switch (random.nextInt(6)) {
            case 0 -> input.keyBy(n -> n, Types.LONG).map(n -> n);
            case 1 -> input.union(other).rebalance().map(n -> n);
            case 2 -> input.map(n -> n).startNewChain();
            default -> input.map(n -> n);
          });
    }
    StreamGraph job = env.getStreamGraph();
    String unplaced = InFlightRecords.digest(job, CODE);
    JobShape shape = Placements.shape(job);
    List<String> cuts =
        shape.edges().stream()
            .filter(edge -> edge.chainable() && !edge.whole() && random.nextBoolean())
            .map(JobShape.Edge::to)
            .toList();
    String oneGroup = "a1 ".repeat(shape.operators().size()).strip();
    Placements.applied(
        job,
        Placement.of(
            shape,
            Placements.of(job, oneGroup, Consent.NONE).groups(),
            cuts,
            Consent.NONE,
            List.of()));
    assertThat(InFlightRecords.digest(job, CODE)).isEqualTo(unplaced);
  }
}
