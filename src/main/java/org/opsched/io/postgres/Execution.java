package org.opsched.io.postgres;

import java.math.BigDecimal;
import org.opsched.io.plan.PlanSink;
import org.opsched.solver.replication.Exchange;

/**
 * Which nodes of a plan block, which cannot be split, and how rows would get between the others.
 */
final class Execution {
  private Execution() {}

  /** A result with several readers counts as stored, so that every plan has phases. */
  static boolean blocks(PlanNode node) {
    if (node.consumers.size() > 1
        || Segments.stores(node)
        || (node.hasRole("InitPlan") && !node.isCte())) {
      return true;
    }
    return !runsForEachRow(node)
        && (node.is("Hash", "Sort", "Bitmap Index Scan", "BitmapAnd", "BitmapOr")
            || (node.is("Aggregate", "SetOp") && !isSorted(node)));
  }

  /** Marks a node and its edges. All nodes must have their costs. */
  static void describe(PlanNode node, Figures figures, double rowCost, PlanSink sink) {
    if (node.isGather() || node.isMotion()) {
      sink.ranInParallel();
    }
    if (isSerial(node)) {
      sink.parallelism().serial(node.id);
    }
    for (PlanNode consumer : node.consumers) {
      Exchange exchange = exchange(node, consumer);
      sink.parallelism().exchange(node.id, consumer.id, exchange);
      BigDecimal groups =
          figures.round(rowCost * (consumer.rowsSent + consumer.rowsRemoved()), node);
      if (groups != null
          && exchange != Exchange.FORWARD
          && !node.isSubPlan()
          && !blocks(node)
          && consumer.is("Aggregate")
          && !isSorted(consumer)) {
        sink.combined(node.id, consumer.id, groups);
      }
      BigDecimal pass =
          figures.round(
              consumer.ownCost / Math.max(2, StrictMath.log(node.rowsSent) / StrictMath.log(2)),
              node);
      if (pass != null && exchange == Exchange.GATHER && !node.isSubPlan() && consumer.is("Sort")) {
        sink.merged(node.id, consumer.id, pass);
      }
    }
  }

  private static boolean isSorted(PlanNode node) {
    return node.text("Strategy").equals("Sorted");
  }

  /** Whether a node is started again for each row of another, in that one's worker. */
  private static boolean runsForEachRow(PlanNode node) {
    for (PlanNode at = node; at != null && !at.hasRole("InitPlan"); at = at.parent) {
      if (at != node && at.is("Materialize")) {
        return false;
      }
      if (at.isInnerOfLoop()
          || (at.hasRole("SubPlan") && at.consumers.size() == 1 && at.loops() != 1)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isSerial(PlanNode node) {
    if (node.isGather()
        || node.is("Gather Motion", "Explicit Gather Motion", "ModifyTable", "LockRows")) {
      return true;
    }
    boolean oneGroup =
        node.is("Aggregate")
            && node.text("Strategy").equals("Plain")
            && !node.text("Partial Mode").equals("Partial");
    boolean ordersResult = node.is("Sort", "Incremental Sort") && node.parent == null;
    return !runsForEachRow(node)
        && (oneGroup
            || ordersResult
            || node.is(
                "Limit",
                "WindowAgg",
                "Recursive Union",
                "WorkTable Scan",
                "Function Scan",
                "Values Scan",
                "Table Function Scan"));
  }

  private static Exchange exchange(PlanNode node, PlanNode consumer) {
    if (isSerial(consumer)) {
      return Exchange.GATHER;
    }
    if (Segments.stores(node) || consumer.is("Redistribute Motion")) {
      return Exchange.HASH;
    }
    if (node.isSubPlan() && !runsForEachRow(node)) {
      return node.isCte() ? Exchange.HASH : Exchange.BROADCAST;
    }
    if (runsForEachRow(consumer) && !runsForEachRow(node)) {
      return Exchange.BROADCAST;
    }
    if (!runsForEachRow(consumer) && consumer.is("Hash")) {
      // Unmatched rows of the table could not be told from those that another worker matched.
      String type = consumer.parent == null ? "Full" : consumer.parent.text("Join Type");
      return type.startsWith("Right") || type.equals("Full") || consumer.consumers.size() != 1
          ? Exchange.HASH
          : Exchange.HASH_OR_BROADCAST;
    }
    boolean regroups =
        consumer.is("Sort")
            ? consumer.parent != null && needsGroups(consumer.parent)
            : needsGroups(consumer) && !node.is("Sort", "Hash");
    return isSerial(node) || (regroups && !runsForEachRow(consumer))
        ? Exchange.HASH
        : Exchange.FORWARD;
  }

  /** Whether rows with equal keys must meet in one worker. */
  private static boolean needsGroups(PlanNode node) {
    return node.is("Hash Join", "Merge Join", "Unique", "Group", "SetOp")
        || (node.is("Aggregate") && !node.text("Partial Mode").equals("Partial"));
  }
}
