package org.opsched.cli.command;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.csv.CSVFormat;
import org.opsched.text.Cells;

/**
 * Prints JSON results as the rows of one table, with a header. The columns are keys of the JSON, so
 * the two formats cannot disagree. A result with a {@code curve} gives a row for each point.
 */
final class CsvTable {
  /** The columns that hold the user's own text. All others hold numbers or fixed words. */
  private static final Set<String> TEXT = Set.of("file", "order", "reason", "error");

  private static final Pattern FRACTION = Pattern.compile("\\d+/\\d+");

  /** A spreadsheet keeps 15 digits. Rounding down keeps a lower bound true. */
  private static final MathContext DIGITS = new MathContext(15, RoundingMode.FLOOR);

  private final PrintWriter out;
  private final List<String> columns;

  CsvTable(PrintWriter out, List<String> resultColumns) {
    this.out = out;
    columns =
        Stream.of(List.of("file"), resultColumns, List.of("reason", "error"))
            .flatMap(List::stream)
            .toList();
    out.println(String.join(",", columns));
  }

  void print(JsonNode result) {
    Iterable<JsonNode> points = result.has("curve") ? result.path("curve") : List.of(result);
    for (JsonNode point : points) {
      List<JsonNode> sources = List.of(point, result, result.path("run"));
      out.println(
          columns.stream().map(column -> cell(column, sources)).collect(Collectors.joining(",")));
    }
  }

  private static String cell(String column, List<JsonNode> sources) {
    return sources.stream()
        .filter(source -> source.hasNonNull(column))
        .findFirst()
        .map(source -> source.path(column))
        .map(value -> TEXT.contains(column) ? text(value) : plain(value))
        .map(CSVFormat.RFC4180::format)
        .orElse("");
  }

  private static String text(JsonNode value) {
    String text =
        value.isArray()
            ? StreamSupport.stream(value.spliterator(), false)
                .map(JsonNode::asText)
                .collect(Collectors.joining(", "))
            : value.asText();
    return Cells.inert(text);
  }

  /** Writes a fraction as a decimal, as a spreadsheet would take 23/3 for a date. */
  private static String plain(JsonNode value) {
    String text = value.asText();
    if (!FRACTION.matcher(text).matches()) {
      return value.isBigDecimal() ? value.decimalValue().toPlainString() : text;
    }
    int slash = text.indexOf('/');
    return new BigDecimal(text.substring(0, slash))
        .divide(new BigDecimal(text.substring(slash + 1)), DIGITS)
        .toString();
  }
}
