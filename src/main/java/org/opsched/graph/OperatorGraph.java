package org.opsched.graph;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jgrapht.Graph;
import org.jgrapht.graph.AsWeightedGraph;
import org.jgrapht.graph.SimpleGraph;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/**
 * Operators with computation costs, joined by edges with communication costs. Immutable.
 *
 * <pre>{@code
 * OperatorGraph<String> graph = OperatorGraph.<String>builder()
 *     .operator("scan", 40).operator("join", 25).edge("scan", "join", 6).build();
 * }</pre>
 *
 * <p>Costs are zero or more. Parallel and opposite edges add up to one edge, which keeps the
 * direction of the first; direction has no bearing on load. A loop is free and is dropped.
 * Operators and edges are numbered from 0 in the order in which they were added.
 *
 * <p>The {@link #flows} say more than the edges: they keep opposite directions apart, know which
 * are blocking, and include the outputs that several readers share.
 *
 * @param <V> the caller's operator type, compared by {@code equals}
 */
public final class OperatorGraph<V> {
  /** The most operators that a graph may have. */
  public static final int MAX_OPERATORS = 20_000_000;

  /** The most edges that may be added to a graph. */
  public static final int MAX_EDGES = 100_000_000;

  private final List<V> operators;
  private final Map<V, Integer> indices;
  private final long[] costs;
  private final EdgeTable edges;
  private final FlowTable flows;
  private final Map<Integer, Map<String, Long>> costsByKind;
  private final long totalCost;
  private final Function<? super V, String> names;

  private OperatorGraph(Builder<V> builder) {
    names = builder.names;
    operators = Collections.unmodifiableList(builder.operators);
    indices = builder.indices;
    costs = Arrays.copyOf(builder.costs, operators.size());
    edges = builder.edges.merged(costs.length);
    boolean directed = builder.edges.hasOpposites || !builder.blockingEdges.isEmpty();
    flows =
        new FlowTable(
            directed ? builder.edges.copy() : edges,
            (BitSet) builder.blockingEdges.clone(),
            List.copyOf(builder.shared));
    costsByKind = Map.copyOf(builder.costsByKind);
    totalCost = builder.totalCost;
  }

  /** Starts an empty graph. */
  public static <V> Builder<V> builder() {
    return new Builder<>();
  }

  /** Copies any JGraphT graph, directed or not, pricing it with the two functions. */
  public static <V, E> OperatorGraph<V> fromJGraphT(
      Graph<V, E> graph,
      ToLongFunction<? super V> operatorCost,
      ToLongFunction<? super E> edgeCost) {
    Builder<V> builder = builder();
    for (V vertex : graph.vertexSet()) {
      builder.operator(vertex, operatorCost.applyAsLong(vertex));
    }
    for (E edge : graph.edgeSet()) {
      builder.edge(
          graph.getEdgeSource(edge), graph.getEdgeTarget(edge), edgeCost.applyAsLong(edge));
    }
    return builder.build();
  }

  /**
   * Returns a new undirected JGraphT graph of the {@link #edges}, weighted by their costs. Those
   * between the same two operators add up.
   */
  public Graph<V, Edge<V>> toJGraphT() {
    Graph<V, Edge<V>> graph = new SimpleGraph<>(null, null, false);
    operators.forEach(graph::addVertex);
    for (Edge<V> edge : edges()) {
      Edge<V> twin = graph.removeEdge(edge.from(), edge.to());
      Edge<V> sum =
          twin == null ? edge : new Edge<>(twin.from(), twin.to(), twin.cost() + edge.cost());
      graph.addEdge(sum.from(), sum.to(), sum);
    }
    return new AsWeightedGraph<>(graph, edge -> (double) edge.cost(), true, false);
  }

  /** Returns the operators in index order. */
  public List<V> operators() {
    return operators;
  }

  /**
   * Returns the {@link #edgeCount} edges in index order, and then one to each reader of each shared
   * output, at the output's whole cost. {@link #flows} tells which of those share it.
   */
  public List<Edge<V>> edges() {
    List<Edge<V>> toSharers =
        flows().subList(flows.firstShared(), flows.size()).stream()
            .flatMap(
                flow ->
                    flow.readers().stream()
                        .filter(reader -> !reader.equals(flow.from()))
                        .map(reader -> new Edge<>(flow.from(), reader, flow.cost())))
            .toList();
    return new AbstractList<>() {
      @Override
      public Edge<V> get(int edge) {
        return edge >= edgeCount()
            ? toSharers.get(edge - edgeCount())
            : new Edge<>(
                operators.get(edgeFrom(edge)), operators.get(edgeTo(edge)), edgeCost(edge));
      }

      @Override
      public int size() {
        return edgeCount() + toSharers.size();
      }
    };
  }

  /** Returns all edges with their directions, and then the shared outputs. */
  public List<Flow<V>> flows() {
    return new AbstractList<>() {
      @Override
      public Flow<V> get(int flow) {
        List<V> readers =
            IntStream.range(0, flows.readerCount(flow))
                .mapToObj(position -> operators.get(flows.reader(flow, position)))
                .toList();
        return new Flow<>(
            operators.get(flows.from(flow)), readers, flows.cost(flow), flows.isBlocking(flow));
      }

      @Override
      public int size() {
        return flows.size();
      }
    };
  }

