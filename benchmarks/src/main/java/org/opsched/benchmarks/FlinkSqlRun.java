package org.opsched.benchmarks;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.watermark.Watermark;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.opsched.view.live.Change;

/**
 * Maintains a TPC-H query in Flink SQL, on a cluster inside this JVM.
 *
 * <p>Flink has one slot, state on the heap, object reuse, the tables' keys, join reordering and no
 * checkpoints. Its tasks are threads, whose processor times add up. A watermark follows the warm-up
 * and another the timed changes, so the clock runs only while the job works on the latter.
 */
final class FlinkSqlRun {
  private static final long WARM = 1;
  private static final long DONE = 2;
  private static final Map<String, List<String>> COMPOSITE_KEYS =
      Map.of(
          "lineitem", List.of("l_orderkey", "l_linenumber"),
          "partsupp", List.of("ps_partkey", "ps_suppkey"));

  /** Flink serialises its operators, so they find the run here. */
  private static volatile FlinkSqlRun current;

  private final TpchData data;
  private final Semaphore drained = new Semaphore(0);
  private final RowBag result = new RowBag();
  private volatile double seconds;

  private FlinkSqlRun(TpchData data) {
    this.data = data;
  }

  /** Like a view, Flink is not asked to sort or cut the result as it changes. */
  static TpchBenchmark.Peer measure(TpchData data, String query, Map<String, String> options)
      throws Exception {
    FlinkSqlRun run = new FlinkSqlRun(data);
    current = run;
    Map<String, String> settings = new HashMap<>();
    settings.put("parallelism.default", "1");
    settings.put("pipeline.object-reuse", "true");
    settings.put("table.optimizer.join-reorder-enabled", "true");
    settings.put("rest.bind-address", "localhost");
    settings.putAll(options);
    StreamExecutionEnvironment job =
        StreamExecutionEnvironment.createLocalEnvironment(Configuration.fromMap(settings));
    StreamTableEnvironment sql = StreamTableEnvironment.create(job);
    settings.forEach(sql.getConfig()::set);
    TpchData.tablesOf(query).forEach(table -> declare(table, job, sql));
    String forFlink =
        query
            .replaceAll("(?s)ORDER BY.*", "")
            .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
            .replaceAll("date\\(('.*?')\\)", "DATE $1")
            .replace("AS value", "AS `value`");
    sql.toChangelogStream(sql.sqlQuery(forFlink))
        .transform("result", Types.VOID, new Result())
        .sinkTo(new DiscardingSink<>());
    job.execute();
    return new TpchBenchmark.Peer(data.timedChanges() / run.seconds, run.result.rows());
  }

  private static void declare(
      String table, StreamExecutionEnvironment job, StreamTableEnvironment sql) {
    List<? extends TpchColumn<?>> columns = TpchTable.getTable(table).getColumns();
    String[] names = columns.stream().map(TpchColumn::getColumnName).toArray(String[]::new);
    List<String> key = COMPOSITE_KEYS.getOrDefault(table, List.of(names[0]));
    Schema.Builder schema = Schema.newBuilder();
    columns.forEach(column -> schema.column(column.getColumnName(), typeOf(column).notNull()));
    schema.columnByMetadata("rowtime", "TIMESTAMP_LTZ(3)");
    schema.watermark("rowtime", "SOURCE_WATERMARK()").primaryKey(key);
    TypeInformation<?>[] types =
        columns.stream()
            .map(column -> TypeInformation.of(typeOf(column).getConversionClass()))
            .toArray(TypeInformation<?>[]::new);
    DataStream<Row> changes =
        job.fromSequence(0, 0).transform(table, Types.ROW_NAMED(names, types), new Feed(table));
    sql.createTemporaryView(table, sql.fromChangelogStream(changes, schema.build()));
  }

  private static DataType typeOf(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.BIGINT();
      case INTEGER -> DataTypes.INT();
      case DOUBLE -> DataTypes.DECIMAL(15, 2);
      case DATE -> DataTypes.DATE();
      case VARCHAR -> DataTypes.STRING();
    };
  }

  /** Sends a table's rows, and then any changes. */
  private static final class Feed extends AbstractStreamOperator<Row>
      implements OneInputStreamOperator<Long, Row> {
    private static final long serialVersionUID = 1L;

    private final String table;

    Feed(String table) {
      this.table = table;
    }

    @Override
    public void processElement(StreamRecord<Long> trigger) throws InterruptedException {
      FlinkSqlRun run = current;
      run.data.rowsOf(table).forEach(row -> send(true, row));
      if (table.equals(run.data.changedTable)) {
        run.data.warmUp().forEach(this::send);
        output.emitWatermark(new Watermark(WARM));
        run.drained.acquire();
        CpuClock clock = new CpuClock();
        run.data.timed().forEach(this::send);
        output.emitWatermark(new Watermark(DONE));
        run.drained.acquire();
        run.seconds = clock.seconds();
      }
    }

    private void send(List<Change> pass) {
      pass.forEach(change -> send(change.insertion(), change.values()));
    }

    private void send(boolean insertion, List<Object> values) {
      Row row = Row.ofKind(insertion ? RowKind.INSERT : RowKind.DELETE, values.toArray());
      output.collect(new StreamRecord<>(row, 0));
    }
  }

  /** Folds the changed rows into the result, as the view's listener does. */
  private static final class Result extends AbstractStreamOperator<Void>
      implements OneInputStreamOperator<Row, Void> {
    private static final long serialVersionUID = 1L;

    @Override
    public void processElement(StreamRecord<Row> record) {
      Row row = record.getValue();
      Object[] cells = new Object[row.getArity()];
      Arrays.setAll(cells, row::getField);
      boolean comes = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
      current.result.add(Arrays.asList(cells), comes ? 1 : -1);
    }

    @Override
    public void processWatermark(Watermark mark) {
      if (mark.getTimestamp() == WARM || mark.getTimestamp() == DONE) {
        current.drained.release();
      }
    }
  }
}
