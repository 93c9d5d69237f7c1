package org.opsched.view.upkeep;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;
import org.opsched.view.choice.Hypergraph;
import org.opsched.view.choice.Route;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.store.OrderedIndex;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/**
 * Applies a change of one atom to one view. It is a chain of nested loops, each of which sets some
 * variables, multiplies the view's sums by what it has read, and runs the next.
 */
final class Trigger {
  /** Takes additions to a view. */
  interface Sink {
    void add(long[] key, long[] amounts);
  }

  /** Keeps the values above or below that of a variable. */
  private record Bound(int variable, boolean above, boolean inclusive) {}

  private interface Step {
    void run(long[] amounts);
  }

  private final Hypergraph graph;
  private final long view;
  private final LongFunction<Store> stores;
  private final Words words;
  private final long[] variables;
  private final @Nullable Object[] decoded;
  private final int[] atomKeys;
  private final int[] atomSums;
  private final long[] start;
  private final Step first;

  /** For each variable that bounds the range of a read, that comparison. */
  private final Map<Integer, Bound> bounds = new HashMap<>();

  /** While a threshold slides: its variable, and the one of its values that lets less pass. */
  private int sliding = -1;

  private long tighterValue;

  Trigger(
      Hypergraph graph,
      long view,
      int atom,
      List<Route> delta,
      LongFunction<Store> stores,
      Sink target,
      Words words) {
    this.graph = graph;
    this.view = view;
    this.stores = stores;
    this.words = words;
    variables = new long[graph.variableCount()];
    decoded = new Object[variables.length];
    atomKeys = toArray(graph.keysOf(1L << atom));
    atomSums = graph.sumsFrom(1L << atom, view);
    start = new long[atomSums.length];
    int[] targetKeys = toArray(graph.keysOf(view));
    long[] key = new long[targetKeys.length];
    first = chain(delta, amounts -> target.add(gather(targetKeys, key), amounts));
  }

  private static int[] toArray(List<Integer> numbers) {
    return numbers.stream().mapToInt(Integer::intValue).toArray();
  }

  private long[] gather(int[] wanted, long[] values) {
    for (int place = 0; place < wanted.length; place++) {
      values[place] = variables[wanted[place]];
    }
    return values;
  }

  /** Runs the statement for an addition to the atom's own view. */
  void run(long[] key, long[] amounts) {
    for (int place = 0; place < key.length; place++) {
      variables[atomKeys[place]] = key[place];
    }
    for (int sum = 0; sum < start.length; sum++) {
      start[sum] = amounts[atomSums[sum]];
    }
    first.run(start);
  }

  /**
   * Runs the statement for an entry whose key changes in one threshold, over the range between its
   * two values. Returns false, and does nothing, if no ordered index serves that threshold.
   */
  boolean slide(int place, long[] oldKey, long[] newKey, long[] amounts, long[] negated) {
    Bound bound = bounds.get(atomKeys[place]);
    if (bound == null) {
      return false;
    }
    boolean loosens = (words.compare(newKey[place], oldKey[place]) < 0) == bound.above;
    sliding = bound.variable;
    tighterValue = loosens ? oldKey[place] : newKey[place];
    run(loosens ? newKey : oldKey, loosens ? amounts : negated);
    sliding = -1;
    return true;
  }

  private Bound boundOf(int limit, int sorted) {
    Expr.Call comparison = (Expr.Call) graph.terms().get(limit).expr();
    int left = ((Expr.Column) comparison.operands().get(0)).index();
    int right = ((Expr.Column) comparison.operands().get(1)).index();
    Operation test = comparison.operation();
    boolean leftIsGreater = test == Operation.GREATER || test == Operation.AT_LEAST;
    Bound bound =
        new Bound(
            left == sorted ? right : left,
            leftIsGreater == (left == sorted),
            test == Operation.AT_LEAST || test == Operation.AT_MOST);
    bounds.put(bound.variable, bound);
    return bound;
  }

  private Step chain(List<Route> routes, Step last) {
    Step next = last;
    for (int place = routes.size() - 1; place >= 0; place--) {
      Route route = routes.get(place);
      boolean loops = route.given().size() < graph.keysOf(route.piece()).size();
      next =
          route.summed() && loops
              ? new Total(route, next)
              : new Read(route, chain(route.rest(), next));
    }
    return next;
  }

  /** Adds a component up before going on, so that its loop does not multiply with later ones. */
  private final class Total implements Step {
    private final long[] ones = new long[start.length];
    private final long[] totals = new long[start.length];
    private final Step component;
    private final Step next;

