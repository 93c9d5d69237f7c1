package org.opsched.solver.ptas;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.opsched.primitive.Longs;
import org.opsched.run.Proofs;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.solver.pieces.Programme;
import org.opsched.work.Meter;

/**
 * Searches over the target T, from below, because a test is cheap while pT is tight.
 *
 * <p>A NO at T raises the bound to T + 1, and a YES gives a schedule within (1 + ε)T. The search
 * ends once the best schedule is within 1 + ε of the bound, at the latest when the bound meets a
 * YES. So it uses none of ε, and the test need not be monotone.
 */
final class TargetSearch {
  /** The first step upwards is this part of εT. */
  private static final long FIRST_STEP_PARTS = 4096;

  /** Tables grow steeply with T. Once a test has this many rows, steps grow slowly. */
  private static final long MANY_ROWS = 20_000;

  // The lists of least cuts start short, and grow while they are cheap.
  private static final int FIRST_LIST_ROWS = 4;
  static final int MAX_LIST_ROWS = 256;
  private static final long CHEAP_LISTS = 8_000_000;
  private static final long CHEAP_LISTS_PER_STEP = 3_000;

  private TargetSearch() {}

  /** Works until the incumbent is settled, or the meter or the memory ends. */
  static void run(Workspace workspace) {
    Incumbent incumbent = workspace.incumbent();
    double epsilon = workspace.options().epsilon();
    TargetTest test =
        new TargetTest(workspace, workspace.options().pruning() ? boundTotalLoad(workspace) : null);
    if (workspace.options().shortcuts() && !incumbent.isSettled()) {
      test.sweep(incumbent.goodEnough());
    }
    long manyRows = MANY_ROWS + 2L * workspace.programme().steps().size();
    long step = 0;
    while (!incumbent.isSettled()) {
      long bound = incumbent.bound();
      // A bound that proves the best schedule good enough ends the search, so no test goes so high.
      long enough =
          BigDecimal.valueOf(incumbent.value())
              .divide(BigDecimal.ONE.add(BigDecimal.valueOf(epsilon)), 0, RoundingMode.CEILING)
              .longValueExact();
      long target = bound + Math.min(step, (enough - bound) / 2);
      long rowsBefore = workspace.counters().rows;
      Verdict verdict = test.test(target);
      if (verdict == Verdict.UNKNOWN) {
        return;
      }
      if (verdict == Verdict.NO) {
        incumbent.raise(target + 1, Proofs.TABLES);
        boolean cheap = workspace.counters().rows - rowsBefore < manyRows;
        step =
            Math.max(firstStep(workspace), Longs.saturatedSum(step, 1 + (cheap ? step : step / 8)));
      }
    }
  }

  private static long firstStep(Workspace workspace) {
    long bound = workspace.incumbent().bound();
    return (ErrorBudget.promise(bound, workspace.options().epsilon()) - bound) / FIRST_STEP_PARTS;
  }

  /** Raises the bound by least total load, and returns the sharpest lists that were affordable. */
  private static LeastCuts boundTotalLoad(Workspace workspace) {
    Incumbent incumbent = workspace.incumbent();
    Programme programme = workspace.programme();
    Meter meter = workspace.meter();
    long cheapUntil = meter.spent() + CHEAP_LISTS + CHEAP_LISTS_PER_STEP * programme.steps().size();
    for (int rows = FIRST_LIST_ROWS; ; rows *= 4) {
      LeastCuts cuts = new LeastCuts(programme, rows, workspace.freeBytes() / 2, meter);
      incumbent.raise(
          cuts.totalLoadBound(
              workspace.instance().processors(),
              incumbent.bound(),
              incumbent.value(),
              firstStep(workspace)),
          Proofs.TOTAL_LOAD);
      if (cuts.isExact() || rows >= MAX_LIST_ROWS || meter.spent() > cheapUntil) {
        return cuts;
      }
    }
  }
}
