package org.opsched.solver;

import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;

/** Small seeded problems, with zero, tiny and huge costs and light and heavy communication. */
public final class RandomProblems {
  private static final long[] COST_LIMITS = {
    3, 10, 10, 100, 1000, 1_000_000_000_000_000L, Long.MAX_VALUE / 200
  };

  private RandomProblems() {}

  /** Any graph, from edgeless to complete. */
  public static PlacementProblem<Integer> graph(long seed, int maxOperators) {
    return problem(new SplittableRandom(seed), maxOperators, false);
  }

  public static PlacementProblem<Integer> forest(long seed, int maxOperators) {
    return problem(new SplittableRandom(seed), maxOperators, true);
  }

  private static PlacementProblem<Integer> problem(
      SplittableRandom random, int maxOperators, boolean forest) {
    int size = 1 + Math.max(random.nextInt(maxOperators), random.nextInt(maxOperators));
    // A complete graph's loads add up to size^2 costs, and their total must fit 64 bits.
    long largestCost = Long.MAX_VALUE / (size * size + 1);
    long operatorLimit = Math.min(largestCost, COST_LIMITS[random.nextInt(COST_LIMITS.length)]);
    long edgeLimit = 2 + operatorLimit / (1 + random.nextInt(10));
    double density = forest ? 0 : random.nextDouble() * random.nextDouble();
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v = 0; v < size; v++) {
      graph.operator(v, random.nextLong(operatorLimit + 1));
      int parent = v > 0 && random.nextInt(8) > 0 ? random.nextInt(v) : -1;
      for (int u = 0; u < v; u++) {
        if (u == parent || random.nextDouble() < density) {
          graph.edge(u, v, random.nextLong(edgeLimit));
        }
      }
    }
    return PlacementProblem.of(
        graph.build(), 1 + Math.max(random.nextInt(3), random.nextInt(Math.min(size + 1, 5))));
  }

  /** Any graph under a random mix of all constraints, which may contradict each other. */
  public static PlacementProblem<Integer> constrained(long seed, int maxOperators) {
    SplittableRandom random = new SplittableRandom(seed);
    PlacementProblem<Integer> problem = problem(random, maxOperators, false);
    int size = problem.graph().operatorCount();
    int processors = problem.processors();
    Constraints.Builder<Integer> rules = Constraints.builder();
    for (int pins = random.nextInt(5) - 1; pins > 0; pins--) {
      rules.pin(random.nextInt(size), random.nextInt(processors));
    }
    for (int groups = random.nextInt(4) - 1; groups > 0; groups--) {
      rules.together(random.ints(2, 0, size).boxed().toList());
    }
    for (int groups = random.nextInt(4) - 1; groups > 0; groups--) {
      rules.apart(random.ints(2 + random.nextInt(2), 0, size).distinct().boxed().toList());
    }
    if (random.nextBoolean()) {
      IntStream.range(0, size).forEach(v -> rules.memory(v, Math.max(0, random.nextInt(12) - 3)));
      rules.memoryPerProcessor(4L * size / processors + random.nextInt(8));
    }
    if (random.nextBoolean()) {
      Map<Integer, Integer> previous = new HashMap<>();
      IntStream.range(0, size)
          .filter(v -> random.nextInt(6) > 0)
          .forEach(
              v -> previous.put(v, random.nextInt(processors + (random.nextInt(20) == 0 ? 1 : 0))));
      rules.previous(previous);
      if (random.nextInt(3) > 0) {
        rules.maxMoves(random.nextInt(size));
      }
    }
    return problem.withConstraints(rules.build());
  }
}
