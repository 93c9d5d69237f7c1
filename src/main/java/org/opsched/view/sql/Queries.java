package org.opsched.view.sql;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.schema.Declared;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.QueryGrammar;
import org.opsched.view.syntax.QueryText;
import org.opsched.view.syntax.QueryText.Block;
import org.opsched.view.syntax.QueryText.Rows;
import org.opsched.view.syntax.QueryText.SetOperation;
import org.opsched.view.syntax.QueryText.SortItem;
import org.opsched.view.syntax.QueryText.Whole;
import org.opsched.view.syntax.QueryText.With;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;
import org.opsched.view.value.Type;

/** Translates whole queries, with WITH, ORDER BY and LIMIT. */
final class Queries {
  private final Context context;

  Queries(Context context) {
    this.context = context;
  }

  Output bind(QueryText query, Scope scope) {
    if (query instanceof Whole whole) {
      return whole(whole, scope);
    } else if (query instanceof Block block) {
      return new SelectBlock(context, block, scope).bind(List.of());
    } else if (query instanceof SetOperation operation) {
      Output left = bind(operation.left(), scope).unlimited(operation.at());
      return SetOperations.combine(
          context, operation, left, bind(operation.right(), scope).unlimited(operation.at()));
    }
    return SetOperations.unionAll(
        context, query.at(), ((Rows) query).rows().stream().map(row -> row(row, scope)).toList());
  }

  private Output row(List<Node> values, Scope scope) {
    ExpressionBinder expressions = new ExpressionBinder(context, scope, "VALUES");
    List<Field> fields = new ArrayList<>();
    for (Typed value : expressions.bindAll(values)) {
      String name = "column" + (fields.size() + 1);
      fields.add(new Field(name, name, value));
    }
    return new Output(expressions.takeSubQueries().orElse(new Rel.Unit()), fields);
  }

  private Output whole(Whole query, Scope outer) {
    Scope scope = outer;
    for (With with : query.with()) {
      Output rows = bind(with.query(), scope).unlimited(with.name()).asTable(context);
      scope = scope.with(with.name(), rows.renamed(with.columns()));
    }
    Output rows =
        query.body() instanceof Block block
            ? new SelectBlock(context, block, scope).bind(query.order())
            : sorted(bind(query.body(), scope), query.order());
    return new Output(
        rows.rel(),
        rows.fields(),
        rows.order(),
        count(query.offset(), 0),
        count(query.limit(), Long.MAX_VALUE));
  }

  private static Output sorted(Output rows, List<SortItem> order) {
    List<Output.Sort> sorts = new ArrayList<>();
    for (SortItem item : order) {
      Typed key =
          ColumnNames.output(item.key(), rows.fields())
              .orElseThrow(
                  () ->
                      item.key()
                          .at()
                          .error(
                              "ORDER BY takes only names and numbers of the result's columns here"));
      sorts.add(new Output.Sort(key, item.descending(), item.nullsFirst()));
    }
    return new Output(rows.rel(), rows.fields(), sorts, 0, Long.MAX_VALUE);
  }

  private long count(@Nullable Node node, long otherwise) {
    if (node == null) {
      return otherwise;
    }
    Typed given = new ExpressionBinder(context, Scope.EMPTY, "LIMIT or OFFSET").bind(node);
    Typed count = node.at().locate(() -> context.casts.cast(given, Type.BIGINT, List.of()));
    if (count.expr() instanceof Expr.Literal literal
        && literal.value() instanceof BigDecimal rows
        && rows.signum() >= 0) {
      return rows.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    } else if (!count.isNull()) {
      throw node.at().error("LIMIT and OFFSET take a constant of at least 0");
    }
    return otherwise;
  }

  /** Translates a view once, for all its uses. Its columns and sort keys are variables. */
  Output view(Declared.View view, Token use) {
    if (context.views.containsKey(view)) {
      return context
          .views
          .getOrDefault(view, Optional.empty())
          .orElseThrow(() -> use.unsupported("a view that reads itself"));
    }
    context.views.put(view, Optional.empty());
    Output result =
        context
            .catalog
            .within(view, () -> bind(QueryGrammar.queryIn(view.query()), Scope.EMPTY))
            .asTable(context)
            .renamed(view.columns());
    context.views.put(view, Optional.of(result));
    return result;
  }
}
