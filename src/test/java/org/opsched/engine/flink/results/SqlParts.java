package org.opsched.engine.flink.results;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.flink.types.Row;

/** Queries that retract rows. Each groups by the events' key, so its changelog has one order. */
public final class SqlParts {
  private SqlParts() {}

  static void aggregate(Program program, DataStream<Event> events) {
    query(
        program,
        events,
        "sums",
        """
        SELECT `key`, slowly(total), n
        FROM (SELECT `key`, SUM(slowly(millis)) AS total, COUNT(*) AS n FROM %s GROUP BY `key`)
        WHERE MOD(n, 5) > 0
        """);
  }

  static void topTwo(Program program, DataStream<Event> events) {
    query(
        program,
        events,
        "top two",
        """
        SELECT `key`, slowly(millis), place
        FROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY `key` ORDER BY millis DESC) AS place FROM %s)
        WHERE place <= 2
        """);
  }

  private static void query(Program program, DataStream<Event> events, String output, String sql) {
    StreamTableEnvironment tables = StreamTableEnvironment.create(program.env);
    String view = "events_of_" + output.replace(' ', '_');
    tables.createTemporarySystemFunction("slowly", Slowly.class);
    tables.createTemporaryView(view, events);
    DataStream<Row> changes = tables.toChangelogStream(tables.sqlQuery(sql.formatted(view)));
    program.record(output, program.named("show " + output, changes.map(KeyedParts::show)));
  }

  /** Public, as generated code calls it. */
  public static final class Slowly extends ScalarFunction {
    public Long eval(Long value) throws InterruptedException {
      return Run.slowly(value);
    }
  }
}
