package org.opsched.view.value;

import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A unit of the calendar or the clock, with the ways in which PostgreSQL spells it. */
public enum Unit {
  YEAR(0, "y yr yrs year years"),
  QUARTER(0, "qtr quarter"),
  MONTH(0, "mon mons month months"),
  WEEK(0, "w week weeks"),
  DAY(0, "d day days"),
  HOUR(3_600_000_000L, "h hr hrs hour hours"),
  MINUTE(60_000_000, "m min mins minute minutes"),
  SECOND(1_000_000, "s sec secs second seconds"),
  MILLISECOND(1000, "ms msec msecs millisecond milliseconds"),
  MICROSECOND(1, "us usec usecs microsecond microseconds");

  /** The length of a unit of the clock; 0 for one of the calendar. */
  final long micros;

  private final String spellings;

  Unit(long micros, String spellings) {
    this.micros = micros;
    this.spellings = spellings;
  }

  public static Optional<Unit> spelt(String word) {
    String lower = word.toLowerCase(Locale.ROOT);
    return Stream.of(values())
        .filter(unit -> List.of(unit.spellings.split(" ", -1)).contains(lower))
        .findFirst();
  }

  /** A week starts on Monday. */
  LocalDateTime startAround(LocalDateTime moment) {
    LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
    return switch (this) {
      case YEAR -> day.withDayOfYear(1);
      case QUARTER -> day.with(IsoFields.DAY_OF_QUARTER, 1);
      case MONTH -> day.withDayOfMonth(1);
      case WEEK -> day.with(DayOfWeek.MONDAY);
      case DAY -> day;
      default -> day.plus(Moments.timeOf(moment) / micros * micros, ChronoUnit.MICROS);
    };
  }
}
