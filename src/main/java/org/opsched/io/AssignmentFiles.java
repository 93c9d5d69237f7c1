package org.opsched.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.io.content.JsonValues;
import org.opsched.io.content.PartitionText;
import org.opsched.text.Json;
import org.opsched.text.TextInput;

/** Reads assignments of operators to processors. */
public final class AssignmentFiles {
  private AssignmentFiles() {}

  /**
   * Reads the {@code assignment} of a JSON object, such as a result of the command line. Other keys
   * are ignored, and the reader is left open.
   */
  public static Map<String, Integer> readJson(Reader text) throws IOException {
    return read(text, "assignment")
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "expected an object such as {\"assignment\": {\"scan\": 0}}"));
  }

  /** Reads the {@code phases} of a JSON object in the same way, if it has any. */
  public static Optional<Map<String, Integer>> readPhases(Reader text) throws IOException {
    return read(text, "phases");
  }

  /**
   * Reads what {@link GraphFiles#writePartition} or METIS wrote: line i holds the processor of the
   * graph's i-th operator. One whose line has -1, as in a fix file of hMETIS, is left out.
   */
  public static <V> Map<V, Integer> readPartition(Reader text, OperatorGraph<V> graph)
      throws IOException {
    return Collections.unmodifiableMap(PartitionText.read(text, graph.operators()));
  }

  private static Optional<Map<String, Integer>> read(Reader text, String wanted)
      throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(TextInput.withoutByteOrderMark(text))) {
      Map<String, Integer> assignment = null;
      if (parser.nextToken() == JsonToken.START_OBJECT) {
        for (String key = JsonValues.nextKey(parser);
            key != null;
            key = JsonValues.nextKey(parser)) {
          if (key.equals(wanted)) {
            assignment = JsonValues.assignment(parser);
          }
          parser.skipChildren();
        }
        Json.requireEnd(parser);
      }
      return Optional.ofNullable(assignment).map(Collections::unmodifiableMap);
    } catch (JsonProcessingException | CharacterCodingException e) {
      throw TextInput.explain(e);
    }
  }
}
