package org.opsched.view.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/** Collects the sources of a {@link Select}, and numbers the columns of its join. */
public final class SourceList {
  private static final int MAX_SOURCES = Long.SIZE;

  private final List<Select.Source> sources = new ArrayList<>();
  private int width;

  /** Adds a use of a table, and returns its columns. */
  public List<Expr> add(Table table, @Nullable List<Select> parts) {
    if (sources.size() == MAX_SOURCES) {
      throw new InvalidInputException(
          "the query passes the limit of " + MAX_SOURCES + " tables and sub-queries in one join");
    }
    long uses = sources.stream().filter(use -> use.table().name().equals(table.name())).count();
    String alias = uses == 0 ? table.name() : table.name() + "#" + (uses + 1);
    sources.add(new Select.Source(alias, table, parts));
    List<Expr> columns = new ArrayList<>();
    for (Table.Column column : table.columns()) {
      columns.add(new Expr.Column(width++, alias + "." + column.name(), column.nullable()));
    }
    return columns;
  }

  public List<Select.Source> sources() {
    return List.copyOf(sources);
  }
}
