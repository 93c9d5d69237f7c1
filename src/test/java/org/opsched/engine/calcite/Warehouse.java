package org.opsched.engine.calcite;

import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Tables f, g and d, with the columns id, k, j and v. They claim 10^8, 5·10^7 and 1,000 rows, so
 * that splitting pays, and hold a few. The key is id.
 */
final class Warehouse {
  final SchemaPlus schema = Frameworks.createRootSchema(false);
  final ReplicaExecutor executor = new ReplicaExecutor(schema);

  /** The tables are hashed on id, and no value is null. A further one is sorted by id. */
  Warehouse() {
    Random random = new Random(1);
    RelDistribution byId = RelDistributions.hash(List.of(0));
    add("f", 1e8, byId, rows(300, random, 0, 0));
    add("g", 5e7, byId, rows(120, random, 0, 0));
    add("d", 1e3, byId, rows(20, random, 0, 0));
    List<Object[]> sorted =
        IntStream.range(0, 12).mapToObj(id -> new Object[] {id, id / 6, id % 2, id}).toList();
    schema.add(
        "sorted", new Table(1e7, RelDistributions.ANY, sorted, List.of(RelCollations.of(0))));
  }

  /** The tables claim any size, lie in any way, and have nulls and skew. Some are empty. */
  Warehouse(Random random) {
    List<RelDistribution> ways =
        List.of(
            RelDistributions.ANY,
            RelDistributions.SINGLETON,
            RelDistributions.BROADCAST_DISTRIBUTED,
            RelDistributions.hash(List.of(0)),
            RelDistributions.hash(List.of(1)),
            RelDistributions.hash(List.of(1)),
            RelDistributions.hash(List.of(1, 2)));
    for (String name : List.of("f", "g", "d")) {
      add(
          name,
          Math.pow(10, 2 + random.nextInt(8)),
          ways.get(random.nextInt(ways.size())),
          rows(
              random.nextInt(8) == 0 ? 0 : 1 + random.nextInt(30),
              random,
              0.2,
              random.nextDouble()));
    }
  }

  private static List<Object[]> rows(int count, Random random, double nulls, double skew) {
    IntFunction<Integer> value =
        most ->
            random.nextDouble() < nulls
                ? null
                : (Integer) (random.nextDouble() < skew / 2 ? 1 : random.nextInt(most));
    return IntStream.range(0, count)
        .mapToObj(
            id ->
                new Object[] {
                  id, value.apply(nulls > 0 ? 8 : 25), value.apply(5), value.apply(1000)
                })
        .toList();
  }

  private void add(String name, double claimed, RelDistribution distribution, List<Object[]> rows) {
    schema.add(name, new Table(claimed, distribution, rows, List.of()));
  }

  RelNode plan(String sql) throws Exception {
    return Shop.plan(sql, Shop.config(schema));
  }

  private static final class Table extends AbstractTable implements ScannableTable {
    private final double claimed;
    private final RelDistribution distribution;
    private final List<Object[]> rows;

    private final List<RelCollation> orders;

    Table(
        double claimed,
        RelDistribution distribution,
        List<Object[]> rows,
        List<RelCollation> orders) {
      this.orders = orders;
      this.claimed = claimed;
      this.distribution = distribution;
      this.rows = rows;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder().add("id", SqlTypeName.INTEGER);
      List.of("k", "j", "v").forEach(name -> row.add(name, SqlTypeName.INTEGER).nullable(true));
      return row.build();
    }

    @Override
    public Statistic getStatistic() {
      return new Statistic() {
        @Override
        public Double getRowCount() {
          return claimed;
        }

        @Override
        public boolean isKey(ImmutableBitSet columns) {
          return columns.get(0);
        }

        @Override
        public List<ImmutableBitSet> getKeys() {
          return List.of(ImmutableBitSet.of(0));
        }

        @Override
        public List<RelCollation> getCollations() {
          return orders;
        }

        @Override
        public RelDistribution getDistribution() {
          return distribution;
        }
      };
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(rows);
    }
  }
}
