package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.InvalidInputException;

/** The SQL that people type gives DuckDB's rows, or is refused by name. */
class SqlDialectTest {
  private static final String SCHEMA =
      """
      CREATE TABLE users (id INT, name VARCHAR(20), born DATE, active BOOLEAN);
      CREATE TABLE events (id INT, ts TIMESTAMP, amount DECIMAL(10,2), count SMALLINT);
      """;

  private static final List<List<Object>> USERS = new ArrayList<>();
  private static final List<List<Object>> EVENTS = new ArrayList<>();
  private static SqlOracle duckDb;

  @BeforeAll
  static void fill() throws SQLException {
    Random random = new Random(3);
    List<String> names = List.of("Ann", "ann lee", " pad ", "Ünal", "", "a%b", "O'Neil");
    for (int row = 0; row < 60; row++) {
      LocalDate day = LocalDate.of(2023, 12, 20).plusDays(random.nextInt(200));
      LocalDateTime moment = day.atTime(random.nextInt(24), random.nextInt(60), 7, 250_000_000);
      BigDecimal amount = BigDecimal.valueOf(random.nextInt(20_000) - 5000, 2);
      USERS.add(Arrays.asList(row, names.get(row % names.size()), day.toString(), row % 3 == 0));
      EVENTS.add(Arrays.asList(row / 3, moment.toString(), amount, random.nextInt(9) - 2));
      USERS.get(row).set(random.nextInt(4), null);
      EVENTS.get(row).set(random.nextInt(4), null);
    }
    duckDb = new SqlOracle("jdbc:duckdb:");
    duckDb.execute(SCHEMA + "SET integer_division = true");
    duckDb.insert("users", USERS);
    duckDb.insert("events", EVENTS);
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM users JOIN events USING (id)",
        "SELECT id, COUNT(*) FROM users NATURAL JOIN events GROUP BY id",
        "SELECT date_trunc('month', ts) AS month, SUM(amount) FROM events GROUP BY month",
        "SELECT date_trunc('year', ts), date_trunc('quarter', ts), date_trunc('week', ts) FROM events",
        "SELECT date_trunc('hour', ts), date_trunc('minute', ts), date_trunc('second', ts) FROM events",
        "SELECT EXTRACT(WEEK FROM ts), CAST(ts AS DATE), ts + INTERVAL '1' MONTH FROM events",
        "SELECT greatest(count, 1, amount), least(amount, count), ifnull(count, 0) FROM events",
        "SELECT count / 2, count % 3, -count, ROUND(amount, -1), CEIL(amount), ABS(amount) FROM events",
        "SELECT CAST(amount AS DECIMAL), CAST(amount AS INT), CAST(count AS TEXT) FROM events",
        "SELECT length(name), upper(name), trim(name), substr(name, 2, 2), name || id FROM users",
        "SELECT concat(id, name, born), coalesce(name, 'none'), nullif(id, 3) FROM users",
        "SELECT name ILIKE 'an%', name NOT ILIKE '_N%', name LIKE 'a!%b' ESCAPE '!' FROM users",
        "SELECT active IS NOT FALSE, name NOT IN ('Ann', NULL), born > '2024-03-01' FROM users",
        "SELECT COUNT(*) FILTER (WHERE count > 2), SUM(DISTINCT count), AVG(count) FROM events",
        "SELECT COUNT(*) FROM events, users WHERE ts > born AND ts <= born + INTERVAL '7' DAY",
        "SELECT COUNT(*) FROM users a JOIN users b ON a.name IS NOT DISTINCT FROM b.name",
        "WITH mean AS (SELECT AVG(amount) m FROM events) SELECT id FROM events, mean WHERE amount > m",
        "SELECT COUNT(*), SUM(amount), MIN(ts) FROM events WHERE 1 = 0",
        "SELECT id FROM events ORDER BY amount DESC NULLS LAST, id LIMIT 4 OFFSET 2"
      })
  void givesDuckDbsRows(String query) throws SQLException {
    LiveView view = LiveView.ofSql(SCHEMA + query);
    view.load("users", USERS);
    EVENTS.forEach(row -> view.apply(new Change(true, "events", row)));
    assertThat(SqlOracle.rounded(view.rows()))
        .containsExactlyInAnyOrderElementsOf(duckDb.query(query));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT RANK() OVER (ORDER BY born) FROM users|a window function
          SELECT name FROM users GROUP BY ROLLUP (name)|ROLLUP
          SELECT DISTINCT ON (id) name FROM users|DISTINCT ON
          WITH RECURSIVE n AS (SELECT 1) SELECT * FROM n|WITH RECURSIVE
          SELECT * FROM (SELECT id FROM users LIMIT 3) t|LIMIT or OFFSET in a sub-query
          SELECT string_agg(name, ',') FROM users|the function string_agg(varchar, unknown)
          SELECT (SELECT max(u.id) FROM events) FROM users u|only columns of an outer query
          SELECT 1 FROM events WHERE ts > CURRENT_DATE|CURRENT_DATE, whose value changes
          SELECT 1 FROM events WHERE ts > now()|now(), whose value changes
          SELECT date_trunc('decade', ts) FROM events|truncating a date or time to 'decade'
          SELECT to_char(ts, 'DDth') FROM events|'th' in a pattern of to_char
          SELECT ts AT TIME ZONE 'CET' FROM events|a time zone such as 'Europe/Paris'
          SELECT (amount / 3)::text FROM events|a number with no fixed decimals
          SELECT substring(name FROM '2') FROM users|a regular expression
          SELECT name::date FROM users|converting varchar to date
          SELECT born + '7' FROM users|is ambiguous
          SELECT 1 FROM users WHERE name = 3|the operator varchar = integer
          SELECT 1 FROM users WHERE id|takes a boolean, not integer
          SELECT name, count(*) FROM users|the column name must be in GROUP BY
          SELECT id FROM users, events|the name id is ambiguous
          SELECT user FROM events|user, whose value changes
          SELECT YEAR(ts) FROM events|the function year(timestamp)
          SELECT TOP 3 id FROM events|another database's dialect
          SELECT 1 FROM users WHERE name = ‘Ann’|a curly one
          SELECT nope FROM events|line 3, column 8: there is no column nope
          SELECT id FROM users; SELECT id FROM events|this is a second
          CREATE VIEW a AS SELECT 1; CREATE VIEW b AS SELECT 2|several views (a, b)
          CREATE INDEX i ON users (id) SELECT 1|expected ;, but found SELECT
          INSERT INTO users VALUES (1)|rows are loaded apart
          CREATE TABLE t (a jsonb); SELECT a FROM t|the column a of t, but the type jsonb
          CREATE TABLE t (a INT b INT); SELECT 1|after the column a
          CREATE TABLE t (a INT, PRIMARY KEY (b))|unknown column b
          CREATE TABLE t () INHERITS (users); SELECT 1 FROM users|is inherited from
          ALTER TABLE users DROP COLUMN id; SELECT 1 FROM users|ALTER TABLE ... DROP
          CREATE MATERIALIZED VIEW m AS SELECT 1; SELECT * FROM m|its last refresh
          CREATE FUNCTION round(int, int) RETURNS int RETURN 0; SELECT round(1, 2)|the schema declares
          ;|there is no SELECT
          """)
  void refusesTheRestByName(String query, String message) {
    assertThatThrownBy(() -> LiveView.ofSql(SCHEMA + query))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void readsASchemaWrittenForADatabase() {
    LiveView view =
        LiveView.ofSql(
            """
            CREATE TABLE IF NOT EXISTS visit (
              id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
              page CHARACTER VARYING(80) DEFAULT 'home' NOT NULL CHECK (page <> ''),
              seen TIMESTAMP, paid NUMERIC, CONSTRAINT once UNIQUE (page, seen));
            CREATE INDEX by_page ON visit (page);
            CREATE MATERIALIZED VIEW daily AS
            SELECT page, FLOOR(seen TO DAY) AS day, sum(paid) FROM visit GROUP BY 1, 2;
            """);
    view.apply(Change.insert("visit", 1, "home", "2024-01-31 10:30:00", 0.125));
    assertThat(view.columns()).containsExactly("page", "day", "sum(paid)");
    assertThat(view.rows()).hasToString("[[home, 2024-01-31T00:00, 0.125]]");
    assertThat(view.requiredColumnsOf("visit")).containsExactly("id", "page");
  }

  /** Where PostgreSQL would stop with an error, the value is null for every clause alike. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT COUNT(a / b) FROM t|[[1]]
          SELECT a FROM t WHERE a / b IS NOT NULL|[[6]]
          SELECT a FROM t GROUP BY a HAVING SUM(a) / SUM(b) IS NULL|[[5]]
          SELECT LEAST(1, a / b), GREATEST(a % b, 1) FROM t|[[1, 1], [1, 1]]
          SELECT (SELECT a FROM t), substr('x', 1, -1), sqrt(-1)|[[null, null, null]]
          SELECT SUM(product) FROM t|[[12]]
          """)
  void anErrorIsNull(String query, String rows) {
    LiveView view =
        LiveView.ofSql(
            "CREATE TABLE t (a INT NOT NULL, b INT NOT NULL, product INT GENERATED ALWAYS AS (a * b) STORED);"
                + query);
    view.applyAll(List.of(Change.insert("t", 6, 2, null), Change.insert("t", 5, 0, null)));
    assertThat(view.rows()).hasToString(rows);
  }

  @Test
  void aQueryThatWouldExplodeIsRefused() {
    String doubling = "SELECT 1 + id AS id FROM users";
    for (int level = 0; level < 40; level++) {
      doubling = "SELECT id + id AS id FROM (" + doubling + ") t";
    }
    String query = doubling;
    assertThatThrownBy(() -> LiveView.ofSql(SCHEMA + query))
        .hasMessageContaining("passes the limit");
  }

  private static final String OWN_MEANINGS =
      """
      CREATE TYPE status AS ENUM ('paid');
      CREATE TABLE t (id INT, s status, name TEXT, ts TIMESTAMP, tz TIMESTAMPTZ, d DATE);
      CREATE CAST (public.status AS text) WITH FUNCTION public.label(public.status);
      CREATE OPERATOR public.|| (FUNCTION = public.tag, LEFTARG = text, RIGHTARG = integer);
      CREATE OPERATOR FAMILY public.ops USING btree;
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          s::text; a cast that the schema declares
          name || id; which the schema declares
          (ts AT TIME ZONE 'UTC')::date; name the database's zone
          d AT TIME ZONE 'UTC'; name the database's zone
          to_timestamp(id)::date; name the database's zone
          ts < '2024-01-01 00:00+01'::timestamptz; name the database's zone
          make_interval(days => id); a named argument
          """)
  void refusesWhatTheScriptDoesNotSettle(String value, String reason) {
    assertThatThrownBy(() -> LiveView.ofSql(OWN_MEANINGS + "SELECT " + value + " FROM t"))
        .hasMessageContaining(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id::text, name || name",
        "tz AT TIME ZONE 'Asia/Tokyo', date_trunc('month', d)",
        "ts AT TIME ZONE 'UTC' > tz"
      })
  void acceptsWhatThoseDeclarationsAndTheZoneDoNotTouch(String values) {
    assertThat(LiveView.ofSql(OWN_MEANINGS + "SELECT " + values + " FROM t").rows()).isEmpty();
  }
}
