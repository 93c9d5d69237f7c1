package org.opsched.view.upkeep;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Table;
import org.opsched.view.store.Words;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Type;
import org.opsched.view.value.Values;

/** Reads a table's rows, each column as closely as the view needs it. */
final class RowReader {
  private static final int DIGITS_IN_A_LONG = 18;
  private static final int FINGERPRINT_BITS = 56;

  /** Values that PostgreSQL has and we do not. They are no fault in a column that is not read. */
  private static final Pattern BEYOND_US =
      Pattern.compile("NaN|[+-]?Infinity|[\\d :.-]+ BC|\\d{5,}-[\\d :.-]+");

  private final Table table;
  private final Table.Column[] columns;
  private final SessionZone zone;
  private final boolean[] needed;

  /** The columns that are not needed, but whose values are checked and fingerprinted. */
  private final int[] checked;

  private final int[] admitted;
  private final Map<String, Integer> placeOfName = new HashMap<>();

  RowReader(Table table, SessionZone zone, Set<Integer> neededColumns, boolean trusting) {
    this.table = table;
    this.zone = zone;
    columns = table.columns().toArray(Table.Column[]::new);
    needed = new boolean[table.columns().size()];
    neededColumns.forEach(place -> needed[place] = true);
    checked =
        IntStream.range(0, needed.length)
            .filter(place -> !trusting && !needed[place] && isCheckable(table.columns().get(place)))
            .toArray();
    admitted =
        IntStream.concat(neededColumns.stream().mapToInt(place -> place), IntStream.of(checked))
            .sorted()
            .toArray();
    for (int place = 0; place < needed.length; place++) {
      placeOfName.put(table.columns().get(place).name(), place);
    }
  }

  /** The spellings of the other types depend on the database's settings. */
  private static boolean isCheckable(Table.Column column) {
    return !column.generated()
        && switch (column.type().kind()) {
          case TIMESTAMPTZ, TIME, INTERVAL, ENUM, OTHER -> false;
          default -> true;
        };
  }

  /** Returns a whole row as it would be stored, or throws an exception that names the fault. */
  @Nullable Object[] read(List<? extends @Nullable Object> values) {
    if (values.size() != needed.length) {
      throw new InvalidInputException(
          String.format(
              "%s has %s columns (%s), but the row has %s",
              table.name(),
              needed.length,
              table.namesOf(IntStream.range(0, needed.length).boxed().toList()),
              values.size()));
    }
    @Nullable Object[] row = new Object[needed.length];
    for (int place : admitted) {
      row[place] = valueOf(place, values.get(place));
    }
    return row;
  }

  /** Writes named values over a row, and returns the places that they are for. */
  BitSet readInto(@Nullable Object[] row, Map<String, ? extends @Nullable Object> values) {
    BitSet given = new BitSet();
    for (Map.Entry<String, ? extends @Nullable Object> named : values.entrySet()) {
      int place = placeOf(named.getKey());
      given.set(place);
      if (Arrays.binarySearch(admitted, place) >= 0) {
        // For wal2json, NaN is null even in a column that is NOT NULL.
        row[place] =
            named.getValue() == null && !needed[place] ? null : valueOf(place, named.getValue());
      }
    }
    return given;
  }

  private int placeOf(String name) {
    Integer exact = placeOfName.get(name);
    return exact != null
        ? exact
        : IntStream.range(0, needed.length)
            .filter(place -> table.columns().get(place).name().equalsIgnoreCase(name))
            .findFirst()
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        table.name() + " is declared with no column " + name));
  }

  private @Nullable Object valueOf(int place, @Nullable Object value) {
    Table.Column column = columns[place];
    Type type = column.type();
    try {
      // A tool that quotes every field writes NULL as "".
      if (value == null || (value instanceof String text && text.isEmpty() && !canBeEmpty(type))) {
        if (!column.nullable()) {
          throw new InvalidInputException("it cannot be NULL");
        }
        return null;
      }
      if (type.kind() == Type.Kind.TIMESTAMPTZ && value instanceof String text) {
        zone.check(text);
      }
      return type.admit(value, zone);
    } catch (InvalidInputException e) {
      if (!needed[place] && BEYOND_US.matcher(String.valueOf(value)).matches()) {
        return null;
      }
      throw new InvalidInputException(
          "column " + column.name() + " of " + table.name() + ": " + e.getMessage(), e);
    }
  }

  private static boolean canBeEmpty(Type type) {
    return type.kind().isText()
        || type.kind() == Type.Kind.ANY
        || type.kind() == Type.Kind.OTHER
        || type.labels().contains("");
  }

  /** Returns the columns that the view needs and that are not among these. */
  List<Integer> neededBut(BitSet given) {
    return IntStream.range(0, needed.length)
        .filter(place -> needed[place] && !given.get(place))
        .boxed()
        .toList();
  }

  /** Returns how many of the fingerprinted columns are among these. */
  long fingerprintedAmong(BitSet given) {
    return IntStream.of(checked).filter(given::get).count();
  }

  int fingerprinted() {
    return checked.length;
  }

  /** Returns the word of an odd positive number. Admitted values have one form each. */
  long fingerprintOf(@Nullable Object[] row) {
    long hash = 0;
    for (int column : checked) {
      hash += Values.mix(Values.mix(0, column + 1), hashOf(row[column]));
      hash ^= hash >>> Integer.SIZE;
    }
    return ((hash >>> (Long.SIZE - FINGERPRINT_BITS)) | 1) * Words.ONE;
  }

  private static long hashOf(@Nullable Object value) {
    if (value instanceof Long whole) {
      return Values.mix(1, whole);
    } else if (value instanceof BigDecimal number && number.precision() <= DIGITS_IN_A_LONG) {
      long digits = number.scaleByPowerOfTen(number.scale()).longValue();
      return Values.mix(Values.mix(2, number.scale()), digits);
    } else if (value instanceof LocalDate date) {
      return (date.getYear() * 16L + date.getMonthValue()) * 32 + date.getDayOfMonth();
    }
    return value == null ? -1 : hashOfText(value.toString());
  }

  /** {@link String#hashCode} would not do: it confuses "Aa" with "BB". */
  private static long hashOfText(String text) {
    long hash = Values.mix(3, text.length());
    long chunk = 0;
    for (int place = 0; place < text.length(); place++) {
      chunk = chunk << Character.SIZE | text.charAt(place);
      if (place % 4 == 3) {
        hash = Values.mix(hash, chunk);
      }
    }
    return Values.mix(hash, chunk);
  }
}
