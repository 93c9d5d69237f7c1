package org.opsched.io.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.io.content.CostAttribute;
import org.opsched.io.content.GraphCollector;
import org.opsched.io.content.JsonCursor;
import org.opsched.io.content.JsonValues;
import org.opsched.io.content.ReadSettings;
import org.opsched.solver.replication.Exchange;
import org.opsched.text.Json;

/** Streams an operator graph in our own JSON into a {@link GraphCollector}. */
final class NativeJsonReader {
  private final JsonParser parser;
  private final JsonCursor cursor;
  private final GraphCollector collector;
  private final CostAttribute operatorCost;
  private final CostAttribute edgeCost;
  private boolean foundOperators;

  NativeJsonReader(JsonParser parser, ReadSettings options, GraphCollector collector) {
    operatorCost = CostAttribute.ofOperators(options);
    edgeCost = CostAttribute.ofEdges(options);
    this.parser = parser;
    this.collector = collector;
    cursor = new JsonCursor(parser, collector::warn);
  }

  boolean foundOperators() {
    return foundOperators;
  }

  /** Reads the top-level object, and returns the keys that are not ours. */
  ObjectNode read() throws IOException {
    ObjectNode otherKeys = JsonNodeFactory.instance.objectNode();
    parser.nextToken();
    for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
      switch (key) {
        case "operators" -> {
          foundOperators = true;
          cursor.eachElement("\"operators\"", this::readOperator);
        }
        case "edges" -> cursor.eachElement("\"edges\"", this::readEdge);
        case "together" ->
            cursor.eachElement(
                "\"together\"", () -> collector.constraints.together(cursor.ids("a group")));
        case "apart" ->
            cursor.eachElement(
                "\"apart\"", () -> collector.constraints.apart(cursor.ids("a group")));
        case "ordered" -> collector.constraints.ordered(cursor.flag(key));
        case "noIdle" -> collector.constraints.noIdle(cursor.flag(key));
        case "oneRun" -> collector.oneRun = cursor.flag(key);
        case "previous" -> readPrevious();
        default -> {
          if (!collector.cluster.read(key, cursor)) {
            otherKeys.set(key, Json.readValue(parser));
          }
        }
      }
    }
    return otherKeys;
  }

  private void readOperator() throws IOException {
    JsonValues.expect(parser, JsonToken.START_OBJECT, "an operator");
    String id = null;
    BigDecimal cost = null;
    Map<String, BigDecimal> costByKind = null;
    // The id may come last.
    List<Consumer<String>> marks = new ArrayList<>(0);
    for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
      Consumer<String> mark =
          operatorCost.rank(key) == 0 && !key.equals("memory") ? null : readMark(key);
      if (mark != null) {
        marks.add(mark);
      } else if (key.equals("id")) {
        id = JsonValues.id(parser, "an id");
      } else if (!isCost(key, operatorCost, cost != null || costByKind != null)) {
        cursor.skipUnknown(key, "an operator");
      } else {
        costByKind = parser.currentToken() == JsonToken.START_OBJECT ? readCostByKind() : null;
        cost = costByKind == null ? cursor.number(key) : null;
      }
    }
    String name = id;
    if (name == null) {
      throw Json.errorAt(parser, "an operator has no \"id\"");
    }
    cursor.requireNumbers(() -> "operator '" + name + "'");
    if (costByKind == null) {
      collector.operator(name, cost);
    } else {
      collector.operatorByKind(name, costByKind);
    }
    marks.forEach(mark -> mark.accept(name));
  }

  /** Returns what a key says of its operator, or null if it is no such key. */
  private @Nullable Consumer<String> readMark(String key) throws IOException {
    return switch (key) {
      case "memory" -> setting(cursor.number(key), collector::memory);
      case "pin" ->
          setting(
              JsonValues.wholeNumber(parser, "a pin", 0, JsonValues.MAX_PROCESSOR_NUMBER),
              collector.constraints::pin);
      case "maxReplicas" ->
          setting(
              JsonValues.wholeNumber(parser, "\"maxReplicas\"", 1, Integer.MAX_VALUE),
              collector.maxReplicas::put);
      case "backward" -> cursor.flag(key) ? collector.constraints::backward : id -> {};
      case "serial" -> cursor.flag(key) ? collector.parallelism::serial : id -> {};
      case "skew" -> setting(cursor.number(key).doubleValue(), collector.parallelism::skew);
      case "overhead" -> setting(cursor.number(key), collector::overhead);
      default -> null;
    };
  }

  private static <T> Consumer<String> setting(T value, BiConsumer<String, T> setter) {
    return id -> setter.accept(id, value);
  }

  private Map<String, BigDecimal> readCostByKind() throws IOException {
    Map<String, BigDecimal> costs = new LinkedHashMap<>();
    for (String kind = cursor.nextKey(); kind != null; kind = cursor.nextKey()) {
      costs.put(kind, cursor.number(kind));
    }
    return costs;
  }

  private void readEdge() throws IOException {
    JsonValues.expect(parser, JsonToken.START_OBJECT, "an edge");
    String from = null;
    List<String> to = List.of();
    BigDecimal cost = null;
    BigDecimal combined = null;
    BigDecimal merged = null;
    String exchange = null;
    boolean blocking = false;
    for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
      switch (key) {
        case "from" -> from = JsonValues.id(parser, "\"from\"");
        case "to" ->
            to =
                parser.currentToken() == JsonToken.START_ARRAY
                    ? cursor.ids("\"to\"")
                    : List.of(JsonValues.id(parser, "\"to\""));
        case "blocking" -> blocking = cursor.flag(key);
        case "exchange" -> exchange = JsonValues.id(parser, "\"exchange\"");
        case "combined" -> combined = cursor.number(key);
        case "merged" -> merged = cursor.number(key);
        default -> {
          if (isCost(key, edgeCost, cost != null)) {
            cost = cursor.number(key);
          } else {
            cursor.skipUnknown(key, "an edge");
          }
        }
      }
    }
    if (from == null || to.isEmpty()) {
      throw Json.errorAt(
          parser,
          from == null
              ? "an edge has no \"from\""
              : "an edge has no \"to\"; it is from '" + from + "'");
    }
    String source = from;
    String target = to.get(0);
    Supplier<String> name = () -> "edge '" + source + "' -> '" + target + "'";
    cursor.requireNumbers(name);
    collector.flow(from, to, cost, blocking);
    for (String reader : to) {
      if (exchange != null) {
        collector.parallelism.exchange(from, reader, exchangeNamed(exchange, name));
      }
      if (combined != null) {
        collector.combined(from, reader, combined);
      }
      if (merged != null) {
        collector.merged(from, reader, merged);
      }
    }
  }

  private Exchange exchangeNamed(String text, Supplier<String> edge) {
    return Arrays.stream(Exchange.values())
        .filter(exchange -> exchange.toString().equalsIgnoreCase(text.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                Json.errorAt(
                    parser,
                    edge.get()
                        + ": the exchange must be one of "
                        + Arrays.toString(Exchange.values())
                        + ", not '"
                        + text
                        + "'"));
  }

  /** {@code cost} outranks {@code weight}, in any letter case. */
  private static boolean isCost(String key, CostAttribute attribute, boolean hasCost) {
    int rank = attribute.rank(key);
    return rank == 0 || (!hasCost && rank > 0);
  }

  private void readPrevious() throws IOException {
    JsonValues.expect(parser, JsonToken.START_OBJECT, "\"previous\"");
    Map<String, Integer> assignment = null;
    for (String key = cursor.nextKey(); key != null; key = cursor.nextKey()) {
      switch (key) {
        case "assignment" -> assignment = JsonValues.assignment(parser);
        case "phases" -> collector.constraints.previousPhases(JsonValues.assignment(parser));
        case "maxMoves" ->
            collector.constraints.maxMoves(
                JsonValues.wholeNumber(parser, "\"maxMoves\"", 0, Integer.MAX_VALUE));
        case "slack" -> {
          BigDecimal share = cursor.number(key);
          cursor.requireNumbers(() -> "\"previous\"");
          collector.constraints.slack(share.doubleValue());
        }
        default -> cursor.skipUnknown(key, "\"previous\"");
      }
    }
    if (assignment == null) {
      collector.warn("\"previous\" has no \"assignment\", so every operator moves for free");
    }
    collector.constraints.previous(assignment == null ? Map.of() : assignment);
  }
}
