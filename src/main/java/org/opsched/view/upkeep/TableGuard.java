package org.opsched.view.upkeep;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Table;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/** The way by which a table's changes reach the views, and at which wrong ones are refused. */
public final class TableGuard {
  private final Table table;
  private final Words words;
  private final Readers readers;
  private final Set<Integer> needed = new TreeSet<>();
  private final RowReader reader;

  /** Null if rows are trusted. */
  private final @Nullable TableRows rows;

  private final boolean neverChanges;
  private long count;

  TableGuard(Table table, Readers readers, Workspace workspace, boolean trusting) {
    this.table = table;
    this.readers = readers;
    words = workspace.words;
    readers.uses().forEach(use -> use.reader().columns().forEach(needed::add));
    if (!trusting) {
      table.keys().forEach(needed::addAll);
    }
    reader = new RowReader(table, workspace.schema.zone(), needed, trusting);
    rows = trusting ? null : new TableRows(table, needed, words);
    neverChanges = Objects.equals(workspace.statistics.givenUpdateRates().get(table.name()), 0L);
  }

  public Table table() {
    return table;
  }

  /** Returns whether the query reads the table. */
  public boolean isRead() {
    return !readers.uses().isEmpty();
  }

  /** Returns whether the view needs a column that can be NaN as well as NULL. */
  public boolean tellsNanFromNull(String name) {
    return needed.stream()
        .map(table.columns()::get)
        .filter(column -> column.name().equals(name) && column.nullable())
        .map(column -> column.type().kind())
        .anyMatch(kind -> kind.isNumber() && !kind.isWhole());
  }

  long rows() {
    return count;
  }

  Readers readers() {
    return readers;
  }

  /** Returns a whole row as it would be stored, or throws an exception that names the fault. */
  public Row admit(List<? extends @Nullable Object> values) {
    @Nullable Object[] row = reader.read(values);
    if (rows != null) {
      rows.prefetch(row);
    }
    return new Row(row, reader.fingerprintOf(row));
  }

  /** Returns the row that some named values make of an earlier one, or of none. */
  public Row admit(@Nullable Row before, Map<String, ? extends @Nullable Object> values) {
    @Nullable Object[] row =
        before == null ? new Object[table.columns().size()] : before.values().clone();
    BitSet given = reader.readInto(row, values);
    if (before == null) {
      require(reader.neededBut(given), "a new row of " + table.name() + " lacks %s");
    }
    long known = reader.fingerprintedAmong(given);
    if (known == reader.fingerprinted() || rows == null || !rows.isKeyed()) {
      return new Row(row, reader.fingerprintOf(row));
    }
    return new Row(row, known == 0 && before != null ? before.fingerprint() : Row.UNKNOWN);
  }

  /** Returns the row that a key names. Without a stored key, the values must be the whole row. */
  public Row named(Map<String, ? extends @Nullable Object> key) {
    @Nullable Object[] row = new Object[table.columns().size()];
    BitSet given = reader.readInto(row, key);
    String lack = "the old row of " + table.name() + " lacks %s; ";
    if (rows == null || !rows.isKeyed()) {
      require(
          reader.neededBut(given),
          lack
              + (rows == null
                  ? "trusted rows are not kept, so do not trust them"
                  : "declare a primary key on the table itself, without generated columns")
              + ", or give whole rows, as under REPLICA IDENTITY FULL");
      return new Row(row, reader.fingerprintOf(row));
    }
    require(
        rows.identity().stream().filter(place -> !given.get(place)).toList(),
        lack + "that is its key");
    Row stored = rows.withKeyOf(row);
    // Any further values go into the row, whose deletion fails if they differ.
    given.stream().forEach(place -> stored.values()[place] = row[place]);
    return stored;
  }

  private void require(List<Integer> missing, String message) {
    if (!missing.isEmpty()) {
      throw new InvalidInputException(message.replace("%s", table.namesOf(missing)));
    }
  }

  public List<Row> all() {
    if (rows == null) {
      throw new InvalidInputException(
          "trusted rows are not kept, so " + table.name() + " cannot be truncated");
    }
    return rows.all();
  }

  public void requireChangeable() {
    if (neverChanges) {
      throw new InvalidInputException(
          table.name() + " has the update rate 0, so it can be loaded but not changed");
    }
  }

  /** Applies a change to the table and the views, or throws and applies nothing. */
  public void change(Row row, boolean insertion) {
    if (insertion) {
      if (rows != null) {
        rows.insert(row);
      }
      readers.change(row.values(), Words.ONE);
    } else if (rows != null) {
      rows.delete(row);
      readers.change(row.values(), Words.MINUS_ONE);
    } else if (!readers.deleteIfHeld(row.values())) {
      throw new InvalidInputException(
          table.name() + " has no such row to delete; give the whole row");
    }
    count = Math.max(0, count + (insertion ? 1 : -1));
  }

  /** Returns a place for the rows of a load, or null if rows are not kept. */
  @Nullable TableRows newRows() {
    return rows == null ? null : new TableRows(table, needed, words);
  }

  void requireFreeKeys(Row row) {
    if (rows != null && count > 0) {
      rows.requireFreeKeys(row);
    }
  }

  void addAll(@Nullable TableRows newRows, long newCount) {
    if (rows != null && newRows != null) {
      rows.addAll(newRows);
    }
    count += newCount;
  }

  List<Store> stores() {
    return rows == null ? List.of() : rows.stores();
  }
}
