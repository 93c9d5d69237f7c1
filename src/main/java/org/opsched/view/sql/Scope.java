package org.opsched.view.sql;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.syntax.Token;

/**
 * The names that a part of a query can see.
 *
 * @param outer those of the query around it
 * @param ranges the tables by which a column can be qualified
 * @param fields the columns that need no table, and that a star stands for
 * @param queries what WITH names here
 */
record Scope(
    @Nullable Scope outer, List<Range> ranges, List<Field> fields, Map<String, Output> queries) {
  static final Scope EMPTY = new Scope(null, List.of(), List.of(), Map.of());

  /**
   * One entry of FROM under its name.
   *
   * @param schema the schema that was written before the name, or the empty text
   * @param primaryKey the variables that determine all its columns, if it has such
   */
  record Range(String schema, Token name, List<Field> fields, List<Integer> primaryKey) {}

  Scope inner(List<Range> innerRanges, List<Field> innerFields) {
    return new Scope(this, innerRanges, innerFields, Map.of());
  }

  Scope with(Token name, Output query) {
    return new Scope(this, List.of(), List.of(), Map.of(name.name(), query));
  }

  /**
   * Looks outwards for a name as PostgreSQL has it, and only then for one in another letter case.
   */
  private <T> Optional<T> find(
      Token wanted, Function<Scope, Stream<Map.Entry<String, T>>> candidates) {
    for (boolean exactly : List.of(true, false)) {
      for (Scope scope = this; scope != null; scope = scope.outer) {
        List<T> found =
            candidates
                .apply(scope)
                .filter(
                    it ->
                        exactly
                            ? it.getKey().equals(wanted.name())
                            : it.getKey().equalsIgnoreCase(wanted.text()))
                .map(Map.Entry::getValue)
                .toList();
        if (found.size() > 1) {
          throw wanted.error("the name " + wanted + " is ambiguous");
        } else if (found.size() == 1) {
          return Optional.of(found.get(0));
        }
      }
    }
    return Optional.empty();
  }

  Optional<Output> query(Token name) {
    return find(name, scope -> scope.queries.entrySet().stream());
  }

  Optional<Field> field(Token name) {
    return find(name, scope -> scope.fields.stream().map(field -> Map.entry(field.name(), field)));
  }

  static Optional<Field> fieldAmong(List<Field> fields, Token name) {
    return EMPTY.inner(List.of(), fields).field(name);
  }

  Range range(List<Token> path) {
    Token name = path.get(path.size() - 1);
    String schema = path.size() > 1 ? path.get(path.size() - 2).name() : "";
    return find(
            name,
            scope ->
                scope.ranges.stream()
                    .filter(
                        range ->
                            schema.isEmpty()
                                || range.schema.isEmpty()
                                || range.schema.equals(schema))
                    .map(range -> Map.entry(range.name.name(), range)))
        .orElseThrow(
            () -> name.error("there is no table " + name + " in reach of this part of the query"));
  }

  Optional<Field> field(List<Token> path) {
    Token last = path.get(path.size() - 1);
    return path.size() == 1
        ? field(last)
        : fieldAmong(range(path.subList(0, path.size() - 1)).fields, last);
  }
}
