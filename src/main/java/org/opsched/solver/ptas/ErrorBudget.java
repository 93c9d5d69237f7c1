package org.opsched.solver.ptas;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.PlainInstance;

/**
 * Divides the room between a target T and the promise U = ⌊(1 + ε)T⌋ among trimming, rounding and
 * small pieces. All of it is in integers.
 *
 * <ul>
 *   <li>Trimming gets g = ⌊(U − T)/8⌋. With K = ⌈hU/g⌉, h trimming steps that each lose 1 + 1/K
 *       leave a true load at most ρ = U/(U − g) times the stored one.
 *   <li>A stored load is at most (U − g)/T times its class. So large pieces whose classes fit in T
 *       truly fit in U.
 *   <li>If the cut is at most W, a piece of true load s that goes to the least loaded processor
 *       ends by (t(V) + 2W − s)/p + s. That is within U while s ≤ σ = ⌊(pU − t(V) − 2W)/(p − 1)⌋,
 *       so stored loads up to σ/ρ are small and need no class.
 * </ul>
 */
final class ErrorBudget {
  /** With more classes than this, loads are not rounded at all. */
  private static final int MAX_CLASSES = 20_000;

  private static final int NO_GRID = Long.SIZE;

  /** T, the cap on every stored load. */
  final long target;

  /** W, the most that a row may cut. */
  final long allowance;

  final int processors;

  /** Loads that agree in this many bits after their first are within 1 + 1/K of each other. */
  private final int gridBits;

  private final long largestSmall;

  /** The least load of each class, rising; empty if each load is its own class. */
  private final long[] classes;

  private ErrorBudget(
      long target,
      long allowance,
      int processors,
      int gridBits,
      long largestSmall,
      long[] classes) {
    this.target = target;
    this.allowance = allowance;
    this.processors = processors;
    this.gridBits = gridBits;
    this.largestSmall = largestSmall;
    this.classes = classes;
  }

  /**
   * Needs p ≥ 2, T ≥ 1 and t(V) + 2W ≤ pT. Its classes are the same whether or not rows are then
   * trimmed.
   */
  static ErrorBudget of(
      PlainInstance instance, long target, long promise, long allowance, int trimmingSteps) {
    long g = (promise - target) / 8;
    int gridBits = NO_GRID;
    if (g > 0) {
      BigInteger k = big(trimmingSteps).multiply(big(promise)).add(big(g - 1)).divide(big(g));
      if (k.compareTo(big(target)) <= 0) {
        gridBits = k.subtract(BigInteger.ONE).bitLength();
      }
    }
    long untrimmed = gridBits == NO_GRID ? promise : promise - g;
    int p = instance.processors();
    BigInteger sigma =
        big(p)
            .multiply(big(promise))
            .subtract(big(instance.graph().totalCost + 2 * allowance))
            .divide(big(p - 1));
    long largestSmall =
        sigma.multiply(big(untrimmed)).divide(big(promise)).min(big(target)).longValueExact();
    return new ErrorBudget(
        target, allowance, p, gridBits, largestSmall, classes(largestSmall + 1, untrimmed, target));
  }

  /** Returns the budget under which every piece is small, so that only the cut matters. */
  static ErrorBudget withoutClasses(PlainInstance instance, long cap, long allowance) {
    return new ErrorBudget(cap, allowance, instance.processors(), NO_GRID, cap, new long[0]);
  }

  /** Each class starts just past (U − g)/T times the start of the one before. */
  private static long[] classes(long first, long untrimmed, long target) {
    LongStream.Builder starts = LongStream.builder();
    BigInteger start = big(first);
    for (int count = 0; start.compareTo(big(target - first)) <= 0; count++) {
      if (count == MAX_CLASSES) {
        return new long[0];
      }
      starts.add(start.longValueExact());
      start = start.multiply(big(untrimmed)).divide(big(target)).add(BigInteger.ONE);
    }
    return starts.build().toArray();
  }

  /** Returns U = ⌊(1 + ε)T⌋, or the largest long if that is less. */
  static long promise(long target, double epsilon) {
    BigDecimal room = BigDecimal.valueOf(epsilon).multiply(BigDecimal.valueOf(target));
    return Longs.saturatedSum(target, room.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
  }

  /** Returns W = ⌊(pT − t(V))/2⌋, or the cost of all edges if that is less. It may be negative. */
  static long allowance(PlainInstance instance, long target) {
    CompactGraph graph = instance.graph();
    return big(instance.processors())
        .multiply(big(target))
        .min(big(Arrays.stream(graph.loadAlone).sum()))
        .subtract(big(graph.totalCost))
        .shiftRight(1)
        .longValueExact();
  }

  private static BigInteger big(long value) {
    return BigInteger.valueOf(value);
  }

  int classCount() {
    return largestSmall < target ? classes.length + 1 : 0;
  }

  boolean isSmall(long load) {
    return load <= largestSmall;
  }

  /** Rounds a large piece down to its class, or up to T if no other large piece fits beside it. */
  long classOf(long load) {
    if (load >= target - largestSmall) {
      return target;
    }
    int found = Arrays.binarySearch(classes, load);
    return classes.length == 0 || found >= 0 ? load : classes[-found - 2];
  }

  /** Returns whether any two loads share a cell of the trimming grid. */
  boolean hasGrid() {
    return gridBits != NO_GRID;
  }

  /** Returns the least load in the same cell. */
  long cellOf(long load) {
    int freeBits = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(load) - gridBits);
    return load >> freeBits << freeBits;
  }
}
