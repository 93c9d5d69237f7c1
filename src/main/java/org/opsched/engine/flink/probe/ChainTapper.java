package org.opsched.engine.flink.probe;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.plugable.SerializationDelegate;
import org.apache.flink.streaming.api.graph.NonChainedOutput;
import org.apache.flink.streaming.api.graph.StreamConfig;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.operators.Output;
import org.apache.flink.streaming.api.operators.SourceOperator;
import org.apache.flink.streaming.api.operators.StreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamElement;
import org.apache.flink.streaming.runtime.streamrecord.StreamElementSerializer;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.runtime.tasks.OperatorChain;
import org.apache.flink.streaming.runtime.tasks.StreamTask;
import org.apache.flink.util.function.ThrowingConsumer;
import org.opsched.engine.flink.job.Fields;

/**
 * Puts a {@link Tap} on every edge that leaves an operator of a running task. Each is one write of
 * a reference to a wrapper that passes every record on as it is, so the task need not pause.
 */
final class ChainTapper {
  private static final String CHAINING_OUTPUT =
      "org.apache.flink.streaming.runtime.tasks.ChainingOutput";

  private final StreamTask<?, ?> task;
  private final AtomicInteger mark;
  private final ClassLoader userCode;
  private final OperatorChain<?, ?> chain;
  private final Map<Integer, StreamConfig> configs = new HashMap<>();
  private final List<Tap> taps = new ArrayList<>();

  ChainTapper(StreamTask<?, ?> task, AtomicInteger mark) {
    this.task = task;
    this.mark = mark;
    userCode = task.getEnvironment().getUserCodeClassLoader().asClassLoader();
    chain = (OperatorChain<?, ?>) Fields.require(task, "operatorChain");
    // The task drops its copy of the operators' configurations once it has started them.
    for (var wrapper : chain.getAllOperators()) {
      StreamConfig config = (StreamConfig) Fields.require(wrapper.getStreamOperator(), "config");
      configs.put(config.getVertexID(), config);
    }
  }

  Set<Integer> operators() {
    return configs.keySet();
  }

  /** Returns the sources of the task, by node number. */
  Map<Integer, Object> sources() {
    Map<Integer, Object> sources = new HashMap<>();
    for (var wrapper : chain.getAllOperators()) {
      if (wrapper.getStreamOperator() instanceof SourceOperator<?, ?> source) {
        sources.put(source.getOperatorConfig().getVertexID(), source);
      }
    }
    return sources;
  }

  List<Tap> install() {
    Set<Object> outputs = Collections.newSetFromMap(new IdentityHashMap<>());
    chain
        .getAllOperators()
        .forEach(wrapper -> collectOutputs(wrapper.getStreamOperator(), outputs));
    Map<OperatorID, Object> links = new HashMap<>();
    for (Object output : outputs) {
      if (isLink(output) && Fields.require(output, "input") instanceof StreamOperator<?> reader) {
        links.put(reader.getOperatorID(), output);
      }
    }
    for (StreamConfig producer : configs.values()) {
      for (StreamEdge edge : producer.getChainedOutputs(userCode)) {
        StreamConfig reader = Objects.requireNonNull(configs.get(edge.getTargetId()));
        tapLink(
            Objects.requireNonNull(
                links.get(reader.getOperatorID()), "the input of a chained operator"),
            edge,
            reader);
      }
    }
    List<NonChainedOutput> exits = task.getConfiguration().getVertexNonChainedOutputs(userCode);
    for (int exit = 0; exit < exits.size(); exit++) {
      tapExit(chain.getStreamOutputs()[exit], exits.get(exit).getSourceNodeId());
    }
    return List.copyOf(taps);
  }

  /** Outputs nest a few deep: counting, then broadcasting, then chaining. */
  private static void collectOutputs(Object owner, Set<Object> found) {
    for (Object value :
        Fields.ofType(
            owner,
            type ->
                Output.class.isAssignableFrom(type.isArray() ? type.componentType() : type)
                    || (type.isArray() && type.getName().endsWith(".OutputWithChainingCheck;")))) {
      for (Object output : value instanceof Object[] several ? several : new Object[] {value}) {
        if (found.add(output)) {
          collectOutputs(output, found);
        }
      }
    }
  }

  private static boolean isLink(Object output) {
    return output.getClass().getName().equals(CHAINING_OUTPUT)
        || output.getClass().getSuperclass().getName().equals(CHAINING_OUTPUT);
  }

  @SuppressWarnings("unchecked") // the field's declared type
  private void tapLink(Object link, StreamEdge edge, StreamConfig reader) {
    boolean copies = !link.getClass().getName().equals(CHAINING_OUTPUT);
    TypeSerializer<Object> values = reader.getTypeSerializerIn(0, userCode);
    Tap tap =
        new Tap(
            edge.getSourceId(),
            edge.getTargetId(),
            new StreamElementSerializer<>(values),
            copies,
            userCode);
    taps.add(tap);
    var next =
        (ThrowingConsumer<StreamRecord<?>, Exception>) Fields.require(link, "recordProcessor");
    Fields.set(link, "recordProcessor", new MarkingLink(next, tap, mark, edge.getTargetId()));
  }

  @SuppressWarnings("unchecked") // the field's declared type
  private void tapExit(Object exit, int producer) {
    var original =
        (SerializationDelegate<StreamElement>) Fields.require(exit, "serializationDelegate");
    var serializer = (TypeSerializer<StreamElement>) Fields.require(original, "serializer");
    Tap tap =
        new Tap(
            producer, -1, serializer, !task.getExecutionConfig().isObjectReuseEnabled(), userCode);
    taps.add(tap);
    Fields.set(exit, "serializationDelegate", new CountingExit(original, tap));
  }

  private record MarkingLink(
      ThrowingConsumer<StreamRecord<?>, Exception> next, Tap tap, AtomicInteger mark, int reader)
      implements ThrowingConsumer<StreamRecord<?>, Exception> {
    @Override
    public void accept(StreamRecord<?> record) throws Exception {
      tap.see(record);
      int producer = mark.getPlain();
      mark.setOpaque(reader);
      try {
        next.accept(record);
      } finally {
        mark.setOpaque(producer);
      }
    }
  }

  /**
   * Flink reads the delegate's field once to hand it a record and again to write that. The swap can
   * fall between the two, so the record is kept in the old delegate, which both then see.
   */
  private static final class CountingExit extends SerializationDelegate<StreamElement> {
    private final SerializationDelegate<StreamElement> original;
    private final Tap tap;

    CountingExit(SerializationDelegate<StreamElement> original, Tap tap) {
      super(null);
      this.original = original;
      this.tap = tap;
    }

    @Override
    public void setInstance(StreamElement element) {
      original.setInstance(element);
      if (element instanceof StreamRecord<?> record) {
        tap.see(record);
      }
    }

    @Override
    public StreamElement getInstance() {
      return original.getInstance();
    }

    @Override
    public void write(DataOutputView out) throws IOException {
      original.write(out);
    }
  }
}
