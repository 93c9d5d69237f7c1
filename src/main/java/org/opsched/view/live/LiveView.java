package org.opsched.view.live;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Definition;
import org.opsched.view.model.ProductTypes;
import org.opsched.view.model.Schema;
import org.opsched.view.model.Table;
import org.opsched.view.query.Query;
import org.opsched.view.query.Relation;
import org.opsched.view.sql.SqlViews;
import org.opsched.view.upkeep.Load;
import org.opsched.view.upkeep.QueryUpkeep;
import org.opsched.view.upkeep.SelectUpkeep.Copies;
import org.opsched.view.upkeep.TableGuard;
import org.opsched.view.upkeep.Workspace;
import org.opsched.view.value.Type;

/**
 * Keeps a query's result up to date in memory as its tables change. Thread-safe.
 *
 * <pre>{@code
 * LiveView revenue = LiveView.ofSql("""
 *     CREATE TABLE sale (id INT PRIMARY KEY, shop VARCHAR, price DECIMAL(9,2));
 *     SELECT shop, SUM(price) FROM sale GROUP BY shop""");
 * revenue.apply(Change.insert("sale", 1, "north", 9.99));
 * revenue.rows(); // [[north, 9.99]]
 * }</pre>
 *
 * <p>It chooses which joins to store from the data that it holds, and chooses again after a load,
 * whenever a table's share has doubled, and when memory runs short. The change that sets this off
 * takes time in proportion to the data.
 *
 * <p>A change is refused, with an {@link InvalidInputException} and no effect, if its row does not
 * fit the table, breaks a primary or unique key, or is to be deleted and is not there. Foreign keys
 * are not enforced, and no result depends on them. {@link LiveOptions#withTrustedRows} skips
 * checks.
 */
public final class LiveView {
  private final Definition definition;
  private final Workspace workspace;
  private final QueryUpkeep upkeep;
  private final Transaction transaction;
  private final boolean showsAsKept;
  private List<Consumer<List<RowChange>>> listeners = List.of();

  /** Whether the views have yet to catch up, as at the start and after a load. */
  private boolean behind = true;

  private LiveView(
      Definition definition, @Nullable ProductTypes productTypes, LiveOptions options) {
    this.definition = definition;
    workspace =
        new Workspace(
            definition, options.statistics(), options.memoryLimit(), options.trustedRows());
    upkeep = workspace.query();
    transaction = new Transaction(workspace, productTypes);
    showsAsKept =
        definition.select().outputs().size() == definition.names().size()
            && definition.types().stream().noneMatch(Type::isShownOtherwise);
  }

  /** Calls {@link #ofSql(String, LiveOptions)} with the standard options. */
  public static LiveView ofSql(String script) {
    return ofSql(script, LiveOptions.standard());
  }

  /**
   * Starts a view over empty tables, from PostgreSQL's SQL: a schema, which may be what {@code
   * pg_dump --schema-only} prints, and one SELECT or one view.
   *
   * @throws InvalidInputException if the SQL is wrong, or uses something that cannot be maintained
   */
  public static LiveView ofSql(String script, LiveOptions options) {
    return read(script, null, options);
  }

  /** Does the same for the view of a schema that has the given name. */
  public static LiveView ofView(String schema, String view, LiveOptions options) {
    return read(schema, view, options);
  }

  private static LiveView read(String script, @Nullable String view, LiveOptions options) {
    try {
      return new LiveView(SqlViews.define(script, view), null, options);
    } catch (StackOverflowError e) {
      throw new InvalidInputException("the query is nested too deeply", e);
    }
  }

  /**
   * Starts a view of a product over empty relations. Each row is a group and then its value, which
   * is never 0.
   *
   * @param keys each a relation's name with some variables of its first use, as {@code Orders(Id)}
   */
  public static LiveView of(Query query, List<Relation> keys, LiveOptions options) {
    return new LiveView(ProductTranslator.translate(query, keys), new ProductTypes(query), options);
  }

  /** Returns the names of the result's columns. */
  public List<String> columns() {
    return List.copyOf(definition.names());
  }

