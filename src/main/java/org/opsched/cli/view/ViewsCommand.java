package org.opsched.cli.view;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.FileCommand;
import org.opsched.text.TextInput;
import org.opsched.view.plan.Statistics;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code views} command. */
@Command(
    name = "views",
    description = "Chooses the views to store for a query, and maintains them under updates.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields
public final class ViewsCommand extends FileCommand {
  /** No product has a line that starts so, unless inside a text. */
  private static final Pattern SQL =
      Pattern.compile(
          "(?im)(?:^|;|\\*/)[ \\t]*+(?:CREATE(?:\\s+\\w+)?\\s+TABLE\\b|SELECT\\s+[\\w\"'])");

  @Mixin SqlAnswer sql;
  @Mixin ProductAnswer product;

  @Parameters(
      arity = "1..*",
      paramLabel = "FILE",
      description =
          "A schema and a SELECT, or a product such as Sum[A](R(A,B) * S(B));"
              + " - is standard input.")
  List<String> files;

  @Option(
      names = "--updates",
      paramLabel = "FILE",
      description =
          "Apply lines such as {\"insert\":\"R\",\"values\":[1,2]}, or those of wal2json, and print the result."
              + " For SQL on a pipe, also print each change of the result.")
  @Nullable String updates;

  @Option(names = "--explain", description = "Print the plan with the result.")
  boolean explain;

  @Option(
      names = "--rows",
      paramLabel = "R=N",
      description = "A relation's size, for the estimates (default 1000).")
  Map<String, Long> rows = new LinkedHashMap<>();

  @Option(
      names = "--distinct",
      paramLabel = "R=N,N",
      description = "The distinct values in each of its columns (default: all differ).")
  Map<String, String> distinct = new LinkedHashMap<>();

  @Option(
      names = "--rate",
      paramLabel = "R=N",
      description = "Its updates in a period; 0 if it never changes.")
  Map<String, Long> rates = new LinkedHashMap<>();

  private Statistics statistics = Statistics.standard();

  @Override
  protected List<String> files() {
    return files;
  }

  @Override
  protected boolean readsFromFolder(Path file) {
    return hasExtension(file, "sql") || hasExtension(file, "query");
  }

  @Override
  protected boolean json() {
    return product.graph || super.json();
  }

  @Override
  protected void checkOptions() {
    product.checkOptions(updates != null);
    if ("-".equals(updates) && (files.contains("-") || inputs().size() > 1)) {
      throw new InvalidInputException(
          "standard input can be read once: --updates - needs exactly one query, in a file");
    }
    List<String> data = new ArrayList<>(sql.loads().stream().map(SqlAnswer.Load::file).toList());
    if (data.remove("-")
        && (data.contains("-")
            || "-".equals(updates)
            || files.contains("-")
            || inputs().size() > 1)) {
      throw new InvalidInputException(
          "standard input can be read once: --load TABLE=- needs all else in files, and one query");
    }

    rows.forEach((relation, count) -> statistics = statistics.withRows(relation, count));
    rates.forEach((relation, rate) -> statistics = statistics.withUpdateRate(relation, rate));
    distinct.forEach(
        (relation, counts) -> statistics = statistics.withDistinct(relation, parseCounts(counts)));
  }

  private static long[] parseCounts(String counts) {
    try {
      return Arrays.stream(counts.split(",", -1))
          .map(String::strip)
          .mapToLong(Long::parseLong)
          .toArray();
    } catch (NumberFormatException e) {
      throw new InvalidInputException(
          "--distinct takes a whole number for each column, as in S=100,20, not " + counts, e);
    }
  }

  @Override
  protected void answer(String file) throws IOException {
    String source;
    try (Reader text = open(file)) {
      source = TextInput.readAll(text);
    }
    if (SQL.matcher(source).find()) {
      if (product.hasOptions()) {
        throw new InvalidInputException(
            "--graph, --delta, --no-split, --bound and --max-views are for products; for SQL, the plan shows each delta");
      }
      sql.answer(this, file, source);
    } else if (sql.hasOptions()) {
      throw new InvalidInputException(
          "--load, --view, --time-zone, --memory and --trust-rows are for SQL views, whose CREATE TABLE gives names, types and keys");
    } else {
      product.answer(this, file, source);
    }
  }

  Statistics statistics() {
    return statistics;
  }

  interface Reading {
    void from(Reader text) throws IOException;
  }

  /** Reads a file that an option names, and puts its name before any message. */
  void read(String file, Reading reading) {
    try (Reader text = open(file)) {
      reading.from(text);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + TextInput.explain(e).getMessage(), e);
    }
  }
}
