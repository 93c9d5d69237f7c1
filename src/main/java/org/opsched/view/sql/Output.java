package org.opsched.view.sql;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /** Returns this as a part of a larger query, where its order means nothing. */
  Output unlimited(Token at) {
    if (offset > 0 || limit < Long.MAX_VALUE) {
      throw at.unsupported("LIMIT or OFFSET in a sub-query");
    }
    return this;
  }

  /** Gives each column a variable of its own, computed with the rows. */
  Output asTable(Context context) {
    Map<Integer, Expr> definitions = new LinkedHashMap<>();
    List<Field> columns = withVariables(context, definitions);
    return new Output(rel.extend(definitions), columns);
  }

  /** Gives one use of a named query its own variables, and leaves the rows to be shared. */
  Output asUse(Context context) {
    Map<Integer, Expr> definitions = new LinkedHashMap<>();
    List<Field> columns = withVariables(context, definitions);
    return new Output(new Rel.Extend(rel, definitions), columns);
  }

  List<Field> withVariables(Context context, Map<Integer, Expr> definitions) {
    return fields.stream()
        .map(field -> field.with(context.define(context.casts.known(field.value()), definitions)))
        .toList();
  }
}
