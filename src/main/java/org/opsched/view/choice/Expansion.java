package org.opsched.view.choice;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.opsched.view.model.Expr;
import org.opsched.view.model.Operation;

/**
 * An expression multiplied out into products whose factors each read one table, where it can be, so
 * that a table's factors can be summed before the join. As a factor, null and false count as 0, and
 * true as 1.
 *
 * @param value products that add up to the expression, or to 0 where it is null
 * @param presence products that add up to 1, or to 0 where the expression is null
 */
record Expansion(List<Product> value, List<Product> presence) {
  /** Past this many products, it is cheaper to join first. */
  private static final int MAX_PRODUCTS = 16;

  private static final List<Product> ONE = constant(BigDecimal.ONE);
  private static final List<Product> MINUS_ONE = constant(BigDecimal.ONE.negate());

  record Product(BigDecimal coefficient, List<Expr> factors) {}

  static Expansion of(Expr expr, Predicate<Expr> readsOneTable) {
    if (expr instanceof Expr.Call call && !readsOneTable.test(expr)) {
      Expansion expansion =
          switch (call.operation()) {
            case ADD, SUBTRACT, MULTIPLY ->
                arithmetic(
                    call.operation(),
                    of(call.operands().get(0), readsOneTable),
                    of(call.operands().get(1), readsOneTable));
            case IF ->
                choice(
                    call.operands().get(0),
                    of(call.operands().get(1), readsOneTable),
                    of(call.operands().get(2), readsOneTable));
            default -> whole(expr);
          };
      if (expansion.value.size() + expansion.presence.size() <= MAX_PRODUCTS) {
        return expansion;
      }
    }
    return whole(expr);
  }

  private static Expansion whole(Expr expr) {
    return new Expansion(factor(expr), factor(Expr.isNotNull(expr)));
  }

  private static Expansion arithmetic(Operation operation, Expansion left, Expansion right) {
    List<Product> sign = operation == Operation.ADD ? ONE : MINUS_ONE;
    return new Expansion(
        operation == Operation.MULTIPLY
            ? times(left.value, right.value)
            : plus(
                times(left.value, right.presence), times(sign, times(right.value, left.presence))),
        times(left.presence, right.presence));
  }

  private static Expansion choice(Expr condition, Expansion then, Expansion otherwise) {
    Expr holds = Expr.call(Operation.IS_TRUE, condition);
    List<Product> met = factor(holds);
    List<Product> unmet = factor(Expr.not(holds));
    return new Expansion(
        plus(times(met, then.value), times(unmet, otherwise.value)),
        then.presence.equals(otherwise.presence)
            ? then.presence
            : plus(times(met, then.presence), times(unmet, otherwise.presence)));
  }

  private static List<Product> factor(Expr expr) {
    if (!(expr instanceof Expr.Literal literal)) {
      return List.of(new Product(BigDecimal.ONE, List.of(expr)));
    }
    return literal.value() instanceof BigDecimal number
        ? constant(number)
        : expr.equals(Expr.Literal.TRUE) ? ONE : List.of();
  }

  private static List<Product> constant(BigDecimal number) {
    return number.signum() == 0 ? List.of() : List.of(new Product(number, List.of()));
  }

  private static <T> List<T> plus(List<T> left, List<T> right) {
    return Stream.concat(left.stream(), right.stream()).toList();
  }

  private static List<Product> times(List<Product> left, List<Product> right) {
    List<Product> products = new ArrayList<>();
    for (Product first : left) {
      for (Product second : right) {
        products.add(
            new Product(
                first.coefficient.multiply(second.coefficient),
                plus(first.factors, second.factors)));
      }
    }
    return products;
  }
}
