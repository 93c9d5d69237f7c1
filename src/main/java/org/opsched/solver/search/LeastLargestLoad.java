package org.opsched.solver.search;

import org.opsched.solver.compact.Solution;

/**
 * The response time as an objective.
 *
 * @param bound an estimate from below of the response time, which scales temperatures
 * @param goodEnough a response time at which the search may stop
 */
record LeastLargestLoad(long bound, long goodEnough) implements Objective {
  /** The first temperature, in mean cut edges; where those are negligible, in gaps to the bound. */
  private static final double HEAT_PER_EDGE = 1.1;

  private static final double HEAT_PER_GAP = 0.02;

  // Softness as a share of the response time: at the start, and at the end of a coarse or last
  // level.
  private static final double SOFT = 0.06;
  private static final double FIRM = 0.04;
  private static final double HARD = 0.003;

  /** Where a move changes many loads, a hard maximum far from the bound bars nearly every move. */
  private static final double YIELDING = 0.03;

  @Override
  public boolean beats(Solution one, Solution other) {
    return one.beats(other);
  }

  @Override
  public boolean isMetBy(long responseTime, long untidiness) {
    return responseTime <= goodEnough;
  }

  @Override
  public long barrier(long record) {
    return record;
  }

  @Override
  public long untidiness(long totalLoad, int staying) {
    return 0;
  }

  @Override
  public Energy energy(Assignment placement, double heat, boolean finest) {
    double responseTime = (double) Math.max(1, placement.responseTime());
    double gap = Math.max(1, responseTime - (double) bound);
    double hot =
        heat
            * Math.max(
                HEAT_PER_EDGE * placement.meanCutEdge(),
                HEAT_PER_GAP * gap / placement.instance.phaseCount());
    double hard = finest ? Math.min(HARD * responseTime, 0.2 * gap) : FIRM * responseTime;
    if (placement.loads != null) {
      hard = Math.max(hard, Math.min(YIELDING * responseTime, 2 * YIELDING * gap));
    }
    return new SoftMaximum(hot, Math.max(hard, Math.min(1, heat) * SOFT * responseTime), hard);
  }
}
