package org.opsched.benchmarks.kafka;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.kafka.sink.KafkaSink;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.opsched.benchmarks.flink.Event;

/**
 * A job from Kafka to Kafka, exactly once, that sets no uid and no parallelism.
 *
 * @param ends the offsets of the events at which it stops reading
 */
public record KafkaJob(Topic events, Map<TopicPartition, Long> ends, Topic results) {
  public static KafkaJob overAll(Topic events, Topic results) {
    return new KafkaJob(events, events.ends(), results);
  }

  void addTo(StreamExecutionEnvironment env) {
    env.fromSource(source(), WatermarkStrategy.forMonotonousTimestamps(), "events")
        .map(Event::parse)
        .name("parse")
        .map(event -> event.score(24))
        .name("model")
        .keyBy(event -> event.user)
        .process(new History())
        .name("history")
        .map(event -> event.sign(24))
        .name("sign")
        .sinkTo(sink())
        .name("results");
  }

  private KafkaSource<String> source() {
    return KafkaSource.<String>builder()
        .setBootstrapServers(events.broker().address())
        .setTopics(events.name())
        .setGroupId(results.name())
        .setStartingOffsets(OffsetsInitializer.earliest())
        .setBounded(OffsetsInitializer.offsets(ends))
        .setValueOnlyDeserializer(new SimpleStringSchema())
        .build();
  }

  private KafkaSink<Event> sink() {
    String topic = results.name();
    return KafkaSink.<Event>builder()
        .setBootstrapServers(results.broker().address())
        .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
        .setTransactionalIdPrefix(topic)
        .setProperty("transaction.timeout.ms", "600000") // Flink's default is above Kafka's limit
        .setRecordSerializer((event, context, time) -> result(topic, event))
        .build();
  }

  private static ProducerRecord<byte[], byte[]> result(String topic, Event event) {
    return new ProducerRecord<>(
        topic,
        ByteBuffer.allocate(Long.BYTES).putLong(event.user).array(),
        (event.digest + " " + event.text).getBytes(StandardCharsets.UTF_8));
  }
}
