package org.opsched.cli.view;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opsched.text.Printable;
import org.opsched.view.live.LivePlan;
import org.opsched.view.live.LiveView;
import org.opsched.view.value.MomentText;
import org.opsched.view.value.Moments;

/** What the {@code views} command says about a {@link LiveView}, as text or as JSON. */
final class LiveViewReport {
  private final List<String> columns;
  private final List<List<@Nullable Object>> rows;
  private final LivePlan plan;

  LiveViewReport(LiveView view) {
    columns = view.columns();
    rows = view.rows();
    plan = view.plan();
  }

  long bytes() {
    return plan.bytes();
  }

  void writeJson(JsonGenerator json) throws IOException {
    writeStrings(json, "columns", columns);
    json.writeArrayFieldStart("rows");
    for (List<@Nullable Object> row : rows) {
      writeRow(row, json);
    }
    json.writeEndArray();
    json.writeNumberField("storedEntries", plan.storedEntries());
    json.writeNumberField("storedBytes", plan.bytes());
    json.writeArrayFieldStart("decisions");
    for (LivePlan.Decision decision : plan.decisions()) {
      json.writeStartObject();
      json.writeStringField("part", decision.part());
      writeStrings(json, "tables", decision.tables());
      writeStrings(json, "keys", decision.keys());
      json.writeBooleanField("stored", decision.stored());
      json.writeNumberField("entries", decision.entries());
      json.writeNumberField("bytes", decision.bytes());
      json.writeStringField("reason", decision.reason());
      json.writeEndObject();
    }
    json.writeEndArray();
    json.writeStringField("program", plan.program());
  }

  static void writeRow(List<@Nullable Object> row, JsonGenerator json) throws IOException {
    json.writeStartArray();
    for (Object cell : row) {
      if (cell == null || cell instanceof Boolean) {
        json.writeObject(cell);
      } else if (cell instanceof BigDecimal) {
        json.writeNumber(textOf(cell));
      } else {
        json.writeString(textOf(cell));
      }
    }
    json.writeEndArray();
  }

  private static void writeStrings(JsonGenerator json, String field, List<String> items)
      throws IOException {
    json.writeFieldName(field);
    json.writeArray(items.toArray(String[]::new), 0, items.size());
  }

  private static String textOf(@Nullable Object cell) {
    if (cell instanceof Temporal
        && !Moments.isFinite(cell instanceof OffsetDateTime zoned ? zoned.toLocalDate() : cell)) {
      return MomentText.write(cell);
    } else if (cell instanceof LocalDateTime || cell instanceof OffsetDateTime) {
      return DateTimeFormatter.ISO_DATE_TIME.format((Temporal) cell);
    }
    return cell instanceof BigDecimal number
        ? number.toPlainString()
        : cell == null ? "NULL" : cell.toString();
  }

  void printPlan(PrintWriter out) {
    (plan + "\n").lines().forEach(out::println);
  }

  void printRows(PrintWriter out) {
    printLine(columns, out);
    rows.forEach(row -> printLine(row, out));
    out.println("rows: " + rows.size() + ", stored entries: " + plan.storedEntries());
  }

  /** Printing the whole line with {@code println} would escape its tabs. */
  static void printLine(List<?> cells, PrintWriter out) {
    out.print(
        cells.stream().map(cell -> Printable.of(textOf(cell))).collect(Collectors.joining("\t")));
    out.println();
  }
}
