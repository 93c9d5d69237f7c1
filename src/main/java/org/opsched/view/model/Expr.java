package org.opsched.view.model;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.value.Values;

/**
 * An expression over a row of {@link Values}. Evaluation never fails, so a change that has been
 * admitted cannot stop half way, and no plan can raise an error that another would not.
 */
public sealed interface Expr {
  int MAX_PARTS = 100_000;

  @Nullable Object evaluate(@Nullable Object[] row);

  /** Returns false only if the value cannot be null. */
  boolean nullable();

  /** Returns whether a condition is true, and so neither false nor null. */
  default boolean holds(@Nullable Object[] row) {
    return evaluate(row) instanceof Boolean truth && truth;
  }

  default List<Expr> operands() {
    return List.of();
  }

  /** Returns the same operation on other operands, or its value if they are constant. */
  default Expr with(List<Expr> otherOperands) {
    return this;
  }

  default Stream<Column> columns() {
    return this instanceof Column column
        ? Stream.of(column)
        : operands().stream().flatMap(Expr::columns);
  }

  default Expr replace(Function<Column, Expr> replacement) {
    return rewrite(part -> part instanceof Column column ? replacement.apply(column) : null);
  }

  /** Replaces the outermost parts for which a rule gives something. */
  default Expr rewrite(Function<Expr, @Nullable Expr> rule) {
    Expr replacement = rule.apply(this);
    return replacement != null
        ? replacement
        : with(operands().stream().map(operand -> operand.rewrite(rule)).toList());
  }

  /** Returns this, or throws if it is too large. A part that is used twice can double the size. */
  default Expr withinLimit() {
    Deque<Expr> unseen = new ArrayDeque<>(List.of(this));
    for (int parts = 1; !unseen.isEmpty(); parts++) {
      if (parts > MAX_PARTS) {
        throw new InvalidInputException(
            "an expression, written out in full, passes the limit of " + MAX_PARTS + " parts");
      }
      unseen.addAll(unseen.pop().operands());
    }
    return this;
  }

  /** Returns the parts that an AND or an OR joins, however they are nested. */
  default List<Expr> split(Operation connective) {
    return this instanceof Call call && call.operation() == connective
        ? call.operands().stream().flatMap(operand -> operand.split(connective).stream()).toList()
        : List.of(this);
  }

  static Expr number(long value) {
    return new Literal(BigDecimal.valueOf(value));
  }

  static Expr call(Operation operation, Expr... operands) {
    return call(operation, Arrays.asList(operands));
  }

  /** Returns a call, or its value if the operands are constant. */
  static Expr call(Operation operation, List<Expr> operands) {
    if (operands.size() == 1 && (operation == Operation.AND || operation == Operation.OR)) {
      return operands.get(0);
    }
    return folded(new Call(operation, List.copyOf(operands)));
  }

  private static Expr folded(Expr call) {
    return call.operands().stream().allMatch(Literal.class::isInstance)
        ? new Literal(Values.plain(call.evaluate(new Object[0])))
        : call;
  }

  static Expr not(Expr condition) {
    return call(Operation.NOT, condition);
  }

  static Expr isNotNull(Expr operand) {
    return operand.nullable()
        ? call(Operation.NOT, call(Operation.IS_NULL, operand))
        : Literal.TRUE;
  }

  /** A place in the row, which may hold a whole number as a {@link Long}. */
  record Column(int index, String name, boolean nullable) implements Expr {
    @Override
    public @Nullable Object evaluate(@Nullable Object[] row) {
      return row[index] instanceof Long whole ? BigDecimal.valueOf(whole) : row[index];
    }

