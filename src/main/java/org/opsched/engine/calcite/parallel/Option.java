package org.opsched.engine.calcite.parallel;

import java.util.List;
import org.apache.calcite.rel.RelCollation;
import org.jspecify.annotations.Nullable;

/**
 * One way to compute a step, with all below it. An option without a step is an exchange, which ends
 * the stage of its input.
 *
 * @param site the workers to which tables tie its stage; none if the degree is free
 * @param own what it adds to its stage
 * @param load that of its stage so far
 * @param before the time of the stages that have ended
 * @param scale its rows over the estimate for its node
 * @param reused how many finished stages it reads
 */
record Option(
    @Nullable Step step,
    List<Option> inputs,
    Spread spread,
    RelCollation order,
    List<Integer> site,
    Load own,
    Load load,
    double before,
    double scale,
    int reused) {
  /** Returns whether it stands for a stage that has run. Only an exchange can read that. */
  boolean isFinished() {
    return inputs.isEmpty() && reused > 0;
  }

  boolean isParallel() {
    return spread.type() != Spread.Type.SINGLE;
  }
}
