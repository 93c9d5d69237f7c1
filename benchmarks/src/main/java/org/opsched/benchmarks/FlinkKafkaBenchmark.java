package org.opsched.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.opsched.benchmarks.flink.LocalCluster;
import org.opsched.benchmarks.kafka.Broker;
import org.opsched.benchmarks.kafka.Commands;
import org.opsched.benchmarks.kafka.KafkaJob;
import org.opsched.benchmarks.kafka.KafkaRun;
import org.opsched.benchmarks.kafka.Meter;
import org.opsched.benchmarks.kafka.Output;
import org.opsched.benchmarks.kafka.Report;
import org.opsched.benchmarks.kafka.Topic;

/**
 * Takes a job with Kafka, RocksDB and checkpoints through the manual's steps, on real processes:
 * {@code benchmarks/run FlinkKafkaBenchmark}. Needs Linux and two cores.
 *
 * <p>The job is profiled, and moved by savepoints to the default advice and then to that of {@code
 * --rescale-all}. This fails unless it commits what it does without opsched, in the same order for
 * each key.
 */
public final class FlinkKafkaBenchmark {
  private static final long MOST_EVENTS = 6_000_000;

  /** The job gets this much work, so that it outlasts the measurements. */
  private static final Duration CPU_FOR_THE_STEPS = Duration.ofSeconds(110);

  private static final Duration WARM_UP = Duration.ofSeconds(25);
  private static final Duration SETTLING = Duration.ofSeconds(3);
  private static final Duration WINDOW = Duration.ofSeconds(30);
  private static final List<List<String>> ADVICE_OPTIONS =
      List.of(List.of(), List.of("--rescale-all"));
  private static final String PLACEMENT = "placement.json";

  private record Reference(Output output, Meter.Use use) {}

  private final Broker broker;
  private final LocalCluster cluster;
  private final Topic events;

  private FlinkKafkaBenchmark(Broker broker, LocalCluster cluster) throws Exception {
    this.broker = broker;
    this.cluster = cluster;
    events = broker.createTopic("events");
    events.fill(MOST_EVENTS);
    cluster.awaitFreeSlots();
  }

  public static void main(String[] args) throws Exception {
    long start = System.nanoTime();
    try (Broker broker = new Broker();
        LocalCluster cluster = new LocalCluster()) {
      FlinkKafkaBenchmark benchmark = new FlinkKafkaBenchmark(broker, cluster);
      Reference reference = benchmark.runWithoutOpsched();
      Output output = benchmark.followTheManual(reference);
      output.requireSameAs(reference.output);
      Report.print("%nthe same %,d records, in the same order for each key", output.records());
    }
    Report.print("took %.0f s", (System.nanoTime() - start) / 1e9);
  }

  private Reference runWithoutOpsched() throws Exception {
    KafkaJob job = KafkaJob.overAll(events, broker.createTopic("reference"));
    KafkaRun run = new KafkaRun(cluster, job, Map.of());
    warmUpBothMachines();
    Meter meter = new Meter(job.results());
    Thread.sleep(WINDOW.toMillis());
    Meter.Use use = meter.useSoFar();
    run.requireRunning();
    Report.reference(use);
    run.awaitResults((long) (CPU_FOR_THE_STEPS.toSeconds() * use.rate() / use.lastingCores()));
    run.stopWithSavepoint();
    return new Reference(job.results().readCommitted(), use);
  }

  private void warmUpBothMachines() throws Exception {
    KafkaRun run =
        new KafkaRun(
            cluster,
            KafkaJob.overAll(events, broker.createTopic("warm-up")),
            Map.of("parallelism.default", "" + LocalCluster.MACHINES));
    Thread.sleep(WARM_UP.toMillis());
    run.requireRunning();
    run.cancel();
    Thread.sleep(SETTLING.toMillis());
  }

  private Output followTheManual(Reference reference) throws Exception {
    KafkaJob job =
        new KafkaJob(events, reference.output.offsetsIn(events), broker.createTopic("results"));
    Commands commands = new Commands(cluster);
    KafkaRun run = settled(job, Map.of("execution.target", "opsched"));
    Meter meter = new Meter(job.results());
    JsonNode profile = commands.profile();
    Report.profile(profile, meter.useSoFar(), reference.use);
    for (List<String> options : ADVICE_OPTIONS) {
      Report.print(
          "%nadvise %s%n%s",
          String.join(" ", options), commands.advise(options, PLACEMENT).indent(2).stripTrailing());
      run =
          settled(
              job,
              Map.of(
                  "execution.target", "opsched",
                  "opsched.placement", cluster.directory.resolve(PLACEMENT).toString(),
                  "execution.state-recovery.path", run.stopWithSavepoint()));
      meter = new Meter(job.results());
      JsonNode comparison = commands.compare(PLACEMENT);
      Meter.Use use = meter.useSoFar();
      if (job.results().size() >= reference.output.records()) {
        throw new IllegalStateException("the job ran out of events while it was compared");
      }
      Report.comparison(comparison, use, reference.use);
    }
    // A bounded KafkaSource that was restored stops reading at its ends, but never finishes.
    run.awaitResults(reference.output.records());
    Thread.sleep(SETTLING.toMillis());
    run.stopWithSavepoint();
    return job.results().readCommitted();
  }

  private KafkaRun settled(KafkaJob job, Map<String, String> settings) throws Exception {
    long earlier = job.results().size();
    KafkaRun run = new KafkaRun(cluster, job, settings);
    run.awaitResults(earlier + 100); // more than the markers of transactions
    Thread.sleep(SETTLING.toMillis());
    return run;
  }
}
