package org.opsched.view.store;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.opsched.view.value.Values;

/**
 * Sorts a store's entries by one column, within each set that agrees in some others. It lists the k
 * entries of a range in expected time O(k + log n), and adds them up in O(log n). Nulls are left
 * out, as no range holds them.
 *
 * <p>It is a treap (Seidel and Aragon, 1996) whose nodes cache the totals of their subtrees.
 */
public final class OrderedIndex {
  private static final int BYTES_PER_NODE = 32;
  private static final int BYTES_PER_TOTAL = 52;

  private static final class Node {
    final int entry;
    final int priority;
    @Nullable Node left;
    @Nullable Node right;

    /** Null until asked for, and again once the subtree has changed. */
    BigDecimal @Nullable [] totals;

    Node(int entry, int priority) {
      this.entry = entry;
      this.priority = priority;
    }
  }

  private final Store store;
  private final int[] equalColumns;
  private final int sortedColumn;
  private final Words words;
  private @Nullable Node root;
  private long draws;
  private boolean totalled;

  OrderedIndex(Store store, int[] equalColumns, int sortedColumn, Words words) {
    this.store = store;
    this.equalColumns = equalColumns;
    this.sortedColumn = sortedColumn;
    this.words = words;
  }

  boolean isOn(int[] otherEqualColumns, int otherSortedColumn) {
    return sortedColumn == otherSortedColumn && Arrays.equals(equalColumns, otherEqualColumns);
  }

  long bytes() {
    return store.size() * (BYTES_PER_NODE + (totalled ? BYTES_PER_TOTAL * (long) store.sums() : 0));
  }

  void restart() {
    root = null;
  }

  void add(int entry) {
    if (isListed(entry)) {
      root = insert(root, new Node(entry, (int) (Values.mix(0, ++draws) >> 32)));
    }
  }

  void remove(int entry) {
    if (isListed(entry)) {
      root = delete(root, entry);
    }
  }

  /** Notes that an entry's sums have changed. */
  void refresh(int entry) {
    Node node = totalled && isListed(entry) ? root : null;
    while (node != null) {
      node.totals = null;
      node = node.entry == entry ? null : precedes(entry, node.entry) ? node.left : node.right;
    }
  }

  private boolean isListed(int entry) {
    return store.keyAt(entry, sortedColumn) != Words.NULL;
  }

  private boolean precedes(int entry, int other) {
    for (int column : equalColumns) {
      if (store.keyAt(entry, column) != store.keyAt(other, column)) {
        return store.keyAt(entry, column) < store.keyAt(other, column);
      }
    }
    int order = words.compare(store.keyAt(entry, sortedColumn), store.keyAt(other, sortedColumn));
    return order == 0 ? entry < other : order < 0;
  }

  private Node insert(@Nullable Node node, Node fresh) {
    if (node == null) {
      return fresh;
    }
    node.totals = null;
    boolean goesLeft = precedes(fresh.entry, node.entry);
    Node child = insert(goesLeft ? node.left : node.right, fresh);
    boolean rises = child.priority > node.priority;
    if (goesLeft) {
      node.left = rises ? child.right : child;
      child.right = rises ? node : child.right;
    } else {
      node.right = rises ? child.left : child;
      child.left = rises ? node : child.left;
    }
    return rises ? child : node;
  }

  private @Nullable Node delete(@Nullable Node node, int entry) {
    if (node == null) {
      throw new IllegalStateException("the index has lost an entry");
    }
    if (node.entry == entry) {
      return join(node.left, node.right);
    }
    node.totals = null;
    if (precedes(entry, node.entry)) {
      node.left = delete(node.left, entry);
    } else {
      node.right = delete(node.right, entry);
    }
    return node;
  }

  private static @Nullable Node join(@Nullable Node low, @Nullable Node high) {
    if (low == null || high == null) {
      return low == null ? high : low;
    }
    if (low.priority > high.priority) {
      low.totals = null;
      low.right = join(low.right, high);
      return low;
    }
    high.totals = null;
    high.left = join(low, high.left);
    return high;
  }

  private BigDecimal[] totalsOf(Node node) {
    if (node.totals == null) {
      BigDecimal[] totals = zeros();
      addEntry(node.entry, totals);
      addSubtree(node.left, totals);
      addSubtree(node.right, totals);
      node.totals = totals;
    }
    return node.totals;
  }