  /**
   * Returns the flows by operator index.
   *
   * @hidden for the solvers, and no part of the API
   */
  @SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
  public FlowTable flowTable() {
    return flows;
  }

  /** Returns whether any output has several readers that share it. */
  public boolean hasSharedOutputs() {
    return flows.firstShared() < flows.size();
  }

  /** Returns whether any operator's cost depends on the kind of its processor. */
  public boolean hasCostsByKind() {
    return !costsByKind.isEmpty();
  }

  /** Returns the costs by kind of the operator with this index; none if it runs on any kind. */
  public Map<String, Long> costsByKindAt(int index) {
    return costsByKind.getOrDefault(index, Map.of());
  }

  /** Returns an operator's cost on a processor, before its speed; empty if it cannot run there. */
  public OptionalLong costAt(int index, Processor processor) {
    Map<String, Long> byKind = costsByKindAt(index);
    return byKind.isEmpty()
        ? OptionalLong.of(costs[index])
        : processor.kind().map(byKind::get).map(OptionalLong::of).orElse(OptionalLong.empty());
  }

  /** Returns the number of operators. */
  public int operatorCount() {
    return costs.length;
  }

  /** Returns the number of edges, after merging and without the shared outputs. */
  public int edgeCount() {
    return edges.size;
  }

  /** Returns whether {@code operator} is in this graph. */
  public boolean contains(V operator) {
    return indices.containsKey(operator);
  }

  /** Returns what pictures and files call an operator: by default, its {@code toString}. */
  public String nameOf(V operator) {
    return names.apply(operator);
  }

  /** Returns the index of an operator of this graph. */
  public int indexOf(V operator) {
    Integer index = indices.get(operator);
    if (index == null) {
      throw new InvalidInputException("unknown operator '" + operator + "'");
    }
    return index;
  }

  /** Returns the computation cost of an operator of this graph; its least, if it has several. */
  public long costOf(V operator) {
    return costs[indexOf(operator)];
  }

  /** Returns the computation cost of the operator with this index; its least, if it has several. */
  public long costAt(int index) {
    return costs[index];
  }

  /** Returns the index of the operator at which an edge starts. */
  public int edgeFrom(int edge) {
    return edges.from[edge];
  }

  /** Returns the index of the operator at which an edge ends. */
  public int edgeTo(int edge) {
    return edges.to[edge];
  }

  /** Returns what each end pays when the edge is cut. */
  public long edgeCost(int edge) {
    return edges.cost[edge];
  }

  /** Returns the sum of the operator costs, which is the response time on one processor. */
  public long totalCost() {
    return totalCost;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof OperatorGraph<?> graph
        && operators.equals(graph.operators)
        && Arrays.equals(costs, graph.costs)
        && edges().equals(graph.edges())
        && costsByKind.equals(graph.costsByKind)
        && (flows().equals(graph.flows()) || costsByRoute().equals(graph.costsByRoute()));
  }

  /** Flows that differ only in their cost add up. Direction matters for stages and phases. */
  private Map<Flow<V>, Long> costsByRoute() {
    Map<Flow<V>, Long> sums = new HashMap<>();
    for (Flow<V> flow : flows()) {
      sums.merge(
          new Flow<>(flow.from(), flow.readers(), 0, flow.blocking()), flow.cost(), Long::sum);
    }
    return sums;
  }

  @Override
  public int hashCode() {
    return Objects.hash(operators, Arrays.hashCode(costs), edgeCount());
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    return JavaText.isSmall(this)
        ? JavaText.of(this)
        : "OperatorGraph of " + operatorCount() + " operators and " + edgeCount() + " edges";
  }

  /**
   * A stream between two operators.
   *
   * @param from the producer
   * @param to the consumer
   * @param cost what each of the two processors pays when the operators are apart
   * @param <V> the operator type
   */
  public record Edge<V>(V from, V to, long cost) {}

  /**
   * Collects operators and edges, checking each as it comes. Not thread-safe.
   *
   * @param <V> the operator type
   */
  public static final class Builder<V> {
    private List<V> operators = new ArrayList<>();
    private Map<V, Integer> indices = new HashMap<>();
    private long[] costs = new long[16];
    private final EdgeTable edges = new EdgeTable(16);
    private final BitSet blockingEdges = new BitSet();
    private final List<FlowTable.Shared> shared = new ArrayList<>();
    private final Map<Integer, Map<String, Long>> costsByKind = new HashMap<>();
    private long sharedReaders;
    private long totalCost;
    private long totalLoadIfAllCut;
    private boolean sharedWithGraph;
    private Function<? super V, String> names = String::valueOf;

    private Builder() {}

    /** Names the operators in pictures and files, where their {@code toString} would not do. */
    public Builder<V> names(Function<? super V, String> naming) {
      names = Objects.requireNonNull(naming);
      return this;
    }

