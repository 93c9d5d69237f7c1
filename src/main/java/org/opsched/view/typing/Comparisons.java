package org.opsched.view.typing;

import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Routine;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;

/** The comparisons, which every type has. */
public final class Comparisons {
  private static final Routine LENGTH =
      new Routine("length(interval)", a -> a.interval(0).length());

  private Comparisons() {}

  static void addTo(Functions functions) {
    for (Kind kind :
        EnumSet.complementOf(EnumSet.of(Kind.VARCHAR, Kind.UNKNOWN, Kind.OTHER, Kind.ANY))) {
      for (Operation test : EnumSet.range(Operation.EQUAL, Operation.GREATER)) {
        functions.add(
            test.infix() + "(" + kind + ", " + kind + ")",
            sides -> Typed.condition(Expr.call(test, keyOf(sides.get(0)), keyOf(sides.get(1)))));
      }
    }
  }

  /** Returns what a value compares by. A day and 24 hours are equal, but are not the same value. */
  public static Expr keyOf(Typed value) {
    return value.kind() == Kind.INTERVAL ? LENGTH.call(value.expr()) : value.expr();
  }

  /**
   * The result has the type to which = converts the first value. Whole numbers, dates and
   * timestamps have operators for mixed types, and so keep theirs.
   */
  public static Typed nullIf(Functions functions, List<Typed> sides) {
    if (sides.size() != 2) {
      throw new InvalidInputException("NULLIF takes two values");
    }
    Expr equal = functions.call("=", sides).expr();
    Kind first = sides.get(0).kind();
    Kind second = sides.get(1).kind();
    Typed value = sides.get(0);
    if (!(first.isWhole() && second.isWhole()) && !first.isMoment()) {
      boolean asText =
          first == Kind.TEXT || second == Kind.TEXT || (first != Kind.CHAR && second != Kind.CHAR);
      Type common = Objects.requireNonNull(Casts.commonType(sides));
      value =
          functions.casts.convert(
              value, !common.kind().isText() ? common : asText ? Type.TEXT : Type.of(Kind.CHAR));
    }
    return value.with(Expr.call(Operation.IF, equal, Expr.Literal.NULL, value.expr()));
  }
}
