package org.opsched.view.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A query: a join, its groups, and what is shown of each group.
 *
 * <p>The join's row is the rows of all sources, end to end. A group's row is its {@code groupBy}
 * values and then its aggregates. With nothing to group by, there is one group even of no rows.
 *
 * @param conditions what the join's row must meet
 * @param copies how often the group's row is shown: a number, or a condition for showing it once
 * @param outputs the result's columns, from the group's row
 */
public record Select(
    List<Source> sources,
    List<Expr> conditions,
    List<Expr> groupBy,
    List<Aggregate> aggregates,
    Expr copies,
    List<Expr> outputs) {

  /**
   * One use of a table. Tables and sub-queries are told apart by identity, and may be shared.
   *
   * @param parts null for a stored table; otherwise the sub-queries whose rows together stand in
   *     for one, and whose outputs may go on past its columns
   */
  public record Source(String alias, Table table, @Nullable List<Select> parts) {}

  /** A function of the values of an argument that are not null. */
  public record Aggregate(Function function, Expr argument, boolean distinct) {
    public static final Aggregate ROWS = new Aggregate(Function.COUNT, Expr.number(1), false);

    public static Aggregate of(Function function, Expr argument) {
      return new Aggregate(function, argument, false);
    }
  }

  /** The aggregate functions. */
  public enum Function {
    COUNT,
    SUM,
    AVG,
    MIN,
    MAX
  }
}
