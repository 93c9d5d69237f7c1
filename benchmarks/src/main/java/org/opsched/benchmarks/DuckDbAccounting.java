package org.opsched.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.solver.replication.Replicator;

/**
 * Checks the DuckDB reader against a real DuckDB: {@code DuckDbAccounting DIRECTORY [JDBC_JAR]}.
 * Every plan is kept in the directory, and those that are there already are not made again.
 *
 * <p>Each statement is profiled with one thread, where our costs must add up to the latency, and
 * with two. The threads at work are the operators' time, and the first run's time outside them,
 * over the latency. They are held against the speed-up that our marks allow on two processors.
 */
public final class DuckDbAccounting {
  private static final double ALONE = 1.1;
  private static final double SHARED = 1.4;

  private record Check(
      String statement, double gap, double outside, double predicted, double measured) {
    boolean promisesTooMuch() {
      return predicted >= SHARED && measured <= ALONE;
    }

    boolean promisesTooLittle() {
      return predicted <= ALONE && measured >= SHARED;
    }
  }

  private DuckDbAccounting() {}

  public static void main(String[] args) throws Exception {
    Path folder = Files.createDirectories(Path.of(args[0])).toAbsolutePath();
    List<String> statements = new ArrayList<>();
    for (String statement : lines("statements.sql", folder)) {
      lines("sources.sql", folder).forEach(rows -> statements.add(statement.replace("$", rows)));
    }
    List<Check> checks = new ArrayList<>();
    try (Connection database = driver(args).connect("jdbc:duckdb:", new Properties())) {
      System.out.println("DuckDB " + database.getMetaData().getDatabaseProductVersion());
      execute(database, "SET autoinstall_known_extensions = false");
      execute(database, String.join("\n", lines("schema.sql", folder)));
      for (String statement : statements) {
        String name = folder.resolve("" + checks.size()).toString();
        List<Path> plans =
            List.of(Path.of(name + ".json"), Path.of(name + "-1.json"), Path.of(name + "-2.json"));
        if (!Files.exists(plans.get(2))) {
          explain(database, statement, plans.get(0));
          profile(database, statement, 1, plans.get(1));
          profile(database, statement, 2, plans.get(2));
        }
        checks.add(check(checks.size() + ": " + statement, plans));
      }
    }
    report(checks);
  }

  private static Driver driver(String[] args) throws Exception {
    ClassLoader loader =
        args.length < 2
            ? DuckDbAccounting.class.getClassLoader()
            : new URLClassLoader(
                new URL[] {Path.of(args[1]).toUri().toURL()}, ClassLoader.getPlatformClassLoader());
    return loader
        .loadClass("org.duckdb.DuckDBDriver")
        .asSubclass(Driver.class)
        .getConstructor()
        .newInstance();
  }

  private static void explain(Connection database, String statement, Path file) throws Exception {
    try (Statement sql = database.createStatement();
        ResultSet plan = sql.executeQuery("EXPLAIN (FORMAT JSON) " + statement)) {
      plan.next();
      Files.writeString(file, plan.getString(2));
    }
  }

  private static void profile(Connection database, String statement, int threads, Path file)
      throws SQLException, IOException {
    Path latest = file.resolveSibling("latest.json");
    execute(database, "SET threads = " + threads + "; BEGIN; PRAGMA enable_profiling = 'json'");
    execute(database, "PRAGMA profiling_output = '" + latest.toString().replace("'", "''") + "'");
    execute(database, statement);
    Files.writeString(file, Files.readString(latest));
    execute(database, "PRAGMA disable_profiling; ROLLBACK");
  }

  private static void execute(Connection database, String statement) throws SQLException {
    try (Statement sql = database.createStatement()) {
      sql.execute(statement);
    }
  }

  private static Check check(String statement, List<Path> plans) throws IOException {
    for (Path plan : plans) {
      if (GraphFiles.read(plan).warnings().stream().anyMatch(line -> line.contains("not known"))) {
        throw new IllegalStateException(plan + " has an unknown operator");
      }
    }
    GraphFile alone = GraphFiles.read(plans.get(1));
    GraphFile shared = GraphFiles.read(plans.get(2));
    long onTwo =
        Replicator.of(alone.graph(), alone.parallelism())
            .replicate(alone.toProblem(2).asOneRun())
            .value();
    return new Check(
        statement,
        Math.abs(total(alone) / latency(plans.get(1)) - 1),
        outside(alone) / total(alone),
        (double) alone.graph().totalCost() / (double) onTwo,
        (total(shared) - outside(shared) + outside(alone)) / latency(plans.get(2)));
  }

  private static double total(GraphFile file) {
    return file.inFileUnit(file.graph().totalCost()).doubleValue();
  }

  private static double outside(GraphFile file) {
    return file.graph().operators().stream()
        .filter(id -> id.endsWith(":outside operators"))
        .mapToDouble(id -> file.inFileUnit(file.graph().costOf(id)).doubleValue())
        .sum();
  }

  private static double latency(Path profile) throws IOException {
    JsonNode json = new ObjectMapper().readTree(profile.toFile());
    return 1000 * json.path("latency").asDouble(json.at("/query/total_time").asDouble());
  }

  private static void report(List<Check> checks) {
    System.out.println("statements: " + checks.size());
    spread("costs against the latency", checks, Check::gap);
    spread("time outside the operators", checks, Check::outside);
    spread(
        "our speed-up against the threads at work",
        checks,
        check -> Math.abs(check.predicted / check.measured - 1));
    list("costs that miss the latency by over 2%", checks, check -> check.gap > 0.02);
    list("shared by us, and run in one thread", checks, Check::promisesTooMuch);
    list("serial for us, and run in two threads", checks, Check::promisesTooLittle);
  }

  private static void spread(String what, List<Check> checks, ToDoubleFunction<Check> share) {
    double[] sorted = checks.stream().mapToDouble(share).sorted().toArray();
    System.out.printf(
        Locale.ROOT,
        "%s: median %.1f%%, worst %.1f%%%n",
        what,
        100 * sorted[sorted.length / 2],
        100 * sorted[sorted.length - 1]);
  }

  private static void list(String what, List<Check> checks, Predicate<Check> wrong) {
    System.out.println(what + ": " + checks.stream().filter(wrong).count());
    checks.stream()
        .filter(wrong)
        .forEach(
            check ->
                System.out.printf(
                    Locale.ROOT,
                    "  %.2f for %.2f in %s%n",
                    check.predicted,
                    check.measured,
                    check.statement));
  }

  private static List<String> lines(String name, Path folder) throws IOException {
    try (InputStream bytes = DuckDbAccounting.class.getResourceAsStream("/duckdb/" + name)) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8)
          .replace("FOLDER", folder.toString().replace("'", "''"))
          .lines()
          .filter(line -> !line.startsWith("--"))
          .toList();
    }
  }
}
