package org.opsched.view.typing;

import java.util.Arrays;
import java.util.Set;
import java.util.function.Function;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Routine;
import org.opsched.view.model.Select;
import org.opsched.view.value.Interval;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/** Types the aggregate functions, and writes each with counts, sums, averages and extremes. */
public final class AggregateFunctions {
  private static final Set<String> NAMES =
      Set.of(
          "count",
          "sum",
          "avg",
          "min",
          "max",
          "bool_and",
          "bool_or",
          "every",
          "variance",
          "var_samp",
          "var_pop",
          "stddev",
          "stddev_samp",
          "stddev_pop");
  private static final Routine PART_OF_INTERVAL =
      new Routine(
          "part(interval)",
          a ->
              a.whole(1) == 0
                  ? a.interval(0).months()
                  : a.whole(1) == 1 ? a.interval(0).days() : a.interval(0).micros());
  private static final Routine INTERVAL_OF_PARTS =
      new Routine(
          "interval(parts)",
          a ->
              new Interval(
                  a.number(0).intValueExact(),
                  a.number(1).intValueExact(),
                  a.number(2).longValueExact()));

  private final Functions functions;
  private final Function<Select.Aggregate, Expr> variableOf;

  /** {@code variableOf} asks for an aggregate, and gives what stands for its value. */
  public AggregateFunctions(Functions functions, Function<Select.Aggregate, Expr> variableOf) {
    this.functions = functions;
    this.variableOf = variableOf;
  }

  public static boolean has(String name) {
    return NAMES.contains(name);
  }

  public Typed call(String name, Typed given, boolean distinct) {
    Typed argument = functions.casts.known(given);
    Kind kind = argument.kind();
    boolean extreme = name.equals("min") || name.equals("max");
    if (name.equals("count")) {
      Expr counted = distinct ? Comparisons.keyOf(argument) : argument.expr();
      return new Typed(
          variableOf.apply(new Select.Aggregate(Select.Function.COUNT, counted, distinct)),
          Type.BIGINT);
    } else if (extreme || name.startsWith("bool_") || name.equals("every")) {
      Expr value = extreme ? argument.expr() : functions.casts.condition(given, name);
      boolean greatest = name.equals("max") || name.equals("bool_or");
      return new Typed(
          variableOf.apply(
              Select.Aggregate.of(greatest ? Select.Function.MAX : Select.Function.MIN, value)),
          !extreme ? Type.BOOLEAN : kind == Kind.VARCHAR ? Type.TEXT : argument.type());
    }
    boolean linear = name.equals("sum") || name.equals("avg");
    if (linear && (kind.isNumber() || given.isNull())) {
      boolean sum = name.equals("sum");
      Expr value =
          variableOf.apply(
              new Select.Aggregate(
                  sum ? Select.Function.SUM : Select.Function.AVG, argument.expr(), distinct));
      if (kind == Kind.FLOAT) {
        return new Typed(value, Type.of(kind));
      }
      boolean small = kind == Kind.SMALLINT || kind == Kind.INTEGER;
      return new Typed(
          value,
          !sum
              ? Type.NUMERIC
              : small ? Type.BIGINT : Type.NUMERIC.with(Type.NONE, argument.type().scale()));
    } else if (linear && kind == Kind.INTERVAL && !distinct) {
      Typed sum = sumOfIntervals(argument);
      return name.equals("sum") ? sum : functions.call("/", sum, call("count", argument, false));
    } else if (kind.isNumber() && !distinct) {
      return spread(name, argument);
    }
    throw Casts.unsupported(
        "the aggregate " + name + "(" + (distinct ? "DISTINCT " : "") + argument.type() + ")");
  }

  private Typed sumOfIntervals(Typed argument) {
    Expr[] sums = new Expr[3];
    Arrays.setAll(
        sums,
        part ->
            variableOf.apply(
                Select.Aggregate.of(
                    Select.Function.SUM,
                    PART_OF_INTERVAL.call(argument.expr(), Expr.number(part)))));
    return new Typed(INTERVAL_OF_PARTS.call(sums), Type.of(Kind.INTERVAL));
  }

  /** With exact sums, the textbook formula loses nothing. */
  private Typed spread(String name, Typed argument) {
    Typed value =
        argument.kind() == Kind.FLOAT ? argument : new Typed(argument.expr(), Type.NUMERIC);
    Typed count = call("count", value, false);
    Typed sum = call("sum", value, false);
    Typed squares = call("sum", functions.call("*", value, value), false);
    Typed freedom = name.endsWith("_pop") ? count : functions.call("-", count, Typed.number("1"));
    Typed variance =
        functions.call(
            "/",
            functions.call("-", functions.call("*", count, squares), functions.call("*", sum, sum)),
            functions.call("*", count, freedom));
    return name.startsWith("stddev") ? functions.call("sqrt", variance) : variance;
  }
}