  private BigDecimal[] zeros() {
    BigDecimal[] zeros = new BigDecimal[store.sums()];
    Arrays.fill(zeros, BigDecimal.ZERO);
    return zeros;
  }

  private void addEntry(int entry, BigDecimal[] totals) {
    for (int sum = 0; sum < totals.length; sum++) {
      totals[sum] = totals[sum].add(words.numberOf(store.sumAt(entry, sum)));
    }
  }

  private void addSubtree(@Nullable Node node, BigDecimal[] totals) {
    if (node != null) {
      BigDecimal[] own = totalsOf(node);
      for (int sum = 0; sum < totals.length; sum++) {
        totals[sum] = totals[sum].add(own[sum]);
      }
    }
  }

  /** Returns the entries with these values in the equal columns, to be narrowed further. */
  public Range range(long[] equalValues) {
    return new Range(equalValues);
  }

  /** A run of neighbouring entries. */
  public final class Range {
    private final long[] equalValues;
    private long low = Words.NULL;
    private long high = Words.NULL;
    private boolean withLow;
    private boolean withHigh;
    private boolean empty;

    private Range(long[] equalValues) {
      this.equalValues = equalValues;
    }

    /** Keeps the values above a limit, or those below it. Nothing lies beyond a null. */
    public void narrow(boolean above, long limit, boolean inclusive) {
      long old = above ? low : high;
      if (limit == Words.NULL) {
        empty = true;
        return;
      }
      int tighter = old == Words.NULL ? 1 : (above ? 1 : -1) * words.compare(limit, old);
      if (tighter < 0 || (tighter == 0 && inclusive)) {
        return;
      }
      if (above) {
        low = limit;
        withLow = inclusive;
      } else {
        high = limit;
        withHigh = inclusive;
      }
    }

    /** Returns -1 for an entry before the range, 1 for one after it, and 0 for one in it. */
    private int sideOf(int entry) {
      for (int place = 0; place < equalColumns.length; place++) {
        long value = store.keyAt(entry, equalColumns[place]);
        if (value != equalValues[place]) {
          return Long.compare(value, equalValues[place]);
        }
      }
      long value = store.keyAt(entry, sortedColumn);
      if (low != Words.NULL && Integer.signum(words.compare(value, low)) < (withLow ? 0 : 1)) {
        return -1;
      }
      return high != Words.NULL && Integer.signum(words.compare(high, value)) < (withHigh ? 0 : 1)
          ? 1
          : 0;
    }

    public void forEach(IntConsumer action) {
      visit(empty ? null : root, action);
    }

    private void visit(@Nullable Node start, IntConsumer action) {
      for (Node node = start; node != null; ) {
        int side = sideOf(node.entry);
        if (side == 0) {
          visit(node.left, action);
          action.accept(node.entry);
        }
        node = side > 0 ? node.left : node.right;
      }
    }

    /** Returns the least or the greatest value, or {@link Words#NULL} if there is none. */
    public long extreme(boolean least) {
      long best = Words.NULL;
      for (Node node = empty ? null : root; node != null; ) {
        int side = sideOf(node.entry);
        best = side == 0 ? store.keyAt(node.entry, sortedColumn) : best;
        node = side > 0 || (side == 0 && least) ? node.left : node.right;
      }
      return best;
    }

    /** Returns each of the store's sums, added up over the range. */
    public BigDecimal[] totals() {
      totalled = true;
      BigDecimal[] totals = zeros();
      addUp(empty ? null : root, false, false, totals);
      return totals;
    }

    /** The flags tell that the subtree is known not to pass the range's start, or its end. */
    private void addUp(@Nullable Node node, boolean inStart, boolean inEnd, BigDecimal[] totals) {
      if (node == null || (inStart && inEnd)) {
        addSubtree(node, totals);
        return;
      }
      int side = sideOf(node.entry);
      if (side == 0) {
        addEntry(node.entry, totals);
        addUp(node.left, inStart, true, totals);
        addUp(node.right, true, inEnd, totals);
      } else {
        addUp(side > 0 ? node.left : node.right, inStart, inEnd, totals);
      }
    }
  }
}
