package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalCorrelate;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.InvalidInputException;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Schedule;
import org.opsched.solver.Schedulers;

class CalcitePlanTest {
  private static final String REPORT =
      "select s.n, count(*) from sales s join items i on s.n = i.id group by s.n order by 2";

  private static RelNode scan(String table) {
    return RelBuilder.create(Shop.config()).scan(table).build();
  }

  @Test
  void pricesBytesAndReportsAGuessedWidth() {
    RelNode filter = RelBuilder.create(Shop.config()).scan("stores").limit(0, 10).build();
    assertThat(filter.getCluster().getMetadataQuery().getAverageColumnSizes(filter).get(2))
        .isNegative();
    CalcitePlan plan = CalcitePlan.of(filter);
    assertThat(plan.graph().costAt(0)).isEqualTo(100 * (32 + 108));
    assertThat(plan.graph().costOf(plan.root())).isEqualTo(110 * (32 + 108));
    assertThat(plan.graph().edgeCost(0)).isEqualTo(100 * 108);
    assertThat(plan.blockingEdges()).isEmpty();
    assertThat(plan.fallbacks()).hasSize(2).allMatch(text -> text.endsWith("100 bytes for name"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        REPORT + "| LogicalTableScan LogicalAggregate",
        "select -id from (select id from sales except select id from items) | LogicalMinus",
        "select -id from (select id from sales order by n limit 9) | LogicalSort",
        "select -id from (select id from sales union select id from items) | LogicalUnion",
        "select id from sales union all select id from items | ''"
      })
  void findsBlockingEdges(String sql, String producers) throws Exception {
    CalcitePlan plan = CalcitePlan.of(Shop.plan(sql));
    assertThat(
            plan.blockingEdges().stream()
                .map(edge -> edge.from().getRelTypeName())
                .collect(Collectors.joining(" ")))
        .isEqualTo(producers);
    assertThat(plan.graph().flows()).filteredOn(Flow::blocking).hasSameSizeAs(plan.blockingEdges());
  }

  @Test
  void pricesPlansOnWhichCalcitesOwnCostsAreOfNoUse() throws Exception {
    RelNode logical = Shop.plan(REPORT);
    assertThat(
            logical
                .getCluster()
                .getPlanner()
                .getCost(logical, logical.getCluster().getMetadataQuery())
                .isInfinite())
        .isTrue();
    OperatorGraph<RelNode> graph = CalcitePlan.of(Shop.physical(logical)).graph();
    RelMetadataQuery metadata = logical.getCluster().getMetadataQuery();
    assertThat(graph.operators())
        .allMatch(node -> node.getRelTypeName().startsWith("Enumerable") && graph.costOf(node) > 0);
    assertThat(graph.operators())
        .filteredOn(Join.class::isInstance)
        .singleElement()
        .matches(join -> metadata.getNonCumulativeCost(join).getCpu() == 0);
  }

  @Test
  void aSharedNodeIsOneOperatorEvenInsideAPlanner() {
    RelNode scan = scan("stores");
    HepPlanner planner = new HepPlanner(HepProgram.builder().build());
    planner.setRoot(LogicalUnion.create(List.of(scan, scan), true));
    OperatorGraph<RelNode> graph = CalcitePlan.of(planner.getRoot()).graph();
    assertThat(graph.operators()).hasSize(2).startsWith(scan);
    assertThat(graph.edgeCost(0)).isEqualTo(2 * 100 * 108);
  }

  @Test
  void theRightOfACorrelateRunsOnceForEachLeftRow() {
    RelBuilder builder = RelBuilder.create(Shop.config());
    RelNode regions = builder.scan("regions").build();
    RelNode correlate =
        LogicalCorrelate.create(
            regions,
            builder.scan("stores").build(),
            List.of(),
            regions.getCluster().createCorrel(),
            ImmutableBitSet.of(0),
            JoinRelType.INNER);
    OperatorGraph<RelNode> graph = CalcitePlan.of(correlate).graph();
    assertThat(graph.costAt(0)).isEqualTo(10 * 140);
    assertThat(graph.costAt(1)).isEqualTo(10 * 100 * 140);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "select id from stores where id in (select id from sales) | 1",
        "select id from stores where id > all (select id from sales) | 1",
        "select (select max(n) from sales) from stores | 1",
        "select t.id from stores t join regions r on t.id = r.id and r.n in (select n from sales) | 1",
        "select id from stores where id in (select id from items where n in (select n from sales)) | 1",
        "select id from stores t where exists (select 1 from sales s where s.n = t.id) | 100",
        "select (select max(id) from sales s where s.n = t.id) from stores t | 100",
        "select id from stores where id in (select (select max(id) from sales s where s.n = r.id) from regions r) | 10",
        "select id from stores t where exists (select 1 from regions r where r.n = t.id and exists (select 1 from sales s where s.n = r.id)) | 1000"
      })
  void aSubQueryIsPricedAsOftenAsItRuns(String sql, long runs) throws Exception {
    CalcitePlan plan = CalcitePlan.of(Shop.plan(sql));
    assertThat(plan.graph().operators())
        .filteredOn(
            node -> node.getTable() != null && node.getTable().getQualifiedName().contains("sales"))
        .extracting(plan.graph()::costOf)
        .containsExactly(runs * 1_000_000 * 140);
    assertThat(plan.fallbacks()).anyMatch(text -> text.contains("has a sub-query"));
  }

