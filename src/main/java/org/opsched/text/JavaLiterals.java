package org.opsched.text;

import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Writes a caller's own objects as Java: as they are if all are integers, and else as distinct
 * strings.
 */
public final class JavaLiterals {
  private final boolean integers;
  private final Map<Object, String> names = new HashMap<>();

  public JavaLiterals(List<?> objects) {
    integers = objects.stream().allMatch(Integer.class::isInstance);
    Set<String> taken = new HashSet<>();
    for (Object object : new LinkedHashSet<>(objects)) {
      String name = String.valueOf(object);
      while (!taken.add(name)) {
        name += "'";
      }
      names.put(object, name);
    }
  }

  public String type() {
    return integers ? "Integer" : "String";
  }

  public String of(Object object) {
    String name = Objects.requireNonNull(names.get(object));
    return integers ? name : string(name);
  }

  public static String string(String text) {
    return '"' + Printable.of(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
  }

  public static String number(long value) {
    return value + (value > Integer.MAX_VALUE ? "L" : "");
  }
}
