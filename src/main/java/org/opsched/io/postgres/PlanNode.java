package org.opsched.io.postgres;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.opsched.io.plan.PlanGuard;

/** One node of a plan, or one trigger, with the costs that are worked out for it. */
final class PlanNode {
  final JsonNode json;
  final @Nullable PlanNode parent;
  final String id;
  final List<PlanNode> children = new ArrayList<>();

  private final boolean remote;

  /** The nodes that take this one's rows: its parent, or the readers of a sub-plan. */
  final Set<PlanNode> consumers = new LinkedHashSet<>();

  /** The work of this node alone. */
  double ownCost;

  /** The rows that it emits, over all its executions. */
  double rowsSent;

  PlanNode(JsonNode json, @Nullable PlanNode parent, String id) {
    this.json = json;
    this.parent = parent;
    this.id = id;
    // Nested statements are added after the children that "Plans" lists.
    remote = parent != null && parent.children.size() >= parent.json.path("Plans").size();
  }

  String text(String key) {
    return json.path(key).asText("");
  }

  /**
   * Returns a figure that PostgreSQL leaves out when it is 0, or that {@link Figures} has checked.
   */
  double number(String key) {
    return json.has(key) ? required(key) : 0;
  }

  double required(String key) {
    return PlanGuard.figure(
        json,
        key,
        "node '" + id + "'",
        "PostgreSQL prints it, so this plan is cut short, or is another engine's and would be misread");
  }

  double loops() {
    return number("Actual Loops");
  }

  /** Returns the rows that its filters dropped, over all its executions. */
  double rowsRemoved() {
    return loops() * (number("Rows Removed by Filter") + number("Rows Removed by Join Filter"));
  }

  boolean is(String... types) {
    return List.of(types).contains(text("Node Type"));
  }

  boolean isGather() {
    return is("Gather", "Gather Merge");
  }

  /** Whether this is one of Greenplum's exchanges between segments. */
  boolean isMotion() {
    return text("Node Type").endsWith(" Motion");
  }

  boolean isLoop() {
    return is("Nested Loop", "YB Batched Nested Loop");
  }

  boolean hasRole(String relationship) {
    return text("Parent Relationship").equals(relationship);
  }

  /** Whether this tops an InitPlan, CTE or SubPlan, which runs when an expression needs it. */
  boolean isSubPlan() {
    return hasRole("InitPlan") || hasRole("SubPlan");
  }

  boolean isCte() {
    return hasRole("InitPlan") && text("Subplan Name").startsWith("CTE ");
  }

  /** Whether this tops a statement of its own, which an extension such as Citus has nested. */
  boolean isRemote() {
    return remote;
  }

  boolean isInnerOfLoop() {
    return parent != null && parent.isLoop() && hasRole("Inner");
  }

  /** Whether the server is version 18 or later, which says of each node if it is disabled. */
  boolean isFrom18() {
    return json.has("Disabled");
  }

  /** Returns the children whose rows this node pulls itself. */
  List<PlanNode> inputs() {
    return children.stream().filter(child -> !child.isSubPlan() && !child.isRemote()).toList();
  }

  /** Returns the nodes above this one, nearest first. */
  List<PlanNode> ancestors() {
    List<PlanNode> ancestors = new ArrayList<>();
    for (PlanNode above = parent; above != null; above = above.parent) {
      ancestors.add(above);
    }
    return ancestors;
  }

  /** Returns the top of the statement or sub-plan that this node is part of. */
  PlanNode top() {
    PlanNode top = this;
    while (top.parent != null && !top.isSubPlan() && !top.remote) {
      top = top.parent;
    }
    return top;
  }

  boolean isWithin(PlanNode top) {
    PlanNode above = this;
    while (above != null && above != top) {
      above = above.parent;
    }
    return above != null;
  }
}
