package org.opsched.text;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.Reader;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** The one JSON dialect: exact decimals, no repeated keys, comments and trailing commas allowed. */
public final class Json {
  /** The deepest nesting that is read. A query plan takes two levels for each of its own. */
  public static final int MAX_DEPTH = 1000;

  /** Streams JSON. Neither its parsers nor its generators close what they were given. */
  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .characterEscapes(new Printable.InJson())
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .enable(
              JsonReadFeature.ALLOW_JAVA_COMMENTS,
              JsonReadFeature.ALLOW_YAML_COMMENTS,
              JsonReadFeature.ALLOW_TRAILING_COMMA)
          // So that the reader can name the operator whose cost is NaN.
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .build();

  private Json() {}

  /** Reads a text that holds exactly one JSON value. */
  public static JsonNode readTree(Reader text) throws IOException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      if (parser.nextToken() == null) {
        throw new InvalidInputException("the input is empty");
      }
      JsonNode tree = readValue(parser);
      requireEnd(parser);
      return tree;
    }
  }

  /** Reads the value at the parser's current token. */
  public static JsonNode readValue(JsonParser parser) throws IOException {
    try {
      return build(parser);
    } catch (NumberFormatException e) {
      throw errorAt(parser, "the number " + parser.getText() + " is out of range");
    }
  }

  /**
   * Does the work of ObjectMapper.readTree, whose set-up takes a fifth of a small command's run.
   */
  private static JsonNode build(JsonParser parser) throws IOException {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        ObjectNode object = nodes.objectNode();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
          parser.nextToken();
          JsonNode value = build(parser);
          JsonNode earlier = object.replace(key, value);
          if (earlier != null && !earlier.equals(value)) {
            throw errorAt(parser, "the key \"" + key + "\" is given twice, with different values");
          }
        }
        yield object;
      }
      case START_ARRAY -> {
        ArrayNode array = nodes.arrayNode();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          array.add(build(parser));
        }
        yield array;
      }
      case VALUE_NUMBER_INT ->
          switch (parser.getNumberType()) {
            case INT -> nodes.numberNode(parser.getIntValue());
            case LONG -> nodes.numberNode(parser.getLongValue());
            default -> nodes.numberNode(parser.getBigIntegerValue());
          };
      case VALUE_NUMBER_FLOAT ->
          parser.isNaN()
              ? nodes.numberNode(parser.getDoubleValue())
              : nodes.numberNode(shortest(parser.getDecimalValue()));
      case VALUE_STRING -> nodes.textNode(parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> nodes.booleanNode(parser.getBooleanValue());
      case VALUE_NULL -> nodes.nullNode();
      default -> throw new IllegalStateException("no value starts with " + parser.currentToken());
    };
  }

  private static BigDecimal shortest(BigDecimal number) {
    try {
      return number.stripTrailingZeros();
    } catch (ArithmeticException scaleOverflow) {
      return number;
    }
  }

  /** Throws if anything follows the value just read. */
  public static void requireEnd(JsonParser parser) throws IOException {
    if (parser.nextToken() != null) {
      throw errorAt(parser, "more follows the first JSON value; give one to a file");
    }
  }

  /** Returns an error that names the line and column of the parser's current token. */
  public static InvalidInputException errorAt(JsonParser parser, String message) {
    return new InvalidInputException(place(parser.currentTokenLocation()) + message);
  }

  static String describe(JsonProcessingException failure) {
    String cause =
        failure
            .getOriginalMessage()
            .replaceAll("\\s*\\([^()]*\\[Source:.*", "")
            .replaceAll(", from `[^`]*`", "");
    if (failure instanceof StreamConstraintsException) {
      return "the JSON passes a limit: " + cause;
    }
    return place(failure.getLocation()) + "broken JSON: " + cause;
  }

  private static String place(@Nullable JsonLocation location) {
    return location == null
        ? ""
        : "line " + location.getLineNr() + ", column " + location.getColumnNr() + ": ";
  }
}
