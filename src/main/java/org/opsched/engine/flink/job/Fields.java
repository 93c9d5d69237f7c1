package org.opsched.engine.flink.job;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** Returns whether a class or a superclass has a transient field. */
  public static boolean hasTransient(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
            .anyMatch(field -> Modifier.isTransient(field.getModifiers()))
        || (type.getSuperclass() != null && hasTransient(type.getSuperclass()));
  }

  /** Returns the value of a field, or nothing if it is null or absent. */
  public static List<Object> called(Object owner, String name) {
    return values(owner, field -> field.getName().equals(name));
  }

  private static List<Object> values(Object owner, Predicate<Field> wanted) {
    List<Object> values = new ArrayList<>();
    try {
      for (Field field : matching(owner, wanted)) {
        values.add(field.get(owner));
      }
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
    values.removeIf(Objects::isNull);
    return values;
  }

  /** The topmost declaration is Flink's own, whatever a subclass calls its fields. */
  private static Field named(Object owner, String name) {
    List<Field> fields = matching(owner, field -> field.getName().equals(name));
    if (fields.isEmpty()) {
      throw new IllegalStateException(
          "this version of Flink is not supported: "
              + owner.getClass().getName()
              + " has no field "
              + name);
    }
    return fields.get(fields.size() - 1);
  }

  private static List<Field> matching(Object owner, Predicate<Field> wanted) {
    List<Field> fields = new ArrayList<>();
    for (Class<?> type = owner.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && wanted.test(field)) {
          field.setAccessible(true);
          fields.add(field);
        }
      }
    }
    return fields;
  }
}
