package org.opsched.view.eval;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.view.model.ProductTypes;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Partition;
import org.opsched.view.query.Query;
import org.opsched.view.query.Relation;
import org.opsched.view.query.Variable;

/**
 * A query's result, held as a product of one table for each component. Immutable. Iterating
 * multiplies the rows out one at a time, sorted by the first component, then by the second, and so
 * on. Groups of value 0 are left out.
 */
public final class QueryResult implements Iterable<QueryResult.Row> {
  /**
   * One group of a result.
   *
   * @param group a value for each column
   * @param value the exact sum, with no trailing zeros after the point
   */
  public record Row(List<Constant> group, BigDecimal value) {
    /** Copies the list. */
    public Row {
      group = List.copyOf(group);
    }
  }

  /** A component's rows in order, and where its columns go in the result. */
  @SuppressWarnings("ArrayRecordComponent") // never compared or handed out
  private record Factor(int[] places, List<Row> rows) {}

  private static final Comparator<Row> BY_GROUP =
      (first, second) -> {
        int order = 0;
        for (int column = 0; order == 0 && column < first.group().size(); column++) {
          order = first.group().get(column).compareTo(second.group().get(column));
        }
        return order;
      };

  private final List<Variable> columns;
  private final BigDecimal scale;
  private final List<Factor> factors = new ArrayList<>();

  QueryResult(List<Variable> columns, BigDecimal scale, List<StoredView> tables) {
    this.columns = columns;
    this.scale = scale;
    Map<Variable, Integer> placeOf = new HashMap<>();
    columns.forEach(column -> placeOf.put(column, placeOf.size()));
    for (StoredView table : tables) {
      int[] places =
          table.columns().stream()
              .mapToInt(column -> Objects.requireNonNull(placeOf.get(column)))
              .sorted()
              .toArray();
      int[] order =
          StoredView.placesOf(
              Arrays.stream(places).mapToObj(columns::get).toList(), table.columns());
      factors.add(
          new Factor(
              places,
              table.rows().entrySet().stream()
                  .map(row -> new Row(StoredView.project(row.getKey(), order), row.getValue()))
                  .sorted(BY_GROUP)
                  .toList()));
    }
    factors.sort(
        Comparator.comparingInt(factor -> Arrays.stream(factor.places()).min().orElse(-1)));
  }

  /**
   * Evaluates a query once, component by component, and never forms their cross product.
   *
   * @param relations the tuples of each relation, as numbers and strings; a repeat counts again
   * @throws InvalidInputException if a relation is missing, a tuple has the wrong arity or type, or
   *     the query has bound variables
   */
  public static QueryResult evaluate(
      Query query, Map<String, ? extends Iterable<? extends List<?>>> relations) {
    if (!query.bound().isEmpty()) {
      throw new InvalidInputException("the bound variables " + query.bound() + " have no values");
    }
    ProductTypes schema = new ProductTypes(query);
    Map<String, List<List<Constant>>> tuples = new HashMap<>();
    for (Relation relation : query.relations()) {
      Iterable<? extends List<?>> given = relations.get(relation.name());
      if (given == null) {
        throw new InvalidInputException(
            "no tuples are given for " + relation.name() + "; pass an empty list if it has none");
      }
      List<List<Constant>> checked = new ArrayList<>();
      for (List<?> values : given) {
        List<Constant> tuple = ProductTypes.constants(relation.name(), values);
        schema.admit(relation.name(), tuple);
        checked.add(tuple);
      }
      tuples.put(relation.name(), checked);
    }
    Partition partition = query.partition();
    Set<Variable> grouped = new HashSet<>(query.groupBy());
    return new QueryResult(
        query.groupBy(),
        StoredView.constantProduct(partition.factors()),
        partition.components().stream()
            .map(terms -> Elimination.sum(terms, grouped, tuples))
            .toList());
  }

  /** Returns the variables that the query groups by. */
  public List<Variable> columns() {
    return columns;
  }

  /** Counts the rows without enumerating them. */
  public BigInteger rowCount() {
    return factors.stream()
        .map(factor -> BigInteger.valueOf(factor.rows().size()))
        .reduce(scale.signum() == 0 ? BigInteger.ZERO : BigInteger.ONE, BigInteger::multiply);
  }

  /** Adds up the values of all rows without enumerating them. */
  public BigDecimal total() {
    return plain(
        factors.stream()
            .map(
                factor ->
                    factor.rows().stream().map(Row::value).reduce(BigDecimal.ZERO, BigDecimal::add))
            .reduce(scale, BigDecimal::multiply));
  }

  /** Returns the value of one group, or 0. */
  public BigDecimal valueAt(Object... group) {
    List<Constant> values = groupOf(columns, group);
    BigDecimal product = scale;
    for (Factor factor : factors) {
      Row wanted = new Row(StoredView.project(values, factor.places()), BigDecimal.ZERO);
      int found = Collections.binarySearch(factor.rows(), wanted, BY_GROUP);
      product = product.multiply(found < 0 ? BigDecimal.ZERO : factor.rows().get(found).value());
    }
    return plain(product);
  }

  static List<Constant> groupOf(List<Variable> columns, Object[] group) {
    if (group.length != columns.size()) {
      throw new InvalidInputException(
          "the result has the columns " + columns + ", but the group is " + Arrays.toString(group));
    }
    return ProductTypes.constants("the group", Arrays.asList(group));
  }

  /** Gives each number one scale, so that equal numbers are {@code equals}. */
  static BigDecimal plain(BigDecimal number) {
    if (number.scale() == 0) {
      return number;
    }
    BigDecimal stripped = number.stripTrailingZeros();
    return stripped.scale() < 0 ? stripped.setScale(0) : stripped;
  }

  @Override
  public Iterator<Row> iterator() {
    return new Iterator<>() {
      private final int[] positions = new int[factors.size()];
      private boolean more = rowCount().signum() > 0;

      @Override
      public boolean hasNext() {
        return more;
      }

      @Override
      public Row next() {
        if (!more) {
          throw new NoSuchElementException();
        }
        Row row = rowAt(positions);
        int factor = positions.length - 1;
        while (factor >= 0 && ++positions[factor] == factors.get(factor).rows().size()) {
          positions[factor--] = 0;
        }
        more = factor >= 0;
        return row;
      }
    };
  }

  private Row rowAt(int[] positions) {
    Constant[] group = new Constant[columns.size()];
    BigDecimal value = scale;
    for (int index = 0; index < positions.length; index++) {
      Factor factor = factors.get(index);
      Row part = factor.rows().get(positions[index]);
      for (int column = 0; column < factor.places().length; column++) {
        group[factor.places()[column]] = part.group().get(column);
      }
      value = value.multiply(part.value());
    }
    return new Row(List.of(group), plain(value));
  }

  @Override
  public String toString() {
    return rowCount() + " rows of " + columns;
  }
}
