package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Outer joins, sub-queries and set operations give DuckDB's rows, and listeners hear of them. */
class NestedSqlTest {
  @Property(tries = 25, seed = "2", shrinking = ShrinkingMode.OFF)
  void nestedQueriesFollowTheirTables(@ForAll long seed) throws SQLException {
    Random random = new Random(seed);
    String schema =
        RandomNestedSql.TABLES.stream()
            .map(table -> "CREATE TABLE " + table + " (k INT NOT NULL, a INT, b INT, w TEXT);")
            .collect(Collectors.joining());
    List<Change> loads = Stream.generate(() -> insertion(random)).limit(9).toList();
    List<Change> present = new ArrayList<>(loads);
    List<Change> changes = new ArrayList<>();
    for (int step = 0; step < 20; step++) {
      Change change =
          random.nextInt(5) < 2 && !present.isEmpty()
              ? present.remove(random.nextInt(present.size()))
              : null;
      changes.add(
          change == null ? insertion(random) : new Change(false, change.table(), change.values()));
      if (change == null) {
        present.add(changes.get(step));
      }
    }
    try (SqlOracle duckDb = new SqlOracle("jdbc:duckdb:")) {
      duckDb.execute(schema + "SET threads = 1");
      for (Change row : present) {
        duckDb.insert(row.table(), List.of(row.values()));
      }
      RandomNestedSql sql = new RandomNestedSql(random, true);
      for (int drawn = 0; drawn < 12; drawn++) {
        String query = sql.nested();
        List<List<Object>> rows = maintained(schema + query, loads, changes);
        Optional<List<List<Object>>> expected = answerOf(duckDb, query);
        Statistics.label("DuckDB has rows")
            .collect(expected.isPresent() && !rows.isEmpty())
            .coverage(seen -> seen.check(true).percentage(share -> share > 30));
        expected.ifPresent(
            it -> assertThat(rows).as(query).containsExactlyInAnyOrderElementsOf(it));
      }
    }
  }

  private static Change insertion(Random random) {
    Object[] row = {
      random.nextInt(4),
      random.nextInt(3),
      random.nextInt(3),
      List.of("", "a", "ab").get(random.nextInt(3))
    };
    row[1 + random.nextInt(3)] = random.nextBoolean() ? null : row[0];
    row[3] = row[3] instanceof Integer ? "a" : row[3];
    return Change.insert(RandomNestedSql.TABLES.get(random.nextInt(3)), row);
  }

  private static List<List<Object>> maintained(
      String script, List<Change> loads, List<Change> changes) {
    LiveView view = LiveView.ofSql(script);
    List<List<Object>> heard = new ArrayList<>(view.rows());
    view.addListener(
        rows ->
            rows.forEach(
                row ->
                    LongStream.range(0, Math.abs(row.copies()))
                        .forEach(
                            copy ->
                                assertThat(
                                        row.copies() > 0
                                            ? heard.add(row.row())
                                            : heard.remove(row.row()))
                                    .isTrue())));
    loads.forEach(row -> view.load(row.table(), List.of(row.values())));
    changes.forEach(view::apply);
    assertThat(heard).as(script).containsExactlyInAnyOrderElementsOf(view.rows());
    return view.rows();
  }

  /** DuckDB cannot run some sub-queries in outer joins. */
  private static Optional<List<List<Object>>> answerOf(SqlOracle duckDb, String query) {
    try {
      return Optional.of(duckDb.query(query));
    } catch (SQLException unsupported) {
      return Optional.empty();
    }
  }
}
