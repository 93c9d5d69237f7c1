package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.IntList;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Precedence;
import org.opsched.work.Meter;

/**
 * The downward-closed sets of an order, by rising work. The vertices of the first few stages are
 * always one of them, so every stage is the difference of two. If many vertices are loose, they are
 * left out, which lowers every load.
 */
final class Ideals {
  private static final int MAX_LOOSE = 6;
  private static final int MAX_LONGS = 1 << 24;

  final int count;

  /** The vertex behind each bit, in topological order. */
  final int[] vertexAt;

  /** The work and the memory of each set. */
  final long[] work;

  final long[] memory;

  private final int words;
  private final Nets flows;
  private final long[][] bits;
  private final long[][] costOnKind;

  /** The flows that have pins both in each set and outside it. */
  private final int[][] crossing;

  @SuppressWarnings("ArrayRecordComponent")
  private record Found(long[] bits, long[] sums, int[] crossing) {}

  private Ideals(int[] vertexAt, Nets flows, List<Found> found) {
    this.vertexAt = vertexAt;
    this.flows = flows;
    count = found.size();
    words = found.get(0).bits.length;
    List<Found> sorted =
        found.stream().sorted(Comparator.comparingLong(set -> set.sums[0])).toList();
    bits = sorted.stream().map(Found::bits).toArray(long[][]::new);
    costOnKind = sorted.stream().map(Found::sums).toArray(long[][]::new);
    crossing = sorted.stream().map(Found::crossing).toArray(int[][]::new);
    work = sorted.stream().mapToLong(set -> set.sums[0]).toArray();
    memory = sorted.stream().mapToLong(set -> set.sums[1]).toArray();
  }

  /**
   * Lists each set once, as its vertices in rising order; null if they are too many for memory or
   * meter.
   */
  static @Nullable Ideals list(ClusterInstance instance, long[] work, Meter meter) {
    Precedence order = Objects.requireNonNull(instance.order());
    if (fewestSets(order) > (double) Math.min(MAX_LONGS / 12, meter.remaining() / 64)) {
      return null;
    }
    boolean withLoose = IntStream.range(0, work.length).filter(order::isLoose).count() <= MAX_LOOSE;
    int[] vertexAt =
        Arrays.stream(order.later.topologicalOrder())
            .filter(v -> withLoose || !order.isLoose(v))
            .toArray();
    int[] bitOf = new int[work.length];
    Arrays.fill(bitOf, -1);
    IntStream.range(0, vertexAt.length).forEach(bit -> bitOf[vertexAt[bit]] = bit);
    long[][] quantities =
        Stream.concat(
                Stream.of(work, Objects.requireNonNull(instance.rules()).memory),
                Arrays.stream(instance.costs.byKind))
            .toArray(long[][]::new);
    Walk walk =
        new Walk(
            order.later,
            vertexAt,
            bitOf,
            instance.flows().among(bitOf, vertexAt.length),
            quantities);
    List<Found> found = new ArrayList<>();
    long space = 0;
    do {
      Found set = new Found(walk.bits.clone(), walk.sums.clone(), walk.crossing.stream().toArray());
      found.add(set);
      long longs = 12L + set.bits.length + set.sums.length + set.crossing.length / 2;
      space += longs;
      if (space > MAX_LONGS || !meter.spend(40 + 2 * longs)) {
        return null;
      }
    } while (walk.advance());
    return new Ideals(vertexAt, walk.flows, found);
  }

  /** Vertices of one depth do not depend on each other, so each subset of them ends a set. */
  private static double fewestSets(Precedence order) {
    long[] depth = TopologicalOrders.depths(order.later);
    int[] count = new int[depth.length];
    IntStream.range(0, depth.length)
        .filter(v -> !order.isLoose(v))
        .forEach(v -> count[(int) depth[v]]++);
    return Arrays.stream(count).mapToDouble(width -> Math.scalb(1.0, width) - 1).sum();
  }

