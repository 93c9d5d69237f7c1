package org.opsched.solver.ptas;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.opsched.ortools.OrTools;
import org.opsched.solver.classic.Lpt;
import org.opsched.solver.ptas.BinPacking.Outcome;
import org.opsched.work.Meter;

/**
 * Looks for a row of the last table whose rounded large pieces fit p bins of size T, and turns it
 * into a schedule within U.
 *
 * <p>A table may have thousands of rows, so cheap methods sort them first: first-fit decreasing
 * finds rows that fit, and a short exact search refutes most of the others. With shortcuts their
 * packings are taken as they are. Without, the ILP is asked, and its packing is the one used.
 */
final class FinalStep {
  private static final long SHORT_SEARCH = 300_000;

  private final Workspace workspace;
  private final ErrorBudget budget;
  private final long promise;
  private final Meter meter;

  FinalStep(Workspace workspace, ErrorBudget budget, long promise) {
    this.workspace = workspace;
    this.budget = budget;
    this.promise = promise;
    meter = workspace.meter();
  }

  /** Without {@code persistent}, rows that the cheap methods leave open stay open. */
  Verdict decide(List<Row> rows, boolean persistent) {
    for (Row row : rows) {
      Outcome outcome = packing(row).firstFit(meter);
      if (outcome.binOf != null || !meter.spend(1)) {
        return confirm(row, outcome);
      }
    }
    List<Row> open = new ArrayList<>();
    for (Row row : rows) {
      workspace.counters().packingSearches++;
      Outcome outcome = packing(row).search(meter.slice(SHORT_SEARCH));
      if (outcome.binOf != null || !meter.spend(1)) {
        return confirm(row, outcome);
      }
      if (!outcome.impossible) {
        open.add(row);
      }
    }
    return persistent || open.isEmpty() ? decideByIlp(open) : Verdict.UNKNOWN;
  }

  /** Gives the ILP of each row in turn to the solver. */
  Verdict decideByIlp(List<Row> rows) {
    for (Row row : rows) {
      Verdict verdict =
          meter.spend(1) ? conclude(row, solve(row, Outcome.UNKNOWN)) : Verdict.UNKNOWN;
      if (verdict != Verdict.NO) {
        return verdict;
      }
    }
    return Verdict.NO;
  }

  private BinPacking packing(Row row) {
    return new BinPacking(row.closed.sizes, budget.target, budget.processors);
  }

  private Verdict confirm(Row row, Outcome found) {
    if (found.binOf == null) {
      return Verdict.UNKNOWN;
    }
    Outcome outcome = workspace.options().shortcuts() ? found : solve(row, found);
    if (outcome.impossible) {
      throw new IllegalStateException("the ILP solver called a feasible ILP infeasible");
    }
    return conclude(row, outcome);
  }

  /**
   * Asks the ILP solver. If there is none, it gives up, or the configurations are too many, the
   * search decides.
   */
  private Outcome solve(Row row, Outcome known) {
    BinPacking packing = packing(row);
    ConfigurationIlp ilp = packing.toIlp(meter);
    Optional<IlpSolver> given = workspace.options().ilpSolver();
    if (ilp == null || (given.isEmpty() && !OrTools.isAvailable())) {
      return known.binOf != null ? known : packing.search(meter);
    }
    workspace.counters().ilpCalls++;
    workspace.watcher().posed(ilp);
    IlpSolver solver = given.isPresent() ? given.get() : new CpSatIlpSolver();
    IlpSolver.Answer answer = solver.solve(ilp, Workspace.share(meter, Long.MAX_VALUE));
    meter.spend(Math.min(answer.work, meter.remaining()));
    if (answer.uses != null) {
      return packing.deal(ilp.bins(answer.uses));
    }
    return answer.decided
        ? Outcome.IMPOSSIBLE
        : known.binOf != null ? known : packing.search(meter);
  }

  /**
   * The i-th largest real piece takes the place of the i-th largest rounded one, which it exceeds
   * by at most U/T. The others are small, and each goes to the least loaded processor.
   */
  private Verdict conclude(Row row, Outcome outcome) {
    if (outcome.binOf == null) {
      return outcome.impossible ? Verdict.NO : Verdict.UNKNOWN;
    }
    int[] pieceOf = row.pieces(workspace.programme());
    int[] processorOf = Lpt.place(workspace.loadsOf(pieceOf), budget.processors, outcome.binOf);
    long responseTime = workspace.offer(pieceOf, processorOf, true);
    if (responseTime > promise) {
      throw new IllegalStateException(
          "the response time " + responseTime + " breaks the promise of " + promise);
    }
    return Verdict.YES;
  }
}
