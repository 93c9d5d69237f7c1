package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.model.Table;
import org.opsched.view.schema.Declared;
import org.opsched.view.schema.TableDeclaration;
import org.opsched.view.sql.Scope.Range;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.QueryText.Aliased;
import org.opsched.view.syntax.QueryText.Derived;
import org.opsched.view.syntax.QueryText.From;
import org.opsched.view.syntax.QueryText.Joined;
import org.opsched.view.syntax.QueryText.Named;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;
import org.opsched.view.value.Type;

/** Translates the entries of FROM. */
final class FromClause {
  /**
   * Some rows, and the names that they bring into reach. Each field is a variable. A join has no
   * order.
   */
  record Entry(Rel rel, List<Range> ranges, List<Field> fields, List<Output.Sort> order) {
    static final Entry NONE = new Entry(new Rel.Unit(), List.of(), List.of());

    Entry(Rel rel, List<Range> ranges, List<Field> fields) {
      this(rel, ranges, fields, List.of());
    }

    Entry and(Entry other) {
      return new Entry(
          new Rel.Join(rel, other.rel), concat(ranges, other.ranges), concat(fields, other.fields));
    }
  }

  private final Context context;
  private final Scope outer;

  FromClause(Context context, Scope outer) {
    this.context = context;
    this.outer = outer;
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  Entry bind(List<From> entries) {
    if (entries.size() == 1) {
      return bind(entries.get(0), Entry.NONE);
    }
    Entry all = Entry.NONE;
    for (From from : entries) {
      all = all.and(bind(from, all));
    }
    return all;
  }

  /** Only a LATERAL query sees the entries before it. */
  private Entry bind(From from, Entry before) {
    if (from instanceof Named named) {
      return named(named);
    } else if (from instanceof Derived derived) {
      Scope scope = derived.lateral() ? outer.inner(before.ranges, before.fields) : outer;
      Output rows =
          new Queries(context)
              .bind(derived.query(), scope)
              .unlimited(derived.query().at())
              .asTable(context);
      return new Entry(rows.rel(), List.of(), rows.fields(), rows.order());
    } else if (from instanceof Aliased aliased) {
      Entry entry = bind(aliased.from(), before);
      List<Field> fields = Field.renamed(entry.fields, aliased.columns());
      List<Integer> key =
          aliased.from() instanceof Named ? entry.ranges.get(0).primaryKey() : List.of();
      return new Entry(
          entry.rel, List.of(new Range("", aliased.alias(), fields, key)), fields, entry.order);
    }
    return joined((Joined) from, before);
  }

  private Entry named(Named named) {
    List<Token> path = named.path();
    Token name = path.get(path.size() - 1);
    Optional<Output> with = path.size() == 1 ? outer.query(name) : Optional.empty();
    Declared declared = with.isPresent() ? null : context.catalog.named(path);
    Output rows;
    List<Integer> key = List.of();
    if (declared instanceof TableDeclaration table) {
      rows = scan(table, context.catalog.read(table, name, named.only()));
      key = table.primaryKey().stream().map(rows.values()::get).map(Context::variableOf).toList();
    } else if (declared instanceof Declared.View view) {
      if (view.materialized()) {
        throw name.unsupported(
            "reading a materialized view ("
                + name
                + "), whose rows are those of its last refresh,");
      }
      rows = new Queries(context).view(view, name).unlimited(name).asUse(context);
    } else {
      rows = with.orElseThrow().asUse(context);
    }
    String schema = path.size() > 1 ? path.get(path.size() - 2).name() : "";
    return new Entry(
        rows.rel(),
        List.of(new Range(schema, name, rows.fields(), key)),
        rows.fields(),
        rows.order());
  }

  private Output scan(TableDeclaration declaration, Table table) {
    List<Field> fields = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      Expr variable = context.newVariable(table.name() + "." + column.name());
      fields.add(
          Field.named(
              declaration.columns().get(fields.size()).name(), new Typed(variable, column.type())));
    }
    Rel scan =
        new Rel.Scan(table, fields.stream().map(Field::value).map(Context::variableOf).toList());
    ExpressionBinder stored =
        new ExpressionBinder(
            context, Scope.EMPTY.inner(List.of(), List.copyOf(fields)), "a generated column");
    Map<Integer, Expr> generated = new LinkedHashMap<>();
    for (int place = 0; place < fields.size(); place++) {
      if (table.columns().get(place).generated()) {
        Field field = fields.get(place);
        fields.set(
            place,
            field.with(
                context.define(
                    generate(declaration.columns().get(place), field.value().type(), stored),
                    generated)));
      }
    }
    return new Output(scan.extend(generated), fields);
  }

