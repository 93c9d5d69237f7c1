package org.opsched.solver.stages;

import java.util.Objects;
import java.util.stream.IntStream;
import org.opsched.primitive.Digraph;
import org.opsched.solver.cluster.Communities;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.search.Attempt;

/**
 * Makes communities send one way. Those on a cycle are merged if one processor could run them.
 * Otherwise each is split by how often a path to a vertex has run from a later community to an
 * earlier one. Costs O(n + m).
 */
final class OrderedCommunities {
  private OrderedCommunities() {}

  /** Returns a contraction of the attempt's instance whose order has no cycle. */
  static Contraction of(Attempt attempt, Contraction communities) {
    Instance instance = attempt.instance();
    Instance coarse = communities.coarse;
    int[] cycleOfCommunity = Objects.requireNonNull(coarse.order()).later.strongComponents();
    Contraction joined =
        communities.then(Communities.mergeWhole(attempt.on(coarse), cycleOfCommunity));
    int[] groupOf = joined.expand(IntStream.range(0, joined.coarse.size()).toArray());
    int[] cycleOf = communities.expand(cycleOfCommunity);
    Digraph later = Objects.requireNonNull(instance.order()).later;
    int sense = 2 * attempt.rng().nextInt(2) - 1;
    int[] turns = new int[instance.size()];
    for (int v : later.topologicalOrder()) {
      for (int arc = later.firstArc[v]; arc < later.firstArc[v + 1]; arc++) {
        int next = later.head[arc];
        if (cycleOf[next] == cycleOf[v]) {
          turns[next] =
              Math.max(turns[next], turns[v] + (sense * (groupOf[next] - groupOf[v]) < 0 ? 1 : 0));
        }
      }
    }
    return Contraction.ofLabels(instance, v -> (long) turns[v] * turns.length + groupOf[v]);
  }
}
