package org.opsched.solver.replication;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.FlowTable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Pipelines;
import org.opsched.graph.PlacementProblem;
import org.opsched.primitive.Longs;

/** Builds the problem in which the operators are split as a {@link Layout} says. */
final class Expansion<V> {
  /** An exchange with more pairs of replicas is priced as one number for each end. */
  private static final int MAX_PAIRS = 4096;

  private final Dataflow<V> dataflow;
  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final ReplicationRule<V> rule;
  private final Layout layout;
  private final List<List<Replica<V>>> replicas = new ArrayList<>();
  private final OperatorGraph.Builder<Replica<V>> builder = OperatorGraph.builder();

  /** Readers of one flow that get the same rows, and so share an output. */
  private record Portion(Exchange exchange, int index, int count, long cost) {}

  private Expansion(Dataflow<V> dataflow, ReplicationRule<V> rule, Layout layout) {
    this.dataflow = dataflow;
    this.rule = rule;
    this.layout = layout;
    problem = dataflow.problem;
    graph = dataflow.graph;
  }

  /** Returns the operators plus the edges that an expansion would have. */
  static <V> double size(Dataflow<V> dataflow, ReplicationRule<V> rule, Layout layout) {
    double size = layout.replicas();
    for (int number = 0; number < dataflow.arcs.size(); number++) {
      int senders = layout.degreeOf(dataflow.arcs.get(number).from());
      int receivers = layout.degreeOf(dataflow.arcs.get(number).to());
      size +=
          layout.exchangeOfArc[number] == Exchange.FORWARD
              ? senders
              : isWide(dataflow, rule, layout, number)
                  ? senders + receivers
                  : (double) senders * receivers;
    }
    return size;
  }

  /** A caller's rule may price each pair, and an order of stages needs every edge. */
  private static <V> boolean isWide(
      Dataflow<V> dataflow, ReplicationRule<V> rule, Layout layout, int number) {
    int senders = layout.degreeOf(dataflow.arcs.get(number).from());
    int receivers = layout.degreeOf(dataflow.arcs.get(number).to());
    return rule instanceof EvenRule
        && layout.exchangeOfArc[number] != Exchange.FORWARD
        && !dataflow.problem.constraints().ordered()
        && Math.min(senders, receivers) > 1
        && (long) senders * receivers > MAX_PAIRS;
  }

  /** Returns the computation that takes every processor at least as long as a unit of traffic. */
  private double workPerTraffic() {
    return problem.cluster().groups().stream()
            .mapToDouble(
                group ->
                    group
                        .processor()
                        .speed()
                        .multiply(group.processor().transferFactor())
                        .doubleValue())
            .max()
            .orElseThrow()
        * problem.cluster().distances().stream()
            .mapToDouble(BigDecimal::doubleValue)
            .max()
            .orElseThrow();
  }

  /** Returns for each operator the traffic of its wide exchanges, in all its replicas together. */
  private long[] wideTraffic() {
    long[] traffic = new long[graph.operatorCount()];
    for (int number = 0; number < dataflow.arcs.size(); number++) {
      Dataflow.Arc arc = dataflow.arcs.get(number);
      if (isWide(dataflow, rule, layout, number)) {
        double times =
            layout.exchangeOfArc[number] == Exchange.BROADCAST
                ? layout.degreeOf(arc.to())
                : layout.combines(arc) && arc.merged() == Dataflow.NONE ? layout.leftOver(arc) : 1;
        long work = (long) Math.ceil(workPerTraffic() * times * (double) dataflow.cost(arc));
        traffic[arc.from()] = Longs.saturatedSum(traffic[arc.from()], work);
        traffic[arc.to()] = Longs.saturatedSum(traffic[arc.to()], work);
      }
    }
    return traffic;
  }

  /** The replicas are numbered operator by operator. */
  static <V> PlacementProblem<Replica<V>> of(
      Dataflow<V> dataflow, ReplicationRule<V> rule, Layout layout) {
    return new Expansion<>(dataflow, rule, layout).build();
  }

