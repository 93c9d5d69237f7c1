package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.opsched.InvalidInputException;
import org.opsched.engine.calcite.parallel.Marks;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.replication.Exchange;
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
  final RelCostModel model;
  private final RelNode root;
  private final RowEstimates estimates;
  private final Marks rules;
  private final OperatorGraph<RelNode> graph;
  private final double unit;
  private final List<String> fallbacks;
  private final Streams streams;
  private final Parallelism<RelNode> parallelism;

  private CalcitePlan(RelNode root, RelCostModel model) {
    this.root = root;
    this.model = model;
    estimates = new RowEstimates(root.getCluster().getMetadataQuery(), Map.of());
    Prices prices = new Prices(root, model, estimates, (producer, reader) -> false);
    unit = prices.unit();
    streams = prices.streams(unit);
    graph = prices.graph(unit);
    fallbacks = estimates.fallbacks();
    rules = Marks.ofRules(root, node -> estimates.rows(node) * estimates.width(node));
    parallelism = streams.parallelism(graph, rules, estimates);
  }

  /** Prices a plan with {@link RelCostModel#standard()}. */
  public static CalcitePlan of(RelNode root) {
    return of(root, RelCostModel.standard());
  }

  /** Prices a plan. Costs are rounded to whole multiples of {@link #unit}. */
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
   * Takes the degrees and exchanges that {@link Paralleliser} chooses for this plan's own nodes,
   * and places them for one run. A node with a sub-query is not split. For a search of the degrees,
   * give {@link #graph} and {@link #parallelism} to a {@link Replicator}.
   */
  public Replication<RelNode> parallelise(int processors) {
    // Calcite's metadata, which all plans of a cluster share, is for one thread at a time.
    synchronized (root.getCluster()) {
      Marks chosen =
          Paralleliser.on(processors).withCostModel(model).layOut(root, estimates).marks();
      Prices prices =
          new Prices(
              root,
              model,
              estimates,
              (producer, reader) -> chosen.exchange(producer, reader) == Exchange.BROADCAST);
      OperatorGraph<RelNode> once = prices.graph(unit);
      Streams exchanged = prices.streams(unit);
      return Replicator.of(once, exchanged.anyDegrees(once, rules, estimates))
          .place(
              PlacementProblem.of(once, processors).asOneRun(),
              exchanged.parallelism(once, chosen, estimates),
              chosen::degreeOf);
    }
  }

  /**
   * Returns the model's units in one of the graph's: 1, unless the costs are too large for 64 bits
   * or too small to be rounded.
   */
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

  static String name(RelNode node) {
    return node.getRelTypeName() + "#" + node.getId();
  }

  static double checked(double cost, RelNode node) {
    if (!(cost >= 0 && Double.isFinite(cost))) {
      throw new InvalidInputException(
          "a cost of " + name(node) + " is " + cost + "; it must be finite and zero or more");
    }
    return cost;
  }

  static List<RelNode> inputsFirst(RelNode root, Function<RelNode, List<RelNode>> producers) {
    record Visit(RelNode node, Iterator<RelNode> inputs) {}
    Set<RelNode> done = new LinkedHashSet<>();
    Set<RelNode> seen = new HashSet<>(List.of(root));
    Deque<Visit> path =
        new ArrayDeque<>(List.of(new Visit(root, producers.apply(root).iterator())));
    while (!path.isEmpty()) {
      if (!path.element().inputs.hasNext()) {
        done.add(path.pop().node);
        continue;
      }
      RelNode input = path.element().inputs.next();
      if (seen.add(input)) {
        path.push(new Visit(input, producers.apply(input).iterator()));
      } else if (!done.contains(input)) {
        throw new InvalidInputException(name(input) + " is its own input; pass a finished plan");
      }
    }
    return List.copyOf(done);
  }
}