  /** Returns the names of a table's columns. */
  public List<String> columnsOf(String table) {
    return namesOf(table, column -> true);
  }

  /** Returns those of a table's columns that cannot be NULL. */
  public List<String> requiredColumnsOf(String table) {
    return namesOf(table, column -> !column.nullable());
  }

  /** Returns those of a table's columns that are computed, whatever value a row gives them. */
  public List<String> generatedColumnsOf(String table) {
    return namesOf(table, Table.Column::generated);
  }

  private List<String> namesOf(String table, Predicate<Table.Column> wanted) {
    return definition.schema().table(table).columns().stream()
        .filter(wanted)
        .map(Table.Column::name)
        .toList();
  }

  /**
   * Returns whether the result depends on the table of just this name, as a reader of a whole
   * database's log must know.
   *
   * @throws InvalidInputException if the table is not declared, but may be one that the query reads
   */
  public boolean dependsOn(String table) {
    Schema schema = definition.schema();
    Optional<Table> declared = Optional.ofNullable(schema.names().get(table));
    if (declared.isPresent()) {
      return workspace.guardOf(declared.get()).isRead();
    }
    Optional<String> namesake =
        schema
            .find(Schema.bare(table))
            .filter(it -> workspace.guardOf(it).isRead())
            .map(Table::name);
    if (namesake.isPresent() || !schema.partitioned().isEmpty()) {
      throw new InvalidInputException(
          table
              + " is not declared, but could be "
              + namesake.orElseGet(
                  () -> "a new partition of " + String.join(" or ", schema.partitioned()))
              + "; declare it by that name, or leave it out of the log");
    }
    return false;
  }

  /**
   * Throws if the schema shows that the database's log lacks changes of a table that the query
   * reads.
   */
  public void requireLogged() {
    List<String> gaps = definition.schema().unlogged();
    if (!gaps.isEmpty()) {
      throw new InvalidInputException(String.join("; ", gaps));
    }
  }

  /** Returns the tables that the query reads, but for those that one of the names stands for. */
  public List<String> tablesReadBeside(List<String> names) {
    Schema schema = definition.schema();
    List<Table> named = names.stream().flatMap(name -> schema.find(name).stream()).toList();
    return schema.tables().stream()
        .filter(table -> workspace.guardOf(table).isRead() && !named.contains(table))
        .map(Table::name)
        .sorted()
        .toList();
  }

  /** Returns whether a log that writes NaN as null could mislead the view in this column. */
  public boolean tellsNanFromNull(String table, String column) {
    return workspace.guardOf(table).tellsNanFromNull(column);
  }

  /** Returns whether OFFSET or LIMIT cuts {@link #rows} short of what listeners hear. */
  public boolean isLimited() {
    return definition.offset() > 0 || definition.limit() < Long.MAX_VALUE;
  }

  /** Applies one change. */
  public void apply(Change change) {
    applyOne(change);
  }

  /** Applies one edit. */
  public void apply(Edit edit) {
    applyOne(edit);
  }

  private synchronized void applyOne(TableChange change) {
    catchUp();
    try {
      transaction.apply(change);
      transaction.commit();
    } finally {
      transaction.rollBack();
      settle();
    }
  }

  /**
   * Applies all of a batch in order, or none of it. Listeners hear of its net effect, once.
   *
   * @throws RefusedRowException for the first change that is refused
   */
  public synchronized void applyAll(List<? extends TableChange> batch) {
    catchUp();
    long index = 0;
    try {
      for (TableChange change : batch) {
        transaction.apply(change);
        index++;
      }
      transaction.commit();
    } catch (InvalidInputException e) {
      throw new RefusedRowException(index, e);
    } finally {
      transaction.rollBack();
      settle();
    }
  }

