package org.opsched.filter.search;

import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Services;
import org.opsched.filter.core.Workload;
import org.opsched.filter.timing.Bounds;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/** Goes through all graphs for the best plan, and so proves it. */
final class BestGraph implements AllGraphs.Visitor {
  private final BestPlan best;
  private final Meter meter;

  /** The least bound of the complete graphs that may meet the cap. */
  private @Nullable BigFraction leastBound;

  private BestGraph(BestPlan best, Meter meter) {
    this.best = best;
    this.meter = meter;
  }

  /** Returns whether every graph was dealt with. */
  static boolean search(BestPlan best, Dag precedences, Meter meter) {
    BestGraph graphs = new BestGraph(best, meter);
    if (!AllGraphs.visit(best.services, precedences, graphs, meter)) {
      return false;
    }
    Stream.of(best.value(), graphs.leastBound)
        .filter(Objects::nonNull)
        .reduce(Exact::min)
        .ifPresentOrElse(
            bound -> best.raiseBound(bound, Proofs.BRANCH_AND_BOUND), best::proveInfeasible);
    return true;
  }

  @Override
  public boolean mayImprove(Services part, Dag graph) {
    double excess = best.excess(new Estimate(part, graph, best.goal, meter));
    BigFraction value = best.value();
    if (excess > Estimate.MARGIN) {
      return false;
    } else if (value == null || excess < 1 / Estimate.MARGIN) {
      return true;
    }
    Workload work = Workload.of(part, graph);
    Bounds bounds = new Bounds(work, best.goal.model());
    meter.spend(1000 + 20L * work.size * work.stepsPerSum);
    return Exact.less(
        BigFraction.of(best.goal.minimised(bounds.load, bounds.latency)), work.toTicks(value));
  }

  @Override
  public boolean solve(Dag graph) {
    BigFraction bound = best.attempt(graph, meter);
    if (bound != null) {
      leastBound = leastBound == null ? bound : Exact.min(leastBound, bound);
    }
    return !best.isDone();
  }
}
