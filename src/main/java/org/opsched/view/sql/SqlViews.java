package org.opsched.view.sql;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.algebra.Lowering;
import org.opsched.view.model.Definition;
import org.opsched.view.schema.Catalog;
import org.opsched.view.schema.Declared;
import org.opsched.view.typing.Typed;

/**
 * Defines a view from PostgreSQL's SQL.
 *
 * <p>The parser and the typing are our own. Calcite's validator and simplifier follow other rules
 * for types, aliases and division, and JSqlParser reads {@code a ~~ b}, which every dump has for
 * LIKE, as {@code a ~ (~b)}, and binds {@code ||} tighter than {@code +}.
 */
public final class SqlViews {
  private SqlViews() {}

  /** Defines the view of that name or, with none, the script's only query. */
  public static Definition define(String script, @Nullable String name) {
    Context context = new Context(new Catalog(script));
    Declared.View view = context.catalog.query(name);
    Output rows = new Queries(context).view(view, view.query().peek());
    context.zone.requireKnown();
    List<Integer> outputs =
        Stream.concat(rows.values().stream(), rows.order().stream().map(Output.Sort::key))
            .map(Context::variableOf)
            .distinct()
            .toList();
    return new Definition(
        context.catalog.schema(context.zone),
        Lowering.of(rows.rel(), outputs),
        rows.fields().stream().map(Field::header).toList(),
        rows.values().stream().map(Typed::type).toList(),
        rows.order().stream()
            .map(
                sort ->
                    new Definition.SortKey(
                        outputs.indexOf(Context.variableOf(sort.key())),
                        sort.descending(),
                        sort.nullsFirst()))
            .toList(),
        rows.offset(),
        rows.limit());
  }
}
