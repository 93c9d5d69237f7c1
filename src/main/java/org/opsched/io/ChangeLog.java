package org.opsched.io;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.text.Json;
import org.opsched.view.live.Change;
import org.opsched.view.live.Edit;
import org.opsched.view.live.LiveView;
import org.opsched.view.live.RefusedRowException;
import org.opsched.view.live.TableChange;

/**
 * Applies a stream of changes to a {@link LiveView}: what PostgreSQL's wal2json writes with {@code
 * format-version} 2, or the lines of {@link UpdateReader}.
 *
 * <p>A transaction is applied whole when its commit comes. Changes of tables that the query does
 * not read are passed over, so only the others need to be loaded. With {@code include-lsn}, so are
 * the transactions that a server sends again after a lost connection.
 *
 * <p>Without {@code numeric-data-types-as-string}, wal2json writes NaN and infinite numbers as
 * null. Such a log is the same as that of a database which has NULL there.
 */
public final class ChangeLog {
  private static final Set<String> KEYS =
      Set.of("action", "lsn", "schema", "table", "columns", "identity");

  private static final Pattern NUMBER_TYPE =
      Pattern.compile("smallint|integer|bigint|real|double precision|numeric(?:\\(.*)?");

  private final LiveView view;
  private final Consumer<String> warnings;
  private final List<TableChange> transaction = new ArrayList<>();
  private final List<Integer> lines = new ArrayList<>();

  /** The line at which the open transaction began, or 0. */
  private int begin;

  /** Where in the log the last transaction committed, if the log says so. */
  private long committed = -1;

  private boolean isLogged;

  /** Whether the log has shown that it writes numbers as texts, and so keeps NaN. */
  private boolean quotesNumbers;

  private final Set<List<String>> columnsWithNull = new HashSet<>();

  private ChangeLog(LiveView view, Consumer<String> warnings) {
    this.view = view;
    this.warnings = warnings;
  }

  /**
   * Applies each change as it is read, so the stream may be a pipe. Does not close it.
   *
   * @throws InvalidInputException with the line of the first change that is malformed or refused,
   *     or if the stream ends within a transaction; all earlier transactions have been applied
   */
  public static void apply(LiveView view, Reader text) throws IOException {
    apply(view, text, warning -> {});
  }

  /** Does the same, and tells once for each column of a null that could have been NaN. */
  public static void apply(LiveView view, Reader text, Consumer<String> warnings)
      throws IOException {
    ChangeLog log = new ChangeLog(view, warnings);
    UpdateReader.forEachLine(text, log::read);
    if (log.begin > 0) {
      throw new InvalidInputException(
          "line "
              + log.begin
              + ": the log ends before this transaction commits, so it is not applied");
    }
  }

  private Runnable read(JsonParser parser, int line) throws IOException {
    if (parser.currentToken() != JsonToken.FIELD_NAME || !KEYS.contains(parser.currentName())) {
      Change change = UpdateReader.readChange(parser);
      return () -> take(change, line);
    }
    Map<String, String> texts = new HashMap<>();
    Map<String, Map<String, @Nullable Object>> rows = new HashMap<>();
    for (; parser.currentToken() == JsonToken.FIELD_NAME; parser.nextToken()) {
      String key = parser.currentName();
      parser.nextToken();
      if (key.equals("columns") || key.equals("identity")) {
        rows.put(key, readColumns(parser));
      } else {
        texts.put(key, parser.getText());
        parser.skipChildren();
      }
    }
    return () -> act(texts, rows, line);
  }

