package org.opsched.filter.timing;

import java.util.function.Consumer;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;
import org.opsched.run.Proofs;

/** The best list so far for a given graph, and what is proven about the best there is. In ticks. */
public final class Incumbent {
  final Goal goal;
  private final @Nullable BigFraction cutoff;
  private final double targetGap;
  private final Consumer<Incumbent> listener;
  private @Nullable Timetable best;
  private BigFraction bound = BigFraction.ZERO;
  private String proof = Proofs.NONE;
  private boolean infeasible;

  /** Only values below {@code cutoff} are worth a search. The listener hears of improvements. */
  public Incumbent(
      Goal goal, @Nullable BigFraction cutoff, double targetGap, Consumer<Incumbent> listener) {
    this.goal = goal;
    this.cutoff = cutoff;
    this.targetGap = targetGap;
    this.listener = listener;
  }

  /** Keeps a list that meets the cap and is better, if only in the other criterion. */
  public void offer(@Nullable Timetable list) {
    if (list == null || !goal.allows(goal.capped(list.period, list.latency))) {
      return;
    }
    int order = best == null ? -1 : Exact.compare(valueOf(list), valueOf(best));
    if (order < 0
        || (order == 0
            && best != null
            && Exact.less(
                goal.capped(list.period, list.latency), goal.capped(best.period, best.latency)))) {
      best = list;
      listener.accept(this);
    }
  }

  BigFraction valueOf(Timetable list) {
    return goal.minimised(list.period, list.latency);
  }

  void raiseBound(BigFraction proven, String how) {
    if (Exact.less(bound, proven)) {
      bound = proven;
      proof = how;
      listener.accept(this);
    }
  }

  void proveInfeasible() {
    infeasible = true;
  }

  /** Returns the value to beat, or null if any list within the cap would be progress. */
  @Nullable BigFraction toBeat() {
    if (best == null) {
      return cutoff;
    }
    return cutoff == null ? valueOf(best) : Exact.min(cutoff, valueOf(best));
  }

  /** Returns whether more search is pointless. */
  boolean isDone() {
    BigFraction toBeat = toBeat();
    return infeasible || (toBeat != null && isWithinGap(toBeat, bound, targetGap));
  }

  /** Returns whether value ≤ (1 + gap) · bound. */
  public static boolean isWithinGap(BigFraction value, BigFraction bound, double gap) {
    return !Exact.less(gap == 0 ? bound : bound.multiply(BigFraction.from(gap).add(1)), value);
  }

  public @Nullable Timetable best() {
    return best;
  }

  /** Returns a value that no list within the cap can beat. */
  public BigFraction bound() {
    return bound;
  }

  /** Returns whether it is proven that no list meets the cap. */
  public boolean isInfeasible() {
    return infeasible;
  }

  public String proof() {
    return proof;
  }
}
