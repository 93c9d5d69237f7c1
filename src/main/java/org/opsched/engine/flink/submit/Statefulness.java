package org.opsched.engine.flink.submit;

import java.util.Set;
import org.apache.flink.api.connector.sink2.SupportsCommitter;
import org.apache.flink.api.connector.sink2.SupportsWriterState;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.ProcessOperator;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamFilter;
import org.apache.flink.streaming.api.operators.StreamFlatMap;
import org.apache.flink.streaming.api.operators.StreamMap;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamProject;
import org.apache.flink.streaming.api.operators.StreamSink;
import org.apache.flink.streaming.api.operators.UdfStreamOperatorFactory;
import org.apache.flink.streaming.api.operators.co.CoProcessOperator;
import org.apache.flink.streaming.api.operators.co.CoStreamFlatMap;
import org.apache.flink.streaming.api.operators.co.CoStreamMap;
import org.apache.flink.streaming.runtime.operators.TimestampsAndWatermarksOperator;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;

/** Tells which operators may hold state. Flink does not say, so any not known to be free may. */
final class Statefulness {
  /** Operators that hold no state beside their function's. A subclass might. */
  private static final Set<Class<?>> PLAIN =
      Set.of(
          StreamMap.class,
          StreamFlatMap.class,
          StreamFilter.class,
          StreamProject.class,
          ProcessOperator.class,
          CoStreamMap.class,
          CoStreamFlatMap.class,
          CoProcessOperator.class,
          StreamSink.class,
          TimestampsAndWatermarksOperator.class);

  private Statefulness() {}

  /** Returns false only if the operator is known to hold no state. */
  static boolean mayHoldState(StreamNode node) {
    if (node.getStateKeySerializer() != null) {
      return true;
    }
    StreamOperatorFactory<?> factory = node.getOperatorFactory();
    if (factory instanceof SinkWriterOperatorFactory<?, ?> writer) {
      return writer.getSink() instanceof SupportsWriterState<?, ?>
          || writer.getSink() instanceof SupportsCommitter<?>;
    }
    return !(factory instanceof SimpleOperatorFactory<?> simple)
        || !PLAIN.contains(simple.getOperator().getClass())
        || checkpointsItsFunction(node);
  }

  static boolean checkpointsItsFunction(StreamNode node) {
    return node.getOperatorFactory() instanceof UdfStreamOperatorFactory<?> factory
        && isCheckpointed(factory.getUserFunction());
  }

  @SuppressWarnings("deprecation") // jobs still use ListCheckpointed
  private static boolean isCheckpointed(Object function) {
    return function instanceof CheckpointedFunction
        || function instanceof org.apache.flink.streaming.api.checkpoint.ListCheckpointed<?>;
  }
}
