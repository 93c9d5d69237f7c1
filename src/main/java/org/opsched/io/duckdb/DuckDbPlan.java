package org.opsched.io.duckdb;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.io.plan.PlanGuard;
import org.opsched.io.plan.PlanSink;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.IntList;

/**
 * Turns DuckDB's JSON profile, or its {@code EXPLAIN (FORMAT JSON)}, into one operator for each
 * node. It reads versions 1.1 to 2.0.
 */
public final class DuckDbPlan {
  /** The milliseconds that each end of an edge pays for a row, unless the caller says otherwise. */
  private static final BigDecimal TIMED_ROW_COST = new BigDecimal("0.00001");

  private static final int DECIMALS = 3;

  /** A sum of times that exceeds the latency by this factor came from several threads. */
  private static final double PARALLEL = 1.02;

  /** Each comes after its parent. */
  private final List<DuckNode> nodes = new ArrayList<>();

  private DuckDbPlan() {}

  /** Returns whether this is a profile, or the list of roots that EXPLAIN prints. */
  public static boolean matches(JsonNode root) {
    return Dialect.of(root).isPresent();
  }

  /** Reads a plan that {@link #matches}, and returns the unit of its costs. */
  public static String read(
      JsonNode root, Optional<BigDecimal> rowCost, boolean sharedOutputs, PlanSink sink) {
    Dialect dialect = Dialect.of(root).orElseThrow();
    DuckDbPlan plan = new DuckDbPlan();
    plan.collect(root.at(dialect.top), dialect, sink);
    List<DuckNode> inputsFirst = plan.connect();
    RowCounts.assign(inputsFirst, dialect);
    boolean timed = plan.nodes.stream().anyMatch(node -> node.json.has(dialect.seconds));
    double latency = timed ? latency(root, dialect, sink) : 0;
    if (timed) {
      OwnTimes.assign(plan.nodes, root, dialect, latency);
    } else {
      sink.warn(
          "the plan has no times, so a node costs the rows that it handles; run EXPLAIN (ANALYZE, FORMAT JSON)");
      for (DuckNode node : plan.nodes) {
        node.cost = node.rows + node.inputs.stream().mapToDouble(input -> input.rows).sum();
      }
    }
    double price = rowCost.orElse(timed ? TIMED_ROW_COST : BigDecimal.ONE).doubleValue();
    Threads threads = new Threads(inputsFirst, dialect, root.at(dialect.statement).asText());
    for (DuckNode node : plan.nodes) {
      sink.operator(node.id, rounded(node.cost, node.id));
      addFlows(node, price, sharedOutputs, sink);
      addMarks(node, threads, price, sink);
    }
    if (latency > 0) {
      plan.addTheRest(latency, sink);
    }
    return timed ? "ms" : "rows";
  }

  /** Up to 1.4, EXPLAIN ANALYZE prints 0, as the statement has not yet ended. */
  private static double latency(JsonNode root, Dialect dialect, PlanSink sink) {
    JsonPointer at = JsonPointer.compile(dialect.latency);
    double latency =
        root.at(at).isMissingNode()
            ? 0
            : PlanGuard.figure(
                root.at(at.head()), at.last().getMatchingProperty(), "the profile", "");
    if (latency == 0) {
      sink.warn(
          "the profile has no latency, so the time outside its operators is missing; write one with PRAGMA enable_profiling = 'json'");
    }
    return 1000 * latency;
  }

  private void collect(JsonNode top, Dialect dialect, PlanSink sink) {
    nodes.add(new DuckNode(top, dialect, 0, null));
    for (int at = 0; at < nodes.size(); at++) {
      DuckNode node = nodes.get(at);
      for (JsonNode child : node.json.path("children")) {
        node.children.add(new DuckNode(child, dialect, nodes.size(), node));
        nodes.add(node.children.get(node.children.size() - 1));
      }
    }
    // Of two missing metrics, the rows are named first, as nothing can be priced without them.
    if (dialect != Dialect.PLAN) {
      nodes.forEach(node -> RowCounts.counted(node, dialect));
    }
    nodes.forEach(node -> check(node, dialect, sink));
  }

  private static void check(DuckNode node, Dialect dialect, PlanSink sink) {
    String name = "node '" + node.id + "'";
    if (node.type.isEmpty()) {
      throw new InvalidInputException(name + " has no \"" + dialect.type + "\"");
    }
    if (!node.json.path("extra_info").isObject()) {
      throw new InvalidInputException(
          name
              + " has no \"extra_info\", which says how it runs and what it reads; "
              + dialect.remedy(
                  dialect == Dialect.PROFILE_1_1 ? "EXTRA_INFO" : "operator.extra_info"));
    }
    if (node.kind == Kind.STORE && node.children.size() < 2) {
      throw new InvalidInputException(name + " lacks one of its two \"children\"");
    }
    if (node.kind == Kind.LOGICAL) {
      throw new InvalidInputException(
          "this is DuckDB's logical plan; SET explain_output = 'physical_only'");
    }
    if (node.kind == Kind.UNKNOWN) {
      sink.warn(
          node.type
              + " is not known from DuckDB 1.1 to 2.0, so its pipeline is taken to be serial");
    }
  }

