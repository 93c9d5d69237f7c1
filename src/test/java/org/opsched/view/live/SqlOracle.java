package org.opsched.view.live;

import java.math.BigDecimal;
import java.math.MathContext;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.opsched.view.value.Values;

/** A real database, whose rows are given in a form that can be compared with a view's. */
final class SqlOracle implements AutoCloseable {
  private final Connection connection;

  SqlOracle(String url) throws SQLException {
    connection = DriverManager.getConnection(url);
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  void insert(String table, List<List<Object>> rows) throws SQLException {
    if (!rows.isEmpty()) {
      execute(
          rows.stream()
              .map(
                  row ->
                      row.stream()
                          .map(SqlOracle::literal)
                          .collect(Collectors.joining(",", "(", ")")))
              .collect(Collectors.joining(",", "INSERT INTO " + table + " VALUES ", "")));
    }
  }

  static String literal(Object value) {
    return value instanceof LocalDate ? "DATE '" + value + "'" : Values.literal(value);
  }

  List<List<Object>> query(String sql) throws SQLException {
    List<List<Object>> rows = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        List<Object> row = new ArrayList<>();
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          Object cell = result.getObject(column);
          row.add(
              cell instanceof java.sql.Date date
                  ? date.toLocalDate()
                  : cell instanceof java.sql.Timestamp time
                      ? time.toLocalDateTime()
                      : cell instanceof Number
                          ? Values.plain(new BigDecimal(cell.toString()))
                          : cell);
        }
        rows.add(row);
      }
    }
    return rounded(rows);
  }

  /** Rounds quotients, to which each database gives its own precision. Other numbers stay exact. */
  static List<List<Object>> rounded(List<List<Object>> rows) {
    return rows.stream()
        .map(
            row ->
                row.stream()
                    .map(
                        cell ->
                            cell instanceof BigDecimal number && number.scale() > 6
                                ? Values.plain(number.round(new MathContext(7)))
                                : cell)
                    .toList())
        .toList();
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
