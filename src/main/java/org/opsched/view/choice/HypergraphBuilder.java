package org.opsched.view.choice;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.opsched.view.choice.Hypergraph.Atom;
import org.opsched.view.choice.Hypergraph.Role;
import org.opsched.view.choice.Hypergraph.Term;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;

/**
 * Turns a query's join into a {@link Hypergraph}. Whatever reads one table alone is computed when
 * its row arrives: a filter drops the row, and any other expression becomes a variable or a factor.
 */
public final class HypergraphBuilder {
  /** One of the hypergraph's sums, times a constant. */
  public record Summand(BigDecimal coefficient, int sum) {}

  private final List<Select.Source> sources;
  private final List<Integer> atomOfColumn = new ArrayList<>();
  private final List<Set<Expr>> filters = new ArrayList<>();
  private final Map<Expr, Expr> equalTo = new LinkedHashMap<>();
  private final Map<Expr, Integer> variableOfClass = new HashMap<>();
  private final List<Map<Integer, Expr>> variablesOfAtom = new ArrayList<>();
  private final List<String> variableNames = new ArrayList<>();
  private final List<Term> terms = new ArrayList<>();
  private final List<Integer> groupBy;
  private final List<List<Integer>> products = new ArrayList<>(List.of(List.of()));

  public HypergraphBuilder(Select select, List<Expr> groupBy) {
    sources = select.sources();
    for (int atom = 0; atom < sources.size(); atom++) {
      for (int column = 0; column < sources.get(atom).table().columns().size(); column++) {
        atomOfColumn.add(atom);
      }
      filters.add(new LinkedHashSet<>());
      variablesOfAtom.add(new TreeMap<>());
    }
    List<Expr> spanning = new ArrayList<>();
    for (Expr condition : Conditions.conjunctsOf(Expr.call(Operation.AND, select.conditions()))) {
      if (isLocal(condition)) {
        addFilter(condition);
      } else if (condition instanceof Expr.Call call
          && (call.operation() == Operation.EQUAL || call.operation() == Operation.SAME)
          && call.operands().stream().allMatch(this::isLocal)) {
        equalTo.put(classOf(call.operands().get(1)), classOf(call.operands().get(0)));
        // A variable joins null with null, unless the rows with one are left out.
        if (call.operation() == Operation.EQUAL) {
          call.operands().forEach(joined -> addFilter(Expr.isNotNull(joined)));
        }
      } else {
        spanning.add(condition);
      }
    }
    List.copyOf(equalTo.keySet()).forEach(this::variableOf);
    spanning.forEach(this::addCondition);
    this.groupBy = groupBy.stream().map(this::groupVariableOf).toList();
  }

  private long atomsOf(Expr expr) {
    return expr.columns()
        .mapToLong(column -> 1L << atomOfColumn.get(column.index()))
        .reduce(0, (left, right) -> left | right);
  }

  private boolean isLocal(Expr expr) {
    return Long.bitCount(atomsOf(expr)) <= 1;
  }

  /** Returns the atom that computes a local expression. The first takes the constants. */
  private int homeOf(Expr local) {
    return Long.numberOfTrailingZeros(atomsOf(local)) % Long.SIZE;
  }

  private Expr overOwnRow(Expr local) {
    int start = atomOfColumn.indexOf(homeOf(local));
    return local.replace(column -> column.at(column.index() - start));
  }

  private void addFilter(Expr local) {
    if (!local.equals(Expr.Literal.TRUE)) {
      filters.get(homeOf(local)).add(overOwnRow(local));
    }
  }

  private void addCondition(Expr condition) {
    terms.add(new Term(Role.CONDITION, atomsOf(condition), overVariables(condition), -1));
    for (int atom : Hypergraph.members(atomsOf(condition))) {
      addFilter(Conditions.implied(condition, part -> atomsOf(part) == 1L << atom));
    }
  }

  /** Returns the representative of the expressions that the joins make equal to this one. */
  private Expr classOf(Expr local) {
    Expr parent = equalTo.computeIfAbsent(local, self -> self);
    return parent.equals(local) ? local : classOf(parent);
  }

  private int variableOf(Expr local) {
    int variable = variableOfClass.computeIfAbsent(classOf(local), this::newVariable);
    Expr own = overOwnRow(local);
    Expr earlier = variablesOfAtom.get(homeOf(local)).putIfAbsent(variable, own);
    if (earlier != null && !earlier.equals(own)) {
      filters.get(homeOf(local)).add(Expr.call(Operation.SAME, earlier, own));
    }
    return variable;
  }

  private int newVariable(Expr meaning) {
    variableNames.add(meaning.toString());
    return variableNames.size() - 1;
  }

  private int groupVariableOf(Expr expr) {
    if (isLocal(expr)) {
      return variableOf(expr);
    }
    int variable = newVariable(expr);
    terms.add(new Term(Role.BINDING, atomsOf(expr), overVariables(expr), variable));
    return variable;
  }

  private Expr overVariables(Expr expr) {
    if (!isLocal(expr)) {
      return expr.with(expr.operands().stream().map(this::overVariables).toList());
    }
    return expr instanceof Expr.Literal
        ? expr
        : new Expr.Column(variableOf(expr), expr.toString(), expr.nullable());
  }

  /** Asks for the sum of an expression, and returns the sums that make it up. */
  public List<Summand> sumOf(Expr expr) {
    return summandsOf(Expansion.of(expr, this::isLocal).value());
  }

  /** Asks for the number of rows in which an expression is not null. */
  public List<Summand> countOf(Expr expr) {
    return summandsOf(Expansion.of(expr, this::isLocal).presence());
  }

  private List<Summand> summandsOf(List<Expansion.Product> expansion) {
    List<Summand> summands = new ArrayList<>();
    for (Expansion.Product product : expansion) {
      List<Integer> factors = product.factors().stream().map(this::factorOf).sorted().toList();
      summands.add(new Summand(product.coefficient(), placeIn(products, factors)));
    }
    return summands;
  }

  private int factorOf(Expr expr) {
    Expr value = isLocal(expr) ? overOwnRow(expr) : overVariables(expr);
    return placeIn(terms, new Term(Role.FACTOR, atomsOf(expr), value, -1));
  }

  private static <T> int placeIn(List<T> list, T item) {
    if (!list.contains(item)) {
      list.add(item);
    }
    return list.indexOf(item);
  }

  public Hypergraph build() {
    List<Atom> atoms = new ArrayList<>();
    for (int atom = 0; atom < sources.size(); atom++) {
      Expr filter = Expr.call(Operation.AND, List.copyOf(filters.get(atom)));
      atoms.add(new Atom(sources.get(atom), filter, variablesOfAtom.get(atom)));
    }
    return new Hypergraph(atoms, terms, variableNames, groupBy, products);
  }
}
