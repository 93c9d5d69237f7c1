package org.opsched.io.content;

import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.io.plan.PlanSink;
import org.opsched.solver.replication.Parallelism;
import org.opsched.text.TextInput;

/** Takes what any reader finds, in any order, and scales its decimal costs to 64-bit integers. */
public final class GraphCollector implements PlanSink {
  private static final int MAX_WARNINGS = 20;

  public final Constraints.Builder<String> constraints =
      Constraints.<String>builder().ordered(false); // an option may order a file's stages
  public final Map<String, Integer> maxReplicas = new LinkedHashMap<>();
  public final Parallelism.Builder<String> parallelism = Parallelism.builder();
  public final ClusterJson cluster = new ClusterJson();
  public String unit = "";
  public boolean oneRun;

  private final List<String> operators = new ArrayList<>();
  private final DecimalColumn operatorCosts = new DecimalColumn();
  private final List<String> edgeEnds = new ArrayList<>();
  private final DecimalColumn edgeCosts = new DecimalColumn();

  /** The readers of the edges that have several, and the edges that are blocking, by number. */
  private final Map<Integer, List<String>> sharedReaders = new HashMap<>();

  private final BitSet blockingEdges = new BitSet();
  private double furtherTraffic;

  private final Map<Integer, Map<String, BigDecimal>> costsByKind = new HashMap<>();

  /** All other costs, and what is to be done with each once it is scaled. */
  private final DecimalColumn otherCosts = new DecimalColumn();

  private final List<IntConsumer> onScale = new ArrayList<>();

  private final ReadSettings options;
  private boolean ranInParallel;
  private final List<String> memoryOwners = new ArrayList<>();
  private final DecimalColumn memory = new DecimalColumn();
  private final Set<String> warnings = new LinkedHashSet<>();
  private int operatorsWithoutCost;
  private int edgesWithoutCost;

  public GraphCollector(ReadSettings options) {
    this.options = options;
  }

  /** Refuses a graph that is too large, which a header may tell before it is read. */
  public static void checkSize(long operators, long edges) {
    if (operators > OperatorGraph.MAX_OPERATORS) {
      throw new InvalidInputException(
          "the graph passes the limit of " + OperatorGraph.MAX_OPERATORS + " operators");
    }
    if (edges > OperatorGraph.MAX_EDGES) {
      throw new InvalidInputException(
          "the graph passes the limit of " + OperatorGraph.MAX_EDGES + " edges");
    }
  }

  /** Adds an operator; a missing cost is 1. */
  @Override
  public void operator(String id, @Nullable BigDecimal cost) {
    checkSize(operators.size() + 1L, 0);
    operatorsWithoutCost += cost == null ? 1 : 0;
    operatorCosts.add(
        cost == null ? BigDecimal.ONE : cost, () -> "the cost of operator '" + id + "'");
    operators.add(id);
  }

  public void operatorByKind(String id, Map<String, BigDecimal> costs) {
    costs.forEach(
        (kind, cost) ->
            otherCosts.add(cost, () -> "the cost of operator '" + id + "' on kind '" + kind + "'"));
    costsByKind.put(operators.size(), costs);
    operator(id, costs.values().stream().min(Comparator.naturalOrder()).orElse(BigDecimal.ZERO));
  }

  /** Adds an edge; a missing cost is 1. */
  public void edge(String from, String to, @Nullable BigDecimal cost) {
    checkSize(0, edgeCosts.size() + 1L);
    edgesWithoutCost += cost == null ? 1 : 0;
    edgeCosts.add(
        cost == null ? BigDecimal.ONE : cost,
        () -> "the cost of edge '" + from + "' -> '" + to + "'");
    edgeEnds.add(from);
    edgeEnds.add(to);
  }

  @Override
  public void flow(String from, List<String> readers, @Nullable BigDecimal cost, boolean blocking) {
    blockingEdges.set(edgeCosts.size(), blocking);
    if (readers.size() > 1) {
      sharedReaders.put(edgeCosts.size(), readers);
      furtherTraffic += (readers.size() - 1) * (cost == null ? 1 : cost.doubleValue());
    }
    edge(from, readers.get(0), cost);
  }

  @Override
  public Parallelism.Builder<String> parallelism() {
    return parallelism;
  }

  @Override
  public void combined(String from, String aggregate, BigDecimal cost) {
    otherCosts.add(cost, () -> "the combined cost of edge '" + from + "' -> '" + aggregate + "'");
    onScale.add(
        decimals -> parallelism.combined(from, aggregate, DecimalColumn.scaled(cost, decimals)));
  }

  @Override
  public void merged(String from, String sort, BigDecimal passCost) {
    otherCosts.add(passCost, () -> "the merged cost of edge '" + from + "' -> '" + sort + "'");
    onScale.add(
        decimals -> parallelism.merged(from, sort, DecimalColumn.scaled(passCost, decimals)));
  }

  @Override
  public void overhead(String id, BigDecimal cost) {
    otherCosts.add(cost, () -> "the overhead of operator '" + id + "'");
    onScale.add(decimals -> parallelism.overhead(id, DecimalColumn.scaled(cost, decimals)));
  }

  @Override
  public void ranInParallel() {
    ranInParallel = true;
  }

  public void memory(String id, BigDecimal amount) {
    memory.add(amount, () -> "the memory of operator '" + id + "'");
    memoryOwners.add(id);
  }