  private static DuckNode resultOf(DuckNode node) {
    DuckNode result = node;
    while (result.kind == Kind.STORE) {
      result = result.children.get(1);
    }
    return result;
  }

  /** Returns the nodes, each after its inputs. */
  private List<DuckNode> connect() {
    Map<String, DuckNode> stored = new HashMap<>();
    for (DuckNode node : nodes) {
      boolean stores = node.kind == Kind.STORE;
      for (DuckNode child : stores ? node.children.subList(0, 1) : node.children) {
        link(resultOf(child), node);
      }
      if (node.type.equals("CTE")) {
        stored.put("CTE_SCAN " + node.info("Table Index"), node);
      } else if (stores) {
        // A delimited join keeps its input for the real join, and that input's distinct keys for
        // its scans. Version 1.1's estimated plan leaves out the step between.
        node.children.get(1).children.stream()
            .filter(child -> List.of("COLUMN_DATA_SCAN", "DUMMY_SCAN").contains(child.type))
            .limit(1)
            .forEach(scan -> link(node, scan));
        DuckNode keys = node.children.size() > 2 ? node.children.get(2) : node;
        if (keys != node) {
          link(node, keys);
        }
        stored.put("DELIM_SCAN " + node.info("Delim Index"), keys);
      }
      DuckNode source =
          stored.get(node.type + " " + node.info("CTE Index") + node.info("Delim Index"));
      if (source != null) {
        link(source, node);
      }
    }
    IntList ends = new IntList();
    Map<DuckNode, Integer> numberOf = new HashMap<>();
    nodes.forEach(node -> numberOf.put(node, numberOf.size()));
    for (int at = 0; at < nodes.size(); at++) {
      for (DuckNode reader : nodes.get(at).readers) {
        ends.add(at);
        ends.add(Objects.requireNonNull(numberOf.get(reader)));
      }
    }
    int[] order = new Digraph(nodes.size(), ends).topologicalOrder();
    if (order.length < nodes.size()) {
      throw new InvalidInputException("a CTE of this plan reads itself");
    }
    return Arrays.stream(order).mapToObj(nodes::get).toList();
  }

  private static void link(DuckNode from, DuckNode to) {
    from.readers.add(to);
    to.inputs.add(from);
  }

  private static void addFlows(DuckNode node, double price, boolean sharedOutputs, PlanSink sink) {
    List<String> readers = node.readers.stream().map(reader -> reader.id).toList();
    int perFlow = sharedOutputs ? readers.size() : 1;
    for (int first = 0; first < readers.size(); first += perFlow) {
      sink.flow(
          node.id,
          readers.subList(first, first + perFlow),
          rounded(node.rows * price, node.id),
          node.readers.get(first).waitsFor(node));
    }
  }

  private static void addMarks(DuckNode node, Threads threads, double price, PlanSink sink) {
    if (threads.isSerial(node)) {
      sink.parallelism().serial(node.id);
    } else {
      sink.parallelism().skew(node.id, threads.grain(node));
    }
    for (DuckNode reader : node.readers) {
      sink.parallelism().exchange(node.id, reader.id, threads.exchange(node, reader));
      if (threads.isSerial(node) || reader.inputs.size() > 1) {
        continue;
      }
      if (threads.combines(reader)) {
        sink.combined(node.id, reader.id, rounded(reader.rows * price, reader.id));
      } else if (reader.kind == Kind.SORT) {
        double passes = Math.max(2, StrictMath.log(node.rows) / StrictMath.log(2));
        sink.merged(node.id, reader.id, rounded(reader.cost / passes, reader.id));
      }
    }
  }

  /**
   * Planning and finishing are in no operator, so one stands for them, and the costs add up to the
   * latency.
   */
  private void addTheRest(double latency, PlanSink sink) {
    double inOperators = nodes.stream().mapToDouble(node -> node.cost).sum();
    // DuckDB plans a BATCH_ writer only for several threads, and times little of its work.
    if (inOperators > PARALLEL * latency
        || nodes.stream().anyMatch(node -> node.type.startsWith("BATCH_"))) {
      sink.ranInParallel();
    } else {
      String id = nodes.size() + ":outside operators";
      sink.operator(id, rounded(Math.max(0, latency - inOperators), id));
      sink.flow(resultOf(nodes.get(0)).id, List.of(id), BigDecimal.ZERO, true);
      sink.parallelism().serial(id);
    }
  }

  private static BigDecimal rounded(double cost, String id) {
    if (!(cost >= 0 && Double.isFinite(cost))) {
      throw new InvalidInputException(
          "a cost of node '" + id + "' is " + cost + "; it must be finite and zero or more");
    }
    return BigDecimal.valueOf(cost).setScale(DECIMALS, RoundingMode.HALF_UP);
  }
}
