package org.opsched.view.store;

import org.opsched.view.value.Values;

/**
 * An open-addressing hash table in one array, so that a look-up touches one place in memory. A slot
 * is a payload, the key, and some spare words. Entries never move; the owner copies them to a new
 * table when this one {@link #needsResizing}.
 */
final class Slots {
  static final int NONE = -1;

  /** The two payloads that an entry cannot have. */
  private static final long EMPTY = 0;

  private static final long REMOVED = Long.MIN_VALUE;
  private static final int MIN_CAPACITY = 4;

  private final int keyWidth;
  private final int stride;
  private final int capacity;
  private final long seed;
  private final long[] words;
  private int size;
  private int everUsed;

  @SuppressWarnings("UnusedVariable") // keeps the compiler from dropping the load in prefetch
  private long prefetched;

  /** Makes a table that the given number of entries fill by less than half. */
  Slots(int keyWidth, int spareWords, int entries, long seed) {
    this.seed = seed;
    this.keyWidth = keyWidth;
    this.stride = 1 + keyWidth + spareWords;
    long wanted = Math.max(MIN_CAPACITY, entries * 5L / 2 + 1);
    if (wanted * stride > Integer.MAX_VALUE - 8) {
      throw new OutOfMemoryError("a view of " + entries + " entries does not fit in an array");
    }
    this.capacity = (int) wanted;
    this.words = new long[capacity * stride];
  }

  /** Returns whether the table is too full to probe quickly, or too empty to scan quickly. */
  boolean needsResizing() {
    return everUsed >= capacity * 2L / 3 || (capacity > 16 && size < capacity / 8);
  }

  private int home(long[] key) {
    long hash = seed;
    for (int column = 0; column < keyWidth; column++) {
      hash = Values.mix(hash, key[column]);
    }
    return (int) (((hash >>> 32) * capacity) >>> 32);
  }

  private int after(int slot) {
    return slot + 1 == capacity ? 0 : slot + 1;
  }

  /**
   * Starts to fetch a key's slot. A large table waits mostly for memory, and loads that are issued
   * together wait together.
   */
  void prefetch(long[] key) {
    // Wide entries span two cache lines, and a probe or a removal often looks at the next slot.
    int slot = home(key);
    prefetched += payload(slot) + payload(after(slot));
  }

  void prefetch(int slot) {
    prefetched += payload(slot);
  }

  int find(long[] key) {
    for (int slot = home(key); payload(slot) != EMPTY; slot = after(slot)) {
      if (payload(slot) != REMOVED && holds(slot, key)) {
        return slot;
      }
    }
    return NONE;
  }

  private boolean holds(int slot, long[] key) {
    for (int column = 0; column < keyWidth; column++) {
      if (word(slot, column) != key[column]) {
        return false;
      }
    }
    return true;
  }

  /** Adds a key that is absent, and returns its slot. */
  int add(long[] key, long payload) {
    int slot = home(key);
    while (isLive(slot)) {
      slot = after(slot);
    }
    if (payload(slot) == EMPTY) {
      everUsed++;
    }
    size++;
    setPayload(slot, payload);
    System.arraycopy(key, 0, words, slot * stride + 1, keyWidth);
    return slot;
  }

  void remove(int slot) {
    size--;
    // No probe runs through a slot that an empty one follows.
    if (payload(after(slot)) == EMPTY) {
      everUsed--;
      setPayload(slot, EMPTY);
    } else {
      setPayload(slot, REMOVED);
    }
  }

  /** Returns the first entry after a slot, or after {@link #NONE} the first of all. */
  int next(int slot) {
    for (int later = slot + 1; later < capacity; later++) {
      if (isLive(later)) {
        return later;
      }
    }
    return NONE;
  }

  private boolean isLive(int slot) {
    return payload(slot) != EMPTY && payload(slot) != REMOVED;
  }

  long bytes() {
    return (long) Long.BYTES * words.length;
  }

  int size() {
    return size;
  }

  long payload(int slot) {
    return words[slot * stride];
  }

  void setPayload(int slot, long payload) {
    words[slot * stride] = payload;
  }

  /** Returns a column of the key or, past the key, a spare word. */
  long word(int slot, int column) {
    return words[slot * stride + 1 + column];
  }

  void setWord(int slot, int column, long word) {
    words[slot * stride + 1 + column] = word;
  }

  void copyKey(int slot, long[] key) {
    System.arraycopy(words, slot * stride + 1, key, 0, keyWidth);
  }
}
