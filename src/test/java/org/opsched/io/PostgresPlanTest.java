package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.graph.OperatorGraph;
import org.opsched.text.Json;

class PostgresPlanTest {
  static String resource(String name) throws IOException {
    return new String(
        PostgresPlanTest.class.getResourceAsStream("/postgres/" + name).readAllBytes(),
        StandardCharsets.UTF_8);
  }

  private static String node(String type, String role, String fields, String... children) {
    return "{'Node Type':'"
        + type
        + "','Parent Relationship':'"
        + role
        + "',"
        + fields
        + ",'Plans':["
        + String.join(",", children)
        + "]}";
  }

  private static String timed(double millis, int rows, int loops) {
    return "'Actual Total Time':" + millis + ",'Actual Rows':" + rows + ",'Actual Loops':" + loops;
  }

  private static String estimated(double startup, double total, int rows) {
    return "'Startup Cost':" + startup + ",'Total Cost':" + total + ",'Plan Rows':" + rows;
  }

  private static GraphFile plan(String top) throws IOException {
    return GraphJsonTest.read(("[{'Plan':" + top + "}]").replace('\'', '"'));
  }

  private static List<Double> costs(GraphFile file) {
    return file.graph().operators().stream()
        .map(id -> file.inFileUnit(file.graph().costOf(id)).doubleValue())
        .toList();
  }

