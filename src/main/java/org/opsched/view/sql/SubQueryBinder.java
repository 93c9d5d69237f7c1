package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.syntax.Node;
import org.opsched.view.typing.Typed;

/** Writes the sub-queries of expressions as totals, to be joined to the rows that call them. */
final class SubQueryBinder {
  private final Context context;
  private final Scope scope;
  private final List<Rel> pending = new ArrayList<>();

  SubQueryBinder(Context context, Scope scope) {
    this.context = context;
    this.scope = scope;
  }

  Optional<Rel> take() {
    Optional<Rel> all = pending.stream().reduce(Rel.Join::new);
    pending.clear();
    return all;
  }

  Output rowsOf(Node.SubQuery query) {
    return new Queries(context).bind(query.query(), scope).unlimited(query.at()).asTable(context);
  }

  /** For EXISTS, a limit of one row or more changes nothing. */
  Rel rowsToTest(Node.SubQuery query) {
    Output rows = new Queries(context).bind(query.query(), scope);
    return rows.limit() > 0 && rows.offset() == 0 ? rows.rel() : rows.unlimited(query.at()).rel();
  }

  /** Joins a value that is computed from totals over some rows, and changes only when it must. */
  private Expr fromTotals(
      Rel rows, List<Select.Aggregate> totals, Function<List<Expr>, Expr> value) {
    Map<Integer, Select.Aggregate> aggregates = new LinkedHashMap<>();
    List<Expr> variables = new ArrayList<>();
    for (Select.Aggregate total : totals) {
      Expr.Column variable = context.newVariable("total");
      aggregates.put(variable.index(), total);
      variables.add(variable);
    }
    Expr.Column result = context.newVariable("a sub-query");
    pending.add(
        Rel.Group.of(rows, Map.of(), aggregates, Expr.Literal.TRUE)
            .extend(Map.of(result.index(), value.apply(variables))));
    return result;
  }

  private static Expr isPositive(Expr count) {
    return Expr.call(Operation.GREATER, count, Expr.number(0));
  }

  /**
   * Gives the only row's value, or null if there are none or, where PostgreSQL would stop, several.
   */
  Typed scalar(Node.SubQuery query) {
    Output rows = rowsOf(query);
    if (rows.fields().size() != 1) {
      throw query.at().error("a sub-query that stands for a value has one column");
    }
    Typed value = rows.values().get(0);
    if (rows.rel() instanceof Rel.Group total
        && total.keys().isEmpty()
        && total.copies().equals(Expr.Literal.TRUE)) {
      pending.add(total);
      return value;
    }
    return value.with(
        fromTotals(
            rows.rel(),
            List.of(Select.Aggregate.ROWS, Select.Aggregate.of(Select.Function.MIN, value.expr())),
            totals ->
                Expr.call(
                    Operation.IF,
                    Expr.call(Operation.EQUAL, totals.get(0), Expr.number(1)),
                    totals.get(1),
                    Expr.Literal.NULL)));
  }

  Expr exists(Rel rows) {
    return fromTotals(rows, List.of(Select.Aggregate.ROWS), totals -> isPositive(totals.get(0)));
  }

  /** Drops each calling row for which there are no such rows. */
  void requireAny(Rel rows) {
    pending.add(
        Rel.Group.of(
            rows,
            Map.of(context.newVariable("any").index(), Expr.Literal.TRUE),
            Map.of(),
            Expr.Literal.TRUE));
  }

  /** Joins the distinct right sides of some equations, and returns the equations with those. */
  Expr requireAmong(Rel rows, Expr equations) {
    Map<Integer, Expr> keys = new LinkedHashMap<>();
    List<Expr> tests = new ArrayList<>();
    for (Expr equation : equations.split(Operation.AND)) {
      Expr.Column key = context.newVariable("a sub-query");
      keys.put(key.index(), equation.operands().get(1));
      tests.add(Expr.call(Operation.EQUAL, equation.operands().get(0), key));
    }
    pending.add(Rel.Group.of(rows, keys, Map.of(), Expr.Literal.TRUE));
    return Expr.call(Operation.AND, tests);
  }

  /** Gives true if a test holds for any row, else null if it is unknown for any, and else false. */
  Expr any(Output rows, Expr test, List<Typed> subject) {
    Expr unknown;
    if (subject.size() > 1) {
      unknown = exists(new Rel.Filter(rows.rel(), Expr.call(Operation.IS_NULL, test)));
    } else {
      // Of single values, only a null makes the test unknown. That is 1 if there are rows, and 2 if
      // one is null, whatever the subject, which spares comparing every pair.
      Expr state =
          fromTotals(
              rows.rel(),
              List.of(
                  Select.Aggregate.ROWS,
                  Select.Aggregate.of(Select.Function.COUNT, rows.values().get(0).expr())),
              counts ->
                  Expr.call(
                      Operation.IF,
                      Expr.call(Operation.GREATER, counts),
                      Expr.number(2),
                      Expr.call(Operation.LEAST, counts.get(0), Expr.number(1))));
      Expr needed =
          Expr.call(
              Operation.IF,
              Expr.call(Operation.IS_NULL, subject.get(0).expr()),
              Expr.number(1),
              Expr.number(2));
      unknown = Expr.call(Operation.AT_LEAST, state, needed);
    }
    Expr found = exists(new Rel.Filter(rows.rel(), test));
    return Expr.call(Operation.OR, found, Expr.call(Operation.AND, unknown, Expr.Literal.NULL));
  }
}
