package org.opsched.view.schema;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Things with names in schemas, found as PostgreSQL would find them. */
final class Namespace<T> {
  private final Map<String, List<Map.Entry<ObjectName, T>>> byLowerName = new LinkedHashMap<>();

  private List<Map.Entry<ObjectName, T>> namesakes(String name) {
    return byLowerName.computeIfAbsent(name.toLowerCase(Locale.ROOT), unused -> new ArrayList<>());
  }

  /** Adds or replaces a thing, and returns whether it is new. */
  boolean put(ObjectName name, T thing) {
    boolean replaced = namesakes(name.name()).removeIf(entry -> entry.getKey().sameAs(name));
    namesakes(name.name()).add(Map.entry(name, thing));
    return !replaced;
  }

  void remove(ObjectName name) {
    namesakes(name.name()).removeIf(entry -> entry.getKey().sameAs(name));
  }

  List<T> all() {
    return byLowerName.values().stream().flatMap(List::stream).map(Map.Entry::getValue).toList();
  }

  /** Returns whether another thing of the schema has this name but for its letter case. */
  boolean hasTwin(ObjectName name) {
    return namesakes(name.name()).stream()
            .filter(it -> it.getKey().schema().equals(name.schema()))
            .count()
        > 1;
  }

  /**
   * Looks in the given schema, or else along a path. Where PostgreSQL would find nothing, the only
   * thing of that name in any letter case, and without a given schema in any schema, will do.
   */
  Optional<T> find(String schema, String name, List<String> path) {
    List<Map.Entry<ObjectName, T>> candidates =
        namesakes(name).stream()
            .filter(it -> schema.isEmpty() || it.getKey().schema().equalsIgnoreCase(schema))
            .toList();
    return (schema.isEmpty() ? path : List.of(schema))
        .stream()
            .flatMap(
                within ->
                    candidates.stream()
                        .filter(
                            it ->
                                it.getKey().schema().equals(within)
                                    && it.getKey().name().equals(name)))
            .findFirst()
            .or(() -> candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty())
            .map(Map.Entry::getValue);
  }
}
