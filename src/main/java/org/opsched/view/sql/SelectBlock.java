package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.algebra.Rel;
import org.opsched.view.algebra.Variables;
import org.opsched.view.model.Expr;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.QueryText.Block;
import org.opsched.view.syntax.QueryText.Item;
import org.opsched.view.syntax.QueryText.SortItem;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;

/** Translates one SELECT with its ORDER BY. */
final class SelectBlock {
  /** One column of the select list, of which a star gives several that need no translation. */
  private record Column(String name, String header, @Nullable Node node, @Nullable Typed value) {}

  private final Context context;
  private final Block block;
  private final Scope scope;
  private final Grouping grouping;

  /** The order of the only entry of FROM, which PostgreSQL keeps through filters and columns. */
  private final List<Output.Sort> inherited;

  private final List<Column> columns = new ArrayList<>();

  SelectBlock(Context context, Block block, Scope outer) {
    this.context = context;
    this.block = block;
    FromClause.Entry from = new FromClause(context, outer).bind(block.from());
    scope = outer.inner(from.ranges(), from.fields());
    inherited = from.order();
    Node where = block.where();
    Rel test =
        where == null
            ? new Rel.Unit()
            : new ExpressionBinder(context, scope, "WHERE").filter(where);
    grouping = new Grouping(context, scope, new Rel.Join(from.rel(), test));
    block.items().forEach(this::addColumns);
    block.groupBy().stream()
        .flatMap(
            key ->
                key instanceof Call row && row.name().equals("ROW")
                    ? row.arguments().stream()
                    : Stream.of(key))
        .forEach(this::addKey);
  }

  private void addColumns(Item item) {
    Token alias = item.alias();
    if (item.value() instanceof Node.Star star) {
      (star.table().isEmpty() ? scope.fields() : scope.range(star.table()).fields())
          .forEach(
              field -> columns.add(new Column(field.name(), field.header(), null, field.value())));
    } else if (alias != null) {
      columns.add(new Column(alias.name(), alias.text(), item.value(), null));
    } else {
      String header =
          item.value() instanceof Node.Name name
              ? name.path().get(name.path().size() - 1).text()
              : item.text();
      columns.add(new Column(ColumnNames.of(item.value()), header, item.value(), null));
    }
  }

  /** A bare name is first a column of this FROM, then one of the result, and then an outer one. */
  private void addKey(Node key) {
    ExpressionBinder expressions = new ExpressionBinder(context, scope, "GROUP BY");
    boolean input =
        key instanceof Node.Name name
            && name.path().size() == 1
            && Scope.fieldAmong(scope.fields(), key.at()).isPresent();
    List<Integer> places =
        input ? List.of() : ColumnNames.placesOf(key, columns.stream().map(Column::name).toList());
    List<Typed> values = new ArrayList<>();
    for (int place : places) {
      Column column = columns.get(place);
      values.add(context.casts.known(valueOf(column, expressions)));
      columns.set(
          place, new Column(column.name, column.header, null, values.get(values.size() - 1)));
    }
    Typed value = places.isEmpty() ? expressions.bind(key) : ColumnNames.only(values, key.at());
    expressions.takeSubQueries().ifPresent(grouping::join);
    grouping.addKey(Context.keyOf(value, key.at()));
  }

  private static Typed valueOf(Column column, ExpressionBinder expressions) {
    return column.value != null
        ? column.value
        : expressions.bind(Objects.requireNonNull(column.node));
  }

  Output bind(List<SortItem> order) {
    ExpressionBinder expressions = new ExpressionBinder(context, scope, "this query");
    expressions.readGroups(grouping::aggregate, grouping::byKeys);
    List<Field> fields =
        columns.stream()
            .map(
                it ->
                    new Field(it.name, it.header, expressions.overGroups(valueOf(it, expressions))))
            .toList();
    expressions.fallBackOn(fields);
    List<Output.Sort> sorts = new ArrayList<>();
    for (SortItem item : order) {
      Typed key =
          ColumnNames.output(item.key(), fields)
              .orElseGet(() -> expressions.overGroups(expressions.bind(item.key())));
      sorts.add(new Output.Sort(key, item.descending(), item.nullsFirst()));
    }
    Node written = block.having();
    Expr having =
        written == null
            ? Expr.Literal.TRUE
            : grouping.byKeys(expressions.condition(written, "HAVING"));
    Optional<Rel> subQueries = expressions.takeSubQueries();

    Rel rel = grouping.rows();
    if (grouping.isNeeded() || written != null) {
      List<Expr> shown =
          Stream.concat(fields.stream().map(Field::value), sorts.stream().map(Output.Sort::key))
              .map(Typed::expr)
              .toList();
      Set<Integer> read = Variables.in(shown);
      read.addAll(
          context.variables.freeIn(new Rel.Filter(subQueries.orElse(new Rel.Unit()), having)));
      rel = grouping.groups(read, subQueries.isPresent() ? Expr.Literal.TRUE : having, block.at());
    } else if (order.isEmpty() && !block.distinct()) {
      sorts.addAll(inherited);
    }
    if (subQueries.isPresent()) {
      rel = new Rel.Filter(new Rel.Join(rel, subQueries.get()), having);
    }
    Output output = new Output(rel, fields, sorts, 0, Long.MAX_VALUE);
    return block.distinct() ? distinct(output) : output;
  }

  private Output distinct(Output all) {
    Output distinct = SetOperations.distinct(all.asTable(context), block.at());
    List<Expr> shown = all.values().stream().map(Typed::expr).toList();
    List<Output.Sort> sorts = new ArrayList<>();
    for (Output.Sort sort : all.order()) {
      if (!shown.contains(sort.key().expr())) {
        throw block
            .at()
            .error("with SELECT DISTINCT, ORDER BY can have only what the select list has");
      }
      sorts.add(
          new Output.Sort(
              distinct.values().get(shown.indexOf(sort.key().expr())),
              sort.descending(),
              sort.nullsFirst()));
    }
    return new Output(distinct.rel(), distinct.fields(), sorts, 0, Long.MAX_VALUE);
  }
}
