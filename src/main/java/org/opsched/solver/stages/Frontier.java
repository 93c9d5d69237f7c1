package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.opsched.primitive.IntList;

/**
 * The best prefixes of one length, up to a width. A prefix is dropped at no loss if another has
 * placed the same and more on the same processors, and the rest is {@link Dominance#isMovable}.
 */
final class Frontier {
  private final Line line;
  private final Dominance dominance;
  private final int width;
  private final List<Prefix> prefixes = new ArrayList<>();
  private final Set<Prefix> seen = new HashSet<>();
  private final boolean dominates;

  /** The score that a prefix must stay below. */
  double threshold = Double.POSITIVE_INFINITY;

  /** Whether no prefix that matters has been dropped, of this length or a shorter. */
  boolean isComplete;

  long steps;

  Frontier(Line line, Dominance dominance, int width, boolean isComplete) {
    this.line = line;
    this.dominance = dominance;
    this.width = width;
    this.isComplete = isComplete;
    dominates = !line.minded && IntStream.range(0, line.size).anyMatch(v -> dominance.isMovable[v]);
  }

  void add(Prefix prefix) {
    steps += 25 + prefix.bits.length;
    if (seen.add(prefix) || (line.minded && isComplete)) {
      prefixes.add(prefix);
      if (prefixes.size() > 2 * width) {
        thinOut();
      }
    }
  }

  /** Returns the prefixes that are left, the best first. */
  List<Prefix> thinOut() {
    prefixes.sort(Comparator.comparingDouble(prefix -> prefix.score));
    steps += 20L * prefixes.size();
    List<long[]> columns = new ArrayList<>();
    int kept = 0;
    for (Prefix prefix : prefixes) {
      if (dominates && isDominated(prefix, columns)) {
        continue;
      }
      if (kept == width) {
        isComplete = false;
        threshold = prefix.score;
        break;
      }
      if (dominates) {
        index(prefix, kept, columns);
      }
      prefixes.set(kept++, prefix);
    }
    prefixes.subList(kept, prefixes.size()).clear();
    if (seen.size() > 4 * width) {
      seen.clear();
      seen.addAll(prefixes);
    }
    return prefixes;
  }

  /**
   * Each 64 prefixes have a word for each bit, so that one pass compares a prefix with them all.
   */
  private void index(Prefix prefix, int number, List<long[]> columns) {
    if (number % 64 == 0) {
      columns.add(new long[64 * prefix.bits.length]);
    }
    long[] column = columns.get(number / 64);
    for (int word = 0; word < prefix.bits.length; word++) {
      for (long bits = prefix.bits[word]; bits != 0; bits &= bits - 1) {
        column[64 * word + Long.numberOfTrailingZeros(bits)] |= 1L << number;
      }
    }
    steps += line.size / 6;
  }

  private boolean isDominated(Prefix prefix, List<long[]> columns) {
    // A bit that must be clear is listed as its complement. The most telling come first.
    IntList demands = new IntList(line.size + line.classOf.length);
    for (int k = 0; k < line.classOf.length && line.members.length > 1; k++) {
      int bit = 64 * line.words() + k;
      demands.add(prefix.has(bit) ? bit : ~bit);
    }
    for (int at = line.size - 1; at >= 0; at--) {
      int v = line.topological[at];
      if (prefix.has(v) || !dominance.isMovable[v]) {
        demands.add(prefix.has(v) ? v : ~v);
      }
    }
    long looked = line.size;
    long candidates = 0;
    for (int block = 0; block < columns.size() && candidates == 0; block++) {
      long[] column = columns.get(block);
      candidates = -1;
      for (int at = 0; at < demands.size() && candidates != 0; at++, looked++) {
        int bit = demands.get(at);
        candidates &= bit >= 0 ? column[bit] : ~column[~bit];
      }
    }
    steps += looked / 3;
    return candidates != 0;
  }
}
