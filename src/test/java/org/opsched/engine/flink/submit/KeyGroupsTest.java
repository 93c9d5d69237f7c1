package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.source.util.ratelimit.RateLimiterStrategy;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.core.execution.SavepointFormatType;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.engine.flink.LoopbackCluster;

/**
 * Counts each of 500 keys, at parallelisms for which Flink derives different numbers of key groups.
 */
@Timeout(180)
class KeyGroupsTest {
  private static final int KEYS = 500;
  private static final Map<Long, Long> COUNTS = new ConcurrentHashMap<>();
  private static final AtomicLong RECORDS = new AtomicLong();
  private static MiniCluster cluster;

  @TempDir Path directory;
  private String savepoint;

  @BeforeAll
  static void start() throws Exception {
    cluster =
        LoopbackCluster.start(
            1,
            140,
            Map.of(
                "taskmanager.memory.segment-size", "4 kb",
                "taskmanager.memory.network.min", "32 mb",
                "taskmanager.memory.network.max", "32 mb"));
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  @BeforeEach
  void clear() {
    COUNTS.clear();
    RECORDS.set(0);
  }

  /** A source, and then one chain of a keyed count, its follower and a sink. */
  private StreamGraph job(int parallelism) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(parallelism);
    env.fromSource(
            new DataGeneratorSource<>(
                n -> Tuple2.of(n % KEYS, 1L),
                Long.MAX_VALUE,
                RateLimiterStrategy.perSecond(2000),
                Types.<Tuple2<Long, Long>>TUPLE(Types.LONG, Types.LONG)),
            WatermarkStrategy.noWatermarks(),
            "keys")
        .setParallelism(1)
        .keyBy(pair -> pair.f0)
        .sum(1)
        .filter(
            pair -> {
              COUNTS.put(pair.f0, pair.f1);
              return RECORDS.incrementAndGet() > 0;
            })
        .sinkTo(new DiscardingSink<>());
    StreamGraph job = env.getStreamGraph();
    if (savepoint != null) {
      job.setSavepointRestoreSettings(SavepointRestoreSettings.forPath(savepoint, false));
    }
    return job;
  }

  private void resume(StreamGraph job, SavepointFormatType format) throws Exception {
    long wanted = RECORDS.get() + KEYS;
    JobID id = cluster.submitJob(job.getJobGraph()).get().getJobID();
    do {
      LoopbackCluster.awaitRunning(cluster, id);
      Thread.sleep(20);
    } while (RECORDS.get() < wanted);
    savepoint = cluster.stopWithSavepoint(id, directory.toUri().toString(), false, format).get();
    assertThat(COUNTS.values().stream().mapToLong(Long::longValue).sum()).isEqualTo(RECORDS.get());
  }

  /** The last run is plain Flink's. */
  @ParameterizedTest
  @CsvSource({"90, a1 b8 c8 c8, NATIVE", "1, a1 a130 a130 a130, CANONICAL"})
  void keysSurvivePlacingRedeployingAndGoingBack(
      int parallelism, String layout, SavepointFormatType format) throws Exception {
    if (parallelism > 1) {
      resume(job(parallelism), format);
    }
    resume(Placements.applied(job(parallelism), layout), format);
    resume(Placements.applied(job(parallelism), "a1 b2 c2 c2"), format);
    resume(job(parallelism), format);
  }

  /** Release 0.2.0 could save one chain of the program with two maxima. */
  @Test
  void aSavepointWithMixedMaximaIsMended() throws Exception {
    StreamGraph mixed = Placements.applied(job(90), "a1 b2 c2 c2");
    for (StreamNode node : mixed.getStreamNodes()) {
      node.setMaxParallelism(node.getStateKeySerializer() == null ? 128 : 256);
    }
    resume(mixed, SavepointFormatType.NATIVE);
    resume(Placements.applied(job(90), ""), SavepointFormatType.NATIVE);
    resume(job(90), SavepointFormatType.NATIVE);
  }

  @Test
  void stateThatCannotBeReadIsRefusedWithOrWithoutAPlacement() throws Exception {
    savepoint = Files.writeString(directory.resolve("_metadata"), "not one").toString();
    for (String layout : new String[] {"", "a1 b1 b1 b1"}) {
      assertThatThrownBy(() -> Placements.applied(job(1), layout))
          .hasMessageContaining("cannot be checked");
    }
  }
}
