package org.opsched.engine.calcite;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Exchange;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.opsched.engine.calcite.parallel.StagedPlan;

/** Factors on a cost model, one for each kind of work, and the cost of starting a replica. */
final class Weights {
  /** In bytes handled, the unit of the standard model: about a tenth of a millisecond. */
  private static final double START_UP = 100_000;

  static final Weights STANDARD = new Weights(new double[] {1, 1, 1, 1, 1, 1, START_UP}, false);

  private static final List<Class<?>> KINDS =
      List.of(
          Exchange.class, TableScan.class, Join.class, Aggregate.class, Sort.class, RelNode.class);
  private static final int SWEEPS = 2000;

  /** Holds a kind of which little was measured near the factor that fits all. */
  private static final double CAUTION = 1e-3;

  /** By kind, and last the start-up. */
  private final double[] factor;

  /** Whether the start-up is in the unit of the model, and not in that of the standard one. */
  final boolean knowsStartUp;

  private Weights(double[] factor, boolean knowsStartUp) {
    this.knowsStartUp = knowsStartUp;
    this.factor = factor;
  }

  private static int kindOf(RelNode node) {
    int kind = 0;
    while (!KINDS.get(kind).isInstance(node)) {
      kind++;
    }
    return kind;
  }

  double of(RelNode node) {
    return factor[kindOf(node)];
  }

  double ofTraffic() {
    return factor[0];
  }

  double startUp() {
    return factor[KINDS.size()];
  }

  Weights withStartUp(double cost) {
    double[] other = factor.clone();
    other[KINDS.size()] = cost;
    return new Weights(other, true);
  }

  /** Returns what a stage that was priced with these weights has of each kind, without them. */
  double[] amounts(StagedPlan.Part stage) {
    double[] amounts = new double[factor.length];
    stage.work().forEach((node, work) -> amounts[kindOf(node)] += work / of(node));
    amounts[0] += stage.sending() / ofTraffic();
    amounts[KINDS.size()] = stage.workers().size();
    return amounts;
  }

  /** Least squares of the relative errors, by coordinate descent. Every factor stays positive. */
  static Weights fitted(List<double[]> amounts, double[] measured) {
    double[] prior = STANDARD.factor.clone();
    // A replica's start counts, at first, as half of the least work that any replica had.
    prior[KINDS.size()] =
        amounts.stream()
                .mapToDouble(
                    stage -> Arrays.stream(stage, 0, KINDS.size()).sum() / stage[KINDS.size()])
                .filter(work -> work > 0)
                .min()
                .orElse(1)
            / 2;
    double[][] share = new double[measured.length][prior.length];
    double[] ratios = new double[measured.length];
    for (int stage = 0; stage < measured.length; stage++) {
      for (int kind = 0; kind < prior.length; kind++) {
        share[stage][kind] = prior[kind] * amounts.get(stage)[kind] / measured[stage];
        ratios[stage] += share[stage][kind];
      }
    }
    Arrays.sort(ratios);
    double unit = 1 / ratios[ratios.length / 2];
    double[] multiple = new double[prior.length];
    Arrays.fill(multiple, 1);
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
      int kind = sweep % prior.length;
      double pull = CAUTION;
      double stiffness = CAUTION;
      for (double[] row : share) {
        double others = 0;
        for (int other = 0; other < row.length; other++) {
          others += other == kind ? 0 : multiple[other] * unit * row[other];
        }
        // A stage whose rows were estimated wildly must not decide the fit.
        double predicted = others + multiple[kind] * unit * row[kind];
        double trust = 1 / Math.max(1, predicted * predicted);
        pull += trust * unit * row[kind] * (1 - others);
        stiffness += trust * unit * row[kind] * unit * row[kind];
      }
      multiple[kind] = Math.max(CAUTION, pull / stiffness);
    }
    return new Weights(
        IntStream.range(0, prior.length)
            .mapToDouble(kind -> prior[kind] * unit * multiple[kind])
            .toArray(),
        true);
  }
}
