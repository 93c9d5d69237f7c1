package org.opsched.io.duckdb;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A physical operator of DuckDB, and what has been worked out about it. */
final class DuckNode {
  final JsonNode json;
  final String id;
  final String type;
  final Kind kind;

  /** Whether it is on the side of a recursion that runs again and again. */
  final boolean repeats;

  final List<DuckNode> children = new ArrayList<>();

  /** Where its rows come from. That is not its children around a CTE or a delimited join. */
  final List<DuckNode> inputs = new ArrayList<>();

  final List<DuckNode> readers = new ArrayList<>();
  double rows;
  double cost;

  DuckNode(JsonNode json, Dialect dialect, int number, @Nullable DuckNode parent) {
    this.json = json;
    type = json.path(dialect.type).asText().strip();
    kind = Kind.of(type, json.path("children").isEmpty());
    String table = table().substring(table().lastIndexOf('.') + 1);
    id =
        number
            + ":"
            + json.path("operator_name").asText(type).strip()
            + (table.isEmpty() ? "" : "(" + table + ")");
    repeats =
        parent != null
            && (parent.repeats || (parent.kind == Kind.RECURSION && !parent.children.isEmpty()));
  }

  /** Returns an entry of its description, which DuckDB makes a list if it has several lines. */
  List<String> lines(String key) {
    JsonNode entry = json.path("extra_info").path(key);
    List<String> lines = new ArrayList<>();
    (entry.isValueNode() ? List.of(entry) : entry).forEach(line -> lines.add(line.asText()));
    return lines;
  }

  String info(String key) {
    return String.join("\n", lines(key));
  }

  /** Version 1.1 has the name under "Text". */
  String table() {
    return kind == Kind.SCAN && info("Table").isEmpty() && info("Function").isEmpty()
        ? info("Text")
        : info("Table");
  }

  /** Returns 0 if there is none, which is also what DuckDB prints in place of one. */
  double estimate() {
    return json.path("extra_info").path("Estimated Cardinality").asDouble();
  }

  boolean holdsBack() {
    // These joins give the build side's rows, once the last probe has marked them.
    return !repeats && (kind.holdsBack || info("Join Type").matches("RIGHT_(SEMI|ANTI)"));
  }

  boolean isBuildSide(DuckNode input) {
    return kind != Kind.UNION
        && kind != Kind.RECURSION
        && inputs.size() == 2
        && inputs.get(1) == input
        && !type.equals("POSITIONAL_SCAN");
  }

  /** Returns whether it starts only when an input has finished. */
  boolean waitsFor(DuckNode input) {
    return input.holdsBack()
        || input.readers.size() > 1
        || (!repeats
            && (isBuildSide(input)
                || kind == Kind.SORTING_JOIN
                || (kind == Kind.RECURSION && !input.repeats)));
  }
}
