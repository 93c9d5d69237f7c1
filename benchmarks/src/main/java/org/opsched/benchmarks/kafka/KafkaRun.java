package org.opsched.benchmarks.kafka;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.opsched.benchmarks.flink.LocalCluster;

/** One submission of the job, with its state in RocksDB and incremental checkpoints. */
public final class KafkaRun {
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  private final LocalCluster cluster;
  private final Topic results;
  private final JobClient client;

  public KafkaRun(LocalCluster cluster, KafkaJob job, Map<String, String> ownSettings)
      throws Exception {
    this.cluster = cluster;
    results = job.results();
    Map<String, String> settings = new HashMap<>(cluster.address());
    settings.put("execution.target", "remote");
    settings.put("parallelism.default", "1");
    settings.put("state.backend.type", "rocksdb");
    settings.put("execution.checkpointing.interval", "3 s");
    settings.put("execution.checkpointing.incremental", "true");
    settings.put("execution.checkpointing.dir", uriOf("checkpoints"));
    settings.put("restart-strategy.type", "none"); // a restart would hide a failure
    settings.putAll(ownSettings);
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(Configuration.fromMap(settings));
    job.addTo(env);
    client = env.executeAsync("kafka");
  }

  private String uriOf(String directory) {
    return cluster.directory.resolve(directory).toUri().toString();
  }

  /** Waits until the topic of results has grown to the given size. */
  public void awaitResults(long size) throws Exception {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (results.size() < size) {
      requireRunning();
      if (Instant.now().isAfter(deadline)) {
        throw new IllegalStateException("gave up waiting for " + size + " results");
      }
      Thread.sleep(1000);
    }
  }

  public void requireRunning() throws Exception {
    if (client.getJobStatus().get().isGloballyTerminalState()) {
      client.getJobExecutionResult().get(); // throws the cause of a failure
      throw new IllegalStateException("the job ran out of events too soon");
    }
  }

  /** Returns the savepoint's path. */
  public String stopWithSavepoint() throws Exception {
    String savepoint =
        client
            .stopWithSavepoint(false, uriOf("savepoints"), SavepointFormatType.CANONICAL)
            .get(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    cluster.awaitFreeSlots();
    return savepoint;
  }

  public void cancel() throws Exception {
    client.cancel().get();
  }
}
