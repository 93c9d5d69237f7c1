package org.opsched.benchmarks;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.engine.calcite.TpchCatalog;
import org.opsched.view.live.Change;
import org.opsched.view.live.LiveOptions;
import org.opsched.view.live.LiveView;
import org.opsched.view.live.RowChange;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Maintains the TPC-H queries under changes of the largest table of each, beside Flink SQL. Each
 * engine has JVMs of its own, so that its heap is limited and measured.
 */
@Command(name = "benchmarks/run TpchBenchmark", mixinStandardHelpOptions = true)
public final class TpchBenchmark implements Callable<Integer> {
  /** The scale up to which views get 1 GB of heap. */
  private static final double SCALE_PER_GIGABYTE = 0.1;

  record Ours(
      double perSecond,
      double perSecondHeard,
      double perSecondTrusted,
      double loadSeconds,
      long heapBytes,
      List<List<Object>> rows)
      implements Serializable {}

  record Peer(double perSecond, List<List<Object>> rows) implements Serializable {}

  private record Column(String title, String format, boolean lowIsBad, IntToDoubleFunction value) {}

  enum Engine {
    VIEWS,
    FLINK
  }

  @Option(names = "--scale", description = "Default ${DEFAULT-VALUE}.")
  double scale = 0.1;

  @Option(names = "--queries", split = ",", description = "Default ${DEFAULT-VALUE}.")
  List<Integer> queries = IntStream.rangeClosed(1, 22).boxed().toList();

  @Option(names = "--no-flink")
  boolean withoutFlink;

  @Option(names = "--flink", paramLabel = "KEY=VALUE", description = "A setting for Flink.")
  Map<String, String> flinkOptions = new LinkedHashMap<>();

  @Option(
      names = "--flink-seconds",
      description = "The limit for one query (default ${DEFAULT-VALUE}).")
  int flinkSeconds = 60;

  @Option(names = "--child", hidden = true)
  Engine child;

  @Option(names = "--into", hidden = true)
  Path into;

  public static void main(String[] args) {
    System.exit(new CommandLine(new TpchBenchmark()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (child != null) {
      measureHere();
      return 0;
    }
    List<Ours> ours = fork(Engine.VIEWS, queries, Ours.class);

    List<Column> columns = new ArrayList<>();
    columns.add(new Column("Load, s", "%.1f", false, at -> ours.get(at).loadSeconds));
    columns.add(new Column("Heap, MB", "%.0f", false, at -> ours.get(at).heapBytes / 1e6));
    columns.add(new Column("Changes / ms", "%,.0f", true, at -> ours.get(at).perSecond / 1e3));
    columns.add(
        new Column("With a listener", "%,.0f", true, at -> ours.get(at).perSecondHeard / 1e3));
    columns.add(
        new Column("Also trusted", "%,.0f", true, at -> ours.get(at).perSecondTrusted / 1e3));
    if (!withoutFlink) {
      List<Peer> flink = new ArrayList<>();
      for (int query : queries) {
        List<Peer> finished = fork(Engine.FLINK, List.of(query), Peer.class);
        finished.forEach(peer -> requireSameRows(query, ours.get(flink.size()).rows, peer.rows));
        flink.add(finished.isEmpty() ? new Peer(Double.NaN, List.of()) : finished.get(0));
      }
      IntToDoubleFunction peer = at -> flink.get(at).perSecond;
      columns.add(new Column("Flink", "%,.0f", true, at -> peer.applyAsDouble(at) / 1e3));
      columns.add(ratio("Times Flink", at -> ours.get(at).perSecond, peer));
      columns.add(ratio("With a listener", at -> ours.get(at).perSecondHeard, peer));
      columns.add(ratio("Also trusted", at -> ours.get(at).perSecondTrusted, peer));
    }
    print(columns);
    return 0;
  }

  private static Column ratio(String title, IntToDoubleFunction ours, IntToDoubleFunction peer) {
    return new Column(title, "%.1f", true, at -> ours.applyAsDouble(at) / peer.applyAsDouble(at));
  }

  private static void requireSameRows(int query, List<List<Object>> ours, List<List<Object>> peer) {
    boolean cut = TpchCatalog.sql(query).contains("LIMIT");
    if ((!cut && ours.size() != peer.size())
        || !ours.stream().allMatch(row -> peer.stream().anyMatch(it -> RowBag.agree(row, it)))) {
      throw new IllegalStateException("Q" + query + " gives " + ours + ", and in Flink " + peer);
    }
  }

  private void print(List<Column> columns) {
    printLine("Query", columns.stream().map(Column::title));
    System.out.println("|---" + "|--:".repeat(columns.size()) + "|");
    for (int row = 0; row < queries.size(); row++) {
      int at = row;
      printLine(
          "Q" + queries.get(at), columns.stream().map(it -> cell(it, it.value.applyAsDouble(at))));
    }
    printLine(
        "Mean",
        columns.stream()
            .map(
                it ->
                    cell(it, Math.exp(valuesOf(it).map(Math::log).average().orElse(Double.NaN)))));
    printLine(
        "Worst",
        columns.stream()
            .map(
                it ->
                    cell(
                        it,
                        (it.lowIsBad ? valuesOf(it).min() : valuesOf(it).max())
                            .orElse(Double.NaN))));
  }

  private DoubleStream valuesOf(Column column) {
    return IntStream.range(0, queries.size()).mapToDouble(column.value).filter(Double::isFinite);
  }

  private static String cell(Column column, double value) {
    return Double.isNaN(value) ? "–" : String.format(Locale.ROOT, column.format, value);
  }

  private static void printLine(String first, Stream<String> cells) {
    System.out.println(cells.collect(Collectors.joining(" | ", "| " + first + " | ", " |")));
  }

  /** Gives nothing for a run of Flink that fails or passes its limit. */
  private <T> List<T> fork(Engine engine, List<Integer> numbers, Class<T> type)
      throws IOException, InterruptedException, ClassNotFoundException {
    Path results = Files.createTempFile("opsched-tpch", ".bin");
    try {
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(
          engine == Engine.FLINK
              ? List.of("-XX:+UseParallelGC", "-Xms6g", "-Xmx6g")
              : List.of(
                  "-XX:+UseSerialGC",
                  // Otherwise a full collection leaves some garbage, which would be measured.
                  "-XX:MarkSweepAlwaysCompactCount=1",
                  "-Xmx" + (int) Math.ceil(Math.sqrt(scale / SCALE_PER_GIGABYTE)) + "g"));
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
      command.addAll(List.of("--child=" + engine, "--scale=" + scale, "--into=" + results));
      numbers.forEach(query -> command.add("--queries=" + query));
      flinkOptions.forEach((key, value) -> command.add("--flink=" + key + "=" + value));
      Process process = new ProcessBuilder(command).inheritIO().start();
      if (engine == Engine.FLINK && !process.waitFor(flinkSeconds, TimeUnit.SECONDS)) {
        process.destroyForcibly();
      }
      if (process.waitFor() != 0) {
        if (engine == Engine.FLINK) {
          return List.of();
        }
        throw new IllegalStateException("the views failed at scale " + scale);
      }
      try (ObjectInputStream in = new ObjectInputStream(Files.newInputStream(results))) {
        return ((List<?>) in.readObject()).stream().map(type::cast).toList();
      }
    } finally {
      Files.delete(results);
    }
  }

  private void measureHere() throws Exception {
    List<Serializable> results = new ArrayList<>();
    for (int number : queries) {
      System.err.println(child + " at scale " + scale + ": Q" + number);
      String query = TpchCatalog.sql(number);
      TpchData data = new TpchData(scale, query);
      results.add(
          child == Engine.FLINK
              ? FlinkSqlRun.measure(data, query, flinkOptions)
              : measureView(data, query));
    }
    try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(into))) {
      out.writeObject(results);
    }
  }

