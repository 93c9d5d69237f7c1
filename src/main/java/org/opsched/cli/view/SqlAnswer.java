package org.opsched.cli.view;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.ProgressLine;
import org.opsched.io.ChangeLog;
import org.opsched.io.CsvLoader;
import org.opsched.text.Printable;
import org.opsched.view.live.LiveOptions;
import org.opsched.view.live.LiveView;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Values;
import picocli.CommandLine.Option;

/** The {@code views} command for SQL: its own options, and a plan that follows the data. */
final class SqlAnswer {
  private static final Pattern SIZE = Pattern.compile("(\\d{1,15}(?:\\.\\d+)?) ?(?:([kmgt])i?)?b?");

  /** One {@code --load}. */
  record Load(String table, String file) {}

  @Option(
      names = "--load",
      paramLabel = "TABLE=FILE",
      description = "Load a table of a SQL view from a CSV file with a header.")
  List<String> loads = new ArrayList<>();

  @Option(
      names = "--view",
      paramLabel = "NAME",
      description = "The view to maintain, of a schema that has several.")
  @Nullable String view;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The database's time zone, such as Europe/Paris.")
  @Nullable String timeZone;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description = "Store no optional join past this size, such as 2g (default 512m).")
  @Nullable String memory;

  @Option(
      names = "--trust-rows",
      description = "Keep no rows and check no keys, for whole rows that are known to be valid.")
  boolean trustRows;

  boolean hasOptions() {
    return !loads.isEmpty() || view != null || timeZone != null || memory != null || trustRows;
  }

  List<Load> loads() {
    return loads.stream().map(SqlAnswer::loadOf).toList();
  }

  private static Load loadOf(String option) {
    String[] halves = option.split("=", 2);
    if (halves.length < 2 || halves[0].isEmpty() || halves[1].isEmpty()) {
      throw new InvalidInputException("--load takes TABLE=FILE, not " + option);
    }
    return new Load(halves[0].replaceAll("\"([^\"]+)\"", "$1"), halves[1]);
  }

  private LiveOptions options() {
    LiveOptions options = LiveOptions.standard().withTrustedRows(trustRows);
    if (memory == null) {
      return options;
    }
    Matcher size = SIZE.matcher(memory.toLowerCase(Locale.ROOT));
    if (!size.matches()) {
      throw new InvalidInputException("--memory takes a size such as 512m or 2g, not " + memory);
    }
    int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
    return options.withMemoryLimit(
        (long) (Double.parseDouble(size.group(1)) * Math.pow(1024, power)));
  }

  private LiveView start(String source, LiveOptions options) {
    String script = source;
    if (timeZone != null) {
      SessionZone.named(timeZone);
      script += "\n;SET TIME ZONE " + Values.literal(timeZone);
    }
    return view == null ? LiveView.ofSql(script, options) : LiveView.ofView(script, view, options);
  }

  /** Without any load, all tables are meant to start empty. */
  private List<String> unloaded(LiveView live) {
    return loads.isEmpty()
        ? List.of()
        : live.tablesReadBeside(loads().stream().map(Load::table).toList());
  }

  void answer(ViewsCommand command, String file, String source) throws IOException {
    LiveOptions options = options().withStatistics(command.statistics());
    LiveView live = start(source, options);
    String updates = command.updates;
    boolean streams =
        updates != null
            && (updates.equals("-")
                || (Files.exists(Path.of(updates))
                    && !Files.isRegularFile(Path.of(updates))
                    && !Files.isDirectory(Path.of(updates))));
    for (String table : unloaded(live)) {
      command.warn(
          file, "the query reads " + table + ", which starts empty, as no --load names it");
    }
    AtomicReference<String> activity = new AtomicReference<>("starting");
    ProgressLine progress = new ProgressLine(command, activity::get);
    try (progress) {
      for (Load load : loads()) {
        String name = Printable.of(load.table());
        LongConsumer loaded = count -> activity.set("loading " + name + ", " + count + " rows");
        command.read(load.file(), text -> CsvLoader.load(live, load.table(), text, loaded));
      }
      activity.set("joining the tables");
      if (updates != null && !streams) {
        activity.set("joining the tables and applying updates");
        command.read(
            updates, text -> ChangeLog.apply(live, text, doubt -> command.warn(updates, doubt)));
      }
      live.plan();
    }
    if (updates != null && streams) {
      new ChangePrinter(command, live).follow(updates);
    }
    LiveViewReport report = new LiveViewReport(live);
    if (memory != null && report.bytes() > options.memoryLimit()) {
      command.warn(
          file,
          "the tables and the result alone take "
              + report.bytes()
              + " bytes, which passes --memory");
    }
    boolean hasData = updates != null || !loads.isEmpty();
    if (command.json()) {
      command.printJson(report::writeJson);
      return;
    }
    if (command.explain || !hasData) {
      report.printPlan(command.out());
    }
    if (hasData) {
      report.printRows(command.out());
    }
  }
}
