package org.opsched.view.live;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The insertion or deletion of one row.
 *
 * @param insertion whether the row comes, or one copy of it goes
 * @param table the table's name
 * @param values one for each column: null, a {@link Number}, a {@link String}, a {@link Boolean}, a
 *     {@link java.time.LocalDate}, a {@link java.time.LocalDateTime}, a {@link
 *     java.time.OffsetDateTime} or a {@link java.util.UUID}. A string may spell a value of any
 *     type, dates as in ISO 8601.
 */
public record Change(boolean insertion, String table, List<@Nullable Object> values)
    implements TableChange {
  /** Copies the list. */
  public Change {
    values = Collections.unmodifiableList(Arrays.asList(values.toArray()));
  }

  /** Returns an insertion. */
  public static Change insert(String table, @Nullable Object... values) {
    return new Change(true, table, Arrays.asList(values));
  }

  /** Returns a deletion, which gives the whole row. */
  public static Change delete(String table, @Nullable Object... values) {
    return new Change(false, table, Arrays.asList(values));
  }
}
