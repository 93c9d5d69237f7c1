package org.opsched.solver.ptas;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.solver.pieces.Move;
import org.opsched.solver.pieces.Step;
import org.opsched.work.Meter;

/**
 * Fills the tables of a recurrence, from the leaves up.
 *
 * <p>Invariant: if a schedule has response time at most T, each table has a row that is no greater
 * than that schedule's restriction in cut, open loads and counts. Moves are monotone sums, {@link
 * RowSet} keeps minima, and a row is pruned only if no such schedule could extend it: a load passes
 * T, the closed pieces cannot fit, or the cut must come to more than W.
 */
final class Tables {
  /** The beam that keeps every row. Any narrower one gives up the invariant. */
  static final int COMPLETE = Integer.MAX_VALUE;

  private static final long BYTES_PER_TRACE = 24;
  private static final List<List<Row>> NOTHING = List.of(List.of(Row.EMPTY));

  private final Workspace workspace;
  private final @Nullable LeastCuts rest;
  private final ErrorBudget budget;
  private final int beam;
  private final Meter meter;
  private final Counters counters;

  /** The rows by step and state, until the next step has used them. */
  private final List<List<List<Row>>> tables = new ArrayList<>();

  private long freeBytes;
  private boolean complete = true;

  /**
   * {@code rest} has made both its passes, with the budget's T and at least its W; null turns
   * pruning off.
   */
  Tables(Workspace workspace, @Nullable LeastCuts rest, ErrorBudget budget, int beam) {
    this.workspace = workspace;
    this.rest = rest;
    this.budget = budget;
    this.beam = beam;
    meter = workspace.meter();
    counters = workspace.counters();
    freeBytes = workspace.freeBytes() - (rest == null ? 0 : rest.bytes());
  }

  /** Returns whether the beam has dropped no row. */
  boolean isComplete() {
    return complete;
  }

  /**
   * Returns the rows of the last table that cut at most W, by rising cut; null if the meter or the
   * memory ends.
   */
  @Nullable List<Row> fill() {
    for (Step step : workspace.programme().steps()) {
      List<List<Row>> table = fill(step, take(step.left), take(step.right));
      if (table == null) {
        return null;
      }
      tables.add(table);
    }
    return tables.get(tables.size() - 1).get(0).stream()
        .filter(row -> row.cut <= budget.allowance)
        .toList();
  }

  private List<List<Row>> take(int step) {
    return step == Step.NONE ? NOTHING : tables.set(step, List.of());
  }

  private @Nullable List<List<Row>> fill(Step step, List<List<Row>> left, List<List<Row>> right) {
    List<List<Row>> table = new ArrayList<>(step.openPieces.length);
    int next = 0;
    long untrimmed = 0;
    for (int state = 0; state < step.openPieces.length; state++) {
      RowSet rows = new RowSet(budget, rest != null, counters, meter);
      for (; next < step.moves.size() && step.moves.get(next).state == state; next++) {
        Move move = step.moves.get(next);
        List<Row> partners = right.get(step.isJoin() ? state : 0);
        for (Row row : left.get(move.leftState)) {
          combine(move, step.openPieces[state], row, partners, rows);
          counters.outOfMemory |= rows.bytes() > freeBytes;
          if (counters.outOfMemory || !meter.spend(5)) {
            return null;
          }
        }
      }
      List<Row> sorted = meter.spend(20) ? rows.toList() : null;
      if (sorted == null) {
        return null;
      }
      untrimmed += sorted.size();
      table.add(workspace.options().trimming() ? rows.trimmed(sorted) : sorted);
      freeBytes -= bytesOf(table.get(state));
    }
    long size = narrow(table);
    workspace.watcher().filled(tables.size(), untrimmed, table);
    counters.rows += size;
    counters.largestTable = Math.max(counters.largestTable, size);
    freeBytes -= BYTES_PER_TRACE * size;
    freeBytes += step.left == Step.NONE ? 0 : left.stream().mapToLong(Tables::bytesOf).sum();
    freeBytes += step.isJoin() ? right.stream().mapToLong(Tables::bytesOf).sum() : 0;
    return table;
  }

  /** Applies a move to one row and each of its partners, which come by rising cut. */
  private void combine(Move move, int openPieces, Row left, List<Row> partners, RowSet result) {
    int step = tables.size();
    long maxCut = rest == null ? Long.MAX_VALUE : budget.allowance - rest.outside(step, move.state);
    long[] slots = new long[move.added.length];
    for (Row right : partners) {
      long cut = left.cut + right.cut + move.cut;
      if (cut > maxCut || result.bytes() > freeBytes || !meter.spend(8)) {
        return;
      }
      System.arraycopy(move.added, 0, slots, 0, slots.length);
      for (int piece = 0; piece < left.open.length; piece++) {
        slots[move.leftSlots[piece]] += left.open[piece];
      }
      for (int piece = 0; piece < right.open.length; piece++) {
        slots[piece] += right.open[piece];
      }
      boolean closes = slots.length > openPieces;
      // The rest of the graph cannot complete an open piece that has passed T.
      long outside = rest == null ? 0 : rest.outside(step, move.state, slots);
      if (rest == null
          ? Arrays.stream(slots).anyMatch(load -> load > budget.target)
          : outside > budget.allowance - cut || (closes && slots[openPieces] > budget.target)) {
        counters.rowsPruned += rest == null ? 0 : 1;
        continue;
      }
      ClassCounts closed = left.closed.plus(right.closed);
      closed = closes ? closed.plus(ClassCounts.of(slots[openPieces], budget)) : closed;
      if (rest == null || closed.mayFit(budget)) {
        Row.Trace trace = new Row.Trace(move, left.trace, right.trace);
        result.add(new Row(Arrays.copyOf(slots, openPieces), closed, cut, cut + outside, trace));
      } else {
        counters.rowsPruned++;
      }
    }
  }

  /** Keeps as many rows as the beam allows, those of least final cut, and returns their number. */
  private long narrow(List<List<Row>> table) {
    long size = 0;
    for (List<Row> rows : table) {
      size += rows.size();
    }
    if (size <= beam) {
      return size;
    }
    complete = false;
    Set<Row> best =
        table.stream()
            .flatMap(List::stream)
            .sorted(Comparator.comparingLong(row -> row.finalCut))
            .limit(beam)
            .collect(Collectors.toSet());
    for (List<Row> rows : table) {
      freeBytes += bytesOf(rows);
      rows.removeIf(row -> !best.contains(row));
      freeBytes -= bytesOf(rows);
    }
    meter.spend(60 * size);
    return beam;
  }

  private static long bytesOf(List<Row> rows) {
    long total = 0;
    for (Row row : rows) {
      total += row.bytes();
    }
    return total;
  }
}