  @Test
  void theOwnerOfASubQueryWaitsForItAndPaysForItsRows() throws Exception {
    CalcitePlan plan =
        CalcitePlan.of(Shop.plan("select * from stores where id in (select id from sales)"));
    assertThat(plan.blockingEdges())
        .singleElement()
        .satisfies(
            edge -> {
              assertThat(edge.cost()).isEqualTo(1_000_000 * 4);
              assertThat(plan.graph().costOf(edge.to()))
                  .isEqualTo((100 + 50) * 140 + 2 * 1_000_000 * 36);
            });
  }

  @Test
  void anUnknownRowCountFallsBackAboveTheScanToo() throws Exception {
    CalcitePlan plan = CalcitePlan.of(Shop.plan("select * from `unknown` where n = 1"));
    assertThat(plan.fallbacks())
        .filteredOn(text -> text.endsWith("no row count; took 100.0"))
        .hasSize(3);
    assertThat(plan.unit()).isEqualTo(1);
  }

  @Test
  void costsPast64BitsAreScaledAndStillCompare() throws Exception {
    CalcitePlan vast = CalcitePlan.of(scan("vast"));
    CalcitePlan squared = CalcitePlan.of(Shop.plan("select * from vast a, vast b"));
    assertThat(vast.graph().totalCost() * vast.unit()).isBetween(139.9e30, 140.1e30);
    assertThat(PlanChoice.fastest(List.of(squared, vast), 2).plan()).isSameAs(vast);
  }

  @Test
  void takesTheCallersModelAndChecksIt() throws Exception {
    record Flat(double cost) implements RelCostModel {
      @Override
      public double operatorCost(RelNode node, RowEstimates estimates) {
        return cost;
      }
    }
    RelNode plan = Shop.plan("select n from sales");
    assertThat(CalcitePlan.of(plan, new Flat(7)).graph().totalCost()).isEqualTo(14);
    assertThatThrownBy(() -> CalcitePlan.of(plan, new Flat(Double.NaN)))
        .hasMessageContaining("LogicalTableScan");
  }

  @Test
  void choosesAmongJoinOrders() throws Exception {
    RelNode written =
        Shop.rewrite(
            Shop.plan(
                "select i.name, r.name from sales s, items i, stores t, regions r where s.n = i.id and s.id = t.id and t.n = r.id and r.name = 'north'"),
            CoreRules.FILTER_INTO_JOIN);
    List<CalcitePlan> candidates =
        Stream.of(
                written,
                Shop.rewrite(written, CoreRules.JOIN_TO_MULTI_JOIN, CoreRules.MULTI_JOIN_OPTIMIZE),
                Shop.rewrite(
                    written, CoreRules.JOIN_TO_MULTI_JOIN, CoreRules.MULTI_JOIN_OPTIMIZE_BUSHY))
            .map(CalcitePlan::of)
            .toList();
    PlanChoice choice = PlanChoice.fastest(candidates, 4);
    assertThat(choice.plan().root()).isNotSameAs(written);
    assertThat((double) choice.schedule().responseTime())
        .isEqualTo(Collections.min(choice.responseTimes()))
        .isLessThan(choice.responseTimes().get(0));
    assertThatThrownBy(() -> PlanChoice.fastest(List.of(), 4))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void cpSatRunsBesideCalcite() throws Exception {
    Random random = new Random(3);
    RelCostModel small =
        new RelCostModel() {
          @Override
          public double operatorCost(RelNode node, RowEstimates estimates) {
            return 50 + random.nextInt(50);
          }

          @Override
          public double edgeCost(RelNode producer, RelNode consumer, RowEstimates estimates) {
            return 10;
          }
        };
    OperatorGraph<RelNode> graph = CalcitePlan.of(Shop.plan(REPORT), small).graph();
    Schedule<RelNode> schedule = Schedulers.cpSat().schedule(graph, 3);
    assertThat(schedule.lowerBound())
        .isEqualTo(Schedulers.exact().schedule(graph, 3).responseTime());
  }
}
