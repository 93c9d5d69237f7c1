package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Longs;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.compact.Rules;

/**
 * The orders in which processors may become stages, as steps between states. State 0 has used none,
 * the last has used all, and the steps are sorted by the state to which they lead.
 */
final class Lineup {
  /** Takes a processor, whose links are assumed to have this price. */
  record Step(int from, int to, int processor, double distance) {}

  final int states;
  final List<Step> steps;

  private Lineup(int states, List<Step> steps) {
    this.states = states;
    this.steps = steps;
  }

  /** Allows only the given order. */
  static Lineup chain(Machines machines, int[] order) {
    List<Step> steps = new ArrayList<>();
    for (int at = 0; at < order.length; at++) {
      double in = machines.distance(order[Math.max(0, at - 1)], order[at]);
      double out = machines.distance(order[at], order[Math.min(order.length - 1, at + 1)]);
      steps.add(
          new Step(
              at,
              at + 1,
              order[at],
              at == 0 || at + 1 == order.length ? in + out : (in + out) / 2));
    }
    return new Lineup(order.length + 1, steps);
  }

  /**
   * Allows every order, with all links at the least price. A state counts the processors used of
   * each class. Returns null if that takes too many states.
   */
  static @Nullable Lineup anyOrder(ClusterInstance instance, int maxStates) {
    int[][] classes = classes(instance, false);
    long states = 1;
    for (int[] members : classes) {
      states *= members.length + 1;
      if (states > maxStates) {
        return null;
      }
    }
    List<Step> steps = new ArrayList<>();
    for (int state = 1; state < states; state++) {
      int stride = 1;
      for (int[] members : classes) {
        int used = state / stride % (members.length + 1);
        if (used > 0) {
          steps.add(
              new Step(state - stride, state, members[used - 1], instance.machines.nearest()));
        }
        stride *= members.length + 1;
      }
    }
    return new Lineup((int) states, steps);
  }

  /** Groups the processors that can stand in for each other, wherever they are or in one place. */
  static int[][] classes(ClusterInstance instance, boolean byPlace) {
    Rules rules = Objects.requireNonNull(instance.rules());
    Set<Integer> pinned = Arrays.stream(rules.pin).boxed().collect(Collectors.toSet());
    Map<List<Object>, IntList> classes = new LinkedHashMap<>();
    for (int k = 0; k < instance.processors(); k++) {
      List<Object> traits =
          List.of(
              instance.machines.build(k),
              byPlace ? instance.place(k) : 0,
              rules.capacity[k],
              pinned.contains(k) ? k : Rules.FREE);
      classes.computeIfAbsent(traits, unused -> new IntList()).add(k);
    }
    return classes.values().stream().map(IntList::toArray).toArray(int[][]::new);
  }

  /** Returns, for each state, the saturated sum of a quantity over the processors not yet used. */
  long[] unused(IntToLongFunction quantity) {
    long[] left = new long[states];
    for (int at = steps.size() - 1; at >= 0; at--) {
      Step step = steps.get(at);
      left[step.from] = Longs.saturatedSum(left[step.to], quantity.applyAsLong(step.processor));
    }
    return left;
  }
}
