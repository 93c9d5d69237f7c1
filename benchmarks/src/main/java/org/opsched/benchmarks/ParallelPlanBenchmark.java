package org.opsched.benchmarks;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.tools.ValidationException;
import org.opsched.engine.calcite.CalcitePlan;
import org.opsched.engine.calcite.ParallelPlan;
import org.opsched.engine.calcite.Paralleliser;
import org.opsched.engine.calcite.RelCostModel;
import org.opsched.engine.calcite.ReplicaExecutor;
import org.opsched.engine.calcite.RowEstimates;
import org.opsched.engine.calcite.TpchCatalog;
import org.opsched.graph.Cluster;
import org.opsched.graph.Processor;

/**
 * Runs parallel plans replica by replica: {@code ParallelPlanBenchmark tpch|tpcds SCALE FILE...},
 * with one query in each file. A run takes, for each stage in turn, the processor time of its
 * busiest worker. {@code -Dexplain=true} prints our plans with their measurements.
 */
public final class ParallelPlanBenchmark {
  private static final int WORKERS = 16;
  private static final double SLOW = 0.25;
  private static final Cluster UNEQUAL =
      Cluster.builder()
          .add(WORKERS / 2, Processor.standard())
          .add(WORKERS / 2, Processor.standard().withSpeed(SLOW))
          .build();

  /** A replica here is one call, and starts far sooner than in a distributed engine. */
  private static final double START_UP = 1000;

  /** Spark's 10 MB at scale 10, in proportion. */
  private static final double BROADCAST_BYTES_PER_SCALE = 1e6;

  private static final int RUNS = 3;
  private static final long SERIAL_NANOS = 4_000_000_000L;

  private final ReplicaExecutor executor;
  private final double broadcastBelow;

  private record Query(
      String name,
      RelNode plan,
      int rows,
      double serial,
      double ours,
      double hashed,
      double broadcast,
      double unequalGain,
      double twoThreads,
      Map<ParallelPlan.Stage, Double> stages) {
    double ratio() {
      return ours / Math.min(hashed, broadcast);
    }
  }

  /** For each stage, the least time of each replica in a few runs. */
  private record Run(ReplicaExecutor.Stage root, Map<RelNode, double[]> millis) {
    List<Object[]> again() {
      List<Object[]> rows = root.run(false);
      for (ReplicaExecutor.Stage stage : root.all()) {
        double[] before = millis.get(stage.top);
        millis.put(
            stage.top,
            IntStream.range(0, stage.cpu.length)
                .mapToDouble(
                    at ->
                        Math.min(
                            before == null ? Double.MAX_VALUE : before[at],
                            (double) stage.cpu[at] / 1e6))
                .toArray());
      }
      return rows;
    }

    double time(Cluster cluster, Function<RelNode, List<Integer>> workersOf) {
      double time = 0;
      for (Map.Entry<RelNode, double[]> stage : millis.entrySet()) {
        double[] busy = new double[cluster.size()];
        List<Integer> workers = workersOf.apply(stage.getKey());
        for (int replica = 0; replica < stage.getValue().length; replica++) {
          busy[workers.get(replica)] +=
              stage.getValue()[replica]
                  / cluster.processor(workers.get(replica)).speed().doubleValue();
        }
        time += Arrays.stream(busy).max().orElseThrow();
      }
      return time;
    }

    double time(Cluster cluster) {
      return time(cluster, top -> IntStream.range(0, WORKERS).boxed().toList());
    }
  }

  private ParallelPlanBenchmark(SchemaPlus schema, double scale) {
    executor = new ReplicaExecutor(schema);
    broadcastBelow = BROADCAST_BYTES_PER_SCALE * scale;
  }

