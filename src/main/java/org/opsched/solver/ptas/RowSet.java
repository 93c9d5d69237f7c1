package org.opsched.solver.ptas;

import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Sorting;
import org.opsched.work.Meter;

/**
 * Collects the rows of one state, and trims them. For every row added, the result has one that is
 * no greater in cut, open loads and counts.
 *
 * <p>Trimming (Ibarra and Kim, 1975) merges rows with equal counts whose open loads lie in the same
 * cells of a fixed grid. A fixed grid cannot drift, as a chain of close pairs can.
 */
final class RowSet {
  /** A row is compared with this many rows of other counts; all pairs would cost too much. */
  private static final int RIVALS = 24;

  private static final LongBuffer NO_LOADS = LongBuffer.allocate(0);

  private final ErrorBudget budget;
  private final boolean prunes;
  private final Counters counters;
  private final Meter meter;

  /** Rows are rivals if their counts are equal and, without pruning, their loads too. */
  private final Map<Key, List<Row>> rivals = new LinkedHashMap<>();

  private long bytes;

  private record Key(ClassCounts closed, LongBuffer loads) {}

  RowSet(ErrorBudget budget, boolean prunes, Counters counters, Meter meter) {
    this.budget = budget;
    this.prunes = prunes;
    this.counters = counters;
    this.meter = meter;
  }

  long bytes() {
    return bytes;
  }

  void add(Row row) {
    List<Row> rows =
        rivals.computeIfAbsent(
            new Key(row.closed, prunes ? NO_LOADS : LongBuffer.wrap(row.open)),
            key -> new ArrayList<>(2));
    int before = rows.size();
    meter.spend(40 + 2L * row.closed.sizes.length + 3L * before);
    if (rows.stream().noneMatch(other -> other.isLighterThan(row))) {
      rows.removeIf(row::isLighterThan);
      rows.add(row);
    }
    bytes += (rows.size() - before) * row.bytes();
    counters.rowsPruned += prunes ? before + 1 - rows.size() : 0;
  }

  /** Returns the rows by rising cut, not yet trimmed; null if the meter ends. */
  @Nullable List<Row> toList() {
    List<Row> all = new ArrayList<>();
    rivals.values().forEach(all::addAll);
    long[] keys = new long[all.size()];
    Arrays.setAll(keys, at -> -all.get(at).cut);
    List<Row> kept = new ArrayList<>();
    for (int at : Sorting.descending(keys)) {
      if (!meter.spend(40 + 3L * Math.min(RIVALS, kept.size()))) {
        return null;
      }
      if (!prunes || !isDominated(all.get(at), kept)) {
        kept.add(all.get(at));
      }
    }
    counters.rowsPruned += all.size() - kept.size();
    return kept;
  }

  /** Keeps the order by cut, as the first row of a cell has the least. */
  List<Row> trimmed(List<Row> rows) {
    if (rows.size() < 2 || !budget.hasGrid()) {
      return rows;
    }
    Map<Key, Row> byCell = new LinkedHashMap<>();
    for (Row row : rows) {
      byCell.merge(
          new Key(
              row.closed, LongBuffer.wrap(Arrays.stream(row.open).map(budget::cellOf).toArray())),
          row,
          Row::minimum);
    }
    meter.spend(20L * rows.size());
    counters.rowsTrimmed += rows.size() - byCell.size();
    return new ArrayList<>(byCell.values());
  }

  private static boolean isDominated(Row row, List<Row> cheaper) {
    for (int at = 0; at < Math.min(RIVALS, cheaper.size()); at++) {
      if (cheaper.get(at).isLighterThan(row) && cheaper.get(at).closed.isAtMost(row.closed)) {
        return true;
      }
    }
    return false;
  }
}
