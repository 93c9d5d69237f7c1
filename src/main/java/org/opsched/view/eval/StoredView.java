package org.opsched.view.eval;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.opsched.view.query.Comparison;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Term;
import org.opsched.view.query.Value;
import org.opsched.view.query.Variable;

/** A map from tuples to non-zero numbers, with a variable for each column. */
record StoredView(List<Variable> columns, Map<List<Constant>, BigDecimal> rows) {
  static void addTo(Map<List<Constant>, BigDecimal> rows, List<Constant> key, BigDecimal amount) {
    if (amount.signum() != 0) {
      rows.merge(
          key,
          amount,
          (old, added) -> {
            BigDecimal sum = old.add(added);
            return sum.signum() == 0 ? null : sum;
          });
    }
  }

  static List<Constant> project(List<Constant> row, int[] places) {
    List<Constant> projected = new ArrayList<>(places.length);
    for (int place : places) {
      projected.add(row.get(place));
    }
    return projected;
  }

  static int[] placesOf(List<Variable> wanted, List<Variable> columns) {
    return wanted.stream().mapToInt(columns::indexOf).toArray();
  }

  /** Multiplies comparisons and values that hold no variable. */
  static BigDecimal constantProduct(List<Term> terms) {
    return product(terms, List.of(), List.of());
  }

  /** Multiplies comparisons and values at one row. */
  static BigDecimal product(List<Term> terms, List<Variable> columns, List<Constant> row) {
    BigDecimal product = BigDecimal.ONE;
    for (Term term : terms) {
      if (term instanceof Comparison test) {
        int order =
            valueOf(test.left(), columns, row).compareTo(valueOf(test.right(), columns, row));
        if (!test.operator().holds(order)) {
          return BigDecimal.ZERO;
        }
      } else {
        product = product.multiply(valueOf((Value) term, columns, row).number());
      }
    }
    return product;
  }

  private static Constant valueOf(Value value, List<Variable> columns, List<Constant> row) {
    return value instanceof Constant constant ? constant : row.get(columns.indexOf(value));
  }
}
