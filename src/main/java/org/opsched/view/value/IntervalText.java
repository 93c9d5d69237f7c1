package org.opsched.view.value;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads and writes intervals in PostgreSQL's own style, such as {@code 1 mon 2 days 03:00:00}. */
public final class IntervalText {
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*+(?<sign>[+-]?)\\s*+(?:(?<hours>\\d{1,12}):(?<minutes>[0-5]?\\d)"
              + "(?::(?<seconds>[0-5]?\\d(?:\\.\\d{1,20})?))?(?![\\d.:])"
              + "|(?<years>\\d{1,9})-(?<months>1[01]|0?\\d)(?![\\d.:-])"
              + "|(?<amount>\\d{1,19}(?:\\.\\d{0,20})?|\\.\\d{1,20})(?![\\d.:])\\s*+(?<unit>[a-z]*+))");

  private IntervalText() {}

  /** Reads an interval, whose last number has the given unit unless it names one. */
  public static Interval read(String given, Unit lastUnit) {
    String whole = StringUtils.stripStart(given.strip().toLowerCase(Locale.ROOT), "@");
    boolean ago = whole.endsWith(" ago");
    String text = (ago ? whole.substring(0, whole.length() - " ago".length()) : whole).strip();
    Interval sum = new Interval(0, 0, 0);
    Matcher part = PART.matcher(text);
    int end = 0;
    try {
      while (part.find()) {
        end = part.end();
        Interval length = partOf(part, text.substring(end), lastUnit);
        sum = sum.plus(part.group("sign").equals("-") ? length.negated() : length);
      }
    } catch (ArithmeticException | NoSuchElementException e) {
      end = 0;
    }
    // In the standard's style, which a database may be set to, such a sign holds for all fields.
    boolean ambiguous = text.matches("-[\\d-]+ +\\d[\\d:. ]*");
    if (end == 0 || end < text.length() || ambiguous) {
      throw Values.expected("an interval such as 1 month 2 days 03:00:00", given);
    }
    return ago ? sum.negated() : sum;
  }

  private static Interval partOf(Matcher part, String rest, Unit lastUnit) {
    if (part.group("hours") != null) {
      return amountOf(new BigDecimal(part.group("hours")), Unit.HOUR)
          .plus(amountOf(new BigDecimal(part.group("minutes")), Unit.MINUTE))
          .plus(
              amountOf(new BigDecimal(Objects.toString(part.group("seconds"), "0")), Unit.SECOND));
    } else if (part.group("years") != null) {
      return amountOf(new BigDecimal(part.group("years")), Unit.YEAR)
          .plus(amountOf(new BigDecimal(part.group("months")), Unit.MONTH));
    }
    String word = part.group("unit");
    Unit unit =
        word.isEmpty() && rest.isEmpty()
            ? lastUnit
            : word.isEmpty() && rest.matches("[+-]?\\d+:.*")
                ? Unit.DAY
                : Unit.spelt(word).orElseThrow();
    return amountOf(new BigDecimal(part.group("amount")), unit);
  }

  private static Interval amountOf(BigDecimal amount, Unit unit) {
    BigDecimal fraction = amount.remainder(BigDecimal.ONE);
    return switch (unit) {
      case YEAR -> new Interval(Math.toIntExact(rounded(amount, 12)), 0, 0);
      case QUARTER -> throw new NoSuchElementException("an interval has no quarters");
      case MONTH ->
          new Interval(amount.toBigInteger().intValueExact(), 0, 0)
              .plus(
                  amountOf(
                      fraction.multiply(BigDecimal.valueOf(Interval.DAYS_PER_MONTH)), Unit.DAY));
      case WEEK -> amountOf(amount.multiply(BigDecimal.valueOf(7)), Unit.DAY);
      case DAY ->
          new Interval(
              0, amount.toBigInteger().intValueExact(), rounded(fraction, Interval.MICROS_PER_DAY));
      default -> new Interval(0, 0, rounded(amount, unit.micros));
    };
  }

  private static long rounded(BigDecimal amount, long factor) {
    return amount
        .multiply(BigDecimal.valueOf(factor))
        .setScale(0, RoundingMode.HALF_EVEN)
        .longValueExact();
  }

  public static String write(Interval interval) {
    List<String> parts = new ArrayList<>();
    int[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
    List<String> units = List.of(" year", " mon", " day");
    String plus = "";
    for (int place = 0; place < amounts.length; place++) {
      int amount = amounts[place];
      if (amount != 0) {
        parts.add((amount > 0 ? plus : "") + amount + units.get(place) + (amount == 1 ? "" : "s"));
        plus = amount < 0 ? "+" : "";
      }
    }
    long micros = interval.micros();
    if (micros != 0 || parts.isEmpty()) {
      parts.add((micros < 0 ? "-" : plus) + MomentText.writeTime(Math.abs(micros)));
    }
    return String.join(" ", parts);
  }
}
