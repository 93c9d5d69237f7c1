package org.opsched.solver.classic;

import java.util.Arrays;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.primitive.DisjointSets;
import org.opsched.run.Proofs;
import org.opsched.run.StopReason;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.pieces.Acyclic;
import org.opsched.solver.reduce.WorthlessEdges;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

/**
 * What LocalCuts and BoundedCuts share: a forest without worthless edges is cut into pieces from
 * the leaves up, and the pieces are placed by {@link Lpt}.
 */
final class Fragmentation<V> {
  /** Decides the edges between a mother and her children, which are all leaves by then. */
  interface Rule {
    /** Returns, for each child, whether it merges into the mother; the others are cut off. */
    boolean[] merges(int mother, long[] childCost, long[] edgeCost);
  }

  final PlainInstance instance;
  final long lowerBound;

  private final Translation<V> translation;
  private final Contraction contraction;
  private final Forest forest;

  Fragmentation(PlacementProblem<V> problem, String scheduler, Meter meter) {
    problem.requireUnconstrained(scheduler);
    Acyclic.require(problem.graph(), scheduler);
    translation = new Translation<>(problem);
    contraction = WorthlessEdges.contract(translation.instance().relaxation(), meter);
    instance = contraction.coarse.relaxation();
    forest = Forest.heaviest(instance.graph());
    lowerBound = SimpleBounds.local(instance);
  }

  Solution cut(Rule rule) {
    CompactGraph graph = instance.graph();
    DisjointSets pieces = new DisjointSets(graph.size);
    // A merged child adds its cost to its mother's; a cut edge adds its own to both ends.
    long[] cost = graph.cost.clone();
    for (int at = graph.size - 1; at >= 0; at--) {
      int mother = forest.order[at];
      int[] arcs =
          new int[graph.degree(mother) - (forest.parentArc[mother] == Forest.ROOT ? 0 : 1)];
      long[] childCost = new long[arcs.length];
      long[] edgeCost = new long[arcs.length];
      for (int arc = graph.firstArc[mother], child = 0; child < arcs.length; arc++) {
        if (arc != forest.parentArc[mother]) {
          childCost[child] = cost[graph.head[arc]];
          edgeCost[child] = graph.arcCost[arc];
          arcs[child++] = arc;
        }
      }
      boolean[] merges = rule.merges(mother, childCost, edgeCost);
      for (int child = 0; child < arcs.length; child++) {
        cost[mother] += merges[child] ? childCost[child] : edgeCost[child];
        if (merges[child]) {
          pieces.mergeInto(mother, graph.head[arcs[child]]);
        }
      }
    }
    int[] pieceOf = pieces.labels();
    int[] processorOf = Lpt.place(graph.loads(pieceOf, pieces.count()), instance.processors());
    return instance.evaluate(Arrays.stream(pieceOf).map(piece -> processorOf[piece]).toArray());
  }

  Schedule<V> finish(Solution solution, String scheduler, StopReason reason) {
    return translation
        .toSchedule(contraction.expand(solution.processorOf))
        .withLowerBound(lowerBound, Proofs.NEIGHBOURHOOD)
        .withOrigin(scheduler, reason);
  }
}
