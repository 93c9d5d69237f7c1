package org.opsched.io.flink;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.io.content.GraphCollector;
import org.opsched.io.content.ReadSettings;

/**
 * Reads Flink's execution plan, and the answers to {@code GET /jobs/:id/plan} and {@code GET
 * /jobs/:id}. Only the last has costs. An operator's id is its name, {@code #}, and Flink's id.
 */
public final class FlinkPlan {
  private static final BigDecimal MILLIS_PER_RECORD = new BigDecimal("0.0001");
  private static final int COST_DECIMALS = 4;
  private static final int SHORT_ID = 8;
  private static final int MAX_DESCRIPTION = 60;

  private final Map<String, JsonNode> vertices = new HashMap<>();
  private final Map<String, String> names = new HashMap<>();
  private final BigDecimal recordCost;

  private FlinkPlan(JsonNode root, ReadSettings options) {
    recordCost = options.rowCost().orElse(MILLIS_PER_RECORD);
    root.path("vertices").forEach(vertex -> vertices.put(id(vertex), vertex));
    Set<String> shortIds = new HashSet<>();
    for (JsonNode node : nodes(root)) {
      String id = id(node);
      String shortId = id.substring(0, Math.min(SHORT_ID, id.length()));
      if (names.put(id, name(node) + "#" + (shortIds.add(shortId) ? shortId : id)) != null) {
        throw new InvalidInputException("the Flink node " + id + " appears twice");
      }
    }
  }

  public static boolean matches(JsonNode root) {
    return nodes(root).path(0).has("parallelism") || root.has("stream-graph");
  }

  private static JsonNode nodes(JsonNode root) {
    return (root.has("plan") ? root.path("plan") : root).path("nodes");
  }

  public static void read(JsonNode root, ReadSettings options, GraphCollector collector) {
    FlinkPlan plan = new FlinkPlan(root, options);
    collector.unit = plan.vertices.isEmpty() ? "" : "ms";
    for (JsonNode node : nodes(root)) {
      collector.operator(plan.nameOf(node), plan.metric(node, "accumulated-busy-time"));
      plan.readInputs(node, collector);
      if (node.path("type").asText().startsWith("IterationSink")) {
        collector.warn("Flink's plan leaves out the feedback edge of an iteration");
      }
      if (isIncomplete(plan.metrics(node))) {
        collector.warn(
            "Flink had not yet gathered the metrics of some vertices, so these count as missing; ask again in a few seconds");
      }
    }
    plan.readPending(root, collector);
    if (!plan.vertices.isEmpty()) {
      collector.warn(
          "the costs are busy times, which include waiting for a core and can be many times the CPU time; opsched flink profile measures CPU time");
    }
  }

  /** A batch job is planned as it runs. What has no vertex yet is only in its stream graph. */
  private void readPending(JsonNode root, GraphCollector collector) {
    if (root.path("pending-operators").asInt() <= 0) {
      return;
    }
    collector.warn(
        root.path("pending-operators").asInt()
            + " operators of this batch job are not planned yet and have no costs; ask again when it has finished");
    List<JsonNode> pending = new ArrayList<>();
    for (JsonNode node : root.path("stream-graph").path("nodes")) {
      String vertex = names.get(node.path("job_vertex_id").asText(""));
      if (vertex == null) {
        pending.add(node);
      }
      names.put(
          id(node), vertex == null ? node.path("operator").asText() + "#" + id(node) : vertex);
    }
    for (JsonNode node : pending) {
      collector.operator(nameOf(node), null);
      readInputs(node, collector);
    }
  }

  /** Flink counts records by vertex. Several inputs share them by what each producer wrote. */
  private void readInputs(JsonNode node, GraphCollector collector) {
    JsonNode inputs = node.has("inputs") ? node.path("inputs") : node.path("predecessors");
    if (inputs.isObject() || (inputs.isValueNode() && !inputs.isNull())) {
      throw new InvalidInputException("the inputs of '" + nameOf(node) + "' must be an array");
    }
    BigDecimal read = metric(node, "read-records");
    BigDecimal allWritten = BigDecimal.ZERO;
    for (JsonNode input : inputs) {
      allWritten = allWritten.add(written(input));
    }
    for (JsonNode input : inputs) {
      BigDecimal cost =
          read == null
              ? null
              : read.multiply(recordCost)
                  .multiply(written(input))
                  .divide(allWritten, MathContext.DECIMAL64);
      collector.edge(nameOf(input), nameOf(node), cost == null ? null : rounded(cost));
    }
  }

  /** At least 1, so that inputs without a count share equally. */
  private BigDecimal written(JsonNode node) {
    return Objects.requireNonNullElse(metric(node, "write-records"), BigDecimal.ONE)
        .max(BigDecimal.ONE);
  }

  private static BigDecimal rounded(BigDecimal cost) {
    return cost.compareTo(BigDecimal.ONE.movePointLeft(COST_DECIMALS + 1)) < 0
        ? BigDecimal.ZERO
        : cost.setScale(COST_DECIMALS, RoundingMode.HALF_UP);
  }

  /** Returns null for what Flink did not measure, which it gives as "NaN" or -1. */
  private @Nullable BigDecimal metric(JsonNode node, String name) {
    JsonNode metrics = metrics(node);
    double value = isIncomplete(metrics) ? -1 : metrics.path(name).asDouble(-1);
    return value >= 0 && Double.isFinite(value) ? BigDecimal.valueOf(value) : null;
  }

  private JsonNode metrics(JsonNode node) {
    return vertices.getOrDefault(id(node), MissingNode.getInstance()).path("metrics");
  }

  /** Busy time has no such mark, but is gathered with the counts that have. */
  private static boolean isIncomplete(JsonNode metrics) {
    return !metrics.path("read-records-complete").asBoolean(true)
        || !metrics.path("write-records-complete").asBoolean(true);
  }

  private String name(JsonNode node) {
    JsonNode vertex = vertices.get(id(node));
    if (vertex != null && vertex.has("name")) {
      return vertex.path("name").asText();
    }
    if (node.has("type")) {
      return node.path("type").asText();
    }
    // A description is HTML, with a line for each operator of the chain.
    String html = node.path("description").asText().replaceFirst("(?s)(?:<br/>|\\().*", "");
    String head;
    try {
      head = unescaped(html).strip();
    } catch (IllegalArgumentException e) {
      throw new InvalidInputException("the description '" + html + "' has a broken entity", e);
    }
    return head.codePointCount(0, head.length()) <= MAX_DESCRIPTION
        ? head
        : head.substring(0, head.offsetByCodePoints(0, MAX_DESCRIPTION));
  }

  private String nameOf(JsonNode node) {
    String name = names.get(id(node));
    if (name == null) {
      throw new InvalidInputException("an input names the unknown Flink node " + id(node));
    }
    return name;
  }

  private static String id(JsonNode node) {
    JsonNode id = node.path("id");
    if (!id.isTextual() && !id.isIntegralNumber()) {
      throw new InvalidInputException(
          "a node or input of the Flink plan has no \"id\" that is a string or an integer");
    }
    return id.asText();
  }

  /** Commons Text's copy fails in a build where Calcite and Flink choose the versions. */
  @SuppressWarnings("deprecation")
  private static String unescaped(String html) {
    return org.apache.commons.lang3.StringEscapeUtils.unescapeHtml4(html);
  }
}
