package org.opsched.io.json;

import static org.opsched.io.content.JsonValues.writeIfPresent;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.io.content.ClusterJson;
import org.opsched.io.content.GraphContent;
import org.opsched.solver.replication.Exchange;
import org.opsched.solver.replication.Parallelism;
import org.opsched.text.Json;

/** Writes the JSON that {@link NativeJsonReader} reads, as one line. */
public final class GraphJson {
  private GraphJson() {}

  public static <V> void write(GraphContent<V> content, Writer out) throws IOException {
    OperatorGraph<V> graph = content.graph();
    Constraints<V> constraints = content.constraints();
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.writeStartObject();
      if (content.cluster().isPresent()) {
        ClusterJson.write(json, content.cluster().get(), content.memoryDecimals());
      }
      json.writeArrayFieldStart("operators");
      for (V operator : graph.operators()) {
        writeOperator(json, operator, content);
      }
      json.writeEndArray();
      json.writeArrayFieldStart("edges");
      for (Flow<V> flow : graph.flows()) {
        writeFlow(json, flow, content);
      }
      json.writeEndArray();
      writeIfPresent(
          json, "memoryPerProcessor", constraints.memoryPerProcessor(), content.memoryDecimals());
      writeIfSet(json, "ordered", constraints.ordered());
      writeIfSet(json, "noIdle", constraints.noIdle());
      writeIfSet(json, "oneRun", content.oneRun());
      writeGroups(json, "together", constraints.together(), graph);
      writeGroups(json, "apart", constraints.apart(), graph);
      writePrevious(json, constraints, graph);
      json.writeEndObject();
    }
    out.write('\n');
  }

  private static <V> void writeOperator(JsonGenerator json, V operator, GraphContent<V> content)
      throws IOException {
    Constraints<V> constraints = content.constraints();
    Parallelism<V> parallelism = content.parallelism();
    json.writeStartObject();
    json.writeStringField("id", content.graph().nameOf(operator));
    Map<String, Long> byKind = content.graph().costsByKindAt(content.graph().indexOf(operator));
    if (byKind.isEmpty()) {
      writeIfPresent(json, "cost", content.graph().costOf(operator), content.decimals());
    } else {
      json.writeObjectFieldStart("cost");
      for (Map.Entry<String, Long> kind : byKind.entrySet()) {
        writeIfPresent(json, kind.getKey(), kind.getValue(), content.decimals());
      }
      json.writeEndObject();
    }
    writeIfPresent(json, "pin", constraints.pins().get(operator), 0);
    writeIfPresent(json, "memory", constraints.memory().get(operator), content.memoryDecimals());
    writeIfPresent(json, "maxReplicas", content.maxReplicas().get(operator), 0);
    writeIfSet(json, "backward", constraints.backward().contains(operator));
    writeIfSet(json, "serial", parallelism.isSerial(operator));
    if (parallelism.skew(operator) > 0) {
      json.writeNumberField("skew", parallelism.skew(operator));
    }
    if (parallelism.overhead(operator) > 0) {
      writeIfPresent(json, "overhead", parallelism.overhead(operator), content.decimals());
    }
    json.writeEndObject();
  }

  /** A shared output has one exchange in a file, so readers that differ get the default. */
  private static <V> void writeFlow(JsonGenerator json, Flow<V> flow, GraphContent<V> content)
      throws IOException {
    List<V> readers = flow.readers();
    json.writeStartObject();
    json.writeStringField("from", content.graph().nameOf(flow.from()));
    if (readers.size() == 1) {
      json.writeStringField("to", content.graph().nameOf(readers.get(0)));
    } else {
      json.writeFieldName("to");
      json.writeArray(
          readers.stream().map(content.graph()::nameOf).toArray(String[]::new), 0, readers.size());
    }
    writeIfPresent(json, "cost", flow.cost(), content.decimals());
    writeIfSet(json, "blocking", flow.blocking());
    Optional<Exchange> exchange = content.parallelism().exchange(flow.from(), readers.get(0));
    if (exchange.isPresent()
        && readers.stream()
            .allMatch(
                reader -> content.parallelism().exchange(flow.from(), reader).equals(exchange))) {
      json.writeStringField("exchange", exchange.get().toString());
    }
    writeIfPresent(
        json,
        "merged",
        content.parallelism().merged(flow.from(), readers.get(0)),
        content.decimals());
    writeIfPresent(
        json,
        "combined",
        content.parallelism().combined(flow.from(), readers.get(0)),
        content.decimals());
    json.writeEndObject();
  }

  private static void writeIfSet(JsonGenerator json, String key, boolean flag) throws IOException {
    if (flag) {
      json.writeBooleanField(key, true);
    }
  }

  private static <V> void writeGroups(
      JsonGenerator json, String key, List<List<V>> groups, OperatorGraph<V> graph)
      throws IOException {
    if (!groups.isEmpty()) {
      json.writeArrayFieldStart(key);
      for (List<V> group : groups) {
        json.writeArray(group.stream().map(graph::nameOf).toArray(String[]::new), 0, group.size());
      }
      json.writeEndArray();
    }
  }

  private static <V> void writeNumbers(
      JsonGenerator json, String key, Map<V, Integer> numbers, OperatorGraph<V> graph)
      throws IOException {
    json.writeObjectFieldStart(key);
    for (Map.Entry<V, Integer> entry : numbers.entrySet()) {
      json.writeNumberField(graph.nameOf(entry.getKey()), entry.getValue());
    }
    json.writeEndObject();
  }

  private static <V> void writePrevious(
      JsonGenerator json, Constraints<V> constraints, OperatorGraph<V> graph) throws IOException {
    if (!constraints.previous().isEmpty()) {
      json.writeObjectFieldStart("previous");
      writeNumbers(json, "assignment", constraints.previous(), graph);
      if (!constraints.previousPhases().isEmpty()) {
        writeNumbers(json, "phases", constraints.previousPhases(), graph);
      }
      if (constraints.maxMoves().isPresent()) {
        json.writeNumberField("maxMoves", constraints.maxMoves().getAsInt());
      }
      if (constraints.slack() > 0) {
        json.writeNumberField("slack", constraints.slack());
      }
      json.writeEndObject();
    }
  }
}
