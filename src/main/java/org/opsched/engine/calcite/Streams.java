package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Sort;
import org.jgrapht.alg.util.UnionFind;
import org.opsched.engine.calcite.parallel.Aggregates;
import org.opsched.engine.calcite.parallel.Marks;
import org.opsched.engine.calcite.parallel.NodeRules;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.solver.replication.Exchange;
import org.opsched.solver.replication.Parallelism;

/**
 * The edges of a plan, and from them what blocks in one run and how an engine would exchange rows.
 */
final class Streams {
  /**
   * One input of a node.
   *
   * @param repeated whether the producer runs again for each row of some other node
   * @param awaited whether the consumer reads all of it before it gives a row
   */
  record Stream(
      RelNode producer,
      RelNode consumer,
      int input,
      double cost,
      boolean repeated,
      boolean awaited) {}

  private final List<Stream> all;
  private final Map<RelNode, List<Stream>> outputs;
  private final Map<RelNode, List<Stream>> inputs;
  private final double unit;

  Streams(Collection<Stream> streams, double unit) {
    all = List.copyOf(streams);
    outputs =
        all.stream()
            .collect(
                Collectors.groupingBy(Stream::producer, LinkedHashMap::new, Collectors.toList()));
    inputs = all.stream().collect(Collectors.groupingBy(Stream::consumer));
    this.unit = unit;
  }

  private long scaled(double cost) {
    return Math.round(cost / unit);
  }

  /**
   * Whether a node works while its inputs arrive and gives its rows only afterwards, as a sort
   * does.
   */
  private boolean holdsBack(RelNode node) {
    List<Stream> own =
        inputs.getOrDefault(node, List.of()).stream()
            .filter(stream -> stream.input < node.getInputs().size())
            .toList();
    return !own.isEmpty() && own.stream().allMatch(Stream::awaited);
  }

  /** A result with several readers counts as stored, so that every plan has phases. */
  private boolean blocks(Stream stream) {
    return Objects.requireNonNull(outputs.get(stream.producer)).size() > 1
        || (!stream.repeated
            && (holdsBack(stream.producer)
                || (stream.awaited
                    && (!holdsBack(stream.consumer)
                        || stream.input >= stream.consumer.getInputs().size()))));
  }

  void addEdges(OperatorGraph.Builder<RelNode> graph) {
    all.forEach(
        stream ->
            graph.flow(
                new Flow<>(
                    stream.producer,
                    List.of(stream.consumer),
                    scaled(stream.cost),
                    blocks(stream))));
  }

  /** Readers share an output if they read it at one price, which a repeated reader does not. */
  void addSharedOutputs(OperatorGraph.Builder<RelNode> graph) {
    outputs.forEach(
        (producer, streams) ->
            streams.stream()
                .collect(
                    Collectors.groupingBy(
                        stream -> scaled(stream.cost), LinkedHashMap::new, Collectors.toList()))
                .forEach(
                    (cost, alike) ->
                        graph.flow(
                            new Flow<>(
                                producer,
                                alike.stream().map(Stream::consumer).toList(),
                                cost,
                                blocks(alike.get(0))))));
  }

  /** Gives the marks the form that a {@code Replicator} takes. */
  Parallelism<RelNode> parallelism(
      OperatorGraph<RelNode> graph, Marks marks, RowEstimates estimates) {
    Parallelism.Builder<RelNode> described = Parallelism.builder();
    graph.operators().stream().filter(node -> marks.degreeOf(node) == 1).forEach(described::serial);
    Map<Stream, Exchange> exchanges = withoutCycles(marks);
    for (Stream stream : all) {
      Exchange exchange = Objects.requireNonNull(exchanges.get(stream));
      described.exchange(stream.producer, stream.consumer, exchange);
      if (exchange == Exchange.HASH || exchange == Exchange.GATHER) {
        addPartialWork(stream, graph, estimates, described);
      }
    }
    return described.build();
  }

