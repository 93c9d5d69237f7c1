package org.opsched.view.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;

/**
 * Arithmetic on dates, timestamps and instants, as PostgreSQL does it. The greatest and the least
 * value of each class stand for infinity and -infinity.
 */
public final class Moments {
  /** PostgreSQL counts from here, and rounds half a unit away from here. */
  private static final LocalDateTime ORIGIN = LocalDateTime.of(2000, 1, 1, 0, 0);

  private Moments() {}

  public static boolean isFinite(Object moment) {
    if (moment instanceof Instant instant) {
      return !instant.equals(Instant.MAX) && !instant.equals(Instant.MIN);
    }
    LocalDate date =
        moment instanceof LocalDateTime local ? local.toLocalDate() : (LocalDate) moment;
    return !date.equals(LocalDate.MAX) && !date.equals(LocalDate.MIN);
  }

  private static <T> T finite(T moment) {
    if (!isFinite(moment)) {
      throw new DateTimeException("the time is infinite");
    }
    return moment;
  }

  public static LocalDateTime startOf(LocalDate date) {
    return date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
  }

  /** Returns the microseconds since midnight. */
  public static long timeOf(LocalDateTime moment) {
    return finite(moment).getLong(ChronoField.MICRO_OF_DAY);
  }

  /** A time that the clocks show twice means the later, and one that they skip is moved on. */
  public static Instant instantOf(LocalDateTime local, ZoneId zone) {
    if (!isFinite(local)) {
      return local.getYear() < 0 ? Instant.MIN : Instant.MAX;
    }
    return local.atZone(zone).withLaterOffsetAtOverlap().toInstant();
  }

  public static LocalDateTime localOf(Instant instant, ZoneId zone) {
    if (!isFinite(instant)) {
      return instant.equals(Instant.MIN) ? LocalDateTime.MIN : LocalDateTime.MAX;
    }
    return LocalDateTime.ofInstant(instant, zone);
  }

  /** Rounds the seconds to some decimals, unless that is {@link Type#NONE}. */
  public static LocalDateTime round(LocalDateTime moment, int decimals) {
    if (decimals == Type.NONE || !isFinite(moment)) {
      return moment;
    }
    BigDecimal seconds = secondsOf(Duration.between(ORIGIN, moment));
    return ORIGIN.plus(
        microsOf(Numbers.round(seconds, decimals, RoundingMode.HALF_UP)), ChronoUnit.MICROS);
  }

  public static Instant round(Instant instant, int decimals) {
    return decimals == Type.NONE
        ? instant
        : instantOf(round(localOf(instant, ZoneOffset.UTC), decimals), ZoneOffset.UTC);
  }

  public static LocalDate plusDays(LocalDate date, long days) {
    return isFinite(date) ? date.plusDays(days) : date;
  }

  public static long daysBetween(LocalDate from, LocalDate to) {
    return ChronoUnit.DAYS.between(finite(from), finite(to));
  }

  /** Adds the months and then the days on the zone's calendar, and then the rest on the clock. */
  public static Instant plus(Instant instant, Interval interval, ZoneId zone) {
    if (!isFinite(instant)) {
      return instant;
    }
    Instant moved = instant;
    if (interval.months() != 0) {
      moved = instantOf(localOf(moved, zone).plusMonths(interval.months()), zone);
    }
    if (interval.days() != 0) {
      moved = instantOf(localOf(moved, zone).plusDays(interval.days()), zone);
    }
    return moved.plus(interval.micros(), ChronoUnit.MICROS);
  }

  /** Returns a difference in days of 24 hours, and the rest. */
  public static Interval between(Instant from, Instant to) {
    long micros = microsOf(secondsOf(Duration.between(finite(from), finite(to))));
    return new Interval(
        0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
  }

  /** Subtracts field by field, and borrows the days of the earlier time's month. */
  public static Interval age(Instant to, Instant from, ZoneId zone) {
    if (to.isBefore(from)) {
      return age(/* to= */ from, /* from= */ to, zone).negated();
    }
    LocalDateTime start = localOf(from, zone);
    LocalDateTime end = localOf(to, zone);
    long micros = timeOf(end) - timeOf(start);
    int days = end.getDayOfMonth() - start.getDayOfMonth() - (micros < 0 ? 1 : 0);
    long months =
        end.getLong(ChronoField.PROLEPTIC_MONTH) - start.getLong(ChronoField.PROLEPTIC_MONTH);
    return new Interval(
        Math.toIntExact(days < 0 ? months - 1 : months),
        days < 0 ? days + start.toLocalDate().lengthOfMonth() : days,
        Math.floorMod(micros, Interval.MICROS_PER_DAY));
  }

  /** A unit of the clock keeps the instant's offset, even in an hour that is repeated. */
  public static Instant truncate(Instant instant, Unit unit, ZoneId zone) {
    if (!isFinite(instant)) {
      return instant;
    }
    ZoneId within = unit.micros == 0 ? zone : zone.getRules().getOffset(instant);
    return instantOf(unit.startAround(localOf(instant, zone)), within);
  }

  public static BigDecimal epochOf(Instant instant) {
    return secondsOf(Duration.between(Instant.EPOCH, finite(instant)));
  }

  public static Instant atEpoch(BigDecimal seconds) {
    return Instant.EPOCH.plus(microsOf(seconds), ChronoUnit.MICROS);
  }

  private static BigDecimal secondsOf(Duration duration) {
    return BigDecimal.valueOf(duration.toSeconds())
        .add(BigDecimal.valueOf(duration.toNanosPart() / 1000, 6));
  }

  private static long microsOf(BigDecimal seconds) {
    return seconds.setScale(6, RoundingMode.HALF_EVEN).unscaledValue().longValueExact();
  }
}