    public Column at(int otherIndex) {
      return new Column(otherIndex, name, nullable);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  /** A constant. */
  record Literal(@Nullable Object value) implements Expr {
    public static final Expr TRUE = new Literal(true);
    public static final Expr FALSE = new Literal(false);
    public static final Expr NULL = new Literal(null);

    @Override
    public @Nullable Object evaluate(@Nullable Object[] row) {
      return value;
    }

    @Override
    public boolean nullable() {
      return value == null;
    }

    @Override
    public String toString() {
      return Values.literal(value);
    }
  }

  /** An operation on other expressions. */
  record Call(Operation operation, List<Expr> operands) implements Expr {
    @Override
    public @Nullable Object evaluate(@Nullable Object[] row) {
      return switch (operation) {
        case AND -> connect(false, row);
        case OR -> connect(true, row);
        case IS_NULL -> operands.get(0).evaluate(row) == null;
        case IS_TRUE -> operands.get(0).holds(row);
        case IF -> operands.get(operands.get(0).holds(row) ? 1 : 2).evaluate(row);
        case COALESCE -> firstNotNull(row);
        case GREATEST -> extreme(1, row);
        case LEAST -> extreme(-1, row);
        case SAME -> same(operands.get(0).evaluate(row), operands.get(1).evaluate(row));
        default -> applyUnlessNull(row);
      };
    }

    @Override
    public Expr with(List<Expr> otherOperands) {
      return call(operation, otherOperands);
    }

    private @Nullable Object firstNotNull(@Nullable Object[] row) {
      Object value = null;
      for (int place = 0; value == null && place < operands.size(); place++) {
        value = operands.get(place).evaluate(row);
      }
      return value;
    }

    private @Nullable Object extreme(int sign, @Nullable Object[] row) {
      Object best = null;
      for (Expr operand : operands) {
        Object value = operand.evaluate(row);
        best =
            best == null
                    || (value != null && sign * Integer.signum(Values.compare(value, best)) > 0)
                ? value
                : best;
      }
      return best;
    }

    private static boolean same(@Nullable Object left, @Nullable Object right) {
      return left == null ? right == null : right != null && Values.equal(left, right);
    }

    private @Nullable Object connect(boolean decisive, @Nullable Object[] row) {
      boolean unknown = false;
      for (int place = 0; place < operands.size(); place++) {
        Object truth = operands.get(place).evaluate(row);
        if (truth == null) {
          unknown = true;
        } else if ((Boolean) truth == decisive) {
          return truth;
        }
      }
      return unknown ? null : !decisive;
    }

    private @Nullable Object applyUnlessNull(@Nullable Object[] row) {
      Object first = operands.get(0).evaluate(row);
      Object second = operands.size() > 1 ? operands.get(1).evaluate(row) : first;
      return first == null || second == null ? null : operation.apply(first, second);
    }

    @Override
    public boolean nullable() {
      return switch (operation) {
        case IS_NULL, IS_TRUE, SAME -> false;
        case COALESCE, GREATEST, LEAST -> operands.stream().allMatch(Expr::nullable);
        case IF -> operands.get(1).nullable() || operands.get(2).nullable();
        default -> operands.stream().anyMatch(Expr::nullable);
      };
    }

    @Override
    public String toString() {
      Stream<String> parts = operands.stream().map(Expr::toString);
      return operation.infix().isEmpty()
          ? parts.collect(Collectors.joining(", ", operation + "(", ")"))
          : parts.collect(Collectors.joining(" " + operation.infix() + " ", "(", ")"));
    }
  }

  /** A call of a routine. */
  record Apply(Routine routine, List<Expr> operands) implements Expr {
    @Override
    public @Nullable Object evaluate(@Nullable Object[] row) {
      Object[] values = new Object[operands.size()];
      for (int place = 0; place < values.length; place++) {
        Object value = operands.get(place).evaluate(row);
        if (value == null) {
          return null;
        }
        values[place] = value;
      }
      return routine.apply(values);
    }

    @Override
    public Expr with(List<Expr> otherOperands) {
      return folded(new Apply(routine, otherOperands));
    }

    @Override
    public boolean nullable() {
      return true;
    }

    @Override
    public String toString() {
      return operands.stream()
          .map(Expr::toString)
          .collect(Collectors.joining(", ", routine + "(", ")"));
    }
  }
}
