package org.opsched.view.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Node.Cast;
import org.opsched.view.syntax.Node.Constant;
import org.opsched.view.syntax.Node.Quantified;
import org.opsched.view.syntax.Node.SubQuery;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Casts;
import org.opsched.view.typing.Typed;
import org.opsched.view.value.Type;

/** Translates comparisons of rows, and of a value with all or any of several. */
final class Predicates {
  private static final Pattern ARRAY_ELEMENT =
      Pattern.compile(
          "\\G\\s*+(?:\"(?<quoted>[^\"\\\\]*+)\"|(?<plain>[^\"\\\\{},]++))\\s*+(?:,|$)");

  private final Context context;
  private final ExpressionBinder expressions;
  private final SubQueryBinder subQueries;

  Predicates(Context context, ExpressionBinder expressions, SubQueryBinder subQueries) {
    this.context = context;
    this.expressions = expressions;
    this.subQueries = subQueries;
  }

  List<Typed> rowOf(Node node) {
    return expressions.bindAll(
        node instanceof Call row && row.name().equals("ROW") ? row.arguments() : List.of(node));
  }

  /** Applies an operator to two values, or a comparison to two rows. */
  Expr compare(Token at, String operator, List<Typed> left, List<Typed> right) {
    if (left.size() != right.size()) {
      throw at.error("one side has " + left.size() + " columns, and the other " + right.size());
    } else if (left.size() > 1 && operator.matches("[<>]=?")) {
      List<Typed> first = left.subList(0, 1);
      List<Typed> second = right.subList(0, 1);
      Expr rest =
          compare(at, operator, left.subList(1, left.size()), right.subList(1, left.size()));
      return Expr.call(
          Operation.IF,
          compare(at, "=", first, second),
          rest,
          compare(at, operator, first, second));
    } else if (left.size() > 1 && !List.of("=", "<>", "SAME").contains(operator)) {
      throw at.unsupported("comparing rows by " + operator);
    }
    List<Expr> tests = new ArrayList<>();
    for (int place = 0; place < left.size(); place++) {
      List<Typed> sides = List.of(left.get(place), right.get(place));
      Typed test = expressions.function(at, operator.equals("SAME") ? "=" : operator, sides);
      Expr holds = at.locate(() -> context.casts.condition(test, "ANY or ALL"));
      tests.add(operator.equals("SAME") ? same(holds, sides) : holds);
    }
    return Expr.call(operator.equals("<>") ? Operation.OR : Operation.AND, tests);
  }

  private static Expr same(Expr equal, List<Typed> sides) {
    return equal instanceof Expr.Call call
        ? Expr.call(Operation.SAME, call.operands())
        : Expr.call(
            Operation.COALESCE, equal, new Expr.Literal(sides.stream().allMatch(Typed::isNull)));
  }

  /** Where a row is dropped unless it passes, EXISTS and IN are plain joins that need no nulls. */
  Optional<Expr> asJoin(Node conjunct) {
    if (conjunct instanceof Call call && call.name().equals("EXISTS")) {
      subQueries.requireAny(subQueries.rowsToTest((SubQuery) call.arguments().get(0)));
      return Optional.of(Expr.Literal.TRUE);
    } else if (conjunct instanceof Quantified in
        && !in.all()
        && in.operator().equals("=")
        && in.right() instanceof SubQuery query) {
      List<Typed> left = rowOf(in.left());
      Output rows = subQueries.rowsOf(query);
      return Optional.of(
          subQueries.requireAmong(rows.rel(), compare(in.at(), "=", left, rows.values())));
    }
    return Optional.empty();
  }

  Expr quantified(Quantified comparison) {
    Token at = comparison.at();
    List<Typed> left = rowOf(comparison.left());
    if (comparison.right() instanceof SubQuery query) {
      List<Typed> subject = left.stream().map(expressions::overGroups).toList();
      Output rows = subQueries.rowsOf(query);
      Expr test = compare(at, comparison.operator(), subject, rows.values());
      Expr any = subQueries.any(rows, comparison.all() ? Expr.not(test) : test, subject);
      return comparison.all() ? Expr.not(any) : any;
    }
    List<List<Typed>> candidates =
        comparison.right() instanceof Call list && list.name().equals("LIST")
            ? listed(left, list)
            : elementsOf(comparison.right()).stream().map(List::of).toList();
    return Expr.call(
        comparison.all() ? Operation.AND : Operation.OR,
        candidates.stream().map(right -> compare(at, comparison.operator(), left, right)).toList());
  }

