package org.opsched.solver.portfolio;

import java.util.Arrays;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;

/**
 * Ends a search at the default budget once its rounds have stopped paying. The less there is left
 * to gain, the fewer rounds it waits. Small graphs are exempt, since their rounds are cheap and
 * often end in a proof.
 */
final class Patience {
  /** For each of these that the gap exceeds, one more round may pass without a gain. */
  private static final double[] GAPS = {0.001, 0.006, 0.02, 0.02, 0.1, 0.3};

  private static final double LEAST_GAIN = 0.001;

  private final Incumbent incumbent;
  private final boolean limited;
  private long valueAtLastGain = Instance.INFEASIBLE;
  private int idleRounds;

  Patience(Incumbent incumbent, boolean mayEnd) {
    this.incumbent = incumbent;
    limited = mayEnd && incumbent.instance.size() > Prover.SMALL && !incumbent.aim().isQuestion();
  }

  /** Counts a round, and returns whether to run it. */
  boolean lasts() {
    if (!limited) {
      return true;
    }
    if ((double) incumbent.value() < (1 - LEAST_GAIN) * (double) valueAtLastGain) {
      valueAtLastGain = incumbent.value();
      idleRounds = 0;
    }
    double gap = (double) incumbent.value() / (double) incumbent.bound() - 1;
    return idleRounds++ < Arrays.stream(GAPS).filter(step -> gap > step).count();
  }
}
