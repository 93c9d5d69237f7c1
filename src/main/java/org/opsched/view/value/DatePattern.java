package org.opsched.view.value;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** A pattern of TO_CHAR, such as {@code YYYY-MM}. Names are English. */
public record DatePattern(String text) {
  private static final int LONGEST_NAME = "September".length();
  private static final Map<String, String> JAVA_PATTERNS =
      Map.ofEntries(
          Map.entry("YYYY", "yyyy"),
          Map.entry("YY", "yy"),
          Map.entry("Q", "Q"),
          Map.entry("MM", "MM"),
          Map.entry("MONTH", "MMMM"),
          Map.entry("MON", "MMM"),
          Map.entry("DDD", "DDD"),
          Map.entry("DD", "dd"),
          Map.entry("DAY", "EEEE"),
          Map.entry("DY", "EEE"),
          Map.entry("HH24", "HH"),
          Map.entry("HH12", "hh"),
          Map.entry("HH", "hh"),
          Map.entry("MI", "mm"),
          Map.entry("SS", "ss"),
          Map.entry("MS", "SSS"),
          Map.entry("US", "SSSSSS"),
          Map.entry("AM", "a"),
          Map.entry("PM", "a"));
  private static final String NUMBERS = "YYYY|YY|Q|MM|DDD|DD|HH24|HH12|HH|MI|SS(?![Ss])|IYYY|IW";
  private static final String NAMES = "MONTH|MON|DAY|DY|AM|PM";
  private static final Pattern PIECE =
      Pattern.compile(
          String.format(
              "\\G(?:(?<fill>FM)?(?<field>%1$s|%2$s|%3$s|%4$s|Month|Mon|Day|Dy)|(?<fraction>MS|US)"
                  + "|\"(?<quoted>[^\"\\\\]*)\"|[^A-Za-z\"\\\\])",
              NUMBERS, NUMBERS.toLowerCase(Locale.ROOT), NAMES, NAMES.toLowerCase(Locale.ROOT)));

  /** Refuses a pattern with anything but the fields that are known here. */
  public DatePattern {
    int end = PIECE.matcher(text).results().mapToInt(MatchResult::end).max().orElse(0);
    if (end < text.length()) {
      throw new InvalidInputException(
          Values.literal(text.substring(end))
              + " in a pattern of to_char is not supported in a view");
    }
  }

  /** Returns null for an infinite time and for the empty pattern, as PostgreSQL does. */
  public @Nullable String format(LocalDateTime moment) {
    if (!Moments.isFinite(moment) || text.isEmpty()) {
      return null;
    }
    StringBuilder result = new StringBuilder();
    for (Matcher piece = PIECE.matcher(text); piece.find(); ) {
      String field = piece.group(piece.group("field") == null ? "fraction" : "field");
      result.append(
          field == null
              ? Objects.toString(piece.group("quoted"), piece.group())
              : format(moment, field, piece.group("fill") == null));
    }
    return result.toString();
  }

  private static String format(LocalDateTime moment, String field, boolean padded) {
    String upper = field.toUpperCase(Locale.ROOT);
    String value =
        switch (upper) {
          case "IYYY" -> StringUtils.leftPad("" + moment.get(IsoFields.WEEK_BASED_YEAR), 4, '0');
          case "IW" ->
              StringUtils.leftPad("" + moment.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR), 2, '0');
          default ->
              DateTimeFormatter.ofPattern(
                      Objects.requireNonNull(JAVA_PATTERNS.get(upper)), Locale.US)
                  .format(moment)
                  .replace("+", "");
        };
    if (Character.isDigit(value.charAt(0))) {
      return padded ? value : String.valueOf(Integer.parseInt(value));
    }
    String name =
        field.equals(upper)
            ? value.toUpperCase(Locale.ROOT)
            : Character.isUpperCase(field.charAt(0)) ? value : value.toLowerCase(Locale.ROOT);
    boolean whole = upper.equals("MONTH") || upper.equals("DAY");
    return padded && whole ? StringUtils.rightPad(name, LONGEST_NAME) : name;
  }

  @Override
  public String toString() {
    return Values.literal(text);
  }
}
