package org.opsched.engine.calcite;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.calcite.adapter.enumerable.EnumerableLimit;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Sort;
import org.jspecify.annotations.Nullable;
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

  private @Nullable RelNode consumerOf(RelNode node) {
    List<Stream> streams = outputs.get(node);
    return streams == null ? null : streams.get(0).consumer;
  }

  /** A node that is repeated runs whole within whichever worker calls it. */
  private boolean isSerial(RelNode node) {
    return outputs.getOrDefault(node, List.of()).stream().noneMatch(Stream::repeated)
        && Distribution.isSerial(node, consumerOf(node));
  }

  Parallelism<RelNode> parallelism(OperatorGraph<RelNode> graph, RowEstimates estimates) {
    Parallelism.Builder<RelNode> marks = Parallelism.builder();
    for (RelNode node : graph.operators()) {
      if (isSerial(node)) {
        marks.serial(node);
      }
      List<Stream> own = inputs.getOrDefault(node, List.of());
      for (Stream stream : own) {
        boolean readTwice =
            own.stream().filter(other -> other.producer == stream.producer).count() > 1;
        Exchange exchange = readTwice ? Exchange.HASH : exchange(stream, estimates);
        marks.exchange(stream.producer, node, exchange);
        if (stream.input == 0
            && !node.getInputs().isEmpty()
            && (exchange == Exchange.HASH || exchange == Exchange.GATHER)) {
          Distribution.combinedShare(node, estimates)
              .ifPresent(
                  share -> marks.combined(stream.producer, node, scaled(share * stream.cost)));
          if (Distribution.sortsAll(node)) {
            double passes = 1 + StandardCosts.sortingPasses(estimates.rows(stream.producer));
            marks.merged(
                stream.producer, node, (long) Math.ceil((double) graph.costOf(node) / passes));
          }
        }
      }
    }
    return marks.build();
  }

  private Exchange exchange(Stream stream, RowEstimates estimates) {
    if (stream.repeated) {
      return Exchange.FORWARD;
    }
    if (isSerial(stream.consumer)) {
      return Exchange.GATHER;
    }
    if (outputs.getOrDefault(stream.consumer, List.of()).stream().anyMatch(Stream::repeated)) {
      return Exchange.BROADCAST;
    }
    Exchange exchange =
        Distribution.exchange(
            stream.consumer, stream.input, consumerOf(stream.consumer), estimates);
    // Rows from one worker are dealt out again, unless they are in an order that has to be kept.
    boolean ordered = stream.producer instanceof Sort || stream.producer instanceof EnumerableLimit;
    return exchange == Exchange.FORWARD
            && isSerial(stream.producer)
            && !(ordered && stream.consumer.getInputs().size() == 1)
        ? Exchange.HASH
        : exchange;
  }
}
