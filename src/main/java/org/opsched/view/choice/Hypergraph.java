package org.opsched.view.choice;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Select;

/**
 * Grouped sums over a join, as a hypergraph. Its nodes are variables, and its edges are atoms (uses
 * of tables) and terms.
 *
 * <p>A set of atoms, written as the bits of a long, determines a view: their join, with every term
 * that needs no other atom, summed over the variables that nothing outside needs. Each entry has
 * one sum for each distinct part of a wanted product, as in F-IVM (Nikolic and Olteanu, 2018).
 */
public final class Hypergraph {
  /**
   * One use of a table.
   *
   * @param filter what a row must meet to take part
   * @param variables how each of the atom's variables follows from a row
   */
  public record Atom(Select.Source source, Expr filter, Map<Integer, Expr> variables) {}

  /** What a term does with its value. */
  public enum Role {
    CONDITION,
    FACTOR,
    /** It sets a variable to group by. */
    BINDING
  }

  /**
   * A condition, factor or binding that needs the given atoms. Its expression reads variables, or
   * the table's row if it is a factor of one atom.
   */
  public record Term(Role role, long atoms, Expr expr, int variable) {
    public boolean isWithin(long set) {
      return (atoms & ~set) == 0;
    }

    public boolean isLocal() {
      return Long.bitCount(atoms) == 1;
    }
  }

  private final List<Atom> atoms;
  private final List<Term> terms;
  private final List<String> variableNames;
  private final List<Integer> groupBy;
  private final List<List<Integer>> products;
  private final Map<Long, BitSet> variablesOfSet = new HashMap<>();
  private final Map<Long, List<Integer>> keysOfSet = new HashMap<>();

  /** {@code products} lists the factors of each wanted sum. The first has none: it is the count. */
  Hypergraph(
      List<Atom> atoms,
      List<Term> terms,
      List<String> variableNames,
      List<Integer> groupBy,
      List<List<Integer>> products) {
    this.atoms = atoms;
    this.terms = terms;
    this.variableNames = variableNames;
    this.groupBy = groupBy;
    this.products = products;
  }

  public List<Atom> atoms() {
    return atoms;
  }

  public List<Term> terms() {
    return terms;
  }

  public int variableCount() {
    return variableNames.size();
  }

  public long all() {
    return -1L >>> (Long.SIZE - atoms.size());
  }

  public static int[] members(long set) {
    return BitSet.valueOf(new long[] {set}).stream().toArray();
  }

  /** Returns the variables of some atoms. The caller must not change them. */
  BitSet variablesOf(long set) {
    return variablesOfSet.computeIfAbsent(
        set,
        unused -> {
          BitSet variables = new BitSet();
          for (int atom : members(set)) {
            atoms.get(atom).variables().keySet().forEach(variables::set);
          }
          return variables;
        });
  }

  /** Returns the variables that two sets of atoms share. */
  BitSet shared(long set, long other) {
    BitSet variables = (BitSet) variablesOf(set).clone();
    variables.and(variablesOf(other));
    return variables;
  }

  /** Returns the variables that key a view. */
  public List<Integer> keysOf(long view) {
    return view == all() ? groupBy : keysOfSet.computeIfAbsent(view, this::boundaryOf);
  }

  private List<Integer> boundaryOf(long view) {
    BitSet needed = (BitSet) variablesOf(all() & ~view).clone();
    BitSet own = (BitSet) variablesOf(view).clone();
    groupBy.forEach(needed::set);
    for (Term term : terms) {
      if (term.isWithin(view) && term.role() == Role.BINDING) {
        own.set(term.variable());
      } else if (!term.isWithin(view) && !term.isLocal()) {
        term.expr().columns().forEach(variable -> needed.set(variable.index()));
      }
    }
    own.and(needed);
    return own.stream().boxed().toList();
  }

  /** Returns the factors of each sum that a view keeps. */
  public List<List<Integer>> sumsOf(long view) {
    return products.stream().map(product -> restrict(product, view)).distinct().toList();
  }

  /** Returns, for each sum of a view, the sum of a part of it that goes into that one. */
  public int[] sumsFrom(long part, long view) {
    List<List<Integer>> own = sumsOf(part);
    return sumsOf(view).stream().mapToInt(sum -> own.indexOf(restrict(sum, part))).toArray();
  }

  private List<Integer> restrict(List<Integer> product, long view) {
    return product.stream().filter(factor -> terms.get(factor).isWithin(view)).toList();
  }

  /**
   * Partitions the atoms of a view that are yet to be read. The variables of the other atoms have
   * one value at a time, and so connect nothing.
   */
  List<Long> components(long unread, long view) {
    BitSet bound = variablesOf(view & ~unread);
    List<Long> components = new ArrayList<>();
    for (long left = unread; left != 0; ) {
      long component = 0;
      for (long grown = Long.lowestOneBit(left); grown != component; ) {
        component = grown;
        BitSet free = (BitSet) variablesOf(component).clone();
        free.andNot(bound);
        for (long rest = left & ~component; rest != 0; rest &= rest - 1) {
          long atom = Long.lowestOneBit(rest);
          if (variablesOf(atom).intersects(free) || shareATerm(atom, component, view)) {
            grown |= atom;
          }
        }
      }
      components.add(component);
      left &= ~component;
    }
    return components;
  }

  boolean shareATerm(long set, long other, long view) {
    for (Term term : terms) {
      if (term.isWithin(view) && (term.atoms() & set) != 0 && (term.atoms() & other) != 0) {
        return true;
      }
    }
    return false;
  }

  /** Returns the terms of a view that become known when one piece of a component is read. */
  List<Integer> termsCompletedBy(long piece, long component, long view) {
    return IntStream.range(0, terms.size())
        .filter(at -> terms.get(at).isWithin(view & ~(component & ~piece)))
        .filter(at -> (terms.get(at).atoms() & piece) != 0 && !terms.get(at).isWithin(piece))
        .boxed()
        .toList();
  }

  /** Returns whether a variable of one atom does nothing but bound one other, in an inequality. */
  public boolean isThreshold(int variable, int atom) {
    List<Term> uses =
        terms.stream()
            .filter(
                term ->
                    !term.isLocal() && term.expr().columns().anyMatch(it -> it.index() == variable))
            .toList();
    return !groupBy.contains(variable)
        && !variablesOf(all() & ~(1L << atom)).get(variable)
        && uses.size() == 1
        && uses.get(0).expr() instanceof Expr.Call call
        && call.operation().isInequality();
  }

  public List<String> aliasesOf(long set) {
    return IntStream.of(members(set)).mapToObj(at -> atoms.get(at).source().alias()).toList();
  }

  public List<String> namesOf(List<Integer> variables) {
    return variables.stream().map(variableNames::get).toList();
  }

  String describe(long view) {
    return aliasesOf(view).stream().collect(Collectors.joining(" * "));
  }
}
