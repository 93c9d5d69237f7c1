package org.opsched.engine.flink.results;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

/**
 * A sink of texts like "key: value". It publishes them at checkpoints, which makes it exactly-once
 * here without any state that would keep the advice from rescaling it.
 */
record Recorder(String output) implements Sink<String> {
  private static final AtomicLong CLOCK = new AtomicLong();

  /** The arrival orders the lines of all subtasks. */
  record Line(long arrival, String output, String text) {}

  @Override
  public SinkWriter<String> createWriter(WriterInitContext context) {
    Run run = Run.current();
    List<Line> pending = new ArrayList<>();
    return new SinkWriter<>() {
      @Override
      public void write(String text, Context unused) {
        pending.add(new Line(CLOCK.incrementAndGet(), output, text));
      }

      @Override
      public void flush(boolean endOfInput) {
        run.lines.addAll(pending);
        pending.clear();
      }

      @Override
      public void close() {}
    };
  }
}
