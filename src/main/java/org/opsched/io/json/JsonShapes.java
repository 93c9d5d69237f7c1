package org.opsched.io.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.opsched.InvalidInputException;
import org.opsched.io.content.CollectedGraph;
import org.opsched.io.content.GraphCollector;
import org.opsched.io.content.ReadSettings;
import org.opsched.io.datafusion.DataFusionPlan;
import org.opsched.io.duckdb.DuckDbPlan;
import org.opsched.io.flink.FlinkPlan;
import org.opsched.io.postgres.PostgresPlan;
import org.opsched.text.Json;
import org.opsched.text.TextInput;

/** Tells the kinds of JSON graph apart by their top-level shape. */
public final class JsonShapes {
  private static final int LOOK_AHEAD = 1 << 16;
  private static final Pattern BARE_OBJECT =
      Pattern.compile("(?:\\s++|//[^\\n]*+|#[^\\n]*+|/\\*.*?\\*/)*+\\{", Pattern.DOTALL);

  /** How PostgreSQL's objects start: a plan, auto_explain's, a driver's row, and jsonlog's. */
  private static final Pattern FROM_POSTGRES =
      Pattern.compile(
          "\\s*+\\{\\s*+\"(?:(?:Plan|Query Text|QUERY PLAN)\"|timestamp\":[^\\n]*\"backend_type\")");

  /** An event log is one object to a line. */
  private static final Pattern FROM_SPARK = Pattern.compile("\\s*+\\{\\s*+\"Event\"\\s*+:");

  private JsonShapes() {}

  /** Returns each graph in the text. Only PostgreSQL's plans can be several. */
  public static List<CollectedGraph> read(BufferedReader text, ReadSettings options)
      throws IOException {
    String start = peek(text);
    if (FROM_SPARK.matcher(start).lookingAt()) {
      throw OtherInputs.explain(start);
    }
    if (!BARE_OBJECT.matcher(start).lookingAt() || FROM_POSTGRES.matcher(start).lookingAt()) {
      return readPrinted(TextInput.readAll(text), options);
    }
    // Our own files can be huge, so they are streamed; other keys are collected as a tree.
    GraphCollector collector = new GraphCollector(options);
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      NativeJsonReader reader = new NativeJsonReader(parser, options, collector);
      ObjectNode otherKeys = reader.read();
      Json.requireEnd(parser);
      if (reader.foundOperators()) {
        otherKeys
            .fieldNames()
            .forEachRemaining(
                key ->
                    collector.warn(
                        key.equals("flink")
                            ? "only the flink commands read this profile's key \"flink\""
                            : "the unknown key \"" + key + "\" is ignored"));
      } else if (otherKeys.findValue("QUERY PLAN") != null) {
        return readPrinted(otherKeys.toString(), options);
      } else {
        readPlan(otherKeys, options, collector);
      }
    }
    return List.of(collector.finish());
  }

  private static List<CollectedGraph> readPrinted(String text, ReadSettings options)
      throws IOException {
    List<String> warnings = new ArrayList<>();
    List<JsonNode> plans = PrintedJson.extract(text, warnings::add);
    List<CollectedGraph> graphs = new ArrayList<>();
    for (JsonNode plan : plans) {
      GraphCollector collector = new GraphCollector(options);
      if (graphs.isEmpty()) {
        warnings.forEach(collector::warn);
      }
      try {
        readPlan(plan, options, collector);
        graphs.add(collector.finish());
      } catch (InvalidInputException e) {
        throw plans.size() == 1
            ? e
            : new InvalidInputException("plan " + (graphs.size() + 1) + ": " + e.getMessage(), e);
      }
    }
    return List.copyOf(graphs);
  }

  private static String peek(BufferedReader text) throws IOException {
    char[] start = new char[LOOK_AHEAD];
    text.mark(LOOK_AHEAD);
    int length = 0;
    for (int count = 0;
        count >= 0 && length < start.length;
        count = text.read(start, length, start.length - length)) {
      length += count;
    }
    text.reset();
    return new String(start, 0, length);
  }

  private static void readPlan(JsonNode given, ReadSettings options, GraphCollector collector) {
    JsonNode root = PostgresPlan.handedToDuckDb(given).orElse(given);
    if (DataFusionPlan.matches(root)) {
      collector.unit = DataFusionPlan.read(root, options.rowCost(), collector);
    } else if (PostgresPlan.matches(root)) {
      collector.unit =
          PostgresPlan.read(root, options.rowCost(), options.sharedOutputs(), collector);
    } else if (DuckDbPlan.matches(root)) {
      collector.unit = DuckDbPlan.read(root, options.rowCost(), options.sharedOutputs(), collector);
    } else if (FlinkPlan.matches(root)) {
      FlinkPlan.read(root, options, collector);
    } else if (root.has("operators")) {
      throw new InvalidInputException(
          "text comes before the operator graph's opening brace; remove it");
    } else {
      throw new InvalidInputException(
          OtherInputs.recognise(root.toString())
              .orElse(
                  "this is neither an operator graph, which has \"operators\", nor a PostgreSQL plan, which has \"Plan\", nor a DuckDB plan, which has \"children\", nor a Flink plan, whose \"nodes\" have \"parallelism\""));
    }
  }
}
