package org.opsched.view.typing;

import java.math.BigDecimal;
import org.opsched.view.model.Expr;
import org.opsched.view.value.Numbers;
import org.opsched.view.value.Type;
import org.opsched.view.value.Type.Kind;
import org.opsched.view.value.Values;

/** An expression and its type. */
public record Typed(Expr expr, Type type) {
  public static final Typed NULL = new Typed(Expr.Literal.NULL, Type.of(Kind.UNKNOWN));

  public static Typed quoted(String text) {
    return new Typed(new Expr.Literal(text), NULL.type);
  }

  public static Typed condition(Expr expr) {
    return new Typed(expr, Type.BOOLEAN);
  }

  /**
   * A literal of digits alone has the least of INTEGER and BIGINT that holds it; any other is
   * NUMERIC.
   */
  public static Typed number(String text) {
    BigDecimal value = Numbers.read(text);
    int bits = text.matches("-?\\d+") ? value.toBigInteger().bitLength() : Long.SIZE;
    return new Typed(
        new Expr.Literal(Values.plain(value)),
        bits < Long.SIZE
            ? Type.of(bits < Integer.SIZE ? Kind.INTEGER : Kind.BIGINT)
            : Type.NUMERIC.with(Type.NONE, Math.max(0, value.scale())));
  }

  public Kind kind() {
    return type.kind();
  }

  public boolean isNull() {
    return expr.equals(Expr.Literal.NULL);
  }

  public Typed with(Expr otherExpr) {
    return new Typed(otherExpr, type);
  }

  /** Returns the value, which must be a constant other than null, for the sake of some feature. */
  <T> T constant(Class<T> kind, String feature) {
    if (expr instanceof Expr.Literal literal && kind.isInstance(literal.value())) {
      return kind.cast(literal.value());
    }
    throw Casts.unsupported(feature + " that is not a constant");
  }
}
