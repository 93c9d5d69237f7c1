package org.opsched.engine.flink.submit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.flink.api.common.functions.FlatMapFunction;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.util.Collector;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.opsched.engine.flink.FlinkJobs;
import org.opsched.engine.flink.FlinkPlacement;
import org.opsched.engine.flink.Query;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.solver.Schedulers;

/** Which chains may be cut, whatever records come. */
class TransportTest {
  private static final List<String> SEEN = new CopyOnWriteArrayList<>();

  public static class Cached {
    public Long id;
    public transient String note;
  }

  public static class Plain {
    public Long id;
  }

  public static class Base {
    public Long id;
  }

  /** No POJO, so Kryo copies its note along a chain, and does not write it. */
  private static final class Rare extends Base {
    final transient String note;

    Rare(String note) {
      this.note = note;
    }
  }

  public static final class Holder {
    public Base inner;
  }

  public static final class Pair {
    public Long id;
    public String note;
  }

  static Stream<Arguments> types() {
    TypeInformation<?> kryo = Types.GENERIC(ArrayDeque.class);
    return Stream.of(
        Arguments.of(Types.LONG, true, true),
        Arguments.of(Types.TUPLE(Types.LONG, Types.STRING), true, true),
        Arguments.of(Types.POJO(Cached.class), true, false),
        Arguments.of(Types.POJO(Plain.class), true, true),
        Arguments.of(Types.POJO(Base.class), false, false),
        Arguments.of(Types.POJO(Holder.class), false, false),
        Arguments.of(Types.ROW(Types.LONG), false, false),
        Arguments.of(Types.LIST(Types.STRING), true, false),
        Arguments.of(Types.LIST(Types.LONG), false, false),
        Arguments.of(kryo, false, false),
        Arguments.of(Types.TUPLE(Types.LONG, kryo), false, false),
        Arguments.of(Types.POJO(Pair.class, Map.of("id", Types.LONG)), true, false),
        Arguments.of(InternalTypeInfo.ofFields(DataTypes.INT().getLogicalType()), false, false));
  }