  private static Ours measureView(TpchData data, String query) {
    CpuClock loading = new CpuClock();
    // The list lets go of the view at a known moment, which a local variable need not.
    List<LiveView> held = new ArrayList<>(List.of(load(data, query, LiveOptions.standard())));
    double loadSeconds = loading.seconds();
    double perSecond = changesPerSecond(data, held.get(0));
    data.undoing().forEach(held.get(0)::apply);
    double perSecondHeard = changesPerSecondHeard(data, held.get(0));
    List<List<Object>> rows = new ArrayList<>();
    held.get(0).rows().forEach(row -> rows.add(new ArrayList<>(row)));
    long heapWithView = heapInUse();
    held.clear();
    long heapBytes = heapWithView - heapInUse();
    double perSecondTrusted = changesPerSecondTrusted(data, query, rows);
    return new Ours(perSecond, perSecondHeard, perSecondTrusted, loadSeconds, heapBytes, rows);
  }

  private static double changesPerSecondTrusted(
      TpchData data, String query, List<List<Object>> expected) {
    LiveView view = load(data, query, LiveOptions.standard().withTrustedRows(true));
    double perSecond = changesPerSecondHeard(data, view);
    if (!view.rows().equals(expected)) {
      throw new IllegalStateException("trusting the rows changed the result of " + query);
    }
    return perSecond;
  }

  private static LiveView load(TpchData data, String query, LiveOptions options) {
    LiveView view = LiveView.ofSql(TpchData.schema() + query, options);
    TpchData.tablesOf(query).forEach(table -> view.load(table, data.rowsOf(table)));
    view.plan();
    return view;
  }

  private static double changesPerSecondHeard(TpchData data, LiveView view) {
    RowBag heard = new RowBag();
    Consumer<List<RowChange>> listener =
        rows -> rows.forEach(change -> heard.add(change.row(), change.copies()));
    view.addListener(listener);
    double perSecond = changesPerSecond(data, view);
    view.removeListener(listener);
    return perSecond;
  }

  private static double changesPerSecond(TpchData data, LiveView view) {
    apply(data.warmUp(), view);
    CpuClock clock = new CpuClock();
    apply(data.timed(), view);
    return data.timedChanges() / clock.seconds();
  }

  private static void apply(List<List<Change>> passes, LiveView view) {
    passes.forEach(pass -> pass.forEach(view::apply));
  }

  private static long heapInUse() {
    System.gc();
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
