package org.opsched.engine.calcite;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.opsched.graph.OperatorGraph;

/** The costs of a plan's nodes and edges, each multiplied by how often it runs. */
final class Prices {
  private static final double MAX_TOTAL = 0x1p61;

  private static final double FINE_TOTAL = 0x1p30;

  /** The share of all costs that rounding may change. */
  private static final double MOST_ROUNDED = 1e-3;

  private final List<RelNode> nodes;
  private final double[] costs;
  private final Deque<Streams.Stream> flows = new ArrayDeque<>();

  /** How often a node is set up, and how often its rows are read. */
  private record Uses(double starts, double reads) {
    static final Uses ONCE = new Uses(1, 1);

    Uses max(Uses other) {
      return new Uses(Math.max(starts, other.starts), Math.max(reads, other.reads));
    }
  }

  /** {@code isStored} tells the edges whose rows are computed once, however often they are read. */
  Prices(
      RelNode root,
      RelCostModel model,
      RowEstimates estimates,
      BiPredicate<RelNode, RelNode> isStored) {
    nodes = CalcitePlan.inputsFirst(root, Prices::producers);
    // From the leaves up, each input's estimates are cached, and nothing recurses.
    costs =
        nodes.stream()
            .mapToDouble(node -> CalcitePlan.checked(model.operatorCost(node, estimates), node))
            .toArray();
    Map<RelNode, Uses> uses = new HashMap<>();
    for (int index = nodes.size() - 1; index >= 0; index--) {
      RelNode node = nodes.get(index);
      Uses own = uses.getOrDefault(node, Uses.ONCE);
      double runs = Execution.keepsRows(node) ? own.starts : own.reads;
      costs[index] = CalcitePlan.checked(costs[index] * runs, node);
      List<RelNode> producers = producers(node);
      for (int input = producers.size() - 1; input >= 0; input--) {
        RelNode producer = producers.get(input);
        boolean subQuery = input >= node.getInputs().size();
        boolean stored = isStored.test(producer, node);
        double reads =
            stored
                ? 1
                : runs
                    * (subQuery
                        ? SubQueries.runs(node, producer, estimates)
                        : Execution.reads(node, input, estimates));
        double starts = stored || subQuery || Execution.restarts(node, input) ? reads : own.starts;
        uses.merge(producer, new Uses(starts, reads), Uses::max);
        double cost = reads * model.edgeCost(producer, node, estimates);
        boolean repeated = (Execution.keepsRows(producer) ? starts : reads) > 1;
        boolean awaited = subQuery ? !SubQueries.isCorrelated(producer) : model.blocks(node, input);
        flows.push(
            new Streams.Stream(
                producer, node, input, CalcitePlan.checked(cost, producer), repeated, awaited));
        if (subQuery) {
          estimates.report(
              node,
              "has a sub-query without a physical plan; took "
                  + reads
                  + " whole runs of "
                  + CalcitePlan.name(producer));
        }
      }
    }
  }

  private static List<RelNode> producers(RelNode node) {
    return Stream.concat(CalcitePlan.inputs(node).stream(), SubQueries.of(node).stream()).toList();
  }

  /** Returns a power of two in which the costs are whole numbers, nearly, and fit 64 bits. */
  double unit() {
    double[] paid =
        DoubleStream.concat(
                Arrays.stream(costs),
                flows.stream().flatMapToDouble(flow -> DoubleStream.of(flow.cost(), flow.cost())))
            .toArray();
    double total = CalcitePlan.checked(Arrays.stream(paid).sum(), nodes.get(nodes.size() - 1));
    if (total > MAX_TOTAL) {
      return Math.scalb(2.0, Math.getExponent(total / MAX_TOTAL));
    }
    double rounded = Arrays.stream(paid).map(cost -> Math.abs(cost - Math.rint(cost))).sum();
    return rounded > MOST_ROUNDED * total
        ? Math.scalb(1.0, Math.getExponent(total / FINE_TOTAL))
        : 1;
  }

  Streams streams(double unit) {
    return new Streams(flows, unit);
  }

  OperatorGraph<RelNode> graph(double unit) {
    OperatorGraph.Builder<RelNode> builder =
        OperatorGraph.<RelNode>builder().names(NodeNames.of(nodes));
    for (int index = 0; index < costs.length; index++) {
      builder.operator(nodes.get(index), Math.round(costs[index] / unit));
    }
    streams(unit).addEdges(builder);
    return builder.build();
  }
}
