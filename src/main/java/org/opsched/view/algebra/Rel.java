package org.opsched.view.algebra;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Select;
import org.opsched.view.model.Table;

/**
 * A bag of rows that give values to variables. A variable is the index of an {@link Expr.Column}.
 * Any operator may read variables of the rows around it, which makes it correlated.
 */
public sealed interface Rel {
  /** Returns this with further variables. */
  default Rel extend(Map<Integer, Expr> definitions) {
    if (this instanceof Group group) {
      Map<Integer, Expr> outputs = new LinkedHashMap<>(group.outputs);
      definitions.forEach((variable, value) -> outputs.put(variable, group.inside(value)));
      return new Group(group.input, group.keys, group.aggregates, group.copies, outputs);
    }
    return new Extend(this, definitions);
  }

  /** One row with no variables. */
  record Unit() implements Rel {}

  /** A stored table, with a variable for each column. */
  record Scan(Table table, List<Integer> variables) implements Rel {}

  /** For each row on the left, the rows on the right, which may read the left's variables. */
  record Join(Rel left, Rel right) implements Rel {}

  /** The rows for which a condition is true. */
  record Filter(Rel input, Expr condition) implements Rel {}

  /** The same rows with further variables. */
  record Extend(Rel input, Map<Integer, Expr> definitions) implements Rel {}

  /** The same rows or, if there are none, one row of nulls. */
  record Padded(Rel input) implements Rel {}

  /** The rows of all inputs, each of which sets the variables. */
  record Union(List<Rel> inputs, List<Integer> variables) implements Rel {}

  /**
   * The groups of some rows. With no keys, there is one group even of no rows.
   *
   * @param copies how often a group is given, as in {@link Select#copies}
   * @param outputs the variables that a group sets; these and {@code copies} read the keys and
   *     aggregates
   */
  record Group(
      Rel input,
      Map<Integer, Expr> keys,
      Map<Integer, Select.Aggregate> aggregates,
      Expr copies,
      Map<Integer, Expr> outputs)
      implements Rel {

    /** Returns groups that set the variables of their keys and aggregates. */
    public static Group of(
        Rel input,
        Map<Integer, Expr> keys,
        Map<Integer, Select.Aggregate> aggregates,
        Expr copies) {
      Map<Integer, Expr> outputs = new LinkedHashMap<>();
      keys.forEach(
          (variable, key) ->
              outputs.put(variable, new Expr.Column(variable, key.toString(), true)));
      aggregates.forEach(
          (variable, aggregate) ->
              outputs.put(variable, new Expr.Column(variable, aggregate.function().name(), true)));
      return new Group(input, keys, aggregates, copies, outputs);
    }

    private Expr inside(Expr overOutputs) {
      return overOutputs
          .replace(column -> outputs.getOrDefault(column.index(), column))
          .withinLimit();
    }
  }
}
