package org.opsched.view.algebra;

import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Select;

/** Finds the variables that an operator sets, and those that it reads from the rows around it. */
public final class Variables {
  private record Summary(Set<Integer> set, Set<Integer> free) {}

  /** Operators may be shared, as a WITH query is by its uses. */
  private final IdentityHashMap<Rel, Summary> known = new IdentityHashMap<>();

  public static Set<Integer> in(Collection<? extends Expr> exprs) {
    return exprs.stream()
        .flatMap(Expr::columns)
        .map(Expr.Column::index)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  static Set<Integer> union(Collection<Integer> first, Collection<Integer> second) {
    Set<Integer> all = new TreeSet<>(first);
    all.addAll(second);
    return all;
  }

  static Set<Integer> minus(Collection<Integer> all, Set<Integer> some) {
    return all.stream()
        .filter(it -> !some.contains(it))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  public Set<Integer> setBy(Rel rel) {
    return summaryOf(rel).set;
  }

  public Set<Integer> freeIn(Rel rel) {
    return summaryOf(rel).free;
  }

  private Summary summaryOf(Rel rel) {
    Summary summary = known.get(rel);
    if (summary == null) {
      summary = summarise(rel);
      known.put(rel, summary);
    }
    return summary;
  }

  private Summary summarise(Rel rel) {
    if (rel instanceof Rel.Scan scan) {
      return new Summary(Set.copyOf(scan.variables()), Set.of());
    } else if (rel instanceof Rel.Join join) {
      return above(join.left(), freeIn(join.right()), setBy(join.right()));
    } else if (rel instanceof Rel.Filter filter) {
      return above(filter.input(), in(List.of(filter.condition())), Set.of());
    } else if (rel instanceof Rel.Extend extend) {
      return above(
          extend.input(), in(extend.definitions().values()), extend.definitions().keySet());
    } else if (rel instanceof Rel.Padded padded) {
      return summaryOf(padded.input());
    } else if (rel instanceof Rel.Union union) {
      Set<Integer> free = new TreeSet<>();
      union.inputs().forEach(input -> free.addAll(freeIn(input)));
      return new Summary(Set.copyOf(union.variables()), free);
    } else if (rel instanceof Rel.Group group) {
      List<Expr> arguments =
          group.aggregates().values().stream().map(Select.Aggregate::argument).toList();
      Set<Integer> below = union(in(group.keys().values()), in(arguments));
      Set<Integer> after = union(in(group.outputs().values()), in(List.of(group.copies())));
      return new Summary(
          group.outputs().keySet(),
          union(
              above(group.input(), below, Set.of()).free,
              minus(after, union(group.keys().keySet(), group.aggregates().keySet()))));
    }
    return new Summary(Set.of(), Set.of());
  }

  private Summary above(Rel input, Set<Integer> read, Set<Integer> set) {
    return new Summary(union(setBy(input), set), union(freeIn(input), minus(read, setBy(input))));
  }
}
