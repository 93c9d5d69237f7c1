package org.opsched.view.live;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.calcite.SqlScript;
import org.opsched.view.model.Definition;
import org.opsched.view.model.ProductTypes;
import org.opsched.view.model.Table;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Query;
import org.opsched.view.query.Relation;
import org.opsched.view.upkeep.Load;
import org.opsched.view.upkeep.SelectUpkeep;
import org.opsched.view.upkeep.SelectUpkeep.Copies;
import org.opsched.view.upkeep.TableGuard;
import org.opsched.view.upkeep.Workspace;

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
  @SuppressWarnings("ArrayRecordComponent") // never compared or handed out
  private record Accepted(TableGuard guard, @Nullable Object[] row, boolean insertion) {}

  private final Definition definition;
  private final Workspace workspace;
  private final SelectUpkeep upkeep;
  private final @Nullable ProductTypes productTypes;
  private List<Consumer<List<RowChange>>> listeners = List.of();

  private LiveView(
      Definition definition, @Nullable ProductTypes productTypes, LiveOptions options) {
    this.definition = definition;
    this.productTypes = productTypes;
    workspace =
        new Workspace(
            definition.tables(), productTypes == null, options.statistics(), options.memoryLimit());
    upkeep = new SelectUpkeep(definition.select(), "the query", workspace);
    if (options.trustedRows()) {
      workspace.trustRows();
    }
  }

  /** Calls {@link #ofSql(String, LiveOptions)} with the standard options. */
  public static LiveView ofSql(String script) {
    return ofSql(script, LiveOptions.standard());
  }

  /**
   * Starts a view over empty tables, from CREATE TABLE statements and one SELECT. Needs Apache
   * Calcite on the class path.
   *
   * @throws InvalidInputException if the SQL is wrong, or uses something that cannot be maintained
   */
  public static LiveView ofSql(String script, LiveOptions options) {
    try {
      return new LiveView(SqlScript.read(script), null, options);
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "SQL views need Calcite: add org.apache.calcite:calcite-core to your dependencies", e);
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
    return workspace.guardOf(table).table().columns().stream().map(Table.Column::name).toList();
  }

  /** Returns those of a table's columns that cannot be NULL. */
  public List<String> requiredColumnsOf(String table) {
    return workspace.guardOf(table).table().columns().stream()
        .filter(column -> !column.nullable())
        .map(Table.Column::name)
        .toList();
  }

  /** Applies one change. */
  public synchronized void apply(Change change) {
    settle();
    Accepted accepted;
    try {
      accepted = accept(change);
    } catch (InvalidInputException e) {
      workspace.sweep();
      throw e;
    }
    workspace.change(accepted.guard.table(), accepted.row, accepted.insertion);
    settle();
  }

  /**
   * Applies all of a batch in order, or none of it. Listeners hear of its net effect, once.
   *
   * @throws RefusedRowException for the first change that is refused
   */
  public synchronized void applyAll(List<Change> batch) {
    settle();
    List<Accepted> accepted = new ArrayList<>(batch.size());
    try {
      batch.forEach(change -> accepted.add(accept(change)));
    } catch (RuntimeException e) {
      Collections.reverse(accepted);
      accepted.forEach(change -> change.guard.change(change.row, !change.insertion));
      workspace.sweep();
      throw e instanceof InvalidInputException refusal
          ? new RefusedRowException(accepted.size(), refusal)
          : e;
    }
    accepted.forEach(
        change -> workspace.change(change.guard.table(), change.row, change.insertion));
    settle();
  }

  /** Checks a change and records it with its table's guard. After that, nothing can fail. */
  private Accepted accept(Change change) {
    TableGuard guard = workspace.guardOf(change.table());
    if (guard.neverChanges()) {
      throw new InvalidInputException(
          change.table() + " has the update rate 0, so it can be loaded but not changed");
    }
    @Nullable Object[] row = admit(guard, change.values());
    guard.change(row, change.insertion());
    return new Accepted(guard, row, change.insertion());
  }

  private @Nullable Object[] admit(TableGuard guard, List<? extends @Nullable Object> values) {
    if (productTypes == null) {
      return guard.admit(values);
    }
    Table table = guard.table();
    List<Constant> tuple = ProductTypes.constants(table.name(), values);
    productTypes.admit(table.name(), tuple);
    return tuple.stream().map(Constant::value).toArray();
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
          load.add(admit(guard, row));
        } catch (InvalidInputException e) {
          throw new RefusedRowException(index, e);
        }
        index++;
      }
      load.commit();
    }
    if (!listeners.isEmpty()) {
      settle();
    }
  }

  /**
   * Returns the result after ORDER BY, OFFSET and LIMIT, with ties in the order of their values.
   * Numbers are {@link java.math.BigDecimal}s without zeros after the point. It takes the time to
   * sort all groups.
   */
  public synchronized List<List<@Nullable Object>> rows() {
    settle();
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
    int width = definition.names().size();
    return copies.row().size() == width ? copies.row() : copies.row().subList(0, width);
  }

  /**
   * Calls a listener after each change, batch or load that alters the result, on the thread that
   * made it. OFFSET and LIMIT play no part. The listener may read the view, but should not change
   * it. If it throws, the change stands, and later listeners miss it.
   */
  public synchronized void addListener(Consumer<List<RowChange>> listener) {
    settle();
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
    settle();
    return LivePlan.of(workspace);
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
