package org.opsched.view.upkeep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Table;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;
import org.opsched.view.value.Values;

/**
 * Holds of each row its keys, the columns that the query reads and a fingerprint of the rest. It
 * refuses a row that breaks a key, and the deletion of a row that is not there. A valid change is
 * never refused, and a wrong deletion passes only if it is wrong in nothing that the query reads.
 */
final class TableRows {
  /** The values of some columns, as the key of a store. */
  private final class Index {
    final List<Integer> columns;
    final int[] places;
    final long[] key;
    final Store store;
    boolean hasNull;

    Index(List<Integer> columns, int spareKeys, int sums) {
      this.columns = columns;
      places = columns.stream().mapToInt(Integer::intValue).toArray();
      key = new long[places.length + spareKeys];
      store = new Store(key.length, sums, words);
    }

    void read(@Nullable Object[] row) {
      hasNull = false;
      for (int place = 0; place < places.length; place++) {
        key[place] = words.of(row[places[place]]);
        hasNull |= key[place] == Words.NULL;
      }
    }
  }

  private final Table table;
  private final Words words;
  private final boolean keyed;

  /**
   * With a key that tells all rows apart, it maps that to the fingerprint and the other needed
   * columns. Otherwise it counts the rows of each set of needed columns and fingerprint.
   */
  private final Index rows;

  private final int[] others;
  private final Index[] furtherKeys;
  private final long[] entry;
  private final long[] one = new long[1];

  TableRows(Table table, Set<Integer> needed, Words words) {
    this.table = table;
    this.words = words;
    Optional<List<Integer>> identity = table.keys().stream().filter(table::identifies).findFirst();
    List<Integer> columns = identity.orElse(List.copyOf(needed));
    keyed = identity.isPresent();
    others =
        needed.stream()
            .filter(place -> !columns.contains(place))
            .mapToInt(place -> place)
            .toArray();
    entry = new long[1 + others.length];
    rows = new Index(columns, keyed ? 0 : 1, entry.length);
    furtherKeys =
        table.keys().stream()
            .filter(key -> !(keyed && key.equals(columns)))
            .map(key -> new Index(key, 0, 1))
            .toArray(Index[]::new);
  }

  boolean isKeyed() {
    return keyed;
  }

  /** Returns the columns that a change must give to name a row. */
  List<Integer> identity() {
    return rows.columns;
  }

  /** Starts to fetch a row's place, which then arrives while the rest of the row is read. */
  void prefetch(@Nullable Object[] key) {
    if (keyed) {
      rows.read(key);
      rows.store.prefetch(rows.key);
    }
  }

  private int find(Row row) {
    rows.read(row.values());
    if (!keyed) {
      rows.key[rows.places.length] = row.fingerprint();
    }
    return rows.store.find(rows.key);
  }

  /** Returns the stored row that has the same key. */
  Row withKeyOf(@Nullable Object[] values) {
    int found = find(new Row(values, Row.UNKNOWN));
    if (found == Store.NONE) {
      throw new InvalidInputException(
          table.name() + " has no row with the key " + keyOf(rows, values));
    }
    return rowAt(found);
  }

  private Row rowAt(int found) {
    @Nullable Object[] values = new Object[table.columns().size()];
    for (int place = 0; place < rows.places.length; place++) {
      values[rows.places[place]] = words.valueOf(rows.store.keyAt(found, place));
    }
    for (int place = 0; place < others.length; place++) {
      values[others[place]] = words.valueOf(rows.store.sumAt(found, place + 1));
    }
    return new Row(
        values, keyed ? rows.store.sumAt(found, 0) : rows.store.keyAt(found, rows.places.length));
  }

  List<Row> all() {
    List<Row> all = new ArrayList<>();
    rows.store.forEach(
        found -> {
          int copies = keyed ? 1 : words.numberOf(rows.store.sumAt(found, 0)).intValueExact();
          all.addAll(Collections.nCopies(copies, rowAt(found)));
        });
    return all;
  }

  /** Throws if a row could not be inserted. */
  void requireFreeKeys(Row row) {
    if (find(row) != Store.NONE && keyed) {
      throw taken(rows, row);
    }
    for (Index index : furtherKeys) {
      index.read(row.values());
      if (index.store.find(index.key) != Store.NONE) {
        throw taken(index, row);
      }
    }
  }

  private InvalidInputException taken(Index index, Row row) {
    return new InvalidInputException(
        table.name() + " already has a row with the key " + keyOf(index, row.values()));
  }

  private String keyOf(Index index, @Nullable Object[] values) {
    return index.columns.stream()
        .map(place -> Values.literal(values[place]))
        .collect(Collectors.joining(", ", "(" + table.namesOf(index.columns) + ") = (", ")"));
  }

  /** Adds a row, or throws and adds nothing. */
  void insert(Row row) {
    readOthers(row);
    requireFreeKeys(row);
    record(keyed ? row.fingerprint() : Words.ONE, Words.ONE);
  }

  /** Takes a row away, or throws and takes nothing. */
  void delete(Row row) {
    readOthers(row);
    int found = find(row);
    if (found == Store.NONE) {
      throw new InvalidInputException(
          table.name()
              + (keyed
                  ? " has no row with this key (" + table.namesOf(rows.columns) + ") to delete"
                  : " has no such row to delete"));
    }
    long stored = rows.store.sumAt(found, 0);
    boolean same = !keyed || stored == row.fingerprint() || stored == Row.UNKNOWN;
    for (int place = 0; place < others.length; place++) {
      same &= rows.store.sumAt(found, place + 1) == entry[place + 1];
    }
    if (!same) {
      throw new InvalidInputException(
          String.format(
              "the row of %s with this key (%s) has other values; give the whole row, or the key alone by name",
              table.name(), table.namesOf(rows.columns)));
    }
    for (Index index : furtherKeys) {
      index.read(row.values());
    }
    record(keyed ? -stored : Words.MINUS_ONE, Words.MINUS_ONE);
  }

  private void readOthers(Row row) {
    for (int place = 0; place < others.length; place++) {
      entry[place + 1] = words.of(row.values()[others[place]]);
    }
  }

  private void record(long first, long copies) {
    entry[0] = first;
    rows.store.add(rows.key, entry);
    one[0] = copies;
    for (Index index : furtherKeys) {
      if (!index.hasNull) {
        index.store.add(index.key, one);
      }
    }
  }

  /** Takes over the rows of another, whose keys are known to be free here. */
  void addAll(TableRows other) {
    for (int store = 0; store < stores().size(); store++) {
      stores().get(store).takeAll(other.stores().get(store));
    }
  }

  List<Store> stores() {
    return Stream.concat(Stream.of(rows), Stream.of(furtherKeys))
        .map(index -> index.store)
        .toList();
  }
}
