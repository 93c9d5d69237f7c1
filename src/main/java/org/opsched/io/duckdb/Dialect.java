package org.opsched.io.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.Optional;

/** Where each kind of DuckDB's JSON keeps its figures. None of them names its version. */
enum Dialect {
  /** {@code EXPLAIN (FORMAT JSON)}, which has estimates only. */
  PLAN("/0", "name", "", "", "", "", "", "", ""),
  PROFILE_1_1(
      "/children/0",
      "operator_type",
      "operator_timing",
      "operator_cardinality",
      "operator_rows_scanned",
      "/latency",
      "/cpu_time",
      "/query_name",
      "custom_profiling_settings"),
  PROFILE_2_0(
      "/operator/0",
      "type",
      "timing",
      "intermediate_rows",
      "rows_scanned",
      "/query/total_time",
      "/query/cpu_time",
      "/query/sql",
      "tracked_metrics");

  /** The keys of an operator. */
  final String type;

  final String seconds;
  final String rows;
  final String scanned;

  /** The pointers from the root. */
  final String top;

  final String latency;
  final String cpuTime;
  final String statement;

  private final String setting;

  Dialect(
      String top,
      String type,
      String seconds,
      String rows,
      String scanned,
      String latency,
      String cpuTime,
      String statement,
      String setting) {
    this.top = top;
    this.type = type;
    this.seconds = seconds;
    this.rows = rows;
    this.scanned = scanned;
    this.latency = latency;
    this.cpuTime = cpuTime;
    this.statement = statement;
    this.setting = setting;
  }

  static Optional<Dialect> of(JsonNode root) {
    return Arrays.stream(values()).filter(dialect -> dialect.matches(root)).findFirst();
  }

  private boolean matches(JsonNode root) {
    JsonNode first = root.at(top);
    return first.path(type).isTextual() && (this != PLAN || first.path("extra_info").isObject());
  }

  /** Says how to get a metric that a profile lacks. */
  String remedy(String metric) {
    return this == PLAN
        ? "give the plan as DuckDB printed it"
        : "profile with " + metric + " in " + setting + ", or reset that setting";
  }
}
