package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.SingleRel;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.SortExchange;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalExchange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.graph.Cluster;
import org.opsched.graph.Processor;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.replication.Fragment;
import org.opsched.solver.replication.Replication;

/** What a parallel plan chooses. {@link ExecutionTest} checks its rows. */
class ParalleliserTest {
  private static final String STAR =
      "select d.j, sum(f.v) from f join d on f.k = d.k join g on f.j = g.id group by d.j";

  private final Warehouse warehouse = new Warehouse();

  private ParallelPlan plan(String sql, Paralleliser options) throws Exception {
    return options.plan(warehouse.plan(sql));
  }

  private static <T> List<T> all(Class<T> kind, ParallelPlan plan) {
    return CalcitePlan.inputsFirst(plan.toRel(), CalcitePlan::inputs).stream()
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }

  private static String exchanges(ParallelPlan plan) {
    return all(Exchange.class, plan).stream()
        .map(
            exchange ->
                exchange.getDistribution() + (exchange instanceof SortExchange ? " merged" : ""))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          select f.id, count(*) from f join g on f.id = g.id group by f.id | single
          select f.id from f join g on f.k = g.id | hash[1] single
          select f.id from f join d on f.k = d.id | broadcast single
          select k, avg(v) from f group by k | hash[0] single
          select sum(v) over (partition by k) from f | hash[1] single
          select id from f order by v limit 5 | single merged
          select * from d | ''
          """)
  void movesRowsOnlyWhereTheyMustMeet(String sql, String expected) throws Exception {
    assertThat(exchanges(plan(sql, Paralleliser.on(16)))).isEqualTo(expected);
  }

  @Test
  void theCallersOwnExchangeIsNotRepeated() throws Exception {
    RelNode grouped = warehouse.plan("select k, count(distinct v), sum(j) from f group by k");
    RelNode own = LogicalExchange.create(grouped.getInput(0), RelDistributions.hash(List.of(0)));
    assertThat(
            exchanges(Paralleliser.on(8).plan(grouped.copy(grouped.getTraitSet(), List.of(own)))))
        .isEqualTo("hash[0] single");
  }

  @Test
  void anUnknownKindHasOneReplica() throws Exception {
    RelNode scan = warehouse.plan("select * from f").getInput(0);
    class Own extends SingleRel {
      Own(RelNode input) {
        super(input.getCluster(), input.getTraitSet(), input);
      }

      @Override
      public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
        return new Own(inputs.get(0));
      }
    }
    ParallelPlan plan = Paralleliser.on(8).plan(new Own(scan));
    assertThat(all(Own.class, plan)).singleElement().matches(node -> plan.degreeOf(node) == 1);
    RelNode own = new Own(scan);
    assertThat(CalcitePlan.of(own).parallelism().isSerial(own)).isTrue();
  }

  @Test
  void lotsAreDrawnOnce() throws Exception {
    ParallelPlan plan =
        plan(
            "select k, j, sum(r) from (select k, j, rand() r from f) group by grouping sets ((k), (j))",
            Paralleliser.on(64));
    assertThat(all(TableScan.class, plan)).hasSize(1);
  }

  @Test
  void aBroadcastTableMustFitEachWorker() throws Exception {
    String sql = "select f.id, d.v from f join d on f.k = d.id";
    IntFunction<Paralleliser> with =
        bytes ->
            Paralleliser.on(
                Cluster.builder().add(8, Processor.standard().withMemory(bytes)).build());
    assertThat(exchanges(plan(sql, with.apply(20_000)))).contains("broadcast");
    ParallelPlan tight = plan(sql, with.apply(5_000));
    assertThat(exchanges(tight)).doesNotContain("broadcast");
    assertThat(tight.stages()).allMatch(stage -> stage.memory() <= 5_000);
    assertThatThrownBy(() -> plan(sql, with.apply(10))).isInstanceOf(NoSolutionException.class);
  }

  @Test
  void scansRunWhereThePartitionsAreAndABusyWorkerGetsLess() throws Exception {
    ParallelPlan plan =
        plan(
            STAR,
            Paralleliser.on(4).withPartitions(List.of("g"), List.of(3, 3, 1)).withLoad(0, 0.75));
    Function<String, List<Integer>> workers =
        table ->
            all(TableScan.class, plan).stream()
                .filter(scan -> scan.getTable().getQualifiedName().equals(List.of(table)))
                .map(scan -> plan.stageOf(scan).workers())
                .findFirst()
                .orElseThrow();
    assertThat(workers.apply("g")).containsExactly(3, 3, 1);
    assertThat(Collections.frequency(workers.apply("f"), 1))
        .isEqualTo(4 * Collections.frequency(workers.apply("f"), 0));
  }

  @Test
  void trueRowsChangeWhatIsLeft() throws Exception {
    ParallelPlan first =
        plan(
            "select f.v from f join (select * from g where v > 5) x on f.k = x.j",
            Paralleliser.on(16));
    ParallelPlan.Stage filtered = first.stageOf(all(Filter.class, first).get(0));
    ParallelPlan rest = first.replan(Map.of(filtered, 10L));
    assertThat(exchanges(first)).doesNotContain("broadcast");
    assertThat(exchanges(rest)).isEqualTo("broadcast single");
    assertThat(rest.stageOf(filtered.top()).isFinished()).isTrue();
  }

  @Test
  void aFitFindsTheUnitOfTheMeasurements() throws Exception {
    ParallelPlan plan = plan(STAR, Paralleliser.on(8).withStartUpCost(0));
    Map<ParallelPlan.Stage, Double> measured =
        plan.stages().stream()
            .collect(
                Collectors.toMap(stage -> stage, stage -> stage.time() * stage.degree() / 1e6));
    assertThat(plan(STAR, Paralleliser.on(8).fittedTo(measured)).time())
        .isCloseTo(plan.time() / 1e6, withinPercentage(30));
  }

  @Property(tries = 25, seed = "5", shrinking = net.jqwik.api.ShrinkingMode.OFF)
  void furtherWorkersNeverSlowAPlan(@ForAll long seed) throws Exception {
    Random random = new Random(seed);
    RelNode root = new Warehouse(random).plan(new RandomSql(random).query(3));
    int workers = 1 + random.nextInt(1 << random.nextInt(11));
    double time = Paralleliser.on(workers).plan(root).time() * (1 + 1e-9);
    assertThat(Paralleliser.on(workers + 1 + random.nextInt(workers)).plan(root).time())
        .isLessThanOrEqualTo(time);
    Cluster mixed =
        Cluster.builder()
            .add(1 + random.nextInt(8), Processor.standard().withSpeed(0.25))
            .add(workers, Processor.standard())
            .build();
    assertThat(Paralleliser.on(mixed).plan(root).time()).isLessThanOrEqualTo(time);
  }

  @Test
  void withoutTimeThePlanIsStillParallel() throws Exception {
    ParallelPlan plan = plan(STAR, Paralleliser.on(512).withTimeCap(Duration.ZERO));
    assertThat(all(Join.class, plan)).allMatch(join -> plan.degreeOf(join) > 100);
  }

  @Test
  void paralleliseTakesTheSameDegreesInAnyUnit() throws Exception {
    RelCostModel seconds =
        new RelCostModel() {
          @Override
          public double operatorCost(RelNode node, RowEstimates estimates) {
            return RelCostModel.standard().operatorCost(node, estimates) / 1e12;
          }

          @Override
          public double edgeCost(RelNode producer, RelNode consumer, RowEstimates estimates) {
            return RelCostModel.standard().edgeCost(producer, consumer, estimates) / 1e12;
          }
        };
    RelNode root = warehouse.plan(STAR);
    int widest =
        Paralleliser.on(1000).plan(root).stages().stream()
            .mapToInt(ParallelPlan.Stage::degree)
            .max()
            .orElseThrow();
    CalcitePlan plan = CalcitePlan.of(root, seconds);
    Replication<RelNode> run = plan.parallelise(1000);
    assertThat(widest).isGreaterThan(100);
    assertThat(run.fragments().stream().mapToInt(Fragment::degree).max()).hasValue(widest);
    assertThat(run.value()).isBetween(1L, plan.graph().totalCost() / 50);
  }

  @Test
  void aChoiceTakesTheOptions() throws Exception {
    List<CalcitePlan> candidates =
        List.of(
            CalcitePlan.of(warehouse.plan("select v from f")),
            CalcitePlan.of(warehouse.plan("select v from g")));
    PlanChoice choice =
        PlanChoice.fastestRun(
            candidates, Paralleliser.on(16).withPartitions(List.of("g"), List.of(0)));
    assertThat(choice.plan()).isSameAs(candidates.get(0));
    assertThat(choice.parallelPlan().orElseThrow().time()).isEqualTo(choice.responseTimes().get(0));
  }

  @Test
  void explainsAndDrawsItself() throws Exception {
    ParallelPlan plan = plan("select 'a\"<b>\\' from f", Paralleliser.on(4));
    assertThat(plan.explain()).contains("-- Stage 0: degree 4", "  LogicalTableScan(table=[[f]])");
    assertThat(plan.toDot()).contains("subgraph cluster_1", "a\\\"<b>\\\\");
  }
}