  /** Returns marks that rule out no degree, for a bound on all choices. */
  Parallelism<RelNode> anyDegrees(
      OperatorGraph<RelNode> graph, Marks rules, RowEstimates estimates) {
    Parallelism.Builder<RelNode> described = Parallelism.builder();
    graph.operators().stream().filter(node -> rules.degreeOf(node) == 1).forEach(described::serial);
    all.forEach(stream -> addPartialWork(stream, graph, estimates, described));
    return described.build();
  }

  private void addPartialWork(
      Stream stream,
      OperatorGraph<RelNode> graph,
      RowEstimates estimates,
      Parallelism.Builder<RelNode> described) {
    RelNode node = stream.consumer;
    if (stream.input > 0 || node.getInputs().isEmpty() || !NodeRules.isCalcites(node)) {
      return;
    }
    boolean reduces =
        node instanceof Aggregate aggregate
            ? Aggregates.combines(aggregate)
            : node instanceof EnumerableLimit limit
                ? limit.fetch != null && limit.offset == null
                : node instanceof Sort sort && sort.fetch != null && sort.offset == null;
    double arriving = estimates.rows(stream.producer);
    if (reduces) {
      double share = Math.min(1, estimates.rows(node) / Math.max(1, arriving));
      described.combined(stream.producer, node, scaled(share * stream.cost));
    } else if (node instanceof Sort && Execution.sorts(node)) {
      double passes = 1 + StandardCosts.sortingPasses(arriving);
      described.merged(
          stream.producer, node, (long) Math.ceil((double) graph.costOf(node) / passes));
    }
  }

  /**
   * A node with several readers runs beside one of them only if no fragment then waits for itself.
   */
  private Map<Stream, Exchange> withoutCycles(Marks marks) {
    Map<Stream, Exchange> exchanges = new HashMap<>();
    all.forEach(stream -> exchanges.put(stream, marks.exchange(stream.producer, stream.consumer)));
    UnionFind<RelNode> fragments = new UnionFind<>(new HashSet<>(outputs.keySet()));
    inputs.keySet().stream()
        .filter(node -> !outputs.containsKey(node))
        .forEach(fragments::addElement);
    Map<Boolean, List<Stream>> byShared =
        all.stream()
            .filter(stream -> exchanges.get(stream) == Exchange.FORWARD)
            .collect(
                Collectors.partitioningBy(
                    stream -> outputs.getOrDefault(stream.producer, List.of()).size() > 1));
    byShared
        .getOrDefault(false, List.of())
        .forEach(stream -> fragments.union(stream.producer, stream.consumer));
    for (Stream shared : byShared.getOrDefault(true, List.of())) {
      RelNode from = fragments.find(shared.producer);
      RelNode to = fragments.find(shared.consumer);
      Map<RelNode, Set<RelNode>> later = new HashMap<>();
      for (Stream stream : all) {
        RelNode tail = fragments.find(stream.producer);
        RelNode head = fragments.find(stream.consumer);
        if (!(tail.equals(from) && head.equals(to) && exchanges.get(stream) == Exchange.FORWARD)) {
          later.computeIfAbsent(tail, unused -> new HashSet<>()).add(head);
        }
      }
      if (from.equals(to) || !reaches(from, to, later)) {
        fragments.union(from, to);
      } else {
        exchanges.put(shared, Exchange.HASH);
      }
    }
    return exchanges;
  }

  private static boolean reaches(RelNode from, RelNode to, Map<RelNode, Set<RelNode>> later) {
    Set<RelNode> seen = new HashSet<>();
    Deque<RelNode> waiting = new ArrayDeque<>(List.of(from));
    while (!waiting.isEmpty() && !seen.contains(to)) {
      later.getOrDefault(waiting.pop(), Set.of()).stream().filter(seen::add).forEach(waiting::push);
    }
    return seen.contains(to);
  }
}
