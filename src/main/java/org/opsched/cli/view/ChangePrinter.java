package org.opsched.cli.view;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.io.ChangeLog;
import org.opsched.view.live.LiveView;
import org.opsched.view.live.RowChange;

/** Prints a view's rows, and then what each transaction on a pipe does to them, at once. */
final class ChangePrinter {
  private final ViewsCommand command;
  private final LiveView view;
  private List<List<@Nullable Object>> shown = List.of();

  ChangePrinter(ViewsCommand command, LiveView view) {
    this.command = command;
    this.view = view;
  }

  void follow(String pipe) {
    if (!command.json()) {
      LiveViewReport.printLine(
          Stream.concat(Stream.of("copies"), view.columns().stream()).toList(), command.out());
    }
    command.read(
        pipe,
        text -> {
          try {
            print(sinceShown());
            // A listener hears of rows past the limit too.
            view.addListener(changes -> print(view.isLimited() ? sinceShown() : changes));
            ChangeLog.apply(view, text, doubt -> command.warn(pipe, doubt));
          } catch (UncheckedIOException e) {
            throw e.getCause();
          }
        });
    if (!command.json()) {
      command.out().println();
    }
  }

  private List<RowChange> sinceShown() {
    Map<List<@Nullable Object>, Long> copies = new LinkedHashMap<>();
    shown.forEach(row -> copies.merge(row, -1L, Long::sum));
    shown = view.rows();
    shown.forEach(row -> copies.merge(row, 1L, Long::sum));
    shown = view.isLimited() ? shown : List.of();
    return copies.entrySet().stream()
        .filter(row -> row.getValue() != 0)
        .map(row -> new RowChange(row.getKey(), row.getValue()))
        .toList();
  }

  private void print(List<RowChange> changes) {
    try {
      if (!command.json()) {
        for (RowChange change : changes) {
          List<@Nullable Object> cells = new ArrayList<>(change.row());
          cells.add(0, (change.copies() > 0 ? "+" : "") + change.copies());
          LiveViewReport.printLine(cells, command.out());
        }
      } else if (!changes.isEmpty()) {
        command.printJson(json -> write(changes, json));
      }
      if (command.out().checkError()) { // flushes
        throw new IOException("nothing reads the changes any more");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void write(List<RowChange> changes, JsonGenerator json) throws IOException {
    json.writeArrayFieldStart("changes");
    for (RowChange change : changes) {
      json.writeStartObject();
      json.writeNumberField("copies", change.copies());
      json.writeFieldName("row");
      LiveViewReport.writeRow(change.row(), json);
      json.writeEndObject();
    }
    json.writeEndArray();
  }
}
