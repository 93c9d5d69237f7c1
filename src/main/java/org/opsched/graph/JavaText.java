package org.opsched.graph;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.opsched.text.JavaLiterals;

/** Prints small values as the Java that builds them. */
final class JavaText {
  /** A value with more parts than this prints as a summary. */
  static final int MAX_PARTS = 200;

  private JavaText() {}

  static boolean isSmall(OperatorGraph<?> graph) {
    return graph.operatorCount() + graph.flowTable().size() <= MAX_PARTS;
  }

  static <V> String of(OperatorGraph<V> graph) {
    JavaLiterals literals = new JavaLiterals(graph.operators());
    StringBuilder text = new StringBuilder("OperatorGraph.<" + literals.type() + ">builder()");
    for (int v = 0; v < graph.operatorCount(); v++) {
      String cost =
          graph.costsByKindAt(v).isEmpty()
              ? JavaLiterals.number(graph.costAt(v))
              : map(graph.costsByKindAt(v), JavaLiterals::string, each -> each + "L");
      text.append(call("operator", literals.of(graph.operators().get(v)), cost));
    }
    for (Flow<V> flow : graph.flows()) {
      String from = literals.of(flow.from());
      String cost = JavaLiterals.number(flow.cost());
      text.append(
          flow.readers().size() == 1
              ? call(
                  flow.blocking() ? "blockingEdge" : "edge",
                  from,
                  literals.of(flow.readers().get(0)),
                  cost)
              : flow.blocking()
                  ? call(
                      "flow",
                      "new Flow<>("
                          + String.join(", ", from, list(flow.readers(), literals), cost, "true)"))
                  : call("sharedOutput", from, list(flow.readers(), literals), cost));
    }
    return text + ".build()";
  }

  static String of(Cluster cluster) {
    if (cluster.equals(Cluster.identical(cluster.size()))) {
      return "Cluster.identical(" + cluster.size() + ")";
    }
    StringBuilder text = new StringBuilder("Cluster.builder()");
    cluster
        .groups()
        .forEach(
            group ->
                text.append(call("add", String.valueOf(group.count()), of(group.processor()))));
    if (!cluster.distances().equals(List.of(BigDecimal.ONE))) {
      text.append(
          call(
              "distances",
              cluster.distances().stream().map(JavaText::decimal).toArray(String[]::new)));
    }
    return text + ".build()";
  }

  private static String of(Processor processor) {
    return "Processor.standard()"
        + processor.name().map(name -> call("withName", JavaLiterals.string(name))).orElse("")
        + processor.kind().map(kind -> call("withKind", JavaLiterals.string(kind))).orElse("")
        + (processor.speed().compareTo(BigDecimal.ONE) == 0
            ? ""
            : call("withSpeed", decimal(processor.speed())))
        + (processor.transferFactor().compareTo(BigDecimal.ONE) == 0
            ? ""
            : call("withTransferFactor", decimal(processor.transferFactor())))
        + (processor.memory().isEmpty()
            ? ""
            : call("withMemory", JavaLiterals.number(processor.memory().getAsLong())))
        + (processor.location().isEmpty()
            ? ""
            : call("withLocation", JavaLiterals.string(String.join("/", processor.location()))));
  }

  private static String decimal(BigDecimal number) {
    return number.abs().compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) < 0
        ? number.toPlainString()
        : number.toPlainString() + "d";
  }

  static <V> List<V> namedBy(Constraints<V> rules) {
    return Stream.<Collection<V>>concat(
            Stream.of(
                rules.pins().keySet(),
                rules.memory().keySet(),
                rules.previous().keySet(),
                rules.previousPhases().keySet(),
                rules.backward()),
            Stream.concat(rules.together().stream(), rules.apart().stream()))
        .flatMap(Collection::stream)
        .toList();
  }

  static <V> String of(Constraints<V> rules, JavaLiterals literals) {
    StringBuilder text = new StringBuilder("Constraints.<" + literals.type() + ">builder()");
    rules
        .pins()
        .forEach((operator, k) -> text.append(call("pin", literals.of(operator), k.toString())));
    rules.together().forEach(group -> text.append(call("together", list(group, literals))));
    rules.apart().forEach(group -> text.append(call("apart", list(group, literals))));
    rules
        .memory()
        .forEach(
            (operator, need) ->
                text.append(call("memory", literals.of(operator), JavaLiterals.number(need))));
    rules
        .memoryPerProcessor()
        .ifPresent(room -> text.append(call("memoryPerProcessor", JavaLiterals.number(room))));
    text.append(
        rules.previous().isEmpty() && rules.maxMoves().isEmpty()
            ? ""
            : call("previous", map(rules.previous(), literals::of, String::valueOf)));
    text.append(
        rules.previousPhases().isEmpty()
            ? ""
            : call("previousPhases", map(rules.previousPhases(), literals::of, String::valueOf)));
    rules.maxMoves().ifPresent(moves -> text.append(call("maxMoves", String.valueOf(moves))));
    text.append(rules.slack() == 0 ? "" : call("slack", String.valueOf(rules.slack())));
    text.append(rules.ordered() ? ".ordered(true)" : "")
        .append(rules.noIdle() ? ".noIdle(true)" : "");
    rules.backward().forEach(operator -> text.append(call("backward", literals.of(operator))));
    return text + ".build()";
  }

  static <V> String of(PlacementProblem<V> problem) {
    JavaLiterals literals = new JavaLiterals(problem.graph().operators());
    String rules = of(problem.constraints(), literals);
    return "PlacementProblem.of("
        + of(problem.graph())
        + ", "
        + (problem.cluster().equals(Cluster.identical(problem.processors()))
            ? problem.processors()
            : of(problem.cluster()))
        + ")"
        + (rules.equals(of(Constraints.none(), literals)) ? "" : call("withConstraints", rules))
        + (problem.isOneRun() ? ".asOneRun()" : "");
  }

  private static String call(String method, String... arguments) {
    return "." + method + "(" + String.join(", ", arguments) + ")";
  }

  private static String list(List<?> operators, JavaLiterals literals) {
    return operators.stream().map(literals::of).collect(Collectors.joining(", ", "List.of(", ")"));
  }

  private static <K, T> String map(
      Map<K, T> map, Function<K, String> key, Function<T, String> value) {
    return map.entrySet().stream()
        .map(
            entry ->
                "Map.entry("
                    + key.apply(entry.getKey())
                    + ", "
                    + value.apply(entry.getValue())
                    + ")")
        .collect(Collectors.joining(", ", "Map.ofEntries(", ")"));
  }
}
