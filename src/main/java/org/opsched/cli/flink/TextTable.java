package org.opsched.cli.flink;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Prints columns, after an empty line. */
final class TextTable {
  private final List<String> titles;
  private final List<List<String>> rows = new ArrayList<>();

  /** A title that starts with {@code >} is that of a column of numbers. */
  TextTable(String... titles) {
    this.titles = List.of(titles);
    rows.add(this.titles.stream().map(title -> title.replaceFirst("^>", "")).toList());
  }

  static String number(double value, int decimals) {
    return String.format(Locale.ROOT, "%,." + decimals + "f", value);
  }

  void add(String... cells) {
    rows.add(List.of(cells));
  }

  void print(PrintWriter out) {
    int[] widths = new int[titles.size()];
    for (List<String> row : rows) {
      for (int column = 0; column < widths.length; column++) {
        widths[column] = Math.max(widths[column], row.get(column).length());
      }
    }
    out.println();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String cell = row.get(column);
        String padding = " ".repeat(widths[column] - cell.length());
        line.append("  ")
            .append(titles.get(column).startsWith(">") ? padding + cell : cell + padding);
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