  public static void main(String[] args) throws Exception {
    System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "1");
    double scale = Double.parseDouble(args[1]);
    StringBuilder texts = new StringBuilder();
    for (String file : List.of(args).subList(2, args.length)) {
      texts.append(read(file));
    }
    SchemaPlus schema =
        args[0].equals("tpch") ? TpcTables.tpch(scale) : TpcTables.tpcds(scale, texts.toString());
    ParallelPlanBenchmark benchmark = new ParallelPlanBenchmark(schema, scale);
    Table table =
        new Table(
            "Query",
            "Rows",
            "Serial, ms",
            "Ours",
            "Hashed",
            "Broadcast",
            "Ours / better",
            "Gain if unequal",
            "Two threads");
    List<Query> queries = new ArrayList<>();
    for (String file : List.of(args).subList(2, args.length)) {
      String name = Path.of(file).getFileName().toString();
      try {
        Query query = benchmark.measure(name, TpchCatalog.joinOrders(read(file), schema).get(1));
        queries.add(query);
        table.row(
            name,
            query.rows,
            query.serial,
            query.ours,
            query.hashed,
            query.broadcast,
            query.ratio(),
            query.unequalGain,
            query.twoThreads);
      } catch (SerialFailure | SqlParseException | ValidationException e) {
        System.err.println(name + " is left out: " + e.toString().lines().findFirst().orElse(""));
      }
    }
    new Table(
            "Queries",
            "Not empty",
            "Ours / hashed",
            "Ours / broadcast",
            "Ours / better",
            "Above 1.1",
            "Gain if unequal",
            "Speed-up",
            "On two threads",
            "Prediction's error")
        .row(
            queries.size(),
            queries.stream().filter(query -> query.rows > 0).count(),
            Table.meanAndMost(queries, query -> query.ours / query.hashed),
            Table.meanAndMost(queries, query -> query.ours / query.broadcast),
            Table.meanAndMost(queries, Query::ratio),
            queries.stream().filter(query -> query.ratio() > 1.1).count(),
            Table.meanAndLeast(queries, Query::unequalGain),
            Table.meanAndLeast(queries, query -> query.serial / query.ours),
            Table.meanAndLeast(queries, Query::twoThreads),
            predictionError(queries));
  }

  static String read(String file) throws IOException {
    return Files.readString(Path.of(file)).replaceAll("(?m)--.*", "").replaceFirst(";\\s*$", "");
  }

  /** Fits every second query, and returns the median and the worst error on the others. */
  private static String predictionError(List<Query> queries) {
    Map<ParallelPlan.Stage, Double> measured = new HashMap<>();
    IntStream.range(0, queries.size())
        .filter(at -> at % 2 == 0)
        .forEach(at -> measured.putAll(queries.get(at).stages));
    Paralleliser fitted = Paralleliser.on(WORKERS).fittedTo(measured);
    double[] errors =
        IntStream.range(0, queries.size())
            .filter(at -> at % 2 == 1)
            .mapToObj(queries::get)
            .mapToDouble(query -> Math.abs(fitted.plan(query.plan).time() / query.ours - 1))
            .sorted()
            .toArray();
    return errors.length == 0
        ? ""
        : String.format(
            Locale.ROOT, "%.2f (%.2f)", errors[errors.length / 2], errors[errors.length - 1]);
  }

  /** Calcite cannot run a query serially, or not in time. */
  private static final class SerialFailure extends Exception {
    private static final long serialVersionUID = 1;

    SerialFailure(Throwable cause) {
      super(cause);
    }
  }

  private Query measure(String name, RelNode plan) throws SerialFailure {
    ReplicaExecutor.Stage alone;
    List<Object[]> rows;
    try {
      alone = executor.compile(plan, node -> 1);
      TpcTables.deadline = System.nanoTime() + SERIAL_NANOS;
      rows = alone.run(false);
    } catch (RuntimeException | LinkageError e) {
      throw new SerialFailure(e);
    } finally {
      TpcTables.deadline = Long.MAX_VALUE;
    }
    double serial = Timed.once(() -> alone.run(false)).millis();
    Cluster equal = Cluster.identical(WORKERS);
    ParallelPlan ours = Paralleliser.on(equal).withStartUpCost(START_UP).plan(plan);
    ParallelPlan uneven = Paralleliser.on(UNEQUAL).withStartUpCost(START_UP).plan(plan);
    Run run = new Run(executor.compile(ours.toRel(), ours::degreeOf), new HashMap<>());
    Run unevenRun = new Run(executor.compile(uneven.toRel(), uneven::degreeOf), new HashMap<>());
    List<Run> peers =
        DoubleStream.of(0, broadcastBelow)
            .mapToObj(below -> new UniformPlan(plan, WORKERS, bytesIn(plan), below))
            .map(peer -> new Run(executor.compile(peer.root, peer::degreeOf), new HashMap<>()))
            .toList();
    for (int round = 0; round < RUNS; round++) {
      for (Run each : List.of(unevenRun, peers.get(0), peers.get(1), run)) {
        if (!comparable(each.again(), plan).equals(comparable(rows, plan))) {
          throw new IllegalStateException(
              name + " gives other rows as\n" + RelOptUtil.toString(each.root.top));
        }
      }
    }
    if (Boolean.getBoolean("explain")) {
      System.out.println(ours);
      for (ReplicaExecutor.Stage stage : run.root.all()) {
        double millis = Arrays.stream(run.millis.get(stage.top)).max().orElseThrow();
        System.out.printf(
            Locale.ROOT,
            "%s; gave %d rows in %.3f ms%n",
            ours.stageOf(stage.top),
            stage.rows,
            millis);
      }
    }
    double twoThreads = serial / Timed.once(() -> run.root.run(true)).millis();
    double unequal = unevenRun.time(UNEQUAL, top -> uneven.stageOf(top).workers());
    Map<ParallelPlan.Stage, Double> stages = new HashMap<>();
    run.millis.forEach(
        (top, millis) ->
            stages.put(ours.stageOf(top), Math.max(1e-3, Arrays.stream(millis).sum())));
    return new Query(
        name,
        plan,
        (int) rows.stream().filter(row -> Arrays.stream(row).anyMatch(Objects::nonNull)).count(),
        serial,
        run.time(equal),
        peers.get(0).time(equal),
        peers.get(1).time(equal),
        Math.min(peers.get(0).time(UNEQUAL), peers.get(1).time(UNEQUAL)) / unequal,
        twoThreads,
        stages);
  }

  /** The peers get the same estimates as we do. */
  private static ToDoubleFunction<RelNode> bytesIn(RelNode plan) {
    RowEstimates[] kept = new RowEstimates[1];
    CalcitePlan.of(
        plan,
        new RelCostModel() {
          @Override
          public double operatorCost(RelNode node, RowEstimates estimates) {
            kept[0] = estimates;
            return 1;
          }
        });
    return node -> kept[0].rows(node) * kept[0].width(node);
  }

  /** Rows that tie at a limit may be any of them, so those count by their sort keys alone. */
  private static List<String> comparable(List<Object[]> rows, RelNode plan) {
    RelNode top = plan instanceof Project ? plan.getInput(0) : plan;
    List<Integer> keys =
        Stream.ofNullable(plan.getCluster().getMetadataQuery().collations(plan))
            .flatMap(List::stream)
            .findFirst()
            .map(order -> List.copyOf(order.getKeys()))
            .orElse(List.of());
    boolean cut =
        top instanceof Sort sort
            && sort.fetch != null
            && RexLiteral.intValue(sort.fetch) == rows.size();
    List<String> order =
        rows.stream().map(row -> text(keys.stream().map(key -> row[key]))).toList();
    Stream<String> whole =
        IntStream.range(0, rows.size())
            .filter(at -> !cut || !order.get(at).equals(order.get(rows.size() - 1)))
            .mapToObj(at -> text(Arrays.stream(rows.get(at))))
            .sorted();
    return Stream.concat(order.stream(), whole).toList();
  }

  private static String text(Stream<Object> cells) {
    return cells
        .map(
            cell ->
                cell instanceof Double || cell instanceof BigDecimal
                    ? String.format(Locale.ROOT, "%.9g", ((Number) cell).doubleValue())
                    : String.valueOf(cell))
        .toList()
        .toString();
  }
}
