package org.opsched.engine.flink.job;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Reaches the few fields that Flink has no accessor for. */
public final class Fields {
  private Fields() {}

  /** Returns a field's value. */
  public static Object require(Object owner, String name) {
    try {
      return Objects.requireNonNull(named(owner, name).get(owner), name);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Sets a field, also a final one. */
  public static void set(Object owner, String name, Object value) {
    try {
      named(owner, name).set(owner, value);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the values of the fields whose declared types pass a test, but for nulls. */
  public static List<Object> ofType(Object owner, Predicate<Class<?>> wanted) {
    return values(owner, field -> wanted.test(field.getType()));
  }

  /** Counts the fields of a class's instances. */
  public static int countIn(Class<?> type) {
    return matching(type, field -> true).size();
  }

  /** Returns the value of a field, or nothing if it is null or absent. */
  public static List<Object> called(Object owner, String name) {
    return values(owner, field -> field.getName().equals(name));
  }

  private static List<Object> values(Object owner, Predicate<Field> wanted) {
    List<Object> values = new ArrayList<>();
    try {
      for (Field field : matching(owner.getClass(), wanted)) {
        if (field.trySetAccessible()) {
          values.add(field.get(owner));
        }
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    values.removeIf(Objects::isNull);
    return values;
  }

  /** The topmost declaration is Flink's own, whatever a subclass calls its fields. */
  private static Field named(Object owner, String name) {
    List<Field> fields = matching(owner.getClass(), each -> each.getName().equals(name));
    if (fields.isEmpty()) {
      throw new IllegalStateException(
          "this version of Flink is not supported: "
              + owner.getClass().getName()
              + " has no field "
              + name);
    }
    Field field = fields.get(fields.size() - 1);
    field.setAccessible(true);
    return field;
  }

  private static List<Field> matching(Class<?> owner, Predicate<Field> wanted) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && wanted.test(field)) {
          fields.add(field);
        }
      }
    }
    return fields;
  }
}
