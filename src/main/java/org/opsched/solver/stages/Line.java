package org.opsched.solver.stages;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.ExactSum;
import org.opsched.primitive.Longs;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.cluster.Throughput;
import org.opsched.solver.compact.Precedence;
import org.opsched.solver.compact.Rules;

/**
 * Ordered stages as an assembly line that is filled from one end. Processors that can stand in for
 * each other form a class. Times are whole numbers of a small unit; they are exact if 64 bits allow
 * and else rounded down, so that what cannot be done here cannot be done at all. The move limit is
 * left out. Nobody writes to the arrays.
 */
final class Line {
  /** The time of a vertex on a class that cannot take it. */
  static final long NEVER = 1L << 60;

  private static final long MAX_TOTAL = 1L << 56;
  private static final long MAX_CELLS = 1L << 22;

  final ClusterInstance instance;
  final Rules rules;
  final Nets flows;
  final int size;

  /** The arcs away from the end that is filled first, and towards it. */
  final Digraph later;

  final Digraph earlier;
  final int[] topological;

  /** The processors of each class, which are used in this order. */
  final int[][] members;

  final int[] classOf;

  /** The units in one of the instance's. */
  final long unit;

  /** By class and vertex. */
  final long[][] time;

  /** What a unit of traffic takes, by class and tier. */
  final long[][] price;

  /** What a class's time is worth. Any weights give a valid bound; see {@link Throughput}. */
  final double[] weight;

  /** Whether it matters which of the earlier stages holds the other end of a flow. */
  final boolean minded;

  /** Whether any stage could be the next, and vertices differ in nothing but their time. */
  final boolean isSymmetric;

  private Line(
      ClusterInstance instance, boolean mirrored, boolean minded, int[][] members, long unit) {
    this.minded = minded;
    this.instance = instance;
    this.members = members;
    this.unit = unit;
    rules = Objects.requireNonNull(instance.rules());
    flows = instance.flows();
    size = instance.size();
    Precedence order = Objects.requireNonNull(rules.order);
    later = mirrored ? order.earlier : order.later;
    earlier = mirrored ? order.later : order.earlier;
    topological = later.topologicalOrder();
    isSymmetric =
        members.length == 1
            && flows.size == 0
            && IntStream.range(0, size).allMatch(instance::isMobile);
    classOf = new int[instance.processors()];
    time = new long[members.length][size];
    price = new long[members.length][instance.machines.tiers()];
    weight = new double[members.length];
    BigDecimal[] speed = new Throughput(instance).speed;
    for (int c = 0; c < members.length; c++) {
      int k = members[c][0];
      for (int member : members[c]) {
        classOf[member] = c;
      }
      ExactSum formula = instance.machines.loadFormula(k);
      Arrays.setAll(
          time[c], v -> admits(v, k) ? formula.floor(0, unit * instance.cost(v, k)) : NEVER);
      Arrays.setAll(price[c], tier -> formula.floor(1 + tier, unit));
      weight[c] = speed[k].doubleValue();
    }
  }

  /**
   * Returns null if the costs or the tables would be too large.
   *
   * @param minded whether links have their own prices, and not all the least
   */
  static @Nullable Line of(ClusterInstance instance, boolean mirrored, boolean minded) {
    Machines machines = instance.machines;
    int[][] members = Lineup.classes(instance, minded);
    long[] all = new long[1 + machines.tiers()];
    all[1] = 1 + Arrays.stream(instance.flows().cost).sum();
    long most = 1;
    BigInteger exactUnit = BigInteger.ONE;
    for (int[] alike : members) {
      long[] costs = instance.costs.byKind[machines.kind[alike[0]]];
      all[0] = Arrays.stream(costs).filter(cost -> cost > 0).sum();
      ExactSum formula = machines.loadFormula(alike[0]);
      most = Math.max(most, Math.max(all[0], formula.ceiling(all, 0)));
      BigInteger divisor = BigInteger.valueOf(formula.divisor());
      exactUnit = exactUnit.multiply(divisor).divide(exactUnit.gcd(divisor));
    }
    long unit = exactUnit.min(BigInteger.valueOf(MAX_TOTAL / most)).longValue();
    return unit == 0 || (long) members.length * instance.size() > MAX_CELLS
        ? null
        : new Line(instance, mirrored, minded, members, unit);
  }

  private boolean admits(int v, int k) {
    return instance.allows(v, k)
        && (rules.pin[v] == Rules.FREE || rules.pin[v] == k)
        && rules.memory[v] <= rules.capacity[k];
  }

  /** Returns a response time in units, lowered to one that every stage meets. */
  long room(long responseTime) {
    return Math.min(MAX_TOTAL, Longs.saturatedProduct(responseTime, unit));
  }

  /** Returns the words in a set of vertices. */
  int words() {
    return (size + 63) / 64;
  }

  boolean hasFlows(int v) {
    return flows.firstNet[v + 1] > flows.firstNet[v];
  }
}
