package org.opsched.solver.search;

import org.opsched.solver.compact.Pricing;

/**
 * What one anneal descends, and how it cools: a sum of one term for each load, plus prices for
 * broken rules and moved operators. Only IEEE basic operations and StrictMath are used, so a run
 * repeats on any machine.
 */
abstract class Energy implements Pricing {
  double temperature;

  /** The energy of one unit of broken rules. */
  double breachPrice;

  /** The energy of one operator away from its previous processor. */
  double movePrice;

  /** The energy of a unit of cost, by which repairs are priced. */
  double costPrice = 1;

  /** Sets the temperature and the shape for the next of {@code epochs}, which are at least two. */
  abstract void startEpoch(int epoch, int epochs, long[] loads, long largest);
}
