package org.opsched.io.postgres;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The arithmetic of the executor's timers. A node's {@code ownCost} starts as its time less its
 * inputs', and falls as sub-plans are found to have run inside it.
 */
final class Timers {
  /** A time is printed as an average over loops, to three decimals. */
  private static final double ROUNDING = 0.0005;

  private static final int BISECTIONS = 80;

  private Timers() {}

  static double total(PlanNode node) {
    return node.number("Actual Total Time") * node.loops();
  }

  /** Returns how far rounding may have moved a node's total. */
  static double error(PlanNode node) {
    return ROUNDING * node.loops();
  }

  static void subtractInputs(PlanNode node) {
    node.ownCost = total(node);
    for (PlanNode input : node.inputs()) {
      // Under a Gather, loops count processes that ran side by side: it waited for just one.
      node.ownCost -=
          node.isGather() ? input.number("Actual Total Time") * node.loops() : total(input);
    }
    node.ownCost -=
        node.children.stream()
            .filter(PlanNode::isRemote)
            .mapToDouble(Timers::total)
            .max()
            .orElse(0);
    if (waitsForOthers(node)) {
      node.ownCost = Math.max(0, node.ownCost);
    }
  }

  static boolean waitsForOthers(PlanNode node) {
    return node.isGather()
        || node.isMotion()
        || node.children.stream().anyMatch(PlanNode::isRemote);
  }

  /** Returns the most time that can still be found inside a node. */
  static double room(PlanNode node) {
    return node.ownCost + error(node) + node.inputs().stream().mapToDouble(Timers::error).sum();
  }

  /** Returns the most time that a node can have spent on its own before its first row. */
  static double roomAtStart(PlanNode node) {
    if (!node.json.has("Actual Startup Time")) {
      return room(node);
    }
    double waited =
        node.inputs().stream()
            .filter(input -> input.hasRole("Outer") || input.hasRole("Subquery"))
            .mapToDouble(input -> input.number("Actual Startup Time") - 2 * ROUNDING)
            .sum();
    return (node.number("Actual Startup Time") + ROUNDING - waited) * node.loops();
  }

  /**
   * Takes time out of several nodes, so that what they keep is as near as can be to the same for
   * each row that they handle. Returns the time for which they had no room.
   */
  static double takeFrom(List<PlanNode> payers, double time) {
    double low = 0;
    double high = payers.stream().mapToDouble(payer -> payer.ownCost).max().orElse(0);
    for (int step = 0; step < BISECTIONS; step++) {
      double perRow = (low + high) / 2;
      if (payers.stream().mapToDouble(payer -> excess(payer, perRow)).sum() > time) {
        low = perRow;
      } else {
        high = perRow;
      }
    }
    double left = time;
    for (PlanNode payer : payers) {
      double share = excess(payer, Math.max(0, high));
      payer.ownCost -= share;
      left -= share;
    }
    return Math.max(0, left);
  }

  private static double excess(PlanNode node, double perRow) {
    return Math.max(0, node.ownCost - perRow * (1 + node.rowsSent + node.rowsRemoved()));
  }

  /**
   * Moves each negative cost to the neighbours whose rounded averages explain it, which keeps the
   * sum. What rounding cannot explain is dropped, and so raises the sum.
   */
  static void settleRounding(List<PlanNode> preOrder) {
    Map<PlanNode, Double> raised = new HashMap<>();
    for (int at = preOrder.size() - 1; at >= 0; at--) {
      PlanNode node = preOrder.get(at);
      if (node.ownCost < 0 && node.parent != null && !waitsForOthers(node.parent)) {
        double amount = Math.min(-node.ownCost, error(node));
        raised.put(node, amount);
        node.ownCost += amount;
        node.parent.ownCost -= amount;
      }
    }
    for (PlanNode node : preOrder) {
      List<PlanNode> children = new ArrayList<>(node.children);
      children.sort((one, other) -> Double.compare(other.loops(), one.loops()));
      for (PlanNode child : children) {
        double amount =
            Math.min(Math.max(0, -node.ownCost), error(child) + raised.getOrDefault(child, 0.0));
        node.ownCost += amount;
        child.ownCost -= amount;
      }
      node.ownCost = Math.max(0, node.ownCost);
    }
  }
}
