package org.opsched.solver.search;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** An instance at depth 0, and ever coarser versions of it below. */
final class Hierarchy {
  private static final double USEFUL_SHRINK = 0.85;

  /** A quick level that leaves more than this, as among hubs, gives way to a careful one. */
  private static final double QUICK_SHRINK = 0.6;

  private final Instance finest;
  private final List<Contraction> steps = new ArrayList<>();

  /** Starts without coarser levels. */
  Hierarchy(Instance finest) {
    this.finest = finest;
  }

  /**
   * Coarsens until {@code size} vertices are left, or little merges. Only vertices with equal
   * labels merge.
   */
  static Hierarchy coarsen(
      Instance finest,
      int @Nullable [] finestLabel,
      long size,
      Coarsening.Caps caps,
      Rng rng,
      Meter meter) {
    Hierarchy hierarchy = new Hierarchy(finest);
    int[] label = finestLabel;
    for (Instance level = finest; level.size() > size; ) {
      // A first schedule is worth coarsening for even when the work is spent, but not when time is.
      if (!meter.spend(8 * level.graph().passWork()) && meter.isCancelled()) {
        break;
      }
      Contraction next =
          label == null && HeavyEdges.suits(level)
              ? HeavyEdges.coarsen(level, caps, rng, meter)
              : null;
      if (next == null || next.coarse.size() > QUICK_SHRINK * level.size()) {
        next = Coarsening.coarsen(level, label, caps, rng);
      }
      if (next.coarse.size() > USEFUL_SHRINK * level.size()) {
        break;
      }
      hierarchy.steps.add(next);
      level = next.coarse;
      label = label == null ? null : next.project(label);
    }
    return hierarchy;
  }

  /** Returns the depth of the coarsest level. */
  int depth() {
    return steps.size();
  }

  Instance level(int depth) {
    return depth == 0 ? finest : steps.get(depth - 1).coarse;
  }

  /** Carries values from a level to the next finer one. */
  int[] expand(int[] values, int depth) {
    return steps.get(depth - 1).expand(values);
  }

  Solution toFinest(Solution solution, int depth) {
    Solution finer = solution;
    for (int at = depth - 1; at >= 0; at--) {
      finer = finer.expandedBy(steps.get(at));
    }
    return finer;
  }

  /** Returns a new array in which each coarsest vertex has the value of one of its members. */
  int[] toCoarsest(int[] values) {
    int[] coarse = values.clone();
    for (Contraction step : steps) {
      coarse = step.project(coarse);
    }
    return coarse;
  }
}
