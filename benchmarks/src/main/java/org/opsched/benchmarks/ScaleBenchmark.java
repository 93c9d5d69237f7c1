package org.opsched.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.graph.Cluster;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.run.Budget;
import org.opsched.solver.Decision;
import org.opsched.solver.Schedulers;
import org.opsched.testkit.GraphFamily;

/**
 * Growth with size and threads. Graphs go through a JSON file, so reading counts against the heap.
 */
public final class ScaleBenchmark {
  private static final int PROCESSORS = 256;
  private static final int WARM_UP_TURNS = 3;
  private static final int TURNS = 9;
  private static final int THREAD_TURNS = 3;
  private static final long GENEROUS_WORK = 1_500_000_000;
  private static final List<GraphFamily> FAMILIES = List.of(GraphFamily.PLAN, GraphFamily.LAYERED);

  private ScaleBenchmark() {}

  public static void main(String[] args) throws IOException {
    System.out.printf("Heap limit: %d MB%n%n", Runtime.getRuntime().maxMemory() >> 20);
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("metis", ScaleBenchmark::againstMetis);
    parts.put("models", ScaleBenchmark::otherModels);
    parts.put("threads", ScaleBenchmark::threads);
    parts.put("decide", ScaleBenchmark::decisions);
    for (String name : args.length == 0 ? parts.keySet() : List.of(args)) {
      parts.get(name).run();
    }
  }

  private interface Part {
    void run() throws IOException;
  }

  private static void otherModels() {
    Table table = new Table("100,000 operators", "Model", "fast (ms)", "Time / plain");
    for (GraphFamily family : FAMILIES) {
      PlacementProblem<Integer> plain =
          PlacementProblem.of(family.generate(100_000, 0.5, 1), PROCESSORS);
      Cluster unequal = ClusterBenchmark.onCluster("all", plain).cluster();
      compare(table, family, "256 unequal, in racks", plain.withCluster(unequal), plain);
      compare(
          table,
          family,
          "64 ordered stages",
          DeviceBenchmark.ordered(plain.withProcessors(64)),
          plain.withProcessors(64));
      compare(
          table,
          family,
          "A count of a million",
          plain.withCluster(
              Cluster.builder().add(1_000_000, Processor.standard().withSpeed(2)).build()),
          plain.withProcessors(1_000_000));
      OperatorGraph.Builder<Integer> topic = OperatorGraph.builder();
      plain
          .graph()
          .operators()
          .forEach(operator -> topic.operator(operator, plain.graph().costOf(operator)));
      plain.graph().flows().forEach(topic::flow);
      compare(
          table,
          family,
          "One output that all read",
          PlacementProblem.of(
              topic.sharedOutput(0, plain.graph().operators(), 50).build(), PROCESSORS),
          plain);
    }
  }

  private static void compare(
      Table table,
      GraphFamily family,
      String model,
      PlacementProblem<?> problem,
      PlacementProblem<?> plain) {
    double millis = Timed.medianOf(9, () -> Schedulers.fast().schedule(problem)).millis();
    table.row(
        family,
        model,
        millis,
        millis / Timed.medianOf(9, () -> Schedulers.fast().schedule(plain)).millis());
  }

