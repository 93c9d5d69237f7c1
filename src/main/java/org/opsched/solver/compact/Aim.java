package org.opsched.solver.compact;

import org.opsched.primitive.Longs;
import org.opsched.run.StopReason;

/**
 * When a search has done what it was asked.
 *
 * @param question the response time that a yes-or-no question asks about, or {@link #NO_QUESTION}
 * @param targetGap the gap to the bound that is good enough when minimising
 */
public record Aim(long question, double targetGap) {
  public static final long NO_QUESTION = -1;

  public boolean isQuestion() {
    return question >= 0;
  }

  /** Returns the largest response time that ends the search. */
  long goodEnough(long bound) {
    if (isQuestion()) {
      return question;
    }
    return targetGap == 0 ? bound : Longs.raisedBy(bound, targetGap);
  }

  boolean isRefutedBy(long bound) {
    return isQuestion() && bound > question;
  }

  /** Returns whether a valid schedule's response time and a bound end the search. */
  public boolean isSettledBy(long value, long bound) {
    return isRefutedBy(bound) || value <= goodEnough(bound);
  }

  /** Returns a response time, lowered to the largest that is of interest. */
  public long capped(long value) {
    return isQuestion() ? Math.min(value, question) : value;
  }

  /** Returns a response time plus a share of it, but no more than a question allows. */
  public long tolerable(long value, double share) {
    return Math.max(value, capped(Longs.raisedBy(value, share)));
  }

  /** Returns why a settled search has ended. */
  public StopReason reason() {
    return targetGap > 0 ? StopReason.GAP_REACHED : StopReason.COMPLETED;
  }
}
