package org.opsched.io.content;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.replication.Parallelism;

/** All that is written to a graph file. Its numbers are scaled as in a {@code GraphFile}. */
public record GraphContent<V>(
    OperatorGraph<V> graph,
    Optional<Cluster> cluster,
    Constraints<V> constraints,
    boolean oneRun,
    Map<V, Integer> maxReplicas,
    Parallelism<V> parallelism,
    int decimals,
    int memoryDecimals) {
  public static <V> GraphContent<V> of(OperatorGraph<V> graph) {
    return new GraphContent<>(
        graph, Optional.empty(), Constraints.none(), false, Map.of(), Parallelism.none(), 0, 0);
  }

  public static <V> GraphContent<V> of(
      PlacementProblem<V> problem, int decimals, int memoryDecimals) {
    return new GraphContent<>(
        problem.graph(),
        Optional.of(problem.cluster()),
        problem.constraints(),
        problem.isOneRun(),
        Map.of(),
        Parallelism.none(),
        decimals,
        memoryDecimals);
  }

  public PlacementProblem<V> toProblem() {
    PlacementProblem<V> stream =
        PlacementProblem.of(
                graph,
                cluster.orElseThrow(
                    () -> new InvalidInputException("the number of processors is not given")))
            .withConstraints(constraints);
    return oneRun ? stream.asOneRun() : stream;
  }

  /** Names what there is beside operators and edges with one cost each. */
  public List<String> extras() {
    List<String> extras = new ArrayList<>();
    cluster.ifPresent(
        given -> extras.add(given.isStandard() ? "processors" : "the list of processors"));
    extras.addAll(constraints.kinds());
    Map<String, Boolean> present = new LinkedHashMap<>();
    present.put(
        "memory needs",
        !constraints.memory().isEmpty() && constraints.memoryPerProcessor().isEmpty());
    present.put("backward marks", !constraints.backward().isEmpty());
    present.put("that it is one run", oneRun);
    present.put("maxReplicas", !maxReplicas.isEmpty());
    present.put("blocking marks", graph.flowTable().hasBlocking());
    present.put("exchanges and other marks for replicate", !parallelism.isEmpty());
    present.put("costs by kind (each operator gets its least)", graph.hasCostsByKind());
    present.put(
        "shared outputs (each reader gets an edge at the full cost)", graph.hasSharedOutputs());
    present.keySet().stream()
        .filter(name -> present.getOrDefault(name, false))
        .forEach(extras::add);
    return extras;
  }

  /** Returns the graph with an edge to each reader of a shared output. */
  public OperatorGraph<V> withEdgesOnly() {
    if (!graph.hasSharedOutputs()) {
      return graph;
    }
    OperatorGraph.Builder<V> builder = OperatorGraph.<V>builder().names(graph::nameOf);
    graph.operators().forEach(operator -> builder.operator(operator, graph.costOf(operator)));
    graph
        .flows()
        .forEach(
            flow ->
                flow.readers().forEach(reader -> builder.edge(flow.from(), reader, flow.cost())));
    return builder.build();
  }

  public void requireDistinctNames() {
    Set<String> names = new HashSet<>();
    for (V operator : graph.operators()) {
      if (!names.add(graph.nameOf(operator))) {
        throw new InvalidInputException(
            "two operators are both named '" + graph.nameOf(operator) + "'");
      }
    }
  }
}
