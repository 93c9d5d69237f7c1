package org.opsched.io.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.opsched.io.plan.PlanGuard;

/**
 * Each operator's own time in ms, over all threads. A timer leaves out the operator's children,
 * except where the operator runs other pipelines itself.
 */
final class OwnTimes {
  private final Dialect dialect;

  private OwnTimes(Dialect dialect) {
    this.dialect = dialect;
  }

  /** The latency is 0 if it is unknown. */
  static void assign(List<DuckNode> nodes, JsonNode root, Dialect dialect, double latency) {
    OwnTimes times = new OwnTimes(dialect);
    double counted = nodes.stream().mapToDouble(times::timer).sum();
    String cause = "the profile has been cut or changed, or is not of DuckDB 1.1 to 2.0";
    double reported = 1000 * root.at(dialect.cpuTime).asDouble();
    if (reported > 0) {
      PlanGuard.requireNoExcess(counted, reported, cause);
    }
    // The statement's time includes that of collecting the result, which no printed node has.
    PlanGuard.requireNoShortfall(
        counted, 1000 * root.at(dialect.top).path("cpu_time").asDouble(), cause);
    for (DuckNode node : nodes) {
      node.cost = Math.max(0, times.timer(node) - times.runInside(node));
    }
    fitRecursions(nodes, latency);
  }

  private double timer(DuckNode node) {
    return 1000
        * PlanGuard.figure(
            node.json,
            dialect.seconds,
            "node '" + node.id + "'",
            dialect.remedy(dialect == Dialect.PROFILE_1_1 ? "OPERATOR_TIMING" : "operator.timing"));
  }

  private double runInside(DuckNode node) {
    double inside = 0;
    if (node.kind == Kind.RECURSION) {
      Deque<DuckNode> within = new ArrayDeque<>(node.children.stream().skip(1).toList());
      while (!within.isEmpty()) {
        DuckNode inner = within.pop();
        inside += timer(inner);
        inner.children.stream()
            .limit(inner.kind == Kind.RECURSION ? 1 : Long.MAX_VALUE)
            .forEach(within::add);
      }
    }
    // From 2.0, a CTE pushes each batch through the pipelines of its direct readers.
    for (DuckNode scan : node.readers) {
      if (scan.info("CTE Mode").equals("DIRECT")) {
        inside += pipelineFrom(scan);
      }
    }
    return inside;
  }

  private double pipelineFrom(DuckNode source) {
    double time = timer(source);
    for (DuckNode node = source; !node.kind.holdsBack && node.readers.size() == 1; ) {
      DuckNode reader = node.readers.get(0);
      time += timer(reader);
      if (reader.isBuildSide(node)) {
        break;
      }
      node = reader;
    }
    return time;
  }

  /**
   * A recursion is timed as a source while it is also timed as its own pipeline's sink. Only the
   * latency tells how much is counted twice.
   */
  private static void fitRecursions(List<DuckNode> nodes, double latency) {
    List<DuckNode> recursions = nodes.stream().filter(node -> node.kind == Kind.RECURSION).toList();
    double theirs = recursions.stream().mapToDouble(node -> node.cost).sum();
    double excess = nodes.stream().mapToDouble(node -> node.cost).sum() - latency;
    if (latency > 0 && excess > 0 && excess <= theirs / 2) {
      recursions.forEach(node -> node.cost *= 1 - excess / theirs);
    }
  }
}
