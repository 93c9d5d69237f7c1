package org.opsched.view.typing;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.UnaryOperator;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Routine;
import org.opsched.view.query.Constant;
import org.opsched.view.value.Numbers;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/**
 * Arithmetic and rounding. Each result knows the decimals that PostgreSQL would print, if it can.
 */
final class NumberFunctions {
  private static final int MAX_EXPONENT = 100;

  /** A float that has been rounded to the 53 bits of a double. */
  private static final Type BINARY = Type.of(Kind.FLOAT).with(53, Type.NONE);

  private static final Routine QUOTIENT =
      new Routine("divide(exactly)", a -> Numbers.quotient(a.number(0), a.number(1)));
  private static final Routine WHOLE_QUOTIENT =
      new Routine("div(whole)", a -> a.number(0).divide(a.number(1), 0, RoundingMode.DOWN));
  private static final Routine REMAINDER =
      new Routine("mod(any)", a -> a.number(0).remainder(a.number(1)));
  private static final Routine ABS = new Routine("abs(any)", a -> a.number(0).abs());
  private static final Routine POWER =
      new Routine("power(whole)", a -> a.number(0).pow(a.whole(1)));

  private NumberFunctions() {}

  static void addTo(Functions functions) {
    for (Kind kind : EnumSet.range(Kind.SMALLINT, Kind.FLOAT)) {
      addArithmetic(functions, kind);
    }
    for (Kind kind : List.of(Kind.NUMERIC, Kind.FLOAT)) {
      String one = "(" + kind + ")";
      RoundingMode nearest = kind == Kind.FLOAT ? RoundingMode.HALF_EVEN : RoundingMode.HALF_UP;
      functions.add("round" + one, rounding(nearest));
      functions.add("trunc truncate" + one, rounding(RoundingMode.DOWN));
      functions.add("floor" + one, rounding(RoundingMode.FLOOR));
      functions.add("ceil ceiling" + one, rounding(RoundingMode.CEILING));
      functions.add("sign" + one, kind, a -> a.number(0).signum());
      functions.add("sqrt" + one, kind, a -> Numbers.squareRoot(a.number(0)));
      functions.add("power pow ^(" + kind + ", " + kind + ")", NumberFunctions::power);
    }
    functions.add("round(numeric, bigint)", rounding(RoundingMode.HALF_UP));
    functions.add("trunc truncate(numeric, bigint)", rounding(RoundingMode.DOWN));
    functions.add("div(numeric, numeric)", binary(WHOLE_QUOTIENT::call, (left, right) -> 0));
  }

  private static void addArithmetic(Functions functions, Kind kind) {
    String two = "(" + kind + ", " + kind + ")";
    functions.add(
        "+" + two,
        orInBinary(
            "+",
            Double::sum,
            binary((left, right) -> Expr.call(Operation.ADD, left, right), Math::max)));
    functions.add(
        "-" + two,
        orInBinary(
            "-",
            (left, right) -> left - right,
            binary((left, right) -> Expr.call(Operation.SUBTRACT, left, right), Math::max)));
    functions.add(
        "*" + two,
        orInBinary(
            "*",
            (left, right) -> left * right,
            binary((left, right) -> Expr.call(Operation.MULTIPLY, left, right), Integer::sum)));
    functions.add(
        "/" + two,
        orInBinary(
            "/",
            (left, right) -> left / right,
            binary(
                kind.isWhole() ? WHOLE_QUOTIENT::call : QUOTIENT::call,
                (left, right) -> Type.NONE)));
    if (kind != Kind.FLOAT) {
      functions.add("mod %" + two, binary(REMAINDER::call, Math::max));
    }
    functions.add("+(" + kind + ")", arguments -> arguments.get(0));
    functions.add(
        "-(" + kind + ")",
        unary(operand -> Expr.call(Operation.MULTIPLY, Expr.number(-1), operand)));
    functions.add("abs(" + kind + ")", unary(ABS::call));
  }

  /**
   * A quotient of floats cannot be exact, so it and all that is computed from it are rounded as in
   * PostgreSQL. Otherwise a third times 300 would fall short of 100.
   */
  private static Functions.Builder orInBinary(
      String symbol, DoubleBinaryOperator operation, Functions.Builder exact) {
    Routine routine =
        new Routine(
            symbol + "(binary)",
            a ->
                new BigDecimal(
                    NumberOutput.toString(
                        operation.applyAsDouble(
                            a.number(0).doubleValue(), a.number(1).doubleValue()),
                        true)));
    return sides ->
        sides.stream()
                .anyMatch(
                    side ->
                        side.type().equals(BINARY)
                            || (side.kind() == Kind.FLOAT && symbol.equals("/")))
            ? new Typed(routine.call(sides.get(0).expr(), sides.get(1).expr()), BINARY)
            : exact.build(sides);
  }

  private static Functions.Builder unary(UnaryOperator<Expr> operation) {
    return arguments ->
        withScale(
            operation.apply(arguments.get(0).expr()),
            arguments.get(0),
            arguments.get(0).type().scale());
  }

  private static Functions.Builder binary(BinaryOperator<Expr> operation, IntBinaryOperator scale) {
    return sides -> {
      int left = sides.get(0).type().scale();
      int right = sides.get(1).type().scale();
      return withScale(
          operation.apply(sides.get(0).expr(), sides.get(1).expr()),
          sides.get(0),
          left == Type.NONE || right == Type.NONE
              ? Type.NONE
              : scale.applyAsInt(Math.max(0, left), Math.max(0, right)));
    };
  }

  private static Typed withScale(Expr result, Typed operand, int scale) {
    Type type = operand.type().equals(BINARY) ? BINARY : operand.type().unmodified();
    return new Typed(result, type.kind() == Kind.NUMERIC ? type.with(Type.NONE, scale) : type);
  }

  private static Functions.Builder rounding(RoundingMode mode) {
    return arguments -> {
      Expr decimals = arguments.size() == 1 ? Expr.number(0) : arguments.get(1).expr();
      int scale =
          decimals instanceof Expr.Literal literal
                  && literal.value() instanceof BigDecimal count
                  && count.abs().doubleValue() <= Constant.MAX_DIGITS
              ? count.intValue()
              : Type.NONE;
      return withScale(
          Casts.ROUND.call(arguments.get(0).expr(), decimals, new Expr.Literal(mode)),
          arguments.get(0),
          scale);
    };
  }

  private static Typed power(List<Typed> arguments) {
    BigDecimal exponent = arguments.get(1).constant(BigDecimal.class, "an exponent");
    if (exponent.scale() > 0 || exponent.abs().doubleValue() > MAX_EXPONENT) {
      throw Casts.unsupported("an exponent that is not whole, or is past " + MAX_EXPONENT + ",");
    }
    Expr power = POWER.call(arguments.get(0).expr(), new Expr.Literal(exponent.abs()));
    return withScale(
        exponent.signum() < 0 ? QUOTIENT.call(Expr.number(1), power) : power,
        arguments.get(0),
        Type.NONE);
  }
}
