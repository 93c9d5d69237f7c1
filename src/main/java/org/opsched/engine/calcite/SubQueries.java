package org.opsched.engine.calcite;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptCostImpl;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;

/** The plans that a logical node holds in its expressions, where {@code getInputs} omits them. */
final class SubQueries {
  private SubQueries() {}

  static List<RelNode> of(RelNode node) {
    Set<RelNode> found = new LinkedHashSet<>();
    node.accept(
        new RexShuttle() {
          @Override
          public RexNode visitSubQuery(RexSubQuery subQuery) {
            found.add(subQuery.rel.stripped());
            return super.visitSubQuery(subQuery);
          }
        });
    return List.copyOf(found);
  }

  /** Applies the rules that Calcite's own runtime needs for them. */
  static RelNode removed(RelNode plan) {
    if (CalcitePlan.inputsFirst(plan, CalcitePlan::inputs).stream()
        .allMatch(node -> of(node).isEmpty())) {
      return plan;
    }
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addRuleCollection(
                    List.of(
                        CoreRules.FILTER_SUB_QUERY_TO_CORRELATE,
                        CoreRules.PROJECT_SUB_QUERY_TO_CORRELATE,
                        CoreRules.JOIN_SUB_QUERY_TO_CORRELATE))
                .build(),
            null,
            true,
            null,
            RelOptCostImpl.FACTORY);
    planner.setRoot(plan);
    return planner.findBestExp();
  }

  static boolean isCorrelated(RelNode subQuery) {
    return !RelOptUtil.getVariablesUsed(subQuery).isEmpty();
  }

  /** A correlated sub-query runs for each row that its owner examines, and any other once. */
  static double runs(RelNode owner, RelNode subQuery, RowEstimates estimates) {
    return isCorrelated(subQuery)
        ? CalcitePlan.inputs(owner).stream().mapToDouble(estimates::rows).reduce(1, (a, b) -> a * b)
        : 1;
  }
}
