package org.opsched.benchmarks.flink;

import java.util.Arrays;
import java.util.Locale;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.connector.datagen.source.DataGeneratorSource;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

/** The jobs. Each gives one result for each event, and their sum does not depend on their order. */
public enum Job {
  /** A source of one partition, and a model and a signer that cannot be split. */
  UNEVEN(1, 3) {
    @Override
    DataStream<Long> build(StreamExecutionEnvironment env, long records) {
      return events(env, records, 0)
          .setParallelism(1)
          .map(Event::parse)
          .name("parse")
          .map(event -> event.score(16))
          .name("model")
          .setParallelism(1)
          .keyBy(event -> event.user)
          .map(new Count(0))
          .name("count")
          .map(Event::stem)
          .name("stem")
          .map(event -> event.sign(32))
          .name("sign")
          .setParallelism(1)
          .map(Job::result)
          .name("result")
          .setParallelism(1);
    }
  },

  /** One user has 70% of the events, and half of the work is keyed. */
  HOTKEY(1, 4) {
    @Override
    DataStream<Long> build(StreamExecutionEnvironment env, long records) {
      return events(env, records, 0.7)
          .map(Event::parse)
          .name("parse")
          .map(Event::stem)
          .name("stem")
          .map(event -> event.sign(16))
          .name("sign")
          .keyBy(event -> event.user)
          .map(new Count(18))
          .name("count")
          .map(Job::result)
          .name("result");
    }
  },

  /** The same, already at parallelism 2, so that only the hot key is left to mend. */
  SKEWED(LocalCluster.MACHINES, 4) {
    @Override
    DataStream<Long> build(StreamExecutionEnvironment env, long records) {
      return HOTKEY.build(env, records);
    }
  },

  /** A query over a source of one partition. */
  SQL(1, 4) {
    @Override
    DataStream<Long> build(StreamExecutionEnvironment env, long records) {
      StreamTableEnvironment tables = StreamTableEnvironment.create(env);
      tables.createTemporaryView("events", events(env, records, 0).setParallelism(1));
      String query =
          """
          SELECT u, n, SHA512(SHA512(REGEXP_REPLACE(greatest, '\\b(\\w*?)(ing|ed|er)\\b', '-') || CAST(n AS STRING)))
          FROM (
            SELECT u, COUNT(*) AS n, MAX(text) AS greatest
            FROM (
              SELECT JSON_VALUE(f0, '$.user') AS u,
                SHA256(REGEXP_REPLACE(f0, '\\b(\\w*?)(ing|ed|er)\\b', '-')) || JSON_VALUE(f0, '$.text') AS text
              FROM events)
            GROUP BY u)
          """;
      return tables.toChangelogStream(tables.sqlQuery(query)).map(Job::change).name("result");
    }
  },

  /** Even keys, and a subtask of every operator in every slot. */
  BALANCED(LocalCluster.SLOTS, 3) {
    @Override
    DataStream<Long> build(StreamExecutionEnvironment env, long records) {
      return events(env, records, 0)
          .map(Event::parse)
          .name("parse")
          .map(Event::stem)
          .name("stem")
          .keyBy(event -> event.user)
          .map(new Count(10))
          .name("count")
          .map(Job::result)
          .name("result");
    }
  };

  /** The parallelism that its owner runs it at. */
  public final int parallelism;

  /** The operators before the cut that makes the most even halves. */
  final int handCut;

  Job(int parallelism, int handCut) {
    this.parallelism = parallelism;
    this.handCut = handCut;
  }

  public static Job named(String name) {
    return Arrays.stream(values())
        .filter(job -> job.toString().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException("the jobs are " + Arrays.toString(values())));
  }

  abstract DataStream<Long> build(StreamExecutionEnvironment env, long records);

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private static DataStreamSource<String> events(
      StreamExecutionEnvironment env, long records, double hotShare) {
    return env.fromSource(
        new DataGeneratorSource<>(
            number -> Event.generate(number, hotShare), records, Types.STRING),
        WatermarkStrategy.noWatermarks(),
        "events");
  }

  private static long result(Event event) {
    return 2 * (event.digest + event.user);
  }

  /** The changes to a table add up to the sum of its last rows. */
  private static long change(Row row) {
    long hash = 2L * ("" + row.getField(0) + row.getField(1) + row.getField(2)).hashCode();
    return row.getKind() == RowKind.UPDATE_BEFORE ? -hash + 1 : hash;
  }

  /** Scores each event, and numbers a user's events. The numbers' sum is the same in any order. */
  private static final class Count extends RichMapFunction<Event, Event> {
    private static final long serialVersionUID = 1;

    private final int layers;
    private transient ValueState<Long> seen;

    Count(int layers) {
      this.layers = layers;
    }

    @Override
    public void open(OpenContext context) {
      seen = getRuntimeContext().getState(new ValueStateDescriptor<>("seen", Types.LONG));
    }

    @Override
    public Event map(Event event) throws Exception {
      long count = seen.value() == null ? 1 : seen.value() + 1;
      seen.update(count);
      event.user += count * count;
      return event.score(layers);
    }
  }
}
