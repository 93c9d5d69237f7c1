package org.opsched.view.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.opsched.InvalidInputException;
import org.opsched.view.value.SessionZone;

/**
 * The tables of a view, and the names by which changes reach them.
 *
 * @param names every name of each table: with its schema and without, and those of its partitions
 * @param partitioned the tables that the query reads and whose rows lie in partitions
 * @param partitions those of the names that stand for only a part of their table
 * @param unlogged why the database's log would lack changes of a table that the query reads
 * @param ignoresCase whether a name that matches none exactly may match one in another letter case
 */
public record Schema(
    List<Table> tables,
    Map<String, Table> names,
    List<String> partitioned,
    Set<String> partitions,
    List<String> unlogged,
    boolean ignoresCase,
    SessionZone zone) {

  public boolean isPartition(String name) {
    return names.containsKey(name)
        ? partitions.contains(name)
        : partitions.stream().anyMatch(name::equalsIgnoreCase);
  }

  public Optional<Table> find(String name) {
    Table exact = names.get(name);
    if (exact != null || !ignoresCase) {
      return Optional.ofNullable(exact);
    }
    return names.keySet().stream()
        .filter(name::equalsIgnoreCase)
        .sorted()
        .findFirst()
        .map(names::get);
  }

  /** Returns a table, or throws {@link InvalidInputException}. */
  public Table table(String name) {
    return find(name)
        .orElseThrow(
            () ->
                new InvalidInputException(
                    tables.stream()
                        .map(Table::name)
                        .sorted(String.CASE_INSENSITIVE_ORDER)
                        .collect(
                            Collectors.joining(
                                ", ", "there is no table " + name + "; the tables are ", ""))));
  }

  /** Returns a table's name without its schema. */
  public static String bare(String name) {
    return name.substring(name.indexOf('.') + 1);
  }
}