  /** The three calls take turns, as the speed of a shared machine drifts. */
  private static void againstMetis() throws IOException {
    Partitioner metis =
        Partitioner.metis().orElseThrow(() -> new IllegalStateException("install METIS"));
    Table table =
        new Table(
            "Family",
            "Operators",
            "fast (ms)",
            "Time / METIS",
            "Value / METIS",
            "Speed-up on two threads");
    for (GraphFamily family : FAMILIES) {
      for (int size : new int[] {100_000, 1_000_000}) {
        Workload workload = throughFile(family.generate(size, 0.5, 1));
        NativeGraph graph = new NativeGraph(workload.problem().graph());
        Runnable peer = metis.defaultCall(graph, PROCESSORS);
        double[][] millis = new double[3][TURNS];
        long value = 0;
        for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
          // Otherwise the garbage of all turns would always fall on the same call.
          System.gc();
          Timed<Schedule<?>> one = Timed.once(() -> Schedulers.fast().schedule(workload.problem()));
          value = one.result().responseTime();
          millis[0][Math.max(0, turn)] = one.millis();
          millis[1][Math.max(0, turn)] =
              Timed.once(
                      () -> {
                        peer.run();
                        return graph;
                      })
                  .millis();
          System.gc();
          millis[2][Math.max(0, turn)] =
              Timed.once(
                      () ->
                          Schedulers.fast()
                              .schedule(workload.problem(), Budget.standard().withThreads(2)))
                  .millis();
        }
        double[] medians = medians(millis);
        table.row(
            family,
            size,
            medians[0],
            medians[0] / medians[1],
            (double) value / (double) workload.responseTimeOf(graph.assignment()),
            medians[0] / medians[2]);
      }
    }
  }

  private static Workload throughFile(OperatorGraph<Integer> graph) throws IOException {
    Path file = Files.createTempFile("opsched-scale", ".json");
    try {
      try (Writer out = Files.newBufferedWriter(file)) {
        GraphFiles.write(PlacementProblem.of(graph, PROCESSORS), GraphFormat.JSON, out);
      }
      return Workload.read(List.of(file)).get(0);
    } finally {
      Files.delete(file);
    }
  }

  private static void threads() {
    // The JIT compiler would otherwise take the second core.
    FAMILIES.forEach(
        family -> Schedulers.auto().schedule(family.generate(100_000, 0.5, 3), PROCESSORS));
    Table table =
        new Table(
            "Family",
            "Operators",
            "Budget",
            "One thread (ms)",
            "Speed-up on two",
            "That of two separate runs",
            "Same result");
    for (GraphFamily family : FAMILIES) {
      for (int size : new int[] {10_000, 100_000}) {
        OperatorGraph<Integer> graph = family.generate(size, 0.5, 2);
        for (Budget budget : List.of(Budget.standard(), Budget.ofWork(GENEROUS_WORK))) {
          Supplier<Schedule<Integer>> onOne =
              () -> Schedulers.auto().schedule(graph, PROCESSORS, budget);
          Supplier<Schedule<Integer>> onTwo =
              () -> Schedulers.auto().schedule(graph, PROCESSORS, budget.withThreads(2));
          double[][] millis = new double[3][THREAD_TURNS];
          boolean same = true;
          for (int turn = 0; turn < THREAD_TURNS; turn++) {
            Timed<Schedule<Integer>> one = Timed.once(onOne);
            Timed<Schedule<Integer>> two = Timed.once(onTwo);
            millis[0][turn] = one.millis();
            millis[1][turn] = two.millis();
            millis[2][turn] = Timed.once(() -> twiceAtOnce(onOne)).millis();
            same &= one.result().assignment().equals(two.result().assignment());
          }
          double[] medians = medians(millis);
          table.row(
              family,
              size,
              budget.work().isPresent() ? "Generous" : "Default",
              medians[0],
              medians[0] / medians[1],
              2 * medians[0] / medians[2],
              same);
        }
      }
    }
  }

  /** Runs that share nothing show what the machine's second core is worth. */
  private static <T> T twiceAtOnce(Supplier<T> call) {
    CompletableFuture<T> other = CompletableFuture.supplyAsync(call);
    T unused = call.get();
    return other.join();
  }

  private static double[] medians(double[][] series) {
    return Stream.of(series)
        .mapToDouble(times -> Arrays.stream(times).sorted().toArray()[times.length / 2])
        .toArray();
  }

  /** Rings of unit cost never contract, so every step of the decision runs at full size. */
  private static void decisions() {
    System.out.println("\n| Operators | decide (ms) | Per operator (ns) |\n|--:|--:|--:|");
    for (int size : new int[] {10_000, 100_000, 1_000_000}) {
      OperatorGraph.Builder<Integer> rings = OperatorGraph.builder();
      IntStream.range(0, size).forEach(v -> rings.operator(v, 1));
      IntStream.range(0, size).forEach(v -> rings.edge(v, v % 100 == 99 ? v - 99 : v + 1, 1));
      PlacementProblem<Integer> problem = PlacementProblem.of(rings.build(), size / 2);
      double millis =
          Timed.medianOf(
                  5_000_000 / size,
                  () -> Decision.decide(problem, 4).schedule().orElseThrow().responseTime())
              .millis();
      System.out.printf(Locale.ROOT, "| %d | %.1f | %.0f |%n", size, millis, 1e6 * millis / size);
    }
  }
}
