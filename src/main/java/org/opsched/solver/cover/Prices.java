package org.opsched.solver.cover;

import java.util.Arrays;
import org.opsched.work.Meter;

/**
 * Prices for the vertices such that no piece is lighter than its members' together. They nearly
 * solve the dual of the cover's linear programme: by matrix scaling at a falling temperature
 * (Sinkhorn, 1967), and then by greedy ascent in integers. A sweep is linear in the pieces.
 */
final class Prices {
  private static final int MIN_VERTICES_SCALED = 16;
  private static final int HALVINGS = 11;
  private static final int SWEEPS = 48;

  private Prices() {}

  /** Subtracts the prices of a component's vertices from the weights of their pieces. */
  static void subtract(Pieces pieces, int[] vertices, long[] weight, Meter meter) {
    int[] own =
        Arrays.stream(vertices)
            .flatMap(
                v ->
                    Arrays.stream(pieces.holding[v]).filter(piece -> pieces.members[piece][0] == v))
            .toArray();
    if (vertices.length >= MIN_VERTICES_SCALED) {
      scale(pieces, vertices, own, weight, meter);
    }
    // The first pass takes back what rounding overdrew, and the second raises what can be raised.
    for (long most : new long[] {0, Long.MAX_VALUE}) {
      for (int v : vertices) {
        long room = most;
        for (int piece : pieces.holding[v]) {
          room = Math.min(room, weight[piece]);
        }
        charge(pieces.holding[v], room, weight);
      }
    }
  }

  private static void charge(int[] holding, long price, long[] weight) {
    for (int piece : holding) {
      weight[piece] -= price;
    }
  }

  private static void scale(Pieces pieces, int[] vertices, int[] own, long[] weight, Meter meter) {
    double temperature =
        Math.max(1, Arrays.stream(own).mapToLong(piece -> weight[piece]).max().orElse(0)) / 2.0;
    double[] share = new double[weight.length];
    double[] factor = new double[vertices.length];
    for (int round = 0;
        round < HALVINGS && meter.spend(SWEEPS * (3L * own.length + vertices.length) / 2);
        round++, temperature /= 2) {
      for (int piece : own) {
        share[piece] = StrictMath.exp(Math.min(0, (double) -weight[piece] / temperature));
      }
      Arrays.fill(factor, 1);
      for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int at = 0; at < vertices.length; at++) {
          double sum = 0;
          for (int piece : pieces.holding[vertices[at]]) {
            sum += share[piece];
          }
          double change = 1 / Math.max(sum, 1e-6);
          factor[at] *= change;
          for (int piece : pieces.holding[vertices[at]]) {
            share[piece] *= change;
          }
        }
      }
      for (int at = 0; at < vertices.length; at++) {
        charge(
            pieces.holding[vertices[at]],
            (long) Math.floor(temperature * StrictMath.log(factor[at])),
            weight);
      }
    }
  }
}
