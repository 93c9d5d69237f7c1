package org.opsched.solver.cover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.opsched.run.Proofs;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Incumbent;
import org.opsched.work.Meter;

/**
 * Decides targets that leave few connected pieces. A schedule is a partition into pieces, packed
 * into p bins. If, under some weights for the loads, the lightest partition weighs more than p bins
 * can hold, the target is refuted. Otherwise that partition, or a mix of those found so far, is
 * packed, and new weights are chosen against them all (Kelley's cutting planes, 1960).
 *
 * <p>It ignores rules, so it refutes soundly but may not find a schedule. A target may stay open
 * where the packing is harder than its linear programme.
 */
public final class PieceCover {
  private static final int MAX_VERTICES = 20_000;
  private static final int MAX_TARGET = 4096;
  private static final int MAX_WEIGHINGS = 24;

  /** It has nothing to say about a higher target than this. */
  private long highest = MAX_TARGET;

  /** Returns whether there is a target left to try. */
  public boolean isOpen(Incumbent incumbent) {
    return incumbent.instance.size() <= MAX_VERTICES
        && !incumbent.isSettled()
        && nextTarget(incumbent) <= Math.min(highest, incumbent.wanted());
  }

  private static long nextTarget(Incumbent incumbent) {
    return Math.max(1, Math.max(incumbent.bound(), incumbent.aim().question()));
  }

  /** Tries targets from the bound up. One that the meter cuts short is tried again next time. */
  public void advance(Incumbent incumbent, Meter meter) {
    while (isOpen(incumbent) && meter.spend(1)) {
      long target = nextTarget(incumbent);
      decide(incumbent, (int) target, meter);
      highest = incumbent.bound() > target || meter.exhausted() ? highest : target - 1;
    }
  }

  private static void decide(Incumbent incumbent, int target, Meter meter) {
    CompactGraph graph = incumbent.instance.relaxation().graph();
    int processors = incumbent.instance.processors();
    Meter listing = meter.slice(2000 * graph.passWork());
    Pieces pieces = Pieces.of(graph, target, listing);
    if (pieces == null || Arrays.stream(pieces.sizes).anyMatch(size -> size == 0)) {
      return;
    }
    List<Packing> packings = new ArrayList<>();
    List<int[]> counts = new ArrayList<>();
    List<SizeWeights> weighings =
        new ArrayList<>(List.of(SizeWeights.byShare(pieces.sizes, target)));
    while (weighings.size() <= MAX_WEIGHINGS) {
      SizeWeights weights = weighings.get(weighings.size() - 1);
      List<List<Integer>> cover = LightestCover.of(pieces, weights.ofSize, meter);
      if (cover == null) {
        return;
      }
      Packing packing = new Packing(pieces, cover, target, processors, meter);
      int[] own = packing.counts();
      if (cover.contains(List.of()) || weights.of(own) > processors * weights.perBin) {
        incumbent.raise(target + 1L, Proofs.PIECE_COVER);
        return;
      }
      Packing mixed = new Packing(pieces, cover, target, processors, meter);
      boolean isNew =
          weighings.size() == 1
              || counts.stream().allMatch(earlier -> weights.of(own) < weights.of(earlier));
      counts.add(own);
      weighings.add(SizeWeights.against(counts, pieces.sizes, target, meter));
      if (mixed.fitsWithPartsOf(packings, weighings)) {
        incumbent.offer(incumbent.instance.evaluate(mixed.assignment()));
        return;
      }
      if (!isNew) {
        return;
      }
      packings.add(packing);
    }
  }
}
