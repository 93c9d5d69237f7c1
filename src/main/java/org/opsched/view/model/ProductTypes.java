package org.opsched.view.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.query.Comparison;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Query;
import org.opsched.view.query.Relation;
import org.opsched.view.query.Term;
import org.opsched.view.query.Value;
import org.opsched.view.query.Variable;

/**
 * The arities and types of a query's relations. Columns that are joined or compared share a type,
 * number or text. The query fixes it where it can, and otherwise the first tuple accepted does.
 */
public final class ProductTypes {
  private record Type(boolean text, String reason) {}

  /** A set of columns and variables of one type, as a node of a union-find forest. */
  private static final class Domain {
    private Domain parent = this;
    @Nullable Type type;

    Domain root() {
      Domain node = this;
      while (node.parent != node) {
        node.parent = node.parent.parent;
        node = node.parent;
      }
      return node;
    }

    void unite(Domain other) {
      other.root().parent = root();
    }
  }

  private final Query query;
  private final List<Domain> learnt = new ArrayList<>();
  private final Map<Variable, Domain> domains = new HashMap<>();

  public ProductTypes(Query query) {
    this.query = query;
    for (Term term : query.terms()) {
      List<Variable> variables = term.variables();
      if (term instanceof Relation relation) {
        List<Variable> columns = query.firstUse(relation.name()).variables();
        for (int column = 0; column < columns.size(); column++) {
          domainOf(columns.get(column)).unite(domainOf(variables.get(column)));
        }
      } else if (variables.size() == 2) {
        domainOf(variables.get(0)).unite(domainOf(variables.get(1)));
      }
    }
    for (Term term : query.terms()) {
      if (term instanceof Variable factor) {
        fix(factor, new Type(false, factor + " is a factor"));
      } else if (term instanceof Comparison comparison && term.variables().size() == 1) {
        Value other =
            comparison.left() instanceof Constant ? comparison.left() : comparison.right();
        fix(
            term.variables().get(0),
            new Type(((Constant) other).isText(), "the query has " + term));
      }
    }
  }

  private Domain domainOf(Variable variable) {
    return domains.computeIfAbsent(variable, unused -> new Domain()).root();
  }

  private void fix(Variable variable, Type type) {
    Domain domain = domainOf(variable);
    if (domain.type == null) {
      domain.type = type;
    } else if (domain.type.text() != type.text()) {
      throw new InvalidInputException(
          String.format(
              "%s would be both a number and a text: %s, and %s",
              variable, domain.type.reason(), type.reason()));
    }
  }

  public static List<Constant> constants(String owner, List<?> values) {
    List<Constant> constants = new ArrayList<>(values.size());
    for (Object value : values) {
      try {
        constants.add(value instanceof Constant constant ? constant : new Constant(value));
      } catch (InvalidInputException e) {
        throw new InvalidInputException(
            "column " + (constants.size() + 1) + " of " + owner + ": " + e.getMessage(), e);
      }
    }
    return constants;
  }

  /** Makes final what the tuples so far have taught. */
  public void keep() {
    learnt.clear();
  }

  /** Forgets what was learnt since {@link #keep}, as those tuples were refused after all. */
  public void forget() {
    learnt.forEach(open -> open.type = null);
    learnt.clear();
  }

  /** Checks a tuple and learns the types that were still open. A rejected tuple teaches nothing. */
  public void admit(String relation, List<Constant> tuple) {
    admitOnTrial(relation, tuple);
    keep();
  }

  /**
   * Does the same for a tuple that may yet be refused. Call {@link #keep} or {@link #forget} next.
   */
  public void admitOnTrial(String relation, List<Constant> tuple) {
    Relation use = query.firstUse(relation);
    List<Variable> columns = use.variables();
    if (tuple.size() != columns.size()) {
      throw new InvalidInputException(
          use
              + " has arity "
              + columns.size()
              + ", but the tuple "
              + tuple
              + " has "
              + tuple.size());
    }
    for (int column = 0; column < tuple.size(); column++) {
      Domain domain = domainOf(columns.get(column));
      Constant value = tuple.get(column);
      Type type = domain.type;
      if (type == null) {
        domain.type = new Type(value.isText(), use + " first held " + tuple);
        learnt.add(domain);
      } else if (type.text() != value.isText()) {
        forget();
        throw new InvalidInputException(
            String.format(
                "column %s of %s takes a %s, not %s, because %s",
                columns.get(column), use, type.text() ? "text" : "number", value, type.reason()));
      }
    }
  }
}
