package org.opsched.io.duckdb;

import java.util.List;
import org.opsched.InvalidInputException;
import org.opsched.io.plan.PlanGuard;

/** The rows that each operator gives, where DuckDB prints 0 or nothing for many. */
final class RowCounts {
  private RowCounts() {}

  /** Each node must come after its inputs. */
  static void assign(List<DuckNode> nodes, Dialect dialect) {
    for (DuckNode node : nodes) {
      double read = node.inputs.stream().mapToDouble(input -> input.rows).sum();
      double own = dialect == Dialect.PLAN ? estimated(node, read) : counted(node, dialect);
      boolean passesAll =
          node.kind == Kind.STORE
              || node.kind == Kind.UNION
              || (node.kind == Kind.STORED_SCAN
                  && !node.inputs.isEmpty()
                  && (dialect == Dialect.PLAN || (own == 0 && !node.type.equals("CTE_SCAN"))));
      node.rows = passesAll ? read : own;
    }
  }

  static double counted(DuckNode node, Dialect dialect) {
    return PlanGuard.figure(
        node.json,
        dialect.rows,
        "node '" + node.id + "'",
        dialect.remedy(
            dialect == Dialect.PROFILE_1_1
                ? "OPERATOR_CARDINALITY"
                : "operator.intermediate_rows"));
  }

  private static double estimated(DuckNode node, double read) {
    if (node.type.equals("UNGROUPED_AGGREGATE")) {
      return 1;
    }
    if (node.estimate() > 0) {
      return node.estimate();
    }
    if (node.type.equals("PROJECTION") || node.kind == Kind.SORT || node.kind == Kind.WINDOW) {
      return read;
    }
    double limit = node.json.path("extra_info").path("Top").asDouble();
    if (limit > 0) {
      return Math.min(limit, read);
    }
    for (DuckNode above = node; above.readers.size() == 1; ) {
      above = above.readers.get(0);
      if (!above.type.equals("PROJECTION")) {
        break;
      } else if (above.estimate() > 0) {
        return above.estimate();
      }
    }
    if (node.kind == Kind.SCAN
        && !node.table().isEmpty()
        && !node.info("Estimated Cardinality").equals("0")) {
      throw new InvalidInputException(
          "node '"
              + node.id
              + "' has no number for \"Estimated Cardinality\"; run EXPLAIN (ANALYZE, FORMAT JSON)");
    }
    return node.type.equals("CROSS_PRODUCT")
        ? node.inputs.stream().mapToDouble(input -> input.rows).reduce(1, (a, b) -> a * b)
        : node.inputs.stream().mapToDouble(input -> input.rows).max().orElse(1);
  }
}
