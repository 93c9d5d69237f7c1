package org.opsched.view.upkeep;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Definition;
import org.opsched.view.model.Schema;
import org.opsched.view.model.Table;
import org.opsched.view.plan.Statistics;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/** What all parts of one maintained query share: its tables, its values and its memory. */
public final class Workspace {
  final Words words = new Words();
  final List<JoinUpkeep> joins = new ArrayList<>();
  final Statistics statistics;
  final long memoryLimit;

  public final Schema schema;
  private final IdentityHashMap<Table, Readers> readers = new IdentityHashMap<>();
  private final IdentityHashMap<Table, TableGuard> guards = new IdentityHashMap<>();
  private final Map<String, TableGuard> guardsAsSpelt = new HashMap<>();
  private final QueryUpkeep query;

  public Workspace(Definition definition, Statistics given, long memoryLimit, boolean trusting) {
    schema = definition.schema();
    this.memoryLimit = memoryLimit;
    statistics = underDeclaredNames(given);
    query = new QueryUpkeep(definition.select(), this);
    schema
        .tables()
        .forEach(
            table -> guards.put(table, new TableGuard(table, readersOf(table), this, trusting)));
    schema.names().forEach((name, table) -> guardsAsSpelt.put(name, guardOf(table)));
  }

  public QueryUpkeep query() {
    return query;
  }

  Readers readersOf(Table table) {
    return readers.computeIfAbsent(table, unused -> new Readers());
  }

  private Statistics underDeclaredNames(Statistics given) {
    Statistics renamed = Statistics.standard();
    for (Map.Entry<String, Long> rows : given.givenRows().entrySet()) {
      renamed = renamed.withRows(schema.table(rows.getKey()).name(), rows.getValue());
    }
    for (Map.Entry<String, Long> rate : given.givenUpdateRates().entrySet()) {
      renamed = renamed.withUpdateRate(schema.table(rate.getKey()).name(), rate.getValue());
    }
    for (Map.Entry<String, List<Long>> counts : given.givenDistinct().entrySet()) {
      Table table = schema.table(counts.getKey());
      if (counts.getValue().size() != table.columns().size()) {
        throw new InvalidInputException(
            table.name()
                + " needs one distinct count for each column, but got "
                + counts.getValue());
      }
      long[] distinct = counts.getValue().stream().mapToLong(Long::longValue).toArray();
      renamed = renamed.withDistinct(table.name(), distinct);
    }
    return renamed;
  }

  /** Returns a table's guard, or throws {@link InvalidInputException}. */
  public TableGuard guardOf(String table) {
    TableGuard guard = guardsAsSpelt.get(table);
    return guard != null ? guard : guardOf(schema.table(table));
  }

  public TableGuard guardOf(Table table) {
    return Objects.requireNonNull(guards.get(table));
  }

  public List<JoinUpkeep> joins() {
    return joins;
  }

  /** Frees the values that are no longer stored. Call it between changes. */
  public void sweep() {
    words.sweep();
  }

  public long storedEntries() {
    return joins.stream().flatMap(JoinUpkeep::stores).mapToLong(Store::size).sum();
  }

  /** Returns the size of all views, indexes, keys and values. */
  public long bytes() {
    Stream<Store> keys = guards.values().stream().flatMap(guard -> guard.stores().stream());
    Stream<Store> views = joins.stream().flatMap(JoinUpkeep::stores);
    return words.bytes() + Stream.concat(keys, views).mapToLong(Store::bytes).sum();
  }
}
