package org.opsched.view.model;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.value.Interval;

/**
 * A function of values. It gives null where PostgreSQL would stop with an error, and is not called
 * with a null. Routines of one signature are equal.
 */
public record Routine(String signature, Body body) {
  /** Computes the value. It may give a whole number as an {@link Integer} or a {@link Long}. */
  public interface Body {
    @Nullable Object apply(Arguments arguments);
  }

  /** The values that a routine is called with. */
  public static final class Arguments {
    private final Object[] values;

    Arguments(Object[] values) {
      this.values = values;
    }

    public <T> T get(int place, Class<T> type) {
      return type.cast(values[place]);
    }

    public String text(int place) {
      return (String) values[place];
    }

    public BigDecimal number(int place) {
      return (BigDecimal) values[place];
    }

    /** Returns a whole number, or the nearest that an int holds. */
    public int whole(int place) {
      return (int) number(place).doubleValue();
    }

    public LocalDate date(int place) {
      return (LocalDate) values[place];
    }

    public LocalDateTime timestamp(int place) {
      return (LocalDateTime) values[place];
    }

    public Instant instant(int place) {
      return (Instant) values[place];
    }

    public Interval interval(int place) {
      return (Interval) values[place];
    }

    public ZoneId zone(int place) {
      return (ZoneId) values[place];
    }
  }

  /** Returns a call, or its value if the operands are constant. */
  public Expr call(Expr... operands) {
    return new Expr.Apply(this, List.of()).with(List.of(operands));
  }

  @Nullable Object apply(Object[] values) {
    try {
      Object value = body.apply(new Arguments(values));
      return value instanceof Integer || value instanceof Long
          ? BigDecimal.valueOf(((Number) value).longValue())
          : value;
    } catch (ArithmeticException
        | DateTimeException
        | InvalidInputException
        | NumberFormatException errorInPostgres) {
      return null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Routine routine && signature.equals(routine.signature);
  }

  @Override
  public int hashCode() {
    return signature.hashCode();
  }

  @Override
  public String toString() {
    return StringUtils.substringBefore(signature, "(");
  }
}
