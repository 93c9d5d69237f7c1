package org.opsched.io.postgres;

import java.util.List;
import org.opsched.InvalidInputException;

/**
 * What Greenplum and its forks add to a plan. Below a Motion every node runs on each sending
 * segment, and its figures are those of one. A Shared Scan with an input stores it for the others
 * of its "Share ID".
 */
final class Segments {
  private Segments() {}

  /** Returns the scans that read what a node stores; none unless it does. */
  static List<PlanNode> readersOf(PlanNode node, List<PlanNode> nodes) {
    if (!node.is("Shared Scan")) {
      return List.of();
    }
    double share = node.required("Share ID");
    List<PlanNode> sharers =
        nodes.stream()
            .filter(other -> other.is("Shared Scan") && other.required("Share ID") == share)
            .toList();
    if (sharers.stream().allMatch(other -> other.inputs().isEmpty())) {
      throw new InvalidInputException("no node stores the rows that '" + node.id + "' reads");
    }
    return node.inputs().isEmpty()
        ? List.of()
        : sharers.stream().filter(other -> other.inputs().isEmpty()).toList();
  }

  static boolean stores(PlanNode node) {
    return node.is("Shared Scan") && !node.inputs().isEmpty();
  }

  /** Turns one segment's costs and rows into those of all. */
  static void multiply(List<PlanNode> preOrder) {
    for (PlanNode node : preOrder) {
      node.rowsSent = stores(node) ? MeasuredRows.sent(node.inputs()) : node.rowsSent;
    }
    for (PlanNode node : preOrder) {
      double segments = segmentsOf(node);
      node.ownCost *= segments;
      node.rowsSent *= segments;
    }
  }

  /** An InitPlan starts on the coordinator, wherever it is listed. */
  private static double segmentsOf(PlanNode node) {
    for (PlanNode at = node; at.parent != null; at = at.parent) {
      if (at.hasRole("InitPlan") && !at.isCte()) {
        break;
      }
      if (at.parent.isMotion()) {
        return Math.max(1, at.parent.required("Senders"));
      }
    }
    return 1;
  }
}