  /**
   * A formula that is not supported leaves the stored column, which is a fault only if it is read.
   */
  private Typed generate(TableDeclaration.Column column, Type type, ExpressionBinder stored) {
    try {
      return context.casts.cast(stored.bind(column.formula().orElseThrow()), type, List.of());
    } catch (InvalidInputException e) {
      return new Typed(
          stored.bind(new Node.Name(column.name(), List.of(column.name()))).expr(), type);
    }
  }

  private Entry joined(Joined join, Entry before) {
    Entry left = bind(join.left(), before);
    Entry right = bind(join.right(), join.keepsRight() ? before : before.and(left));
    Entry both = left.and(right);
    ExpressionBinder on =
        new ExpressionBinder(context, outer.inner(both.ranges, both.fields), "a join's condition");
    Node condition = join.on();
    Rel test = condition == null ? new Rel.Unit() : on.filter(condition);
    List<Field> fields = new ArrayList<>();
    List<Field> unmerged = new ArrayList<>(both.fields);
    Map<Integer, Expr> merged = new LinkedHashMap<>();
    for (Token name : join.natural() ? sharedNames(join.at(), left, right) : join.using()) {
      Field first = usedIn(left, name);
      Field second = usedIn(right, name);
      test =
          new Rel.Filter(
              test,
              name.locate(() -> context.functions.call("=", first.value(), second.value())).expr());
      List<Typed> sides =
          name.locate(() -> context.casts.unify(List.of(first.value(), second.value()), "USING"));
      Expr value =
          join.keepsLeft() && join.keepsRight()
              ? Expr.call(Operation.COALESCE, sides.get(0).expr(), sides.get(1).expr())
              : sides.get(join.keepsRight() ? 1 : 0).expr();
      // Where the merged column is one of the two, grouping by either must do for both.
      fields.add(
          first.with(
              value instanceof Expr.Column
                  ? sides.get(0).with(value)
                  : context.define(sides.get(0).with(value), merged)));
      unmerged.removeAll(List.of(first, second));
    }
    return new Entry(
        rowsOf(join, left.rel, right.rel, test).extend(merged),
        both.ranges,
        concat(fields, unmerged));
  }

  private static List<Token> sharedNames(Token at, Entry left, Entry right) {
    return left.fields.stream()
        .map(Field::name)
        .filter(name -> right.fields.stream().anyMatch(other -> other.name().equals(name)))
        .map(
            name ->
                new Token(
                    Token.Kind.QUOTED_NAME, name, at.line(), at.column(), at.start(), at.end()))
        .toList();
  }

  private static Field usedIn(Entry side, Token name) {
    return Scope.fieldAmong(side.fields, name)
        .orElseThrow(() -> name.error("one side of the join has no column " + name));
  }

  private Rel rowsOf(Joined join, Rel left, Rel right, Rel test) {
    if (!join.keepsLeft()) {
      return join.keepsRight()
          ? new Rel.Join(right, new Rel.Padded(new Rel.Join(left, test)))
          : new Rel.Join(new Rel.Join(left, right), test);
    }
    Rel ofLeft = new Rel.Join(left, new Rel.Padded(new Rel.Join(right, test)));
    if (!join.keepsRight()) {
      return ofLeft;
    }
    Expr.Column partners = context.newVariable("partners");
    Rel none =
        Rel.Group.of(
            new Rel.Join(left, test),
            Map.of(),
            Map.of(partners.index(), Select.Aggregate.ROWS),
            Expr.call(Operation.EQUAL, partners, Expr.number(0)));
    Map<Integer, Expr> nulls = new LinkedHashMap<>();
    context.variables.setBy(left).forEach(variable -> nulls.put(variable, Expr.Literal.NULL));
    Rel onlyRight = new Rel.Join(right, none).extend(nulls);
    return new Rel.Union(
        List.of(ofLeft, onlyRight),
        List.copyOf(context.variables.setBy(new Rel.Join(left, right))));
  }
}