    /** Adds an operator that is not yet in the graph. */
    public Builder<V> operator(V operator, long cost) {
      Objects.requireNonNull(operator, "operator");
      if (cost < 0) {
        throw new InvalidInputException(
            "operator '" + operator + "' has the negative cost " + cost);
      }
      if (cost > Long.MAX_VALUE - totalLoadIfAllCut) {
        throw tooCostly("operator '" + operator + "'");
      }
      int index = operators.size();
      if (index == MAX_OPERATORS) {
        throw new InvalidInputException(
            "the graph passes the limit of " + MAX_OPERATORS + " operators");
      }
      if (sharedWithGraph) {
        operators = new ArrayList<>(operators);
        indices = new HashMap<>(indices);
        sharedWithGraph = false;
      }
      if (indices.putIfAbsent(operator, index) != null) {
        throw new InvalidInputException("operator '" + operator + "' appears twice");
      }
      if (index == costs.length) {
        costs = Arrays.copyOf(costs, 2 * index);
      }
      operators.add(operator);
      costs[index] = cost;
      totalCost += cost;
      totalLoadIfAllCut += cost;
      return this;
    }

    /** Adds an operator that runs only on processors of these kinds, at these costs. */
    public Builder<V> operator(V operator, Map<String, Long> costByKind) {
      if (costByKind.isEmpty()) {
        throw new InvalidInputException("operator '" + operator + "' has a cost for no kind");
      }
      long least = Collections.min(costByKind.values());
      long most = Collections.max(costByKind.values());
      if (most > Long.MAX_VALUE - totalLoadIfAllCut) {
        throw tooCostly("operator '" + operator + "'");
      }
      operator(operator, least);
      totalLoadIfAllCut += most - least;
      costsByKind.put(operators.size() - 1, Collections.unmodifiableMap(new TreeMap<>(costByKind)));
      return this;
    }

    /** Adds an edge between two operators that were added before. */
    public Builder<V> edge(V from, V to, long cost) {
      int source = endOf(from, to, from);
      int target = endOf(from, to, to);
      if (cost < 0) {
        throw new InvalidInputException(name(from, to) + " has the negative cost " + cost);
      }
      if (source == target) {
        return this;
      }
      if (cost > (Long.MAX_VALUE - totalLoadIfAllCut) / 2) {
        throw tooCostly(name(from, to));
      }
      requireRoomFor(1);
      edges.add(source, target, cost);
      totalLoadIfAllCut += 2 * cost;
      return this;
    }

    /** Adds an edge that delivers nothing until its producer has finished, as a sort does. */
    public Builder<V> blockingEdge(V from, V to, long cost) {
      return flow(new Flow<>(from, List.of(to), cost, true));
    }

    /** Adds one result with several readers; see {@link Flow}. */
    public Builder<V> sharedOutput(V from, Collection<? extends V> readers, long cost) {
      return flow(new Flow<>(from, List.copyOf(readers), cost, false));
    }

    /** Adds an edge or a shared output. A reader counts once, however often it is named. */
    public Builder<V> flow(Flow<V> flow) {
      if (flow.readers().isEmpty()) {
        throw new InvalidInputException(flow + " has no reader");
      }
      int source = endOf(flow.from(), flow.readers().get(0), flow.from());
      if (flow.cost() < 0) {
        throw new InvalidInputException(flow + " has the negative cost " + flow.cost());
      }
      // A blocking loop is kept, as it leaves one run without phases.
      int[] readers =
          flow.readers().stream()
              .mapToInt(reader -> endOf(flow.from(), reader, reader))
              .filter(reader -> reader != source || flow.blocking())
              .distinct()
              .toArray();
      if (readers.length == 1 && readers[0] != source) {
        edge(flow.from(), operators.get(readers[0]), flow.cost());
        blockingEdges.set(edges.size - 1, flow.blocking());
      } else if (readers.length > 0) {
        if (flow.cost() > (Long.MAX_VALUE - totalLoadIfAllCut) / (readers.length + 1)) {
          throw tooCostly(flow.toString());
        }
        requireRoomFor(readers.length);
        shared.add(new FlowTable.Shared(source, readers, flow.cost(), flow.blocking()));
        sharedReaders += readers.length;
        totalLoadIfAllCut += flow.cost() * (readers.length + 1);
      }
      return this;
    }

    private int endOf(V from, V to, V end) {
      Integer index = indices.get(end);
      if (index == null) {
        throw new InvalidInputException(
            name(from, to) + " names the unknown operator '" + end + "'");
      }
      return index;
    }

    private void requireRoomFor(int readers) {
      if (edges.size + sharedReaders + readers > MAX_EDGES) {
        throw new InvalidInputException("the graph passes the limit of " + MAX_EDGES + " edges");
      }
    }

    /** Returns the graph so far. The builder stays usable. */
    public OperatorGraph<V> build() {
      sharedWithGraph = true;
      return new OperatorGraph<>(this);
    }

    private String name(V from, V to) {
      return "edge '" + from + "' -> '" + to + "'";
    }

    private static InvalidInputException tooCostly(String culprit) {
      return new InvalidInputException(
          culprit
              + " takes the total of operator costs and twice the edge costs past 64 bits; use a coarser unit");
    }
  }
}
