package org.opsched.benchmarks.flink;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/**
 * Counts and sums a job's output in a file that the sink and the benchmark both map, so that
 * throughput is read without Flink's metrics, whose fetching takes from the cores.
 */
final class Tally {
  private static final int SUBTASKS = 64;

  /** Each subtask has a cache line of its own. */
  private static final int STRIDE = 16;

  private final LongBuffer cells;

  Tally(Path file) throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      cells =
          channel
              .map(FileChannel.MapMode.READ_WRITE, 0, (long) SUBTASKS * STRIDE * Long.BYTES)
              .asLongBuffer();
    }
  }

  long records() {
    return total(0);
  }

  long checksum() {
    return total(1);
  }

  private long total(int offset) {
    return IntStream.range(0, SUBTASKS)
        .mapToLong(subtask -> cells.get(subtask * STRIDE + offset))
        .sum();
  }

  /** Adds each value to the checksum, and counts the even ones. A retraction is to be odd. */
  record Writing(String file) implements Sink<Long> {
    @Override
    public SinkWriter<Long> createWriter(WriterInitContext context) throws IOException {
      LongBuffer cells = new Tally(Path.of(file)).cells;
      int first = context.getTaskInfo().getIndexOfThisSubtask() * STRIDE;
      return new SinkWriter<>() {
        @Override
        public void write(Long value, Context unused) {
          cells.put(first, cells.get(first) + (~value & 1));
          cells.put(first + 1, cells.get(first + 1) + (value & ~1L));
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
      };
    }
  }
}