  private PlacementProblem<Replica<V>> build() {
    addReplicas();
    List<Dataflow.Arc> arcs = dataflow.arcs;
    for (int first = 0;
        first < arcs.size();
        first += graph.flowTable().readerCount(arcs.get(first).flow())) {
      addFlows(first);
    }
    problem.pipelines().ifPresent(this::tieReplicasInTime);
    OperatorGraph<V> named = graph;
    builder.names(
        part -> named.nameOf(part.operator()) + (part.count() == 1 ? "" : "#" + part.index()));
    PlacementProblem<Replica<V>> expanded =
        PlacementProblem.of(builder.build(), problem.cluster())
            .withConstraints(constraints(operator -> replicas.get(graph.indexOf(operator))));
    return problem.isOneRun() ? expanded.asOneRun() : expanded;
  }

  private void addReplicas() {
    double[] kept = new double[graph.operatorCount()];
    Arrays.fill(kept, 1);
    long[] takenOver = wideTraffic();
    for (Dataflow.Arc arc : dataflow.arcs) {
      if (layout.combines(arc)) {
        kept[arc.to()] = layout.leftOver(arc);
        takenOver[arc.from()] = Longs.saturatedSum(takenOver[arc.from()], graph.costAt(arc.to()));
      }
    }
    for (int v = 0; v < kept.length; v++) {
      V operator = graph.operators().get(v);
      int count = layout.degreeOf(v);
      replicas.add(
          IntStream.range(0, count)
              .mapToObj(index -> new Replica<>(operator, index, count))
              .toList());
      for (Replica<V> part : replicas.get(v)) {
        if (graph.costsByKindAt(v).isEmpty()) {
          long own =
              kept[v] == 1 ? graph.costAt(v) : (long) Math.ceil(kept[v] * (double) graph.costAt(v));
          builder.operator(
              part, Longs.saturatedSum(cost(v, part, own), share(v, part, takenOver[v])));
        } else {
          Map<String, Long> byKind = new HashMap<>(graph.costsByKindAt(v));
          int index = v;
          byKind.replaceAll(
              (kind, cost) ->
                  Longs.saturatedSum(
                      cost(index, part, cost), share(index, part, takenOver[index])));
          builder.operator(part, byKind);
        }
      }
    }
  }

  private long cost(int v, Replica<V> part, long whole) {
    if (part.count() == 1) {
      return whole;
    }
    return Longs.saturatedSum(
        dataflow.overhead[v],
        layout.repeated.get(v)
            ? whole
            : isSkewed(v) ? share(v, part, whole) : rule.cost(part, whole));
  }

  private boolean isSkewed(int v) {
    return layout.degreeOf(v) > 1 && dataflow.skew[v] * layout.degreeOf(v) > 1;
  }

  /** Under skew, replica 0 gets the largest partition, and the others divide the rest. */
  private long share(int v, Replica<V> part, long whole) {
    if (!isSkewed(v)) {
      return EvenRule.share(whole, part.index(), part.count());
    }
    long largest = dataflow.largestPartition(v, whole);
    return part.index() == 0
        ? largest
        : EvenRule.share(whole - largest, part.index() - 1, part.count() - 1);
  }

  private void addFlows(int firstArc) {
    FlowTable flows = graph.flowTable();
    int flow = dataflow.arcs.get(firstArc).flow();
    // An edge that costs nothing still orders phases and stages.
    boolean keepsFreeEdges = problem.isOneRun() || problem.constraints().ordered();
    for (Replica<V> from : replicas.get(flows.from(flow))) {
      Map<Portion, List<Replica<V>>> readersOf = new LinkedHashMap<>();
      for (int number = firstArc; number < firstArc + flows.readerCount(flow); number++) {
        Dataflow.Arc arc = dataflow.arcs.get(number);
        Exchange exchange = layout.exchangeOfArc[number];
        List<Replica<V>> readers = replicas.get(arc.to());
        // Of a wide exchange, a free edge for each replica is left, which keeps the phases in
        // order.
        boolean wide = isWide(dataflow, rule, layout, number);
        for (Replica<V> to :
            exchange == Exchange.FORWARD
                ? List.of(readers.get(from.index()))
                : wide && from.index() > 0 ? readers.subList(0, 1) : readers) {
          Portion portion =
              new Portion(
                  to.count() == 1 ? Exchange.GATHER : exchange,
                  to.index(),
                  to.count(),
                  wide ? 0 : edgeCost(arc, exchange, from, to));
          if (portion.cost != 0 || keepsFreeEdges || from.count() + to.count() == 2) {
            readersOf.computeIfAbsent(portion, unused -> new ArrayList<>(1)).add(to);
          }
        }
      }
      readersOf.forEach(
          (portion, readers) ->
              builder.flow(new Flow<>(from, readers, portion.cost, flows.isBlocking(flow))));
    }
  }

