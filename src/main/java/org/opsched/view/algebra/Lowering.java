package org.opsched.view.algebra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Select;
import org.opsched.view.model.Table;
import org.opsched.view.value.Type;

/**
 * Turns a tree of operators into joins of tables and of uncorrelated sub-queries.
 *
 * <p>Scans, joins, filters and extensions merge into one flat join. Each other operator becomes a
 * source of that join, computed over its {@link Domain}. Only the variables that are read further
 * up are carried along. So outer joins, sub-queries and set operations all come down to inner joins
 * and groups, whose deltas are partitioned and whose views are chosen alike.
 */
public final class Lowering {
  private static final int MAX_SUB_QUERIES = 2000;

  private final Variables variables = new Variables();

  /** The uncorrelated sub-queries so far, by their outputs. Their uses share one upkeep. */
  private final IdentityHashMap<Rel, Map<List<Integer>, Select>> shared = new IdentityHashMap<>();

  private int subQueries;

  private Lowering() {}

  /** Returns the query for some variables of an uncorrelated tree. */
  public static Select of(Rel rel, List<Integer> outputs) {
    return new Lowering().select(rel, outputs, new Domain(new FlatJoin(), Set.of(), "the query"));
  }

  private void add(Rel rel, Set<Integer> needed, FlatJoin join) {
    if (rel instanceof Rel.Scan scan) {
      addScan(scan, needed, join);
    } else if (rel instanceof Rel.Join pair) {
      add(pair.left(), Variables.union(needed, variables.freeIn(pair.right())), join);
      add(pair.right(), needed, join);
    } else if (rel instanceof Rel.Filter filter) {
      add(filter.input(), Variables.union(needed, Variables.in(List.of(filter.condition()))), join);
      join.require(join.translate(filter.condition()));
    } else if (rel instanceof Rel.Extend extend) {
      Map<Integer, Expr> wanted = only(needed, extend.definitions());
      add(
          extend.input(),
          Variables.union(Variables.minus(needed, wanted.keySet()), Variables.in(wanted.values())),
          join);
      wanted.forEach((variable, value) -> join.set(variable, join.translate(value)));
    } else if (!(rel instanceof Rel.Unit)) {
      addSubQuery(rel, needed, join);
    }
  }

  private static <T> Map<Integer, T> only(Set<Integer> kept, Map<Integer, T> all) {
    Map<Integer, T> some = new LinkedHashMap<>(all);
    some.keySet().retainAll(kept);
    return some;
  }

  private static void addScan(Rel.Scan scan, Set<Integer> needed, FlatJoin join) {
    Table table = scan.table();
    List<Expr> columns = join.add(table, null, false);
    for (int place = 0; place < columns.size(); place++) {
      Table.Column column = table.columns().get(place);
      if (needed.contains(scan.variables().get(place))
          && (column.generated() || column.type().kind() == Type.Kind.OTHER)) {
        throw new InvalidInputException(
            String.format(
                "the query reads the column %s of %s, but %s is not supported in a view",
                column.name(),
                table.name(),
                column.generated() ? "the expression that generates it" : column.type()));
      }
      join.set(scan.variables().get(place), columns.get(place));
    }
  }

  private void addSubQuery(Rel rel, Set<Integer> needed, FlatJoin join) {
    if (++subQueries > MAX_SUB_QUERIES) {
      throw new InvalidInputException(
          "the query, written out in full, passes the limit of "
              + MAX_SUB_QUERIES
              + " sub-queries");
    }
    List<Integer> outputs = needed.stream().filter(variables.setBy(rel)::contains).toList();
    Domain domain = new Domain(join, variables.freeIn(rel), "sub-query " + subQueries);
    List<Expr> columns;
    if (rel instanceof Rel.Padded padded) {
      Select matched = select(padded.input(), outputs, domain);
      List<Expr> nulls = Collections.nCopies(outputs.size(), Expr.Literal.NULL);
      columns = domain.close(List.of(matched, domain.wherever(matched, nulls)));
    } else if (rel instanceof Rel.Union union) {
      columns =
          domain.close(
              union.inputs().stream().map(input -> select(input, outputs, domain)).toList());
    } else if (rel instanceof Rel.Group total && isCorrelatedTotal(total, domain)) {
      columns = addCorrelatedTotal(total, outputs, domain, join);
    } else {
      columns = domain.close(List.of(select(rel, outputs, domain)));
    }
    for (int place = 0; place < outputs.size(); place++) {
      join.set(outputs.get(place), columns.get(place));
    }
  }

