package org.opsched.view.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query as it is written. */
public sealed interface QueryText {
  Token at();

  /** A query with the clauses that go around any kind of one. */
  record Whole(
      Token at,
      List<With> with,
      QueryText body,
      List<SortItem> order,
      @Nullable Node limit,
      @Nullable Node offset)
      implements QueryText {}

  /** One SELECT. */
  record Block(
      Token at,
      boolean distinct,
      List<Item> items,
      List<From> from,
      @Nullable Node where,
      List<Node> groupBy,
      @Nullable Node having)
      implements QueryText {}

  /** The token tells UNION, INTERSECT and EXCEPT apart. */
  record SetOperation(Token at, boolean all, QueryText left, QueryText right)
      implements QueryText {}

  /** VALUES. */
  record Rows(Token at, List<List<Node>> rows) implements QueryText {}

  /** A query that WITH names. */
  record With(Token name, List<Token> columns, QueryText query) {}

  /** One entry of ORDER BY. */
  record SortItem(Node key, boolean descending, boolean nullsFirst) {}

  /** One entry of a select list, and how it was written. */
  record Item(Node value, @Nullable Token alias, String text) {}

  /** One entry of FROM. */
  sealed interface From {}

  /** A table, a view, or a query that WITH names. */
  record Named(List<Token> path, boolean only) implements From {}

  /** A query in FROM. */
  record Derived(QueryText query, boolean lateral) implements From {}

  /** An entry under another name, perhaps with other names for its first columns. */
  record Aliased(From from, Token alias, List<Token> columns) implements From {}

  /** A join, which may keep the rows of either side that find no partner. */
  record Joined(
      Token at,
      From left,
      From right,
      boolean keepsLeft,
      boolean keepsRight,
      boolean natural,
      List<Token> using,
      @Nullable Node on)
      implements From {}
}
