package org.opsched.view.syntax;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.view.syntax.QueryText.Aliased;
import org.opsched.view.syntax.QueryText.Block;
import org.opsched.view.syntax.QueryText.Derived;
import org.opsched.view.syntax.QueryText.From;
import org.opsched.view.syntax.QueryText.Item;
import org.opsched.view.syntax.QueryText.Joined;
import org.opsched.view.syntax.QueryText.Named;
import org.opsched.view.syntax.QueryText.Rows;
import org.opsched.view.syntax.QueryText.SetOperation;
import org.opsched.view.syntax.QueryText.SortItem;
import org.opsched.view.syntax.QueryText.Whole;
import org.opsched.view.syntax.QueryText.With;

/** Parses queries. */
public final class QueryGrammar {
  private final Tokens tokens;
  private final ExpressionGrammar expressions;

  private QueryGrammar(Tokens tokens) {
    this.tokens = tokens;
    expressions = new ExpressionGrammar(tokens, this);
  }

  /** Parses a statement that is a query, or the end of one that declares a view. */
  public static QueryText queryIn(Tokens statement) {
    Tokens tokens = statement.rest();
    QueryText query = new QueryGrammar(tokens).query();
    if (tokens.take("WITH")) {
      tokens.takeAny("NO", "LOCAL", "CASCADED");
      if (!tokens.take("DATA")) {
        tokens.expect("CHECK", "OPTION");
      }
    }
    if (!tokens.atEnd()) {
      throw tokens.expected("the end of the query");
    }
    return query;
  }

  /** Parses an expression in parentheses. */
  public static Node expressionIn(Tokens tokens) {
    return tokens.parenthesised(new QueryGrammar(tokens).expressions::expression);
  }

  /** Returns whether the next parenthesis holds a query, and not an expression or a join. */
  boolean isAtSubQuery() {
    int depth = 0;
    while (tokens.peek(depth).is("(")) {
      depth++;
    }
    boolean query = depth > 0 && tokens.peek(depth).isAny("SELECT", "WITH", "VALUES", "TABLE");
    for (int inner = 1; query && inner < depth; inner++) {
      query =
          tokens
              .peek(tokens.after(inner))
              .isAny(")", "UNION", "INTERSECT", "EXCEPT", "ORDER", "LIMIT", "OFFSET", "FETCH");
    }
    return query;
  }

  QueryText query() {
    Token at = tokens.peek();
    if (tokens.isAt("WITH", "RECURSIVE")) {
      throw at.unsupported("WITH RECURSIVE");
    }
    List<With> with = tokens.take("WITH") ? tokens.list(this::with) : List.of();
    QueryText body = setOperations(() -> setOperations(this::term, "INTERSECT"), "UNION", "EXCEPT");
    List<SortItem> order = tokens.take("ORDER", "BY") ? tokens.list(this::sortItem) : List.of();
    Node limit = limit();
    Node offset = tokens.take("OFFSET") ? expressions.expression() : null;
    tokens.takeAny("ROW", "ROWS");
    limit = limit == null ? limit() : limit;
    if (tokens.isAt("FOR")) {
      throw tokens.peek().unsupported("locking (FOR UPDATE or FOR SHARE)");
    }
    if (!(body instanceof Whole inner)) {
      return new Whole(at, with, body, order, limit, offset);
    }
    // Clauses after a parenthesis join those inside it.
    if ((!with.isEmpty() && !inner.with().isEmpty())
        || (!order.isEmpty() && !inner.order().isEmpty())
        || (limit != null && inner.limit() != null)
        || (offset != null && inner.offset() != null)) {
      throw at.error("the query has WITH, ORDER BY, LIMIT or OFFSET twice");
    }
    return new Whole(
        at,
        with.isEmpty() ? inner.with() : with,
        inner.body(),
        order.isEmpty() ? inner.order() : order,
        limit == null ? inner.limit() : limit,
        offset == null ? inner.offset() : offset);
  }

  private With with() {
    Token name = tokens.name();
    List<Token> columns = tokens.isAt("(") ? tokens.names() : List.of();
    tokens.expect("AS");
    tokens.take("NOT");
    tokens.take("MATERIALIZED");
    return new With(name, columns, tokens.parenthesised(this::query));
  }

  private SortItem sortItem() {
    Node key = expressions.expression();
    boolean descending = !tokens.take("ASC") && tokens.take("DESC");
    boolean nullsFirst =
        tokens.take("NULLS", "FIRST") || (!tokens.take("NULLS", "LAST") && descending);
    return new SortItem(key, descending, nullsFirst);
  }

  private @Nullable Node limit() {
    Token at = tokens.peek();
    if (tokens.take("LIMIT")) {
      return tokens.take("ALL")
          ? new Node.Constant(at, Token.Kind.WORD, "null")
          : expressions.expression();
    } else if (!tokens.take("FETCH", "FIRST") && !tokens.take("FETCH", "NEXT")) {
      return null;
    }
    Node count =
        tokens.peek().isAny("ROW", "ROWS")
            ? new Node.Constant(at, Token.Kind.NUMBER, "1")
            : expressions.expression();
    tokens.takeAny("ROW", "ROWS");
    if (tokens.isAt("WITH", "TIES")) {
      throw at.unsupported("WITH TIES");
    }
    tokens.expect("ONLY");
    return count;
  }

