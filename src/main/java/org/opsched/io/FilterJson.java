package org.opsched.io;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;
import org.opsched.filter.json.NumberText;
import org.opsched.filter.json.PlanFields;
import org.opsched.filter.model.Arc;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.ExecutionGraph;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.Interval;
import org.opsched.filter.model.Operation;
import org.opsched.filter.model.OperationList;
import org.opsched.filter.model.Platform;
import org.opsched.text.Json;
import org.opsched.text.TextInput;

/**
 * Reads and writes filter problems as JSON, and their plans.
 *
 * <pre>{@code
 * {"services": [{"id": "A", "cost": 4, "selectivity": 0.5}, {"id": "B", "cost": "23/3", "selectivity": 1}],
 *  "precedences": [["A", "B"]], "arcs": [["A", "B"]],
 *  "platform": {"speed": 1, "bandwidth": 1, "inputSize": 1}}
 * }</pre>
 *
 * <p>Only {@code services} is required. With {@code arcs}, even none, the graph is given. Numbers
 * are exact. Services are written by their {@code toString}. No reader or writer is closed.
 */
public final class FilterJson {
  private static final Pattern WHOLE_QUOTIENT =
      Pattern.compile("(\\d{1,400000})(?:/([1-9]\\d{0,400000}))?");

  private FilterJson() {}

  /**
   * Reads a problem, with the default model and criterion.
   *
   * @param warnings hears of each unknown key
   * @throws InvalidInputException if the text is no valid problem
   */
  public static FilterProblem<String> read(Reader text, Consumer<String> warnings)
      throws IOException {
    JsonNode root = parse(text);
    Set<String> warned = new HashSet<>();
    Consumer<String> once =
        warning -> {
          if (warned.add(warning)) {
            warnings.accept(warning);
          }
        };
    checkObject(root, "the file", List.of("services", "precedences", "arcs", "platform"), once);
    FilterApplication.Builder<String> builder = FilterApplication.builder();
    int position = 0;
    for (JsonNode service : array(root, "services")) {
      position++;
      checkObject(service, "a service", List.of("id", "cost", "selectivity"), once);
      String id = service.path("id").textValue();
      if (id == null || id.isEmpty()) {
        throw new InvalidInputException(
            "service number " + position + " needs an \"id\": a string, not empty");
      }
      builder.service(
          id,
          number(service.path("cost"), "the cost of '" + id + "'"),
          number(service.path("selectivity"), "the selectivity of '" + id + "'"));
    }
    if (root.has("precedences")) {
      pairs(root, "precedences").forEach(pair -> builder.precedence(pair.from(), pair.to()));
    }
    FilterProblem<String> problem = FilterProblem.of(builder.build());
    if (root.has("arcs")) {
      problem = problem.withGraph(ExecutionGraph.of(problem.application(), pairs(root, "arcs")));
    }
    return root.has("platform")
        ? problem.withPlatform(platform(root.path("platform"), once))
        : problem;
  }

  private static JsonNode parse(Reader text) throws IOException {
    try {
      return Json.readTree(TextInput.withoutByteOrderMark(text));
    } catch (JsonProcessingException e) {
      throw TextInput.explain(e);
    }
  }

  /**
   * Reads a saved plan of a problem, and checks it exactly in the model and for the criterion that
   * the file names. Its bound cannot be checked, and is left out.
   *
   * @throws InvalidInputException naming a rule that the plan breaks
   */
  public static FilterPlan<String> readPlan(Reader text, FilterProblem<String> problem)
      throws IOException {
    JsonNode root = parse(text);
    List<Operation<String>> operations = new ArrayList<>();
    for (JsonNode operation : array(root, "operations")) {
      Interval interval = Interval.of(time(operation, "begin"), time(operation, "end"));
      operations.add(
          switch (operation.path("kind").asText()) {
            case "compute" -> Operation.computation(operation.path("service").asText(), interval);
            case "transfer" ->
                Operation.transfer(endOf(operation, "from"), endOf(operation, "to"), interval);
            default ->
                throw new InvalidInputException(
                    "the \"kind\" of an operation must be compute or transfer");
          });
    }
    FilterPlan<String> plan =
        FilterPlan.of(
            problem
                .withModel(named(root, "model", CommunicationModel.values(), problem.model()))
                .withCriterion(named(root, "minimize", Criterion.values(), problem.criterion())),
            ExecutionGraph.of(problem.application(), pairs(root, "arcs")),
            OperationList.of(operations, time(root, "period")));
    if (root.has("latency") && !time(root, "latency").equals(plan.latency())) {
      throw new InvalidInputException(
          "the operations end at "
              + Exact.brief(plan.latency())
              + ", which is not the \"latency\" stated");
    }
    return plan;
  }

