package org.opsched.solver.plain;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.DisjointSets;
import org.opsched.solver.bound.ForestBounds;
import org.opsched.solver.bound.ForestProgramme;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Attempt;
import org.opsched.work.Meter;

/**
 * Builds a schedule from the pieces of least total load on a spanning forest. Under a cap near the
 * response time they cut almost nothing that could be spared, and what remains is to pack them.
 */
final class ForestSeeding {
  private static final int MAX_ROWS = 16;
  private static final double HEAT = 0.3;

  private ForestSeeding() {}

  /** Returns null if the forest has no such pieces, or the meter ends first. */
  static @Nullable Solution build(Attempt attempt, Forest forest, long cap) {
    Instance instance = attempt.instance();
    Meter meter = attempt.meter();
    long work = attempt.work();
    long end = meter.spent() + work;
    DisjointSets pieces =
        new ForestProgramme(forest, Math.min(MAX_ROWS, ForestBounds.rowsFor(forest.graph)))
            .partition(cap, meter);
    if (pieces == null) {
      return null;
    }
    Contraction merged = Contraction.of(instance, pieces);
    meter.spend(6 * instance.graph().passWork());
    long packingWork = Math.min(work / 4, 4000L * merged.coarse.size());
    Solution packed = attempt.on(merged.coarse).multilevel().construct(packingWork);
    int[] start = merged.expand(packed.processorOf);
    return attempt.multilevel().polish(start, Math.max(work / 4, end - meter.spent()), HEAT);
  }
}
