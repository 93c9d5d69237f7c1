package org.opsched.io.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.opsched.InvalidInputException;
import org.opsched.io.plan.PlanSink;

/** Turns the output of {@code EXPLAIN (FORMAT JSON)} into one operator for each plan node. */
public final class PostgresPlan {
  private static final String DUCKDB_PLAN = "DuckDB Execution Plan";

  private PostgresPlan() {}

  /** Returns whether this is a statement with a plan, or a list that has one. */
  public static boolean matches(JsonNode root) {
    return statementsIn(root).stream().anyMatch(statement -> statement.has("Plan"));
  }

  /** Returns DuckDB's own plan, if pg_duckdb has handed the statement over to it. */
  public static Optional<JsonNode> handedToDuckDb(JsonNode root) {
    List<JsonNode> statements = statementsIn(root);
    if (root.findValue(DUCKDB_PLAN) == null) {
      return Optional.empty();
    }
    JsonNode inner = statements.get(0).path("Plan").path(DUCKDB_PLAN);
    if (statements.size() > 1 || inner.isMissingNode()) {
      throw new InvalidInputException(
          "pg_duckdb runs only a part of this plan, and its costs cannot be added to PostgreSQL's; explain that SELECT alone");
    }
    return Optional.of(inner);
  }

  /** A rule's NOTIFY, or another utility statement, is listed as a bare string. */
  private static List<JsonNode> statementsIn(JsonNode root) {
    List<JsonNode> statements = new ArrayList<>();
    (root.isArray() ? root : List.of(root)).forEach(statements::add);
    statements.removeIf(JsonNode::isTextual);
    return statements;
  }

  /** Reads a plan that {@link #matches}, and returns the unit of its costs. */
  public static String read(
      JsonNode root, Optional<BigDecimal> rowCost, boolean sharedOutputs, PlanSink sink) {
    List<ExplainedStatement> statements = new ArrayList<>();
    int count = 0;
    for (JsonNode json : statementsIn(root)) {
      ExplainedStatement statement = new ExplainedStatement(json, count);
      statements.add(statement);
      count += statement.nodes.size();
    }
    Figures figures = Figures.bestFor(statements);
    double price = rowCost.map(BigDecimal::doubleValue).orElse(figures.rowCost);
    for (ExplainedStatement statement : statements) {
      if (figures == Figures.TIMES) {
        statement.addTriggers(count);
        count += statement.triggers.size();
      }
      price(statement, figures, sink::warn);
      warnOfOmissions(statement, sink::warn);
      for (PlanNode node : statement.nodes) {
        sink.operator(node.id, figures.round(node.ownCost, node));
        List<String> readers = node.consumers.stream().map(consumer -> consumer.id).toList();
        // Each call of a SubPlan makes rows of its own.
        int perFlow = sharedOutputs && !node.hasRole("SubPlan") ? readers.size() : 1;
        for (int first = 0; first < readers.size(); first += perFlow) {
          sink.flow(
              node.id,
              readers.subList(first, first + perFlow),
              figures.round(node.rowsSent * price, node),
              Execution.blocks(node));
        }
        Execution.describe(node, figures, price, sink);
      }
    }
    for (ExplainedStatement statement : statements) {
      for (PlanNode trigger : statement.triggers) {
        sink.operator(trigger.id, figures.round(trigger.ownCost, trigger));
        sink.flow(
            trigger.ancestors().get(0).id,
            List.of(trigger.id),
            figures.round(trigger.number("Calls") * price, trigger),
            true);
        sink.parallelism().serial(trigger.id);
      }
    }
    return figures.unit;
  }

  private static void price(
      ExplainedStatement statement, Figures figures, Consumer<String> warnings) {
    List<PlanNode> nodes = statement.nodes;
    References references = new References(nodes);
    for (PlanNode node : nodes) {
      references.of(node).forEach(use -> node.consumers.add(use.reader()));
      node.consumers.addAll(Segments.readersOf(node, nodes));
      if (node.parent != null
          && (node.consumers.isEmpty()
              || node.hasRole("SubPlan")
              || (Segments.stores(node) && !node.parent.is("Sequence")))) {
        node.consumers.add(node.parent);
      }
    }
    if (figures == Figures.ESTIMATES) {
      Estimates.price(nodes, warnings);
    }
    MeasuredRows.count(nodes);
    if (figures == Figures.TIMES) {
      new MeasuredTimes(statement, warnings).price(references);
    } else if (figures == Figures.ROWS) {
      warnings.accept(
          "the plan has neither times nor costs, so a node costs the rows that it handles");
      for (PlanNode node : nodes) {
        node.ownCost = node.rowsSent + node.rowsRemoved() + MeasuredRows.sent(node.children);
      }
    }
    Segments.multiply(nodes);
    // A SubPlan's rows are those of all the calls, which the nodes that share it divide.
    for (PlanNode node : nodes) {
      if (node.hasRole("SubPlan") && node.loops() > 0) {
        node.rowsSent /= Math.max(1, node.consumers.size());
      }
    }
  }

  private static void warnOfOmissions(ExplainedStatement statement, Consumer<String> warnings) {
    JsonNode triggers = statement.summary.json.path("Triggers");
    if (statement.triggers.isEmpty() && !triggers.isEmpty()) {
      warnings.accept(
          "the plan has no times, so the work of these triggers is left out: "
              + String.join(", ", triggers.findValuesAsText("Trigger Name")));
    }
    for (JsonNode shown : statement.root().json.findValues("Tasks Shown")) {
      if (!shown.asText().equals("All")) {
        warnings.accept(
            "Citus left tasks out of the plan (shown: "
                + shown.asText()
                + "); SET citus.explain_all_tasks = on");
      }
    }
  }
}
