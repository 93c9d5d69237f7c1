package org.opsched.view.upkeep;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.choice.HypergraphBuilder;
import org.opsched.view.choice.HypergraphBuilder.Summand;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Select;
import org.opsched.view.store.OrderedIndex;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;
import org.opsched.view.value.Numbers;
import org.opsched.view.value.Values;

/**
 * Maintains a query's rows. Counts, sums and averages share one join. Each argument of a MIN, a MAX
 * or a DISTINCT aggregate has its own, which counts the argument's values in each group, so that
 * the values of different arguments are never multiplied out.
 */
public final class SelectUpkeep {
  /** Some copies of a row. In a change, a negative number of them have gone. */
  public record Copies(List<@Nullable Object> row, long count) {}

  /** The values that an argument takes in each group. */
  private record ValuesByGroup(Store counts, OrderedIndex order) {}

  /** Computes an aggregate of a group from its key and its entry, which may be missing. */
  private interface Aggregator {
    @Nullable Object valueAt(long[] group, int entry);
  }

  private static final int MAX_SHOWN_LATELY = 256;
  private static final Copies NO_ROW = new Copies(List.of(), 0);

  private final Select select;
  private final Workspace workspace;
  private final Words words;

  private final List<JoinUpkeep> joins = new ArrayList<>();
  private final Map<Expr, ValuesByGroup> valuesOfArgument = new HashMap<>();
  private final List<Aggregator> aggregators = new ArrayList<>();
  private final Store sums;

  /** What each group that has changed since the last {@link #settle} showed before. */
  private Map<List<@Nullable Object>, Copies> shownBefore = new LinkedHashMap<>();

  /** What some groups showed at the last {@link #settle}, which spares computing it again. */
  private final Map<List<@Nullable Object>, Copies> shownLately = new HashMap<>();

  private boolean watched;

  SelectUpkeep(Select select, String name, Workspace workspace) {
    this.select = select;
    this.workspace = workspace;
    this.words = workspace.words;
    HypergraphBuilder graph = new HypergraphBuilder(select, select.groupBy());
    for (Select.Aggregate aggregate : select.aggregates()) {
      aggregators.add(aggregatorOf(aggregate, graph, name));
    }
    sums = addJoin(graph, name).result();
  }

  List<JoinUpkeep> joins() {
    return joins;
  }

  private JoinUpkeep addJoin(HypergraphBuilder graph, String purpose) {
    JoinUpkeep join = new JoinUpkeep(graph.build(), purpose, workspace, this::beforeChange);
    joins.add(join);
    workspace.joins.add(join);
    return join;
  }

  private Aggregator aggregatorOf(
      Select.Aggregate aggregate, HypergraphBuilder graph, String name) {
    Select.Function function = aggregate.function();
    boolean extreme = function == Select.Function.MIN || function == Select.Function.MAX;
    if (extreme || aggregate.distinct()) {
      ValuesByGroup values =
          valuesOfArgument.computeIfAbsent(aggregate.argument(), of -> countValues(of, name));
      return extreme
          ? (group, entry) ->
              words.valueOf(values.order.range(group).extreme(function == Select.Function.MIN))
          : (group, entry) -> overDistinct(function, values, group);
    }
    List<Summand> count = graph.countOf(aggregate.argument());
    List<Summand> sum =
        function == Select.Function.COUNT ? List.of() : graph.sumOf(aggregate.argument());
    return (group, entry) -> finish(function, total(count, entry), total(sum, entry));
  }

  private ValuesByGroup countValues(Expr argument, String name) {
    List<Expr> keys = Stream.concat(select.groupBy().stream(), Stream.of(argument)).toList();
    String purpose = "the values of " + argument + " in " + name;
    Store counts = addJoin(new HypergraphBuilder(select, keys), purpose).result();
    int width = select.groupBy().size();
    return new ValuesByGroup(counts, counts.orderOn(IntStream.range(0, width).toArray(), width));
  }

  private @Nullable Object overDistinct(
      Select.Function function, ValuesByGroup values, long[] group) {
    List<Long> distinct = new ArrayList<>();
    values.order.range(group).forEach(at -> distinct.add(values.counts.keyAt(at, group.length)));
    BigDecimal sum =
        function == Select.Function.COUNT
            ? BigDecimal.ZERO
            : distinct.stream().map(words::numberOf).reduce(BigDecimal.ZERO, BigDecimal::add);
    return finish(function, BigDecimal.valueOf(distinct.size()), sum);
  }

