package org.opsched.view.upkeep;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.choice.Hypergraph;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/** Turns a table's row into the change that it makes to one atom's own view. */
final class AtomReader {
  final long[] key;
  final long[] amounts;

  private final Words words;
  private final Expr filter;
  private final Expr[] keyValues;
  private final Expr[][] factorsOfSum;

  /** Whether each sum counts rows. */
  private final boolean[] counts;

  AtomReader(Hypergraph graph, int number, Words words) {
    Hypergraph.Atom atom = graph.atoms().get(number);
    this.words = words;

    filter = atom.filter();
    keyValues =
        graph.keysOf(1L << number).stream()
            .map(variable -> Objects.requireNonNull(atom.variables().get(variable)))
            .toArray(Expr[]::new);
    List<List<Integer>> sums = graph.sumsOf(1L << number);
    factorsOfSum =
        sums.stream()
            .map(sum -> sum.stream().map(at -> graph.terms().get(at).expr()).toArray(Expr[]::new))
            .toArray(Expr[][]::new);
    key = new long[keyValues.length];
    amounts = new long[sums.size()];
    counts = new boolean[sums.size()];
    for (int sum = 0; sum < counts.length; sum++) {
      counts[sum] = Stream.of(factorsOfSum[sum]).allMatch(AtomReader::isZeroOrOne);
    }
  }

  /** Returns the places in the row that {@link #read} looks at. */
  IntStream columns() {
    return Stream.concat(Stream.of(new Expr[] {filter}, keyValues), Stream.of(factorsOfSum))
        .flatMap(Stream::of)
        .flatMap(Expr::columns)
        .mapToInt(Expr.Column::index);
  }

  /**
   * Returns whether an own view could hold the row that was last read for a deletion. If so, every
   * count in the entry stays between 0 and its rows, and so no count in any view falls below 0.
   */
  boolean isIn(Store ownView) {
    int entry = ownView.find(key);
    if (entry == Store.NONE) {
      return false;
    }
    long rows = words.add(ownView.sumAt(entry, 0), amounts[0]);
    for (int sum = 1; sum < amounts.length; sum++) {
      if (rows == Words.ZERO || counts[sum]) {
        long rest = words.add(ownView.sumAt(entry, sum), amounts[sum]);
        if (words.compare(rest, Words.ZERO) < 0 || words.compare(rest, rows) > 0) {
          return false;
        }
      }
    }
    return true;
  }

  private static boolean isZeroOrOne(Expr factor) {
    return factor instanceof Expr.Call call
        && (call.operation() == Operation.NOT || call.operation() == Operation.IS_TRUE);
  }

  Store newStore() {
    return new Store(key.length, amounts.length, words);
  }

  /** Fills {@link #key} and {@link #amounts}, unless the row fails the atom's filter. */
  boolean read(@Nullable Object[] row, long copies) {
    if (!filter.holds(row)) {
      return false;
    }
    for (int place = 0; place < key.length; place++) {
      Expr value = keyValues[place];
      key[place] =
          words.of(value instanceof Expr.Column column ? row[column.index()] : value.evaluate(row));
    }
    for (int sum = 0; sum < amounts.length; sum++) {
      amounts[sum] = copies;
      for (Expr factor : factorsOfSum[sum]) {
        amounts[sum] = words.multiply(amounts[sum], words.ofFactor(factor.evaluate(row)));
      }
    }
    return true;
  }
}
