package org.opsched.io;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.text.TextInput;
import org.opsched.view.live.LiveView;
import org.opsched.view.live.RefusedRowException;

/**
 * Loads a table of a {@link LiveView} from CSV.
 *
 * <p>The first line names the table's columns, in any order and letter case, and other columns are
 * ignored. It may leave out generated columns, as COPY does. Fields are separated as those names
 * are: by commas, semicolons, tabs or bars. An empty field is NULL, and {@code ""} is the empty
 * text, as PostgreSQL and DuckDB write them. Spaces around a text are part of it, unless the header
 * too has a space after each separator. Empty lines are skipped, and so are lines of nothing but
 * separators if the table cannot hold such a row.
 */
public final class CsvLoader {
  private static final int MAX_HEADER = 1 << 20;
  private static final int ROWS_PER_REPORT = 4096;
  private static final int LONGEST_QUOTE = 80;

  private final CSVParser parser;
  private final int[] fieldOfColumn;
  private final int width;
  private final boolean holdsRowOfNulls;
  private final LongConsumer progress;
  private long line = 1;
  private long rows;

  private CsvLoader(
      CSVParser parser, List<String> columns, boolean holdsRowOfNulls, LongConsumer progress) {
    this.parser = parser;
    this.holdsRowOfNulls = holdsRowOfNulls;
    this.progress = progress;
    List<String> header = namesIn(parser.iterator().next());
    width = header.size();
    fieldOfColumn = columns.stream().map(CsvLoader::folded).mapToInt(header::indexOf).toArray();
    for (String column : columns) {
      if (Collections.frequency(header, folded(column)) > 1) {
        throw new InvalidInputException("line 1: the header names the column " + column + " twice");
      }
    }
  }

  /**
   * Loads all rows or none, and returns their number. Does not close the text.
   *
   * @param progress told now and then how many rows have been read
   * @throws InvalidInputException with the line, and the column if one is at fault
   */
  public static long load(LiveView view, String table, Reader text, LongConsumer progress)
      throws IOException {
    List<String> columns = view.columnsOf(table);
    List<String> stored = new ArrayList<>(columns);
    stored.removeAll(view.generatedColumnsOf(table));
    BufferedReader lines = TextInput.withoutByteOrderMark(text);
    CSVParser parser = formatOf(peekHeader(lines), table, stored).parse(lines);
    CsvLoader loader =
        new CsvLoader(parser, columns, view.requiredColumnsOf(table).isEmpty(), progress);
    Iterable<List<@Nullable String>> rows =
        () -> Stream.generate(loader::nextRow).takeWhile(row -> !row.isEmpty()).iterator();
    try {
      view.load(table, rows);
    } catch (RefusedRowException e) {
      throw new InvalidInputException("line " + loader.line + ": " + e.reason(), e);
    } catch (UncheckedIOException e) {
      if (String.valueOf(e.getCause()).contains("encapsulated token")) {
        throw new InvalidInputException(
            "line "
                + loader.line
                + ": broken CSV: a field that starts with a quote must end with one, and double"
                + " those inside it",
            e);
      }
      throw e.getCause();
    }
    progress.accept(loader.rows);
    return loader.rows;
  }

  private static String peekHeader(BufferedReader lines) throws IOException {
    StringBuilder header = new StringBuilder();
    lines.mark(MAX_HEADER + 1);
    for (int next = lines.read(); next >= 0 && next != '\n' && next != '\r'; next = lines.read()) {
      if (header.append((char) next).length() == MAX_HEADER) {
        throw new InvalidInputException(
            "line 1: the header passes the limit of " + MAX_HEADER + " characters");
      }
    }
    lines.reset();
    return header.toString();
  }

  private static CSVFormat formatOf(String header, String table, List<String> columns) {
    List<String> fewestMissing = columns;
    for (char separator : ",;\t|".toCharArray()) {
      CSVFormat format =
          CSVFormat.RFC4180
              .builder()
              .setDelimiter(separator)
              .setIgnoreSurroundingSpaces(isPadded(header, separator))
              .setNullString("")
              .setQuoteMode(QuoteMode.ALL_NON_NULL)
              .build();
      List<String> names = namesIn(header, format);
      List<String> missing =
          columns.stream().filter(name -> !names.contains(folded(name))).toList();
      if (missing.isEmpty()) {
        return format;
      }
      fewestMissing = missing.size() < fewestMissing.size() ? missing : fewestMissing;
    }
    throw new InvalidInputException(
        String.format(
            "line 1: the header lacks %s; the first line must name the columns of %s, but it is %s",
            String.join(", ", fewestMissing),
            table,
            header.isBlank()
                ? "empty"
                : header.length() > LONGEST_QUOTE
                    ? header.substring(0, LONGEST_QUOTE) + "..."
                    : header));
  }

  private static boolean isPadded(String header, char separator) {
    return header.indexOf(separator) >= 0
        && header.replace(separator + " ", "").indexOf(separator) < 0;
  }

  private static List<String> namesIn(String header, CSVFormat format) {
    try (CSVParser parser = CSVParser.parse(header, format)) {
      return parser.stream().findFirst().map(CsvLoader::namesIn).orElse(List.of());
    } catch (IOException | UncheckedIOException wrongSeparator) {
      return List.of();
    }
  }

  private static List<String> namesIn(CSVRecord header) {
    return header.stream().map(name -> name == null ? "" : folded(name)).toList();
  }

  private static String folded(String name) {
    return name.strip().toLowerCase(Locale.ROOT);
  }

  /** In a file of one column, an empty line is a NULL. */
  private boolean isFiller(CSVRecord record) {
    for (String field : record.values()) {
      if (field != null && (record.size() == width || !field.isBlank())) {
        return false;
      }
    }
    return record.size() != width || !holdsRowOfNulls;
  }

  /** Returns the next row, or at the end an empty list. */
  private List<@Nullable String> nextRow() {
    CSVRecord record;
    do {
      line = parser.getCurrentLineNumber() + 1;
      if (!parser.iterator().hasNext()) {
        return List.of();
      }
      record = parser.iterator().next();
    } while (isFiller(record));
    if (record.size() != width) {
      throw new InvalidInputException(
          String.format(
              "line %s: the row has %s fields, but the header has %s", line, record.size(), width));
    }
    if (++rows % ROWS_PER_REPORT == 0) {
      progress.accept(rows);
    }
    String[] fields = record.values();
    return Arrays.asList(
        IntStream.of(fieldOfColumn)
            .mapToObj(at -> at < 0 ? null : fields[at])
            .toArray(String[]::new));
  }
}
