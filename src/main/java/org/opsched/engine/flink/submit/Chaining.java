package org.opsched.engine.flink.submit;

import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.flink.runtime.jobgraph.JobGraph;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.graph.StreamingJobGraphGenerator;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.api.operators.StreamOperatorFactory;
import org.opsched.engine.flink.job.Fields;

/**
 * Asks Flink about a job's chains, and cuts them.
 *
 * <p>Flink caches each chain's head in the job. The cache goes stale when groups change. It is also
 * sent with the job, and a JobManager then refuses it, for it holds the program's own classes. So
 * each question clears it.
 */
public final class Chaining {
  private Chaining() {}

  /** Returns whether Flink would chain an edge to an operator of one input, as the job stands. */
  public static boolean chains(StreamEdge edge, StreamGraph job) {
    return ask(job, () -> StreamingJobGraphGenerator.isChainable(edge, job));
  }

  /** Returns whether both ends share a task. A source can join an operator of several inputs. */
  static boolean sharesTask(StreamEdge edge, StreamGraph job) {
    return chains(edge, job)
        || ask(
            job,
            () -> StreamingJobGraphGenerator.isChainableSource(job.getSourceVertex(edge), job));
  }

  /** Returns the id under which each node saves its state. */
  static Map<Integer, byte[]> generatedIds(StreamGraph job) {
    return ask(job, () -> new StreamGraphHasherV2().traverseStreamGraphAndGenerateHashes(job));
  }

  static JobGraph tasks(StreamGraph job, ClassLoader userCode) {
    return ask(job, () -> job.getJobGraph(userCode));
  }

  /** Parts the ends of an edge that share a task, and no others. */
  static void cut(StreamEdge edge, StreamGraph job) {
    if (!sharesTask(edge, job)) {
      return;
    }
    StreamOperatorFactory<?> reader = factory(job.getTargetVertex(edge));
    if (job.getTargetVertex(edge).getInEdges().size() == 1) {
      reader.setChainingStrategy(ChainingStrategy.HEAD);
    } else {
      factory(job.getSourceVertex(edge)).setChainingStrategy(ChainingStrategy.NEVER);
    }
  }

  static StreamOperatorFactory<?> factory(StreamNode node) {
    return Objects.requireNonNull(node.getOperatorFactory());
  }

  private static <T> T ask(StreamGraph job, Supplier<T> question) {
    try {
      return question.get();
    } finally {
      ((Map<?, ?>) Fields.require(job, "nodeToHeadOperatorCache")).clear();
    }
  }
}
