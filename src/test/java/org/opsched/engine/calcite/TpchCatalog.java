package org.opsched.engine.calcite;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql2rel.RelDecorrelator;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.Planner;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/** TPC-H in Calcite, with its keys and the row counts of scale 1. The benchmarks use it too. */
public final class TpchCatalog {
  private static final Map<String, Double> ROWS =
      Map.of(
          "region",
          5.0,
          "nation",
          25.0,
          "supplier",
          1e4,
          "customer",
          15e4,
          "part",
          2e5,
          "partsupp",
          8e5,
          "orders",
          15e5,
          "lineitem",
          6_001_215.0);
  private static final Map<String, ImmutableBitSet> LONG_KEYS =
      Map.of("partsupp", ImmutableBitSet.of(0, 1), "lineitem", ImmutableBitSet.of(0, 3));

  private TpchCatalog() {}

  private static final class Table extends AbstractTable implements ScannableTable {
    private final TpchTable<?> table;

    Table(TpchTable<?> table) {
      this.table = table;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      for (TpchColumn<?> column : table.getColumns()) {
        String name = column.getColumnName();
        switch (column.getType().getBase()) {
          case IDENTIFIER, INTEGER -> row.add(name, SqlTypeName.INTEGER);
          case DOUBLE -> row.add(name, SqlTypeName.DECIMAL, 15, 2);
          case DATE -> row.add(name, SqlTypeName.DATE);
          case VARCHAR ->
              row.add(
                  name,
                  SqlTypeName.VARCHAR,
                  column.getType().getPrecision().orElseThrow().intValue());
        }
      }
      return row.build();
    }

    @Override
    public Statistic getStatistic() {
      return Statistics.of(
          ROWS.get(table.getTableName()),
          List.of(LONG_KEYS.getOrDefault(table.getTableName(), ImmutableBitSet.of(0))));
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      return Linq4j.emptyEnumerable();
    }
  }

  /** Returns a query's text. The generator's copy of Q6 writes its numbers in Presto's way. */
  public static String sql(int query) {
    try (InputStream bytes =
        TpchTable.class.getResourceAsStream("/io/trino/tpch/queries/q" + query + ".sql")) {
      return new String(bytes.readAllBytes(), StandardCharsets.UTF_8)
          .replaceAll("decimal '(.*?)'", "$1")
          .replaceAll("(?m)^--.*", "")
          .replaceFirst(";\\s*$", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Parses and decorrelates a query, and gives its joins as written and in Calcite's heuristic
   * order.
   */
  public static List<RelNode> joinOrders(int query) throws Exception {
    SchemaPlus schema = Frameworks.createRootSchema(false);
    TpchTable.getTables().forEach(table -> schema.add(table.getTableName(), new Table(table)));
    return joinOrders(sql(query), schema);
  }

  /** Does the same for any query. */
  public static List<RelNode> joinOrders(String sql, SchemaPlus schema) throws Exception {
    FrameworkConfig config =
        Frameworks.newConfigBuilder()
            .defaultSchema(schema)
            .parserConfig(
                SqlParser.config()
                    .withCaseSensitive(false)
                    .withConformance(SqlConformanceEnum.LENIENT))
            .build();
    Planner planner = Frameworks.getPlanner(config);
    RelNode plan =
        planner.rel(planner.validate(planner.parse(sql))).project().accept(new CommonFactors());
    RelBuilder builder = RelFactories.LOGICAL_BUILDER.create(plan.getCluster(), null);
    plan =
        RelDecorrelator.decorrelateQuery(
            run(Programs.subQuery(DefaultRelMetadataProvider.INSTANCE), plan, plan.getTraitSet()),
            builder);
    RelNode written =
        rewrite(
            plan,
            CoreRules.FILTER_INTO_JOIN,
            CoreRules.FILTER_PROJECT_TRANSPOSE,
            CoreRules.JOIN_CONDITION_PUSH);
    RelNode unordered = rewrite(written, CoreRules.JOIN_TO_MULTI_JOIN);
    return Stream.of(written, rewrite(unordered, CoreRules.MULTI_JOIN_OPTIMIZE))
        .map(new RelFieldTrimmer(null, builder)::trim)
        .toList();
  }

  /** Finds the equality that every branch of a disjunction has, so that a join can hash on it. */
  private static final class CommonFactors extends RelHomogeneousShuttle {
    @Override
    public RelNode visit(RelNode other) {
      RelNode node = super.visit(other);
      return node instanceof Filter filter
          ? filter.copy(
              filter.getTraitSet(),
              filter.getInput(),
              RexUtil.flatten(
                  node.getCluster().getRexBuilder(),
                  RexUtil.pullFactors(node.getCluster().getRexBuilder(), filter.getCondition())))
          : node;
    }
  }

  private static RelNode rewrite(RelNode plan, RelOptRule... rules) {
    HepPlanner rewriter =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.BOTTOM_UP)
                .addRuleCollection(List.of(rules))
                .build());
    rewriter.setRoot(plan);
    return rewriter.findBestExp();
  }

  /** Implements a join order with Calcite's own operators. */
  public static RelNode physical(RelNode plan) {
    return run(
        Programs.ofRules(EnumerableRules.ENUMERABLE_RULES),
        plan,
        plan.getTraitSet().replace(EnumerableConvention.INSTANCE));
  }

  private static RelNode run(Program program, RelNode plan, RelTraitSet traits) {
    return program.run(plan.getCluster().getPlanner(), plan, traits, List.of(), List.of());
  }
}
