package org.opsched.solver.bound;

import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * The least cut of a partition into sets of limited weight, by the spreading metrics of Even, Naor,
 * Rao and Schieber (SIAM J. Comput. 28, 1999).
 *
 * <p>Let a tree weigh E more than a set may. Its cut edges must part at least E from its root, so
 * they add up to E if each counts for the weight behind it, or for E if that is less. A sum of such
 * inequalities is a flow on the edges, and a demand that any cut must carry.
 *
 * <p>An edge's length grows steeply with its flow over its cost, up to 1. A tree of shortest paths
 * is added for as long as the lengths violate its inequality, and old flow fades. That is
 * coordinate ascent on the smoothed dual of the linear programme. Lengths are floating point and
 * only choose the trees; flow is rounded up and demand down.
 */
final class Spreading {
  /** The flow at which all edges together are full. Far more still fits a long. */
  private static final double ALL_CAPACITY = 0x1p56;

  private static final long MAX_FLOW = 1L << 61;
  private static final int BALL_OVER_SET = 3;

  /** Flow loses one part in {@code FADING}, this often in each sweep over the sources. */
  private static final int FADES_PER_SWEEP = 16;

  private static final int FADING = 128;

  /** A tree gets this share of the flow that would satisfy it, which leaves room for others. */
  private static final double STEP = 0.5;

  private static final int MAX_STEP_TRIALS = 12;

  private final Traffic traffic;
  private final PathTree tree;
  private final int[] sources;
  private final double[] perCapacity;
  private final double[] length;
  private long sent;

  /** The most that a set may weigh. */
  private long limit;

  private long demand;

  /** The sum of the trees' multiples: what the demand loses as a set may weigh one more. */
  private long multiples;

  private double lastMultiple = 1;

  /** The weights must total less than 2^28, so that a tree can be taken many times. */
  Spreading(CompactGraph graph, long[] weight, Rng rng) {
    traffic = new Traffic(graph);
    tree = new PathTree(graph, weight, traffic.reverse);
    sources = rng.permutation(graph.size);
    double total = Arrays.stream(graph.arcCost).asDoubleStream().sum();
    perCapacity =
        Arrays.stream(graph.arcCost)
            .mapToDouble(cost -> total / ALL_CAPACITY / (double) cost)
            .toArray();
    length = new double[graph.arcCount()];
    Arrays.setAll(length, arc -> lengthAt(arc, 0));
  }

  /** Adds trees for sets of at most the given weight, until the meter ends. */
  void extend(long setWeight, Meter meter) {
    demand = demandFor(setWeight);
    limit = setWeight;
    int batch = sources.length / FADES_PER_SWEEP + 1;
    while (meter.spend(1)) {
      tree.grow(
          sources[(int) (sent++ % sources.length)],
          arc -> length[arc],
          1,
          BALL_OVER_SET * (limit + 1),
          meter);
      long excess = tree.ballWeight - limit;
      if (excess > 0 && isViolatedAfter(0, excess, meter)) {
        send((long) (STEP * multipleThatSatisfies(excess, meter)), excess);
      }
      if (sent % batch == 0) {
        fade();
        meter.spend(2L * length.length);
      }
    }
  }

  private double lengthAt(int arc, double moreFlow) {
    double filled = Math.min(1, ((double) traffic.flow[arc] + moreFlow) * perCapacity[arc]);
    double fourth = (filled * filled) * (filled * filled);
    // Among idle edges, a dear one has room for more.
    return fourth * fourth + Math.min(1e-6, perCapacity[arc]);
  }

  private boolean isViolatedAfter(double multiple, long excess, Meter meter) {
    double parted = 0;
    for (int edge = 0; edge < tree.size; edge++) {
      double counts = (double) Math.min(excess, tree.behindAt[edge]);
      parted += counts * lengthAt(tree.arcAt[edge], multiple * counts);
    }
    meter.spend(2L * tree.size);
    return parted < (double) excess;
  }

  /** Finds it within a factor of two. */
  private double multipleThatSatisfies(long excess, Meter meter) {
    boolean tooLittle = isViolatedAfter(lastMultiple, excess, meter);
    for (int trial = 0; trial < MAX_STEP_TRIALS; trial++) {
      double next = tooLittle ? 2 * lastMultiple : lastMultiple / 2;
      if (isViolatedAfter(next, excess, meter) != tooLittle) {
        lastMultiple = Math.min(lastMultiple, next);
        break;
      }
      lastMultiple = Math.max(1, Math.min(ALL_CAPACITY, next));
    }
    return lastMultiple;
  }

  private void send(long multiple, long excess) {
    if (Longs.saturatedProduct(multiple, excess) > MAX_FLOW - demand - multiples) {
      return;
    }
    for (int edge = 0; edge < tree.size; edge++) {
      int arc = tree.arcAt[edge];
      traffic.add(arc, multiple * Math.min(excess, tree.behindAt[edge]));
      length[arc] = lengthAt(arc, 0);
      length[traffic.reverse[arc]] = length[arc];
    }
    demand += multiple * excess;
    multiples += multiple;
  }

  private void fade() {
    for (int arc = 0; arc < length.length; arc++) {
      traffic.flow[arc] -= traffic.flow[arc] / FADING;
      length[arc] = lengthAt(arc, 0);
    }
    demand -= Longs.ceilDiv(demand, FADING);
    multiples -= multiples / FADING;
  }

  private long demandFor(long setWeight) {
    return Math.max(0, demand - Longs.saturatedProduct(multiples, Math.max(0, setWeight - limit)));
  }

  /** Returns a function from the most that a set may weigh to at most the least cut. */
  LongUnaryOperator leastCut() {
    LongUnaryOperator carrying = traffic.leastCut();
    return setWeight -> carrying.applyAsLong(demandFor(setWeight));
  }
}
