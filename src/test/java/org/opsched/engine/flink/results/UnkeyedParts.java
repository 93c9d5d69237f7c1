package org.opsched.engine.flink.results;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.common.functions.MapFunction;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.serialization.SimpleStringEncoder;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.file.sink.FileSink;
import org.apache.flink.connector.file.sink.compactor.ConcatFileCompactor;
import org.apache.flink.connector.file.sink.compactor.FileCompactStrategy;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.datastream.AsyncDataStream;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.async.AsyncFunction;
import org.apache.flink.streaming.api.functions.async.ResultFuture;
import org.apache.flink.streaming.api.functions.co.BroadcastProcessFunction;
import org.apache.flink.streaming.api.functions.sink.filesystem.bucketassigners.BasePathBucketAssigner;
import org.apache.flink.streaming.api.functions.sink.filesystem.rollingpolicies.OnCheckpointRollingPolicy;
import org.apache.flink.util.Collector;

/** The parts whose results rest on something other than Flink's keys. */
final class UnkeyedParts {
  private static final MapStateDescriptor<Integer, Long> RATES =
      new MapStateDescriptor<>("rates", Types.INT, Types.LONG);

  private UnkeyedParts() {}

  static void stateCounter(Program program, DataStream<Event> events) {
    program.record("state numbers", program.named("state counter", events.map(new StateCounter())));
  }

  static void fieldCounter(Program program, DataStream<Event> events) {
    program.record("field numbers", program.named("field counter", events.map(new FieldCounter())));
  }

  static void tenants(Program program, DataStream<Event> events) {
    var routed = events.partitionCustom((key, subtasks) -> key % subtasks, Event::key);
    program.record(
        "tenants",
        program.named("per tenant", program.slow("parse tenant", routed).map(new PerTenant())));
  }

  static void broadcastState(Program program, DataStream<Event> events) {
    var rates = program.named("rates", events.filter(event -> event.position() % 10 == 0));
    var rated = program.named("rate", events.connect(rates.broadcast(RATES)).process(new Rate()));
    program.record("rated", program.slow("bill", rated));
  }

  static void asyncCalls(Program program, DataStream<Event> events) {
    // Behind a keyBy, as the call takes its input's parallelism and the sink the default.
    var asked = program.slow("ask", events.keyBy(Event::key));
    var answers =
        program.named("call", AsyncDataStream.orderedWait(asked, new Call(), 600, SECONDS, 20));
    program.record("answers", program.named("answered", answers.map(UnkeyedParts::answered)));
  }

  private static String answered(String answer) {
    Run.current().unanswered.decrementAndGet();
    return answer;
  }

  static void compactedFiles(Program program, DataStream<Event> events) {
    FileSink<String> sink =
        FileSink.forRowFormat(
                new org.apache.flink.core.fs.Path(program.files), new SimpleStringEncoder<String>())
            .withBucketAssigner(new BasePathBucketAssigner<>())
            .withRollingPolicy(OnCheckpointRollingPolicy.build())
            .enableCompact(
                FileCompactStrategy.Builder.newBuilder().enableCompactionOnCheckpoint(1).build(),
                new ConcatFileCompactor())
            .build();
    // Flink refuses this sink without a uid.
    program.named("format", events.map(Event::toString)).sinkTo(sink).name("files").uid("files");
  }

  /** Which record gets which number is a race between the readers, so it gives only the number. */
  private static final class StateCounter
      implements MapFunction<Event, String>, CheckpointedFunction {
    private transient ListState<Long> saved;
    private long count;

    @Override
    public String map(Event event) throws InterruptedException {
      return Run.slowly("number " + count++);
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) throws Exception {
      saved.update(List.of(count));
    }

    @Override
    public void initializeState(FunctionInitializationContext context) throws Exception {
      saved =
          context
              .getOperatorStateStore()
              .getListState(new ListStateDescriptor<>("count", Types.LONG));
      saved.get().forEach(part -> count += part);
    }
  }

  /** Counts within each round, as a field does not survive a restore. */
  private static final class FieldCounter implements MapFunction<Event, String> {
    private final Map<Integer, Integer> counts = new HashMap<>();

    @Override
    public String map(Event event) throws InterruptedException {
      return Run.slowly(
          "round " + event.round() + " number " + counts.merge(event.round(), 1, Integer::sum));
    }
  }

  private static final class PerTenant extends RichMapFunction<Event, String> {
    private final Map<List<Integer>, Integer> counts = new HashMap<>();

    @Override
    public String map(Event event) throws InterruptedException {
      var task = getRuntimeContext().getTaskInfo();
      boolean home =
          event.key() % task.getNumberOfParallelSubtasks() == task.getIndexOfThisSubtask();
      int count = counts.merge(List.of(event.key(), event.round()), 1, Integer::sum);
      return Run.slowly(
          event.key() + ": " + event.position() + " is number " + count + (home ? "" : ", astray"));
    }
  }

  /** Applies the rate of the round before, as that of the same round races with the events. */
  private static final class Rate extends BroadcastProcessFunction<Event, Event, String> {
    @Override
    public void processElement(Event event, ReadOnlyContext context, Collector<String> out)
        throws Exception {
      Long rate = context.getBroadcastState(RATES).get(event.round() - 1);
      out.collect(event.key() + ": " + event.position() + " at " + rate);
    }

    @Override
    public void processBroadcastElement(Event event, Context context, Collector<String> out)
        throws Exception {
      var rates = context.getBroadcastState(RATES);
      rates.put(
          event.round(), Objects.requireNonNullElse(rates.get(event.round()), 0L) + event.millis());
    }
  }

  /** Answers out of order. */
  private static final class Call implements AsyncFunction<Event, String> {
    @Override
    public void asyncInvoke(Event event, ResultFuture<String> result) {
      Run.current().unanswered.incrementAndGet();
      CompletableFuture.delayedExecutor(event.position() * 3L % 7, MILLISECONDS, Runnable::run)
          .execute(() -> result.complete(List.of(event.key() + ": " + event.position())));
    }
  }
}
