package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.opsched.io.OtherEnginesTest.PLANS;
import static org.opsched.io.OtherEnginesTest.cost;
import static org.opsched.io.OtherEnginesTest.id;
import static org.opsched.io.OtherEnginesTest.plan;
import static org.opsched.io.OtherEnginesTest.read;
import static org.opsched.io.OtherEnginesTest.total;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.graph.Flow;
import org.opsched.solver.replication.Exchange;
import org.opsched.solver.replication.Replicator;

/** Saved plans of DuckDB 1.1 to 2.0. */
class DuckDbFilesTest {
  private static Flow<String> output(GraphFile file, int node) {
    return file.graph().flows().stream()
        .filter(flow -> flow.from().equals(id(file, node)))
        .findFirst()
        .orElseThrow();
  }

  private static double outputCost(GraphFile file, int node) {
    return file.inFileUnit(output(file, node).cost()).doubleValue();
  }

  private static Exchange exchangeAfter(GraphFile file, int node) {
    Flow<String> flow = output(file, node);
    return file.parallelism().exchange(flow.from(), flow.readers().get(0)).orElseThrow();
  }

  @Test
  void theFormatOfVersionTwoIsRead() throws IOException {
    assertThat(total(plan("duck-2-0"))).isCloseTo(246.112, within(0.01));
    GraphFile small = plan("duck-next-format");
    assertThat(cost(small, 0)).isEqualTo(10);
    assertThat(cost(small, 1)).isEqualTo(45);
  }

  @Test
  void aRecursionIsCountedOnce() throws IOException {
    GraphFile file = plan("duck-recursion-twice");
    assertThat(total(file)).isCloseTo(560, within(0.01));
    assertThat(file.ranInParallel()).isFalse();
  }

  @Test
  void aCteThatRunsItsReadersIsCountedOnce() throws IOException {
    GraphFile file =
        read(
            """
            {"query": {"total_time": 0.1, "cpu_time": 0.178}, "operator": [
              {"type": "CTE", "timing": 0.085, "intermediate_rows": 0, "extra_info": {"Table Index": "0"}, "children": [
                {"type": "TABLE_SCAN", "timing": 0.013, "intermediate_rows": 900000, "extra_info": {}},
                {"type": "UNGROUPED_AGGREGATE", "timing": 0.08, "intermediate_rows": 1, "extra_info": {}, "children": [
                  {"type": "CTE_SCAN", "timing": 0, "intermediate_rows": 900000,
                   "extra_info": {"CTE Index": "0", "CTE Mode": "DIRECT"}}]}]}]}""");
    assertThat(cost(file, 0)).isEqualTo(5);
    assertThat(total(file)).isEqualTo(100);
  }

  private static GraphFile inserting(String writer, String predicate, String scanned)
      throws IOException {
    return read(
        """
        {"latency": 0.1, "cpu_time": 0.09, "query_name": "insert into u from t where %s", "children": [
          {"operator_type": "%s", "operator_timing": 0.01, "cpu_time": 0.03, "operator_cardinality": 1,
           "extra_info": {}, "children": [
            {"operator_type": "TABLE_SCAN", "operator_timing": 0.02, "operator_cardinality": 9, %s
             "extra_info": {"Filters": "s"}}]}]}"""
            .formatted(predicate, writer, scanned));
  }

  @Test
  void onlyWhatTheProfileSaysDecidesTheMarks() throws IOException {
    String scanned = "\"operator_rows_scanned\": 9000000,";
    GraphFile literal = inserting("INSERT", "s = 'returning' /* returning */", scanned);
    assertThat(total(literal)).isEqualTo(100);
    assertThat(literal.parallelism().isSerial(id(literal, 1))).isFalse();
    GraphFile keyword = inserting("INSERT", "s = '' returning s", scanned);
    assertThat(keyword.parallelism().isSerial(id(keyword, 1))).isTrue();
    assertThat(inserting("BATCH_INSERT", "s", scanned).ranInParallel()).isTrue();
    assertThatThrownBy(() -> inserting("INSERT", "s", ""))
        .hasMessageContaining("OPERATOR_ROWS_SCANNED");
  }

  @Test
  void aLatencyOfZeroIsUnknown() throws IOException {
    GraphFile file = plan("duck-latency-zero");
    assertThat(file.ranInParallel()).isFalse();
    assertThat(total(file)).isEqualTo(65);
  }

