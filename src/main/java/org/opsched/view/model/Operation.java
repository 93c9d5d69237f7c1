package org.opsched.view.model;

import java.math.BigDecimal;
import org.opsched.view.value.Values;

/**
 * The operations that planning looks into; all others are {@link Routine}s. From {@link #NOT} on,
 * they give null if an operand is null.
 */
public enum Operation {
  AND("AND"),
  OR("OR"),
  IS_NULL,
  IS_TRUE,
  IF,
  COALESCE,
  GREATEST,
  LEAST,
  SAME("IS NOT DISTINCT FROM"),
  NOT,
  EQUAL("="),
  NOT_EQUAL("<>"),
  LESS("<"),
  AT_MOST("<="),
  AT_LEAST(">="),
  GREATER(">"),
  ADD("+"),
  SUBTRACT("-"),
  MULTIPLY("*");

  private final String infix;

  Operation() {
    this("");
  }

  Operation(String infix) {
    this.infix = infix;
  }

  public String infix() {
    return infix;
  }

  /** Returns whether this is one of the four comparisons that bound a range. */
  public boolean isInequality() {
    return this == LESS || this == AT_MOST || this == AT_LEAST || this == GREATER;
  }

  Object apply(Object first, Object second) {
    return switch (this) {
      case NOT -> !(Boolean) first;
      case EQUAL -> Values.equal(first, second);
      case NOT_EQUAL -> !Values.equal(first, second);
      case LESS -> Values.compare(first, second) < 0;
      case AT_MOST -> Values.compare(first, second) <= 0;
      case AT_LEAST -> Values.compare(first, second) >= 0;
      case GREATER -> Values.compare(first, second) > 0;
      case ADD -> ((BigDecimal) first).add((BigDecimal) second);
      case SUBTRACT -> ((BigDecimal) first).subtract((BigDecimal) second);
      case MULTIPLY -> ((BigDecimal) first).multiply((BigDecimal) second);
      default -> throw new IllegalStateException(this + " also takes null");
    };
  }
}
