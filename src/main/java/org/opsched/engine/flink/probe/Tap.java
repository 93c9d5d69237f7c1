package org.opsched.engine.flink.probe;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.job.Readings;

/**
 * Counts the records on one edge, and times the edge's own serialiser on copies of a few. The
 * copies never leave the process, and are dropped after the last trial.
 */
final class Tap {
  private static final int SAMPLES = 16;

  /** Early trials run code that is not compiled yet, so the fastest of several counts. */
  private static final int TRIALS = 10;

  private static final long TRIAL_LENGTH = TimeUnit.MILLISECONDS.toNanos(1);

  private final int producer;
  private final int reader;
  private final TypeSerializer<StreamElement> serializer;
  private final boolean chainCopies;
  private final ClassLoader userCode;
  private final AtomicLong records = new AtomicLong();

  /** Written by the task's thread alone. */
  private final List<StreamElement> gathered = new ArrayList<>();

  private boolean gathering = true;
  private volatile List<StreamElement> samples = List.of();
  private volatile Readings.Trial best = Readings.Trial.NONE;
  private @Nullable TypeSerializer<StreamElement> trialSerializer;
  private int trials;

  /** Only the task's thread will use the serialiser that is given. */
  Tap(
      int producer,
      int reader,
      TypeSerializer<StreamElement> serializer,
      boolean chainCopies,
      ClassLoader userCode) {
    this.producer = producer;
    this.reader = reader;
    this.serializer = serializer;
    this.chainCopies = chainCopies;
    this.userCode = userCode;
  }

  /** Called by the task's thread. */
  void see(StreamRecord<?> record) {
    records.setOpaque(records.getPlain() + 1);
    if (gathering) {
      gather(record);
    }
  }

  private void gather(StreamRecord<?> record) {
    try {
      if (gathered.isEmpty()) {
        trialSerializer = serializer.duplicate();
      }
      StreamElement copy = serializer.copy(record);
      if (!chainCopies) {
        requireSame(record, copy);
      }
      gathered.add(copy);
      samples = List.copyOf(gathered);
      if (gathered.size() == SAMPLES) {
        gathering = false;
        gathered.clear();
      }
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      gathering = false;
      fail();
    }
  }

  /** What leaves the task is serialised in any case. */
  private void requireSame(StreamElement sent, StreamElement received) {
    if (reader >= 0
        && !SameValue.holds(sent.asRecord().getValue(), received.asRecord().getValue())) {
      throw new IllegalStateException("the serialiser changes a record");
    }
  }

  /** A chain with object reuse can carry records that no serialiser could. The job must go on. */
  private void fail() {
    best = new Readings.Trial(0, 0, 0, 0, true);
    samples = List.of();
  }

  boolean awaitsTrial() {
    return trials < TRIALS && !samples.isEmpty();
  }

  int trials() {
    return trials;
  }

  /** Called by the sampler's thread. */
  @SuppressWarnings("try") // the context is only to be closed
  void runTrial() {
    List<StreamElement> batch = samples;
    TypeSerializer<StreamElement> own = trialSerializer;
    if (own == null || batch.isEmpty()) {
      return;
    }
    try (TemporaryClassLoaderContext context = TemporaryClassLoaderContext.of(userCode)) {
      DataOutputSerializer bytes = new DataOutputSerializer(1024);
      long start = System.nanoTime();
      do {
        keepFastest(time(own, batch, bytes));
      } while (System.nanoTime() - start < TRIAL_LENGTH);
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
      fail();
    }
    if (++trials == TRIALS) {
      samples = List.of();
    }
  }

  private Readings.Trial time(
      TypeSerializer<StreamElement> own, List<StreamElement> batch, DataOutputSerializer bytes)
      throws IOException {
    StreamElement[] results = new StreamElement[batch.size()];
    bytes.clear();
    long start = System.nanoTime();
    for (StreamElement record : batch) {
      own.serialize(record, bytes);
    }
    long written = System.nanoTime();
    DataInputDeserializer input =
        new DataInputDeserializer(bytes.getSharedBuffer(), 0, bytes.length());
    for (int index = 0; index < results.length; index++) {
      results[index] = own.deserialize(input);
    }
    long read = System.nanoTime();
    for (int index = 0; index < results.length; index++) {
      requireSame(batch.get(index), results[index]);
    }
    long compared = System.nanoTime();
    for (int index = 0; chainCopies && index < results.length; index++) {
      results[index] = own.copy(batch.get(index));
    }
    long copied = System.nanoTime();
    double count = results.length;
    return new Readings.Trial(
        bytes.length() / count,
        (written - start) / count,
        (read - written) / count,
        (copied - compared) / count,
        false);
  }

  private void keepFastest(Readings.Trial trial) {
    Readings.Trial old = best;
    if (!old.failed()) {
      best =
          old.bytes() != trial.bytes()
              ? trial
              : new Readings.Trial(
                  trial.bytes(),
                  Math.min(old.write(), trial.write()),
                  Math.min(old.read(), trial.read()),
                  Math.min(old.copy(), trial.copy()),
                  false);
    }
  }

  Readings.Output read() {
    return new Readings.Output(producer, reader, records.getOpaque(), best);
  }
}
