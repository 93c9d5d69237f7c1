package org.opsched.solver.bound;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.DisjointSets;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;
import org.opsched.work.Meter;

/**
 * Cuts a forest into pieces of load at most a cap, at the least price: the dynamic programme of
 * Bodlaender, Schuurman and Woeginger (2012) without its size classes.
 *
 * <p>Each vertex keeps a Pareto list of rows (load of its open piece, price so far). A child's edge
 * is either kept, which adds the open loads, or cut, which closes the child's piece. Edges outside
 * the forest count as free, which only lowers loads. Lists are thinned to about {@code maxRows}, so
 * a run costs O(n · maxRows²): towards optimism for a bound, by dropping rows for a partition.
 */
public final class ForestProgramme {
  /** The price when no partition respects the cap. */
  public static final long IMPOSSIBLE = Long.MAX_VALUE;

  private static final int CUT = -1;

  /** What stands for a band of rows. */
  private enum Thinning {
    /** The least load with the least price, which no partition need have. */
    TO_A_BOUND,
    TO_REAL_ROWS
  }

  private final Forest forest;
  private final CompactGraph graph;
  private final int maxRows;

  // All lists live in one arena, each by rising load and falling price.
  private long[] load = new long[64];
  private long[] price = new long[64];
  private int[] parentRow = new int[64];
  private int[] childRow = new int[64];
  private int used;
  private final int[] listStart;
  private final int[] listEnd;
  private final int[] closingRow;

  private Rows merged = new Rows();
  private Rows spare = new Rows();
  private long cap;
  private LongUnaryOperator priceOfPiece = piece -> 0;
  private Thinning thinning = Thinning.TO_A_BOUND;
  private long closingPrice;

  public ForestProgramme(Forest forest, int maxRows) {
    this.forest = forest;
    this.graph = forest.graph;
    this.maxRows = maxRows;
    listStart = new int[graph.size];
    listEnd = new int[graph.size];
    closingRow = new int[graph.size];
  }

  /**
   * Returns at most the least sum of {@code arcPrice} over cut parent arcs; 0 if the meter ends.
   */
  public long cutBound(long cap, long[] arcPrice, Meter meter) {
    return run(cap, arc -> arcPrice[arc], piece -> 0, Thinning.TO_A_BOUND, meter);
  }

  /**
   * Returns at most the least sum over pieces of ⌊(k + 1) · load / (cap + 1)⌋, which is at most k
   * for the pieces of one processor; 0 if the meter ends. (k + 1) · cap must fit a long.
   */
  public long pieceBound(long cap, int k, Meter meter) {
    return run(cap, arc -> 0, piece -> (k + 1) * piece / (cap + 1), Thinning.TO_A_BOUND, meter);
  }

  /** Returns pieces within the cap whose cut is close to the least, or null if none were found. */
  public @Nullable DisjointSets partition(long cap, Meter meter) {
    if (run(cap, arc -> graph.arcCost[arc], piece -> 0, Thinning.TO_REAL_ROWS, meter) == IMPOSSIBLE
        || !meter.spend(graph.passWork())) {
      return null;
    }
    DisjointSets pieces = new DisjointSets(graph.size);
    // Children were merged in reverse order, so this order peels each parent's rows off one by one.
    int[] rowOf = new int[graph.size];
    for (int v : forest.order) {
      rowOf[v] = closingRow[v];
      if (forest.parentArc[v] != Forest.ROOT) {
        int parent = graph.head[forest.parentArc[v]];
        if (childRow[rowOf[parent]] != CUT) {
          rowOf[v] = childRow[rowOf[parent]];
          pieces.mergeInto(parent, v);
        }
        rowOf[parent] = parentRow[rowOf[parent]];
      }
    }
    return pieces;
  }

  /** Marks the parent arcs that the last bound cut. After thinning they only approximate it. */
  public void markCuts(boolean[] cutAbove) {
    int[] rowOf = new int[graph.size];
    for (int v : forest.order) {
      rowOf[v] = closingRow[v];
      cutAbove[v] = false;
      if (forest.parentArc[v] != Forest.ROOT) {
        int parent = graph.head[forest.parentArc[v]];
        cutAbove[v] = childRow[rowOf[parent]] == CUT;
        rowOf[v] = cutAbove[v] ? rowOf[v] : childRow[rowOf[parent]];
        rowOf[parent] = parentRow[rowOf[parent]];
      }
    }
  }

  private long run(
      long cap,
      IntToLongFunction priceOfCut,
      LongUnaryOperator priceOfPiece,
      Thinning thinning,
      Meter meter) {
    this.cap = cap;
    this.priceOfPiece = priceOfPiece;
    this.thinning = thinning;
    used = 0;
    reserve(graph.size);
    for (int v = 0; v < graph.size; v++) {
      listStart[v] = used;
      load[used] = graph.cost[v];
      price[used] = 0;
      listEnd[v] = ++used;
    }
    long total = 0;
    for (int at = graph.size - 1; at >= 0; at--) {
      int v = forest.order[at];
      int arc = forest.parentArc[v];
      close(v, arc == Forest.ROOT ? 0 : graph.arcCost[arc]);
      if (arc == Forest.ROOT) {
        if (closingPrice == IMPOSSIBLE) {
          return IMPOSSIBLE;
        }
        total += closingPrice;
      } else if (!meter.spend(
          absorb(graph.head[arc], v, graph.arcCost[arc], priceOfCut.applyAsLong(arc)))) {
        return 0;
      }
    }
    return total;
  }

