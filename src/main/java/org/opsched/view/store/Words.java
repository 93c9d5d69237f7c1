package org.opsched.view.store;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.view.value.Values;

/**
 * Gives each value a long, so that keys and sums are stored flat, and does exact arithmetic on
 * them.
 *
 * <p>The low six bits are a tag. Up to {@link #MAX_SCALE} it is the scale of a decimal whose digits
 * fill the other bits. Texts and larger numbers are listed in a dictionary. A listed word lasts
 * until the next {@link #sweep} at which nothing {@linkplain #retain retains} it.
 */
public final class Words {
  private static final int TAG_BITS = 6;
  private static final int TAG_MASK = (1 << TAG_BITS) - 1;
  private static final int MAX_SCALE = 57;
  private static final int TIMESTAMP = 58;
  private static final int INSTANT = 59;
  private static final int DATE = 60;
  private static final int TRUTH = 61;
  private static final int LISTED = 63;
  private static final int MAX_DIGITS = 17;
  private static final long DIGITS_LIMIT = 100_000_000_000_000_000L;
  private static final long MICROS_PER_SECOND = 1_000_000;

  /** A dictionary entry, its map node and the value's own objects, without the characters. */
  private static final int BYTES_PER_LISTING = 112;

  public static final long NULL = 62;
  public static final long ZERO = 0;
  public static final long ONE = 1L << TAG_BITS;
  public static final long MINUS_ONE = -ONE;

  private static final class Listing {
    final Object value;
    final int number;
    long holders;

    Listing(Object value, int number) {
      this.value = value;
      this.number = number;
    }

    long bytes() {
      return BYTES_PER_LISTING + (value instanceof String text ? text.length() : 0L);
    }
  }

  private final Map<Object, Listing> byValue = new HashMap<>();
  private final List<@Nullable Listing> byNumber = new ArrayList<>();
  private final Deque<Integer> freeNumbers = new ArrayDeque<>();
  private final List<Listing> perhapsUnheld = new ArrayList<>();
  private long bytes;
  private long seeds;

