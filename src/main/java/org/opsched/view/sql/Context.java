package org.opsched.view.sql;

import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.opsched.view.algebra.Variables;
import org.opsched.view.model.Expr;
import org.opsched.view.schema.Catalog;
import org.opsched.view.schema.Declared;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Casts;
import org.opsched.view.typing.Functions;
import org.opsched.view.typing.Typed;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Type;

/** What all parts of one query's translation share. */
final class Context {
  final Catalog catalog;
  final SessionZone zone;
  final Casts casts;
  final Functions functions;
  final Variables variables = new Variables();

  /** The views that have been translated, and as empty those that are under way. */
  final IdentityHashMap<Declared.View, Optional<Output>> views = new IdentityHashMap<>();

  private int variableCount;

  Context(Catalog catalog) {
    this.catalog = catalog;
    zone = catalog.newSessionZone();
    casts = new Casts(zone, catalog.signatures());
    functions = new Functions(casts);
  }

  Expr.Column newVariable(String name) {
    return new Expr.Column(variableCount++, name, true);
  }

  /** Makes a variable for a value, and notes its definition. */
  Typed define(Typed value, Map<Integer, Expr> definitions) {
    Expr.Column variable = newVariable(StringUtils.abbreviate(value.expr().toString(), 60));
    definitions.put(variable.index(), value.expr());
    return value.with(variable);
  }

  static int variableOf(Typed value) {
    return ((Expr.Column) value.expr()).index();
  }

  /** Returns what to group by, so that equal values make one group. */
  static Expr keyOf(Typed value, Token at) {
    if (value.kind() == Type.Kind.INTERVAL) {
      throw at.unsupported("grouping, DISTINCT or a set operation on intervals");
    }
    return value.expr();
  }
}
