package org.opsched.benchmarks;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.column.ColumnType;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.DataContext;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.Linq4j;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.schema.ScannableTable;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.util.ImmutableBitSet;

/** TPC-H's and TPC-DS's tables in memory, for Calcite, with their row counts and keys. */
final class TpcTables {
  /** A scan fails after this, in {@link System#nanoTime}, which ends a plan that runs away. */
  static volatile long deadline = Long.MAX_VALUE;

  private static final Map<String, List<String>> LONG_KEYS =
      Map.of(
          "partsupp", List.of("ps_partkey", "ps_suppkey"),
          "lineitem", List.of("l_orderkey", "l_linenumber"),
          "inventory", List.of("inv_date_sk", "inv_item_sk", "inv_warehouse_sk"),
          "store_sales", List.of("ss_item_sk", "ss_ticket_number"),
          "store_returns", List.of("sr_item_sk", "sr_ticket_number"),
          "catalog_sales", List.of("cs_item_sk", "cs_order_number"),
          "catalog_returns", List.of("cr_item_sk", "cr_order_number"),
          "web_sales", List.of("ws_item_sk", "ws_order_number"),
          "web_returns", List.of("wr_item_sk", "wr_order_number"));

  private static final double SHARE_ASKED_FOR = 0.8;

  private TpcTables() {}

  private record Column(String name, SqlTypeName type, int length) {}

  private static final class Loaded extends AbstractTable implements ScannableTable {
    private final List<Column> columns;
    private final List<Object[]> rows;
    private final ImmutableBitSet key;

    Loaded(String name, List<Column> columns, List<Object[]> rows) {
      this.columns = columns;
      this.rows = rows;
      List<String> names = columns.stream().map(Column::name).toList();
      key =
          ImmutableBitSet.of(
              LONG_KEYS.getOrDefault(name, names.subList(0, 1)).stream()
                  .map(names::indexOf)
                  .toList());
    }

    @Override
    public RelDataType getRowType(RelDataTypeFactory types) {
      RelDataTypeFactory.Builder row = types.builder();
      for (int at = 0; at < columns.size(); at++) {
        Column column = columns.get(at);
        switch (column.type) {
          case DECIMAL -> row.add(column.name, column.type, 15, 2);
          case VARCHAR -> row.add(column.name, column.type, column.length);
          default -> row.add(column.name, column.type);
        }
        row.nullable(
            !key.get(at)
                && !TpchTable.getTables().stream()
                    .anyMatch(
                        table ->
                            table.getColumns().get(0).getColumnName().equals(columns.get(0).name)));
      }
      return row.build();
    }

    @Override
    public Statistic getStatistic() {
      return Statistics.of(rows.size(), List.of(key));
    }

    @Override
    public Enumerable<Object[]> scan(DataContext root) {
      int[] read = {0};
      return Linq4j.asEnumerable(rows)
          .where(
              row -> {
                if (read[0]++ % 64 == 0 && System.nanoTime() > deadline) {
                  throw new IllegalStateException("the serial run takes too long");
                }
                return true;
              });
    }
  }

  static SchemaPlus tpch(double scale) {
    SchemaPlus schema = Frameworks.createRootSchema(false);
    TpchData data = new TpchData(scale);
    for (TpchTable<?> table : TpchTable.getTables()) {
      List<Object[]> rows = new ArrayList<>();
      data.rowsOf(table.getTableName())
          .forEach(
              row ->
                  rows.add(
                      row.stream()
                          .map(
                              cell ->
                                  cell instanceof LocalDate date
                                      ? (Object) (int) date.toEpochDay()
                                      : cell)
                          .toArray()));
      List<Column> columns = table.getColumns().stream().map(TpcTables::columnOf).toList();
      schema.add(table.getTableName(), new Loaded(table.getTableName(), columns, rows));
    }
    return schema;
  }

  private static Column columnOf(TpchColumn<?> column) {
    SqlTypeName type =
        switch (column.getType().getBase()) {
          case IDENTIFIER -> SqlTypeName.BIGINT;
          case INTEGER -> SqlTypeName.INTEGER;
          case DOUBLE -> SqlTypeName.DECIMAL;
          case DATE -> SqlTypeName.DATE;
          case VARCHAR -> SqlTypeName.VARCHAR;
        };
    return new Column(
        column.getColumnName(), type, column.getType().getPrecision().orElse(0L).intValue());
  }

  /**
   * At a small scale few rows would match the queries, so most cells get a value that they ask for.
   */
  static SchemaPlus tpcds(double scale, String queries) {
    Random random = new Random(1);
    SchemaPlus schema = Frameworks.createRootSchema(false);
    for (io.trino.tpcds.Table table : io.trino.tpcds.Table.getBaseTables()) {
      List<Column> columns =
          Arrays.stream(table.getColumns())
              .map(column -> columnOf(column.getName(), column.getType()))
              .toList();
      List<Map<String, Object>> known =
          columns.stream().<Map<String, Object>>map(column -> new HashMap<>()).toList();
      List<List<String>> wanted =
          columns.stream().map(column -> valuesAskedFor(column.name, queries)).toList();
      List<Object[]> rows = new ArrayList<>();
      for (List<List<String>> generated :
          Results.constructResults(
              table, Session.getDefaultSession().withScale(scale).withTable(table))) {
        List<String> texts = new ArrayList<>(generated.get(0));
        for (int at = 0; at < columns.size(); at++) {
          if (!wanted.get(at).isEmpty() && random.nextDouble() < SHARE_ASKED_FOR) {
            texts.set(at, wanted.get(at).get(random.nextInt(wanted.get(at).size())));
          }
        }
        Object[] row = new Object[columns.size()];
        Arrays.setAll(
            row,
            at ->
                texts.get(at) == null
                    ? null
                    : known
                        .get(at)
                        .computeIfAbsent(
                            texts.get(at), text -> valueOf(text, columns.get(at).type)));
        rows.add(row);
      }
      schema.add(table.getName(), new Loaded(table.getName(), columns, rows));
    }
    return schema;
  }

  private static List<String> valuesAskedFor(String column, String queries) {
    return !column.matches("(?:i|s|ca|w|cc|web|r|sm|c)_.*")
        ? List.of()
        : Pattern.compile(
                "(?i)\\b" + column + "\\s*(?:=\\s*('[^']*'|-?\\d+\\b)|in\\s*\\(([^()]*)\\))")
            .matcher(queries)
            .results()
            .flatMap(
                found ->
                    Pattern.compile("'([^']*)'|^(-?\\d+)$|[, ](\\d+)\\s*,")
                        .matcher(found.group(found.group(1) == null ? 2 : 1))
                        .results())
            .map(
                value ->
                    Stream.of(value.group(1), value.group(2), value.group(3))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElseThrow())
            .toList();
  }

  private static Column columnOf(String name, ColumnType given) {
    SqlTypeName type =
        switch (given.getBase()) {
          case IDENTIFIER -> SqlTypeName.BIGINT;
          case INTEGER -> SqlTypeName.INTEGER;
          case DECIMAL -> SqlTypeName.DECIMAL;
          case DATE -> SqlTypeName.DATE;
          case VARCHAR, CHAR, TIME -> SqlTypeName.VARCHAR;
        };
    return new Column(name, type, given.getPrecision().orElse(8));
  }

  private static Object valueOf(String text, SqlTypeName type) {
    return switch (type) {
      case BIGINT -> Long.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case DECIMAL -> new BigDecimal(text);
      case DATE -> Integer.valueOf((int) LocalDate.parse(text).toEpochDay());
      default -> text;
    };
  }
}