  /** A depth-first walk through the sets. */
  private static final class Walk {
    final Nets flows;
    final long[] bits;
    final long[] sums;
    final BitSet crossing = new BitSet();
    private final Digraph later;
    private final int[] vertexAt;
    private final int[] bitOf;
    private final long[][] quantities;
    private final int[] missingInputs;
    private final int[] pinsInside;
    private final BitSet ready = new BitSet();
    private final IntList taken = new IntList();

    Walk(Digraph later, int[] vertexAt, int[] bitOf, Nets flows, long[][] quantities) {
      this.later = later;
      this.vertexAt = vertexAt;
      this.bitOf = bitOf;
      this.flows = flows;
      this.quantities = quantities;
      bits = new long[(vertexAt.length + 63) / 64];
      sums = new long[quantities.length];
      pinsInside = new int[flows.size];
      missingInputs = later.inDegrees();
      IntStream.range(0, vertexAt.length)
          .forEach(bit -> ready.set(bit, missingInputs[vertexAt[bit]] == 0));
    }

    boolean advance() {
      int next = ready.nextSetBit(taken.isEmpty() ? 0 : taken.get(taken.size() - 1) + 1);
      while (next < 0 && !taken.isEmpty()) {
        int last = taken.removeLast();
        toggle(last, -1);
        next = ready.nextSetBit(last + 1);
      }
      if (next >= 0) {
        taken.add(next);
        toggle(next, 1);
      }
      return next >= 0;
    }

    private void toggle(int bit, int sign) {
      int v = vertexAt[bit];
      bits[bit / 64] ^= 1L << bit;
      for (int at = 0; at < sums.length; at++) {
        sums[at] += sign * quantities[at][v];
      }
      for (int arc = later.firstArc[v]; arc < later.firstArc[v + 1]; arc++) {
        missingInputs[later.head[arc]] -= sign;
        ready.set(bitOf[later.head[arc]], missingInputs[later.head[arc]] == 0);
      }
      for (int at = flows.firstNet[bit]; at < flows.firstNet[bit + 1]; at++) {
        int e = flows.net[at];
        pinsInside[e] += sign;
        crossing.set(e, pinsInside[e] > 0 && pinsInside[e] < flows.pinCount(e));
      }
    }
  }

  /** Returns the mask of the vertices that pass a test. */
  long[] mask(IntPredicate test) {
    long[] mask = new long[words];
    IntStream.range(0, vertexAt.length)
        .filter(bit -> test.test(vertexAt[bit]))
        .forEach(bit -> mask[bit / 64] |= 1L << bit);
    return mask;
  }

  boolean has(int set, int bit) {
    return (bits[set][bit / 64] >>> bit & 1) != 0;
  }

  boolean isWhole(int set) {
    return Arrays.stream(bits[set]).map(Long::bitCount).sum() == vertexAt.length;
  }

  boolean contains(int outer, int inner) {
    for (int word = words - 1; word >= 0; word--) {
      if ((bits[inner][word] & ~bits[outer][word]) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Counts the vertices of a mask in the stage between two nested sets. */
  int countBetween(int inner, int outer, long[] mask) {
    int found = 0;
    for (int word = 0; word < words; word++) {
      found += Long.bitCount(bits[outer][word] & ~bits[inner][word] & mask[word]);
    }
    return found;
  }

  /** Returns a stage's cost on a kind that can run all of it. */
  long costBetween(int inner, int outer, int kind) {
    return costOnKind[outer][2 + kind] - costOnKind[inner][2 + kind];
  }

  /** Returns the cost of the flows that a stage pays for; each crosses one of its two sets. */
  long trafficBetween(int inner, int outer) {
    long traffic = 0;
    for (int e : crossing[inner]) {
      for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
        if (has(outer, flows.pin[at]) && !has(inner, flows.pin[at])) {
          traffic += flows.cost[e];
          break;
        }
      }
    }
    int shared = 0;
    for (int e : crossing[outer]) {
      while (shared < crossing[inner].length && crossing[inner][shared] < e) {
        shared++;
      }
      traffic +=
          shared < crossing[inner].length && crossing[inner][shared] == e ? 0 : flows.cost[e];
    }
    return traffic;
  }
}
