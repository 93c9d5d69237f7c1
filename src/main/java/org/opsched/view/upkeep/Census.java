package org.opsched.view.upkeep;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.view.choice.AtomStatistics;
import org.opsched.view.choice.Hypergraph;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Table;
import org.opsched.view.store.Store;
import org.opsched.view.value.Values;

/** Gathers statistics from the data where there is some, and otherwise from the declarations. */
final class Census {
  private static final double DEFAULT_ROWS = 1000;
  private static final double ROWS_PER_PARENT = 10;
  private static final int MAX_GENERATIONS = 3;
  private static final double FILTER_SELECTIVITY = 1.0 / 3;
  private static final int BITS_PER_ENTRY = 4;

  private final Workspace workspace;

  Census(Workspace workspace) {
    this.workspace = workspace;
  }

  AtomStatistics of(Hypergraph graph, int number, Store ownView) {
    Hypergraph.Atom atom = graph.atoms().get(number);
    Table table = atom.source().table();
    List<Integer> keys = graph.keysOf(1L << number);
    boolean derived = atom.source().parts() != null;
    double passed = rowsIn(ownView);
    double present = derived ? passed : workspace.guardOf(table).rows();
    double rows = derived ? (present > 0 ? present : DEFAULT_ROWS) : expectedRows(table, 0);
    double passing =
        present > 0
            ? Math.max(1, passed) / present
            : atom.filter().equals(Expr.Literal.TRUE) ? 1 : FILTER_SELECTIVITY;
    Map<Integer, Double> distinct = new HashMap<>();
    double combinations = 1;
    for (int column = 0; column < keys.size(); column++) {
      double values =
          present == rows
              ? countDistinct(ownView, column)
              : Math.min(rows * passing, assumeDistinct(atom, keys.get(column), rows));
      distinct.put(keys.get(column), Math.max(1, values));
      combinations *= Math.max(1, values);
    }
    double entries = present == rows ? ownView.size() : Math.min(rows * passing, combinations);
    return new AtomStatistics(
        rows, Math.max(1, entries), distinct, passing * rateOf(derived ? null : table, rows));
  }

  /** Unless some table has a rate above 0, each is taken to change in proportion to its size. */
  private double rateOf(@Nullable Table stored, double rows) {
    Map<String, Long> rates = workspace.statistics.givenUpdateRates();
    Long rate = stored == null ? null : rates.get(stored.name());
    return rate != null ? rate : rates.values().stream().anyMatch(other -> other > 0) ? 1 : rows;
  }

  private double rowsIn(Store view) {
    double rows = 0;
    for (int entry = view.next(Store.NONE); entry != Store.NONE; entry = view.next(entry)) {
      rows += workspace.words.numberOf(view.sumAt(entry, 0)).doubleValue();
    }
    return rows;
  }

  /** An empty table of unknown size is taken to be larger than those that it refers to. */
  private double expectedRows(Table table, int generation) {
    long given = workspace.statistics.givenRows().getOrDefault(table.name(), 0L);
    double known = (double) Math.max(given, workspace.guardOf(table).rows());
    if (known > 0) {
      return known;
    }
    double rows = DEFAULT_ROWS;
    for (Table.Reference reference : table.references()) {
      Table parent = workspace.guardOf(reference.table()).table();
      if (generation < MAX_GENERATIONS) {
        rows = Math.max(rows, ROWS_PER_PARENT * expectedRows(parent, generation + 1));
      }
    }
    return rows;
  }

  private double assumeDistinct(Hypergraph.Atom atom, int variable, double rows) {
    Table table = atom.source().table();
    if (atom.source().parts() != null
        || !(atom.variables().get(variable) instanceof Expr.Column column)) {
      return rows;
    }
    List<Long> given = workspace.statistics.givenDistinct().get(table.name());
    if (given != null) {
      return given.get(column.index());
    }
    return table.references().stream()
        .filter(reference -> reference.columns().contains(column.index()))
        .mapToDouble(this::valuesPerColumn)
        .min()
        .orElse(rows);
  }

  private double valuesPerColumn(Table.Reference reference) {
    double keys = expectedRows(workspace.guardOf(reference.table()).table(), 0);
    return Math.pow(keys, 1.0 / reference.columns().size());
  }

  /** Linear counting (Whang, Vander-Zanden and Taylor, 1990), in half a byte an entry. */
  private static double countDistinct(Store view, int column) {
    int bits = (int) Math.min(Integer.MAX_VALUE, (long) BITS_PER_ENTRY * view.size() + 1024);
    BitSet seen = new BitSet(bits);
    view.forEach(
        entry ->
            seen.set((int) (((Values.mix(0, view.keyAt(entry, column)) >>> 32) * bits) >>> 32)));
    return Math.min(view.size(), -bits * Math.log1p(-(double) seen.cardinality() / bits));
  }
}
