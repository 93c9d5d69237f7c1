package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.bound.ConfigurationLp;
import org.opsched.solver.bound.ForestBounds;
import org.opsched.solver.bound.PieceEnumeration;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.bound.SplitForests;
import org.opsched.solver.bound.SpreadingBound;
import org.opsched.solver.bound.TreewidthBound;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Thresholds;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * For each bound, a graph on which it equals the optimum and a simpler bound falls short. {@link
 * SoundnessTest} holds the bounds from above, and this from below.
 */
class TightBoundsTest {
  private static final long ABOVE_ALL = 1000;

  enum Bound {
    /** The costs split evenly. */
    AVERAGE(9, problem(2, new long[] {5, 4, 3, 3, 3})),
    /** The centre pays for the edge to one leaf, and for the other leaf itself. */
    NEIGHBOURHOOD(25, problem(3, new long[] {20, 9, 2}, 0, 1, 3, 0, 2, 7)),
    /** Two of the three share a processor. */
    COUNTING(17, problem(2, new long[] {10, 9, 8})),
    /** Taking the cheap neighbour exposes its own edge, which is the one to cut. */
    LEAST_SET(24, problem(3, new long[] {20, 1, 9}, 0, 1, 8, 1, 2, 3)),
    /** The path must be cut once. */
    TOTAL_LOAD(23, problem(2, new long[] {10, 10, 10, 10}, 0, 1, 3, 1, 2, 3, 2, 3, 3)),
    /** Three heavy pairs do not fit on two processors, which total load cannot see. */
    WEIGHTED_PIECES(20, problem(2, new long[] {5, 5, 5, 5, 5, 5}, 0, 1, 6, 2, 3, 6, 4, 5, 6)),
    /** The cycle must be cut twice, and a spanning tree sees one cut. */
    NARROW_SUBGRAPH(26, cycle()),
    SPLIT_FORESTS(26, cycle()),
    SPREADING(26, cycle()),
    /** No subset adds up to half of the total, or to one more. */
    CONFIGURATION_LP(16, problem(2, new long[] {12, 8, 4, 4}));

    final long optimum;

    @SuppressWarnings("ImmutableEnumChecker")
    final PlacementProblem<Integer> problem;

    Bound(long optimum, PlacementProblem<Integer> problem) {
      this.optimum = optimum;
      this.problem = problem;
    }
  }

  @ParameterizedTest
  @EnumSource
  void reachesTheOptimum(Bound bound) {
    PlainInstance instance = new Translation<>(bound.problem).instance().relaxation();
    assertThat(compute(bound, instance))
        .isEqualTo(BruteForce.optimum(bound.problem))
        .isEqualTo(bound.optimum);
    long simpler =
        switch (bound) {
          case AVERAGE, NEIGHBOURHOOD -> Arrays.stream(instance.graph().cost).max().orElseThrow();
          case COUNTING, LEAST_SET, TOTAL_LOAD -> SimpleBounds.local(instance);
          case WEIGHTED_PIECES, NARROW_SUBGRAPH, SPLIT_FORESTS, SPREADING, CONFIGURATION_LP ->
              compute(Bound.TOTAL_LOAD, instance);
        };
    assertThat(simpler).isLessThan(bound.optimum);
  }

  private static long compute(Bound bound, PlainInstance instance) {
    Forest forest = Forest.heaviest(instance.graph());
    Meter meter = Meter.unlimited();
    return switch (bound) {
      case AVERAGE, NEIGHBOURHOOD -> SimpleBounds.local(instance);
      case COUNTING -> SimpleBounds.counting(instance);
      case LEAST_SET -> SimpleBounds.leastSetLoad(instance, 0, meter);
      case TOTAL_LOAD -> ForestBounds.totalLoad(instance, forest, 0, ABOVE_ALL, meter);
      case WEIGHTED_PIECES -> ForestBounds.weightedPieces(instance, forest, 0, ABOVE_ALL, meter);
      case NARROW_SUBGRAPH -> TreewidthBound.totalLoad(instance, 0, ABOVE_ALL, meter);
      case SPLIT_FORESTS ->
          new SplitForests(instance, new Rng(1))
              .advance(SimpleBounds.local(instance), ABOVE_ALL, meter);
      case SPREADING ->
          new SpreadingBound(instance, new Rng(1))
              .advance(SimpleBounds.local(instance), ABOVE_ALL, meter);
      case CONFIGURATION_LP -> {
        ConfigurationLp lp =
            new ConfigurationLp(
                instance, PieceEnumeration.list(instance.graph(), ABOVE_ALL, meter));
        yield Thresholds.bisect(
            SimpleBounds.local(instance),
            instance.graph().totalCost,
            cap -> {
              ConfigurationLp.Weights weights = lp.solve(cap, meter);
              return weights != null && weights.slack() < 0;
            },
            meter);
      }
    };
  }

  private static PlacementProblem<Integer> cycle() {
    return problem(2, new long[] {10, 10, 10, 10}, 0, 1, 3, 1, 2, 3, 2, 3, 3, 3, 0, 3);
  }

  /** Edges are triples: one end, the other, and the cost. */
  private static PlacementProblem<Integer> problem(int processors, long[] costs, int... edges) {
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v = 0; v < costs.length; v++) {
      graph.operator(v, costs[v]);
    }
    for (int i = 0; i < edges.length; i += 3) {
      graph.edge(edges[i], edges[i + 1], edges[i + 2]);
    }
    return PlacementProblem.of(graph.build(), processors);
  }
}
