package org.opsched.view.live;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Definition;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Schema;
import org.opsched.view.model.Select;
import org.opsched.view.model.SourceList;
import org.opsched.view.model.Table;
import org.opsched.view.query.Comparison;
import org.opsched.view.query.Constant;
import org.opsched.view.query.Query;
import org.opsched.view.query.Relation;
import org.opsched.view.query.Term;
import org.opsched.view.query.Value;
import org.opsched.view.query.Variable;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Type;

/** Writes a product as SELECT groups, SUM(values) ... HAVING SUM(values) &lt;&gt; 0. */
final class ProductTranslator {
  private final Map<String, Table> tables = new LinkedHashMap<>();
  private final Map<Variable, Expr> columnOf = new HashMap<>();
  private final SourceList sources = new SourceList();
  private final List<Expr> conditions = new ArrayList<>();

  private ProductTranslator() {}

  static Definition translate(Query query, List<Relation> keys) {
    if (!query.bound().isEmpty() || query.relations().isEmpty()) {
      throw new InvalidInputException("a view needs a relation, and can have no bound variables");
    }
    keys.forEach(key -> query.firstUse(key.name()));
    ProductTranslator translator = new ProductTranslator();
    query.relations().forEach(use -> translator.tables.put(use.name(), tableOf(use, keys)));
    return translator.define(query);
  }

  private static Table tableOf(Relation use, List<Relation> keys) {
    List<List<Integer>> places = new ArrayList<>();
    for (Relation key : keys) {
      if (key.name().equals(use.name())) {
        if (key.variables().isEmpty() || !use.variables().containsAll(key.variables())) {
          throw new InvalidInputException("the key " + key + " must name variables of " + use);
        }
        places.add(key.variables().stream().map(use.variables()::indexOf).distinct().toList());
      }
    }
    List<Table.Column> columns =
        use.variables().stream()
            .map(name -> new Table.Column(name.name(), Type.of(Type.Kind.ANY), false))
            .toList();
    return new Table(use.name(), columns, places, List.of());
  }

  private Definition define(Query query) {
    for (Term term : query.terms()) {
      if (term instanceof Relation use) {
        addUse(use);
      }
    }
    Expr product = Expr.number(1);
    for (Term term : query.terms()) {
      if (term instanceof Comparison test) {
        Operation operation = Operation.valueOf(test.operator().name());
        conditions.add(Expr.call(operation, exprOf(test.left()), exprOf(test.right())));
      } else if (term instanceof Value factor) {
        product = Expr.call(Operation.MULTIPLY, product, exprOf(factor));
      }
    }
    List<String> names = new ArrayList<>(query.groupBy().stream().map(Variable::name).toList());
    names.add("value");
    List<Expr> outputs = new ArrayList<>();
    names.forEach(name -> outputs.add(new Expr.Column(outputs.size(), name, true)));
    Select select =
        new Select(
            sources.sources(),
            conditions,
            query.groupBy().stream().map(this::exprOf).toList(),
            List.of(Select.Aggregate.of(Select.Function.SUM, product)),
            Expr.call(Operation.NOT_EQUAL, outputs.get(outputs.size() - 1), Expr.number(0)),
            outputs);
    Schema schema =
        new Schema(
            List.copyOf(tables.values()),
            tables,
            List.of(),
            Set.of(),
            List.of(),
            false,
            new SessionZone(null));
    List<Type> types = Collections.nCopies(names.size(), Type.of(Type.Kind.ANY));
    return new Definition(schema, select, names, types, List.of(), 0, Long.MAX_VALUE);
  }

  private void addUse(Relation use) {
    List<Expr> columns = sources.add(Objects.requireNonNull(tables.get(use.name())), null);
    for (int place = 0; place < columns.size(); place++) {
      Expr earlier = columnOf.putIfAbsent(use.variables().get(place), columns.get(place));
      if (earlier != null) {
        conditions.add(Expr.call(Operation.EQUAL, earlier, columns.get(place)));
      }
    }
  }

  private Expr exprOf(Value value) {
    return value instanceof Constant constant
        ? new Expr.Literal(constant.isText() ? constant.value() : constant.number())
        : Objects.requireNonNull(columnOf.get(value));
  }
}
