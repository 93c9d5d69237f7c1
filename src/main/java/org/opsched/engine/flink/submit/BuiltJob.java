package org.opsched.engine.flink.submit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.api.operators.ChainingStrategy;
import org.apache.flink.streaming.runtime.partitioner.StreamPartitioner;
import org.opsched.engine.flink.job.Fields;

/** Remembers a job as its program built it, while the job itself is changed. */
final class BuiltJob {
  /**
   * The operators of one task.
   *
   * @param declaredMaximum the head's maximum parallelism, with which all are saved; -1 if Flink
   *     chooses it
   */
  record Chain(List<StreamNode> nodes, int parallelism, int declaredMaximum) {
    boolean isKeyed() {
      return nodes.stream().anyMatch(node -> node.getStateKeySerializer() != null);
    }
  }

  final StreamGraph job;

  /** In an order in which every edge runs forwards. */
  final List<StreamNode> nodes;

  final List<StreamEdge> edges;
  final List<Chain> chains = new ArrayList<>();
  private final Map<Integer, byte[]> ids;
  private final Set<StreamEdge> withinTasks = new HashSet<>();
  private final Set<StreamNode> belowForks = new HashSet<>();
  private final Set<StreamNode> belowHandlers = new HashSet<>();
  private final Map<StreamNode, Chain> chainOf = new HashMap<>();
  private final List<Runnable> undo = new ArrayList<>();

  BuiltJob(StreamGraph job) {
    this.job = job;
    nodes =
        job.getStreamNodes().stream().sorted(Comparator.comparingInt(StreamNode::getId)).toList();
    edges = nodes.stream().flatMap(node -> node.getOutEdges().stream()).toList();
    ids = Chaining.generatedIds(job);
    edges.stream().filter(edge -> Chaining.sharesTask(edge, job)).forEach(withinTasks::add);
    edges.stream().filter(this::sharedTask).forEach(this::noteWhatIsAbove);
    nodes.forEach(this::joinChain);
    nodes.forEach(this::remember);
    edges.forEach(this::remember);
  }

  private void noteWhatIsAbove(StreamEdge edge) {
    StreamNode from = job.getSourceVertex(edge);
    if (from.getOutEdges().size() > 1 || isBelowFork(from)) {
      belowForks.add(job.getTargetVertex(edge));
    }
    if (isBelowHandler(from) || ErrorHandlers.mayCatchDownstream(from)) {
      belowHandlers.add(job.getTargetVertex(edge));
    }
  }

  private void joinChain(StreamNode node) {
    StreamNode head = node;
    if (node.getInEdges().isEmpty()
        && node.getOutEdges().stream().anyMatch(this::isChainedSource)) {
      head = job.getTargetVertex(node.getOutEdges().get(0));
    } else if (node.getInEdges().size() == 1
        && sharedTask(node.getInEdges().get(0))
        && !isChainedSource(node.getInEdges().get(0))) {
      head = job.getSourceVertex(node.getInEdges().get(0));
    }
    Chain chain = chainOf.get(head);
    if (chain == null) {
      chain =
          new Chain(
              new ArrayList<>(), Math.max(1, head.getParallelism()), head.getMaxParallelism());
      chains.add(chain);
      chainOf.put(head, chain);
    }
    chainOf.put(node, chain);
    chain.nodes.add(node);
  }

  private boolean isChainedSource(StreamEdge edge) {
    return sharedTask(edge)
        && job.getSourceVertex(edge).getOutEdges().size() == 1
        && Chaining.factory(job.getTargetVertex(edge)).getChainingStrategy()
            == ChainingStrategy.HEAD_WITH_SOURCES;
  }

  private void remember(StreamNode node) {
    String group = node.getSlotSharingGroup();
    int parallelism = node.getParallelism();
    boolean configured = setsParallelism(node);
    int maximum = node.getMaxParallelism();
    String uid = node.getTransformationUID();
    String hash = node.getUserHash();
    ChainingStrategy strategy = Chaining.factory(node).getChainingStrategy();
    undo.add(
        () -> {
          node.setSlotSharingGroup(group);
          job.setParallelism(node.getId(), parallelism, configured);
          node.setMaxParallelism(maximum);
          job.setTransformationUID(node.getId(), uid);
          node.setUserHash(hash);
          Chaining.factory(node).setChainingStrategy(strategy);
        });
  }

  private void remember(StreamEdge edge) {
    StreamPartitioner<?> partitioner = edge.getPartitioner();
    boolean unaligned = edge.supportsUnalignedCheckpoints();
    undo.add(
        () -> {
          edge.setPartitioner(partitioner);
          edge.setSupportsUnalignedCheckpoints(unaligned);
        });
  }

  static boolean setsParallelism(StreamNode node) {
    return (Boolean) Fields.require(node, "parallelismConfigured");
  }

  /** Returns the id under which an operator's state is saved. */
  byte[] id(StreamNode node) {
    return Objects.requireNonNull(ids.get(node.getId()));
  }

  Chain chainOf(StreamNode node) {
    return Objects.requireNonNull(chainOf.get(node));
  }

  /** Returns whether the program ran both ends of an edge in one task. */
  boolean sharedTask(StreamEdge edge) {
    return withinTasks.contains(edge);
  }

  /** Returns whether an operator's chain forks above it. */
  boolean isBelowFork(StreamNode node) {
    return belowForks.contains(node);
  }

  /** Returns whether an earlier operator of the chain may catch this one's errors. */
  boolean isBelowHandler(StreamNode node) {
    return belowHandlers.contains(node);
  }

  /** Makes the job again what it was. */
  void revert() {
    undo.forEach(Runnable::run);
  }
}
