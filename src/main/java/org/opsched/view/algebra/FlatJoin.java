package org.opsched.view.algebra;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.model.SourceList;
import org.opsched.view.model.Table;

/** The join of one {@link Select} while it is put together, and its value for each variable. */
final class FlatJoin {
  /** The only row of a query with no FROM: a total over a union of nothing. */
  static final Select ONE_ROW =
      new Select(
          List.of(
              new Select.Source(
                  "nothing", new Table("nothing", List.of(), List.of(), List.of()), List.of())),
          List.of(),
          List.of(),
          List.of(),
          Expr.Literal.TRUE,
          List.of());

  private final SourceList sources = new SourceList();
  private final List<Integer> sourceOfColumn = new ArrayList<>();
  private final List<Expr> conditions = new ArrayList<>();
  private final Map<Integer, Expr> values = new HashMap<>();

  /** The sources that were made for the rows of earlier ones. */
  private long dependent;

  /** Adds a source, and returns its columns. */
  List<Expr> add(Table table, @Nullable List<Select> parts, boolean isDependent) {
    int source = sources.sources().size();
    List<Expr> columns = sources.add(table, parts);
    columns.forEach(column -> sourceOfColumn.add(source));
    dependent |= isDependent ? 1L << source : 0;
    return columns;
  }

  void require(Expr condition) {
    conditions.addAll(condition.split(Operation.AND));
  }

  void set(int variable, Expr value) {
    values.put(variable, value);
  }

  Expr valueOf(int variable) {
    return Objects.requireNonNull(values.get(variable));
  }

  /** Rewrites an expression over variables as one over the join's row. */
  Expr translate(Expr expr) {
    return expr.replace(variable -> valueOf(variable.index())).withinLimit();
  }

  Select select(
      List<Expr> groupBy, List<Select.Aggregate> aggregates, Expr copies, List<Expr> outputs) {
    if (sources.sources().isEmpty()) {
      add(new Table("one row", List.of(), List.of(), List.of()), List.of(ONE_ROW), false);
    }
    return new Select(
        sources.sources(), List.copyOf(conditions), groupBy, aggregates, copies, outputs);
  }

  /** Returns the query for some values of each row, with their repetitions or without. */
  Select rowsOf(List<Expr> wanted, boolean distinct) {
    List<Expr> keys =
        wanted.stream().filter(value -> !(value instanceof Expr.Literal)).distinct().toList();
    List<Expr> outputs =
        wanted.stream()
            .map(
                value ->
                    value instanceof Expr.Literal
                        ? value
                        : new Expr.Column(keys.indexOf(value), value.toString(), value.nullable()))
            .toList();
    return distinct
        ? select(keys, List.of(), Expr.Literal.TRUE, outputs)
        : select(
            keys,
            List.of(Select.Aggregate.ROWS),
            new Expr.Column(keys.size(), "rows", false),
            outputs);
  }

  private long sourcesOf(Expr expr) {
    return expr.columns()
        .mapToLong(column -> 1L << sourceOfColumn.get(column.index()))
        .reduce(0, (a, b) -> a | b);
  }

  /**
   * Returns the largest parts of an expression that each read one source, and so can be joined on.
   */
  Stream<Expr> joinablePartsOf(Expr expr) {
    return Long.bitCount(sourcesOf(expr)) == 1
        ? Stream.of(expr)
        : expr.operands().stream().flatMap(this::joinablePartsOf);
  }

  /**
   * Returns a query for the distinct values that some expressions take in the join's rows, and
   * perhaps more. One source alone gives them cheaply; its neighbours take part if they filter it.
   */
  Select distinctValuesOf(List<Expr> exprs) {
    long wanted = exprs.stream().mapToLong(this::sourcesOf).reduce(0, (a, b) -> a | b);
    long connected = connectedTo(wanted, ~dependent | (-1L >>> Long.numberOfLeadingZeros(wanted)));
    long taken =
        Long.bitCount(wanted) > 1 || (connected & ~wanted & filtering()) != 0 ? connected : wanted;
    FlatJoin copy = new FlatJoin();
    Map<Integer, Expr> moved = new HashMap<>();
    List<Select.Source> all = sources.sources();
    for (int source = 0; source < all.size(); source++) {
      if ((taken >> source & 1) == 1) {
        int column = sourceOfColumn.indexOf(source);
        for (Expr added : copy.add(all.get(source).table(), all.get(source).parts(), false)) {
          moved.put(column++, added);
        }
      }
    }
    UnaryOperator<Expr> move =
        expr -> expr.replace(column -> Objects.requireNonNull(moved.get(column.index())));
    conditions.stream()
        .filter(it -> (sourcesOf(it) & ~taken) == 0)
        .map(move)
        .forEach(copy::require);
    return copy.rowsOf(exprs.stream().map(move).toList(), true);
  }

  private long connectedTo(long start, long allowed) {
    long reached = start;
    for (long before = 0; before != reached; ) {
      before = reached;
      for (Expr condition : conditions) {
        long linked = sourcesOf(condition);
        reached |= (linked & reached) != 0 && (linked & ~allowed) == 0 ? linked : 0;
      }
    }
    return reached;
  }

  /**
   * Returns the sources that have a condition of their own, or that are independent sub-queries.
   */
  private long filtering() {
    long found =
        conditions.stream()
            .mapToLong(this::sourcesOf)
            .filter(it -> Long.bitCount(it) == 1)
            .reduce(0, (a, b) -> a | b);
    List<Select.Source> all = sources.sources();
    for (int source = 0; source < all.size(); source++) {
      found |= all.get(source).parts() == null ? 0 : 1L << source;
    }
    return found & ~dependent;
  }
}