  @ParameterizedTest
  @CsvSource({
    "wrongly-serial-window, 4, 250, 400",
    "wrongly-serial-write, 4, 200, 320",
    "wrongly-serial-full-join, 4, 250, 400",
    "iejoin, 4, 1000, 1600",
    "recursion-anchor, 4, 200, 320",
    "one-thread-pipeline, 4, 600, 700",
    "parquet-row-group, 8, 404, 406",
    "scanned-times-threads, 8, 400, 410",
    "1-1-table, 8, 302, 304"
  })
  void oneRunTakesAsLongAsDuckDbsThreadsWould(String name, int threads, int least, int most)
      throws IOException {
    GraphFile file = plan("duck-" + name);
    long time =
        Replicator.of(file.graph(), file.parallelism())
            .replicate(file.toProblem(threads).asOneRun())
            .value();
    assertThat(file.inFileUnit(time).doubleValue()).isBetween((double) least, (double) most);
  }

  @Test
  void bothInputsOfASortingJoinBlock() throws IOException {
    GraphFile file = plan("duck-iejoin");
    assertThat(output(file, 2).blocking()).isTrue();
    assertThat(output(file, 3).blocking()).isTrue();
  }

  @Test
  void versionOneOneNamesItsTable() throws IOException {
    assertThat(plan("duck-1-1-table").graph().operators()).contains("2:TABLE_SCAN(poems)");
  }

  @Test
  void aDelimitedScanGivesItsSourcesRows() throws IOException {
    GraphFile file = plan("duck-delim-rows");
    assertThat(id(file, 7)).isEqualTo("7:DELIM_SCAN");
    assertThat(outputCost(file, 7)).isEqualTo(8);
  }

  @Test
  void aMissingEstimateIsInferred() throws IOException {
    assertThat(outputCost(plan("duck-missing-estimate"), 1)).isEqualTo(12);
    GraphFile union =
        read(
            """
            [{"name": "PROJECTION", "extra_info": {"Estimated Cardinality": "0"}, "children": [
              {"name": "UNION", "extra_info": {}, "children": [
                {"name": "SEQ_SCAN", "extra_info": {"Estimated Cardinality": "30"}},
                {"name": "SEQ_SCAN", "extra_info": {"Estimated Cardinality": "12"}}]}]}]""");
    assertThat(outputCost(union, 1)).isEqualTo(42);
    assertThat(cost(union, 0)).isEqualTo(84);
  }

  @Test
  void ofThreePlansThePhysicalOneIsTaken() throws IOException {
    String all = Files.readString(PLANS.resolve("duck-explain-all.txt"));
    assertThat(read(all).graph().operators())
        .containsExactly("0:HASH_GROUP_BY", "1:SEQ_SCAN(sales)");
    assertThatThrownBy(() -> read(all.substring(0, all.indexOf("Optimized"))))
        .hasMessageContaining("logical plan");
  }

  @ParameterizedTest
  @CsvSource({"duck-no-extra-info, EXTRA_INFO", "duck-no-cardinality, OPERATOR_CARDINALITY"})
  void aMissingMetricIsNamed(String name, String metric) {
    assertThatThrownBy(() -> plan(name))
        .hasMessageContainingAll(metric, "custom_profiling_settings");
  }

  @Test
  void timersMustAddUpToTheCpuTime() throws IOException {
    String text = Files.readString(PLANS.resolve("duck-2-0.json")).replace("0.1979", "0.3979");
    assertThatThrownBy(() -> read(text)).hasMessageContaining("times add up to");
    String cut =
        """
        {"latency": 0.1, "children": [{"operator_type": "HASH_GROUP_BY", "operator_timing": 0.01,
          "cpu_time": 0.09, "operator_cardinality": 1, "extra_info": {}}]}""";
    assertThatThrownBy(() -> read(cut)).hasMessageContaining("unaccounted for");
  }

  @Test
  void aMarkJoinSeesItsWholeBuildSide() throws IOException {
    GraphFile file = plan("duck-notin");
    assertThat(exchangeAfter(file, 4)).isEqualTo(Exchange.FORWARD);
    assertThat(exchangeAfter(file, 5)).isEqualTo(Exchange.BROADCAST);
  }

  @Test
  void aSortIsMergedInOnePlaceAndStaysInOrder() throws IOException {
    GraphFile file = plan("duck-sort");
    assertThat(exchangeAfter(file, 3)).isEqualTo(Exchange.GATHER);
    assertThat(file.parallelism().merged(id(file, 3), id(file, 2))).isPresent();
    assertThat(file.parallelism().isSerial(id(file, 1))).isTrue();
  }

  @Test
  void aRollupIsGatheredAndADistinctCountIsNotCombined() throws IOException {
    assertThat(exchangeAfter(plan("duck-rollup"), 2)).isEqualTo(Exchange.GATHER);
    GraphFile distinct = plan("duck-distinct");
    assertThat(exchangeAfter(distinct, 3)).isEqualTo(Exchange.HASH);
    assertThat(distinct.parallelism().combined(id(distinct, 3), id(distinct, 2))).isEmpty();
  }
}
