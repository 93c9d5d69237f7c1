package org.opsched.view.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads and writes dates and times in the ISO style, which is PostgreSQL's default. */
public final class MomentText {
  private static final int LAST_YEAR = 9999;
  private static final String TIME =
      "(?<hour>\\d\\d?):(?<minute>[0-5]\\d)(?::(?<second>[0-5]\\d(?:\\.\\d{1,20})?))?";
  private static final Pattern TIME_OF_DAY = Pattern.compile(TIME);
  private static final Pattern MOMENT =
      Pattern.compile(
          "(?<year>\\d{4})-(?<month>\\d\\d?)-(?<day>\\d\\d?)(?:[ Tt]"
              + TIME
              + " ?(?:(?<offset>[+-]\\d\\d(?::?\\d\\d){0,2})|(?<zone>[A-Za-z][\\w/+-]*))?)?");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]?infinity");

  private MomentText() {}

  static LocalDate readDate(Object given) {
    if (given instanceof LocalDate date && inRange(date)) {
      return date;
    }
    String wanted = "a date such as 2024-01-31";
    LocalDateTime moment = readLocal(given, wanted);
    if (Moments.isFinite(moment) && !moment.toLocalTime().equals(LocalTime.MIDNIGHT)) {
      throw Values.expected(wanted, given);
    }
    return moment.toLocalDate();
  }

  static LocalDateTime readTimestamp(Object given) {
    return readLocal(given, "a timestamp with no zone, such as 2024-01-31 23:59:00");
  }

  private static LocalDateTime readLocal(Object given, String wanted) {
    if (given instanceof LocalDateTime moment
        && inRange(moment.toLocalDate())
        && moment.get(ChronoField.NANO_OF_SECOND) % 1000 == 0) {
      return moment;
    } else if (given instanceof LocalDate date && !Moments.isFinite(date)) {
      return Moments.startOf(date);
    } else if (given instanceof LocalDateTime moment && !Moments.isFinite(moment)) {
      return moment;
    }
    String text = given.toString().strip();
    Matcher parts = MOMENT.matcher(text);
    if (parts.matches() && parts.group("offset") == null && parts.group("zone") == null) {
      return localOf(parts, wanted, given);
    } else if (INFINITY.matcher(text).matches()) {
      return text.startsWith("-") ? LocalDateTime.MIN : LocalDateTime.MAX;
    }
    throw Values.expected(wanted, given);
  }

  static Instant readInstant(Object given, SessionZone zone) {
    String wanted = "a timestamp such as 2024-01-31 23:59:00+01";
    Object plain = given instanceof ZonedDateTime zoned ? zoned.toOffsetDateTime() : given;
    Matcher parts = MOMENT.matcher(plain.toString().strip());
    if (parts.matches() && parts.group("zone") != null) {
      return Moments.instantOf(
          localOf(parts, wanted, given), SessionZone.named(parts.group("zone")));
    } else if (parts.matches() && parts.group("offset") != null) {
      try {
        return localOf(parts, wanted, given).toInstant(ZoneOffset.of(parts.group("offset")));
      } catch (DateTimeException e) {
        throw Values.expected(wanted, given);
      }
    }
    LocalDateTime local = readLocal(given, wanted);
    return Moments.instantOf(local, Moments.isFinite(local) ? zone.id() : ZoneOffset.UTC);
  }

  static Long readTime(Object given) {
    String wanted = "a time such as 23:59:00";
    Matcher parts = TIME_OF_DAY.matcher(given.toString().strip());
    if (!parts.matches()) {
      throw Values.expected(wanted, given);
    }
    return microsOf(parts, wanted, given);
  }

  private static LocalDateTime localOf(Matcher parts, String wanted, Object given) {
    LocalDate date;
    try {
      date =
          LocalDate.of(
              Integer.parseInt(parts.group("year")),
              Integer.parseInt(parts.group("month")),
              Integer.parseInt(parts.group("day")));
    } catch (DateTimeException e) {
      throw Values.expected(wanted, given);
    }
    if (!inRange(date)) {
      throw Values.expected("a year from 1 to " + LAST_YEAR, given);
    }
    long micros = parts.group("hour") == null ? 0 : microsOf(parts, wanted, given);
    return date.atStartOfDay().plus(micros, ChronoUnit.MICROS);
  }

  private static long microsOf(Matcher parts, String wanted, Object given) {
    BigDecimal seconds = new BigDecimal(Objects.toString(parts.group("second"), "0"));
    long micros =
        Long.parseLong(parts.group("hour")) * Unit.HOUR.micros
            + Long.parseLong(parts.group("minute")) * Unit.MINUTE.micros
            + seconds.setScale(6, RoundingMode.HALF_EVEN).unscaledValue().longValue();
    if (micros > Interval.MICROS_PER_DAY) {
      throw Values.expected(wanted, given);
    }
    return micros;
  }

  private static boolean inRange(LocalDate date) {
    return date.getYear() >= 1 && date.getYear() <= LAST_YEAR;
  }

  /** Writes a date, a timestamp, or an instant with its offset, as a cast to text does. */
  public static String write(Object moment) {
    LocalDateTime local =
        moment instanceof LocalDate date
            ? Moments.startOf(date)
            : moment instanceof OffsetDateTime zoned
                ? zoned.toLocalDateTime()
                : (LocalDateTime) moment;
    if (!Moments.isFinite(local)) {
      return local.getYear() < 0 ? "-infinity" : "infinity";
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s%s",
        local.get(ChronoField.YEAR_OF_ERA),
        local.getMonthValue(),
        local.getDayOfMonth(),
        moment instanceof LocalDate ? "" : " " + writeTime(Moments.timeOf(local)),
        moment instanceof OffsetDateTime zoned
            ? zoned.getOffset().getId().replace("Z", "+00").replaceFirst(":00$", "")
            : "",
        local.getYear() < 1 ? " BC" : "");
  }

  static String writeTime(long micros) {
    String clock =
        String.format(
            Locale.ROOT,
            "%02d:%02d:%02d.%06d",
            micros / Unit.HOUR.micros,
            micros / Unit.MINUTE.micros % 60,
            micros / Unit.SECOND.micros % 60,
            micros % Unit.SECOND.micros);
    return StringUtils.stripEnd(StringUtils.stripEnd(clock, "0"), ".");
  }
}