  private BigDecimal total(List<Summand> summands, int entry) {
    BigDecimal total = BigDecimal.ZERO;
    for (int place = 0; entry != Store.NONE && place < summands.size(); place++) {
      Summand summand = summands.get(place);
      total =
          total.add(
              summand.coefficient().multiply(words.numberOf(sums.sumAt(entry, summand.sum()))));
    }
    return total;
  }

  private static @Nullable Object finish(
      Select.Function function, BigDecimal count, BigDecimal sum) {
    if (function == Select.Function.COUNT) {
      return count;
    }
    return count.signum() == 0
        ? null
        : function == Select.Function.SUM ? sum : Numbers.quotient(sum, count);
  }

  /** Sets whether {@link #settle} reports the changed rows. Call it when settled. */
  public void watch(boolean on) {
    watched = on;
    shownLately.clear();
  }

  /** Makes the next {@link #settle} report the row that there may be even of no rows. */
  void watchFromNothing() {
    watch(true);
    if (select.groupBy().isEmpty()) {
      shownBefore.put(List.of(), NO_ROW);
    }
  }

  /** Finishes the work of loads and changes, and returns the changed rows if they are watched. */
  List<Copies> settle() {
    for (int join = 0; join < joins.size(); join++) {
      joins.get(join).refresh();
    }
    if (shownBefore.isEmpty()) {
      return List.of();
    }
    List<Copies> changes = new ArrayList<>();
    shownBefore.forEach(
        (group, before) -> {
          long[] key = new long[group.size()];
          Arrays.setAll(key, place -> words.of(group.get(place)));
          Copies now = shownAt(key);
          if (shownLately.put(group, now) == null && shownLately.size() > MAX_SHOWN_LATELY) {
            shownLately.clear();
          }
          if (!now.equals(before)) {
            changes.add(new Copies(before.row, -before.count));
            changes.add(now);
          }
        });
    // Clearing would take the time of the largest batch so far.
    shownBefore = new LinkedHashMap<>();
    changes.removeIf(change -> change.count == 0);
    return changes;
  }

  /** Every join calls this before it changes a group, so the first call sees the group intact. */
  private void beforeChange(long[] key) {
    if (watched) {
      long[] group = Arrays.copyOf(key, select.groupBy().size());
      shownBefore.computeIfAbsent(
          valuesOf(group),
          values -> Objects.requireNonNullElseGet(shownLately.get(values), () -> shownAt(group)));
    }
  }

  private List<@Nullable Object> valuesOf(long[] group) {
    @Nullable Object[] values = new Object[group.length];
    Arrays.setAll(values, place -> words.valueOf(group[place]));
    return Arrays.asList(values);
  }

  private Copies shownAt(long[] group) {
    int entry = sums.find(group);
    if (entry == Store.NONE && group.length > 0) {
      return NO_ROW;
    }
    @Nullable Object[] row = new Object[group.length + aggregators.size()];
    for (int place = 0; place < row.length; place++) {
      row[place] =
          place < group.length
              ? words.valueOf(group[place])
              : aggregators.get(place - group.length).valueAt(group, entry);
    }
    Object wanted = select.copies().evaluate(row);
    long copies =
        wanted instanceof BigDecimal count
            ? count.longValueExact()
            : Objects.equals(wanted, true) ? 1 : 0;
    if (copies <= 0) {
      return NO_ROW;
    }
    @Nullable Object[] outputs = new Object[select.outputs().size()];
    Arrays.setAll(outputs, place -> Values.plain(select.outputs().get(place).evaluate(row)));
    return new Copies(Collections.unmodifiableList(Arrays.asList(outputs)), copies);
  }

  /** Returns the rows in no order. Call it when settled. */
  public List<Copies> rows() {
    List<Copies> rows = new ArrayList<>();
    long[] group = new long[select.groupBy().size()];
    long[] unused = new long[sums.sums()];
    if (group.length == 0) {
      rows.add(shownAt(group));
    } else {
      sums.forEach(
          entry -> {
            sums.read(entry, group, unused);
            rows.add(shownAt(group));
          });
    }
    rows.removeIf(row -> row.count == 0);
    return rows;
  }
}
