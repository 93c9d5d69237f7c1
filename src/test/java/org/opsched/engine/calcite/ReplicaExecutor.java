package org.opsched.engine.calcite;

import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.DataContexts;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableInterpretable;
import org.apache.calcite.adapter.enumerable.EnumerableRel;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.jdbc.CalciteConnection;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptTable;
import org.apache.calcite.plan.volcano.AbstractConverter;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.SortExchange;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalTableScan;
import org.apache.calcite.rel.metadata.DefaultRelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.runtime.Bindable;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.tools.Programs;

/**
 * Runs a plan as the contract of {@link ParallelPlan} says: each replica of each stage by itself,
 * on Calcite's runtime. It knows only the nodes and their degrees. The benchmarks use it too.
 */
public final class ReplicaExecutor {
  private static final AtomicInteger FEEDS = new AtomicInteger();
  private static final ThreadLocal<Integer> REPLICA = new ThreadLocal<>();

  private final SchemaPlus schema;
  private final DataContext context;
  private final Map<List<String>, List<Object[]>> contents = new HashMap<>();

  /** Takes the root schema of the plans. Its tables must be scannable. */
  public ReplicaExecutor(SchemaPlus schema) {
    this.schema = schema;
    try (Connection connection = DriverManager.getConnection("jdbc:calcite:")) {
      context = DataContexts.of(connection.unwrap(CalciteConnection.class), schema);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  /** A table that gives each replica its own rows. */
  private static final class Feed extends AbstractTable implements ScannableTable {
    private final RelDataType type;
    List<List<Object[]>> rows = List.of();

    Feed(RelDataType type) {
      this.type = type;
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      return type;
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      return Linq4j.asEnumerable(rows.get(REPLICA.get()));
    }
  }

  /** The compiled nodes between exchanges. */
  public final class Stage {
    public final RelNode top;

    /** The processor time of each replica in the last run, in nanoseconds. */
    public final long[] cpu;

    /** The rows that it gave in the last run. */
    public long rows;

    private final Map<Exchange, Stage> inputs = new LinkedHashMap<>();
    private final Map<Exchange, Feed> feeds = new HashMap<>();
    private final Bindable<?> code;

    private Stage(RelNode top, ToIntFunction<RelNode> degreeOf) {
      this.top = top;
      cpu = new long[degreeOf.applyAsInt(top)];
      code = compiled(cut(top, degreeOf));
    }

    private RelNode cut(RelNode node, ToIntFunction<RelNode> degreeOf) {
      if (degreeOf.applyAsInt(node) != cpu.length) {
        throw new IllegalStateException("the degree changes without an exchange at " + node);
      }
      if (node instanceof Exchange exchange) {
        inputs.computeIfAbsent(exchange, unused -> new Stage(exchange.getInput(), degreeOf));
        return scanOf(feeds.computeIfAbsent(exchange, unused -> new Feed(node.getRowType())), node);
      }
      if (node instanceof TableScan && cpu.length > 1) {
        Feed feed = new Feed(node.getRowType());
        feed.rows = sharesOf(node.getTable(), cpu.length);
        return scanOf(feed, node);
      }
      List<RelNode> cut = node.getInputs().stream().map(input -> cut(input, degreeOf)).toList();
      return cut.equals(node.getInputs()) ? node : node.copy(node.getTraitSet(), cut);
    }

    /** Lists this stage and all below it. */
    public List<Stage> all() {
      return Stream.concat(
              inputs.values().stream().flatMap(input -> input.all().stream()), Stream.of(this))
          .toList();
    }

    /** Runs the plan, with each stage's replicas on the common pool if {@code atOnce}. */
    public List<Object[]> run(boolean atOnce) {
      return deliver(RelDistributions.SINGLETON, null, 1, atOnce).get(0);
    }

    private List<List<Object[]>> deliver(
        RelDistribution how, Comparator<Object[]> order, int readers, boolean atOnce) {
      inputs.forEach(
          (exchange, input) ->
              feeds.get(exchange).rows =
                  input.deliver(
                      exchange.getDistribution(),
                      exchange instanceof SortExchange merge ? orderOf(merge.getCollation()) : null,
                      cpu.length,
                      atOnce));
      IntStream replicas = IntStream.range(0, cpu.length);
      List<List<List<Object[]>>> sent =
          (atOnce ? replicas.parallel() : replicas)
              .mapToObj(replica -> runReplica(replica, how, readers))
              .toList();
      feeds.values().forEach(feed -> feed.rows = List.of());
      List<List<Object[]>> received = new ArrayList<>();
      for (int reader = 0; reader < readers; reader++) {
        List<Object[]> own = new ArrayList<>();
        // The last sender comes first, so that no order survives by luck.
        for (int sender = sent.size() - 1; sender >= 0; sender--) {
          own.addAll(sent.get(sender).get(reader));
        }
        if (order != null) {
          own.sort(order);
        }
        received.add(own);
      }
      rows = received.stream().limit(copies(how) ? 1 : readers).mapToLong(List::size).sum();
      return received;
    }

    private List<List<Object[]>> runReplica(int replica, RelDistribution how, int readers) {
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      REPLICA.set(replica);
      boolean bare = top.getRowType().getFieldCount() == 1;
      List<List<Object[]>> sent =
          divided(
              code.bind(context)
                  .select(
                      row -> bare && !(row instanceof Object[]) ? new Object[] {row} : cells(row)),
              how,
              readers);
      cpu[replica] = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start;
      return sent;
    }
  }

  private static Object[] cells(Object row) {
    return row instanceof List<?> list ? list.toArray() : (Object[]) row;
  }

  public Stage compile(RelNode root, ToIntFunction<RelNode> degreeOf) {
    return new Stage(root, degreeOf);
  }

  private static boolean copies(RelDistribution how) {
    return how.getType() == RelDistribution.Type.BROADCAST_DISTRIBUTED;
  }

  private static List<List<Object[]>> divided(
      Iterable<Object[]> rows, RelDistribution how, int readers) {
    if (how.getType() == RelDistribution.Type.SINGLETON && readers > 1) {
      throw new IllegalStateException("a gather has " + readers + " readers");
    }
    List<List<Object[]>> parts =
        Stream.<List<Object[]>>generate(ArrayList::new).limit(readers).toList();
    int[] keys = how.getKeys().stream().mapToInt(key -> key).toArray();
    int count = 0;
    for (Object[] row : rows) {
      if (copies(how)) {
        parts.forEach(part -> part.add(row.clone()));
      } else {
        int hash = keys.length == 0 ? count++ : 0;
        for (int key : keys) {
          hash =
              0x9E3779B1
                  * (hash
                      + Objects.hashCode(
                          row[key] instanceof BigDecimal number ? number.doubleValue() : row[key]));
          hash ^= hash >>> 15;
        }
        parts.get(Math.floorMod(hash, readers)).add(row.clone());
      }
    }
    return parts;
  }

  private List<List<Object[]>> sharesOf(RelOptTable table, int degree) {
    List<Object[]> rows =
        contents.computeIfAbsent(
            table.getQualifiedName(),
            unused -> table.unwrap(ScannableTable.class).scan(context).toList());
    RelDistribution declared = table.getDistribution();
    return declared != null && declared.getType() != RelDistribution.Type.ANY
        ? divided(rows, declared, degree)
        : IntStream.range(0, degree)
            .mapToObj(
                at ->
                    rows.subList(
                        (int) ((long) rows.size() * at / degree),
                        (int) (rows.size() * (at + 1L) / degree)))
            .toList();
  }

  @SuppressWarnings("unchecked")
  private static Comparator<Object[]> orderOf(RelCollation collation) {
    Comparator<Object[]> order = Comparator.comparingInt(row -> row.length);
    for (RelFieldCollation field : collation.getFieldCollations()) {
      Comparator<Comparable<Object>> values =
          field.direction.isDescending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
      order =
          order.thenComparing(
              row -> (Comparable<Object>) row[field.getFieldIndex()],
              field.nullDirection == RelFieldCollation.NullDirection.FIRST
                  ? Comparator.nullsFirst(values)
                  : Comparator.nullsLast(values));
    }
    return order;
  }

  private RelNode scanOf(Feed feed, RelNode like) {
    String name = "feed" + FEEDS.incrementAndGet();
    schema.add(name, feed);
    RelOptTable table =
        new CalciteCatalogReader(
                CalciteSchema.from(schema),
                List.of(),
                like.getCluster().getTypeFactory(),
                CalciteConnectionConfig.DEFAULT)
            .getTable(List.of(name));
    return LogicalTableScan.create(like.getCluster(), table, List.of());
  }

  /** Implements each node as it stands: no join is reordered, and nothing is decorrelated. */
  private static Bindable<?> compiled(RelNode stage) {
    RelNode physical = stage;
    if (!(stage instanceof EnumerableRel)) {
      List<RelOptRule> rules = new ArrayList<>(EnumerableRules.ENUMERABLE_RULES);
      rules.removeAll(
          List.of(
              EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE,
              EnumerableRules.ENUMERABLE_MERGE_UNION_RULE));
      rules.add(AbstractConverter.ExpandConversionRule.INSTANCE);
      physical =
          Programs.sequence(
                  Programs.subQuery(DefaultRelMetadataProvider.INSTANCE),
                  Programs.hep(
                      List.of(
                          CoreRules.AGGREGATE_REDUCE_FUNCTIONS,
                          CoreRules.AGGREGATE_EXPAND_WITHIN_DISTINCT,
                          CoreRules.AGGREGATE_EXPAND_DISTINCT_AGGREGATES,
                          CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW,
                          CoreRules.CALC_TO_WINDOW,
                          CoreRules.SAMPLE_TO_FILTER),
                      true,
                      DefaultRelMetadataProvider.INSTANCE),
                  Programs.ofRules(rules),
                  Programs.calc(DefaultRelMetadataProvider.INSTANCE))
              .run(
                  stage.getCluster().getPlanner(),
                  stage,
                  stage.getTraitSet().replace(EnumerableConvention.INSTANCE).simplify(),
                  List.of(),
                  List.of());
    }
    return EnumerableInterpretable.toBindable(
        new HashMap<>(), null, (EnumerableRel) physical, EnumerableRel.Prefer.ARRAY);
  }
}