  private long edgeCost(Dataflow.Arc arc, Exchange exchange, Replica<V> from, Replica<V> to) {
    long whole = dataflow.cost(arc);
    long sent = share(arc.from(), from, whole);
    if (exchange == Exchange.FORWARD
        || exchange == Exchange.BROADCAST
        || from.count() + to.count() == 2) {
      return sent;
    }
    if (layout.combines(arc) && arc.merged() == Dataflow.NONE) {
      return share(arc.to(), to, Math.min(sent, arc.combined()));
    }
    return isSkewed(arc.from()) || isSkewed(arc.to())
        ? share(arc.to(), to, sent)
        : rule.edgeCost(from, to, whole);
  }

  /**
   * An engine starts all replicas of an operator in one phase. An exchange within a pipeline
   * enforces that; where there is none, edges that cost nothing do.
   */
  private void tieReplicasInTime(Pipelines pipelines) {
    BitSet tied = new BitSet();
    for (int number = 0; number < dataflow.arcs.size(); number++) {
      Dataflow.Arc arc = dataflow.arcs.get(number);
      if (layout.exchangeOfArc[number] != Exchange.FORWARD
          && !graph.flowTable().isBlocking(arc.flow())) {
        tied.set(pipelines.pipelineAt(arc.from()));
      }
    }
    for (int v = 0; v < replicas.size(); v++) {
      List<Replica<V>> parts = replicas.get(v);
      for (int index = 1; index < parts.size() && !tied.get(pipelines.pipelineAt(v)); index++) {
        builder.edge(parts.get(index - 1), parts.get(index), 0);
      }
      tied.set(pipelines.pipelineAt(v));
    }
  }

  private Constraints<Replica<V>> constraints(Function<V, List<Replica<V>>> replicasOf) {
    Constraints<V> original = problem.constraints();
    Function<List<V>, List<Replica<V>>> allOf =
        group -> group.stream().map(replicasOf).flatMap(List::stream).toList();
    Constraints.Builder<Replica<V>> rules = Constraints.builder();
    original
        .pins()
        .forEach(
            (operator, pin) -> replicasOf.apply(operator).forEach(part -> rules.pin(part, pin)));
    original.together().forEach(group -> rules.together(allOf.apply(group)));
    for (int[] members : layout.members) {
      for (int index = 0; index < layout.degreeOf(members[0]) && members.length > 1; index++) {
        int replica = index;
        rules.together(Arrays.stream(members).mapToObj(v -> replicas.get(v).get(replica)).toList());
      }
    }
    original.apart().forEach(group -> rules.apart(allOf.apply(group)));
    original
        .memory()
        .forEach(
            (operator, need) ->
                replicasOf
                    .apply(operator)
                    .forEach(
                        part -> rules.memory(part, memory(graph.indexOf(operator), part, need))));
    original.memoryPerProcessor().ifPresent(rules::memoryPerProcessor);
    Map<Replica<V>, Integer> previous = new LinkedHashMap<>();
    original
        .previous()
        .forEach(
            (operator, processor) -> previous.put(replicasOf.apply(operator).get(0), processor));
    original.maxMoves().ifPresent(rules::maxMoves);
    original.backward().forEach(operator -> replicasOf.apply(operator).forEach(rules::backward));
    return rules
        .ordered(original.ordered())
        .noIdle(original.noIdle())
        .previous(previous)
        .slack(original.slack())
        .build();
  }

  private long memory(int v, Replica<V> part, long need) {
    return part.count() == 1 || layout.holdsCopy.get(v)
        ? need
        : isSkewed(v) ? share(v, part, need) : rule.memory(part, need);
  }
}