    Total(Route route, Step next) {
      Arrays.fill(ones, Words.ONE);
      this.component = new Read(route, chain(route.rest(), this::accumulate));
      this.next = next;
    }

    private void accumulate(long[] amounts) {
      for (int sum = 0; sum < totals.length; sum++) {
        totals[sum] = words.add(totals[sum], amounts[sum]);
      }
    }

    @Override
    public void run(long[] amounts) {
      Arrays.fill(totals, Words.ZERO);
      component.run(ones);
      if (totals[0] != Words.ZERO) {
        for (int sum = 0; sum < totals.length; sum++) {
          totals[sum] = words.multiply(totals[sum], amounts[sum]);
        }
        next.run(totals);
      }
    }
  }

  /** Visits the entries of a stored view that match the variables set so far. */
  private final class Read implements Step, IntConsumer {
    private final Route route;
    private final Store store;
    private final Store.Finder finder;
    private final @Nullable OrderedIndex order;
    private final int[] keys;
    private final int[] given;
    private final int[] sums;
    private final long[] probe;
    private final Bound[] limits;
    private final Completion[] completions;
    private final long[] product = new long[start.length];
    private final Step next;
    private long[] incoming = start;

    Read(Route route, Step next) {
      List<Integer> keyList = graph.keysOf(route.piece());
      int[] givenColumns = route.given().stream().mapToInt(keyList::indexOf).toArray();
      this.route = route;
      this.next = next;
      store = stores.apply(route.piece());
      order =
          route.sorted() < 0 ? null : store.orderOn(givenColumns, keyList.indexOf(route.sorted()));
      finder = store.finderOn(order == null ? givenColumns : new int[0]);
      keys = toArray(keyList);
      given = toArray(route.given());
      sums = graph.sumsFrom(route.piece(), view);
      probe = new long[given.length];
      limits =
          route.limits().stream()
              .map(limit -> boundOf(limit, route.sorted()))
              .toArray(Bound[]::new);
      completions = route.terms().stream().map(Completion::new).toArray(Completion[]::new);
    }

    @Override
    public void run(long[] amounts) {
      incoming = amounts;
      gather(given, probe);
      if (order == null) {
        finder.forEach(probe, this);
      } else if (route.isRangeTotal()) {
        multiplyByTotals(rangeIn(order).totals());
      } else {
        rangeIn(order).forEach(this);
      }
    }

    private OrderedIndex.Range rangeIn(OrderedIndex index) {
      OrderedIndex.Range range = index.range(probe);
      for (Bound limit : limits) {
        range.narrow(limit.above, variables[limit.variable], limit.inclusive);
        if (limit.variable == sliding) {
          range.narrow(!limit.above, tighterValue, !limit.inclusive);
        }
      }
      return range;
    }

    private void multiplyByTotals(BigDecimal[] totals) {
      for (int sum = 0; sum < product.length; sum++) {
        product[sum] = words.multiply(incoming[sum], words.ofAmount(totals[sums[sum]]));
      }
      if (product[0] != Words.ZERO) {
        next.run(product);
      }
    }

    @Override
    public void accept(int entry) {
      for (int column = 0; column < keys.length; column++) {
        variables[keys[column]] = store.keyAt(entry, column);
      }
      for (int sum = 0; sum < product.length; sum++) {
        product[sum] = words.multiply(incoming[sum], store.sumAt(entry, sums[sum]));
      }
      for (Completion completion : completions) {
        if (!completion.apply(product)) {
          return;
        }
      }
      next.run(product);
    }
  }

  /** A term of several atoms, applied once the last of them has been read. */
  private final class Completion {
    private final Hypergraph.Term term;
    private final int[] inputs;
    private final int[] powers;

    Completion(int number) {
      term = graph.terms().get(number);
      inputs = term.expr().columns().mapToInt(Expr.Column::index).distinct().toArray();
      powers =
          graph.sumsOf(view).stream().mapToInt(sum -> Collections.frequency(sum, number)).toArray();
    }

    /** Returns false if the term is a condition that is not met. */
    boolean apply(long[] amounts) {
      for (int input : inputs) {
        decoded[input] = words.valueOf(variables[input]);
      }
      if (term.role() == Hypergraph.Role.CONDITION) {
        return term.expr().holds(decoded);
      }
      Object value = term.expr().evaluate(decoded);
      if (term.role() == Hypergraph.Role.BINDING) {
        variables[term.variable()] = words.of(value);
      } else {
        long factor = words.ofFactor(value);
        for (int sum = 0; sum < amounts.length; sum++) {
          for (int power = 0; power < powers[sum]; power++) {
            amounts[sum] = words.multiply(amounts[sum], factor);
          }
        }
      }
      return true;
    }
  }
}
