package org.opsched.solver.search;

import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * A quick level of coarsening for a graph whose vertices are specks beside a processor's share. It
 * is one step of Borůvka's algorithm: each vertex points along its heaviest edge, and joins the
 * pair at the end of that path. No vertex waits for another's choice, so threads can share the
 * work, with the same result.
 */
final class HeavyEdges {
  /** Smaller graphs, and those with fewer vertices to a processor, are worth careful clusters. */
  private static final int LEAST_SIZE = 60_000;

  private static final int LEAST_PER_PROCESSOR = 500;

  // These three keep a cluster well within its caps, which nobody checks.
  private static final int MAX_DEGREE = 24;
  private static final int MAX_PATH = 4;
  private static final int SPECKS_PER_CAP = 32;

  private HeavyEdges() {}

  static boolean suits(Instance instance) {
    return instance.rules() == null
        && instance.size()
            > Math.max(LEAST_SIZE, (long) LEAST_PER_PROCESSOR * instance.processors());
  }

  static Contraction coarsen(Instance instance, Coarsening.Caps caps, Rng rng, Meter meter) {
    long seed = rng.nextLong();
    int[] partner = new int[instance.size()];
    Round.overRanges(
        meter,
        partner.length,
        (from, to) -> {
          for (int v = from; v < to; v++) {
            partner[v] = partnerOf(v, instance, caps, seed);
          }
        });
    int[] leaderOf = new int[partner.length];
    Round.overRanges(
        meter,
        partner.length,
        (from, to) -> {
          for (int v = from; v < to; v++) {
            leaderOf[v] = leaderOf(v, partner);
          }
        });
    return Contraction.ofLeaders(instance, leaderOf);
  }

  /** Returns -1 for a vertex that stays alone. Ties go by a hash that is the same at both ends. */
  private static int partnerOf(int v, Instance instance, Coarsening.Caps caps, long seed) {
    CompactGraph graph = instance.graph();
    double cap =
        instance.shareOfPhase(instance.phaseAt(v))
            * (double) Math.max(caps.load(), caps.computation());
    if (graph.degree(v) > MAX_DEGREE || (double) graph.cost[v] * SPECKS_PER_CAP > cap) {
      return -1;
    }
    int partner = -1;
    long heaviest = 0;
    long luckiest = 0;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int other = graph.head[arc];
      long luck = ((v ^ other) * seed + v + other) * 0x9e3779b97f4a7c15L;
      long cost = graph.arcCost[arc];
      if (cost > heaviest || (cost == heaviest && luck > luckiest)) {
        partner = other;
        heaviest = cost;
        luckiest = luck;
      }
    }
    return partner >= 0 && instance.mayMerge(partner, v) ? partner : -1;
  }

  private static int leaderOf(int v, int[] partner) {
    int at = v;
    for (int step = 0; step < MAX_PATH && partner[at] >= 0; step++) {
      if (partner[partner[at]] == at) {
        return Math.min(at, partner[at]);
      }
      at = partner[at];
    }
    return v;
  }
}
