package org.opsched.io.json;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.opsched.InvalidInputException;

/** Recognises what is given in place of a JSON graph or plan, and says what to do about it. */
final class OtherInputs {
  private static final int LOOK_AHEAD = 1 << 16;
  private static final String USE_JSON =
      "; run EXPLAIN (FORMAT JSON), or set auto_explain.log_format = json";
  private static final String NOT_READ =
      ", which is not read; write its operators and edges as JSON, DOT or GraphML";

  private record Kind(Pattern sign, String advice) {
    Kind(String sign, String advice) {
      this(Pattern.compile(sign, Pattern.MULTILINE), advice);
    }
  }

  /** The first that matches stands. */
  private static final List<Kind> KINDS =
      List.of(
          new Kind(
              "== Abstract Syntax Tree ==",
              "this Flink plan has no JSON; run EXPLAIN JSON_EXECUTION_PLAN"),
          new Kind(
              "\"Event\"\\s*+:\\s*+\"[\\w.]*SparkListener", "this is a Spark event log" + NOT_READ),
          new Kind(
              "\\b(?:Projection|Filter|Aggregate|Sort|DataSource|Repartition|HashJoin|Parquet|Csv|Memory|PlaceholderRow)Exec(?::|,| *+[│|])|plan_type\\s*+\\|\\s*+plan\\b",
              "this is a DataFusion plan as text; run EXPLAIN ANALYZE FORMAT pgjson"),
          new Kind(
              "== (?:Physical|Parsed Logical|Optimized Logical) Plan ==|org\\.apache\\.spark\\.",
              "this is a Spark plan" + NOT_READ),
          new Kind("\"query_block\"|select_type", "this is a MySQL or MariaDB plan" + NOT_READ),
          new Kind("<ShowPlanXML", "this is a SQL Server plan" + NOT_READ),
          new Kind("Plan hash value:", "this is an Oracle plan" + NOT_READ),
          new Kind(
              "\"extra-info\"",
              "this profile is of DuckDB 1.0 or older; versions 1.1 to 2.0 are read"),
          new Kind(
              "^\\s*+\\{\\s*+\"result\"\\s*+:\\s*+\"(?:error|disabled|empty)\"\\s*+}",
              "DuckDB made no profile of this statement, as when it answers from statistics; run EXPLAIN (FORMAT JSON)"),
          new Kind(
              "\"operator_(?:timing|cardinality)\"|\"intermediate_rows\"",
              "this DuckDB profile does not give its operators' types as versions 1.1 to 2.0 do; reset custom_profiling_settings, or in 2.0 tracked_metrics"),
          new Kind(
              "\"extra_info\"|physical_plan|┌─{27}┐|╭─",
              "this DuckDB plan is not in the JSON of versions 1.1 to 2.0; run EXPLAIN (ANALYZE, FORMAT JSON), from the shell with -json or -noheader -list"),
          new Kind(
              "\"relOp\"|\\b(?:Logical|Enumerable)[A-Z]\\w++\\(",
              "this is a printed Calcite plan; in Java, org.opsched.engine.calcite reads the RelNode itself"),
          new Kind("&quot;Plan&quot;", "this plan is in an HTML table; run psql with -At"),
          new Kind("<explain\\b|<Node-Type>", "this plan is in PostgreSQL's XML format" + USE_JSON),
          new Kind("Node Type: \"", "this plan is in PostgreSQL's YAML format" + USE_JSON),
          new Kind(
              "\\(cost=\\d|\\(actual (?:time|rows)=|QUERY PLAN|ms  plan:|->  [A-Z]|\\b(?:Seq|Heap|Function) Scan on |Scan using ",
              "this plan is in PostgreSQL's text format" + USE_JSON),
          new Kind("<graphml\\b", "this is GraphML; name the format, as in --input graphml"),
          new Kind(
              "(?i)^[ \\t]*+(?:strict )?(?:di)?graph\\b[^{\\n]*+\\s*+\\{",
              "this is DOT; name the format, as in --input dot"),
          new Kind("^p tw \\d", "this is a PACE graph; name the format, as in --input pace"),
          new Kind(
              "(?i)^[ \\t]*+(?:select|with|explain|insert|update|delete)\\s",
              "this is SQL, not its plan; give what the server prints for EXPLAIN (ANALYZE, FORMAT JSON) and the statement"));

  private OtherInputs() {}

  /** Returns the error for a text that holds no JSON plan. */
  static InvalidInputException explain(String text) {
    return new InvalidInputException(
        recognise(text)
            .orElse("no JSON object or plan was found; name any other format, as in --input dot"));
  }

  static Optional<String> recognise(String text) {
    String start = text.substring(0, Math.min(text.length(), LOOK_AHEAD));
    return KINDS.stream()
        .filter(kind -> kind.sign.matcher(start).find())
        .map(Kind::advice)
        .findFirst();
  }
}
