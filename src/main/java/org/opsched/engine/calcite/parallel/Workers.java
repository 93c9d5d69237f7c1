package org.opsched.engine.calcite.parallel;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Prices a stage at each degree in closed form. Its replicas are equal, and each next one goes to
 * the worker that would finish it first, so a fast worker may get several. A further worker can
 * therefore only shorten a stage. Where that order does not fit, replicas go by memory. Immutable.
 */
public final class Workers {
  public static final int MAX_DEGREE = 1 << 15;

  private static final int MAX_REPLICAS_PER_WORKER = 8;

  /** A degree and the time that a stage takes at it, which is infinite if it does not fit. */
  record Fit(int degree, double time, boolean byMemory) {}

  /**
   * An order in which replicas go to workers. By the number of replicas less 1, it has the last
   * one's worker, the time that they take for a unit of work each, and the memory that each may
   * have.
   */
  private static final class Order {
    final int[] workerOf;
    final double[] pace;
    final double[] room;

    /** Each replica goes where its share of the given capacity is largest. */
    Order(double[] capacity, double[] speed, double[] memory, int listed) {
      workerOf = new int[listed];
      pace = new double[listed];
      room = new double[listed];
      int[] replicas = new int[listed == 0 ? 0 : speed.length];
      PriorityQueue<Integer> next =
          new PriorityQueue<>(
              Comparator.<Integer>comparingDouble(k -> (replicas[k] + 1) / capacity[k])
                  .thenComparingDouble(k -> (replicas[k] + 1) / speed[k])
                  .thenComparing(k -> k));
      IntStream.range(0, replicas.length).forEach(next::add);
      for (int at = 0; at < listed; at++) {
        int k = next.remove();
        workerOf[at] = k;
        pace[at] = Math.max(at == 0 ? 0 : pace[at - 1], ++replicas[k] / speed[k]);
        room[at] =
            Math.min(at == 0 ? Double.POSITIVE_INFINITY : room[at - 1], memory[k] / replicas[k]);
        next.add(k);
      }
    }
  }

  private final double[] speed;
  private final double[] memory;
  private final int mostReplicas;

  /** Whether the workers are alike, so that the orders are empty. */
  private final boolean equal;

  private final Order quickest;
  private final Order roomiest;

  private Workers(double[] speed, double[] memory, int mostReplicas, int listed) {
    this.speed = speed;
    this.memory = memory;
    this.mostReplicas = mostReplicas;
    equal = listed == 0;
    quickest = new Order(speed, speed, memory, listed);
    roomiest = new Order(memory, speed, memory, listed);
  }

  /** Takes each worker's speed, which is positive, and its bytes, which may be infinite. */
  public static Workers of(double[] speed, double[] memory) {
    if (Arrays.stream(speed).distinct().count() == 1
        && Arrays.stream(memory).distinct().count() == 1) {
      return new Workers(speed, memory, Math.min(MAX_DEGREE, speed.length), 0);
    }
    double slowest = Arrays.stream(speed).min().orElseThrow();
    double replicas =
        Arrays.stream(speed)
            .map(each -> Math.min(MAX_REPLICAS_PER_WORKER, Math.ceil(each / slowest)))
            .sum();
    int most = (int) Math.min(MAX_DEGREE, replicas);
    return new Workers(speed, memory, most, most);
  }

  /**
   * Returns so many equal workers as stand-ins, each with the most memory that any of these has.
   */
  Workers idealised(int count) {
    return new Workers(
        new double[] {1}, new double[] {Arrays.stream(memory).max().orElseThrow()}, count, 0);
  }

  int mostReplicas() {
    return mostReplicas;
  }

  /** Returns the worker of each replica. */
  List<Integer> of(Fit fit) {
    int[] workerOf = (fit.byMemory ? roomiest : quickest).workerOf;
    return IntStream.range(0, fit.degree).mapToObj(at -> equal ? at : workerOf[at]).toList();
  }

  /** Finds the best degree: 1 for a serial stage, that of its tables' partitions, or at least 2. */
  Fit fit(Load load, boolean parallel, List<Integer> site) {
    if (!site.isEmpty()) {
      return new Fit(site.size(), timeOn(load, site), false);
    }
    if (!parallel) {
      return fitAt(load, 1);
    }
    int first = 2;
    int last = mostReplicas;
    if (equal) {
      // The time is convex in the degree, and least where it passes the root, unless memory asks
      // more.
      double useful =
          Math.min(1 / load.grain(), Math.sqrt(load.shared() / speed[0] / load.perDegree()));
      double fitting =
          load.sharedBytes() == 0 ? 0 : load.sharedBytes() / (memory[0] - load.eachBytes());
      first =
          (int) Math.max(2, Math.min(last, Math.max(Double.isNaN(useful) ? 0 : useful, fitting)));
      last = Math.min(last, first + 1);
    }
    Fit best = new Fit(2, Double.POSITIVE_INFINITY, false);
    for (int degree = first; degree <= last && load.perDegree() * degree < best.time; degree++) {
      Fit fit = fitAt(load, degree);
      best = fit.time < best.time ? fit : best;
    }
    return best;
  }

  private Fit fitAt(Load load, int degree) {
    boolean byMemory = !equal && load.bytes(degree) > quickest.room[degree - 1];
    Order order = byMemory ? roomiest : quickest;
    double time =
        load.bytes(degree) > (equal ? memory[0] : order.room[degree - 1])
            ? Double.POSITIVE_INFINITY
            : load.work(degree) * (equal ? 1 / speed[0] : order.pace[degree - 1])
                + load.perDegree() * degree;
    return new Fit(degree, time, byMemory);
  }

  private double timeOn(Load load, List<Integer> site) {
    Map<Integer, Integer> replicas = new HashMap<>();
    double slowest = 0;
    for (int worker : site) {
      int k = Math.min(worker, speed.length - 1);
      int count = replicas.merge(worker, 1, Integer::sum);
      slowest =
          Math.max(
              slowest,
              count * load.bytes(site.size()) > memory[k]
                  ? Double.POSITIVE_INFINITY
                  : count / speed[k]);
    }
    return slowest == Double.POSITIVE_INFINITY
        ? slowest
        : load.work(site.size()) * slowest + load.perDegree() * site.size();
  }
}
