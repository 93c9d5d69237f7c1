package org.opsched.benchmarks.kafka;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.opsched.benchmarks.flink.Event;

/** A topic of events or of results. All records of a user are in one partition. */
public record Topic(Broker broker, String name) {
  static final int PARTITIONS = 4;

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  TopicPartition partitionOf(long user) {
    return new TopicPartition(name, (int) (user % PARTITIONS));
  }

  /** Writes events that are a millisecond apart. */
  public void fill(long events) throws IOException {
    Map<String, Object> settings =
        Map.of(
            "bootstrap.servers",
            broker.address(),
            "batch.size",
            1 << 16,
            "linger.ms",
            100,
            "compression.type",
            "lz4");
    try (Producer<String, String> producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      for (long number = 0; number < events; number++) {
        String json = Event.generate(number, 0);
        int partition = partitionOf(Event.parse(json).user).partition();
        var unused = producer.send(new ProducerRecord<>(name, partition, number, null, json));
      }
    }
    if (size() != events) {
      throw new IllegalStateException("Kafka took " + size() + " of " + events + " events");
    }
  }

  /** Counts uncommitted records too, and the few markers that end transactions. */
  public long size() {
    return ends().values().stream().mapToLong(Long::longValue).sum();
  }

  Map<TopicPartition, Long> ends() {
    Map<TopicPartition, OffsetSpec> wanted = new HashMap<>();
    for (int partition = 0; partition < PARTITIONS; partition++) {
      wanted.put(new TopicPartition(name, partition), OffsetSpec.latest());
    }
    Map<TopicPartition, Long> ends = new HashMap<>();
    try {
      broker
          .admin()
          .listOffsets(wanted)
          .all()
          .get()
          .forEach((partition, end) -> ends.put(partition, end.offset()));
    } catch (ExecutionException | InterruptedException e) {
      throw new IllegalStateException("cannot read the offsets of " + name, e);
    }
    return ends;
  }

  /** Reads the results that a job has committed. Fails if it left a transaction open. */
  public Output readCommitted() {
    Map<TopicPartition, Long> ends = ends();
    Map<String, Object> settings =
        Map.of("bootstrap.servers", broker.address(), "isolation.level", "read_committed");
    Output output = new Output();
    Instant deadline = Instant.now().plus(PATIENCE);
    try (Consumer<Long, String> consumer =
        new KafkaConsumer<>(settings, new LongDeserializer(), new StringDeserializer())) {
      consumer.assign(ends.keySet());
      consumer.seekToBeginning(ends.keySet());
      while (ends.entrySet().stream()
          .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
        if (Instant.now().isAfter(deadline)) {
          throw new IllegalStateException("a transaction on " + name + " is still open");
        }
        consumer
            .poll(Duration.ofMillis(100))
            .forEach(result -> output.add(result.key(), result.value()));
      }
    }
    return output;
  }
}
