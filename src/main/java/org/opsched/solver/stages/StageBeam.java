package org.opsched.solver.stages;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.run.Proofs;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Builds one stage after another from one end, within a target, and keeps the best prefixes of each
 * length: the iterated beam search of Blum (2011) for assembly lines, with the dominance and bounds
 * of Sewell and Jacobson (INFORMS J. Comput. 24, 2012). The beam widens whenever it fails. A pass
 * that has dropped nothing is a dynamic programme, and so its failure refutes the target.
 *
 * <p>It minds speeds, kinds, flows, racks, memory, pins and apart groups. Under a move limit its
 * refutations hold, and its schedules are checked. A pass of width w costs O(w p c (n + m)) for c
 * classes of processor, besides the sets that it tries.
 */
final class StageBeam {
  /** The prefixes of all lengths together take up to about this many words of memory. */
  private static final long MAX_WORDS = 1 << 23;

  private static final int WORDS_PER_PREFIX = 12;

  /** Targets closer together than this share of them are not told apart, but for the last. */
  private static final int FINEST_STRIDE = 2000;

  /** From this width on, a pass is long enough for dearer bounds, and may be a proof. */
  private static final int WIDE = 64;

  /** A pass stops being complete at a stage with this many sets for each place in the beam. */
  private static final long SETS_PER_WIDTH = 16;

  private static final int MAX_EFFORT = 64;
  private static final int STEPS_PER_CLIMBING = 4;

  private final Line line;
  private final Dominance dominance;
  private final Rng rng;
  private final int widest;
  private final Map<Long, Worth> worths = new HashMap<>();
  private int width = 1;

  /** The least response time that a pass has reached, though perhaps not in the full model. */
  long reached = Instance.INFEASIBLE;

  /** The schedule that did so, at its true prices. */
  @Nullable Solution latest;

  /** How far below the best value the next pass aims, as a share of the gap. */
  private double stride = 0.5;

  /** How far above the bound a pass aims that is to raise it, likewise. */
  private double climb = 0.5;

  private boolean climbing;
  private long climbingCredit;

  /** How many stages its first wide pass built without a loss; 0 until then. */
  double lead;

  /**
   * Whether its last wide pass could not even list the first stages, while there are cuts for other
   * bounds to work on.
   */
  boolean isSwamped;

  private @Nullable Pass pass;

  StageBeam(Line line, Rng rng, Meter meter) {
    this.line = line;
    this.rng = rng;
    dominance = new Dominance(line);
    widest = (int) Math.max(1, MAX_WORDS / 4 / (WORDS_PER_PREFIX + Prefix.empty(line).bits.length));
    meter.spend(dominance.work());
  }

  /** Returns whether there is a target left to try. */
  boolean isOpen(Incumbent incumbent) {
    return !incumbent.isSettled() && highest(incumbent) >= incumbent.bound();
  }

  private long highest(Incumbent incumbent) {
    return Math.min(incumbent.wanted(), reached - 1);
  }

  /** Goes on from where it was. */
  void advance(Incumbent incumbent, Meter meter) {
    while (isOpen(incumbent) && meter.spend(1)) {
      Pass current = pass;
      if (current == null
          || current.target > highest(incumbent)
          || current.target < incumbent.bound()) {
        long target = nextTarget(incumbent);
        current = new Pass(target, worthFor(target, meter));
      }
      long before = meter.spent();
      pass = current.run(meter) ? null : current;
      climbingCredit += (meter.spent() - before) / (climbing ? -1 : STEPS_PER_CLIMBING);
      if (pass == null) {
        learn(current, incumbent);
        climbing &= climbingCredit > 0;
      }
    }
  }

  /** Only a wide beam on several kinds repays the work of finding it. */
  private @Nullable Worth worthFor(long target, Meter meter) {
    if (width >= WIDE && line.instance.costs.byKind.length > 1 && !worths.containsKey(target)) {
      meter.spend(Worth.work(line, line.room(target)));
      worths.put(target, Worth.of(line, line.room(target)));
    }
    return worths.get(target);
  }

  private long nextTarget(Incumbent incumbent) {
    long highest = highest(incumbent);
    if (highest == Instance.INFEASIBLE - 1) {
      // Without a schedule the gap has no end, so targets rise from the bound.
      return stride < 0.01 ? highest : Longs.raisedBy(incumbent.bound(), 0.125 / stride);
    }
    double gap = (double) (highest - incumbent.bound());
    if (climbing) {
      return incumbent.bound() + (long) (climb * gap);
    }
    long step = (long) (stride * gap);
    return step < highest / FINEST_STRIDE ? highest : highest - step;
  }

  private void learn(Pass ended, Incumbent incumbent) {
    Prefix whole = ended.filling.whole;
    if (whole != null) {
      Solution found = incumbent.instance.evaluate(whole.assignment(line));
      incumbent.offer(found);
      latest = found;
      reached = Math.min(ended.target, found.responseTime);
      stride = Math.min(0.5, Math.max(2 * stride, 1.0 / 32));
    } else if (ended.next.isComplete) {
      incumbent.raise(ended.target + 1, Proofs.STAGE_BEAM);
      stride /= incumbent.best().feasible ? 1 : 2;
    } else if (climbing) {
      climbing = false;
      climb /= 2;
    } else if (ended.target < highest(incumbent)) {
      stride /= 4;
    } else {
      lead = lead == 0 && width >= WIDE ? ended.completeLevels : lead;
      isSwamped = line.flows.size > 0 && width >= WIDE && ended.completeLevels < 2;
      width = Math.min(widest, (width < WIDE ? 2 : 3) * width);
      climbing = width >= WIDE && ended.target > incumbent.bound();
    }
  }

  /** One attempt at a target. */
  private final class Pass {
    final long target;
    final Filling filling;
    Frontier next;

    /** With a fraction for how narrow the last of them was. */
    double completeLevels = 1;

    private List<Prefix> level = List.of(Prefix.empty(line));
    private int extended;

    Pass(long target, @Nullable Worth worth) {
      this.target = target;
      filling = new Filling(line, dominance, target, worth, rng);
      next = new Frontier(line, dominance, width, true);
    }

    /** Returns whether it has ended. */
    boolean run(Meter meter) {
      while (!level.isEmpty() && filling.whole == null && meter.spend(1)) {
        int effort = Math.min(MAX_EFFORT, Math.max(1, width / level.size()));
        filling.extend(level.get(extended++), next, SETS_PER_WIDTH * width, effort, meter);
        if (extended == level.size()) {
          level = next.thinOut();
          if (next.isComplete) {
            completeLevels = Math.floor(completeLevels) + 1 + 1.0 / (2 + level.size());
          }
          meter.spend(next.steps);
          next = new Frontier(line, dominance, width, next.isComplete);
          extended = 0;
        }
      }
      return level.isEmpty() || filling.whole != null;
    }
  }
}