  /**
   * Inserts all of some rows, or none. The rows are read once and not kept. The plan and the joins
   * are made anew when they are next needed, so load all tables before reading or listening, and
   * use {@link #applyAll} for a few rows.
   *
   * @throws RefusedRowException for the first row that is refused
   */
  public synchronized void load(
      String table, Iterable<? extends List<? extends @Nullable Object>> rows) {
    TableGuard guard = workspace.guardOf(table);
    try (Load load = new Load(workspace, guard)) {
      long index = 0;
      for (List<? extends @Nullable Object> row : rows) {
        try {
          load.add(transaction.admit(guard, row));
        } catch (InvalidInputException e) {
          throw new RefusedRowException(index, e);
        }
        index++;
      }
      load.commit();
      transaction.commit();
      behind = true;
    } finally {
      transaction.rollBack();
    }
    if (!listeners.isEmpty()) {
      catchUp();
    }
  }

  /**
   * Returns the result after ORDER BY, OFFSET and LIMIT, with ties in the order of their values.
   * Numbers are {@link java.math.BigDecimal}s without zeros after the point. It takes the time to
   * sort all groups.
   */
  public synchronized List<List<@Nullable Object>> rows() {
    catchUp();
    List<Copies> groups = upkeep.rows();
    groups.sort(Comparator.comparing(Copies::row, definition.rowOrder()));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    long skip = definition.offset();
    for (Copies group : groups) {
      long skipped = Math.min(skip, group.count());
      skip -= skipped;
      for (long copy = skipped; copy < group.count() && rows.size() < definition.limit(); copy++) {
        rows.add(visiblePartOf(group));
      }
    }
    return Collections.unmodifiableList(rows);
  }

  private List<@Nullable Object> visiblePartOf(Copies copies) {
    if (showsAsKept) {
      return copies.row();
    }
    @Nullable Object[] shown = new Object[definition.names().size()];
    Arrays.setAll(
        shown,
        at -> definition.types().get(at).show(copies.row().get(at), definition.schema().zone()));
    return Collections.unmodifiableList(Arrays.asList(shown));
  }

  /**
   * Calls a listener after each change, batch or load that alters the result, on the thread that
   * made it. OFFSET and LIMIT play no part. The listener may read the view, but should not change
   * it. If it throws, the change stands, and later listeners miss it.
   */
  public synchronized void addListener(Consumer<List<RowChange>> listener) {
    catchUp();
    listeners = new ArrayList<>(listeners);
    listeners.add(listener);
    upkeep.watch(true);
  }

  /** Stops calling a listener. */
  public synchronized void removeListener(Consumer<List<RowChange>> listener) {
    listeners = new ArrayList<>(listeners);
    listeners.remove(listener);
    upkeep.watch(!listeners.isEmpty());
  }

  /** Returns what is stored now, what is not, and why. */
  public synchronized LivePlan plan() {
    catchUp();
    return LivePlan.of(workspace);
  }

  private void catchUp() {
    if (behind) {
      behind = false;
      settle();
    }
  }

  private void settle() {
    List<Copies> changes = upkeep.settle();
    workspace.sweep();
    if (!changes.isEmpty()) {
      announce(changes);
    }
  }

  private void announce(List<Copies> changes) {
    List<RowChange> rows = new ArrayList<>(changes.size());
    for (Copies change : changes) {
      rows.add(new RowChange(visiblePartOf(change), change.count()));
    }
    // Most changes replace one group's row by another, and then nothing cancels.
    boolean replacement =
        rows.size() == 2
            && rows.get(0).copies() < 0
            && !rows.get(0).row().equals(rows.get(1).row());
    List<RowChange> net =
        rows.size() == 1 || replacement ? Collections.unmodifiableList(rows) : netOf(rows);
    if (!net.isEmpty()) {
      listeners.forEach(listener -> listener.accept(net));
    }
  }

  /** Adds up the copies of equal rows, and puts those that go first. */
  private static List<RowChange> netOf(List<RowChange> changes) {
    Map<List<@Nullable Object>, Long> net = new LinkedHashMap<>();
    changes.forEach(change -> net.merge(change.row(), change.copies(), Long::sum));
    return net.entrySet().stream()
        .filter(row -> row.getValue() != 0)
        .map(row -> new RowChange(row.getKey(), row.getValue()))
        .sorted(Comparator.comparing(row -> row.copies() > 0))
        .toList();
  }
}
