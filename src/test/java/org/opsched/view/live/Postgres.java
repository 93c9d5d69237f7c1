package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.postgresql.PGConnection;

/** An emptied schema on the server that the PG variables of the environment name. */
final class Postgres implements AutoCloseable {
  private static final String DATABASE = "opsched_check";

  private final Connection connection;

  Postgres() throws SQLException {
    try (Connection first = connect("postgres");
        Statement statement = first.createStatement()) {
      statement.execute("DROP DATABASE IF EXISTS " + DATABASE);
      statement.execute("CREATE DATABASE " + DATABASE);
    }
    connection = connect(DATABASE);
    execute("SET statement_timeout = '20s'");
  }

  private static Connection connect(String database) throws SQLException {
    String port = Objects.requireNonNull(System.getenv("PGPORT"), "run this under .ci/postgres");
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?preferQueryMode=simple",
        System.getenv("PGUSER"),
        System.getenv("PGPASSWORD"));
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** Runs statements as one transaction, and returns whether it committed. */
  boolean attempt(String sql) {
    try {
      execute("DO $body$ BEGIN " + sql + "; END $body$");
      return true;
    } catch (SQLException refused) {
      return false;
    }
  }

  String dump() throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder("pg_dump", "--schema-only", DATABASE)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String dump = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertThat(process.waitFor()).isZero();
    return dump;
  }

  String copy(String table) throws SQLException, IOException {
    boolean partitioned =
        rows("SELECT relkind::text FROM pg_class WHERE relname = '" + table + "'").contains("p");
    StringWriter csv = new StringWriter();
    connection
        .unwrap(PGConnection.class)
        .getCopyAPI()
        .copyOut(
            "COPY " + (partitioned ? "(TABLE " + table + ")" : table) + " TO STDOUT CSV HEADER",
            csv);
    return csv.toString();
  }

  void startLog() throws SQLException {
    execute("SELECT pg_create_logical_replication_slot('changes', 'wal2json')");
  }

  /** Asks for numbers as texts, as the manual does, if the plugin is 2.6 or later. */
  String takeLog() throws SQLException {
    String query =
        "SELECT string_agg(data, E'\\n') FROM pg_logical_slot_get_changes('changes', NULL, NULL, 'format-version', '2'%s)";
    Optional<List<String>> quoted =
        rowsUnlessError(query.formatted(", 'numeric-data-types-as-string', '1'"));
    return String.join("\n", quoted.isPresent() ? quoted.get() : rows(query.formatted("")))
        .replaceFirst("^null$", "");
  }

  Optional<List<String>> rowsUnlessError(String query) {
    try {
      return Optional.of(rows(query));
    } catch (SQLException error) {
      return Optional.empty();
    }
  }

  List<String> rows(String query) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet result = statement.executeQuery(query);
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column) == null ? null : valueOf(result, column));
        }
        rows.add(row);
      }
    }
    return comparable(rows);
  }

  private static Object valueOf(ResultSet result, int column) throws SQLException {
    return switch (result.getMetaData().getColumnTypeName(column)) {
      case "int2", "int4", "int8", "numeric", "float4", "float8" ->
          new BigDecimal(result.getString(column));
      case "bool" -> result.getBoolean(column);
      case "date" -> result.getObject(column, LocalDate.class);
      case "timestamp" -> result.getObject(column, LocalDateTime.class);
      case "timestamptz" -> result.getObject(column, OffsetDateTime.class);
      case "bpchar" -> result.getString(column).replaceFirst(" +\\z", "");
      default -> result.getString(column);
    };
  }

  /**
   * Writes rows in order. Long fractions are rounded, as a view has more digits than PostgreSQL.
   */
  static List<String> comparable(List<List<Object>> rows) {
    return rows.stream()
        .map(row -> row.stream().map(Postgres::textOf).collect(Collectors.joining("|")))
        .sorted()
        .toList();
  }

  private static String textOf(Object cell) {
    if (cell instanceof BigDecimal number) {
      BigDecimal plain = number.stripTrailingZeros();
      return (plain.scale() > 6 ? plain.round(new MathContext(12)).stripTrailingZeros() : plain)
          .toPlainString();
    }
    return String.valueOf(cell instanceof OffsetDateTime moment ? moment.toInstant() : cell);
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      execute(
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database()");
    }
  }
}
