package org.opsched.engine.flink.results;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.co.KeyedCoProcessFunction;
import org.apache.flink.streaming.api.functions.windowing.ProcessWindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.apache.flink.util.OutputTag;

/** The parts with keyed state. */
@SuppressWarnings("SameNameButDifferent") // each of Flink's functions has its own Context
final class KeyedParts {
  private static final OutputTag<Event> LATE = new OutputTag<>("late", Types.POJO(Event.class));
  private static final OutputTag<Row> CHANGES =
      new OutputTag<>("changes", Types.ROW(Types.INT, Types.LONG));

  private KeyedParts() {}

  static void windows(Program program, DataStream<Event> events) {
    var windows =
        program.named(
            "window",
            events
                .keyBy(Event::key)
                .window(TumblingEventTimeWindows.of(Duration.ofMillis(Topic.WINDOW_MILLIS)))
                .sideOutputLateData(LATE)
                .process(new Contents()));
    program.record("windows", program.slow("report", windows));
    program.record(
        "late",
        program.named(
            "show late",
            windows.getSideOutput(LATE).map(late -> late.key() + ": " + late.position())));
  }

  static void digests(Program program, DataStream<Event> events) {
    var digests = program.named("digest", events.keyBy(Event::key).process(new Digest()));
    program.record("digests", program.slow("sign", digests));
  }

  static void narrowed(Program program, DataStream<Event> events) {
    var narrowed = program.slow("narrow", events).keyBy(Event::key);
    program.record("narrowed", program.named("digest narrowed", narrowed.process(new Digest())));
  }

  /** The main output is of another type, so only the edge shows that it carries changes. */
  static void sideChangelog(Program program, DataStream<Event> events) {
    var totals = program.named("total", events.keyBy(Event::key).process(new Total()));
    program.record("totals", totals);
    var changes = program.slow("upsert", totals.getSideOutput(CHANGES));
    program.record("changes", program.named("show change", changes.map(KeyedParts::show)));
  }

  static String show(Row change) {
    return change.getField(0) + ": " + change;
  }

  static void pairs(Program program, DataStream<Event> events) {
    var others = program.slow("parse other", program.source("other topic", Topic.watermarks()));
    program.record(
        "pairs",
        program.named(
            "pair",
            events.keyBy(Event::key).connect(others.keyBy(Event::key)).process(new Pair())));
  }

  private static final class Contents
      extends ProcessWindowFunction<Event, String, Integer, TimeWindow> {
    @Override
    public void process(
        Integer key, Context context, Iterable<Event> events, Collector<String> out) {
      List<Integer> positions = new ArrayList<>();
      events.forEach(event -> positions.add(event.position()));
      out.collect(key + ": " + context.window().getStart() + " " + positions);
    }
  }

  /** Keeps a value that depends on all records and their order, and shows it at the end. */
  private static final class Digest extends KeyedProcessFunction<Integer, Event, String> {
    private transient ValueState<Long> digest;

    @Override
    public void open(OpenContext context) {
      digest = getRuntimeContext().getState(new ValueStateDescriptor<>("digest", Types.LONG));
    }

    @Override
    public void processElement(Event event, Context context, Collector<String> out)
        throws IOException {
      if (digest.value() == null) {
        // Set once, so that a timer which is lost on the way shows.
        context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
        digest.update(1L);
      }
      digest.update(31 * digest.value() + event.position());
      out.collect(event.key() + ": " + event.position() + " " + digest.value());
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<String> out)
        throws IOException {
      out.collect(context.getCurrentKey() + ": finally " + digest.value());
    }
  }

  private static final class Total extends KeyedProcessFunction<Integer, Event, String> {
    private transient ValueState<Long> total;

    @Override
    public void open(OpenContext context) {
      total = getRuntimeContext().getState(new ValueStateDescriptor<>("total", Types.LONG));
    }

    @Override
    public void processElement(Event event, Context context, Collector<String> out)
        throws IOException {
      Long before = total.value();
      total.update(Objects.requireNonNullElse(before, 0L) + event.position());
      if (before != null) {
        context.output(CHANGES, Row.ofKind(RowKind.UPDATE_BEFORE, event.key(), before));
      }
      RowKind kind = before == null ? RowKind.INSERT : RowKind.UPDATE_AFTER;
      context.output(CHANGES, Row.ofKind(kind, event.key(), total.value()));
      out.collect(event.key() + ": " + total.value());
    }
  }

  /** Both inputs are in order, so the pairs are too, whichever input is ahead. */
  private static final class Pair extends KeyedCoProcessFunction<Integer, Event, Event, String> {
    private transient MapState<Integer, Long> waiting;

    @Override
    public void open(OpenContext context) {
      waiting =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("waiting", Types.INT, Types.LONG));
    }

    @Override
    public void processElement1(Event event, Context context, Collector<String> out)
        throws Exception {
      match(event.position(), event, out);
    }

    /** Its partner is of the next round, so that some records wait in the saved state. */
    @Override
    public void processElement2(Event event, Context context, Collector<String> out)
        throws Exception {
      match(event.position() + Run.ROUND, event, out);
    }

    private void match(int position, Event event, Collector<String> out) throws Exception {
      Long partner = waiting.get(position);
      if (partner == null) {
        waiting.put(position, event.millis());
      } else {
        waiting.remove(position);
        out.collect(event.key() + ": " + position + " " + (partner + event.millis()));
      }
    }
  }
}
