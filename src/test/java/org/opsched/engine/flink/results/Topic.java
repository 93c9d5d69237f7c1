package org.opsched.engine.flink.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceOutput;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * A source that deals partitions to readers as Kafka's does. As there, a reader without a partition
 * does not go idle, and so holds back the watermark for ever.
 *
 * @param skew the milliseconds by which each partition's times are ahead of the one before
 */
record Topic(int partitions, int skew) implements Source<Event, Topic.Split, Topic.Split> {
  static final int WINDOW_MILLIS = 100;
  private static final int STEP_MILLIS = 10;

  /** More than the jitter, and than the one step by which a reader's partitions can differ. */
  private static final int DISORDER_MILLIS = 3 * STEP_MILLIS;

  /** Follows every record, as periodic watermarks would depend on timing. */
  static WatermarkStrategy<Event> watermarks() {
    return WatermarkStrategy.<Event>forGenerator(unused -> new Punctuated())
        .withTimestampAssigner((event, unused) -> event.millis());
  }

  /**
   * A late record belongs to a window that the round before has closed. Even rounds have none, as a
   * restored job starts with one, and without a watermark.
   */
  private Event event(int partition, int position) {
    int round = position / Run.ROUND;
    long millis =
        round % 2 == 1 && position % 7 == 0
            ? (round - 1L) * Run.ROUND * STEP_MILLIS
            : (long) position * STEP_MILLIS + (long) partition * skew + position * 7 % 19;
    return new Event(round, 2 * partition + position / 3 % 2, position, millis);
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Event, Split> createReader(SourceReaderContext context) {
    return new Reader(this);
  }

  @Override
  public SplitEnumerator<Split, Split> createEnumerator(SplitEnumeratorContext<Split> context) {
    return new Dealer(context, 0, partitions);
  }

  @Override
  public SplitEnumerator<Split, Split> restoreEnumerator(
      SplitEnumeratorContext<Split> context, Split firstUndealt) {
    return new Dealer(context, firstUndealt.partition, partitions);
  }

  @Override
  public SimpleVersionedSerializer<Split> getSplitSerializer() {
    return new SplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<Split> getEnumeratorCheckpointSerializer() {
    return new SplitSerializer();
  }

  record Split(int partition, int position) implements SourceSplit {
    @Override
    public String splitId() {
      return "topic-" + partition;
    }
  }

  private static final class SplitSerializer implements SimpleVersionedSerializer<Split> {
    @Override
    public int getVersion() {
      return 1;
    }

    @Override
    public byte[] serialize(Split split) {
      return (split.partition + " " + split.position).getBytes(UTF_8);
    }

    @Override
    public Split deserialize(int version, byte[] bytes) {
      String[] fields = new String(bytes, UTF_8).split(" ", -1);
      return new Split(Integer.parseInt(fields[0]), Integer.parseInt(fields[1]));
    }
  }

  private record Dealer(SplitEnumeratorContext<Split> context, int first, int partitions)
      implements SplitEnumerator<Split, Split> {
    @Override
    public void addReader(int reader) {
      List<Split> splits =
          IntStream.range(first, partitions)
              .filter(partition -> partition % context.currentParallelism() == reader)
              .mapToObj(partition -> new Split(partition, 0))
              .toList();
      if (!splits.isEmpty()) {
        context.assignSplits(new SplitsAssignment<>(Map.of(reader, splits)));
      }
    }

    /** Checkpoints follow a round, so all partitions have been dealt. */
    @Override
    public Split snapshotState(long checkpoint) {
      return new Split(partitions, 0);
    }

    @Override
    public void addSplitsBack(List<Split> splits, int reader) {}

    @Override
    public void handleSplitRequest(int reader, String host) {}

    @Override
    public void start() {}

    @Override
    public void close() {}
  }

  private static final class Reader implements SourceReader<Event, Split> {
    private final Topic topic;
    private final Run run = Run.current();
    private final List<Split> splits = new ArrayList<>();
    private final Map<Integer, SourceOutput<Event>> outputs = new HashMap<>();

    Reader(Topic topic) {
      this.topic = topic;
    }

    /** Reads the partition that is furthest behind, so that a later assigner sees them in step. */
    @Override
    public InputStatus pollNext(ReaderOutput<Event> output) {
      for (Split split : splits) {
        outputs.computeIfAbsent(
            split.partition, unused -> output.createOutputForSplit(split.splitId()));
      }
      splits.sort(Comparator.comparingInt(Split::position));
      if (splits.isEmpty() || splits.get(0).position / Run.ROUND >= run.openRounds) {
        return InputStatus.NOTHING_AVAILABLE;
      }
      Split next = splits.get(0);
      outputs.get(next.partition).collect(topic.event(next.partition, next.position));
      splits.set(0, new Split(next.partition, next.position + 1));
      run.emitted.incrementAndGet();
      return run.paced ? InputStatus.NOTHING_AVAILABLE : InputStatus.MORE_AVAILABLE;
    }

    @Override
    public CompletableFuture<Void> isAvailable() {
      return new CompletableFuture<Void>().completeOnTimeout(null, 10, MILLISECONDS);
    }

    @Override
    public void addSplits(List<Split> more) {
      splits.addAll(more);
    }

    @Override
    public List<Split> snapshotState(long checkpoint) {
      return List.copyOf(splits);
    }

    @Override
    public void notifyNoMoreSplits() {}

    @Override
    public void start() {}

    @Override
    public void close() {}
  }

  private static final class Punctuated implements WatermarkGenerator<Event> {
    @Override
    public void onEvent(Event event, long millis, WatermarkOutput output) {
      output.emitWatermark(new Watermark(millis - DISORDER_MILLIS));
    }

    @Override
    public void onPeriodicEmit(WatermarkOutput output) {}
  }
}
