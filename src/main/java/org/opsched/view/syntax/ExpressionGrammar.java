package org.opsched.view.syntax;

import java.util.ArrayList;
import java.util.List;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Node.Cast;
import org.opsched.view.syntax.Node.Constant;
import org.opsched.view.syntax.Node.Quantified;
import org.opsched.view.syntax.Node.SubQuery;

/** Parses operators with PostgreSQL's precedence, and writes their special forms as plain calls. */
final class ExpressionGrammar {
  /** How tightly operators bind, from the loosest. */
  private enum Level {
    NONE,
    OR,
    AND,
    NOT,
    IS,
    COMPARISON,
    PATTERN,
    OTHER,
    SUM,
    PRODUCT,
    POWER,
    ZONE,
    COLLATE,
    SIGN,
    CAST
  }

  private final Tokens tokens;
  private final QueryGrammar queries;
  private final CallGrammar calls;

  ExpressionGrammar(Tokens tokens, QueryGrammar queries) {
    this.tokens = tokens;
    this.queries = queries;
    calls = new CallGrammar(tokens, this);
  }

  Node expression() {
    return above(Level.NONE);
  }

  /** Parses an expression that stops at IN, as the first argument of POSITION does. */
  Node beforeIn() {
    return above(Level.PATTERN);
  }

  private Node above(Level floor) {
    Node left = prefixed();
    for (Level level = nextLevel(); level.compareTo(floor) > 0; level = nextLevel()) {
      left = infix(left, level);
    }
    return left;
  }

  private Level nextLevel() {
    Token token = tokens.peek(tokens.isAt("NOT") ? 1 : 0);
    if (token.isAny("BETWEEN", "IN", "LIKE", "ILIKE", "SIMILAR")) {
      return Level.PATTERN;
    } else if (tokens.isAt("NOT")
        || token.kind() == Token.Kind.STRING
        || token.kind() == Token.Kind.QUOTED_NAME) {
      return Level.NONE;
    }
    return switch (token.name()) {
      case "or" -> Level.OR;
      case "and" -> Level.AND;
      case "is", "isnull", "notnull" -> Level.IS;
      case "=", "<>", "!=", "<", "<=", ">", ">=" -> Level.COMPARISON;
      case "overlaps" -> Level.PATTERN;
      case "+", "-" -> Level.SUM;
      case "*", "/", "%" -> Level.PRODUCT;
      case "^" -> Level.POWER;
      case "at" -> tokens.isAt("AT", "TIME", "ZONE") ? Level.ZONE : Level.NONE;
      case "collate" -> Level.COLLATE;
      case "::", "[" -> Level.CAST;
      case "operator" -> tokens.isAt("OPERATOR", "(") ? Level.OTHER : Level.NONE;
      default -> token.kind() == Token.Kind.OPERATOR ? Level.OTHER : Level.NONE;
    };
  }

  private Node infix(Node left, Level level) {
    boolean negated = tokens.take("NOT");
    Token at = tokens.next();
    switch (level) {
      case OR, AND -> {
        List<Node> parts = new ArrayList<>(List.of(left));
        do {
          parts.add(above(level));
        } while (tokens.take(level.name()));
        return new Call(at, level.name(), parts);
      }
      case IS -> {
        return test(at, left);
      }
      case PATTERN -> {
        return pattern(at, left, negated);
      }
      case ZONE -> {
        tokens.expect("TIME", "ZONE");
        return Call.of(at, "timezone", above(level), left);
      }
      case COLLATE -> {
        List<Token> collation = tokens.path();
        if (!List.of("C", "POSIX", "default")
            .contains(collation.get(collation.size() - 1).name())) {
          throw at.unsupported("the collation " + collation.get(collation.size() - 1));
        }
        return left;
      }
      default -> {
        if (at.isAny("[", "OPERATOR")) {
          throw at.unsupported(at.is("[") ? "an array's subscript" : "an operator of an extension");
        }
        return at.is("::")
            ? new Cast(at, left, TypeName.read(tokens))
            : operator(at, at.is("!=") ? "<>" : at.text(), left, level);
      }
    }
  }

  private Node operator(Token at, String symbol, Node left, Level level) {
    if (!tokens.peek().isAny("ANY", "SOME", "ALL")) {
      return Call.of(at, symbol, left, above(level));
    }
    boolean all = tokens.next().is("ALL");
    return new Quantified(
        at,
        symbol,
        all,
        left,
        queries.isAtSubQuery() ? subQuery() : tokens.parenthesised(this::expression));
  }

