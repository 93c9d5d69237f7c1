package org.opsched.work;

/** SplitMix64 (Steele, Lea and Flood, 2014), so that a seed means the same on every JDK. */
public final class Rng {
  private long state;

  public Rng(long seed) {
    state = seed;
  }

  public long nextLong() {
    state += 0x9e3779b97f4a7c15L;
    long bits = (state ^ (state >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }

  /** Returns a number from 0 up to, but without, the positive {@code bound}. */
  public int nextInt(int bound) {
    return (int) (((nextLong() >>> 32) * bound) >>> 32);
  }

  /** Returns a number in [0, 1). */
  public double nextDouble() {
    return (nextLong() >>> 11) * 0x1.0p-53;
  }

  /** Returns a generator that will draw the same numbers as this one. */
  public Rng copy() {
    return new Rng(state);
  }

  /** Returns an independent generator. */
  public Rng split() {
    return new Rng(nextLong());
  }

  /** Returns the numbers below {@code size} in random order. */
  public int[] permutation(int size) {
    int[] order = new int[size];
    for (int i = 0; i < size; i++) {
      int other = nextInt(i + 1);
      order[i] = order[other];
      order[other] = i;
    }
    return order;
  }
}