  /** Notes a warning, once. */
  @Override
  public void warn(String warning) {
    if (warnings.size() < MAX_WARNINGS) {
      warnings.add(warning);
    }
  }

  public CollectedGraph finish() {
    if (operatorsWithoutCost + edgesWithoutCost > 0) {
      warnings.add(
          operatorsWithoutCost
              + " of "
              + operators.size()
              + " operators and "
              + edgesWithoutCost
              + " of "
              + edgeCosts.size()
              + " edges have no cost; each counts as 1");
    }
    ClusterJson machines =
        options
            .cluster()
            .map(file -> ClusterJson.readFile(file, options.charset(), this::warn))
            .orElse(cluster);
    machines.memoryPerProcessor =
        machines.memoryPerProcessor == null
            ? cluster.memoryPerProcessor
            : machines.memoryPerProcessor;
    int memoryDecimals = scaleMemory(machines);
    Optional<Cluster> processors = machines.toCluster(memoryDecimals);
    int decimals = chooseDecimals(processors.orElse(Cluster.identical(1)));
    onScale.forEach(step -> step.accept(decimals));
    options.pins().ifPresent(this::pinFrom);
    GraphContent<String> content =
        new GraphContent<>(
            graph(decimals),
            processors,
            constraints.build(),
            oneRun,
            Collections.unmodifiableMap(maxReplicas),
            parallelism.build(),
            decimals,
            memoryDecimals);
    PlacementProblem.of(content.graph(), checkKinds(processors))
        .withConstraints(content.constraints());
    return new CollectedGraph(content, unit, ranInParallel, List.copyOf(warnings));
  }

  private void pinFrom(Path file) {
    try (BufferedReader text = TextInput.open(file, options.charset())) {
      PartitionText.read(text, operators).forEach(constraints::pin);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + TextInput.explain(e).getMessage(), e);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  private int chooseDecimals(Cluster processors) {
    int wanted =
        Math.max(Math.max(operatorCosts.decimals(), edgeCosts.decimals()), otherCosts.decimals());
    int decimals =
        CostScale.choose(
            wanted,
            operatorCosts.total(),
            otherCosts.total(),
            2 * edgeCosts.total() + furtherTraffic,
            processors);
    if (decimals < wanted) {
      warnings.add(
          "costs are rounded to " + decimals + " decimals, so that their total fits 64 bits");
    }
    return decimals;
  }

  private OperatorGraph<String> graph(int decimals) {
    OperatorGraph.Builder<String> builder = OperatorGraph.builder();
    for (int index = 0; index < operators.size(); index++) {
      Map<String, BigDecimal> byKind = costsByKind.get(index);
      if (byKind == null) {
        builder.operator(operators.get(index), operatorCosts.scaled(index, decimals));
      } else {
        builder.operator(
            operators.get(index),
            byKind.entrySet().stream()
                .collect(
                    Collectors.toMap(
                        Map.Entry::getKey,
                        kind -> DecimalColumn.scaled(kind.getValue(), decimals))));
      }
    }
    for (int edge = 0; edge < edgeCosts.size(); edge++) {
      String from = edgeEnds.get(2 * edge);
      String to = edgeEnds.get(2 * edge + 1);
      long cost = edgeCosts.scaled(edge, decimals);
      if (blockingEdges.get(edge) || sharedReaders.containsKey(edge)) {
        builder.flow(
            new Flow<>(
                from,
                sharedReaders.getOrDefault(edge, List.of(to)),
                cost,
                blockingEdges.get(edge)));
      } else {
        builder.edge(from, to, cost);
      }
    }
    return builder.build();
  }

  /**
   * Warns of a kind that may be misspelt. Returns the processors or, without any, one of each kind.
   */
  private Cluster checkKinds(Optional<Cluster> processors) {
    Set<String> kinds =
        costsByKind.values().stream()
            .flatMap(costs -> costs.keySet().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    if (processors.isEmpty()) {
      return kinds.isEmpty()
          ? Cluster.identical(1)
          : Cluster.of(
              kinds.stream().map(Processor.standard()::withKind).toArray(Processor[]::new));
    }
    processors.get().groups().forEach(group -> group.processor().kind().ifPresent(kinds::remove));
    kinds.forEach(
        kind -> warn("operators have costs for the kind '" + kind + "', which no processor has"));
    return processors.get();
  }

  /** Memory is never rounded: a schedule that just fits might then not. */
  private int scaleMemory(ClusterJson machines) {
    double needed = memory.total();
    machines.capacities().forEach(capacity -> memory.add(capacity, () -> "memoryPerProcessor"));
    int decimals = memory.decimals();
    double largest =
        machines.capacities().stream().mapToDouble(BigDecimal::doubleValue).max().orElse(0);
    if (DecimalColumn.decimalsThatFit(decimals, needed + largest) < decimals) {
      throw new InvalidInputException(
          "the memory figures have too many digits for 64 bits; round them");
    }
    for (int index = 0; index < memoryOwners.size(); index++) {
      constraints.memory(memoryOwners.get(index), memory.scaled(index, decimals));
    }
    if (machines.memoryPerProcessor != null) {
      constraints.memoryPerProcessor(DecimalColumn.scaled(machines.memoryPerProcessor, decimals));
    }
    if (!memoryOwners.isEmpty() && machines.capacities().isEmpty()) {
      warnings.add("operators have memory, but without memoryPerProcessor it limits nothing");
    }
    return decimals;
  }
}
