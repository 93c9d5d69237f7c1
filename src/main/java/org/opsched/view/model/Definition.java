package org.opsched.view.model;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.view.value.Type;
import org.opsched.view.value.Values;

/**
 * A view: tables, a query, and how its result is read.
 *
 * @param names the names of the first outputs; any further ones serve only for sorting
 * @param types the types of those first outputs
 */
public record Definition(
    Schema schema,
    Select select,
    List<String> names,
    List<Type> types,
    List<SortKey> order,
    long offset,
    long limit) {

  /** One output to sort by. */
  public record SortKey(int output, boolean descending, boolean nullsFirst) {
    public int compare(List<@Nullable Object> first, List<@Nullable Object> second) {
      Object left = first.get(output);
      Object right = second.get(output);
      if (left == null || right == null) {
        return (nullsFirst ? -1 : 1) * Boolean.compare(left == null, right == null);
      }
      return descending ? Values.compare(right, left) : Values.compare(left, right);
    }
  }

  /** Returns the order of rows. Ties go by the outputs, so that no plan or history shows. */
  public Comparator<List<@Nullable Object>> rowOrder() {
    List<SortKey> keys = new ArrayList<>(order);
    for (int output = 0; output < names.size(); output++) {
      keys.add(new SortKey(output, false, false));
    }
    return (first, second) -> {
      int sign = 0;
      for (int key = 0; sign == 0 && key < keys.size(); key++) {
        sign = keys.get(key).compare(first, second);
      }
      return sign;
    };
  }
}
