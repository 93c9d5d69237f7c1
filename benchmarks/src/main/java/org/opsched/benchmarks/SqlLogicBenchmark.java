package org.opsched.benchmarks;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;
import org.opsched.view.live.Change;
import org.opsched.view.live.LiveView;

/**
 * Maintains each query of some sqllogictest files while the rows come one at a time, with a third
 * of them deleted and inserted again, and compares the result with the file's.
 */
public final class SqlLogicBenchmark {
  private static final Pattern INSERT =
      Pattern.compile("(?is)INSERT INTO (\\w+)\\s*(?:\\((.*?)\\))?\\s*VALUES\\s*\\((.*)\\)");
  private static final Pattern VALUE = Pattern.compile("'((?:[^']|'')*)'|[^,\\s]+");

  private final StringBuilder schema = new StringBuilder();
  private final List<Change> rows = new ArrayList<>();
  private final Map<String, Integer> refusals = new TreeMap<>();
  private int queries;
  private int wrong;

  public static void main(String[] files) throws Exception {
    System.out.println("| File | Queries | Accepted | Wrong |\n|---|--:|--:|--:|");
    for (String file : files) {
      SqlLogicBenchmark run = new SqlLogicBenchmark();
      for (String entry : Files.readString(Path.of(file)).split("\\R\\R+", -1)) {
        run.take(entry.lines().filter(line -> !line.startsWith("#")).toList());
      }
      int refused = run.refusals.values().stream().mapToInt(Integer::intValue).sum();
      System.out.printf(
          "| %s | %d | %d | %d |%n",
          Path.of(file).getFileName(), run.queries, run.queries - refused, run.wrong);
      run.refusals.forEach((reason, count) -> System.err.println(count + " refused: " + reason));
    }
  }

  private void take(List<String> entry) throws NoSuchAlgorithmException {
    List<String> conditions =
        entry.stream().takeWhile(line -> line.matches("(skipif|onlyif) .*")).toList();
    List<String> lines = entry.subList(conditions.size(), entry.size());
    if (lines.isEmpty()
        || conditions.stream()
            .anyMatch(line -> line.startsWith("skipif") == line.contains("postgresql"))) {
      return;
    }
    int divider = lines.contains("----") ? lines.indexOf("----") : lines.size();
    String sql = String.join("\n", lines.subList(1, divider));
    Matcher insert = INSERT.matcher(sql);
    if (lines.get(0).startsWith("query")) {
      check(
          lines.get(0).split(" ", -1),
          sql,
          lines.subList(Math.min(divider + 1, lines.size()), lines.size()));
    } else if (insert.matches()) {
      rows.add(rowOf(insert));
    } else if (lines.get(0).startsWith("statement ok")) {
      schema.append(sql).append(";\n");
    }
  }

  private Change rowOf(Matcher insert) {
    List<String> columns = LiveView.ofSql(schema + "SELECT 1").columnsOf(insert.group(1));
    List<String> named =
        insert.group(2) == null ? columns : List.of(insert.group(2).split("\\s*,\\s*", -1));
    Object[] row = new Object[columns.size()];
    Matcher value = VALUE.matcher(insert.group(3));
    for (int place = 0; value.find(); place++) {
      row[columns.indexOf(named.get(place))] =
          value.group(1) != null
              ? value.group(1).replace("''", "'")
              : value.group().equals("NULL") ? null : value.group();
    }
    return Change.insert(insert.group(1), row);
  }

  private void check(String[] header, String sql, List<String> expected)
      throws NoSuchAlgorithmException {
    queries++;
    LiveView view;
    try {
      view = LiveView.ofSql(schema + sql);
    } catch (InvalidInputException e) {
      refusals.merge(e.getMessage().replaceFirst("^line.*?: ", ""), 1, Integer::sum);
      return;
    }
    List<Change> changes =
        new ArrayList<>(rows.stream().filter(row -> view.dependsOn(row.table())).toList());
    Collections.shuffle(changes, new Random(queries));
    changes.forEach(view::apply);
    List<Change> third = changes.subList(0, changes.size() / 3);
    third.forEach(row -> view.apply(new Change(false, row.table(), row.values())));
    third.forEach(view::apply);
    List<String> values =
        valuesOf(view.rows(), header[1], header.length > 2 ? header[2] : "nosort");
    byte[] digest =
        MessageDigest.getInstance("MD5")
            .digest(
                values.stream()
                    .map(it -> it + "\n")
                    .collect(Collectors.joining())
                    .getBytes(StandardCharsets.UTF_8));
    if (!expected.equals(values)
        && !expected.equals(
            List.of(values.size() + " values hashing to " + HexFormat.of().formatHex(digest)))) {
      wrong++;
      System.err.println("wrong: " + sql);
    }
  }

  private static List<String> valuesOf(List<List<Object>> rows, String types, String order) {
    Stream<String[]> written =
        rows.stream()
            .map(
                row ->
                    IntStream.range(0, row.size())
                        .mapToObj(at -> write(row.get(at), types.charAt(at)))
                        .toArray(String[]::new));
    Stream<String> values =
        (order.equals("rowsort") ? written.sorted(Arrays::compare) : written).flatMap(Stream::of);
    return (order.equals("valuesort") ? values.sorted() : values).toList();
  }

  private static String write(Object value, char type) {
    if (value instanceof BigDecimal number && type != 'T') {
      return number
          .setScale(type == 'I' ? 0 : 3, type == 'I' ? RoundingMode.DOWN : RoundingMode.HALF_UP)
          .toPlainString();
    }
    return value == null ? "NULL" : value.equals("") ? "(empty)" : value.toString();
  }
}
