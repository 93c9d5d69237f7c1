package org.opsched.view.value;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A type, with its modifiers.
 *
 * @param name what messages call it; it also tells enums apart
 * @param size the bits of a whole number, the digits of a decimal, the characters of a text, the
 *     decimals of a time's seconds, or {@link #NONE}
 * @param scale the decimals that PostgreSQL would print of a number, or {@link #NONE} if that
 *     depends on the value
 * @param labels an enum's labels, in order
 */
public record Type(Kind kind, String name, int size, int scale, List<String> labels) {
  public static final int NONE = Integer.MIN_VALUE;
  public static final Type BOOLEAN = of(Kind.BOOLEAN);
  public static final Type BIGINT = of(Kind.BIGINT);
  public static final Type NUMERIC = of(Kind.NUMERIC);
  public static final Type TEXT = of(Kind.TEXT);

  /** The types without their modifiers. Each number converts by itself to the later ones. */
  public enum Kind {
    SMALLINT,
    INTEGER,
    BIGINT,
    NUMERIC,
    /** Real and double precision, whose values are kept as exact decimals. */
    FLOAT,
    TEXT,
    VARCHAR,
    /** A text that is kept without its trailing spaces. */
    CHAR,
    DATE,
    TIMESTAMP,
    TIMESTAMPTZ,
    TIME,
    INTERVAL,
    BOOLEAN,
    UUID,
    ENUM,
    /** A quoted literal or NULL, before its use has given it a type. */
    UNKNOWN,
    /** A type that a query cannot read. In a key, its values count as their texts. */
    OTHER,
    /** Whatever it is given, because that has been checked elsewhere. */
    ANY;

    public boolean isWhole() {
      return this == SMALLINT || this == INTEGER || this == BIGINT;
    }

    public boolean isNumber() {
      return isWhole() || this == NUMERIC || this == FLOAT;
    }

    public boolean isText() {
      return this == TEXT || this == VARCHAR || this == CHAR;
    }

    public boolean isMoment() {
      return this == DATE || this == TIMESTAMP || this == TIMESTAMPTZ;
    }
  }

  public static Type of(Kind kind) {
    int bits =
        switch (kind) {
          case SMALLINT -> Short.SIZE;
          case INTEGER -> Integer.SIZE;
          case BIGINT -> Long.SIZE;
          default -> NONE;
        };
    String name = kind.name().toLowerCase(Locale.ROOT);
    return new Type(kind, name, bits, kind.isWhole() ? 0 : NONE, List.of());
  }

  public static Type other(String name) {
    return new Type(Kind.OTHER, name, NONE, NONE, List.of());
  }

  public Type with(int otherSize, int otherScale) {
    return new Type(kind, name, otherSize, otherScale, labels);
  }

  public Type unmodified() {
    return kind == Kind.ENUM || kind == Kind.OTHER ? this : of(kind);
  }

  /**
   * Returns the value that a column would store, with a whole number as a {@link Long}. A text may
   * spell a value of any type.
   *
   * @throws InvalidInputException if there is none
   */
  public Object admit(Object given, SessionZone zone) {
    return switch (kind) {
      case SMALLINT, INTEGER, BIGINT -> Numbers.readWhole(given, size);
      case NUMERIC, FLOAT -> Numbers.readDecimal(given, size, scale);
      case TEXT, VARCHAR, CHAR, UNKNOWN -> text(given);
      case DATE -> MomentText.readDate(given);
      case TIMESTAMP -> Moments.round(MomentText.readTimestamp(given), size);
      case TIMESTAMPTZ -> Moments.round(MomentText.readInstant(given, zone), size);
      case TIME -> MomentText.readTime(given);
      case INTERVAL -> IntervalText.read(given.toString(), Unit.SECOND);
      case BOOLEAN -> truth(given);
      case UUID -> uuid(given);
      case ENUM -> rank(given);
      // COPY marks the bytes of a bytea so, and wal2json does not.
      case OTHER -> given.toString().replaceFirst(name.endsWith(" bytea") ? "^\\\\x" : "^", "");
      case ANY -> given;
    };
  }

  /** Returns a value as a view's result has it. */
  public @Nullable Object show(@Nullable Object value, SessionZone zone) {
    if (value == null) {
      return null;
    }
    return switch (kind) {
      case TIMESTAMPTZ -> zone.show((Instant) value);
      case TIME -> MomentText.writeTime(((BigDecimal) value).longValue());
      case INTERVAL -> IntervalText.write((Interval) value);
      case ENUM -> labels.get(((BigDecimal) value).intValue());
      default -> value;
    };
  }

  /** Returns whether {@link #show} alters values. */
  public boolean isShownOtherwise() {
    return kind == Kind.TIMESTAMPTZ
        || kind == Kind.TIME
        || kind == Kind.INTERVAL
        || kind == Kind.ENUM;
  }

  private String text(Object given) {
    if (!(given instanceof String whole)) {
      throw Values.expected("a text", given);
    }
    String text = kind == Kind.CHAR && whole.endsWith(" ") ? Texts.trim(whole, "", " ") : whole;
    if (size != NONE && text.length() > size && Texts.length(text) > size) {
      throw Values.expected("at most " + size + " characters", given);
    }
    return text;
  }

  private static Boolean truth(Object given) {
    return switch (given.toString().strip().toLowerCase(Locale.ROOT)) {
      case "t", "tr", "tru", "true", "y", "ye", "yes", "on", "1" -> true;
      case "f", "fa", "fal", "fals", "false", "n", "no", "of", "off", "0" -> false;
      default -> throw Values.expected("true or false", given);
    };
  }

  private static String uuid(Object given) {
    String text = given.toString();
    boolean braced = text.startsWith("{") && text.endsWith("}");
    String digits = (braced ? text.substring(1, text.length() - 1) : text).replace("-", "");
    if (digits.length() != 32 || !digits.chars().allMatch(HexFormat::isHexDigit)) {
      throw Values.expected("a UUID of 32 hexadecimal digits", given);
    }
    return new UUID(
            HexFormat.fromHexDigitsToLong(digits, 0, 16),
            HexFormat.fromHexDigitsToLong(digits, 16, 32))
        .toString();
  }

  private Long rank(Object given) {
    long rank = labels.indexOf(given.toString());
    if (rank < 0) {
      throw Values.expected("a label of " + name + " (" + String.join(", ", labels) + ")", given);
    }
    return rank;
  }

  @Override
  public String toString() {
    return name;
  }
}
