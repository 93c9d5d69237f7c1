package org.opsched.solver;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;

/**
 * Small seeded problems with a random mix of the features of a cluster, the constraints, and order.
 */
public final class RandomClusters {
  private static final double[] SPEEDS = {1, 1, 0.5, 2, 0.3, 1.7, 7};
  private static final double[] FACTORS = {1, 1, 0, 0.5, 2, 1.3};
  private static final double[][] DISTANCES = {{8, 3, 1}, {2.5, 0.5, 0}, {2, 2, 2}, {4, 1, 1}};

  private RandomClusters() {}

  public static PlacementProblem<Integer> unordered(long seed, int maxOperators) {
    SplittableRandom random = new SplittableRandom(seed);
    PlacementProblem<Integer> base =
        random.nextInt(3) == 0
            ? RandomProblems.constrained(seed, maxOperators)
            : RandomProblems.graph(seed, maxOperators);
    boolean kinds = random.nextInt(3) == 0;
    Cluster cluster = cluster(random, Math.min(4, base.processors()), kinds);
    Constraints.Builder<Integer> rules = base.constraints().toBuilder();
    base.constraints().pins().forEach((operator, pin) -> rules.pin(operator, pin % cluster.size()));
    return PlacementProblem.of(
            graph(random, base.graph().operatorCount(), kinds ? cluster : null), cluster)
        .withConstraints(rules.build());
  }

  public static PlacementProblem<Integer> ordered(long seed, int maxOperators) {
    PlacementProblem<Integer> problem = unordered(seed, maxOperators);
    SplittableRandom random = new SplittableRandom(~seed);
    Constraints.Builder<Integer> rules = problem.constraints().toBuilder().ordered(true);
    problem.graph().operators().stream()
        .filter(v -> seed % 3 == 0 && random.nextInt(4) == 0)
        .forEach(rules::backward);
    return problem.withConstraints(rules.build());
  }

  /** Null if the blocking edges that were drawn admit no phases. */
  public static PlacementProblem<Integer> oneRun(long seed, int maxOperators) {
    try {
      return (seed % 5 == 0 ? ordered(seed, maxOperators) : unordered(seed, maxOperators))
          .asOneRun();
    } catch (InvalidInputException e) {
      return null;
    }
  }

  /**
   * Draws the order, the phases, a previous assignment and the rule against idling each by itself.
   */
  public static PlacementProblem<Integer> withAnything(long seed, int maxOperators) {
    SplittableRandom random = new SplittableRandom(seed).split();
    PlacementProblem<Integer> base =
        random.nextBoolean() ? ordered(seed, maxOperators) : unordered(seed, maxOperators);
    Constraints.Builder<Integer> rules =
        base.constraints().toBuilder().noIdle(random.nextInt(4) == 0);
    if (random.nextInt(3) == 0) {
      Map<Integer, Integer> previous = new HashMap<>();
      base.graph().operators().forEach(v -> previous.put(v, random.nextInt(base.processors())));
      rules.previous(previous);
    }
    PlacementProblem<Integer> problem = base.withConstraints(rules.build());
    try {
      return random.nextBoolean() ? problem.asOneRun() : problem;
    } catch (InvalidInputException e) {
      return problem;
    }
  }

  private static Cluster cluster(SplittableRandom random, int size, boolean kinds) {
    boolean speeds = random.nextBoolean();
    boolean factors = random.nextInt(3) == 0;
    boolean racks = random.nextInt(3) == 0;
    boolean memory = random.nextInt(3) == 0;
    Cluster.Builder cluster = Cluster.builder();
    for (int left = size; left > 0; ) {
      Processor processor =
          Processor.standard()
              .withSpeed(speeds ? SPEEDS[random.nextInt(SPEEDS.length)] : 1)
              .withTransferFactor(factors ? FACTORS[random.nextInt(FACTORS.length)] : 1);
      processor = kinds ? processor.withKind("k" + random.nextInt(3)) : processor;
      processor =
          racks ? processor.withLocation(random.nextInt(2) + "/" + random.nextInt(2)) : processor;
      processor = memory ? processor.withMemory(random.nextInt(30)) : processor;
      int count = 1 + random.nextInt(Math.min(left, 2));
      cluster.add(count, processor);
      left -= count;
    }
    return (racks ? cluster.distances(DISTANCES[random.nextInt(DISTANCES.length)]) : cluster)
        .build();
  }

  private static OperatorGraph<Integer> graph(SplittableRandom random, int size, Cluster kindsOf) {
    long limit = new long[] {4, 12, 100, 1_000_000_000_000L}[random.nextInt(4)];
    long flowLimit = 2 + limit * 2 / (1 + random.nextInt(12));
    boolean shared = random.nextBoolean();
    double density = random.nextDouble() * random.nextDouble();
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v = 0; v < size; v++) {
      if (kindsOf == null || random.nextInt(3) == 0) {
        graph.operator(v, random.nextLong(limit));
      } else {
        Map<String, Long> costs = new HashMap<>();
        random
            .ints(3, 0, kindsOf.size())
            .forEach(
                k -> costs.put(kindsOf.processor(k).kind().orElseThrow(), random.nextLong(limit)));
        graph.operator(v, costs);
      }
    }
    for (int v = 0; v + 1 < size; v++) {
      int next = random.nextInt(v + 1, size);
      List<Integer> readers =
          IntStream.range(0, size)
              .boxed()
              .toList()
              .subList(random.nextInt(25) == 0 ? 0 : v + 1, size)
              .stream()
              .filter(reader -> reader == next || random.nextDouble() < density)
              .toList();
      boolean blocking = random.nextBoolean();
      for (List<Integer> group :
          shared && random.nextBoolean()
              ? List.of(readers)
              : readers.stream().map(List::of).toList()) {
        graph.flow(new Flow<>(v, group, random.nextLong(flowLimit), blocking));
      }
    }
    return graph.build();
  }
}