  private static boolean isCorrelatedTotal(Rel.Group group, Domain domain) {
    return group.keys().isEmpty() && !domain.columns().isEmpty();
  }

  /** Grouped by its domain, a total lacks the combinations with no rows, which must be added. */
  private List<Expr> addCorrelatedTotal(
      Rel.Group total, List<Integer> outputs, Domain domain, FlatJoin join) {
    // HAVING is tested outside, or a group that fails it would pass for one with no rows.
    List<Expr> wanted = new ArrayList<>(outputsOf(total, outputs));
    boolean tested = !total.copies().equals(Expr.Literal.TRUE);
    if (tested) {
      wanted.add(total.copies());
    }
    Map<Integer, Expr> ofNoRows = new HashMap<>(domain.values());
    total
        .aggregates()
        .forEach(
            (variable, aggregate) ->
                ofNoRows.put(
                    variable,
                    aggregate.function() == Select.Function.COUNT
                        ? Expr.number(0)
                        : Expr.Literal.NULL));
    Select found = groups(total, Expr.Literal.TRUE, wanted, domain);
    Select missing =
        domain.wherever(found, wanted.stream().map(it -> substitute(it, ofNoRows)).toList());
    List<Expr> columns = domain.close(List.of(found, missing));
    if (tested) {
      join.require(columns.get(outputs.size()));
    }
    return columns;
  }

  private static List<Expr> outputsOf(Rel.Group group, List<Integer> outputs) {
    return outputs.stream().map(it -> Objects.requireNonNull(group.outputs().get(it))).toList();
  }

  private static Expr substitute(Expr expr, Map<Integer, Expr> values) {
    return expr.replace(column -> Objects.requireNonNull(values.get(column.index())));
  }

  /** Returns the query for the domain's columns and then some variables. */
  private Select select(Rel rel, List<Integer> outputs, Domain domain) {
    Map<List<Integer>, Select> earlier =
        domain.values().isEmpty()
            ? shared.computeIfAbsent(rel, unused -> new HashMap<>())
            : new HashMap<>();
    Select select = earlier.get(outputs);
    if (select == null) {
      select =
          rel instanceof Rel.Group group && !isCorrelatedTotal(group, domain)
              ? groups(group, group.copies(), outputsOf(group, outputs), domain)
              : rows(rel, outputs, domain);
      earlier.put(outputs, select);
    }
    return select;
  }

  private Select rows(Rel rel, List<Integer> outputs, Domain domain) {
    FlatJoin join = domain.open();
    add(rel, new TreeSet<>(outputs), join);
    return join.rowsOf(
        Stream.concat(domain.columns().stream(), outputs.stream().map(join::valueOf)).toList(),
        false);
  }

  private Select groups(Rel.Group group, Expr copies, List<Expr> outputs, Domain domain) {
    Map<Integer, Select.Aggregate> used =
        only(
            Variables.union(Variables.in(outputs), Variables.in(List.of(copies))),
            group.aggregates());
    List<Expr> arguments = used.values().stream().map(Select.Aggregate::argument).toList();
    FlatJoin join = domain.open();
    add(
        group.input(),
        Variables.union(Variables.in(group.keys().values()), Variables.in(arguments)),
        join);

    List<Expr> groupBy = new ArrayList<>(domain.columns());
    List<Select.Aggregate> aggregates = new ArrayList<>();
    Map<Integer, Expr> inGroup = new HashMap<>(domain.values());
    group
        .keys()
        .forEach(
            (variable, key) -> {
              Expr value = join.translate(key);
              inGroup.put(
                  variable, new Expr.Column(groupBy.size(), value.toString(), value.nullable()));
              groupBy.add(value);
            });
    used.forEach(
        (variable, aggregate) -> {
          Select.Function function = aggregate.function();
          String name = function.name().toLowerCase(Locale.ROOT);
          inGroup.put(
              variable,
              new Expr.Column(
                  groupBy.size() + aggregates.size(), name, function != Select.Function.COUNT));
          aggregates.add(
              new Select.Aggregate(
                  function, join.translate(aggregate.argument()), aggregate.distinct()));
        });
    return join.select(
        groupBy,
        aggregates,
        substitute(copies, inGroup),
        Stream.concat(
                domain.columns().stream(), outputs.stream().map(it -> substitute(it, inGroup)))
            .toList());
  }
}