  private Node test(Token at, Node operand) {
    boolean negated = at.is("NOTNULL") || (at.is("IS") && tokens.take("NOT"));
    Node test;
    if (!at.is("IS") || tokens.takeAny("NULL", "UNKNOWN")) {
      test = Call.of(at, "IS NULL", operand);
    } else if (tokens.take("TRUE")) {
      test = Call.of(at, "IS TRUE", operand);
    } else if (tokens.take("FALSE")) {
      test = Call.of(at, "IS TRUE", not(operand, true));
    } else if (tokens.take("DISTINCT", "FROM")) {
      test = not(Call.of(at, "SAME", operand, above(Level.IS)), true);
    } else {
      throw at.unsupported("IS " + tokens.peek());
    }
    return not(test, negated);
  }

  private static Node not(Node condition, boolean negated) {
    return negated ? Call.of(condition.at(), "NOT", condition) : condition;
  }

  private Node pattern(Token at, Node left, boolean negated) {
    if (at.is("SIMILAR")) {
      throw at.unsupported("SIMILAR TO");
    } else if (at.is("OVERLAPS")) {
      return Call.of(at, "OVERLAPS", left, primary());
    } else if (at.is("IN")) {
      if (queries.isAtSubQuery()) {
        return not(new Quantified(at, "=", false, left, subQuery()), negated);
      }
      List<Node> list = tokens.parenthesised(() -> tokens.list(this::expression));
      return not(new Quantified(at, "=", false, left, new Call(at, "LIST", list)), negated);
    } else if (at.is("BETWEEN")) {
      boolean symmetric = !tokens.take("ASYMMETRIC") && tokens.take("SYMMETRIC");
      Node low = above(Level.IS);
      tokens.expect("AND");
      Node high = above(Level.PATTERN);
      Node within = between(at, left, low, high);
      return not(
          symmetric ? Call.of(at, "OR", within, between(at, left, high, low)) : within, negated);
    }
    Node like =
        operator(at, (negated ? "!" : "") + (at.is("LIKE") ? "~~" : "~~*"), left, Level.PATTERN);
    return like instanceof Call call && tokens.take("ESCAPE")
        ? Call.of(
            at,
            call.name(),
            left,
            Call.of(at, "like_escape", call.arguments().get(1), above(Level.PATTERN)))
        : like;
  }

  private static Node between(Token at, Node value, Node from, Node to) {
    return Call.of(at, "AND", Call.of(at, ">=", value, from), Call.of(at, "<=", value, to));
  }

  private Node prefixed() {
    Token at = tokens.peek();
    if (tokens.take("NOT")) {
      return Call.of(at, "NOT", above(Level.NOT));
    } else if (!tokens.takeAny("-", "+")) {
      return primary();
    }
    Node operand = above(Level.SIGN);
    // The sign is part of the literal, and so has a say in its type.
    return at.is("-") && operand instanceof Constant number && number.kind() == Token.Kind.NUMBER
        ? new Constant(at, number.kind(), ("-" + number.text()).replace("--", ""))
        : Call.of(at, at.text(), operand);
  }

  private Node subQuery() {
    return new SubQuery(tokens.peek(), tokens.parenthesised(queries::query));
  }

  private Node primary() {
    Token at = tokens.peek();
    if (at.kind() == Token.Kind.NUMBER
        || at.kind() == Token.Kind.STRING
        || at.isAny("TRUE", "FALSE", "NULL")) {
      return new Constant(tokens.next(), at.kind(), at.name());
    } else if (queries.isAtSubQuery()) {
      return subQuery();
    } else if (at.is("(")) {
      List<Node> row = tokens.parenthesised(() -> tokens.list(this::expression));
      return row.size() == 1 ? row.get(0) : new Call(at, "ROW", row);
    } else if (tokens.isAt("EXISTS", "(")) {
      return Call.of(tokens.next(), "EXISTS", subQuery());
    } else if (tokens.take("CASE")) {
      return cases(at);
    } else if (tokens.take("ARRAY", "[")) {
      List<Node> elements = tokens.isAt("]") ? List.of() : tokens.list(this::expression);
      tokens.expect("]");
      return new Call(at, "ARRAY", elements);
    } else if (at.isAny("?", "$", ":")) {
      throw at.unsupported("a parameter (" + at + ")");
    }
    return calls.startingWithName();
  }

  private Node cases(Token at) {
    Node subject = tokens.isAt("WHEN") ? null : expression();
    List<Node> parts = new ArrayList<>();
    do {
      tokens.expect("WHEN");
      parts.add(
          subject == null ? expression() : Call.of(tokens.peek(), "=", subject, expression()));
      tokens.expect("THEN");
      parts.add(expression());
    } while (tokens.isAt("WHEN"));
    parts.add(tokens.take("ELSE") ? expression() : new Constant(at, Token.Kind.WORD, "null"));
    tokens.expect("END");
    return new Call(at, "CASE", parts);
  }
}
