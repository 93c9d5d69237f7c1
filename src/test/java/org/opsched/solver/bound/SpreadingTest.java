package org.opsched.solver.bound;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.LongUnaryOperator;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

class SpreadingTest {
  @Property(seed = "1", tries = 300)
  void neverExceedsTheLeastCutWhileTheLimitMoves(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = 3 + random.nextInt(7);
    long dearest = 1L << (2 + random.nextInt(50));
    OperatorGraph.Builder<Integer> builder = OperatorGraph.builder();
    for (int v = 0; v < size; v++) {
      builder.operator(v, 1 + random.nextInt(20));
      for (int u = 0; u < v; u++) {
        if (random.nextBoolean()) {
          builder.edge(u, v, 1 + random.nextLong(dearest));
        }
      }
    }
    CompactGraph graph =
        new Translation<>(PlacementProblem.of(builder.build(), 2)).instance().graph();
    Spreading spreading = new Spreading(graph, graph.cost, new Rng(seed));
    for (int turn = 0; turn < 4; turn++) {
      spreading.extend(20 + random.nextInt(30), Meter.unlimited().slice(30_000));
      LongUnaryOperator bound = spreading.leastCut();
      for (long limit = 20; limit < 60; limit += 6) {
        assertThat(bound.applyAsLong(limit)).isLessThanOrEqualTo(leastCut(graph, limit));
      }
    }
  }

  /** Tries every partition, by the set that holds the lowest vertex left. */
  private static long leastCut(CompactGraph graph, long limit) {
    long[] boundary = new long[1 << graph.size];
    long[] weight = new long[boundary.length];
    long[] least = new long[boundary.length];
    Arrays.fill(least, 1, least.length, Long.MAX_VALUE);
    for (int set = 1; set < boundary.length; set++) {
      for (int v = 0; v < graph.size; v++) {
        if ((set >> v & 1) == 1) {
          weight[set] += graph.cost[v];
          for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
            boundary[set] += (set >> graph.head[arc] & 1) == 0 ? graph.arcCost[arc] : 0;
          }
        }
      }
      for (int part = set; part > 0; part = (part - 1) & set) {
        if ((part & set & -set) != 0 && weight[part] <= limit) {
          least[set] = Math.min(least[set], boundary[part] + least[set ^ part]);
        }
      }
    }
    return least[least.length - 1] / 2;
  }
}
