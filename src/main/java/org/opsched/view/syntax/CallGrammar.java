package org.opsched.view.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Node.Cast;
import org.opsched.view.syntax.Node.Constant;

/**
 * Parses what starts with a name: a column, a typed literal, or a call, with keywords or commas.
 */
final class CallGrammar {
  private final Tokens tokens;
  private final ExpressionGrammar expressions;

  CallGrammar(Tokens tokens, ExpressionGrammar expressions) {
    this.tokens = tokens;
    this.expressions = expressions;
  }

  Node startingWithName() {
    Token at = tokens.peek();
    if (at.isAny(
        "CURRENT_DATE",
        "CURRENT_TIME",
        "CURRENT_TIMESTAMP",
        "LOCALTIME",
        "LOCALTIMESTAMP",
        "CURRENT_USER",
        "SESSION_USER",
        "USER")) {
      throw at.unsupported(at + ", whose value changes while the tables do not,");
    } else if (!tokens.isAtName()
        && !(at.isAny("LEFT", "RIGHT", "CAST", "ARRAY") && tokens.peek(1).is("("))) {
      throw tokens.expected(
          at.isName() ? "a value (a name that is a reserved word needs double quotes)" : "a value");
    } else if (isAtTypedLiteral()) {
      TypeName type = TypeName.read(tokens);
      if (tokens.peek().kind() != Token.Kind.STRING) {
        throw tokens.expected("a text in single quotes");
      }
      return new Cast(at, Constant.text(at, tokens.next().text()), type.withFields(tokens));
    }
    List<Token> path = tokens.path();
    if (tokens.take(".", "*")) {
      return new Node.Star(at, path);
    } else if (!tokens.isAt("(")) {
      return new Node.Name(at, path);
    }
    String name = path.get(path.size() - 1).name();
    if (path.size() > 1 && !at.name().equals("pg_catalog")) {
      throw at.unsupported("the function " + at + "." + name);
    } else if (name.equals("array") || !name.equals(name.toLowerCase(Locale.ROOT))) {
      throw at.unsupported("the function " + name);
    }
    tokens.expect("(");
    boolean distinct = !tokens.take("ALL") && tokens.take("DISTINCT");
    Node inside = arguments(at, name);
    if (tokens.isAt("ORDER") || tokens.isAt(")", "WITHIN", "GROUP")) {
      throw at.unsupported("an aggregate with an order (" + name + ")");
    }
    tokens.expect(")");
    Node filter = null;
    if (tokens.take("FILTER", "(", "WHERE")) {
      filter = expressions.expression();
      tokens.expect(")");
    }
    if (tokens.isAt("OVER")) {
      throw at.unsupported("a window function (OVER)");
    }
    return inside instanceof Call call && (distinct || filter != null)
        ? new Node.Qualified(at, call, distinct, filter)
        : inside;
  }

  private boolean isAtTypedLiteral() {
    Token second = tokens.peek(tokens.peek(1).is("(") ? tokens.after(1) : 1);
    return second.kind() == Token.Kind.STRING
        || (tokens.peek().isAny("TIMESTAMP", "TIME") && second.isAny("WITH", "WITHOUT"))
        || (tokens.isAt("INTERVAL") && second.kind() == Token.Kind.NUMBER)
        || tokens.isAt("DOUBLE", "PRECISION");
  }

  private Node arguments(Token at, String name) {
    if (tokens.isAt(")")) {
      return Call.of(at, name);
    } else if (tokens.take("*")) {
      return Call.of(at, name, new Node.Star(at, List.of()));
    } else if (tokens.peek(1).is("=>")) {
      throw at.unsupported("a named argument (of " + name + ")");
    } else if (name.equals("trim")) {
      return trim(at);
    } else if (name.equals("extract") && tokens.peek(1).is("FROM")) {
      Node field = Constant.text(at, tokens.next().name());
      tokens.next();
      return Call.of(at, name, field, expressions.expression());
    }
    Node first = name.equals("position") ? expressions.beforeIn() : expressions.expression();
    if (name.equals("cast")) {
      tokens.expect("AS");
      return new Cast(at, first, TypeName.read(tokens));
    } else if (name.equals("position") && tokens.take("IN")) {
      return Call.of(at, "strpos", expressions.expression(), first);
    } else if (name.equals("floor") && tokens.take("TO")) {
      return Call.of(at, "floor_to", Constant.text(at, tokens.anyName().name()), first);
    } else if (name.equals("substring") && tokens.peek().isAny("FROM", "FOR")) {
      Node from =
          tokens.take("FROM") ? expressions.expression() : new Constant(at, Token.Kind.NUMBER, "1");
      return tokens.take("FOR")
          ? Call.of(at, name, first, from, expressions.expression())
          : Call.of(at, name, first, from);
    }
    List<Node> all = new ArrayList<>(List.of(first));
    if (tokens.take(",")) {
      all.addAll(tokens.list(expressions::expression));
    }
    boolean grammatical = at.isAny("ROW", "COALESCE", "NULLIF", "GREATEST", "LEAST");
    return new Call(
        at, at.is("IFNULL") ? "COALESCE" : grammatical ? name.toUpperCase(Locale.ROOT) : name, all);
  }

  private Node trim(Token at) {
    String name = tokens.take("LEADING") ? "ltrim" : tokens.take("TRAILING") ? "rtrim" : "btrim";
    tokens.take("BOTH");
    tokens.take("FROM");
    List<Node> first = tokens.list(expressions::expression);
    return first.size() == 1 && tokens.take("FROM")
        ? Call.of(at, name, expressions.expression(), first.get(0))
        : new Call(at, name, first);
  }
}
