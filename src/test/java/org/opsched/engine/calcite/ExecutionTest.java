package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.TableScan;
import org.jgrapht.alg.cycle.CycleDetector;
import org.jgrapht.graph.DirectedPseudograph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.solver.replication.Replication;

/** Parallel plans, run replica by replica, give the rows of a serial run. */
class ExecutionTest {
  static List<String> queries() throws IOException {
    return Files.readAllLines(Path.of("src/test/resources/calcite/queries.sql")).stream()
        .map(line -> line.replace(";", ""))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void everyKindOfOperator(String sql) throws Exception {
    Warehouse warehouse = new Warehouse();
    // Calcite cannot run these, or gives other rows each time.
    if (sql.matches(
        ".*(percentile|within distinct|match_recognize|recursive|tablesample|session).*")) {
      ParallelPlan plan = Paralleliser.on(8).plan(warehouse.plan(sql));
      assertThat(CalcitePlan.inputsFirst(plan.toRel(), CalcitePlan::inputs))
          .filteredOn(
              node ->
                  !(node instanceof TableScan
                      || node instanceof Project
                      || node instanceof Join
                      || node instanceof Exchange))
          .isNotEmpty()
          .allMatch(
              node ->
                  plan.degreeOf(node) == 1
                      || (node instanceof Aggregate whole
                          && whole.getGroupCount() > 0
                          && whole.getInput() instanceof Exchange));
      return;
    }
    check(warehouse, warehouse.plan(sql), Paralleliser.on(8), sql);
    check(warehouse, Shop.physical(warehouse.plan(sql)), Paralleliser.on(5), sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from sorted order by id limit 3",
        "select id, (select s.id from sorted s where s.j = d.j order by s.id limit 1) from d"
      })
  void anOrderThatATableDeclaresIsKept(String sql) throws Exception {
    Warehouse warehouse = new Warehouse();
    check(warehouse, warehouse.plan(sql), Paralleliser.on(4), sql);
    check(warehouse, Shop.physical(warehouse.plan(sql)), Paralleliser.on(4), sql);
  }

  @Test
  void aSeededGeneratorHasOneReplica() throws Exception {
    ParallelPlan plan = Paralleliser.on(4).plan(new Warehouse().plan("select id, rand(42) from f"));
    assertThat(CalcitePlan.inputsFirst(plan.toRel(), CalcitePlan::inputs))
        .filteredOn(Project.class::isInstance)
        .extracting(plan::degreeOf)
        .containsOnly(1);
  }

  @Property(tries = 60, seed = "26", shrinking = net.jqwik.api.ShrinkingMode.OFF)
  void randomQueries(@ForAll long seed) throws Exception {
    random(seed);
  }

  static void random(long seed) throws Exception {
    Random random = new Random(seed);
    Warehouse warehouse = new Warehouse(random);
    RandomSql generator = new RandomSql(random);
    String sql = generator.query(1 + random.nextInt(3));
    sql =
        random.nextInt(4) == 0 ? "select * from (" + sql + ") order by " + generator.order() : sql;
    Paralleliser options =
        Paralleliser.on(2 + random.nextInt(6)).withStartUpCost(random.nextBoolean() ? 0 : 1e5);
    options =
        random.nextInt(4) == 0 ? options.withPartitions(List.of("f"), List.of(1, 0, 1)) : options;
    options = random.nextInt(4) == 0 ? options.withLoad(0, 0.7) : options;
    options = random.nextInt(8) == 0 ? options.withTimeCap(Duration.ZERO) : options;
    RelNode logical = warehouse.plan(sql);
    check(warehouse, random.nextInt(3) == 0 ? Shop.physical(logical) : logical, options, sql);
  }

  private static void check(Warehouse warehouse, RelNode root, Paralleliser options, String sql) {
    ParallelPlan plan = options.plan(root);
    assertThat(plan.degreeOf(plan.toRel())).isEqualTo(1);
    assertThat(plan.toRel().getRowType()).isEqualTo(root.getRowType());
    plan.stages()
        .forEach(
            stage -> assertThat(stage.inputs()).allMatch(input -> input.phase() < stage.phase()));
    assertNoCycle(CalcitePlan.of(root).parallelise(4));
    List<String> serial = rows(warehouse.executor.compile(root, node -> 1), sql);
    ReplicaExecutor.Stage run = warehouse.executor.compile(plan.toRel(), plan::degreeOf);
    assertThat(rows(run, sql)).as(() -> sql + "\n" + plan).isEqualTo(serial);

    ReplicaExecutor.Stage first = run.all().get(run.all().size() / 2);
    ParallelPlan rest = plan.replan(Map.of(plan.stageOf(first.top), first.rows));
    assertThat(rows(warehouse.executor.compile(rest.toRel(), rest::degreeOf), sql))
        .as(() -> sql + "\n" + rest)
        .isEqualTo(serial);
  }

  /**
   * Sorts the rows unless the query does. Of a query that draws lots, only the first columns count.
   */
  private static List<String> rows(ReplicaExecutor.Stage plan, String sql) {
    Stream<String> rows =
        plan.run(false).stream()
            .map(
                row ->
                    Stream.of(row)
                        .filter(cell -> !(sql.contains("rand()") && cell instanceof Double)))
            .map(
                row ->
                    row.map(
                            cell ->
                                cell instanceof List<?> list
                                    ? list.stream().sorted().toList()
                                    : cell)
                        .toList()
                        .toString());
    return (sql.matches(".* order by [^()]*") ? rows : rows.sorted()).toList();
  }

  private static void assertNoCycle(Replication<RelNode> run) {
    var waits = new DirectedPseudograph<Integer, Object>(null, Object::new, false);
    IntStream.range(0, run.fragments().size()).forEach(waits::addVertex);
    run.transfers()
        .forEach(transfer -> waits.addEdge(transfer.fromFragment(), transfer.toFragment()));
    assertThat(new CycleDetector<>(waits).findCycles()).isEmpty();
  }
}
