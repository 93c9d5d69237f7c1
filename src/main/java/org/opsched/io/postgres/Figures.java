package org.opsched.io.postgres;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** The kinds of figure from which a plan's costs can come, best first. */
enum Figures {
  /** From ANALYZE. Passing a row through a Gather takes about 0.1 microseconds at each end. */
  TIMES("ms", 3, 0.0001, "Actual Total Time", "Actual Loops", "Actual Rows"),
  /** From the planner's estimates. A row costs the default {@code parallel_tuple_cost}. */
  ESTIMATES("cost units", 2, Estimates.PARALLEL_TUPLE_COST, "Total Cost", "Plan Rows"),
  /** From row counts, when ANALYZE ran with TIMING OFF and COSTS OFF. */
  ROWS("rows", 0, 1, "Actual Rows", "Actual Loops"),
  /** The plan has no figures at all. */
  NONE("", 0, 1);

  final String unit;
  final double rowCost;
  private final int decimals;

  /** What each node must have. The first tells that a plan has this kind of figure. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> keys;

  Figures(String unit, int decimals, double rowCost, String... keys) {
    this.keys = List.of(keys);
    this.unit = unit;
    this.decimals = decimals;
    this.rowCost = rowCost;
  }

  /** Takes the best kind of figure that every statement has, and demands it of all their nodes. */
  static Figures bestFor(List<ExplainedStatement> statements) {
    Figures best =
        Stream.of(TIMES, ESTIMATES, ROWS)
            .filter(kind -> statements.stream().allMatch(kind::isIn))
            .findFirst()
            .orElse(NONE);
    for (ExplainedStatement statement : statements) {
      // An estimate's rows price only edges.
      boolean priced = best != ESTIMATES || statement.nodes.size() > 1;
      statement.nodes.forEach(
          node -> best.keys.stream().limit(priced ? Long.MAX_VALUE : 1).forEach(node::required));
    }
    return best;
  }

  private boolean isIn(ExplainedStatement statement) {
    return statement.nodes.stream().anyMatch(node -> node.json.has(keys.get(0)));
  }

  @Nullable BigDecimal round(double cost, PlanNode node) {
    if (!Double.isFinite(cost)) {
      throw new InvalidInputException("the cost of node '" + node.id + "' is past 64 bits");
    }
    return this == NONE
        ? null
        : BigDecimal.valueOf(Math.max(0, cost)).setScale(decimals, RoundingMode.HALF_UP);
  }
}
