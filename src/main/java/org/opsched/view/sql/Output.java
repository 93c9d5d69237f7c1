package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;

/** A query's rows, its columns as expressions over their variables, and how they are read. */
record Output(Rel rel, List<Field> fields, List<Sort> order, long offset, long limit) {
  record Sort(Typed key, boolean descending, boolean nullsFirst) {}

  Output(Rel rel, List<Field> fields) {
    this(rel, fields, List.of(), 0, Long.MAX_VALUE);
  }

  List<Typed> values() {
    return fields.stream().map(Field::value).toList();
  }

  /** Returns this as a part of a larger query. */
  Output unlimited(Token at) {
    if (offset > 0 || limit < Long.MAX_VALUE) {
      throw at.unsupported("LIMIT or OFFSET in a sub-query");
    }
    return this;
  }

  /** Gives each column and sort key a variable of its own, computed with the rows. */
  Output asTable(Context context) {
    return withVariables(context, rel::extend);
  }

  /** Gives one use of a named query its own variables, and leaves the rows to be shared. */
  Output asUse(Context context) {
    return withVariables(context, definitions -> new Rel.Extend(rel, definitions));
  }

  Output renamed(List<Token> names) {
    return new Output(rel, Field.renamed(fields, names), order, offset, limit);
  }

  private Output withVariables(Context context, Function<Map<Integer, Expr>, Rel> extend) {
    Map<Integer, Expr> definitions = new LinkedHashMap<>();
    List<Field> columns =
        fields.stream()
            .map(
                field ->
                    field.with(context.define(context.casts.known(field.value()), definitions)))
            .toList();
    List<Sort> sorts = new ArrayList<>();
    for (Sort sort : order) {
      int shown = values().indexOf(sort.key);
      Typed key = shown >= 0 ? columns.get(shown).value() : context.define(sort.key, definitions);
      sorts.add(new Sort(key, sort.descending, sort.nullsFirst));
    }
    return new Output(extend.apply(definitions), columns, sorts, offset, limit);
  }
}