  /** PostgreSQL gives the constants of a list one type with the value, if there are several. */
  private List<List<Typed>> listed(List<Typed> left, Call list) {
    List<List<Typed>> rows = new ArrayList<>();
    List<Typed> together = new ArrayList<>(left);
    for (Node node : list.arguments()) {
      List<Typed> row = rowOf(node);
      if (left.size() == 1 && row.size() == 1 && row.get(0).expr() instanceof Expr.Literal) {
        together.add(row.get(0));
      } else {
        rows.add(row);
      }
    }
    boolean unified = left.size() == 1 && together.size() > 2 && Casts.commonType(together) != null;
    List<Typed> constants =
        unified ? list.at().locate(() -> context.casts.unify(together, "IN")) : together;
    constants.stream().skip(left.size()).map(List::of).forEach(rows::add);
    return rows;
  }

  private List<Typed> elementsOf(Node array) {
    if (array instanceof Call call && call.name().equals("ARRAY")) {
      List<Typed> elements = expressions.bindAll(call.arguments());
      return array.at().locate(() -> context.casts.unify(elements, "ARRAY"));
    } else if (array instanceof Cast cast && cast.type().array()) {
      return elementsOf(cast.operand()).stream()
          .map(it -> expressions.cast(it, cast.type().element(), false))
          .toList();
    } else if (array instanceof Constant literal && literal.text().matches("(?s)\\{.*\\}")) {
      String inside = literal.text().substring(1, literal.text().length() - 1).strip();
      List<Typed> elements = new ArrayList<>();
      int end = 0;
      for (Matcher element = ARRAY_ELEMENT.matcher(inside); element.find(); end = element.end()) {
        String plain = element.group("plain");
        elements.add(
            plain == null
                ? Typed.quoted(element.group("quoted"))
                : plain.strip().equalsIgnoreCase("null")
                    ? Typed.NULL
                    : Typed.quoted(plain.strip()));
      }
      if (end == inside.length()) {
        return elements;
      }
    }
    throw array.at().unsupported("an array that is not a list of values, such as ARRAY[1, 2],");
  }

  /** Periods are half open, but overlap if they start together. One null counts as the end. */
  Expr overlaps(Call call) {
    Token at = call.at();
    List<Typed> ends = new ArrayList<>();
    for (Node period : call.arguments()) {
      List<Typed> pair = rowOf(period);
      if (pair.size() != 2) {
        throw at.error("OVERLAPS takes two pairs");
      }
      ends.add(pair.get(0));
      ends.add(
          pair.get(1).kind() == Type.Kind.INTERVAL
              ? expressions.function(at, "+", pair)
              : pair.get(1));
    }
    List<Expr> times =
        at.locate(() -> context.casts.unify(ends, "OVERLAPS")).stream().map(Typed::expr).toList();
    Expr first = Expr.call(Operation.LEAST, times.subList(0, 2));
    Expr second = Expr.call(Operation.LEAST, times.subList(2, 4));
    Expr firstEnd = endOf(times.get(0), times.get(1));
    Expr secondEnd = endOf(times.get(2), times.get(3));
    Expr bothEnd =
        Expr.call(
            Operation.AND,
            Expr.call(Operation.EQUAL, firstEnd, firstEnd),
            Expr.call(Operation.EQUAL, secondEnd, secondEnd));
    return Expr.call(
        Operation.IF,
        Expr.call(Operation.GREATER, first, second),
        startsWithin(first, secondEnd, bothEnd),
        Expr.call(
            Operation.IF,
            Expr.call(Operation.LESS, first, second),
            startsWithin(second, firstEnd, bothEnd),
            bothEnd));
  }

  private static Expr endOf(Expr one, Expr other) {
    return Expr.call(
        Operation.IF,
        Expr.call(Operation.GREATER, one, other),
        one,
        Expr.call(
            Operation.IF, Expr.call(Operation.AT_MOST, one, other), other, Expr.Literal.NULL));
  }

  /**
   * {@code bothEnd} is true or unknown, and a start that is too late is false only if it is true.
   */
  private static Expr startsWithin(Expr start, Expr end, Expr bothEnd) {
    return Expr.call(Operation.OR, Expr.call(Operation.LESS, start, end), Expr.not(bothEnd));
  }
}
