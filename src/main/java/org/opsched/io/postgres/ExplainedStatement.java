package org.opsched.io.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** One explained statement: its plan's nodes in pre-order, and the triggers that it fired. */
final class ExplainedStatement {
  final List<PlanNode> nodes = new ArrayList<>();
  final List<PlanNode> triggers = new ArrayList<>();

  /** The statement's own keys, such as its execution time. */
  final PlanNode summary;

  /** Reads the nodes, and numbers them from {@code firstNumber}. */
  ExplainedStatement(JsonNode json, int firstNumber) {
    record Pending(JsonNode json, @Nullable PlanNode parent) {}
    summary = new PlanNode(json, null, "the statement");
    Deque<Pending> stack = new ArrayDeque<>(List.of(new Pending(json.path("Plan"), null)));
    while (!stack.isEmpty()) {
      Pending next = stack.pop();
      PlanNode node =
          new PlanNode(next.json, next.parent, idOf(next.json, firstNumber + nodes.size()));
      nodes.add(node);
      if (node.parent != null) {
        node.parent.children.add(node);
      }
      List<JsonNode> children = childrenOf(node);
      for (int child = children.size() - 1; child >= 0; child--) {
        stack.push(new Pending(children.get(child), node));
      }
    }
  }

  PlanNode root() {
    return nodes.get(0);
  }

  /** Adds the timed triggers, each fed by the node that writes its table. */
  void addTriggers(int firstNumber) {
    List<PlanNode> writers = nodes.stream().filter(node -> node.is("ModifyTable")).toList();
    for (JsonNode json : summary.json.path("Triggers")) {
      String name = json.path("Constraint Name").asText(json.path("Trigger Name").asText(""));
      String table = json.path("Relation").asText("");
      PlanNode writer =
          writers.stream()
              .filter(node -> node.text("Relation Name").equals(table))
              .findFirst()
              .orElse(writers.isEmpty() ? root() : writers.get(0));
      int number = firstNumber + triggers.size();
      triggers.add(new PlanNode(json, writer, number + ":Trigger " + name + on(table)));
    }
  }

  private static String idOf(JsonNode json, int number) {
    if (!json.path("Node Type").isTextual()) {
      throw new InvalidInputException("plan node " + number + " has no \"Node Type\"");
    }
    String source = json.path("Relation Name").asText(json.path("CTE Name").asText(""));
    return number + ":" + json.path("Node Type").asText() + on(source);
  }

  private static String on(String source) {
    return source.isEmpty() ? "" : " on " + source;
  }

  private static List<JsonNode> childrenOf(PlanNode node) {
    JsonNode plans = node.json.path("Plans");
    if (!plans.isArray() && !plans.isMissingNode()) {
      throw new InvalidInputException("node '" + node.id + "': \"Plans\" must be an array");
    }
    List<JsonNode> children = new ArrayList<>();
    plans.forEach(children::add);
    // An extension nests whole statements under keys of its own choice.
    for (Map.Entry<String, JsonNode> field : node.json.properties()) {
      if (!field.getKey().equals("Plans")) {
        children.addAll(field.getValue().findValues("Plan"));
      }
    }
    return children;
  }
}
