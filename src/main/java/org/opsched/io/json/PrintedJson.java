package org.opsched.io.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.CharArrayReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opsched.InvalidInputException;
import org.opsched.text.Json;

/** Takes JSON plans out of what a client or a server's log put around them. */
final class PrintedJson {
  private static final Pattern LEFT_FRAME = Pattern.compile("^[\\s|│║]*+(?:QUERY PLAN\\s*+[|│║])?");
  private static final String RIGHT_FRAME = " \t|│║+↵";

  /** psql's wrapped format ends a broken line with a mark, and starts the next with another. */
  private static final Pattern WRAP = Pattern.compile("[.…][|│║]?\\r?\\n[ |│║]*+[.…]");

  private static final Pattern START =
      Pattern.compile("^(?:\\[$|(?:\\[ *+)?\\{ *+(?:\"|$)|\\[[\\[\\]\"])", Pattern.MULTILINE);

  private static final Pattern LOGGED =
      Pattern.compile("duration: (\\d++\\.\\d++) ms\\s++plan:\\s*+");

  /** Servers before 13 repeat this key, whose value is not needed. */
  private static final Pattern WORKERS = Pattern.compile("(?<!\\\\)\"Workers(?=\" *+:)");

  private static final Pattern PLAN_KEY = Pattern.compile("\"(?:Plan|QUERY PLAN)\"");

  /** With {@code explain_output = 'all'}, DuckDB prints two logical plans before this title. */
  private static final Pattern PHYSICAL_TITLE =
      Pattern.compile("^(?:Physical Plan$|physical_plan(?:\\s*+[|│,])?)", Pattern.MULTILINE);

  private final List<JsonNode> plans = new ArrayList<>();
  private int loggedInOtherFormats;

  private PrintedJson() {}

  /** Returns each plan in the text; there is at least one. */
  static List<JsonNode> extract(String printed, Consumer<String> warnings) throws IOException {
    if (printed.isBlank()) {
      throw new InvalidInputException("the input is empty");
    }
    PrintedJson found = new PrintedJson();
    found.search(printed);
    if (found.plans.isEmpty()) {
      throw OtherInputs.explain(printed);
    }
    if (found.loggedInOtherFormats > 0) {
      warnings.accept(
          "logged plans that are not JSON are skipped: "
              + found.loggedInOtherFormats
              + "; set auto_explain.log_format = json");
    }
    return found.plans;
  }

  private void search(String printed) throws IOException {
    if (printed.stripLeading().startsWith("{\"timestamp\"")) {
      searchJsonLog(printed);
      return;
    }
    String text = unframe(printed);
    char[] characters = text.toCharArray();
    Matcher logged = LOGGED.matcher(text);
    if (logged.find()) {
      do {
        if (text.startsWith("{", logged.end())) {
          parse(characters, logged.end(), plan -> addLogged(plan, logged.group(1)));
        } else {
          loggedInOtherFormats++;
        }
      } while (logged.find());
      return;
    }
    Matcher start = START.matcher(text);
    List<JsonNode> values = new ArrayList<>();
    Matcher physical = PHYSICAL_TITLE.matcher(text);
    for (int from = physical.find() ? physical.end() : 0; start.find(from); ) {
      from = parse(characters, start.start(), values::add);
      if (!PLAN_KEY.matcher(text).region(from, text.length()).find()) {
        break;
      }
    }
    for (JsonNode value : values) {
      add(value);
    }
  }

  /** With {@code log_destination = jsonlog}, each line is an object that holds one message. */
  private void searchJsonLog(String printed) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(new StringReader(printed))) {
      while (parser.nextToken() != null) {
        String message = Json.readValue(parser).path("message").asText();
        if (LOGGED.matcher(message).lookingAt()) {
          search(message);
        }
      }
    }
  }

  private void addLogged(JsonNode plan, String duration) {
    if (plan instanceof ObjectNode statement) {
      plans.add(statement.put("Execution Time", Double.parseDouble(duration)));
    }
  }

  /**
   * A driver gives rows with the one column QUERY PLAN, or DuckDB's explain_value, whose value may
   * be JSON or its text.
   */
  private void add(JsonNode value) throws IOException {
    List<JsonNode> cells = new ArrayList<>(value.findValues("QUERY PLAN"));
    List<JsonNode> explained = value.findParents("explain_value");
    explained.stream()
        .filter(
            row -> explained.size() == 1 || !row.path("explain_key").asText().startsWith("logical"))
        .forEach(row -> cells.add(row.get("explain_value")));
    if (cells.isEmpty()) {
      plans.add(value);
    }
    for (JsonNode cell : cells) {
      if (cell.isTextual()) {
        search(cell.asText());
      } else {
        plans.add(cell);
      }
    }
  }

  /** Reads the value at an offset, and returns the offset after it. */
  private static int parse(char[] text, int start, Consumer<JsonNode> found) throws IOException {
    try {
      return start + parse(new CharArrayReader(text, start, text.length - start), found);
    } catch (JsonProcessingException | InvalidInputException e) {
      if (e instanceof JsonProcessingException broken && broken.getLocation() != null) {
        int at = (int) Math.min(text.length, start + broken.getLocation().getCharOffset());
        if (at >= 2
            && new String(text, at - 2, Math.min(3, text.length - at + 2)).contains(".\n")) {
          throw new InvalidInputException("psql has wrapped the plan's lines; run it with -At", e);
        }
      }
      // Again behind blank lines, so that the error gives the file's own line number.
      String before = new String(text, 0, start).replaceAll("[^\n]++", "");
      String rest = new String(text, start, text.length - start);
      parse(new CharArrayReader((before + rest).toCharArray()), found);
      throw e;
    }
  }

  private static int parse(CharArrayReader text, Consumer<JsonNode> found) throws IOException {
    try (JsonParser parser = Json.FACTORY.createParser(text)) {
      // YugabyteDB repeats some keys. The tree still refuses a key with two values.
      parser.disable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).nextToken();
      found.accept(Json.readValue(parser));
      return (int) parser.currentLocation().getCharOffset();
    }
  }

  private static String unframe(String printed) {
    String text = WRAP.matcher(printed).replaceAll("");
    if (text.contains("\"\"Plan\"\"")) {
      // psql --csv, pgAdmin and csvlog quote the plan as one CSV field.
      text = text.replace("\"\"", "\"").replaceAll("(?m)^\"(?=\\[)", "");
    }
    StringBuilder bare = new StringBuilder();
    text.lines().forEach(line -> bare.append(unframeLine(line)).append('\n'));
    return WORKERS.matcher(bare).replaceAll(key -> key.group() + " " + key.start());
  }

  private static String unframeLine(String line) {
    int end = line.length();
    while (end > 0 && RIGHT_FRAME.indexOf(line.charAt(end - 1)) >= 0) {
      end--;
    }
    return LEFT_FRAME.matcher(line.substring(0, end)).replaceFirst("").strip();
  }
}
