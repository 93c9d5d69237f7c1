package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.opsched.InvalidInputException;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.replication.Parallelism;
import org.opsched.solver.replication.Replication;
import org.opsched.solver.replication.Replicator;

/**
 * A Calcite plan, logical or physical, as an operator graph. Immutable.
 *
 * <pre>{@code
 * Schedule<RelNode> schedule = Schedulers.fast().schedule(CalcitePlan.of(root).graph(), 4);
 * }</pre>
 *
 * <p>A node that feeds several parents is one operator, and a sub-query feeds the node whose
 * expression holds it. Costs are multiplied by how often a node runs: the right input of a {@code
 * Correlate} or a nested loop, for one, runs once for each left row.
 */
public final class CalcitePlan {
  private static final double MAX_TOTAL = 0x1p61;

  private final RelNode root;
  private final OperatorGraph<RelNode> graph;
  private final double unit;
  private final List<String> fallbacks;
  private final Streams streams;
  private final Parallelism<RelNode> parallelism;

  /** How often a node is set up, and how often its rows are read. */
  private record Uses(double starts, double reads) {
    static final Uses ONCE = new Uses(1, 1);

    Uses max(Uses other) {
      return new Uses(Math.max(starts, other.starts), Math.max(reads, other.reads));
    }
  }

  private CalcitePlan(RelNode root, RelCostModel model) {
    this.root = root;
    RowEstimates estimates = new RowEstimates(root.getCluster().getMetadataQuery());
    List<RelNode> nodes = inputsFirst(root);
    // From the leaves up, each input's estimates are cached, and nothing recurses.
    double[] costs =
        nodes.stream()
            .mapToDouble(node -> checked(model.operatorCost(node, estimates), node))
            .toArray();
    Map<RelNode, Uses> uses = new HashMap<>();
    Deque<Streams.Stream> flows = new ArrayDeque<>();
    for (int index = nodes.size() - 1; index >= 0; index--) {
      RelNode node = nodes.get(index);
      Uses own = uses.getOrDefault(node, Uses.ONCE);
      double runs = Execution.keepsRows(node) ? own.starts : own.reads;
      costs[index] = checked(costs[index] * runs, node);
      List<RelNode> producers = producers(node);
      for (int input = producers.size() - 1; input >= 0; input--) {
        RelNode producer = producers.get(input);
        boolean subQuery = input >= node.getInputs().size();
        double reads =
            runs
                * (subQuery
                    ? SubQueries.runs(node, producer, estimates)
                    : Execution.reads(node, input, estimates));
        double starts = subQuery || Execution.restarts(node, input) ? reads : own.starts;
        uses.merge(producer, new Uses(starts, reads), Uses::max);
        double cost = reads * model.edgeCost(producer, node, estimates);
        boolean repeated = (Execution.keepsRows(producer) ? starts : reads) > 1;
        boolean awaited = subQuery ? !SubQueries.isCorrelated(producer) : model.blocks(node, input);
        flows.push(
            new Streams.Stream(producer, node, input, checked(cost, producer), repeated, awaited));
        if (subQuery) {
          estimates.report(
              node,
              "has a sub-query without a physical plan; took "
                  + reads
                  + " whole runs of "
                  + name(producer));
        }
      }
    }
    double total =
        checked(
            Arrays.stream(costs).sum() + 2 * flows.stream().mapToDouble(Streams.Stream::cost).sum(),
            root);
    unit = total > MAX_TOTAL ? Math.scalb(2.0, Math.getExponent(total / MAX_TOTAL)) : 1;
    OperatorGraph.Builder<RelNode> builder =
        OperatorGraph.<RelNode>builder().names(NodeNames.of(nodes));
    for (int index = 0; index < costs.length; index++) {
      builder.operator(nodes.get(index), Math.round(costs[index] / unit));
    }
    streams = new Streams(flows, unit);
    streams.addEdges(builder);
    graph = builder.build();
    parallelism = streams.parallelism(graph, estimates);
    fallbacks = estimates.fallbacks();
  }

