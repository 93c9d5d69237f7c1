package org.opsched.view.value;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/**
 * What all values share. A value is null, a {@link BigDecimal}, a {@link String}, a {@link
 * Boolean}, a {@link LocalDate}, a {@link LocalDateTime}, an {@link Instant} or an {@link
 * Interval}. An enum's label is its rank, and a time of day its microseconds.
 */
public final class Values {
  private static final int LONGEST_QUOTE = 63;

  private Values() {}

  /** Orders two values of one type. */
  public static int compare(Object left, Object right) {
    if (left instanceof BigDecimal number) {
      return number.compareTo((BigDecimal) right);
    } else if (left instanceof String text) {
      return text.compareTo((String) right);
    } else if (left instanceof LocalDate date) {
      return date.compareTo((LocalDate) right);
    } else if (left instanceof LocalDateTime moment) {
      return moment.compareTo((LocalDateTime) right);
    } else if (left instanceof Instant instant) {
      return instant.compareTo((Instant) right);
    } else if (left instanceof Interval interval) {
      return interval.length().compareTo(((Interval) right).length());
    }
    return ((Boolean) left).compareTo((Boolean) right);
  }

  public static boolean equal(Object left, Object right) {
    return left instanceof BigDecimal number
        ? number.compareTo((BigDecimal) right) == 0
        : left.equals(right);
  }

  /** Drops a number's zeros after the point, so that equal values are equal objects. */
  public static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof BigDecimal number && number.scale() != 0) {
      BigDecimal shortest = number.stripTrailingZeros();
      return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
    }
    return value;
  }

  /** Folds a word into a hash, whose high bits are the best. */
  public static long mix(long hash, long word) {
    long mixed = (hash ^ word) * 0x9e3779b97f4a7c15L;
    return (mixed ^ (mixed >>> 32)) * 0xbf58476d1ce4e5b9L;
  }

  /** Writes a value as SQL would. */
  public static String literal(@Nullable Object value) {
    if (value instanceof String text) {
      return "'" + text.replace("'", "''") + "'";
    }
    return value instanceof BigDecimal number
        ? number.toPlainString()
        : value == null ? "NULL" : value.toString();
  }

  static InvalidInputException expected(String wanted, Object given) {
    return new InvalidInputException(
        "expected "
            + wanted
            + ", but found "
            + StringUtils.abbreviate(literal(given), LONGEST_QUOTE));
  }
}
