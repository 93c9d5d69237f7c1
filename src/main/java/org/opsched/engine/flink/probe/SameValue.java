package org.opsched.engine.flink.probe;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.java.tuple.Tuple;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a record came through its serialiser as it was. A chain passes on what a serialiser
 * drops, such as a transient field, and cutting it there would change the job's results.
 */
final class SameValue {
  /** Bounds the work on large or cyclic records. */
  private int budget = 2000;

  private SameValue() {}

  static boolean holds(@Nullable Object sent, @Nullable Object received) {
    return new SameValue().same(sent, received);
  }

  private boolean same(@Nullable Object sent, @Nullable Object received) {
    if (sent == null || received == null) {
      return sent == null && received == null;
    }
    Class<?> type = sent.getClass();
    // A table's rows change their form on the way, and hold only values of SQL's types.
    if (budget-- <= 0
        || sent instanceof Row
        || type.getName().startsWith("org.apache.flink.table.")) {
      return true;
    }
    if (sent instanceof Object[] array && received instanceof Object[] other) {
      return same(Arrays.asList(array), Arrays.asList(other));
    }
    if (sent instanceof List<?> list && received instanceof List<?> other) {
      Iterator<?> others = other.iterator();
      return list.size() == other.size()
          && list.stream().allMatch(element -> same(element, others.next()));
    }
    if (sent instanceof Map<?, ?> map && received instanceof Map<?, ?> other) {
      return map.size() == other.size()
          && map.entrySet().stream()
              .allMatch(entry -> same(entry.getValue(), other.get(entry.getKey())));
    }
    try {
      boolean hasEquals =
          type.isArray()
              || type.getMethod("equals", Object.class).getDeclaringClass() != Object.class;
      if (type.isArray() || type.getName().startsWith("java.")) {
        return !hasEquals || Objects.deepEquals(sent, received);
      }
      return type == received.getClass() && sameFields(sent, received, hasEquals);
    } catch (ReflectiveOperationException e) {
      return false;
    }
  }

  /** Where {@code equals} agrees, a field that is not transient may be a cache that differs. */
  private boolean sameFields(Object sent, Object received, boolean hasEquals)
      throws IllegalAccessException {
    boolean equal = hasEquals && !(sent instanceof Tuple) && sent.equals(received);
    for (Class<?> type = sent.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())
            && (!equal || Modifier.isTransient(field.getModifiers()))
            && field.trySetAccessible()
            && !same(field.get(sent), field.get(received))) {
          return false;
        }
      }
    }
    return true;
  }
}
