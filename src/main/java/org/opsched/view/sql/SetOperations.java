package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.opsched.view.algebra.Rel;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.model.Select;
import org.opsched.view.syntax.QueryText;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;

/** Writes UNION, INTERSECT and EXCEPT as counts over all rows of both sides. */
final class SetOperations {
  private SetOperations() {}

  /** Returns all rows of some queries, under the first one's names and with their common types. */
  static Output unionAll(Context context, Token at, List<Output> sides) {
    List<Field> first = sides.get(0).fields();
    if (sides.stream().anyMatch(side -> side.fields().size() != first.size())) {
      throw at.error("the parts of " + at + " differ in their number of columns");
    }
    List<Map<Integer, Expr>> definitions =
        Stream.<Map<Integer, Expr>>generate(LinkedHashMap::new).limit(sides.size()).toList();
    List<Field> fields = new ArrayList<>();
    for (Field field : first) {
      List<Typed> given =
          sides.stream().map(side -> side.fields().get(fields.size()).value()).toList();
      List<Typed> values = at.locate(() -> context.casts.unify(given, at.text()));
      Expr.Column variable = context.newVariable(field.header());
      for (int side = 0; side < sides.size(); side++) {
        definitions.get(side).put(variable.index(), values.get(side).expr());
      }
      fields.add(field.with(values.get(0).with(variable)));
    }
    List<Rel> inputs =
        IntStream.range(0, sides.size())
            .mapToObj(side -> sides.get(side).rel().extend(definitions.get(side)))
            .toList();
    return new Output(new Rel.Union(inputs, List.copyOf(definitions.get(0).keySet())), fields);
  }

  /** Each field must be a variable. */
  static Output distinct(Output rows, Token at) {
    return new Output(
        Rel.Group.of(rows.rel(), keysOf(rows.fields(), at), Map.of(), Expr.Literal.TRUE),
        rows.fields());
  }

  private static Map<Integer, Expr> keysOf(List<Field> fields, Token at) {
    if (fields.isEmpty()) {
      throw at.unsupported("DISTINCT or a set operation with no columns");
    }
    Map<Integer, Expr> keys = new LinkedHashMap<>();
    fields.forEach(
        field -> keys.put(Context.variableOf(field.value()), Context.keyOf(field.value(), at)));
    return keys;
  }

  static Output combine(
      Context context, QueryText.SetOperation operation, Output left, Output right) {
    Token at = operation.at();
    if (at.is("UNION")) {
      Output rows = unionAll(context, at, List.of(left, right));
      return operation.all() ? rows : distinct(rows, at);
    }
    Output rows = unionAll(context, at, List.of(marked(left, "1"), marked(right, "0")));
    List<Field> fields = rows.fields().subList(1, rows.fields().size());
    Expr.Column both = context.newVariable("rows");
    Expr.Column inLeft = context.newVariable("left");
    Expr inRight = Expr.call(Operation.SUBTRACT, both, inLeft);
    Expr ofLeft = operation.all() ? inLeft : Expr.call(Operation.LEAST, inLeft, Expr.number(1));
    Map<Integer, Select.Aggregate> counts = new LinkedHashMap<>();
    counts.put(both.index(), Select.Aggregate.ROWS);
    counts.put(
        inLeft.index(), Select.Aggregate.of(Select.Function.SUM, rows.values().get(0).expr()));
    Expr copies =
        Expr.call(at.is("EXCEPT") ? Operation.SUBTRACT : Operation.LEAST, ofLeft, inRight);
    return new Output(Rel.Group.of(rows.rel(), keysOf(fields, at), counts, copies), fields);
  }

  private static Output marked(Output side, String mark) {
    return new Output(
        side.rel(),
        Stream.concat(
                Stream.of(new Field("side", "side", Typed.number(mark))), side.fields().stream())
            .toList());
  }
}
