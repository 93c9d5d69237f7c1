package org.opsched.view.eval;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.opsched.view.model.ProductTypes;
import org.opsched.view.plan.Access;
import org.opsched.view.plan.View;
import org.opsched.view.plan.ViewPlan;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Relation;
import org.opsched.view.query.Variable;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/**
 * Keeps a query's result up to date in memory, starting from empty relations. Thread-safe.
 *
 * <p>Arithmetic is exact and never overflows. A multiplicity may be negative, so a deletion may
 * come before its insertion. An update costs expected amortised time in proportion to the entries
 * that its trigger reads and writes; a range comparison with a parameter goes through an ordered
 * index, which adds a logarithm.
 */
public final class Maintainer {
  private final ViewPlan plan;
  private final ProductTypes schema;
  private final Words words = new Words();
  private final Map<String, Store> stores = new HashMap<>();
  private final Map<String, List<CompiledStatement>> triggers = new HashMap<>();

  private Maintainer(ViewPlan plan) {
    this.plan = plan;
    this.schema = new ProductTypes(plan.query());
    for (Relation relation : plan.query().relations()) {
      triggers.put(
          relation.name(),
          plan.trigger(relation.name()).stream()
              .map(statement -> new CompiledStatement(statement, this::storeOf, words))
              .toList());
    }
  }

  /**
   * Starts to run a plan.
   *
   * @throws org.opsched.InvalidInputException if the query needs a column to be both number and
   *     text
   */
  public static Maintainer of(ViewPlan plan) {
    return new Maintainer(plan);
  }

  private Store storeOf(View view) {
    return stores.computeIfAbsent(
        view.name(), unused -> new Store(view.definition().groupBy().size(), 1, words));
  }

  /** Applies {@link Update#insert}. */
  public void insert(String relation, Object... values) {
    apply(Update.insert(relation, values));
  }

  /** Applies {@link Update#delete}. */
  public void delete(String relation, Object... values) {
    apply(Update.delete(relation, values));
  }

  /**
   * Runs an update's trigger.
   *
   * @throws org.opsched.InvalidInputException for an unknown relation, or a tuple of the wrong
   *     arity or type. Nothing has changed then.
   */
  public synchronized void apply(Update update) {
    schema.admit(update.relation(), update.values());
    long[] tuple = new long[update.values().size()];
    for (int column = 0; column < tuple.length; column++) {
      tuple[column] = words.of(update.values().get(column).value());
    }
    List<CompiledStatement> trigger = Objects.requireNonNull(triggers.get(update.relation()));
    for (CompiledStatement statement : trigger) {
      statement.bind(tuple);
    }
    for (CompiledStatement statement : trigger) {
      statement.run(update.insertion());
    }
    words.sweep();
  }

  /** Returns the current value of one group, or 0, with one look-up for each component. */
  public synchronized BigDecimal valueAt(Object... group) {
    List<Variable> columns = plan.query().groupBy();
    List<Constant> values = QueryResult.groupOf(columns, group);
    BigDecimal product = StoredView.constantProduct(plan.resultFactors());
    for (Access factor : plan.result()) {
      long[] key =
          factor.keys().stream()
              .mapToLong(column -> words.of(values.get(columns.indexOf(column)).value()))
              .toArray();
      Store store = storeOf(factor.view());
      int entry = store.find(key);
      product =
          product.multiply(
              words.numberOf(entry == Store.NONE ? Words.ZERO : store.sumAt(entry, 0)));
    }
    words.sweep();
    return QueryResult.plain(product);
  }

  /** Returns the current result. It copies the components and never their product. */
  public synchronized QueryResult result() {
    return new QueryResult(
        plan.query().groupBy(),
        StoredView.constantProduct(plan.resultFactors()),
        plan.result().stream()
            .map(factor -> new StoredView(factor.keys(), snapshot(storeOf(factor.view()))))
            .toList());
  }

  private Map<List<Constant>, BigDecimal> snapshot(Store store) {
    Map<List<Constant>, BigDecimal> copy = new HashMap<>();
    store.forEach(
        entry ->
            copy.put(
                IntStream.range(0, store.keyWidth())
                    .mapToObj(column -> words.valueOf(store.keyAt(entry, column)))
                    .map(value -> new Constant(Objects.requireNonNull(value)))
                    .toList(),
                words.numberOf(store.sumAt(entry, 0))));
    return copy;
  }

  /** Returns the number of entries in all views together. None of them is zero. */
  public synchronized long storedEntries() {
    return stores.values().stream().mapToLong(Store::size).sum();
  }

  /** Returns the plan that is run. */
  public ViewPlan plan() {
    return plan;
  }
}