  /** Finds v's cheapest row whose piece can close, with {@code edgeCost} more load. */
  private void close(int v, long edgeCost) {
    closingPrice = IMPOSSIBLE;
    for (int row = listStart[v]; row < listEnd[v] && load[row] <= cap - edgeCost; row++) {
      long closed = price[row] + priceOfPiece.applyAsLong(load[row] + edgeCost);
      if (closed < closingPrice) {
        closingPrice = closed;
        closingRow[v] = row;
      }
    }
  }

  /** Replaces the parent's list by its combination with the child's; returns the steps taken. */
  private long absorb(int parent, int child, long edgeCost, long edgePrice) {
    merged.size = 0;
    long steps = 20;
    long cutPrice = closingPrice == IMPOSSIBLE ? IMPOSSIBLE : closingPrice + edgePrice;
    if (cutPrice != IMPOSSIBLE) {
      steps += mergeShifted(parent, edgeCost, cutPrice, CUT);
    }
    for (int row = listStart[child]; row < listEnd[child]; row++) {
      if (load[row] < edgeCost || price[row] < cutPrice) {
        steps += mergeShifted(parent, load[row], price[row], row);
      }
    }
    store(parent);
    return steps;
  }

  /** Merges the parent's rows, each raised by one option of the child, into the Pareto list. */
  private int mergeShifted(int parent, long extraLoad, long extraPrice, int option) {
    Rows old = merged;
    Rows out = spare;
    int row = listStart[parent];
    int end = listEnd[parent];
    while (end > row && load[end - 1] > cap - extraLoad) {
      end--;
    }
    out.reset(old.size + end - row);
    int steps = 4 + 2 * (old.size + end - row);
    for (int at = 0; at < old.size || row < end; ) {
      if (row == end || (at < old.size && old.load[at] <= load[row] + extraLoad)) {
        out.offer(old.load[at], old.price[at], old.parentRow[at], old.childRow[at]);
        at++;
      } else {
        out.offer(load[row] + extraLoad, price[row] + extraPrice, row, option);
        row++;
      }
    }
    merged = out;
    spare = old;
    return steps;
  }

  /** Copies the merged list to the arena, thinned to one row for each band of prices. */
  private void store(int v) {
    Rows rows = merged;
    reserve(Math.min(rows.size, maxRows + 2));
    long band = rows.size <= maxRows ? 0 : (rows.price[0] - rows.price[rows.size - 1]) / maxRows;
    listStart[v] = used;
    for (int first = 0, last; first < rows.size; first = last + 1) {
      last = first;
      while (last + 1 < rows.size && rows.price[first] - rows.price[last + 1] <= band) {
        last++;
      }
      // A real partition keeps its lightest row, lest it lose the only one that fits.
      int kept = thinning == Thinning.TO_REAL_ROWS && first == 0 ? first : last;
      load[used] = rows.load[thinning == Thinning.TO_A_BOUND ? first : kept];
      price[used] = rows.price[kept];
      parentRow[used] = rows.parentRow[kept];
      childRow[used++] = rows.childRow[kept];
      last = kept;
    }
    listEnd[v] = used;
  }

  private void reserve(int rows) {
    if (used + rows > load.length) {
      int capacity = Math.addExact(used + rows, (used + rows) / 2);
      load = Arrays.copyOf(load, capacity);
      price = Arrays.copyOf(price, capacity);
      parentRow = Arrays.copyOf(parentRow, capacity);
      childRow = Arrays.copyOf(childRow, capacity);
    }
  }

  /** A Pareto list under construction. */
  private static final class Rows {
    long[] load = new long[0];
    long[] price = new long[0];
    int[] parentRow = new int[0];
    int[] childRow = new int[0];
    int size;

    void reset(int capacity) {
      size = 0;
      if (capacity > load.length) {
        load = new long[2 * capacity];
        price = new long[2 * capacity];
        parentRow = new int[2 * capacity];
        childRow = new int[2 * capacity];
      }
    }

    /** Appends a row, offered by rising load, unless the last one dominates it. */
    void offer(long rowLoad, long rowPrice, int fromParent, int fromChild) {
      if (size > 0 && price[size - 1] <= rowPrice) {
        return;
      }
      size -= size > 0 && load[size - 1] == rowLoad ? 1 : 0;
      load[size] = rowLoad;
      price[size] = rowPrice;
      parentRow[size] = fromParent;
      childRow[size++] = fromChild;
    }
  }
}
