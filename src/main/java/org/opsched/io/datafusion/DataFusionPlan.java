package org.opsched.io.datafusion;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.io.plan.PlanGuard;
import org.opsched.io.plan.PlanSink;
import org.opsched.solver.replication.Exchange;

/**
 * Reads DataFusion's {@code EXPLAIN ANALYZE FORMAT pgjson}. It has PostgreSQL's keys, but a time is
 * the operator's own, summed over its partitions, and there are no loops. An operator without
 * metrics lacks those keys.
 */
public final class DataFusionPlan {
  private static final String TIME = "Actual Total Time";
  private static final String ROWS = "Actual Rows";

  /** The ms that each end of an edge pays for a row. Rows move in batches, as DuckDB's do. */
  private static final BigDecimal ROW_COST = new BigDecimal("0.00001");

  private static final int DECIMALS = 3;

  /** Operators that treat each row alone. */
  private static final String BY_ROW =
      "Projection|Filter|CoalesceBatches|Cooperative|Repartition|Unnest|Union|Interleave|LocalLimit";

  private record Node(JsonNode json, String id, @Nullable Node parent, int position) {
    boolean is(String kinds) {
      return json.path("Node Type").asText().matches("(?:" + kinds + ")Exec(?:\\(.*)?");
    }

    boolean says(String pattern) {
      return json.path("Details").asText().matches("(?s).*\\b(?:" + pattern + ").*");
    }

    boolean isLeaf() {
      return json.path("Plans").isEmpty();
    }
  }

  private DataFusionPlan() {}

  /** Returns whether this is a physical plan of DataFusion, whose kinds of node end in Exec. */
  public static boolean matches(JsonNode root) {
    JsonNode top = topOf(root);
    return top.path("Node Type").asText().matches("\\w+Exec(?:\\(.*)?") && !top.has("Actual Loops");
  }

  private static JsonNode topOf(JsonNode root) {
    return (root.isArray() ? root.path(0) : root).path("Plan");
  }

  /** Reads a plan that {@link #matches}, and returns the unit of its costs. */
  public static String read(JsonNode root, Optional<BigDecimal> rowCost, PlanSink sink) {
    if (root.isArray() && root.size() > 1) {
      throw new InvalidInputException("this list holds several DataFusion plans; give one");
    }
    List<Node> nodes = new ArrayList<>();
    collect(topOf(root), null, 0, nodes);
    if (nodes.stream().noneMatch(node -> node.json.has(TIME))) {
      throw new InvalidInputException(
          "no node of this DataFusion plan has \""
              + TIME
              + "\"; run EXPLAIN ANALYZE FORMAT pgjson, with timing metrics");
    }
    for (Node node : nodes) {
      sink.operator(node.id, figure(node, TIME, BigDecimal.ONE));
      if (isSerial(node)) {
        sink.parallelism().serial(node.id);
      }
      if (node.is("Repartition|CoalescePartitions|SortPreservingMerge")) {
        sink.ranInParallel();
      }
      Node reader = node.parent;
      if (reader != null) {
        sink.flow(
            node.id,
            List.of(reader.id),
            figure(node, ROWS, rowCost.orElse(ROW_COST)),
            node.is("Sort|Aggregate|WindowAgg") || isBuildSide(node, reader));
        sink.parallelism().exchange(node.id, reader.id, exchange(node, reader));
      }
    }
    return "ms";
  }

  /** The JSON reader limits the depth. */
  private static void collect(
      JsonNode json, @Nullable Node parent, int position, List<Node> nodes) {
    if (!json.path("Node Type").isTextual()) {
      throw new InvalidInputException("plan node " + nodes.size() + " has no \"Node Type\"");
    }
    Node node =
        new Node(json, nodes.size() + ":" + json.path("Node Type").asText(), parent, position);
    nodes.add(node);
    JsonNode inputs = json.path("Plans");
    if (!inputs.isArray() && !inputs.isMissingNode()) {
      throw new InvalidInputException("node '" + node.id + "': \"Plans\" must be an array");
    }
    for (int input = 0; input < inputs.size(); input++) {
      collect(inputs.get(input), node, input, nodes);
    }
  }

  private static @Nullable BigDecimal figure(Node node, String key, BigDecimal price) {
    return node.json.has(key)
        ? BigDecimal.valueOf(PlanGuard.figure(node.json, key, "node '" + node.id + "'", ""))
            .multiply(price)
            .setScale(DECIMALS, RoundingMode.HALF_UP)
        : null;
  }

  /** DataFusion builds on the left. */
  private static boolean isBuildSide(Node node, Node reader) {
    return node.position == 0 && reader.is("HashJoin|CrossJoin|NestedLoopJoin");
  }

  /** A kind of operator that is not known to work on a part of its input is not split. */
  private static boolean isSerial(Node node) {
    boolean splits =
        node.isLeaf()
            || node.is(BY_ROW + "|CrossJoin")
            || (node.is("HashJoin") && !node.says("null_aware|null_equality=NullAware"))
            || (node.is("Sort") && node.says("preserve_partitioning=\\[true"))
            || (node.is("Aggregate") && (node.says("mode=Partial") || !node.says("gby=\\[]")));
    Node input =
        node.is(BY_ROW) && !node.is("Repartition") && node.json.path("Plans").size() == 1
            ? new Node(node.json.path("Plans").get(0), "", node, 0)
            : null;
    // Rows in one partition may be in an order that has to be kept.
    return !splits || (input != null && isSerial(input));
  }

  private static Exchange exchange(Node node, Node reader) {
    if (isSerial(reader)) {
      return Exchange.GATHER;
    }
    if (reader.is("CrossJoin") && node.position == 0) {
      return Exchange.BROADCAST;
    }
    boolean regroups =
        reader.is("HashJoin") || (reader.is("Aggregate") && !reader.says("mode=Partial"));
    return regroups || isSerial(node) ? Exchange.HASH : Exchange.FORWARD;
  }
}
