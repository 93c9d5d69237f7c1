package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.stream.Collectors;
import org.opsched.InvalidInputException;
import org.opsched.text.Json;
import org.opsched.text.TextInput;

/**
 * Maps this package's records to JSON and back. An unknown key is an error, and so is a missing one
 * unless it is newer than version 1 of its file.
 */
public final class RecordJson {

  private static final ObjectMapper MAPPER =
      JsonMapper.builder(Json.FACTORY.copy())
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .serializationInclusion(JsonInclude.Include.NON_NULL)
          .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
          .build();

  private static final DefaultPrettyPrinter LISTS =
      new DefaultPrettyPrinter(
              Separators.createDefaultInstance()
                  .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                  .withObjectEntrySpacing(Separators.Spacing.AFTER)
                  .withObjectEmptySeparator("")
                  .withArrayEmptySeparator(""))
          .withObjectIndenter(null)
          .withArrayIndenter(new DefaultIndenter("  ", "\n"));

  private RecordJson() {}

  /** Returns a record, or a collection, as one line. */
  public static String write(Object value) {
    return MAPPER.valueToTree(value).toString();
  }

  /** Returns the record as a tree. */
  public static ObjectNode tree(Record value) {
    return MAPPER.valueToTree(value);
  }

  /** Reads what {@link #write} wrote. */
  public static <T extends Record> T read(String text, Class<T> type) {
    try {
      return read(Json.readTree(new StringReader(text)), type);
    } catch (IOException e) {
      throw TextInput.explain(e);
    }
  }

  static <T extends Record> T read(JsonNode tree, Class<T> type) {
    try {
      return MAPPER.treeToValue(tree, type);
    } catch (JsonMappingException e) {
      String path =
          e.getPath().stream()
              .map(
                  step ->
                      step.getIndex() < 0 ? "." + step.getFieldName() : "[" + step.getIndex() + "]")
              .collect(Collectors.joining())
              .replaceFirst("^\\.", "");
      if (e.getCause() instanceof InvalidInputException refusal) {
        throw refusal;
      }
      throw new InvalidInputException(
          e instanceof UnrecognizedPropertyException
              ? "the key " + path + " is unknown"
              : path
                  + (e instanceof InvalidNullException
                      ? " is missing"
                      : " has a value of the wrong kind"),
          e);
    } catch (JsonProcessingException e) {
      throw TextInput.explain(e);
    }
  }

  /**
   * Returns text for people and for diffs, with a line for each key and for each element of a list.
   */
  static String format(JsonNode tree) {
    return tree.properties().stream()
            .map(field -> write(field.getKey()) + ": " + listed(field.getValue()))
            .collect(Collectors.joining(",\n", "{\n", ""))
            .replace("\n", "\n  ")
        + "\n}\n";
  }

  private static String listed(JsonNode value) {
    try {
      return MAPPER.writer(LISTS).writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }
}
