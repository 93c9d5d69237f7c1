package org.opsched.benchmarks;

import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.hardness.Gadget;
import org.opsched.hardness.GadgetVertex;
import org.opsched.hardness.MatchingInstance;
import org.opsched.run.Status;
import org.opsched.solver.Decision;
import org.opsched.solver.Schedulers;

/** Small targets: hardness gadgets that have a schedule of 6, and graphs with costs of 1 to 3. */
public final class TargetBenchmark {
  private static final int GADGETS = 100;
  private static final int GRAPHS = 12;
  private static final int OPERATORS = 1000;

  private TargetBenchmark() {}

  public static void main(String[] args) {
    Table gadgets =
        new Table("Gadget's size", "With a matching: found", "Slowest, ms", "Without: refuted");
    for (int size : new int[] {5, 10, 20, 30}) {
      List<Timed<Schedule<GadgetVertex>>> yes =
          gadgets(seed -> MatchingInstance.withMatching(size, seed));
      List<Timed<Schedule<GadgetVertex>>> no =
          gadgets(seed -> MatchingInstance.withoutMatching(size, seed));
      gadgets.row(
          size,
          yes.stream()
              .filter(run -> run.result().responseTime() == Gadget.RESPONSE_TIME_WITH_MATCHING)
              .count(),
          yes.stream().skip(GADGETS / 10).mapToDouble(Timed::millis).max().orElseThrow(),
          no.stream()
              .filter(run -> run.result().lowerBound() > Gadget.RESPONSE_TIME_WITH_MATCHING)
              .count());
    }
    Table graphs = new Table("Edges / operators", "Target 5: decided", "Of them reached", "ms");
    for (double density : new double[] {0.6, 0.8, 1.0}) {
      List<Timed<Decision<Integer>>> runs =
          IntStream.range(0, GRAPHS)
              .mapToObj(seed -> atTheBrink(graph(density, new Random(seed))))
              .flatMap(List::stream)
              .toList();
      graphs.row(
          density,
          runs.stream().filter(run -> run.result().status() != Status.UNKNOWN).count()
              + " of "
              + runs.size(),
          runs.stream().filter(run -> run.result().schedule().isPresent()).count(),
          Table.meanAndMost(runs, Timed::millis));
    }
  }

  private static List<Timed<Schedule<GadgetVertex>>> gadgets(
      IntFunction<MatchingInstance> instance) {
    return IntStream.range(0, GADGETS)
        .mapToObj(seed -> Gadget.of(instance.apply(seed)).problem())
        .map(problem -> Timed.once(() -> Schedulers.auto().schedule(problem)))
        .toList();
  }

  /** Edges of cost 1 join near operators, as long as each could still run alone within 5. */
  private static OperatorGraph<Integer> graph(double density, Random random) {
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    int[] alone = random.ints(OPERATORS, 1, 4).toArray();
    IntStream.range(0, OPERATORS).forEach(v -> graph.operator(v, alone[v]));
    Set<List<Integer>> edges = new HashSet<>();
    while (edges.size() < density * OPERATORS) {
      int from = random.nextInt(OPERATORS);
      int to = (from + 1 + random.nextInt(8)) % OPERATORS;
      if (alone[from] < 5 && alone[to] < 5 && edges.add(List.of(from, to))) {
        graph.edge(from, to, 1);
        alone[from]++;
        alone[to]++;
      }
    }
    return graph.build();
  }

  /** Bisects the processors, and returns the decisions on either side of the fewest found to do. */
  private static List<Timed<Decision<Integer>>> atTheBrink(OperatorGraph<Integer> graph) {
    IntFunction<Timed<Decision<Integer>>> decide =
        processors -> Timed.once(() -> Decision.decide(PlacementProblem.of(graph, processors), 5));
    int tooFew = 1;
    int enough = OPERATORS;
    while (enough - tooFew > 1) {
      int middle = (tooFew + enough) / 2;
      if (decide.apply(middle).result().schedule().isPresent()) {
        enough = middle;
      } else {
        tooFew = middle;
      }
    }
    return List.of(decide.apply(tooFew), decide.apply(enough));
  }
}
