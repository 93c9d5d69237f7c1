package org.opsched.view.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression as it is written. */
public sealed interface Node {
  Token at();

  /** A column, perhaps with its table and schema. */
  record Name(Token at, List<Token> path) implements Node {}

  /** All columns, or those of one table. */
  record Star(Token at, List<Token> table) implements Node {}

  /** A number, a text, TRUE, FALSE or NULL. */
  record Constant(Token at, Token.Kind kind, String text) implements Node {
    static Constant text(Token at, String text) {
      return new Constant(at, Token.Kind.STRING, text);
    }
  }

  /** An operator, a function, or under a name in capitals a form of the grammar, such as CASE. */
  record Call(Token at, String name, List<Node> arguments) implements Node {
    static Call of(Token at, String name, Node... arguments) {
      return new Call(at, name, List.of(arguments));
    }
  }

  /** A call with what only an aggregate can have. */
  record Qualified(Token at, Call call, boolean distinct, @Nullable Node filter) implements Node {}

  /** A cast, or a literal after the name of its type. */
  record Cast(Token at, Node operand, TypeName type) implements Node {}

  /** A query in parentheses. */
  record SubQuery(Token at, QueryText query) implements Node {}

  /** A comparison with ANY or ALL of a sub-query or an array. */
  record Quantified(Token at, String operator, boolean all, Node left, Node right)
      implements Node {}
}
