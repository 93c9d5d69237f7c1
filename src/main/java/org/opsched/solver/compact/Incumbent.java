package org.opsched.solver.compact;

import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/** The best assignment and the best bound that a search has so far. Used by the calling thread. */
public final class Incumbent implements Quest {
  public final Instance instance;
  private final Meter meter;
  private Solution best;
  private long bound;
  private String proof = Proofs.NEIGHBOURHOOD;
  private Aim aim;

  /** Starts from any assignment, feasible or not, and the bound by neighbourhoods. */
  public Incumbent(Instance instance, Solution start, long bound, Meter meter) {
    this.instance = instance;
    this.meter = meter;
    this.best = start;
    this.bound = bound;
    aim = new Aim(Aim.NO_QUESTION, meter.budget().targetGap());
    report();
  }

  /** Returns the best assignment, which is infeasible only while no feasible one is known. */
  public Solution best() {
    return best;
  }

  /** Returns the proven bound, or {@link Instance#INFEASIBLE}. */
  public long bound() {
    return bound;
  }

  public String proof() {
    return proof;
  }

  /** Returns the best response time, or {@link Instance#INFEASIBLE} while there is none. */
  public long value() {
    return best.feasible ? best.responseTime : Instance.INFEASIBLE;
  }

  /** Keeps a solution if it is better. */
  @Override
  public void offer(Solution solution) {
    if (solution.beats(best)) {
      best = solution;
      report();
    }
  }

  /** Keeps a proven bound if it is higher. */
  public void raise(long proven, String how) {
    if (proven > bound) {
      bound = proven;
      proof = how;
      report();
    }
  }

  /** Returns a copy for a task of its own, which reports to nobody. */
  public Incumbent detached() {
    Incumbent copy =
        new Incumbent(
            instance, best, bound, Meter.start(meter.budget().withListener(progress -> {}), 0));
    copy.aim = aim;
    copy.proof = proof;
    return copy;
  }

  /** Takes whatever another incumbent of the same instance has that is better. */
  public void learnFrom(Incumbent other) {
    offer(other.best);
    raise(other.bound, other.proof);
  }

  /** Carries all that is known over to a contraction that keeps the optimum. */
  public Incumbent contractedBy(Contraction contraction) {
    Solution projected =
        contraction.coarse.inPhases(best.phaseOf).evaluate(contraction.project(best.processorOf));
    Incumbent coarse = new Incumbent(contraction.coarse, projected, bound, meter);
    coarse.aim = aim;
    coarse.proof = proof;
    return coarse;
  }

  public Aim aim() {
    return aim;
  }

  /** Settles for knowing whether this response time can be reached. */
  public void askOnly(long responseTime) {
    aim = new Aim(responseTime, aim.targetGap());
  }

  @Override
  public long wanted() {
    return aim.capped(best.feasible ? best.responseTime - 1 : Instance.INFEASIBLE);
  }

  /** Returns the largest response time that ends the search. */
  public long goodEnough() {
    return aim.goodEnough(bound);
  }

  /** Returns whether the answer is good enough, or infeasibility is proven. */
  @Override
  public boolean isSettled() {
    return best.feasible
        ? aim.isSettledBy(best.responseTime, bound)
        : aim.isRefutedBy(bound) || bound == Instance.INFEASIBLE;
  }

  private void report() {
    if (best.feasible) {
      if (bound > best.responseTime) {
        throw new IllegalStateException(
            "the bound "
                + bound
                + " exceeds the response time "
                + best.responseTime
                + " of a valid schedule");
      }
      meter.report(best.responseTime, bound);
    }
  }
}
