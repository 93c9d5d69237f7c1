package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;

/** Predicts each subtask's share of its operator's work, at any parallelism. */
final class Shares {
  private final Profile profile;
  private final Wiring wiring;
  private final double[][] measured;
  private final List<Map<Integer, double[]>> byKey = new ArrayList<>();
  private final Map<Integer, double[]> even = new HashMap<>();

  Shares(Profile profile, Wiring wiring) {
    this.profile = profile;
    this.wiring = wiring;
    measured =
        profile.operators().stream()
            .map(
                operator ->
                    normalised(
                        operator.subtaskShares().stream()
                            .mapToDouble(Double::doubleValue)
                            .toArray()))
            .toArray(double[][]::new);
    profile.operators().forEach(operator -> byKey.add(new HashMap<>()));
  }

  /** The arrays of the result are shared, and must not be changed. */
  double[][] of(int[][] bins) {
    double[][] shares = new double[wiring.operators][];
    for (int operator = 0; operator < shares.length; operator++) {
      shares[operator] = of(operator, bins[operator].length, shares);
    }
    return shares;
  }

  @SuppressWarnings("ReferenceEquality") // tells whether a producer's shares are the measured ones
  private double[] of(int operator, int parallelism, double[][] upstream) {
    boolean asMeasured = measured[operator].length == parallelism;
    boolean inherits = false;
    for (int edge : wiring.inputs[operator]) {
      int producer = wiring.from[edge];
      if (wiring.isForward(edge)) {
        boolean paired = upstream[producer].length == parallelism;
        inherits |= paired;
        asMeasured &=
            paired
                ? upstream[producer] == measured[producer]
                : measured[producer].length != parallelism;
      }
    }
    if (asMeasured) {
      return measured[operator];
    }
    if (!profile.operators().get(operator).keyGroupShares().isEmpty()) {
      return byKey
          .get(operator)
          .computeIfAbsent(parallelism, unused -> byKey(operator, parallelism));
    }
    return inherits
        ? inherited(operator, parallelism, upstream)
        : even.computeIfAbsent(parallelism, unused -> normalised(new double[parallelism]));
  }

  /** Returns for each operator a share that its busiest subtask has in every allowed deployment. */
  double[] leastOfBusiest(Restrictions rules, int slots) {
    double[] least = new double[wiring.operators];
    boolean[] asMeasured = new boolean[wiring.operators];
    for (int operator = 0; operator < wiring.operators; operator++) {
      asMeasured[operator] =
          rules.isFixed(operator)
              && measured[operator].length == rules.base[operator]
              && Arrays.stream(wiring.inputs[operator])
                  .allMatch(edge -> !wiring.isForward(edge) || asMeasured[wiring.from[edge]]);
      double busiest = Arrays.stream(measured[operator]).max().orElse(0);
      List<Double> keyGroups = profile.operators().get(operator).keyGroupShares();
      double hottest =
          Arrays.stream(normalised(keyGroups.stream().mapToDouble(Double::doubleValue).toArray()))
              .max()
              .orElse(0);
      least[operator] =
          asMeasured[operator]
              ? busiest
              : Math.max(1.0 / Math.min(rules.widest(operator), slots), Math.min(busiest, hottest));
    }
    return least;
  }

  /** Deals key groups out as {@code KeyGroupRangeAssignment} does. */
  private double[] byKey(int operator, int parallelism) {
    List<Double> keyGroups = profile.operators().get(operator).keyGroupShares();
    double[] shares = new double[parallelism];
    for (int keyGroup = 0; keyGroup < keyGroups.size(); keyGroup++) {
      shares[keyGroup * parallelism / keyGroups.size()] += keyGroups.get(keyGroup);
    }
    return normalised(shares);
  }

  /** A forward edge passes its producer's skew on. */
  private double[] inherited(int operator, int parallelism, double[][] upstream) {
    if (wiring.inputs[operator].length == 1) {
      return upstream[wiring.from[wiring.inputs[operator][0]]];
    }
    double[] shares = new double[parallelism];
    for (int edge : wiring.inputs[operator]) {
      double[] producer = upstream[wiring.from[edge]];
      boolean paired = wiring.isForward(edge) && producer.length == parallelism;
      for (int subtask = 0; subtask < parallelism; subtask++) {
        shares[subtask] +=
            profile.edges().get(edge).records() * (paired ? producer[subtask] : 1.0 / parallelism);
      }
    }
    return normalised(shares);
  }

  private static double[] normalised(double[] parts) {
    double sum = Arrays.stream(parts).sum();
    return Arrays.stream(parts).map(part -> sum == 0 ? 1.0 / parts.length : part / sum).toArray();
  }
}
