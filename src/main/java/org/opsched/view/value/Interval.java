package org.opsched.view.value;

import java.math.BigDecimal;
import java.util.function.DoubleUnaryOperator;

/**
 * A length of time. Months and days are kept apart, as their lengths depend on where they start.
 */
public record Interval(int months, int days, long micros) {
  static final long MICROS_PER_DAY = 86_400_000_000L;
  static final int DAYS_PER_MONTH = 30;
  private static final double SECONDS_PER_DAY = 86_400;

  /** Returns the microseconds by which intervals compare, with 30 days to a month. */
  public BigDecimal length() {
    return BigDecimal.valueOf((long) months * DAYS_PER_MONTH + days)
        .multiply(BigDecimal.valueOf(MICROS_PER_DAY))
        .add(BigDecimal.valueOf(micros));
  }

  public Interval plus(Interval other) {
    return new Interval(
        Math.addExact(months, other.months),
        Math.addExact(days, other.days),
        Math.addExact(micros, other.micros));
  }

  public Interval negated() {
    return new Interval(Math.negateExact(months), Math.negateExact(days), Math.negateExact(micros));
  }

  /**
   * Multiplies or divides each part. Fractions of months become days, and those of days seconds,
   * each to six decimals in floating point, as in PostgreSQL.
   */
  public Interval scaled(DoubleUnaryOperator scale) {
    double exactMonths = scale.applyAsDouble(months);
    double exactDays = scale.applyAsDouble(days);
    double spiltDays = toSixDecimals(exactMonths % 1 * DAYS_PER_MONTH);
    double spiltSeconds =
        toSixDecimals((exactDays % 1 + spiltDays - (int) spiltDays) * SECONDS_PER_DAY);
    double exactMicros =
        scale.applyAsDouble((double) micros) + spiltSeconds % SECONDS_PER_DAY * 1e6;
    if (!(Math.abs(exactMicros) < 0x1p63 && Math.abs(exactDays) < 0x1p31)) {
      throw new ArithmeticException("the interval is out of range");
    }
    return new Interval(
        Math.toIntExact((long) exactMonths),
        Math.toIntExact(
            (long) exactDays + (long) spiltDays + (long) (spiltSeconds / SECONDS_PER_DAY)),
        (long) Math.rint(exactMicros));
  }

  private static double toSixDecimals(double number) {
    return Math.rint(number * 1e6) / 1e6;
  }

  /** Drops what is finer than the last field of a type such as INTERVAL DAY. */
  public Interval truncatedTo(Unit unit) {
    return switch (unit) {
      case YEAR -> new Interval(months / 12 * 12, 0, 0);
      case MONTH -> new Interval(months, 0, 0);
      case DAY -> new Interval(months, days, 0);
      case HOUR, MINUTE -> new Interval(months, days, micros / unit.micros * unit.micros);
      default -> this;
    };
  }

  /** Returns the seconds that EXTRACT gives as EPOCH, in which a year has 365.25 days. */
  public BigDecimal epoch() {
    long quarterDays = months / 12 * 1461L + 4L * (months % 12L * DAYS_PER_MONTH + days);
    return BigDecimal.valueOf(quarterDays * 21_600).add(BigDecimal.valueOf(micros, 6));
  }

  @Override
  public String toString() {
    return IntervalText.write(this);
  }
}