  /** A number stays a text, which each type reads in its own way. */
  private Map<String, @Nullable Object> readColumns(JsonParser parser) throws IOException {
    String shape = "expected a list such as [{\"name\":\"id\",\"value\":1}]";
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    boolean isList = parser.currentToken() == JsonToken.START_ARRAY;
    while (isList && parser.nextToken() == JsonToken.START_OBJECT) {
      Map<String, @Nullable String> fields = new HashMap<>();
      for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
        if (parser.nextToken().isScalarValue()) {
          fields.put(key, parser.getValueAsString());
        }
        quotesNumbers |=
            key.equals("value")
                && parser.currentToken() == JsonToken.VALUE_STRING
                && isNumberType(fields.get("type"));
        parser.skipChildren();
      }
      String name = fields.get("name");
      if (name == null || !fields.containsKey("value")) {
        throw Json.errorAt(parser, shape);
      }
      columns.put(name, fields.get("value"));
    }
    if (!isList || parser.currentToken() != JsonToken.END_ARRAY) {
      throw Json.errorAt(parser, shape);
    }
    return columns;
  }

  private static boolean isNumberType(@Nullable String type) {
    return type != null && NUMBER_TYPE.matcher(type).matches();
  }

  private void act(
      Map<String, String> texts, Map<String, Map<String, @Nullable Object>> rows, int line) {
    if (!isLogged) {
      view.requireLogged();
      isLogged = true;
    }
    String letter = String.valueOf(texts.get("action"));
    switch (letter) {
      case "B" -> {
        if (begin > 0 && !texts.containsKey("lsn")) {
          throw new InvalidInputException("the transaction of line " + begin + " never commits");
        }
        startAnew(line);
      }
      case "C" -> commit(texts.get("lsn"));
      case "M" -> {} // a message
      case "I" -> edit(Edit.Action.INSERT, texts, rows, line);
      case "U" -> edit(Edit.Action.UPDATE, texts, rows, line);
      case "D" -> edit(Edit.Action.DELETE, texts, rows, line);
      case "T" -> edit(Edit.Action.TRUNCATE, texts, rows, line);
      default -> throw new InvalidInputException("the action " + letter + " is none of wal2json's");
    }
  }

  private void edit(
      Edit.Action action,
      Map<String, String> texts,
      Map<String, Map<String, @Nullable Object>> rows,
      int line) {
    if (!texts.containsKey("table")) {
      throw new InvalidInputException("the change names no table");
    }
    String table =
        (texts.containsKey("schema") ? texts.get("schema") + "." : "") + texts.get("table");
    if (view.dependsOn(table)) {
      if (!rows.containsKey("columns")
          && (action == Edit.Action.INSERT || action == Edit.Action.UPDATE)) {
        throw new InvalidInputException("the change lacks \"columns\"");
      }
      Map<String, @Nullable Object> values = rows.getOrDefault("columns", Map.of());
      warnOfDoubtfulNulls(table, values, line);
      take(new Edit(action, table, rows.getOrDefault("identity", Map.of()), values), line);
    }
  }

  private void warnOfDoubtfulNulls(String table, Map<String, @Nullable Object> values, int line) {
    values.forEach(
        (column, value) -> {
          if (value == null
              && !quotesNumbers
              && columnsWithNull.add(List.of(table, column))
              && view.tellsNanFromNull(table, column)) {
            warnings.accept(
                String.format(
                    "line %s: %s of %s is null, which this log writes for NaN and infinity too;"
                        + " wal2json 2.6 tells them apart with -o numeric-data-types-as-string=1",
                    line, column, table));
          }
        });
  }

  private void take(TableChange change, int line) {
    if (begin > 0) {
      transaction.add(change);
      lines.add(line);
    } else if (change instanceof Edit edit) {
      view.apply(edit);
    } else {
      view.apply((Change) change);
    }
  }

  private void commit(@Nullable String lsn) {
    if (begin == 0) {
      throw new InvalidInputException(
          "a transaction commits that never began, so the log lacks its start");
    }
    long position = lsn == null ? committed + 1 : positionOf(lsn);
    try {
      view.applyAll(position > committed ? transaction : List.of());
    } catch (RefusedRowException e) {
      throw new InvalidInputException(
          "the transaction is not applied, because of line "
              + lines.get((int) e.index())
              + ": "
              + e.reason(),
          e);
    }
    committed = Math.max(committed, position);
    startAnew(0);
  }

  private static long positionOf(String lsn) {
    if (!lsn.matches("\\p{XDigit}{1,8}/\\p{XDigit}{1,8}")) {
      throw new InvalidInputException("expected an lsn such as 0/16B3748, but found " + lsn);
    }
    String[] halves = lsn.split("/", -1);
    return Long.parseLong(halves[0], 16) << Integer.SIZE | Long.parseLong(halves[1], 16);
  }

  private void startAnew(int line) {
    transaction.clear();
    lines.clear();
    begin = line;
  }
}
