package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.EnumerableBatchNestedLoopJoinRule;
import org.apache.calcite.adapter.enumerable.EnumerableCorrelate;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Enumerator;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.graph.OperatorGraph;

/** Runs plans in Calcite's generated code, and holds what we assume of it to what it does. */
public class RuntimeTest {
  private static final int ROWS = 20;
  private static final AtomicInteger CALLS = new AtomicInteger();

  private final Map<String, Counted> tables = Map.of("a", new Counted(), "b", new Counted());
  private final SchemaPlus schema = Frameworks.createRootSchema(false);

  RuntimeTest() {
    tables.forEach(schema::add);
    schema.add("costly", ScalarFunctionImpl.create(RuntimeTest.class, "costly"));
  }

  public static int costly(int value) {
    CALLS.incrementAndGet();
    return value;
  }

  /** The column o, of type ANY, holds a number where k is 'number'. Only maybe is nullable. */
  private static final class Counted extends AbstractTable implements ScannableTable {
    int rowsRead;

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return types
          .builder()
          .add("id", SqlTypeName.INTEGER)
          .add("k", SqlTypeName.VARCHAR)
          .add("o", SqlTypeName.ANY)
          .add("maybe", SqlTypeName.INTEGER)
          .nullable(true)
          .build();
    }

    @Override
    public Statistic getStatistic() {
      return Statistics.of(ROWS, List.of());
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(IntStream.range(0, ROWS).boxed().toList())
          .where(id -> ++rowsRead > 0)
          .select(
              id ->
                  id % 2 == 0
                      ? new Object[] {id, "number", id, id}
                      : new Object[] {id, "text", "x", id});
    }
  }

  private RelNode logical(String sql) throws Exception {
    return Shop.plan(sql, Shop.config(schema));
  }

  private Enumerator<?> start(RelNode physical) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:calcite:")) {
      Bindable<?> code =
          EnumerableInterpretable.toBindable(
              new HashMap<>(), null, (EnumerableRel) physical, EnumerableRel.Prefer.ARRAY);
      return code.bind(DataContexts.of(connection.unwrap(CalciteConnection.class), schema))
          .enumerator();
    }
  }

  private List<Object> run(RelNode logical) throws Exception {
    List<Object> result = new ArrayList<>();
    try (Enumerator<?> rows = start(Shop.physical(logical))) {
      while (rows.moveNext()) {
        result.add(rows.current());
      }
    }
    return result;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NestedLoopJoin | select a.id, b.id from a join b on a.id <= b.id
      NestedLoopJoin | select a.id, b.id from a left join b on a.id <= b.id
      NestedLoopJoin | select a.id, b.id from a right join b on a.id <= b.id
      NestedLoopJoin | select a.id, b.id from a full join b on a.id <= b.id
      Aggregate | select a.id, c from a left join (select k, count(*) c from b group by k) on a.id <= c
      Sort | select a.id, c from a left join (select id c from b order by id desc limit 99) on a.id <= c
      Window | select a.id, c from a left join (select rank() over (order by id) c from b) on a.id <= c
      Union | select a.id, c from a left join (select id c from b union values 77) on a.id <= c
      Minus | select a.id, c from a left join (select id c from b except values 77) on a.id <= c
      HashJoin | select a.id, b.k from a left join b on a.id = b.id
      AsofJoin | select a.id, b.id from a asof join b match_condition a.id <= b.id on a.k = b.k
      Union | select id from a union select id from b
      Union | select id from a union all select id from b
      Intersect | select id from a intersect all select id from b
      Collect | select array(select id from a)
      """)
  void blockingAndRerunsAreThoseOfTheRuntime(String operator, String sql) throws Exception {
    RelNode logical = logical(sql);
    logical.getCluster().getPlanner().removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    logical.getCluster().getPlanner().removeRule(CoreRules.JOIN_COMMUTE);
    assertRunsAsPriced(Shop.physical(logical), operator);
  }

  @Test
  void aCorrelateRestartsEvenAnAggregate() throws Exception {
    RelNode left = Shop.physical(logical("select id from a"));
    RelNode right = Shop.physical(logical("select k, count(*) from b group by k"));
    RelNode correlate =
        EnumerableCorrelate.create(
            left,
            right,
            left.getCluster().createCorrel(),
            ImmutableBitSet.of(0),
            JoinRelType.INNER);
    assertRunsAsPriced(correlate, "Correlate");
  }

  @Test
  void aBatchedNestedLoopRunsItsRightOncePerBatch() throws Exception {
    RelNode logical = logical("select a.id, b.id from a left join b on a.id <= b.id");
    RelOptPlanner planner = logical.getCluster().getPlanner();
    planner.removeRule(EnumerableRules.ENUMERABLE_JOIN_RULE);
    planner.addRule(EnumerableBatchNestedLoopJoinRule.Config.DEFAULT.withBatchSize(8).toRule());
    assertRunsAsPriced(Shop.physical(logical), "BatchNestedLoopJoin");
  }

  private void assertRunsAsPriced(RelNode physical, String operator) throws Exception {
    String text = RelOptUtil.toString(physical);
    assertThat(text).contains("Enumerable" + operator);
    RelCostModel countsRuns =
        new RelCostModel() {
          @Override
          public double operatorCost(RelNode node, RowEstimates estimates) {
            return 1;
          }
        };
    CalcitePlan plan = CalcitePlan.of(physical, countsRuns);
    List<RelNode> scans =
        plan.graph().operators().stream().filter(node -> node.getTable() != null).toList();
    assertThat(scans).isNotEmpty();
    try (Enumerator<?> rows = start(physical)) {
      assertThat(rows.moveNext()).isTrue();
      for (RelNode scan : scans) {
        assertThat(isBehindABlock(scan, plan, countsRuns))
            .as("%s in %s", scan, text)
            .isEqualTo(table(scan).rowsRead >= ROWS);
      }
      while (rows.moveNext()) {}
    }
    for (RelNode scan : scans) {
      assertThat(plan.graph().costOf(scan) * ROWS)
          .as("%s in %s", scan, text)
          .isEqualTo(table(scan).rowsRead);
    }
  }

  private Counted table(RelNode scan) {
    return tables.get(scan.getTable().getQualifiedName().get(0));
  }

  private static boolean isBehindABlock(RelNode node, CalcitePlan plan, RelCostModel model) {
    for (OperatorGraph.Edge<RelNode> edge : plan.graph().edges()) {
      if (edge.from() == node) {
        return model.blocks(edge.to(), edge.to().getInputs().indexOf(node))
            || isBehindABlock(edge.to(), plan, model);
      }
    }
    return false;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k like 'nu%' and o > 0",
        "k like 'nu%' and id >= o and id > 1",
        "k like 'nu%' and o between 1 and 99",
        "k like 'nu%' and (o > 3 or id = 2)",
        "k like 'te%' and k like '%t' and char_length(o) = 1"
      })
  void aValueOfTypeAnyStaysBehindItsGuard(String where) throws Exception {
    String sql = "select id from a where " + where;
    assertThat(run(Shop.rewrite(logical(sql), FilterOrderRule.standard())))
        .isNotEmpty()
        .isEqualTo(run(logical(sql)));
  }

  @Test
  void movingAConjunctLastSavesCallsUnlessItIsNullable() throws Exception {
    FilterOrderRule rule = FilterOrderRule.standard();
    assertThat(calls("costly(id) > 0 and k = 'text'")).isEqualTo(ROWS);
    assertThat(calls("costly(id) > 0 and k = 'text'", rule)).isEqualTo(ROWS / 2);
    assertThat(calls("costly(id) > maybe and k = 'text'", rule)).isEqualTo(ROWS);
    assertThat(calls("case when k = 'text' then costly(id) > maybe else false end", rule))
        .isEqualTo(ROWS / 2);
  }

  private int calls(String where, FilterOrderRule... rules) throws Exception {
    CALLS.set(0);
    run(Shop.rewrite(logical("select id from a where " + where), rules));
    return CALLS.get();
  }
}
