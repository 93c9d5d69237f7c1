package org.opsched.filter.timing;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Workload;
import org.opsched.work.Meter;

/**
 * Rules of the form begin(to) ≥ end(from) - laps · period, and their earliest solution at any
 * period, by Bellman-Ford. The first nodes are the operations, and any others take no time.
 */
final class LongestPaths {
  /** One rule. If it links neighbours of a resource, {@code position} is that of the first. */
  record Link(int from, int to, BigInteger length, long laps, int resource, int position) {}

  /** A path or a cycle, whose weight at a period is length - laps · period. */
  record Walk(BigFraction length, long laps, boolean cycle) {
    BigFraction at(BigFraction period) {
      return length.subtract(period.multiply(laps));
    }
  }

  final List<List<Link>> linksFrom = new ArrayList<>();

  /**
   * After {@link #evaluate}: the begins, times the period's denominator, and the links of its walk.
   */
  final BigInteger[] begin;

  List<Link> critical = new ArrayList<>();
  private final Workload work;
  private final int[] scanOrder;
  private final @Nullable Link[] cause;

  /** It is quickest if the operations come about in the order of their begins. */
  LongestPaths(Workload work, int otherNodes, int[] operations) {
    this.work = work;
    int nodes = work.size + otherNodes;
    scanOrder =
        IntStream.concat(IntStream.range(work.size, nodes), Arrays.stream(operations)).toArray();
    begin = new BigInteger[nodes];
    cause = new Link[nodes];
    for (int node = 0; node < nodes; node++) {
      linksFrom.add(new ArrayList<>(3));
    }
  }

  void link(int from, int to, long laps, int resource, int position) {
    BigInteger length = from < work.size ? work.duration[from] : BigInteger.ZERO;
    linksFrom.get(from).add(new Link(from, to, length, laps, resource, position));
  }

  void dropLastLinkFrom(int from) {
    linksFrom.get(from).remove(linksFrom.get(from).size() - 1);
  }

  /**
   * Finds the earliest begins and returns a longest path, or else a positive cycle; null if the
   * meter ends.
   */
  @Nullable Walk evaluate(BigFraction period, Meter meter) {
    BigInteger scale = Exact.denominator(period);
    BigInteger scaledPeriod = Exact.numerator(period);
    Arrays.fill(begin, BigInteger.ZERO);
    Arrays.fill(cause, null);
    boolean[] settled = new boolean[begin.length];
    for (boolean changed = true; changed; ) {
      changed = false;
      long sums = 0;
      for (int node : scanOrder) {
        if (settled[node]) {
          continue;
        }
        settled[node] = true;
        BigInteger end =
            node < work.size ? begin[node].add(work.duration[node].multiply(scale)) : begin[node];
        for (Link link : linksFrom.get(node)) {
          BigInteger start =
              link.laps() == 0
                  ? end
                  : end.subtract(scaledPeriod.multiply(BigInteger.valueOf(link.laps())));
          if (start.compareTo(begin[link.to()]) > 0) {
            begin[link.to()] = start;
            cause[link.to()] = link;
            settled[link.to()] = false;
            changed = true;
          }
        }
        sums += 3 + linksFrom.get(node).size();
      }
      if (!meter.spend(sums * work.stepsPerSum + 4L * begin.length)) {
        return null;
      }
      int onCycle = changed ? nodeOnCycleOfCauses() : -1;
      if (onCycle >= 0) {
        return walkBack(onCycle, BigInteger.ZERO, true);
      }
    }
    int last = 0;
    BigInteger latest = BigInteger.ZERO;
    for (int operation = work.serviceCount; operation < work.size; operation++) {
      if (work.to[operation] == Workload.OUTSIDE) {
        BigInteger end = begin[operation].add(work.duration[operation].multiply(scale));
        last = end.compareTo(latest) >= 0 ? operation : last;
        latest = latest.max(end);
      }
    }
    meter.spend(500 + 3L * work.size * work.stepsPerSum);
    return walkBack(last, work.duration[last], false);
  }

  /** A cycle among the links that last raised each node has positive weight. */
  private int nodeOnCycleOfCauses() {
    int[] visitor = new int[begin.length];
    for (int start = 0; start < begin.length; start++) {
      int node = start;
      for (Link link = cause[node]; link != null && visitor[node] == 0; link = cause[node]) {
        visitor[node] = start + 1;
        node = link.from();
      }
      if (visitor[node] == start + 1) {
        return node;
      }
    }
    return -1;
  }

  private Walk walkBack(int last, BigInteger lastLength, boolean cycle) {
    critical = new ArrayList<>();
    BigInteger length = lastLength;
    long laps = 0;
    for (Link link = cause[last];
        link != null;
        link = link.from() == last ? null : cause[link.from()]) {
      critical.add(link);
      length = length.add(link.length());
      laps += link.laps();
    }
    return new Walk(BigFraction.of(length), laps, cycle);
  }
}
