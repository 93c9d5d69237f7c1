package org.opsched.view.eval;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.opsched.view.query.Comparison;
import org.opsched.view.query.Comparison.Operator;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Relation;
import org.opsched.view.query.Term;
import org.opsched.view.query.Variable;

/**
 * Sums one component by hash joins, summing out each variable as soon as nothing else needs it
 * (eager aggregation). The narrowest table goes first, so a tree of joins is folded from its
 * leaves. The order is a heuristic; the result is exact.
 */
final class Elimination {
  /** How many partners are weighed for each variable, so that a hub does not cost its square. */
  private static final int PARTNERS_TRIED = 16;

  private record Operand(int number, StoredView table) {}

  private final Set<Variable> grouped;
  private final TreeSet<Operand> operands =
      new TreeSet<>(
          Comparator.<Operand>comparingInt(operand -> operand.table().columns().size())
              .thenComparingInt(operand -> operand.table().rows().size())
              .thenComparingInt(Operand::number));
  private final Map<Variable, Set<Operand>> holders = new HashMap<>();

  /** The comparisons and values not yet applied, by variable, as indices of {@link #terms}. */
  private final Map<Variable, Set<Integer>> pending = new HashMap<>();

  private final List<Term> terms;
  private int operandsMade;

  private Elimination(List<Term> terms, Set<Variable> grouped) {
    this.terms = terms;
    this.grouped = grouped;
  }

  static StoredView sum(
      List<Term> component, Set<Variable> grouped, Map<String, List<List<Constant>>> tuples) {
    return new Elimination(component, grouped).run(tuples);
  }

  private StoredView run(Map<String, List<List<Constant>>> tuples) {
    for (int index = 0; index < terms.size(); index++) {
      if (terms.get(index) instanceof Relation relation) {
        add(scan(relation, Objects.requireNonNull(tuples.get(relation.name()))));
      } else {
        for (Variable variable : terms.get(index).variables()) {
          pendingAt(variable).add(index);
        }
      }
    }
    StoredView unit = new StoredView(List.of(), Map.of(List.of(), BigDecimal.ONE));
    for (Operand operand : List.copyOf(operands)) {
      add(join(remove(operand), unit));
    }
    while (operands.size() > 1) {
      StoredView narrowest = remove(operands.first());
      add(join(remove(partnerOf(narrowest)), narrowest));
    }
    return operands.first().table();
  }

  private static StoredView scan(Relation relation, List<List<Constant>> tuples) {
    List<Variable> columns = relation.variables().stream().distinct().toList();
    int[] kept = StoredView.placesOf(columns, relation.variables());
    int[] firstPlaces = StoredView.placesOf(relation.variables(), relation.variables());
    Map<List<Constant>, BigDecimal> rows = new HashMap<>();
    for (List<Constant> tuple : tuples) {
      if (StoredView.project(tuple, firstPlaces).equals(tuple)) {
        StoredView.addTo(rows, StoredView.project(tuple, kept), BigDecimal.ONE);
      }
    }
    return new StoredView(columns, rows);
  }

  private Set<Operand> holdersOf(Variable variable) {
    return holders.computeIfAbsent(variable, unused -> new TreeSet<>(operands.comparator()));
  }

  private Set<Integer> pendingAt(Variable variable) {
    return pending.computeIfAbsent(variable, unused -> new LinkedHashSet<>());
  }

  private void add(StoredView table) {
    Operand operand = new Operand(operandsMade++, table);
    operands.add(operand);
    table.columns().forEach(column -> holdersOf(column).add(operand));
  }

  private StoredView remove(Operand operand) {
    operands.remove(operand);
    operand.table().columns().forEach(column -> holdersOf(column).remove(operand));
    return operand.table();
  }

  /** Prefers a table that a hash join reaches. There is a partner, as the terms are connected. */
  private Operand partnerOf(StoredView table) {
    Set<Variable> equated = new LinkedHashSet<>(table.columns());
    Set<Variable> compared = new LinkedHashSet<>();
    for (Variable column : table.columns()) {
      for (int index : pendingAt(column)) {
        (isEquality(terms.get(index)) ? equated : compared).addAll(terms.get(index).variables());
      }
    }
    return bestHolder(equated).or(() -> bestHolder(compared)).orElseThrow();
  }

  /** Returns the table that holds most of these variables, and then the narrowest. */
  private Optional<Operand> bestHolder(Set<Variable> variables) {
    return variables.stream()
        .flatMap(variable -> holdersOf(variable).stream().limit(PARTNERS_TRIED))
        .min(
            Comparator.<Operand>comparingLong(
                    operand ->
                        -operand.table().columns().stream().filter(variables::contains).count())
                .thenComparing(Objects.requireNonNull(operands.comparator())));
  }

  private static boolean isEquality(Term term) {
    return term instanceof Comparison test && test.operator() == Operator.EQUAL;
  }

  /** Removes and returns the pending terms that these columns decide. */
  private List<Term> takeDecided(List<Variable> columns) {
    List<Term> decided = new ArrayList<>();
    for (Variable column : columns) {
      for (Integer index : List.copyOf(pendingAt(column))) {
        Term term = terms.get(index);
        if (columns.containsAll(term.variables())) {
          decided.add(term);
          term.variables().forEach(variable -> pendingAt(variable).remove(index));
        }
      }
    }
    return decided;
  }

  private boolean isNeeded(Variable variable) {
    return grouped.contains(variable)
        || !holdersOf(variable).isEmpty()
        || !pendingAt(variable).isEmpty();
  }

  private StoredView join(StoredView left, StoredView right) {
    List<Variable> both = new ArrayList<>(left.columns());
    both.addAll(right.columns());
    List<Term> decided = takeDecided(both);
    List<Variable> leftKey = new ArrayList<>(left.columns());
    leftKey.retainAll(right.columns());
    List<Variable> rightKey = new ArrayList<>(leftKey);
    for (Term term : decided) {
      List<Variable> sides = term.variables();
      for (int side = 0; isEquality(term) && sides.size() == 2 && side < 2; side++) {
        if (left.columns().contains(sides.get(side))
            && right.columns().contains(sides.get(1 - side))) {
          leftKey.add(sides.get(side));
          rightKey.add(sides.get(1 - side));
        }
      }
    }
    int[] leftPlaces = StoredView.placesOf(leftKey, left.columns());
    int[] rightPlaces = StoredView.placesOf(rightKey, right.columns());
    Map<List<Constant>, List<Map.Entry<List<Constant>, BigDecimal>>> matches =
        right.rows().entrySet().stream()
            .collect(Collectors.groupingBy(row -> StoredView.project(row.getKey(), rightPlaces)));
    List<Variable> kept = both.stream().distinct().filter(this::isNeeded).toList();
    int[] keptPlaces = StoredView.placesOf(kept, both);
    Map<List<Constant>, BigDecimal> rows = new HashMap<>();
    for (Map.Entry<List<Constant>, BigDecimal> row : left.rows().entrySet()) {
      for (Map.Entry<List<Constant>, BigDecimal> match :
          matches.getOrDefault(StoredView.project(row.getKey(), leftPlaces), List.of())) {
        List<Constant> joined = new ArrayList<>(row.getKey());
        joined.addAll(match.getKey());
        StoredView.addTo(
            rows,
            StoredView.project(joined, keptPlaces),
            StoredView.product(decided, both, joined)
                .multiply(row.getValue())
                .multiply(match.getValue()));
      }
    }
    return new StoredView(kept, rows);
  }
}
