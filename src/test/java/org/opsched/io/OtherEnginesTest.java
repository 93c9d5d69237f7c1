package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.InvalidInputException;

/** Plans that other engines print in PostgreSQL's format, and the guard against the next one. */
class OtherEnginesTest {
  static final Path PLANS = Path.of("src/test/resources/faults/plans");

  static GraphFile plan(String name) throws IOException {
    return GraphFiles.read(PLANS.resolve(name + ".json"));
  }

  static GraphFile read(String text) throws IOException {
    return GraphFiles.read(new StringReader(text), ReadOptions.standard());
  }

  static double total(GraphFile file) {
    return file.inFileUnit(file.graph().totalCost()).doubleValue();
  }

  static double cost(GraphFile file, int number) {
    return file.inFileUnit(file.graph().costOf(id(file, number))).doubleValue();
  }

  static String id(GraphFile file, int number) {
    return file.graph().operators().stream()
        .filter(id -> id.startsWith(number + ":"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void dataFusionsTimesAreEachOperatorsOwn() throws IOException {
    GraphFile file = plan("datafusion-analyze");
    assertThat(total(file)).isEqualTo(219);
    assertThat(cost(file, 1)).isEqualTo(120);
  }

  @Test
  void pgDuckDbGivesDuckDbsPlan() throws IOException {
    assertThat(plan("pg-duckdb").graph().operators())
        .containsExactly("0:HASH_GROUP_BY", "1:PGDUCKDB_POSTGRES_SCAN(visits)");
  }

  @Test
  void greenplumsSegmentsAllCount() throws IOException {
    GraphFile file = plan("greenplum-segments");
    assertThat(cost(file, 1)).isEqualTo(8 * 200);
    assertThat(cost(file, 2)).isEqualTo(8 * 300);
    assertThat(file.ranInParallel()).isTrue();
  }

  @Test
  void greenplumsSharedScanFeedsItsReaders() throws IOException {
    GraphFile file = plan("greenplum-shared-scan");
    assertThat(file.graph().flows())
        .filteredOn(flow -> flow.from().equals(id(file, 2)))
        .flatExtracting(flow -> flow.readers())
        .contains(id(file, 5), id(file, 7));
  }

  @Test
  void yugabyteMayRepeatAKeyButNotChangeIt() throws IOException {
    assertThat(total(plan("yugabyte-repeated-keys"))).isEqualTo(31.5);
    String text = Files.readString(PLANS.resolve("yugabyte-repeated-keys.json"));
    assertThatThrownBy(() -> read(text.replace("\"Plan Width\": 8", "\"Total Cost\": 8")))
        .hasMessageContaining("Total Cost");
  }

  @Test
  void aMissingKeyIsNotZero() throws IOException {
    String text = Files.readString(PLANS.resolve("datafusion-analyze.json")).replace("Exec", "");
    assertThatThrownBy(() -> read(text)).hasMessageContaining("has no \"Actual Loops\"");
  }

  @ParameterizedTest
  @CsvSource({"4, 120, too much", "0, 0, unaccounted for"})
  void timesMustAddUpToTheStatements(int root, int input, String complaint) {
    String text =
        """
        [{"Plan": {"Node Type": "Sort", "Actual Total Time": %d, "Actual Rows": 5, "Actual Loops": 1,
          "Plans": [{"Node Type": "Seq Scan", "Parent Relationship": "Outer",
                     "Actual Total Time": %d, "Actual Rows": 5, "Actual Loops": 1}]},
          "Execution Time": 60}]"""
            .formatted(root, input);
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(complaint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
          {"Event":"SparkListenerLogStart","Spark Version":"3.5.1"}~{"Event":"SparkListenerJobEnd"} # Spark event log
          ProjectionExec: expr=[a@0 as a]~  DataSourceExec: partitions=1 # DataFusion plan as text
          {"name": "Query", "timing": 0.1, "extra-info": "select 1", "children": []} # DuckDB 1.0 or older
          {"result": "error"} # made no profile
          """)
  void otherInputsAreToldWhatTheyAre(String text, String kind) {
    assertThatThrownBy(() -> read(text.replace('~', '\n'))).hasMessageContaining(kind);
  }

  @Test
  void aTriggerOnAPartitionRunsInsideTheWriterThatHasTimeForIt() throws IOException {
    GraphFile file =
        read(
            """
            [{"Execution Time": 52, "Triggers": [{"Trigger Name": "t", "Relation": "p1", "Time": 50, "Calls": 2}],
              "Plan": {"Node Type": "Result", "Actual Total Time": 0, "Actual Rows": 1, "Actual Loops": 1, "Plans": [
                {"Node Type": "ModifyTable", "Relation Name": "log", "Parent Relationship": "InitPlan",
                 "Subplan Name": "CTE a", "Actual Total Time": 1, "Actual Rows": 0, "Actual Loops": 1},
                {"Node Type": "ModifyTable", "Relation Name": "p", "Parent Relationship": "InitPlan",
                 "Subplan Name": "CTE b", "Actual Total Time": 51, "Actual Rows": 0, "Actual Loops": 1}]}}]""");
    assertThat(total(file)).isEqualTo(52);
  }
}
