package org.opsched.view.value;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What EXTRACT can take from a timestamp or an interval. */
public enum DatePart {
  YEAR,
  QUARTER,
  MONTH,
  WEEK,
  DAY,
  HOUR,
  MINUTE,
  SECOND,
  MILLISECOND,
  MICROSECOND,
  DOW,
  ISODOW,
  DOY,
  ISOYEAR,
  EPOCH;

  public static Optional<DatePart> spelt(String word) {
    String name = Unit.spelt(word).map(Unit::name).orElse(word);
    return Stream.of(values()).filter(part -> part.name().equalsIgnoreCase(name)).findFirst();
  }

  public int decimals() {
    return this == SECOND || this == EPOCH ? 6 : this == MILLISECOND ? 3 : 0;
  }

  public boolean isOfTheClock() {
    return List.of(HOUR, MINUTE, SECOND, MILLISECOND, MICROSECOND, EPOCH).contains(this);
  }

  public boolean isOfIntervals() {
    return isOfTheClock() || this == YEAR || this == MONTH || this == DAY;
  }

  /** Returns this part of a timestamp, or null if that is infinite. */
  public @Nullable BigDecimal of(LocalDateTime moment) {
    if (!Moments.isFinite(moment)) {
      return null;
    } else if (this == EPOCH) {
      return Moments.epochOf(moment.toInstant(ZoneOffset.UTC));
    } else if (isOfTheClock()) {
      return of(new Interval(0, 0, Moments.timeOf(moment)));
    }
    return BigDecimal.valueOf(
        switch (this) {
          case YEAR -> withoutYearZero(moment.getYear());
          case ISOYEAR -> withoutYearZero(moment.get(IsoFields.WEEK_BASED_YEAR));
          case QUARTER -> moment.get(IsoFields.QUARTER_OF_YEAR);
          case MONTH -> moment.getMonthValue();
          case WEEK -> moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
          case DOW -> moment.getDayOfWeek().getValue() % 7;
          case ISODOW -> moment.getDayOfWeek().getValue();
          case DOY -> moment.getDayOfYear();
          default -> moment.getDayOfMonth();
        });
  }

  private static int withoutYearZero(int year) {
    return year > 0 ? year : year - 1;
  }

  public BigDecimal of(Interval interval) {
    return switch (this) {
      case EPOCH -> interval.epoch();
      case YEAR -> BigDecimal.valueOf(interval.months() / 12);
      case MONTH -> BigDecimal.valueOf(interval.months() % 12);
      case DAY -> BigDecimal.valueOf(interval.days());
      case HOUR -> BigDecimal.valueOf(interval.micros() / Unit.HOUR.micros);
      case MINUTE -> BigDecimal.valueOf(interval.micros() / Unit.MINUTE.micros % 60);
      default -> BigDecimal.valueOf(interval.micros() % Unit.MINUTE.micros, decimals());
    };
  }
}
