package org.opsched.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.text.Json;
import org.opsched.text.TextInput;
import org.opsched.view.eval.Update;
import org.opsched.view.live.Change;
import org.opsched.view.query.Constant;

/** Reads lines such as {@code {"insert":"R","values":[1,"x"]}} and {@code {"delete":"R",…}}. */
public final class UpdateReader {
  private static final String EXAMPLE = "{\"insert\":\"R\",\"values\":[1,2]}";

  private record Line<T extends @Nullable Object>(
      boolean insertion, String relation, List<T> values) {}

  private interface ValueReader<T extends @Nullable Object> {
    @Nullable T read(JsonParser parser) throws IOException;
  }

  private UpdateReader() {}

  /**
   * Hands over each update as it is read, so the stream may be of any length. Does not close it.
   *
   * @throws InvalidInputException with the line of the first update that is malformed or that the
   *     consumer rejects; all before it have been handed over
   */
  public static void read(Reader text, Consumer<Update> consumer) throws IOException {
    forEachLine(
        text,
        (parser, number) -> {
          Line<Constant> line = readUpdate(parser, UpdateReader::readConstant);
          return () -> consumer.accept(new Update(line.insertion, line.relation, line.values));
        });
  }

  /** Does the same for the tables of a SQL view, whose values may also be null, true or false. */
  public static void readChanges(Reader text, Consumer<Change> consumer) throws IOException {
    forEachLine(
        text,
        (parser, number) -> {
          Change change = readChange(parser);
          return () -> consumer.accept(change);
        });
  }

  /** Reads the rest of a change, from its first key on. */
  static Change readChange(JsonParser parser) throws IOException {
    Line<@Nullable Object> line =
        UpdateReader.<@Nullable Object>readUpdate(parser, UpdateReader::readCell);
    return new Change(line.insertion, line.relation, line.values);
  }

  /** Reads an object from its first key on, and returns what is to be done with it. */
  interface LineReader {
    Runnable read(JsonParser parser, int line) throws IOException;
  }

  static void forEachLine(Reader text, LineReader reader) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(TextInput.withoutByteOrderMark(text))) {
      while (parser.nextToken() != null) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
          throw Json.errorAt(parser, "expected one update to a line, such as " + EXAMPLE);
        }
        int line = parser.currentTokenLocation().getLineNr();
        parser.nextToken();
        Runnable action = reader.read(parser, line);
        try {
          action.run();
        } catch (InvalidInputException e) {
          throw new InvalidInputException("line " + line + ": " + e.getMessage(), e);
        }
      }
    } catch (JsonProcessingException e) {
      throw TextInput.explain(e);
    }
  }

  private static <T extends @Nullable Object> Line<T> readUpdate(
      JsonParser parser, ValueReader<T> reader) throws IOException {
    String relation = null;
    boolean insertion = false;
    List<T> values = null;
    for (; parser.currentToken() == JsonToken.FIELD_NAME; parser.nextToken()) {
      String key = parser.currentName();
      switch (key) {
        case "change", "xid", "nextlsn" ->
            throw Json.errorAt(
                parser, "this is wal2json's first format; ask for -o format-version=2");
        case "insert", "delete" -> {
          if (relation != null) {
            throw Json.errorAt(parser, "an update has \"insert\" or \"delete\", not both");
          }
          if (parser.nextToken() != JsonToken.VALUE_STRING) {
            throw Json.errorAt(parser, "\"" + key + "\" takes the name of a relation");
          }
          relation = parser.getText();
          insertion = key.equals("insert");
        }
        case "values" ->
            values = readValues(parser, reader, relation == null ? "the update" : relation);
        // Skipping a key such as "count" would give a wrong result.
        default ->
            throw Json.errorAt(
                parser, "unknown key \"" + key + "\"; an update looks like " + EXAMPLE);
      }
    }
    if (relation == null || values == null) {
      throw Json.errorAt(
          parser,
          "the update lacks " + (relation == null ? "\"insert\" or \"delete\"" : "\"values\""));
    }
    return new Line<>(insertion, relation, values);
  }

  private static <T extends @Nullable Object> List<T> readValues(
      JsonParser parser, ValueReader<T> reader, String owner) throws IOException {
    if (parser.nextToken() != JsonToken.START_ARRAY) {
      throw Json.errorAt(parser, "\"values\" takes an array");
    }
    List<T> values = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      try {
        values.add(reader.read(parser));
      } catch (InvalidInputException e) {
        throw Json.errorAt(
            parser, "value " + (values.size() + 1) + " of " + owner + ": " + e.getMessage());
      }
    }
    return values;
  }

  private static @Nullable Object readCell(JsonParser parser) throws IOException {
    if (parser.currentToken().isBoolean()) {
      return parser.getBooleanValue();
    }
    return parser.currentToken() == JsonToken.VALUE_NULL ? null : readConstant(parser).value();
  }

  private static Constant readConstant(JsonParser parser) throws IOException {
    if (parser.currentToken() == JsonToken.VALUE_STRING) {
      return new Constant(parser.getText());
    }
    if (!parser.currentToken().isNumeric() || parser.isNaN()) {
      throw new InvalidInputException("expected a number or a text, but found " + parser.getText());
    }
    if (parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
      return new Constant(parser.getNumberValue());
    }
    try {
      return new Constant(parser.getDecimalValue());
    } catch (NumberFormatException e) {
      throw new InvalidInputException("the number " + parser.getText() + " is out of range", e);
    }
  }
}
