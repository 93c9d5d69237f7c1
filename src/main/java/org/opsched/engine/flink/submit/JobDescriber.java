package org.opsched.engine.flink.submit;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.java.tuple.Tuple3;
import org.apache.flink.api.java.typeutils.runtime.RowSerializer;
import org.apache.flink.api.java.typeutils.runtime.TupleSerializerBase;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.SimpleOperatorFactory;
import org.apache.flink.streaming.api.operators.SourceOperatorFactory;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.apache.flink.streaming.runtime.operators.sink.SinkWriterOperatorFactory;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.partitioner.KeyGroupStreamPartitioner;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.apache.flink.streaming.runtime.partitioner.RescalePartitioner;
import org.apache.flink.streaming.runtime.partitioner.ShufflePartitioner;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.jspecify.annotations.Nullable;
import org.opsched.engine.flink.job.Fields;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.JobShape.Routing;
import org.opsched.engine.flink.job.JobShape.Trait;

/** Reads from a job all that decides what may be changed about it. */
final class JobDescriber {
  private final BuiltJob built;
  private final StreamGraph job;
  private final Map<StreamNode, String> names;
  private final Set<Object> askedFor = Collections.newSetFromMap(new IdentityHashMap<>());

  JobDescriber(BuiltJob built, Map<StreamNode, String> names) {
    this.built = built;
    this.names = names;
    job = built.job;
    for (Object partition : ((Map<?, ?>) Fields.require(job, "virtualPartitionNodes")).values()) {
      askedFor.add(((Tuple3<?, ?, ?>) partition).f1);
    }
  }

  JobShape shape() {
    boolean ignoresOption = overridesDefaultParallelism();
    Map<String, String> coLocations = new HashMap<>();
    Map<String, Integer> widths = new HashMap<>();
    List<JobShape.Operator> operators = new ArrayList<>();
    names.forEach(
        (node, id) -> {
          String group = node.getCoLocationGroup();
          int parallelism = Math.max(1, node.getParallelism());
          int limit = Math.max(parallelism, limit(node));
          widths.merge(node.getSlotSharingGroup(), parallelism, Math::max);
          operators.add(
              new JobShape.Operator(
                  id,
                  node.getId(),
                  parallelism,
                  limit,
                  ignoresOption || limit == 1 || BuiltJob.setsParallelism(node),
                  group == null ? "" : coLocations.computeIfAbsent(group, unused -> id),
                  traits(node)));
        });
    return new JobShape(
        job.getJobName(),
        widths.values().stream().mapToInt(Integer::intValue).sum(),
        operators,
        built.edges.stream().map(this::describe).toList());
  }

  /**
   * {@code env.setParallelism} marks no operator. It shows only as a difference from the default
   * that {@code flink run} gives to a new environment.
   */
  private boolean overridesDefaultParallelism() {
    return !StreamExecutionEnvironment.areExplicitEnvironmentsAllowed()
        && StreamExecutionEnvironment.getExecutionEnvironment().getParallelism()
            != job.getExecutionConfig().getParallelism();
  }

  private int limit(StreamNode node) {
    int limit = node.getMaxParallelism() > 0 ? node.getMaxParallelism() : JobShape.MAX_PARALLELISM;
    BuiltJob.Chain chain = built.chainOf(node);
    return chain.declaredMaximum() > 0 && (chain.isKeyed() || Statefulness.mayHoldState(node))
        ? Math.min(limit, chain.declaredMaximum())
        : limit;
  }

  private static List<Trait> traits(StreamNode node) {
    StreamOperatorFactory<?> factory = Chaining.factory(node);
    List<Trait> traits = new ArrayList<>();
    if (node.getInEdges().isEmpty()) {
      if (mayEmitWatermarks(factory)) {
        traits.add(Trait.WATERMARKS);
      }
    } else if (node.getStateKeySerializer() != null) {
      traits.add(Trait.KEYED);
    } else if (Statefulness.checkpointsItsFunction(node) && !node.getOutEdges().isEmpty()) {
      traits.add(Trait.OWN_STATE);
    }
    // SQL's need not be on the class path. Asking a factory for its operator's class compiles it.
    Object assigner =
        factory instanceof SimpleOperatorFactory<?> simple ? simple.getOperator() : factory;
    if (assigner
        .getClass()
        .getSimpleName()
        .matches("(?:TimestampsAndWatermarks|WatermarkAssigner)Operator(?:Factory)?")) {
      traits.add(Trait.ASSIGNER);
    }
    if (factory instanceof SinkWriterOperatorFactory<?, ?>) {
      traits.add(Trait.WRITER);
    }
    return traits;
  }

  private static boolean mayEmitWatermarks(StreamOperatorFactory<?> source) {
    return !(source instanceof SourceOperatorFactory<?>)
        || Fields.require(source, "watermarkStrategy").getClass()
            != WatermarkStrategy.noWatermarks().getClass();
  }

  private JobShape.Edge describe(StreamEdge edge) {
    StreamNode from = job.getSourceVertex(edge);
    StreamNode to = job.getTargetVertex(edge);
    Routing routing = routing(edge.getPartitioner());
    boolean tied =
        carriesChanges(edge)
            || (routing == Routing.FORWARD
                && (askedFor.contains(edge.getPartitioner())
                    || Chaining.factory(from) instanceof SinkWriterOperatorFactory<?, ?>));
    return new JobShape.Edge(
        Objects.requireNonNull(names.get(from)),
        Objects.requireNonNull(names.get(to)),
        routing,
        Chaining.chains(edge, job),
        tied,
        InFlightRecords.arePossible(job)
            && built.sharedTask(edge)
            && (built.isBelowFork(to) || to.getInEdges().size() > 1),
        new Transport(edge, built).isFaithful());
  }

  private boolean carriesChanges(StreamEdge edge) {
    TypeSerializer<?> records = new Transport(edge, built).records();
    return isTable(records)
        || (records instanceof TupleSerializerBase<?> tuple
            && List.of(tuple.getFieldSerializers()).stream().anyMatch(JobDescriber::isTable));
  }

  /** A table's rows can be updates and retractions, which must stay in order. */
  static boolean isTable(@Nullable TypeSerializer<?> records) {
    return records instanceof RowSerializer
        || (records != null && records.getClass().getName().startsWith("org.apache.flink.table."));
  }

  private static Routing routing(StreamPartitioner<?> partitioner) {
    if (partitioner instanceof ForwardPartitioner<?>) {
      return Routing.FORWARD;
    }
    if (partitioner instanceof KeyGroupStreamPartitioner<?, ?>) {
      return Routing.HASH;
    }
    if (partitioner instanceof RebalancePartitioner<?>
        || partitioner instanceof ShufflePartitioner<?>) {
      return Routing.REBALANCE;
    }
    if (partitioner instanceof RescalePartitioner<?>) {
      return Routing.RESCALE;
    }
    return partitioner.isBroadcast() ? Routing.BROADCAST : Routing.OTHER;
  }
}
