package org.opsched.engine.calcite.parallel;

import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;

/** What one step adds to its stage. */
final class Costs {
  /**
   * A row takes about this many times its bytes to put into a hash table, against one to pass on.
   */
  private static final double BUILDING = 2;

  /**
   * A copy is built whole by each replica, in a table too large for the caches that hold a share.
   */
  private static final double COPYING = 2;

  private Costs() {}

  static Load of(Step step, Spread spread, List<Option> inputs, Estimates estimates) {
    RelNode node = step.node;
    double cost =
        switch (step.role) {
          case MERGE -> 0;
          case FINAL -> inputs.get(0).scale() * estimates.cost(node);
          case WHOLE, PARTIAL -> estimates.cost(node) + within(step, estimates);
        };
    if (spread.type() == Spread.Type.COPIED) {
      return new Load(0, cost, 0, 0, 0, 0);
    }
    double handled = 1 + volume(node, estimates);
    double building = 0;
    double copied = 0;
    double kept = 0;
    for (int at = 0; at < inputs.size(); at++) {
      double bytes = inputs.get(at).scale() * estimates.bytes(step.inputs.get(at).node);
      boolean isCopy = inputs.get(at).spread().type() == Spread.Type.COPIED;
      double volume = inputs.get(at).scale() * volume(step.inputs.get(at).node, estimates);
      handled += isCopy ? BUILDING * volume : volume;
      building += isCopy ? BUILDING * volume : 0;
      copied += isCopy ? bytes : 0;
      kept +=
          !isCopy
                  && step.role != Step.Role.MERGE
                  && at < node.getInputs().size()
                  && estimates.keeps(node, at)
              ? bytes
              : 0;
    }
    // An aggregate keeps its groups, and a sort under a limit its best rows.
    kept =
        node instanceof Aggregate || node instanceof Sort
            ? Math.min(kept, estimates.bytes(node))
            : kept;
    boolean pairwise =
        node instanceof Correlate
            || (node instanceof Join join && join.analyzeCondition().leftKeys.isEmpty());
    double each = pairwise ? 0 : cost * building / handled;
    boolean byGroup =
        node instanceof Aggregate
            && step.role != Step.Role.PARTIAL
            && spread.type() != Spread.Type.SINGLE;
    return new Load(
        cost - each,
        COPYING * each,
        0,
        byGroup ? Math.min(1, 1 / estimates.rows(node)) : 0,
        kept,
        copied);
  }

  private static double volume(RelNode node, Estimates estimates) {
    return Estimates.ROW_OVERHEAD * estimates.rows(node) + estimates.bytes(node);
  }

  private static double within(Step step, Estimates estimates) {
    double runs = step.inputs.isEmpty() ? 1 : estimates.rows(step.inputs.get(0).node);
    return step.within.isEmpty()
        ? 0
        : runs * step.within.stream().mapToDouble(estimates::cost).sum();
  }
}