  private static List<Double> edgeCosts(GraphFile file) {
    return file.graph().edges().stream()
        .map(edge -> file.inFileUnit(edge.cost()).doubleValue())
        .toList();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "aligned.txt",
        "tuples-only.txt",
        "expanded.txt",
        "csv.txt",
        "unicode.txt",
        "unaligned.txt"
      })
  void readsWhatPsqlPrints(String name) throws IOException {
    OperatorGraph<String> bare = GraphJsonTest.read(resource("bare.json")).graph();
    assertThat(bare.operatorCount()).isGreaterThan(4);
    assertThat(GraphJsonTest.read(resource(name).replace("\n", "\r\n")).graph()).isEqualTo(bare);
  }

  @Test
  void timesAreMultipliedByLoopsBeforeSubtracting() throws IOException {
    GraphFile file =
        plan(
            node(
                "Nested Loop",
                "",
                timed(100, 5, 1),
                node("Seq Scan", "Outer", timed(10, 1000, 1)),
                node("Index Scan", "Inner", timed(0.06, 20, 1000)),
                node("Sort", "SubPlan", timed(0, 0, 0))));
    assertThat(costs(file)).containsExactly(30.0, 10.0, 60.0, 0.0);
    assertThat(edgeCosts(file)).containsExactly(0.1, 2.0, 0.0);
  }

  @Test
  void workUnderAGatherIsTheSumOfItsProcesses() throws IOException {
    assertThat(
            costs(
                plan(
                    node(
                        "Gather",
                        "",
                        timed(98, 1, 1),
                        node("Seq Scan", "Outer", timed(96, 1, 3))))))
        .containsExactly(2.0, 288.0);
    GraphFile file =
        plan(
            node(
                "Gather",
                "",
                estimated(1000, 1600, 1000) + ",'Workers Planned':4",
                node("Seq Scan", "Outer", estimated(0, 500, 250))));
    assertThat(costs(file)).containsExactly(1000.0, 2000.0);
    assertThat(edgeCosts(file)).containsExactly(100.0);
  }

  @Test
  void estimatesFollowRescansAndEarlyStops() throws IOException {
    assertThat(
            costs(
                plan(
                    node(
                        "Nested Loop",
                        "",
                        estimated(0, 215, 100),
                        node("Seq Scan", "Outer", estimated(0, 10, 100)),
                        node("Index Scan", "Inner", estimated(0, 2, 1))))))
        .containsExactly(5.0, 10.0, 200.0);
    assertThat(
            costs(
                plan(
                    node(
                        "Limit",
                        "",
                        estimated(0, 10, 10),
                        node("Seq Scan", "Outer", estimated(0, 1000, 1000))))))
        .containsExactly(0.0, 10.0);
    assertThat(
            costs(
                plan(
                    node(
                        "Limit",
                        "",
                        estimated(1500, 1501, 10),
                        node(
                            "Sort",
                            "Outer",
                            estimated(1500, 1600, 1000),
                            node("Seq Scan", "Outer", estimated(0, 1000, 1000)))))))
        .containsExactly(0.0, 501.0, 1000.0);
  }

  @Test
  void ctesAndInitPlansFeedTheirReadersAndAreCountedOnce() throws IOException {
    GraphFile file = GraphJsonTest.read(resource("cte.json"));
    assertThat(file.graph().edges().stream().filter(edge -> edge.to().contains("CTE Scan")))
        .hasSize(3);
    JsonNode top = Json.readTree(new StringReader(resource("cte.json"))).at("/0/Plan");
    double elapsed = top.get("Actual Total Time").asDouble();
    // The CTE and the InitPlan each have a Gather with one worker beside the leader.
    double inWorkers =
        top.at("/Plans/0/Plans/0/Plans/0/Actual Total Time").asDouble()
            + top.at("/Plans/1/Plans/0/Plans/0/Actual Total Time").asDouble();
    assertThat(costs(file).stream().mapToDouble(cost -> cost).sum())
        .isBetween(elapsed + inWorkers, 1.02 * (elapsed + inWorkers));
  }

  @Test
  void roundedAveragesDoNotRaiseTheSum() throws IOException {
    GraphFile file =
        plan(
            node(
                "Nested Loop",
                "",
                timed(80, 5, 1),
                node("Seq Scan", "Outer", timed(10, 100_000, 1)),
                node(
                    "Materialize",
                    "Inner",
                    timed(0.001, 1, 100_000),
                    node("Seq Scan", "Outer", timed(5, 1, 1)))));
    assertThat(costs(file)).containsExactly(0.0, 10.0, 65.0, 5.0);
    assertThat(file.warnings()).isEmpty();
  }

  @Test
  void timesThatAreSlightlyTooHighGetAWarning() throws IOException {
    assertThat(
            plan(node("Sort", "", timed(100, 1, 1), node("Seq Scan", "Outer", timed(105, 1, 1))))
                .warnings())
        .singleElement()
        .asString()
        .contains("ms more than the statement's 100.000 ms");
  }

  @Test
  void aGuessedReaderGetsAWarning() throws IOException {
    GraphFile file =
        plan(
            node(
                "Aggregate",
                "",
                timed(300, 1, 1),
                node("Result", "InitPlan", timed(100, 1, 1) + ",'Subplan Name':'InitPlan 1'"),
                node("Seq Scan", "Outer", timed(110, 1, 1))));
    assertThat(costs(file)).containsExactly(190.0, 100.0, 10.0);
    assertThat(file.warnings()).singleElement().asString().contains("InitPlan 1", "VERBOSE");
  }

  @Test
  void aLimitHoldsOnlyPartOfAPenalty() throws IOException {
    GraphFile file =
        plan(
            node(
                "Limit",
                "",
                estimated(1e10, 1.1e10 + 20, 20),
                node(
                    "Append",
                    "Outer",
                    estimated(1e10, 2e10 + 200, 200),
                    node("Seq Scan", "Member", estimated(1e10, 1e10 + 100, 100)),
                    node("Seq Scan", "Member", estimated(1e10, 1e10 + 100, 100)))));
    assertThat(costs(file)).containsExactly(0.0, 0.0, 10.0, 10.0);
  }

  @Test
  void aHugeEstimateIsNoPenalty() throws IOException {
    GraphFile file =
        plan(
            node(
                "Sort",
                "",
                estimated(1e10, 1e10, 1),
                node("Seq Scan", "Outer", estimated(0, 4e9, 1))));
    assertThat(costs(file)).containsExactly(6e9, 4e9);
  }

  @Test
  void aJoinThatStopsAtAMatchTakesOneRowForEachCall() throws IOException {
    GraphFile file =
        plan(
            node(
                "Nested Loop",
                "",
                estimated(0, 60, 50) + ",'Join Type':'Anti'",
                node("Seq Scan", "Outer", estimated(0, 10, 100)),
                node("Index Scan", "Inner", estimated(0, 2, 17))));
    assertThat(edgeCosts(file)).containsExactly(10.0, 10.0);
  }

  @Test
  void fallsBackOnRowsAndThenOnUnitCostsWithAWarning() throws IOException {
    String scan = node("Bitmap Index Scan", "Member", "'Actual Rows':40,'Actual Loops':1");
    GraphFile rows = plan(node("BitmapOr", "", "'Actual Rows':0,'Actual Loops':1", scan, scan));
    assertThat(costs(rows)).containsExactly(160.0, 40.0, 40.0);
    assertThat(rows.warnings()).singleElement().asString().contains("rows");
    assertThat(plan(node("Result", "", "'Parallel Aware':false")).warnings())
        .singleElement()
        .asString()
        .contains("no cost");
  }

  @Test
  void thePriceOfARowIsAnOption() throws IOException {
    GraphFile free =
        GraphFiles.read(
            new StringReader(resource("bare.json")),
            ReadOptions.standard().withRowCost(BigDecimal.ZERO));
    assertThat(edgeCosts(free)).containsOnly(0.0);
  }

  @Test
  void explainsWhatItCannotRead() throws IOException {
    String twice = resource("aligned.txt").repeat(2);
    assertThatThrownBy(() -> GraphJsonTest.read(twice)).hasMessageContaining("a second plan");
    assertThatThrownBy(
            () -> GraphJsonTest.read("Seq Scan on t  (cost=0.00..35.50 rows=2550 width=4)"))
        .hasMessageContaining("FORMAT JSON");
    assertThatThrownBy(() -> plan(node("Sort", "", estimated(0, -1, 1))))
        .hasMessageContaining("'0:Sort': \"Total Cost\"");
  }
}
