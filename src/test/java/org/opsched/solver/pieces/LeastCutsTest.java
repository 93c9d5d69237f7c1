package org.opsched.solver.pieces;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.BruteForce;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.ExactElimination;
import org.opsched.solver.treewidth.core.Neighbours;
import org.opsched.work.Meter;

class LeastCutsTest {
  /** The least cut over the partitions into sets of load at most the cap. */
  private static long leastCut(OperatorGraph<?> graph, long cap) {
    long[] load = BruteForce.subsetLoads(graph);
    long[] total = new long[load.length];
    for (int set = 1; set < load.length; set++) {
      total[set] = Long.MAX_VALUE;
      for (int piece = set; piece > 0; piece = (piece - 1) & set) {
        if (load[piece] <= cap && total[set - piece] != Long.MAX_VALUE) {
          total[set] = Math.min(total[set], load[piece] + total[set - piece]);
        }
      }
    }
    long least = total[load.length - 1];
    return least == Long.MAX_VALUE ? LeastCuts.IMPOSSIBLE : (least - graph.totalCost()) / 2;
  }

  private static void check(PlacementProblem<?> problem, Programme programme, long seed) {
    long cap = BruteForce.optimum(problem.withProcessors(2 + Math.floorMod(seed, 3)));
    cap -= cap > 0 && seed % 5 == 0 ? 1 : 0;
    long expected = leastCut(problem.graph(), cap);
    for (int rows : new int[] {1, 2, 4, 1000}) {
      LeastCuts cuts = new LeastCuts(programme, rows, Long.MAX_VALUE, Meter.unlimited());
      long cut = cuts.passUp(cap, true).orElseThrow();
      assertThat(cut).isBetween(cuts.isExact() ? expected : 0, expected);
      if (expected != LeastCuts.IMPOSSIBLE) {
        // Outside the first table, whose one row cuts nothing, lies the whole problem.
        assertThat(cuts.passDown(expected)).isTrue();
        assertThat(cuts.outside(0, 0, programme.steps().get(0).moves.get(0).added))
            .isBetween(cuts.isExact() ? expected : 0, expected);
      }
    }
  }

  @Property(tries = 300, seed = "1")
  void forestsMatchEnumeration(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.forest(seed, 8);
    CompactGraph graph = CompactGraph.of(problem.graph());
    if (graph.size > 0) {
      Programme programme = TreeRecurrence.of(Forest.heaviest(graph), Long.MAX_VALUE);
      check(problem, Objects.requireNonNull(programme), seed);
    }
  }

  @Property(tries = 300, seed = "2")
  void graphsMatchEnumeration(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 7);
    CompactGraph graph = CompactGraph.of(problem.graph());
    if (graph.size > 0) {
      BagTree bags = ExactElimination.decompose(Neighbours.of(graph, graph.arcCost));
      Programme programme =
          BagRecurrence.of(
              new PlainInstance(graph, graph.size, null),
              graph.arcCost,
              bags,
              Long.MAX_VALUE,
              Meter.unlimited());
      check(problem, Objects.requireNonNull(programme), seed);
    }
  }
}