  private static <T> T named(JsonNode root, String key, T[] choices, T otherwise) {
    return !root.has(key)
        ? otherwise
        : Stream.of(choices)
            .filter(choice -> choice.toString().equals(root.path(key).asText()))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "\"" + key + "\" must be one of " + List.of(choices)));
  }

  /** The times of a deep graph have more digits than a problem's numbers may. */
  private static BigFraction time(JsonNode owner, String key) {
    Matcher quotient = WHOLE_QUOTIENT.matcher(owner.path(key).asText());
    return quotient.matches()
        ? BigFraction.of(
            new BigInteger(quotient.group(1)),
            new BigInteger(Objects.requireNonNullElse(quotient.group(2), "1")))
        : number(owner.path(key), "\"" + key + "\"");
  }

  private static Platform platform(JsonNode node, Consumer<String> warnings) {
    checkObject(node, "the platform", List.of("speed", "bandwidth", "inputSize"), warnings);
    Function<String, BigFraction> value =
        key -> node.has(key) ? number(node.path(key), "the " + key) : BigFraction.ONE;
    return Platform.unit()
        .withSpeed(value.apply("speed"))
        .withBandwidth(value.apply("bandwidth"))
        .withInputSize(value.apply("inputSize"));
  }

  private static void checkObject(
      JsonNode node, String what, List<String> keys, Consumer<String> warnings) {
    if (!node.isObject()) {
      throw new InvalidInputException(
          what + " must be a JSON object with the keys " + keys + ", not " + excerpt(node));
    }
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (!keys.contains(field.getKey())) {
        warnings.accept(
            "unknown key \"" + field.getKey() + "\" in " + what + "; known are " + keys);
      }
    }
  }

  private static JsonNode array(JsonNode root, String key) {
    JsonNode node = root.path(key);
    if (!node.isArray()) {
      throw new InvalidInputException(
          "\""
              + key
              + "\" "
              + (node.isMissingNode() ? "is missing" : "must be an array, not " + excerpt(node)));
    }
    return node;
  }

  private static List<Arc<String>> pairs(JsonNode root, String key) {
    List<Arc<String>> pairs = new ArrayList<>();
    for (JsonNode pair : array(root, key)) {
      if (pair.size() != 2 || !pair.path(0).isTextual() || !pair.path(1).isTextual()) {
        throw new InvalidInputException(
            "\"" + key + "\" must hold pairs of ids such as [\"A\", \"B\"], not " + excerpt(pair));
      }
      pairs.add(new Arc<>(pair.path(0).asText(), pair.path(1).asText()));
    }
    return pairs;
  }

  private static BigFraction number(JsonNode node, String what) {
    if (node.isMissingNode()) {
      throw new InvalidInputException(what + " is missing");
    }
    return NumberText.parse(node.isValueNode() ? node.asText() : excerpt(node), what);
  }

  private static String excerpt(JsonNode node) {
    return node.isContainerNode()
            && (node.size() > 4 || node.path(0).isContainerNode() || node.isObject())
        ? node.isArray() ? "[...]" : "{...}"
        : node.toString();
  }

  /** Writes a problem's application, graph and platform, as {@link #read} takes them. */
  public static <V> void write(FilterProblem<V> problem, Writer out) throws IOException {
    FilterApplication<V> application = problem.application();
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("services");
      for (int i = 0; i < application.services().size(); i++) {
        json.writeStartObject();
        json.writeStringField("id", String.valueOf(application.services().get(i)));
        json.writeStringField("cost", Exact.text(application.costs().get(i)));
        json.writeStringField("selectivity", Exact.text(application.selectivities().get(i)));
        json.writeEndObject();
      }
      json.writeEndArray();
      PlanFields.writeArcs("precedences", application.precedences(), json);
      if (problem.graph().isPresent()) {
        PlanFields.writeArcs("arcs", problem.graph().get().arcs(), json);
      }
      json.writeObjectFieldStart("platform");
      json.writeStringField("speed", Exact.text(problem.platform().speed()));
      json.writeStringField("bandwidth", Exact.text(problem.platform().bandwidth()));
      json.writeStringField("inputSize", Exact.text(problem.platform().inputSize()));
      json.writeEndObject();
      json.writeEndObject();
    }
  }

  /** Writes a plan on one line, as the command line does. */
  public static void write(FilterPlan<?> plan, Writer out) throws IOException {
    try (JsonGenerator json = Json.FACTORY.createGenerator(out)) {
      json.writeStartObject();
      PlanFields.write(plan, json);
      json.writeEndObject();
    }
  }

  /** Null stands for the outside. */
  private static @Nullable String endOf(JsonNode transfer, String key) {
    if (transfer.hasNonNull(key) && !transfer.get(key).isTextual()) {
      throw new InvalidInputException(
          "the \"" + key + "\" of a transfer must be a service's id or null");
    }
    return transfer.path(key).textValue();
  }
}