  private QueryText setOperations(Supplier<QueryText> operand, String... operators) {
    QueryText query = operand.get();
    while (tokens.peek().isAny(operators)) {
      Token at = tokens.next();
      boolean all = !tokens.take("DISTINCT") && tokens.take("ALL");
      query = new SetOperation(at, all, query, operand.get());
    }
    return query;
  }

  private QueryText term() {
    Token at = tokens.peek();
    if (tokens.isAt("(")) {
      return tokens.parenthesised(this::query);
    } else if (tokens.take("VALUES")) {
      return new Rows(
          at, tokens.list(() -> tokens.parenthesised(() -> tokens.list(expressions::expression))));
    } else if (tokens.take("TABLE")) {
      Item all = new Item(new Node.Star(at, List.of()), null, "*");
      return new Block(at, false, List.of(all), List.of(named()), null, List.of(), null);
    }
    tokens.expect("SELECT");
    boolean distinct = !tokens.take("ALL") && tokens.take("DISTINCT");
    if (tokens.isAt("ON")) {
      throw at.unsupported("DISTINCT ON");
    } else if (tokens.isAt("TOP") && tokens.peek(1).kind() == Token.Kind.NUMBER) {
      throw at.error("TOP is another database's dialect; PostgreSQL has LIMIT");
    }
    List<Item> items = tokens.isAt("FROM") ? List.of() : tokens.list(this::item);
    List<From> from = tokens.take("FROM") ? tokens.list(this::from) : List.of();
    Node where = tokens.take("WHERE") ? expressions.expression() : null;
    List<Node> groupBy = tokens.take("GROUP", "BY") ? tokens.list(this::groupKey) : List.of();
    Node having = tokens.take("HAVING") ? expressions.expression() : null;
    if (tokens.isAt("WINDOW")) {
      throw tokens.peek().unsupported("a window function (WINDOW)");
    }
    return new Block(at, distinct, items, from, where, groupBy, having);
  }

  private Node groupKey() {
    if (tokens.isAt("ROLLUP", "(")
        || tokens.isAt("CUBE", "(")
        || tokens.isAt("GROUPING", "SETS")
        || tokens.isAt("(", ")")) {
      throw tokens.peek().unsupported("ROLLUP, CUBE or GROUPING SETS");
    }
    return expressions.expression();
  }

  private Item item() {
    Token first = tokens.peek();
    Node value = tokens.take("*") ? new Node.Star(first, List.of()) : expressions.expression();
    String text = tokens.textFrom(first);
    return new Item(
        value,
        tokens.take("AS") ? tokens.anyName() : tokens.isAtName() ? tokens.next() : null,
        text);
  }

  private From from() {
    From from = source();
    while (tokens.peek().isAny("JOIN", "INNER", "LEFT", "RIGHT", "FULL", "CROSS", "NATURAL")) {
      Token at = tokens.peek();
      boolean natural = tokens.take("NATURAL");
      Token kind = tokens.peek();
      if (!tokens.takeAny("INNER", "CROSS") && tokens.takeAny("LEFT", "RIGHT", "FULL")) {
        tokens.take("OUTER");
      }
      tokens.expect("JOIN");
      boolean qualified = !natural && !kind.is("CROSS");
      // In a JOIN b JOIN c ON x ON y, the right side is a join of its own.
      From right = qualified ? from() : source();
      List<Token> using = qualified && tokens.take("USING") ? tokens.names() : List.of();
      if (qualified && using.isEmpty() && !tokens.take("ON")) {
        throw tokens.expected("ON or USING");
      }
      Node on = qualified && using.isEmpty() ? expressions.expression() : null;
      from =
          new Joined(
              at,
              from,
              right,
              kind.isAny("LEFT", "FULL"),
              kind.isAny("RIGHT", "FULL"),
              natural,
              using,
              on);
    }
    return from;
  }

  private From source() {
    boolean lateral = tokens.take("LATERAL");
    From source =
        isAtSubQuery()
            ? new Derived(tokens.parenthesised(this::query), lateral)
            : tokens.isAt("(") ? tokens.parenthesised(this::from) : named();
    if (tokens.take("AS") || tokens.isAtName()) {
      source = new Aliased(source, tokens.name(), tokens.isAt("(") ? tokens.names() : List.of());
    }
    if (tokens.isAt("TABLESAMPLE")) {
      throw tokens.peek().unsupported("TABLESAMPLE");
    }
    return source;
  }

  private From named() {
    boolean only = tokens.take("ONLY");
    List<Token> path = tokens.isAtName() ? tokens.path() : List.of(tokens.name());
    if (tokens.isAt("(")) {
      throw path.get(0).unsupported("a function in FROM (" + path.get(path.size() - 1) + ")");
    }
    return new Named(path, only);
  }
}
