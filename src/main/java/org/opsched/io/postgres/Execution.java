package org.opsched.io.postgres;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.opsched.io.plan.PlanSink;
import org.opsched.solver.replication.Exchange;

/**
 * Which nodes of a plan block, which cannot be split, and how rows would get between the others.
 */
final class Execution {
  /** Each of these passes on its first input's rows one by one, and so keeps their order. */
  private static final Pattern BY_ROW =
      Pattern.compile(
          "Result|ProjectSet|Subquery Scan|Materialize|Memoize|Nested Loop|YB Batched Nested Loop");

  /** Any other kind, such as an extension's own, is not known to work on a share of its rows. */
  private static final Pattern SPLITS =
      Pattern.compile(
          BY_ROW.pattern()
              + "|(?:YB |Dynamic )?(?:Seq|Index|Index Only|Bitmap Heap|Bitmap Index|Bitmap Table) Scan"
              + "|(?:Sample|Tid|Tid Range|CTE|Foreign|Shared) Scan|BitmapAnd|BitmapOr|Append|Merge Append"
              + "|Hash|Hash Join|Merge Join|Sort|Incremental Sort|Aggregate|Group|Unique|SetOp|WindowAgg"
              + "|(?:Redistribute|Broadcast) Motion|Sequence|Partition Selector");

  /** A verbose plan shows the calls whose state is all their rows. */
  private static final Pattern NEEDS_ALL_ROWS =
      Pattern.compile(
          "\\(DISTINCT |ORDER BY |\\b(?:array|string|jsonb?(?:_object)?)_agg\\(|\\bxmlagg\\(");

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
          && !isSorted(consumer)
          && !NEEDS_ALL_ROWS.matcher(consumer.json.path("Output").toString()).find()) {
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
    boolean oneWindow = node.is("WindowAgg") && !node.text("Window").contains("PARTITION BY");
    return !runsForEachRow(node)
        && (oneGroup
            || oneWindow
            || node.json.has("Grouping Sets")
            || isInOrder(node)
            || !SPLITS.matcher(node.text("Node Type")).matches());
  }

  /** Whether a node gives sorted rows to a reader that needs them in one order. */
  private static boolean isInOrder(PlanNode node) {
    PlanNode source = node;
    while (isByRow(source) && !source.inputs().isEmpty()) {
      source = source.inputs().get(0);
    }
    PlanNode top = node;
    while (top.parent != null && !top.isSubPlan() && isByRow(top.parent) && !top.isInnerOfLoop()) {
      top = top.parent;
    }
    PlanNode reader = top.parent;
    return source.is("Sort", "Incremental Sort", "Merge Append")
        && (reader == null
            || top.isSubPlan()
            || (isSerial(reader)
                && !reader.isGather()
                && !reader.isMotion()
                && !reader.is("Merge Append")));
  }

  private static boolean isByRow(PlanNode node) {
    return BY_ROW.matcher(node.text("Node Type")).matches();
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
    return node.is("Hash Join", "Merge Join", "Unique", "Group", "SetOp", "WindowAgg")
        || (node.is("Aggregate") && !node.text("Partial Mode").equals("Partial"));
  }
}
