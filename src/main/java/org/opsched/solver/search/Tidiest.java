package org.opsched.solver.search;

import org.opsched.primitive.Longs;
import org.opsched.solver.compact.Solution;

/**
 * The objective once the response time is decided: within a limit on every load, keep the most
 * operators at home, or have the least load in all, which means the least communication.
 *
 * @param limit the largest load allowed
 * @param countsMoves which of the two is wanted
 * @param ideal an untidiness that cannot be beaten
 */
record Tidiest(long limit, boolean countsMoves, long ideal) implements Objective {
  private static final double HEAT_PER_MOVE = 0.3;
  private static final double HEAT_PER_EDGE = 0.8;
  private static final double COOLING = 0.3;

  // The price of an overload follows whether the last epoch ended within the limit.
  private static final double PRICE_FALL = 0.8;
  private static final double PRICE_RISE = 1.4;

  @Override
  public boolean beats(Solution one, Solution other) {
    boolean fits = fits(one);
    return fits != fits(other)
        ? fits
        : fits ? untidiness(one) < untidiness(other) : one.beats(other);
  }

  boolean fits(Solution solution) {
    return solution.feasible && solution.responseTime <= limit;
  }

  private long untidiness(Solution solution) {
    return untidiness(solution.totalLoad(), solution.staying);
  }

  @Override
  public boolean isMetBy(long responseTime, long untidiness) {
    return responseTime <= limit && untidiness <= ideal;
  }

  @Override
  public long barrier(long record) {
    return Longs.saturatedSum(limit, 1);
  }

  @Override
  public long untidiness(long totalLoad, int staying) {
    return countsMoves ? -staying : totalLoad;
  }

  @Override
  public Energy energy(Assignment placement, double heat, boolean finest) {
    return new Overload(placement, heat, finest);
  }

  /** Each load costs its excess over the limit, and itself too if communication is what counts. */
  private final class Overload extends Energy {
    private final double loadPrice;
    private final double ceiling = (double) limit;
    private final double hot;
    private final double dearest;
    private double overloadPrice;

    Overload(Assignment placement, double heat, boolean finest) {
      int size = placement.instance.size();
      double vertexLoad = Math.max(1, (double) placement.totalLoad / size);
      if (countsMoves) {
        // Moving a vertex of this level moves several operators; the ideal counts all of them.
        double operators = Math.max(1, (double) -ideal / size);
        loadPrice = 0;
        movePrice = 1;
        costPrice = operators / vertexLoad;
        hot = heat * HEAT_PER_MOVE * operators;
      } else {
        loadPrice = 1;
        hot = heat * HEAT_PER_EDGE * placement.meanCutEdge();
      }
      overloadPrice = 2 * costPrice;
      // What a coarse level cannot balance, a finer one can.
      dearest = finest ? Double.POSITIVE_INFINITY : 2 * overloadPrice;
    }

    @Override
    public double ofRun(double time, double smoothTime, double totalLoad) {
      return loadPrice * totalLoad + overloadPrice * Math.max(0, time - ceiling);
    }

    @Override
    public double sharpness() {
      return 0;
    }

    @Override
    public double of(double load) {
      return loadPrice * load + (load > ceiling ? overloadPrice * (load - ceiling) : 0);
    }

    @Override
    void startEpoch(int epoch, int epochs, long[] loads, long largest) {
      temperature = hot * StrictMath.pow(COOLING, (double) epoch / (epochs - 1));
      overloadPrice =
          Math.min(dearest, overloadPrice * (largest > limit ? PRICE_RISE : PRICE_FALL));
    }
  }
}
