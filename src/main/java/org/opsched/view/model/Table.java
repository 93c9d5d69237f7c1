package org.opsched.view.model;

import java.util.List;
import java.util.stream.Collectors;
import org.opsched.view.value.Type;

/**
 * A table's declaration.
 *
 * @param keys lists of columns in which no two rows agree, unless one of them is null there; the
 *     first that has no nulls is the one by which changes name a row
 * @param references the foreign keys, which only guide estimates
 */
public record Table(
    String name, List<Column> columns, List<List<Integer>> keys, List<Reference> references) {

  /** One column. A generated one is computed by the query, whatever a row says. */
  public record Column(String name, Type type, boolean nullable, boolean generated) {
    public Column(String name, Type type, boolean nullable) {
      this(name, type, nullable, false);
    }
  }

  /** A foreign key. */
  public record Reference(List<Integer> columns, String table) {}

  /** Returns whether a key tells all rows apart. */
  public boolean identifies(List<Integer> key) {
    return key.stream().noneMatch(column -> columns.get(column).nullable());
  }

  public String namesOf(List<Integer> places) {
    return places.stream().map(at -> columns.get(at).name()).collect(Collectors.joining(", "));
  }
}
