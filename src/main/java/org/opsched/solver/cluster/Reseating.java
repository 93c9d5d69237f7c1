package org.opsched.solver.cluster;

import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Rng;

/**
 * A vertex that by itself takes nearly the response time on its machine must go to a faster one.
 * Where there are several, no single move gains, so all are pinned to faster machines, and the rest
 * is built anew around them.
 */
final class Reseating {
  private static final double NEAR_THE_TOP = 0.9;

  private Reseating() {}

  /** Returns the instance with those pins; null if no vertex is on too slow a machine. */
  static @Nullable Instance pinned(Instance instance, Solution schedule, Rng rng) {
    double limit = NEAR_THE_TOP * (double) schedule.responseTime;
    int[] pin = IntStream.range(0, instance.size()).map(instance::pin).toArray();
    double[] load = new double[instance.processors()];
    int[] candidates = rng.permutation(load.length);
    boolean anyMoved = false;
    for (int v = 0; v < pin.length; v++) {
      int vertex = v;
      IntToDoubleFunction time =
          k -> (double) instance.graph().cost[vertex] + instance.extraTime(vertex, k);
      if (pin[v] == Rules.FREE
          && Arrays.stream(candidates).anyMatch(k -> time.applyAsDouble(k) >= limit)) {
        int best = Rules.FREE;
        for (int k : candidates) {
          boolean fits = instance.allows(v, k) && load[k] + time.applyAsDouble(k) < limit;
          best = fits && (best == Rules.FREE || load[k] < load[best]) ? k : best;
        }
        if (best != Rules.FREE) {
          pin[v] = best;
          load[best] += time.applyAsDouble(best);
          anyMoved |= time.applyAsDouble(schedule.processorOf[v]) >= limit;
        }
      }
    }
    return anyMoved ? instance.withRules(Rules.pinning(pin, instance.rules(), load.length)) : null;
  }
}
