package org.opsched.solver.bound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Flow from random sources. Each sends every vertex of a ball around it that vertex's weight, along
 * shortest paths under lengths that grow with congestion, as in Garg and Könemann (SIAM J. Comput.
 * 37, 2007). The lengths are floating point and only choose the paths; the flow is counted in
 * integers.
 */
final class Routing {
  private static final int MAX_SOURCES = 1 << 20;

  final long ballWeight;

  /** The weight that each source has reached. */
  final List<Long> reached = new ArrayList<>();

  private final CompactGraph graph;
  private final Traffic traffic;
  private final PathTree tree;
  private final int[] sources;
  private final double totalArcCost;
  private double totalFlow;

  /** The weights must total less than 2^40. */
  Routing(CompactGraph graph, long[] weight, long ballWeight, Rng rng) {
    this.graph = graph;
    this.ballWeight = ballWeight;
    traffic = new Traffic(graph);
    tree = new PathTree(graph, weight, traffic.reverse);
    sources = rng.permutation(graph.size);
    totalArcCost = Arrays.stream(graph.arcCost).asDoubleStream().sum();
  }

  /** Adds sources until the meter ends or there are {@code most}. */
  void extend(int most, Meter meter) {
    while (reached.size() < Math.min(most, MAX_SOURCES) && meter.spend(1)) {
      double perCongestion = totalFlow == 0 ? 0 : totalArcCost / totalFlow;
      tree.grow(
          sources[reached.size() % sources.length],
          arc -> {
            double cost = (double) graph.arcCost[arc];
            double crowding = 1 + perCongestion * (double) traffic.flow[arc] / cost;
            return crowding * crowding * crowding * crowding / cost;
          },
          Double.POSITIVE_INFINITY,
          ballWeight,
          meter);
      reached.add(tree.ballWeight);
      for (int edge = 0; edge < tree.size; edge++) {
        traffic.add(tree.arcAt[edge], tree.behindAt[edge]);
        totalFlow += 2 * (double) tree.behindAt[edge];
      }
    }
  }

  /** See {@link Traffic#leastCut}. */
  LongUnaryOperator leastCut() {
    return traffic.leastCut();
  }
}