  private static <T> boolean isFaithful(TypeInformation<T> type, boolean reuse, int branches) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(1);
    if (reuse) {
      env.getConfig().enableObjectReuse();
    }
    DataStream<T> records = env.fromSequence(1, 9).map(n -> (T) null, type);
    for (int branch = 0; branch < branches; branch++) {
      records.map(String::valueOf).sinkTo(new DiscardingSink<>());
    }
    return Placements.shape(env.getStreamGraph()).edges().get(1).faithful();
  }

  @ParameterizedTest
  @MethodSource("types")
  void theSerialiserDecides(TypeInformation<?> type, boolean copied, boolean reused) {
    assertThat(isFaithful(type, false, 1)).isEqualTo(copied);
    assertThat(isFaithful(type, true, 1)).isEqualTo(reused);
  }

  @Test
  void branchesThatShareAnObjectOrAFormatStayWhole() {
    assertThat(isFaithful(Types.STRING, true, 2)).isTrue();
    assertThat(isFaithful(Types.PRIMITIVE_ARRAY(Types.LONG), false, 2)).isTrue();
    assertThat(isFaithful(Types.PRIMITIVE_ARRAY(Types.LONG), true, 2)).isFalse();
    assertThat(isFaithful(Types.LONG, false, 2)).isFalse();
  }

  /** Runs in the class loader that the planner needs. */
  public static final class TableSource implements IntPredicate {
    @Override
    public boolean test(int digits) {
      StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(1);
      StreamTableEnvironment sql = StreamTableEnvironment.create(env);
      sql.executeSql(
          "CREATE TABLE t (ts TIMESTAMP(" + digits + ")) WITH ('connector' = 'datagen')");
      sql.toDataStream(sql.sqlQuery("SELECT MINUTE(ts) FROM t")).sinkTo(new DiscardingSink<>());
      return Placements.shape(env.getStreamGraph()).edges().get(0).faithful();
    }
  }

  @Test
  void thePlannersRowsMayBeCutUnlessTheyLoseDigits() throws Exception {
    try (URLClassLoader client = Query.newClient();
        var unused = TemporaryClassLoaderContext.of(client)) {
      IntPredicate mayBeCut =
          (IntPredicate)
              client.loadClass(TableSource.class.getName()).getConstructor().newInstance();
      assertThat(mayBeCut).accepts(9).rejects(3);
    }
  }

  private static void emitOrSkip(Long number, Collector<Long> out) {
    try {
      List.of(number).forEach(out::collect);
    } catch (RuntimeException e) {
      SEEN.add("skipped");
    }
  }

  private static class Skipping implements FlatMapFunction<Long, Long> {
    @Override
    public void flatMap(Long number, Collector<Long> out) {
      try {
        out.collect(number);
      } catch (Exception e) {
        SEEN.add("skipped");
      }
    }
  }

  private static List<Boolean> faithfulAround(FlatMapFunction<Long, Long> function) {
    StreamExecutionEnvironment env = new StreamExecutionEnvironment().setParallelism(1);
    env.fromSequence(1, 9)
        .flatMap(function, Types.LONG)
        .map(n -> 9 / n)
        .sinkTo(new DiscardingSink<>());
    return Placements.shape(env.getStreamGraph()).edges().stream()
        .map(JobShape.Edge::faithful)
        .toList();
  }

  @Test
  void aChainStaysWholeBelowAFunctionThatCatchesItsErrors() {
    assertThat(faithfulAround(new Skipping() {})).containsExactly(true, false, false);
    assertThat(faithfulAround((n, out) -> emitOrSkip(n, out))).containsExactly(true, false, false);
    assertThat(
            faithfulAround(
                (n, out) -> {
                  long parsed;
                  try {
                    parsed = Long.parseLong("1" + n);
                  } catch (RuntimeException e) {
                    return;
                  }
                  out.collect(parsed);
                }))
        .containsOnly(true);
  }

  private static StreamExecutionEnvironment local() {
    SEEN.clear();
    return StreamExecutionEnvironment.createLocalEnvironment(
        1,
        Configuration.fromMap(
            Map.of("taskmanager.numberOfTaskSlots", "4", "rest.bind-address", "localhost")));
  }

  private static StreamGraph withRareSubclass(StreamExecutionEnvironment env) {
    env.fromSequence(1, 100)
        .map(n -> n == 100 ? new Rare("kept") : new Base(), Types.POJO(Base.class))
        .map(record -> record instanceof Rare rare && SEEN.add(String.valueOf(rare.note)))
        .sinkTo(new DiscardingSink<>());
    return env.getStreamGraph();
  }

  @Test
  void aScheduleKeepsTheChainWhoseCutWouldLoseARareField() throws Exception {
    StreamExecutionEnvironment env = local();
    StreamGraph cut = withRareSubclass(env);
    env.execute(Placements.applied(cut, Placements.of(cut, "a1 a1 b1 b1", Consent.NONE)));
    assertThat(SEEN).containsExactly("null");

    env = local();
    StreamGraph job = withRareSubclass(env);
    FlinkPlacement placement =
        FlinkPlacement.of(
            job, Schedulers.auto().schedule(FlinkJobs.toProblem(job, 4, node -> 9, edge -> 1)));
    assertThat(placement.brokenChains()).hasSize(2);
    placement.apply();
    env.execute(job);
    assertThat(SEEN).containsExactly("kept");
  }

  @Test
  void nullsPassACutAsTheyPassedTheChain() throws Exception {
    StreamExecutionEnvironment env = local();
    env.fromSequence(1, 3)
        .map(n -> n == 1 ? null : n)
        .map(
            n -> n == null ? null : Tuple2.of(n, n == 2 ? null : n),
            Types.<Tuple2<Long, Long>>TUPLE(Types.LONG, Types.LONG))
        .map(pair -> SEEN.add(String.valueOf(pair)) ? null : 0L)
        .sinkTo(new DiscardingSink<>());
    StreamGraph job = env.getStreamGraph();
    env.execute(Placements.applied(job, Placements.of(job, "a1 a1 b1 a1 b1", Consent.NONE)));
    assertThat(SEEN).containsExactly("null", "(2,null)", "(3,3)");
  }

  /** After a failover the program runs again, and Flink may long have deleted its savepoint. */
  @Test
  void onlyAJobManagerMayMissItsSavepoint() {
    assertThat(FlinkJobs.prepare(restoring("embedded")).getStreamNodes()).isNotEmpty();
    assertThatThrownBy(() -> FlinkJobs.prepare(restoring("remote")))
        .hasMessageContaining("cannot be checked");
  }

  private static StreamGraph restoring(String target) {
    StreamExecutionEnvironment env =
        new StreamExecutionEnvironment(new Configuration().set(DeploymentOptions.TARGET, target));
    env.fromSequence(1, 3).sinkTo(new DiscardingSink<>());
    StreamGraph job = env.getStreamGraph();
    job.setSavepointRestoreSettings(
        SavepointRestoreSettings.forPath(Path.of("target/no-savepoint").toUri().toString()));
    return job;
  }
}