  /** Returns a value's word. Equal values, such as 1 and 1.0, get the same one. */
  public long of(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return stripped(ofAmount(number));
    } else if (value instanceof Long whole) {
      return fits(whole) ? whole << TAG_BITS : ofAmount(BigDecimal.valueOf(whole));
    } else if (value instanceof LocalDate date) {
      return date.toEpochDay() << TAG_BITS | DATE;
    } else if (value instanceof Boolean truth) {
      return (truth ? ONE : ZERO) | TRUTH;
    } else if (value instanceof LocalDateTime moment) {
      return ofMoment(value, moment.toInstant(ZoneOffset.UTC), TIMESTAMP);
    } else if (value instanceof Instant instant) {
      return ofMoment(value, instant, INSTANT);
    }
    return value == null ? NULL : list(value);
  }

  private long ofMoment(Object moment, Instant instant, int tag) {
    long seconds = instant.getEpochSecond();
    return Math.abs(seconds) < DIGITS_LIMIT / MICROS_PER_SECOND
        ? (seconds * MICROS_PER_SECOND + instant.getNano() / 1000) << TAG_BITS | tag
        : list(moment);
  }

  private static Instant instantOf(long word) {
    return Instant.EPOCH.plus(word >> TAG_BITS, ChronoUnit.MICROS);
  }

  /** Returns a word for arithmetic. It keeps trailing zeros, as equal scales add fastest. */
  public long ofAmount(BigDecimal number) {
    if (fits(number)) {
      return pack(number);
    }
    BigDecimal shortest = number.stripTrailingZeros();
    shortest = shortest.scale() < 0 ? shortest.setScale(0) : shortest;
    return fits(shortest) ? pack(shortest) : list(shortest);
  }

  /** Returns a word for arithmetic, in which true is 1, and false and null are 0. */
  public long ofFactor(@Nullable Object value) {
    if (value instanceof BigDecimal number) {
      return ofAmount(number);
    }
    return value instanceof Boolean truth && truth ? ONE : ZERO;
  }

  private static boolean fits(BigDecimal number) {
    return number.scale() >= 0 && number.scale() <= MAX_SCALE && number.precision() <= MAX_DIGITS;
  }

  private static boolean fits(long digits) {
    return -DIGITS_LIMIT < digits && digits < DIGITS_LIMIT;
  }

  private static long pack(BigDecimal number) {
    return pack(number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
  }

  private static long pack(long digits, int scale) {
    return digits == 0 ? ZERO : digits << TAG_BITS | scale;
  }

  private static long stripped(long word) {
    int scale = tag(word);
    if (scale == LISTED) {
      return word;
    }
    long digits = word >> TAG_BITS;
    for (; scale > 0 && digits % 10 == 0; scale--) {
      digits /= 10;
    }
    return pack(digits, scale);
  }

  private static int tag(long word) {
    return (int) word & TAG_MASK;
  }

  private long list(Object value) {
    Listing listing = byValue.get(value);
    if (listing == null) {
      if (freeNumbers.isEmpty()) {
        freeNumbers.push(byNumber.size());
        byNumber.add(null);
      }
      listing = new Listing(value, freeNumbers.pop());
      byNumber.set(listing.number, listing);
      byValue.put(value, listing);
      perhapsUnheld.add(listing);
      bytes += listing.bytes();
    }
    return (long) listing.number << TAG_BITS | LISTED;
  }

  private Listing listingOf(long word) {
    return Objects.requireNonNull(byNumber.get((int) (word >> TAG_BITS)));
  }

  /** Returns a word's value, with every number as a {@link BigDecimal}. */
  public @Nullable Object valueOf(long word) {
    return switch (tag(word)) {
      case DATE -> LocalDate.ofEpochDay(word >> TAG_BITS);
      case TIMESTAMP -> LocalDateTime.ofInstant(instantOf(word), ZoneOffset.UTC);
      case INSTANT -> instantOf(word);
      case TRUTH -> word != TRUTH;
      case LISTED -> listingOf(word).value;
      default -> word == NULL ? null : BigDecimal.valueOf(word >> TAG_BITS, tag(word));
    };
  }

  public BigDecimal numberOf(long word) {
    return (BigDecimal) Objects.requireNonNull(valueOf(word));
  }

  public long add(long left, long right) {
    if (left == ZERO || right == ZERO) {
      return left | right;
    }
    long digits = (left >> TAG_BITS) + (right >> TAG_BITS);
    return tag(left) == tag(right) && tag(left) != LISTED && fits(digits)
        ? pack(digits, tag(left))
        : ofAmount(numberOf(left).add(numberOf(right)));
  }

  public long multiply(long left, long right) {
    if (left == ONE || right == ONE) {
      return left == ONE ? right : left;
    }
    int scale = tag(left) + tag(right);
    long digits = (left >> TAG_BITS) * (right >> TAG_BITS);
    boolean exact = Math.multiplyHigh(left >> TAG_BITS, right >> TAG_BITS) == digits >> 63;
    return scale <= MAX_SCALE && exact && fits(digits)
        ? pack(digits, scale)
        : ofAmount(numberOf(left).multiply(numberOf(right)));
  }

  /** Orders two words that are not {@link #NULL}, as their values. */
  public int compare(long left, long right) {
    return tag(left) == tag(right) && tag(left) != LISTED
        ? Long.compare(left, right)
        : Values.compare(
            Objects.requireNonNull(valueOf(left)), Objects.requireNonNull(valueOf(right)));
  }

  public void retain(long word) {
    if (tag(word) == LISTED) {
      listingOf(word).holders++;
    }
  }

  void release(long word) {
    if (tag(word) == LISTED && --listingOf(word).holders == 0) {
      perhapsUnheld.add(listingOf(word));
    }
  }

  /** Forgets the listed values that nothing retains. Call it between changes, never within one. */
  public void sweep() {
    while (!perhapsUnheld.isEmpty()) {
      Listing listing = perhapsUnheld.remove(perhapsUnheld.size() - 1);
      if (listing.holders == 0 && byValue.remove(listing.value, listing)) {
        byNumber.set(listing.number, null);
        freeNumbers.push(listing.number);
        bytes -= listing.bytes();
      }
    }
  }

  /** Estimates the dictionary's size. */
  public long bytes() {
    return bytes;
  }

  /**
   * Returns a new seed for a hash table. Filling a growing table from one that hashes alike would
   * crowd all its keys into one end.
   */
  long nextSeed() {
    return ++seeds * 0xd1342543de82ef95L;
  }
}
