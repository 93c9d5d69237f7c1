package org.opsched.view.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * A map from keys to rows of sums, all {@link Words}. An entry exists while its first sum is not
 * zero. Entries are known by number, until the next {@link #add}.
 */
public final class Store {
  public static final int NONE = Slots.NONE;

  private final int keyWidth;
  private final int sums;
  private final Words words;
  private final List<PartialIndex> indexes = new ArrayList<>();
  private final List<OrderedIndex> orders = new ArrayList<>();
  private final long seed;
  private Slots entries;

  public Store(int keyWidth, int sums, Words words) {
    this.keyWidth = keyWidth;
    this.sums = sums;
    this.words = words;
    this.seed = words.nextSeed();
    this.entries = new Slots(keyWidth, sums - 1, 0, seed);
  }

  /** Finds the entries that have given values in some columns. */
  public interface Finder {
    /** Starts to fetch what {@link #forEach} will need. */
    void prefetch(long[] values);

    void forEach(long[] values, IntConsumer action);
  }

  /** Returns a finder on these columns, which are in ascending order. */
  public Finder finderOn(int[] columns) {
    if (columns.length == 0 || columns.length == keyWidth) {
      return new UnindexedFinder();
    }
    for (PartialIndex index : indexes) {
      if (index.isOn(columns)) {
        return index;
      }
    }
    PartialIndex index =
        new PartialIndex(columns, keyWidth + sums - 1 + indexes.size(), entries, words.nextSeed());
    indexes.add(index);
    compact();
    return index;
  }

  /** Returns an index that sorts by one column the entries that agree in some others. */
  public OrderedIndex orderOn(int[] equalColumns, int sortedColumn) {
    for (OrderedIndex order : orders) {
      if (order.isOn(equalColumns, sortedColumn)) {
        return order;
      }
    }
    OrderedIndex order = new OrderedIndex(this, equalColumns, sortedColumn, words);
    orders.add(order);
    forEach(order::add);
    return order;
  }

  /** Drops every index. Those handed out must not be used again. */
  public void dropIndexes() {
    orders.clear();
    if (!indexes.isEmpty()) {
      indexes.clear();
      compact();
    }
  }

  /** Finds by the whole key or by none of it. */
  private final class UnindexedFinder implements Finder {
    @Override
    public void prefetch(long[] values) {
      if (values.length == keyWidth) {
        entries.prefetch(values);
      }
    }

    @Override
    public void forEach(long[] values, IntConsumer action) {
      if (values.length < keyWidth) {
        Store.this.forEach(action);
        return;
      }
      int entry = entries.find(values);
      if (entry != NONE) {
        action.accept(entry);
      }
    }
  }

  public void forEach(IntConsumer action) {
    for (int entry = next(NONE); entry != NONE; entry = next(entry)) {
      action.accept(entry);
    }
  }

  /** Returns the entry after another, or after {@link #NONE} the first. */
  public int next(int entry) {
    return entries.next(entry);
  }

  public int find(long[] key) {
    return entries.find(key);
  }

  public int size() {
    return entries.size();
  }

  public int keyWidth() {
    return keyWidth;
  }

  public int sums() {
    return sums;
  }

  public long keyAt(int entry, int column) {
    return entries.word(entry, column);
  }

  public long sumAt(int entry, int sum) {
    return sum == 0 ? entries.payload(entry) : entries.word(entry, keyWidth + sum - 1);
  }

  /** Copies an entry's key and sums. */
  public void read(int entry, long[] key, long[] amounts) {
    entries.copyKey(entry, key);
    for (int sum = 0; sum < sums; sum++) {
      amounts[sum] = sumAt(entry, sum);
    }
  }

  /** Starts to fetch what {@link #add} will need for this key. */
  public void prefetch(long[] key) {
    entries.prefetch(key);
    for (int index = 0; index < indexes.size(); index++) {
      indexes.get(index).prefetchFor(key);
    }
  }

  /** Adds an amount to each sum of an entry. The first amount is not zero. */
  public void add(long[] key, long[] amounts) {
    int entry = entries.find(key);
    if (entry == NONE) {
      insert(key, amounts);
    } else {
      long first = words.add(entries.payload(entry), amounts[0]);
      if (first != Words.ZERO) {
        replace(entry, 0, first);
        for (int sum = 1; sum < sums; sum++) {
          replace(entry, sum, words.add(sumAt(entry, sum), amounts[sum]));
        }
        for (int order = 0; order < orders.size(); order++) {
          orders.get(order).refresh(entry);
        }
        return;
      }
      remove(key, entry);
    }
    if (entries.needsResizing()) {
      compact();
    }
  }

  /** Moves here every entry of a store of the same shape, which has no index. */
  public void takeAll(Store other) {
    if (size() == 0 && indexes.isEmpty() && orders.isEmpty()) {
      entries = other.entries;
      other.entries = new Slots(keyWidth, sums - 1, 0, other.seed);
      return;
    }
    long[] key = new long[keyWidth];
    long[] amounts = new long[sums];
    resize(size() + other.size());
    for (int entry = other.next(NONE); entry != NONE; entry = other.next(entry)) {
      other.read(entry, key, amounts);
      if (find(key) == NONE) {
        insert(key, amounts);
      } else {
        add(key, amounts);
      }
    }
    other.clear();
  }

  private void insert(long[] key, long[] amounts) {
    int entry = entries.add(key, amounts[0]);
    for (int sum = 0; sum < sums; sum++) {
      set(entry, sum, amounts[sum]);
      words.retain(amounts[sum]);
    }
    for (long word : key) {
      words.retain(word);
    }
    index(key, entry);
  }

  private void index(long[] key, int entry) {
    for (int index = 0; index < indexes.size(); index++) {
      indexes.get(index).add(key, entry);
    }
    for (int order = 0; order < orders.size(); order++) {
      orders.get(order).add(entry);
    }
  }

  private void remove(long[] key, int entry) {
    for (int index = 0; index < indexes.size(); index++) {
      indexes.get(index).remove(key, entry);
    }
    for (int order = 0; order < orders.size(); order++) {
      orders.get(order).remove(entry);
    }
    release(entry);
    entries.remove(entry);
  }

  private void release(int entry) {
    words.release(entries.payload(entry));
    for (int word = 0; word < keyWidth + sums - 1; word++) {
      words.release(entries.word(entry, word));
    }
  }

  private void replace(int entry, int sum, long word) {
    words.retain(word);
    words.release(sumAt(entry, sum));
    set(entry, sum, word);
  }

  private void set(int entry, int sum, long word) {
    if (sum == 0) {
      entries.setPayload(entry, word);
    } else {
      entries.setWord(entry, keyWidth + sum - 1, word);
    }
  }

  /** Removes all entries. A store that is no longer needed must be cleared, to free its words. */
  public void clear() {
    forEach(this::release);
    entries = new Slots(keyWidth, 0, 0, seed);
    compact();
  }

  /** Fits the table to its entries. */
  public void compact() {
    resize(size());
  }

  private void resize(int room) {
    Slots old = entries;
    entries = new Slots(keyWidth, sums - 1 + indexes.size(), room, seed);
    indexes.forEach(index -> index.restartOn(entries));
    orders.forEach(OrderedIndex::restart);
    long[] key = new long[keyWidth];
    for (int from = old.next(NONE); from != NONE; from = old.next(from)) {
      old.copyKey(from, key);
      int to = entries.add(key, old.payload(from));
      for (int word = keyWidth; word < keyWidth + sums - 1; word++) {
        entries.setWord(to, word, old.word(from, word));
      }
      index(key, to);
    }
  }

  /** Returns the size of the table and its indexes. */
  public long bytes() {
    long bytes = entries.bytes();
    for (PartialIndex index : indexes) {
      bytes += index.bytes();
    }
    for (OrderedIndex order : orders) {
      bytes += order.bytes();
    }
    return bytes;
  }
}
