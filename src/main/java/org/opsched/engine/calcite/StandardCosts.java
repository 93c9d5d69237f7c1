package org.opsched.engine.calcite;

import static org.opsched.engine.calcite.parallel.Estimates.ROW_OVERHEAD;

import java.util.List;
import org.apache.calcite.adapter.enumerable.EnumerableNestedLoopJoin;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** The defaults of {@link RelCostModel}. */
final class StandardCosts {
  private StandardCosts() {}

  static double operatorCost(RelNode node, RowEstimates estimates, RelCostModel model) {
    List<RelNode> inputs = CalcitePlan.inputs(node);
    double cost = volume(node, estimates);
    for (int input = 0; input < inputs.size(); input++) {
      double passes = 1;
      if (model.blocks(node, input)) {
        passes = Execution.sorts(node) ? sortingPasses(estimates.rows(inputs.get(input))) : 2;
      }
      cost +=
          Execution.reads(node, input, estimates) * passes * volume(inputs.get(input), estimates);
    }
    for (RelNode subQuery : SubQueries.of(node)) {
      double passes =
          SubQueries.isCorrelated(subQuery) ? SubQueries.runs(node, subQuery, estimates) : 2;
      cost += passes * volume(subQuery, estimates);
    }
    if (node instanceof Join join && comparesAllPairs(join)) {
      cost += ROW_OVERHEAD * estimates.rows(inputs.get(0)) * estimates.rows(inputs.get(1));
    }
    return cost;
  }

  /** Returns what a node costs that gives as much as it gets. */
  static double roughCost(double rows, double bytes) {
    return 2 * (ROW_OVERHEAD * rows + bytes);
  }

  static double sortingPasses(double rows) {
    return Math.max(2, StrictMath.log(rows) / StrictMath.log(2));
  }

  private static boolean comparesAllPairs(Join join) {
    return join instanceof EnumerableNestedLoopJoin || join.analyzeCondition().leftKeys.isEmpty();
  }

  private static double volume(RelNode node, RowEstimates estimates) {
    return estimates.rows(node) * (ROW_OVERHEAD + estimates.width(node));
  }
}
