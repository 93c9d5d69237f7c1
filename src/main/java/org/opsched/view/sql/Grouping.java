package org.opsched.view.sql;

import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.AggregateFunctions;
import org.opsched.view.typing.Typed;

/** The keys and aggregates of one SELECT, and the check that it reads nothing else of its rows. */
final class Grouping {
  private final Context context;
  private final Scope scope;
  private final Set<Integer> own;
  private final Map<Expr, Expr.Column> keys = new LinkedHashMap<>();
  private final Map<Select.Aggregate, Expr.Column> aggregates = new LinkedHashMap<>();

  /** The rows to be grouped, with the sub-queries that keys and arguments need. */
  private Rel rows;

  Grouping(Context context, Scope scope, Rel rows) {
    this.context = context;
    this.scope = scope;
    this.rows = rows;
    own = context.variables.setBy(rows);
  }

  void join(Rel subQueries) {
    rows = new Rel.Join(rows, subQueries);
  }

  /** A key that is a column keeps its variable, so that sub-queries over the groups can read it. */
  void addKey(Expr key) {
    keys.computeIfAbsent(
        key,
        unused ->
            key instanceof Expr.Column column && own.contains(column.index())
                ? column
                : context.newVariable("a key"));
  }

  boolean isNeeded() {
    return !keys.isEmpty() || !aggregates.isEmpty();
  }

  Rel rows() {
    return rows;
  }

  /** Puts the keys' variables in the place of their expressions. */
  Expr byKeys(Expr expr) {
    return expr.rewrite(part -> part instanceof Expr.Literal ? part : keys.get(part));
  }

  Typed aggregate(Call call, boolean distinct, @Nullable Node filter) {
    Token at = call.at();
    if (call.arguments().size() != 1) {
      throw at.error(call.name() + " takes one argument");
    }
    ExpressionBinder inside = new ExpressionBinder(context, scope, "another aggregate");
    Node written = call.arguments().get(0);
    boolean star =
        written instanceof Node.Star all && all.table().isEmpty() && call.name().equals("count");
    Typed value = star ? Typed.number("1") : inside.bind(written);
    Typed argument =
        filter == null
            ? value
            : context
                .casts
                .known(value)
                .with(
                    Expr.call(
                        Operation.IF,
                        inside.condition(filter, "FILTER"),
                        value.expr(),
                        Expr.Literal.NULL));
    Optional<Rel> subQueries = inside.takeSubQueries();
    Set<Integer> read =
        context.variables.freeIn(
            new Rel.Filter(subQueries.orElse(new Rel.Unit()), argument.expr()));
    if (!read.isEmpty() && Collections.disjoint(read, own)) {
      throw at.unsupported("an aggregate that reads only columns of an outer query");
    }
    subQueries.ifPresent(this::join);
    AggregateFunctions typing =
        new AggregateFunctions(
            context.functions,
            wanted ->
                aggregates.computeIfAbsent(wanted, unused -> context.newVariable(call.name())));
    return at.locate(() -> typing.call(call.name(), argument, distinct));
  }

  /** Returns the groups, for a query that goes on to read these variables. */
  Rel groups(Set<Integer> read, Expr having, Token at) {
    Set<Integer> byColumns = new HashSet<>();
    keys.values().forEach(key -> byColumns.add(key.index()));
    for (Scope.Range range : scope.ranges()) {
      if (!range.primaryKey().isEmpty() && byColumns.containsAll(range.primaryKey())) {
        range.fields().stream()
            .map(Field::value)
            .filter(it -> read.contains(Context.variableOf(it)))
            .forEach(it -> addKey(it.expr()));
      }
    }
    Map<Integer, Expr> keyOf = new LinkedHashMap<>();
    keys.forEach((key, variable) -> keyOf.put(variable.index(), key));
    Stream.concat(
            scope.fields().stream(),
            scope.ranges().stream().flatMap(range -> range.fields().stream()))
        .filter(
            field ->
                read.contains(Context.variableOf(field.value()))
                    && !keyOf.containsKey(Context.variableOf(field.value())))
        .findFirst()
        .ifPresent(
            field -> {
              throw at.error(
                  "the column " + field.header() + " must be in GROUP BY or inside an aggregate");
            });
    Map<Integer, Select.Aggregate> aggregateOf = new LinkedHashMap<>();
    aggregates.forEach((aggregate, variable) -> aggregateOf.put(variable.index(), aggregate));
    return Rel.Group.of(rows, keyOf, aggregateOf, having);
  }
}
