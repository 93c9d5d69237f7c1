package org.opsched.view.algebra;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.model.Table;
import org.opsched.view.value.Type;

/**
 * The combinations of values with which a join's rows call a correlated sub-query.
 *
 * <p>The sub-query is computed for all of them at once, with the domain as its first source and as
 * its first outputs, and is then joined back on those (Neumann and Kemper, BTW 2015). Nulls join
 * with nulls, and a domain that is too large costs only time.
 */
final class Domain {
  private final FlatJoin outer;

  /** The domain's columns, over the outer join's row. */
  private final List<Expr> outside;

  /** The same as the first columns of a row. */
  private final List<Expr> inside;

  private final Map<Integer, Expr> values = new HashMap<>();
  private final Select rows;
  private final String name;

  Domain(FlatJoin outer, Set<Integer> variables, String name) {
    this.outer = outer;
    this.name = name;
    outside =
        variables.stream().map(outer::valueOf).flatMap(outer::joinablePartsOf).distinct().toList();
    inside =
        IntStream.range(0, outside.size())
            .<Expr>mapToObj(
                at -> new Expr.Column(at, outside.get(at).toString(), outside.get(at).nullable()))
            .toList();
    for (int variable : variables) {
      values.put(
          variable,
          outer
              .valueOf(variable)
              .rewrite(part -> outside.contains(part) ? inside.get(outside.indexOf(part)) : null));
    }
    rows = outside.isEmpty() ? FlatJoin.ONE_ROW : outer.distinctValuesOf(outside);
  }

  List<Expr> columns() {
    return inside;
  }

  /** Returns the outer variables over the domain's columns, in a join's row and a group's alike. */
  Map<Integer, Expr> values() {
    return values;
  }

  /** Starts the sub-query's join. */
  FlatJoin open() {
    FlatJoin join = new FlatJoin();
    if (!inside.isEmpty()) {
      join.add(tableOf("the keys of " + name, List.of(rows), inside.size()), List.of(rows), false);
    }
    values.forEach(join::set);
    return join;
  }

  /** Returns a query that gives these outputs for each combination for which another has no row. */
  Select wherever(Select hasNoRow, List<Expr> outputs) {
    // Each combination comes once from the domain, and again with each row that it has.
    List<Select> both = List.of(rows, hasNoRow);
    FlatJoin join = new FlatJoin();
    List<Expr> keys = join.add(tableOf("the keys of " + name, both, inside.size()), both, false);
    Expr alone =
        Expr.call(Operation.EQUAL, new Expr.Column(keys.size(), "rows", false), Expr.number(1));
    return join.select(
        keys,
        List.of(Select.Aggregate.ROWS),
        alone,
        Stream.concat(inside.stream(), outputs.stream()).toList());
  }

  /** Joins the sub-query's parts to the outer rows, and returns the columns after the domain's. */
  List<Expr> close(List<Select> parts) {
    Table table = tableOf(name, parts, parts.get(0).outputs().size());
    List<Expr> columns = outer.add(table, parts, !outside.isEmpty());
    for (int place = 0; place < outside.size(); place++) {
      outer.require(Expr.call(Operation.SAME, outside.get(place), columns.get(place)));
    }
    return columns.subList(outside.size(), columns.size());
  }

  private static Table tableOf(String name, List<Select> parts, int width) {
    List<Table.Column> columns = new ArrayList<>();
    for (int place = 0; place < width; place++) {
      int at = place;
      String output = parts.get(0).outputs().get(at).toString();
      columns.add(
          new Table.Column(
              output.matches("[^()]*")
                  ? output.substring(output.lastIndexOf('.') + 1)
                  : "column" + (at + 1),
              Type.of(Type.Kind.ANY),
              parts.stream().anyMatch(part -> part.outputs().get(at).nullable())));
    }
    return new Table(
        name, columns, parts.size() == 1 ? keysOf(parts.get(0)) : List.of(), List.of());
  }

  /** Returns the outputs that tell the groups apart, if there are such, to guide estimates. */
  private static List<List<Integer>> keysOf(Select select) {
    List<Integer> shown =
        select.outputs().stream()
            .map(it -> it instanceof Expr.Column column ? column.index() : -1)
            .toList();
    List<Integer> key =
        IntStream.range(0, select.groupBy().size()).mapToObj(shown::indexOf).toList();
    return key.isEmpty() || key.contains(-1) ? List.of() : List.of(key);
  }
}
