package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.InvalidInputException;
import org.opsched.view.live.Change;
import org.opsched.view.live.LiveOptions;
import org.opsched.view.live.LiveView;

class ChangeLogTest {
  private static final String SALES =
      "CREATE TABLE sale (id INT PRIMARY KEY, price INT, note TEXT); CREATE TABLE loose (x INT, y INT);"
          + "SELECT sum(price), (SELECT sum(x) FROM loose) FROM sale";

  /** Writes wal2json's lines from such as {@code U sale id=1 / price=2}: old values, then new. */
  private static StringReader log(String lines) {
    return new StringReader(
        Stream.of(lines.split("; ", -1))
            .map(ChangeLogTest::line)
            .collect(Collectors.joining("\n")));
  }

  private static String line(String brief) {
    String[] parts = brief.split(" ", 3);
    String[] rows = parts.length < 3 ? new String[0] : parts[2].split("/", -1);
    return "{\"action\":\""
        + parts[0]
        + "\""
        + (parts.length < 2 ? "" : ",\"table\":\"" + parts[1] + "\"")
        + IntStream.range(0, rows.length)
            .mapToObj(
                at ->
                    (at == 0 ? ",\"identity\":[" : ",\"columns\":[")
                        + rows[at]
                            .strip()
                            .replaceAll("(\\w+)=(\\w+)", "{\"name\":\"$1\",\"value\":$2}")
                            .replace(' ', ',')
                        + "]")
            .collect(Collectors.joining())
        + "}";
  }

  private static LiveView loaded(boolean trusted) {
    LiveView view = LiveView.ofSql(SALES, LiveOptions.standard().withTrustedRows(trusted));
    view.applyAll(List.of(Change.insert("sale", 1, 10, "long"), Change.insert("loose", 1, 1)));
    return view;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          B; U sale id=1 / id=2 price=11; I other / z=1; M; C; U sale id=2 / id=2|[[11, 1]]
          B; T sale; T loose; I sale / id=1 price=3; C|[[3, null]]
          U loose x=1 y=1 / x=5 y=1|[[10, 5]]
          """)
  void appliesEachTransaction(String lines, String rows) throws IOException {
    LiveView view = loaded(false);
    ChangeLog.apply(view, log(lines));
    assertThat(view.rows()).hasToString(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false|B; D sale id=1|line 1: the log ends before this transaction commits
          false|B; D sale id=1; D sale id=1; C|because of line 3: sale has no row with the key (id) = (1)
          false|B; D sale id=1; B|the transaction of line 1 never commits
          false|C|never began
          false|D loose y=1|declare a primary key
          false|D sale price=10|lacks id
          false|I sale / id=2|a new row of sale lacks price
          false|I sale / id=2 price=1 extra=1|no column extra
          false|I archive.sale / id=2 price=1|archive.sale is not declared, but could be sale
          true|D sale id=1|trusted rows are not kept
          true|D sale id=1 price=null|no such row
          true|T sale|cannot be truncated
          """)
  void refusesATransactionWhole(boolean trusted, String lines, String message) {
    LiveView view = loaded(trusted);
    assertThatThrownBy(() -> ChangeLog.apply(view, log(lines)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
    assertThat(view.rows()).hasToString("[[10, 1]]");
  }

  @Test
  void namesTheFirstFormat() {
    assertThatThrownBy(() -> ChangeLog.apply(loaded(false), new StringReader("{\"change\":[]}")))
        .hasMessageContaining("format-version=2");
  }

  @Test
  void aTransactionThatIsSentAgainIsAppliedOnce() throws IOException {
    String begin = "{\"action\":\"B\",\"lsn\":\"0/A\"}" + line("I loose / x=5 y=1");
    String whole = begin + "{\"action\":\"C\",\"lsn\":\"0/A\"}";
    LiveView view = loaded(false);
    ChangeLog.apply(view, new StringReader(begin + whole + whole));
    assertThat(view.rows()).hasToString("[[10, 6]]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CREATE UNLOGGED TABLE t (k INT PRIMARY KEY)|B|is unlogged
          CREATE TABLE t (k INT PRIMARY KEY DEFERRABLE)|B|no replica identity
          CREATE TABLE t (k INT PRIMARY KEY); ALTER TABLE t REPLICA IDENTITY NOTHING|B|no replica identity
          SELECT pg_catalog.set_config('search_path', '', false); CREATE TABLE t (k INT)|B|no replica identity
          CREATE TABLE t (k INT) PARTITION BY LIST (k); CREATE TABLE old.t PARTITION OF t DEFAULT|T old.t|which rows of t
          CREATE TABLE t (k INT) PARTITION BY LIST (k)|I t_new / k=1|a new partition of t
          """)
  void refusesALogThatWouldLoseChanges(String schema, String lines, String message) {
    LiveView view = LiveView.ofSql(schema + "; SELECT k FROM t");
    assertThatThrownBy(() -> ChangeLog.apply(view, log(lines))).hasMessageContaining(message);
  }

  private static final String SCORES =
      "CREATE TABLE t (id INT PRIMARY KEY, n INT, score REAL, unread REAL);"
          + "SELECT count(score), sum(n) FROM t";

  private static String scored(String id, String score) {
    return ("{'action':'I','table':'t','columns':[{'name':'id','type':'integer','value':%s},"
            + "{'name':'n','value':null},{'name':'score','type':'real','value':%s},"
            + "{'name':'unread','value':null}]}\n")
        .formatted(id, score)
        .replace('\'', '"');
  }

  @Test
  void aLogThatQuotesNumbersTellsNanFromNull() {
    LiveView view = LiveView.ofSql(SCORES);
    List<String> warnings = new ArrayList<>();
    StringReader log = new StringReader(scored("'1'", "null") + scored("'2'", "'NaN'"));
    assertThatThrownBy(() -> ChangeLog.apply(view, log, warnings::add))
        .hasMessageContainingAll("line 2", "score", "NaN");
    assertThat(warnings).isEmpty();
  }

  @Test
  void anotherLogIsDoubtedOnceForEachColumnThatCouldHoldNan() throws IOException {
    List<String> warnings = new ArrayList<>();
    ChangeLog.apply(
        LiveView.ofSql(SCORES),
        new StringReader(scored("1", "1.5") + scored("2", "null") + scored("3", "null")),
        warnings::add);
    assertThat(warnings).singleElement().asString().startsWith("line 2: score of t is null");
  }
}
