package org.opsched.engine.flink;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.submit.JobPlacer;
import org.opsched.engine.flink.submit.Submitter;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;

/**
 * Turns a Flink job into a placement problem, in which a processor is a slot sharing group.
 *
 * <pre>{@code
 * StreamGraph job = env.getStreamGraph();
 * PlacementProblem<StreamNode> problem = FlinkJobs.toProblem(job, 3, this::cpuTime, edge -> 5);
 * FlinkPlacement.of(job, Schedulers.auto().schedule(problem)).apply();
 * env.execute(job);
 * }</pre>
 *
 * <p>An operator stands for all its parallel subtasks. Operators that Flink co-locates are
 * constrained to stay together, and so are chained ones between which a cut might change the
 * results.
 */
public final class FlinkJobs {
  private FlinkJobs() {}

  /**
   * Does to a job what the execution target {@code opsched} does, for application mode, in which
   * Flink sets the target itself: describes the job for {@code opsched flink profile}, and applies
   * the file that the setting {@code opsched.placement} names, if any.
   *
   * <pre>{@code
   * env.execute(FlinkJobs.prepare(env.getStreamGraph()));
   * }</pre>
   *
   * @return the job that was given
   * @throws InvalidInputException if the file does not fit the job or its savepoint
   */
  public static StreamGraph prepare(StreamGraph job) {
    Submitter.prepare(
        job, job.getJobConfiguration(), Thread.currentThread().getContextClassLoader());
    return job;
  }

  /** Prices a job with the caller's costs, which share one unit. */
  public static PlacementProblem<StreamNode> toProblem(
      StreamGraph job,
      int groups,
      ToLongFunction<? super StreamNode> operatorCost,
      ToLongFunction<? super StreamEdge> edgeCost) {
    List<StreamNode> nodes = nodes(job);
    OperatorGraph.Builder<StreamNode> graph = OperatorGraph.builder();
    nodes.forEach(node -> graph.operator(node, operatorCost.applyAsLong(node)));
    for (StreamEdge edge : edges(job)) {
      graph.edge(job.getSourceVertex(edge), job.getTargetVertex(edge), edgeCost.applyAsLong(edge));
    }
    Constraints.Builder<StreamNode> constraints = Constraints.builder();
    coLocated(job).forEach(constraints::together);
    for (StreamEdge edge : JobPlacer.unsafeToCut(job)) {
      constraints.together(List.of(job.getSourceVertex(edge), job.getTargetVertex(edge)));
    }
    return PlacementProblem.of(graph.build(), groups).withConstraints(constraints.build());
  }

  static List<StreamNode> nodes(StreamGraph job) {
    return job.getStreamNodes().stream()
        .sorted(Comparator.comparingInt(StreamNode::getId))
        .toList();
  }

  static List<StreamEdge> edges(StreamGraph job) {
    return nodes(job).stream().flatMap(node -> node.getOutEdges().stream()).toList();
  }

  static List<List<StreamNode>> coLocated(StreamGraph job) {
    Map<String, List<StreamNode>> groups = new LinkedHashMap<>();
    for (StreamNode node : nodes(job)) {
      String group = node.getCoLocationGroup();
      if (group != null) {
        groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(node);
      }
    }
    return groups.values().stream().filter(group -> group.size() > 1).toList();
  }
}
