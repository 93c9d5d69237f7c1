package org.opsched.view.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import org.opsched.view.query.Constant;

/** Reads, divides and rounds exact decimals. */
public final class Numbers {
  private static final int LONGEST_SPELLING = 3 * Constant.MAX_DIGITS;

  private Numbers() {}

  static Long readWhole(Object given, int bits) {
    Long whole;
    if (given instanceof Long exact) {
      whole = exact;
    } else if (given instanceof Integer small) {
      whole = small.longValue();
    } else if (given instanceof String text && text.strip().endsWith(".000")) {
      // In much of Europe, 12.000 is twelve thousand.
      throw Values.expected("a whole number with no point, which could mark thousands", given);
    } else {
      try {
        whole = read(given).longValueExact();
      } catch (ArithmeticException e) {
        throw Values.expected("a whole number of " + bits + " bits", given);
      }
    }
    long overflow = whole >> (bits - 1);
    if (overflow != 0 && overflow != -1) {
      throw Values.expected("a whole number of " + bits + " bits", given);
    }
    return whole;
  }

  static BigDecimal readDecimal(Object given, int digits, int scale) {
    BigDecimal number = read(given);
    if (digits == Type.NONE) {
      return (BigDecimal) Objects.requireNonNull(Values.plain(number));
    }
    number = number.setScale(scale, RoundingMode.HALF_UP);
    if (number.precision() > digits) {
      throw Values.expected("at most " + (digits - scale) + " digits before the point", given);
    }
    return number;
  }

  /** Reads a number with the decimals that it is written with. */
  public static BigDecimal read(Object given) {
    BigDecimal number = given instanceof BigDecimal exact ? exact : parse(given);
    if (number.scale() > Constant.MAX_DIGITS
        || (long) number.precision() - number.scale() > Constant.MAX_DIGITS) {
      throw Values.expected("at most " + Constant.MAX_DIGITS + " digits", given.toString());
    }
    return number;
  }

  private static BigDecimal parse(Object given) {
    String text = given.toString().strip();
    if (text.length() > LONGEST_SPELLING) {
      throw Values.expected("a number of at most " + Constant.MAX_DIGITS + " digits", text);
    }
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw Values.expected("a number such as -1234.5, finite and with no grouping or unit", given);
    }
  }

  /** Divides to 34 significant digits, or to 34 more than the whole part has if that is long. */
  public static BigDecimal quotient(BigDecimal dividend, BigDecimal divisor) {
    BigDecimal quotient = dividend.divide(divisor, MathContext.DECIMAL128);
    int wholeDigits = quotient.precision() - quotient.scale();
    int digits = MathContext.DECIMAL128.getPrecision();
    return wholeDigits <= digits / 2
        ? quotient
        : dividend.divide(divisor, new MathContext(wholeDigits + digits, RoundingMode.HALF_EVEN));
  }

  public static BigDecimal squareRoot(BigDecimal number) {
    int wholeDigits = Math.max(0, number.precision() - number.scale()) / 2;
    return number.sqrt(new MathContext(wholeDigits + MathContext.DECIMAL128.getPrecision()));
  }

  public static BigDecimal round(BigDecimal number, int decimals, RoundingMode mode) {
    // Rounding further left than this gives 0 as well, but would raise ten to a huge power.
    int leftmost = Math.min(0, number.scale() - number.precision() - 1);
    return decimals >= number.scale()
        ? number
        : number.setScale(Math.max(decimals, leftmost), mode);
  }
}
