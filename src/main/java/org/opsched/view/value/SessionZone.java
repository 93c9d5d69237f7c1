package org.opsched.view.value;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/**
 * The time zone in which instants have their days and hours, as PostgreSQL's TimeZone setting.
 *
 * <p>Without a setting it is UTC. But PostgreSQL writes instants in its own zone, so if anything
 * relies on that guess, a row with another offset shows it to be wrong, and is refused. So is a
 * query that relies on it for instants of its own making, of which no row could tell.
 */
public final class SessionZone {
  private static final Pattern FOREIGN_OFFSET =
      Pattern.compile(":[\\d.]+ ?[+-]0*:?0*[1-9][\\d:]*\\s*$");

  private final @Nullable ZoneId setting;
  private static final String REMEDY =
      "name the database's zone with --time-zone, or with a line such as SET TIME ZONE 'Europe/Paris';";

  private boolean reliedOn;
  private boolean meetsFixedZone;

  public SessionZone(@Nullable ZoneId setting) {
    this.setting = setting;
  }

  /** Finds a zone. PostgreSQL reads abbreviations and offsets otherwise than Java, so they fail. */
  public static ZoneId named(String name) {
    if (List.of("UTC", "GMT", "Z").contains(name.toUpperCase(Locale.ROOT))) {
      return ZoneOffset.UTC;
    }
    return ZoneId.getAvailableZoneIds().stream()
        .filter(id -> id.contains("/") && id.equalsIgnoreCase(name))
        .map(ZoneId::of)
        .findFirst()
        .orElseThrow(() -> Values.expected("a time zone such as 'Europe/Paris' or 'UTC'", name));
  }

  /** Returns the zone, for a result that depends on it. */
  public ZoneId id() {
    reliedOn = true;
    return Objects.requireNonNullElse(setting, ZoneOffset.UTC);
  }

  public static boolean hasForeignOffset(String instant) {
    return FOREIGN_OFFSET.matcher(instant).find();
  }

  /** Notes that the query ties a value other than a row's instant to a zone of its own. */
  public void noteFixedZone() {
    meetsFixedZone = true;
  }

  /** Throws if the query, once it is read, relies on a guess that no row could contradict. */
  public void requireKnown() {
    if (setting == null && reliedOn && meetsFixedZone) {
      throw new InvalidInputException("the query depends on the time zone; " + REMEDY);
    }
  }

  /** Throws if an instant of a row is written in a zone that contradicts the guess. */
  public void check(String instant) {
    if (setting == null && reliedOn && hasForeignOffset(instant)) {
      throw new InvalidInputException(
          "the query depends on the time zone, and " + instant + " is not in UTC; " + REMEDY);
    }
  }

  OffsetDateTime show(Instant instant) {
    if (!Moments.isFinite(instant)) {
      return instant.equals(Instant.MAX) ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    }
    return OffsetDateTime.ofInstant(instant, Objects.requireNonNullElse(setting, ZoneOffset.UTC));
  }
}
