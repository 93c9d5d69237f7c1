package org.opsched.primitive;

import java.util.Arrays;
import java.util.BitSet;

/** Numbers the values that occur in an array from 0, rising, so that no table grows with them. */
public final class Renumbering {
  /** The value behind each slot. */
  public final int[] used;

  /** The slot of each entry. It may be the array that was given. */
  public final int[] slotAt;

  public Renumbering(int[] values) {
    used = distinct(values);
    boolean dense = used.length == 0 || (used[0] == 0 && used[used.length - 1] < used.length);
    slotAt =
        dense
            ? values
            : Arrays.stream(values).map(value -> Arrays.binarySearch(used, value)).toArray();
  }

  private static int[] distinct(int[] values) {
    BitSet seen = new BitSet();
    for (int value : values) {
      if (value < 0 || value > values.length) {
        return Arrays.stream(values).sorted().distinct().toArray();
      }
      seen.set(value);
    }
    return seen.stream().toArray();
  }
}
