package org.opsched.view.live;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A change that names its columns, as a database's log does. Values are those of a {@link Change}.
 *
 * <pre>{@code
 * view.applyAll(List.of(
 *     Edit.update("orders", Map.of("id", 1), Map.of("total", 11)),
 *     Edit.delete("orders", Map.of("id", 3))));
 * }</pre>
 *
 * @param action what happens
 * @param table the table's name
 * @param key the old row's primary key, or its whole self if the table has none or rows are trusted
 * @param values the new row; an update keeps the columns that it leaves out
 */
public record Edit(
    Action action,
    String table,
    Map<String, @Nullable Object> key,
    Map<String, @Nullable Object> values)
    implements TableChange {

  /** What an edit does. */
  public enum Action {
    INSERT,
    UPDATE,
    DELETE,
    TRUNCATE
  }

  /** Copies the maps. */
  public Edit {
    key = copyOf(key);
    values = copyOf(values);
  }

  private static Map<String, @Nullable Object> copyOf(Map<String, ? extends @Nullable Object> map) {
    return Collections.unmodifiableMap(new LinkedHashMap<String, @Nullable Object>(map));
  }

  /**
   * Returns an insertion, which must give the table's keys and the columns that the query reads.
   */
  public static Edit insert(String table, Map<String, ? extends @Nullable Object> values) {
    return new Edit(Action.INSERT, table, Map.of(), copyOf(values));
  }

  /** Returns an update of the row with a key. It may set the key too. */
  public static Edit update(
      String table,
      Map<String, ? extends @Nullable Object> key,
      Map<String, ? extends @Nullable Object> values) {
    return new Edit(Action.UPDATE, table, copyOf(key), copyOf(values));
  }

  /** Returns the deletion of the row with a key. */
  public static Edit delete(String table, Map<String, ? extends @Nullable Object> key) {
    return new Edit(Action.DELETE, table, copyOf(key), Map.of());
  }

  /** Returns the deletion of all rows. */
  public static Edit truncate(String table) {
    return new Edit(Action.TRUNCATE, table, Map.of(), Map.of());
  }
}
