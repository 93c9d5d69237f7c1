package org.opsched.solver.stages;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Rules;

/** The first few stages. Two are equal if they have placed the same vertices on the same set. */
final class Prefix {
  /** The set of placed vertices, and from the next word on, that of the processors used. */
  final long[] bits;

  final @Nullable Prefix before;

  /** The processor of the last stage. */
  final int processor;

  /** How hard the rest looks; lower is better. */
  final double score;

  Prefix(long[] bits, @Nullable Prefix before, int processor, double score) {
    this.bits = bits;
    this.before = before;
    this.processor = processor;
    this.score = score;
  }

  static Prefix empty(Line line) {
    int words = line.words() + (line.classOf.length + 63) / 64;
    return new Prefix(new long[words], null, Rules.FREE, 0);
  }

  boolean has(int bit) {
    return (bits[bit >> 6] >>> bit & 1) != 0;
  }

  boolean uses(Line line, int k) {
    return has(64 * line.words() + k);
  }

  /** Returns each vertex's processor, or {@link Rules#FREE}. */
  int[] assignment(Line line) {
    int[] processorOf = new int[line.size];
    Arrays.fill(processorOf, Rules.FREE);
    for (Prefix stage = this; stage.before != null; stage = stage.before) {
      for (int word = 0; word < line.words(); word++) {
        for (long own = stage.bits[word] & ~stage.before.bits[word]; own != 0; own &= own - 1) {
          processorOf[64 * word + Long.numberOfTrailingZeros(own)] = stage.processor;
        }
      }
    }
    return processorOf;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Prefix prefix && Arrays.equals(bits, prefix.bits);
  }

  @Override
  public int hashCode() {
    long hash = 0;
    for (long word : bits) {
      hash = Long.rotateLeft((hash ^ word) * 0x9E3779B97F4A7C15L, 29);
    }
    return Long.hashCode(hash);
  }
}
