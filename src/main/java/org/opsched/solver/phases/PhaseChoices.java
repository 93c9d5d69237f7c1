package org.opsched.solver.phases;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.opsched.graph.Pipelines;
import org.opsched.work.Meter;

/**
 * Goes through the choices of phases whose bound is within a limit. Two neighbouring phases of
 * which the second does not wait for the first can be merged at no loss, so such choices are left
 * out. Sets of pipelines are bit masks, and their number is exponential at worst.
 */
final class PhaseChoices {
  static final int MAX_PIPELINES = 63;

  private final LonePipelines lone;
  private final LonePipelines.Solver solver;
  private final double effort;
  private final PhaseBound bound;
  private final long[] awaited;
  private final Map<Long, Long> leastTimeOf = new HashMap<>();
  private final List<Level> levels = new ArrayList<>();

  /** One phase of the choice in hand, with the pipelines left and the time gone before it. */
  private final class Level {
    final long left;
    final long elapsed;
    long ready;
    long justReady;
    long untried;
    long chosen;

    Level(long left, long elapsed, long previous) {
      this.left = left;
      this.elapsed = elapsed;
      for (int pipeline : members(left)) {
        ready |= (awaited[pipeline] & left) == 0 ? 1L << pipeline : 0;
        justReady |= previous == 0 || (awaited[pipeline] & previous) != 0 ? 1L << pipeline : 0;
      }
      untried = ready;
    }
  }

  /** {@code effort} is for the bound on each phase. */
  PhaseChoices(LonePipelines lone, PhaseBound bound, LonePipelines.Solver solver, double effort) {
    Pipelines pipelines = lone.charges.pipelines;
    this.effort = effort;
    this.lone = lone;
    this.bound = bound;
    this.solver = solver;
    awaited = new long[pipelines.count()];
    Arrays.setAll(
        awaited,
        pipeline ->
            Arrays.stream(pipelines.awaitedBy(pipeline)).mapToLong(before -> 1L << before).sum());
    levels.add(new Level((1L << awaited.length) - 1, 0, 0));
  }

  private static int[] members(long set) {
    return BitSet.valueOf(new long[] {set}).stream().toArray();
  }

  boolean isFinished() {
    return levels.isEmpty();
  }

  /** Moves on to the next choice within a limit that never rises; false at the end of either. */
  boolean advance(long limit, Meter meter) {
    while (!levels.isEmpty() && meter.spend(50 + 10L * awaited.length)) {
      Level level = levels.get(levels.size() - 1);
      if (level.untried == 0) {
        levels.remove(levels.size() - 1);
        continue;
      }
      long phase = level.untried;
      level.chosen = phase;
      level.untried = (phase - 1) & level.ready;
      long rest = level.left & ~phase;
      long end = level.elapsed + leastTime(phase);
      if ((phase & level.justReady) == 0
          || end + bound.valueOf(pipeline -> (rest >> pipeline & 1) != 0) > limit) {
        continue;
      }
      if (rest != 0) {
        levels.add(new Level(rest, end, phase));
      } else {
        levels.forEach(each -> solve(each.chosen, meter));
        if (Arrays.stream(leastTimes()).sum() <= limit) {
          return true;
        }
      }
    }
    return false;
  }

  private long leastTime(long phase) {
    Long solved = leastTimeOf.get(phase);
    return solved == null ? bound.phaseTime(members(phase)) : solved;
  }

  private void solve(long phase, Meter meter) {
    if (!leastTimeOf.containsKey(phase) && meter.spend(lone.setUpWork())) {
      long proven = solver.solve(lone.alone(members(phase)), effort, meter).bound();
      leastTimeOf.put(phase, Math.max(proven, leastTime(phase)));
    }
  }

  /** Returns a bound on each phase of the choice in hand. */
  long[] leastTimes() {
    return levels.stream().mapToLong(level -> leastTime(level.chosen)).toArray();
  }

  /** Returns each pipeline's phase in the choice in hand. */
  int[] phases() {
    int[] phaseOf = new int[awaited.length];
    for (int phase = 0; phase < levels.size(); phase++) {
      for (int pipeline : members(levels.get(phase).chosen)) {
        phaseOf[pipeline] = phase;
      }
    }
    return phaseOf;
  }
}