  /** Prices a plan with {@link RelCostModel#standard()}. */
  public static CalcitePlan of(RelNode root) {
    return of(root, RelCostModel.standard());
  }

  /** Prices a plan. Costs are rounded to whole numbers, so a model needs a fine unit. */
  public static CalcitePlan of(RelNode root, RelCostModel model) {
    return new CalcitePlan(root.stripped(), model);
  }

  /** Returns the plan's top node. */
  public RelNode root() {
    return root;
  }

  /**
   * Returns the graph, with each node after its inputs, and with names such as {@code
   * 0:TableScan(orders)}. For one run, the build side of a join is blocking, and so is the output
   * of a sort, of an aggregate and of a node with several parents.
   */
  public OperatorGraph<RelNode> graph() {
    return graph;
  }

  /**
   * Returns the graph in which a node's parents share its output, so that a processor pays for it
   * once.
   */
  public OperatorGraph<RelNode> graphWithSharedOutputs() {
    OperatorGraph.Builder<RelNode> builder = OperatorGraph.<RelNode>builder().names(graph::nameOf);
    graph.operators().forEach(node -> builder.operator(node, graph.costOf(node)));
    streams.addSharedOutputs(builder);
    return builder.build();
  }

  /**
   * Returns how an engine with several workers would exchange rows, and which nodes it cannot
   * split.
   */
  public Parallelism<RelNode> parallelism() {
    return parallelism;
  }

  /**
   * Chooses degrees, exchanges, phases and processors for one run, quickly enough for a plan
   * search. For more effort or a cluster, give {@link #graph} and {@link #parallelism} to a {@link
   * Replicator}.
   */
  public Replication<RelNode> parallelise(int processors) {
    return Replicator.of(graph, parallelism)
        .sketch(PlacementProblem.of(graph, processors).asOneRun());
  }

  /** Returns the model's units in one of the graph's: 1, unless 64 bits cannot hold the costs. */
  public double unit() {
    return unit;
  }

  /**
   * Returns the edges that deliver nothing until their producer has finished, as in {@link #graph}.
   */
  public List<OperatorGraph.Edge<RelNode>> blockingEdges() {
    return graph.flows().stream()
        .filter(Flow::blocking)
        .map(flow -> new OperatorGraph.Edge<>(flow.from(), flow.readers().get(0), flow.cost()))
        .toList();
  }

  /** Returns a sentence for each estimate that was missing or not credible, with what was taken. */
  public List<String> fallbacks() {
    return fallbacks;
  }

  /** Looks through the wrappers that nodes have while a planner is running. */
  static List<RelNode> inputs(RelNode node) {
    return node.getInputs().stream().map(RelNode::stripped).toList();
  }

  private static List<RelNode> producers(RelNode node) {
    return Stream.concat(inputs(node).stream(), SubQueries.of(node).stream()).toList();
  }

  static String name(RelNode node) {
    return node.getRelTypeName() + "#" + node.getId();
  }

  private static double checked(double cost, RelNode node) {
    if (!(cost >= 0 && Double.isFinite(cost))) {
      throw new InvalidInputException(
          "a cost of " + name(node) + " is " + cost + "; it must be finite and zero or more");
    }
    return cost;
  }

  private static List<RelNode> inputsFirst(RelNode root) {
    record Visit(RelNode node, Iterator<RelNode> inputs) {}
    Set<RelNode> done = new LinkedHashSet<>();
    Set<RelNode> seen = new HashSet<>(List.of(root));
    Deque<Visit> path = new ArrayDeque<>(List.of(new Visit(root, producers(root).iterator())));
    while (!path.isEmpty()) {
      if (!path.element().inputs.hasNext()) {
        done.add(path.pop().node);
        continue;
      }
      RelNode input = path.element().inputs.next();
      if (seen.add(input)) {
        path.push(new Visit(input, producers(input).iterator()));
      } else if (!done.contains(input)) {
        throw new InvalidInputException(name(input) + " is its own input; pass a finished plan");
      }
    }
    return List.copyOf(done);
  }
}
