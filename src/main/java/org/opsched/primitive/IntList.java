package org.opsched.primitive;

import java.util.Arrays;

/** A growing list of ints. */
public final class IntList {
  private int[] values;
  private int size;

  public IntList() {
    this(8);
  }

  public IntList(int capacity) {
    values = new int[Math.max(1, capacity)];
  }

  public int size() {
    return size;
  }

  public boolean isEmpty() {
    return size == 0;
  }

  public int get(int index) {
    return values[index];
  }

  public void set(int index, int value) {
    values[index] = value;
  }

  public void add(int value) {
    if (size == values.length) {
      values = Arrays.copyOf(values, 2 * size);
    }
    values[size++] = value;
  }

  public int removeLast() {
    return values[--size];
  }

  /** Fills the place with the last element, and returns that element. */
  public int swapRemove(int index) {
    values[index] = values[--size];
    return values[index];
  }

  /** Keeps only the first so many values. */
  public void truncate(int length) {
    size = length;
  }

  public void clear() {
    size = 0;
  }

  public int[] toArray() {
    return Arrays.copyOf(values, size);
  }
}
