package org.opsched.solver.ptas;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.Sorting;
import org.opsched.solver.bound.ForestProgramme;
import org.opsched.solver.classic.Lpt;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.work.Meter;

/**
 * Test(T): finds a schedule within U = ⌊(1 + ε)T⌋, or proves that the optimum exceeds T.
 *
 * <p>With shortcuts, cheaper runs come first, with a narrow beam or a smaller cut allowance. They
 * can only add a YES, so the guarantee stands: a NO needs complete tables at the full allowance.
 */
final class TargetTest {
  /** A run that keeps {@code beam} rows, and allows one part in {@code parts} of the spare cut. */
  private record Stage(int beam, int parts) {}

  private static final Stage FULL = new Stage(Tables.COMPLETE, 1);
  private static final List<Stage> STAGES =
      List.of(
          new Stage(16, 8),
          new Stage(16, 1),
          new Stage(256, 8),
          new Stage(256, 1),
          new Stage(Tables.COMPLETE, 4),
          FULL);

  /** The rows of the last table whose real pieces are tried as they are. */
  private static final int ROWS_TRIED_UNROUNDED = 16;

  private static final int SWEEP_BEAM = 16;
  private static final int SWEEP_FOREST_ROWS = 32;

  private final Workspace workspace;
  private final PlainInstance instance;
  private final @Nullable LeastCuts cuts;
  private final Meter meter;

  /** Without {@code cuts}, nothing is pruned. */
  TargetTest(Workspace workspace, @Nullable LeastCuts cuts) {
    this.workspace = workspace;
    this.cuts = cuts;
    instance = workspace.instance();
    meter = workspace.meter();
  }

  Verdict test(long target) {
    workspace.counters().tests++;
    SchemeOptions options = workspace.options();
    long promise = ErrorBudget.promise(target, options.epsilon());
    long allowance = ErrorBudget.allowance(instance, target);
    OptionalLong least = leastCut(target, allowance);
    if (least.isEmpty() || least.getAsLong() > allowance) {
      return least.isEmpty() ? Verdict.UNKNOWN : Verdict.NO;
    }
    int trimmingSteps = workspace.programme().height();
    for (Stage stage : options.shortcuts() ? STAGES : List.of(FULL)) {
      long allowed = least.getAsLong() + (allowance - least.getAsLong()) / stage.parts;
      ErrorBudget budget = ErrorBudget.of(instance, target, promise, allowed, trimmingSteps);
      workspace.counters().sizeClasses = budget.classCount();
      Tables tables = new Tables(workspace, cuts, budget, stage.beam);
      List<Row> rows = tables.fill();
      if (rows == null) {
        break;
      }
      if (options.shortcuts()
          && rows.stream()
              .limit(ROWS_TRIED_UNROUNDED)
              .anyMatch(row -> packUnrounded(row.pieces(workspace.programme()), promise, true))) {
        return Verdict.YES;
      }
      boolean decisive = tables.isComplete() && allowed == allowance;
      Verdict verdict = new FinalStep(workspace, budget, promise).decide(rows, decisive);
      if (verdict == Verdict.YES || decisive) {
        return verdict;
      }
    }
    return Verdict.UNKNOWN;
  }

  /** Fills every table whole, even if a bound says that it is in vain, and lets the ILP decide. */
  Verdict testInTheOpen(long target) {
    workspace.counters().tests++;
    long promise = ErrorBudget.promise(target, workspace.options().epsilon());
    long allowance = ErrorBudget.allowance(instance, target);
    if (allowance < 0) {
      return Verdict.NO;
    }
    if (cuts != null && (cuts.passUp(target, true).isEmpty() || !cuts.passDown(allowance))) {
      workspace.counters().outOfMemory |= !meter.exhausted();
      return Verdict.UNKNOWN;
    }
    ErrorBudget budget =
        ErrorBudget.of(instance, target, promise, allowance, workspace.programme().height());
    workspace.counters().sizeClasses = budget.classCount();
    List<Row> rows = new Tables(workspace, cuts, budget, Tables.COMPLETE).fill();
    return rows == null
        ? Verdict.UNKNOWN
        : new FinalStep(workspace, budget, promise).decideByIlp(rows);
  }

  /** Bounds the least cut under a cap, and if that is allowed prepares the pruning of tables. */
  private OptionalLong leastCut(long cap, long allowance) {
    if (cuts == null) {
      return OptionalLong.of(0);
    }
    OptionalLong least = cuts.passUp(cap, true);
    if (least.isEmpty() || (least.getAsLong() <= allowance && !cuts.passDown(allowance))) {
      workspace.counters().outOfMemory |= !meter.exhausted();
      return OptionalLong.empty();
    }
    return least;
  }

  /**
   * The cap sweep, a shortcut: lowers a cap from {@code promise} in steps of 3%, and tries to pack
   * the pieces of least total load under each. Smaller pieces cut more, but pack better.
   */
  void sweep(long promise) {
    long allowance = ErrorBudget.allowance(instance, promise);
    Forest forest = Forest.heaviest(instance.graph());
    for (long cap = promise; cap > promise / 8; cap -= Math.max(1, cap / 33)) {
      int[] pieceOf = forest.isWholeGraph ? cheapPieces(forest, cap) : cheapPieces(cap, allowance);
      if (pieceOf == null
          || Arrays.stream(workspace.loadsOf(pieceOf)).sum()
              > instance.graph().totalCost + 2 * allowance
          || packUnrounded(pieceOf, promise, false)) {
        return;
      }
    }
  }

  private int @Nullable [] cheapPieces(Forest forest, long cap) {
    DisjointSets pieces = new ForestProgramme(forest, SWEEP_FOREST_ROWS).partition(cap, meter);
    return pieces == null ? null : pieces.labels();
  }

  private int @Nullable [] cheapPieces(long cap, long allowance) {
    if (leastCut(cap, allowance).orElse(LeastCuts.IMPOSSIBLE) > allowance) {
      return null;
    }
    ErrorBudget budget = ErrorBudget.withoutClasses(instance, cap, allowance);
    List<Row> rows = new Tables(workspace, cuts, budget, SWEEP_BEAM).fill();
    return rows == null || rows.isEmpty() ? null : rows.get(0).pieces(workspace.programme());
  }

  /**
   * Offers the schedule that first-fit decreasing makes of real pieces, if it keeps the promise.
   */
  private boolean packUnrounded(int[] pieceOf, long promise, boolean byTable) {
    long[] loads = workspace.loadsOf(pieceOf);
    long[] falling =
        Arrays.stream(Sorting.descending(loads)).mapToLong(piece -> loads[piece]).toArray();
    int[] binOf = new BinPacking(falling, promise, instance.processors()).firstFit(meter).binOf;
    // First fit fills processors to the brim, so spreading the pieces is often better still.
    long best =
        workspace.offer(pieceOf, Lpt.place(loads, instance.processors(), new int[0]), byTable);
    if (binOf != null) {
      best = workspace.offer(pieceOf, Lpt.place(loads, instance.processors(), binOf), byTable);
    }
    return best <= promise;
  }
}
