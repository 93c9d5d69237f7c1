package org.opsched.solver.ptas;

import java.util.Arrays;
import java.util.List;
import org.opsched.run.Budget;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.pieces.Programme;
import org.opsched.work.Meter;

/**
 * What the parts of a scheme share during one call.
 *
 * @param options the caller's settings
 * @param contraction the caller's instance, contracted
 * @param programme the recurrence on the contracted graph
 * @param incumbent the best schedule and bound for the caller's instance
 * @param freeBytes the memory left for tables
 * @param counters the statistics
 * @param watcher who is told of each table and ILP
 * @param meter the budget
 */
record Workspace(
    SchemeOptions options,
    Contraction contraction,
    Programme programme,
    Incumbent incumbent,
    long freeBytes,
    Counters counters,
    Watcher watcher,
    Meter meter) {
  /** Hears of the work of a test. */
  interface Watcher {
    Watcher NONE = new Watcher() {};

    /** The rows come by state. */
    default void filled(int step, long rowsBeforeTrimming, List<List<Row>> rows) {}

    default void posed(ConfigurationIlp ilp) {}
  }

  PlainInstance instance() {
    return contraction.coarse.relaxation();
  }

  /** Returns the load of each piece. */
  long[] loadsOf(int[] pieceOf) {
    meter.spend(4 * instance().graph().passWork());
    return instance().graph().loads(pieceOf, Arrays.stream(pieceOf).max().orElse(-1) + 1);
  }

  /** Offers the schedule that places some pieces, and returns its response time. */
  long offer(int[] pieceOf, int[] processorOfPiece, boolean byTable) {
    Solution solution =
        instance().evaluate(Arrays.stream(pieceOf).map(piece -> processorOfPiece[piece]).toArray());
    counters.foundByTable =
        solution.responseTime < incumbent.value() ? byTable : counters.foundByTable;
    incumbent.offer(solution.expandedBy(contraction));
    return solution.responseTime;
  }

  /** Returns what is left of a meter, up to {@code work} steps, as a budget for another solver. */
  static Budget share(Meter meter, long work) {
    return meter.withTimeLeft(meter.budget().withWork(Math.min(work, meter.remaining())));
  }
}
