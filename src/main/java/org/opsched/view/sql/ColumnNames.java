package org.opsched.view.sql;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.Node.Call;
import org.opsched.view.syntax.Node.Cast;
import org.opsched.view.syntax.Node.Constant;
import org.opsched.view.syntax.Node.SubQuery;
import org.opsched.view.syntax.QueryText;
import org.opsched.view.syntax.QueryText.Block;
import org.opsched.view.syntax.QueryText.SetOperation;
import org.opsched.view.syntax.QueryText.Whole;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;

/**
 * The names and numbers by which GROUP BY, ORDER BY and outer queries refer to a query's columns.
 */
final class ColumnNames {
  private static final String NONE = "?column?";

  private ColumnNames() {}

  /** Returns the name that PostgreSQL gives an expression without AS. */
  static String of(Node node) {
    String own = ownNameOf(node);
    return own.equals(NONE) && node instanceof Cast cast ? cast.type().name() : own;
  }

  private static String ownNameOf(Node node) {
    if (node instanceof Node.Name name) {
      return name.path().get(name.path().size() - 1).name();
    } else if (node instanceof Cast cast) {
      return ownNameOf(cast.operand());
    } else if (node instanceof Node.Qualified qualified) {
      return qualified.call().name();
    } else if (node instanceof SubQuery query) {
      return firstOf(query.query());
    } else if (node instanceof Call call && call.name().equals("CASE")) {
      return ownNameOf(call.arguments().get(call.arguments().size() - 1));
    } else if (node instanceof Call call
        && call.at().isName()
        && !call.at().isAny("AND", "OR", "NOT", "IS", "BETWEEN", "LIKE", "ILIKE")
        && !call.name().equals("NOT")) {
      return call.at().is("POSITION") ? "position" : call.name().toLowerCase(Locale.ROOT);
    }
    return NONE;
  }

  private static String firstOf(QueryText query) {
    if (query instanceof Whole whole) {
      return firstOf(whole.body());
    } else if (query instanceof SetOperation operation) {
      return firstOf(operation.left());
    } else if (query instanceof Block block && !block.items().isEmpty()) {
      Token alias = block.items().get(0).alias();
      return alias == null ? of(block.items().get(0).value()) : alias.name();
    }
    return NONE;
  }

  /** Returns the columns that a number or a bare name refers to; none for any other expression. */
  static List<Integer> placesOf(Node key, List<String> names) {
    if (key instanceof Constant number) {
      int place =
          number.kind() == Token.Kind.NUMBER && number.text().matches("\\d{1,9}")
              ? Integer.parseInt(number.text())
              : 0;
      if (place < 1 || place > names.size()) {
        throw key.at()
            .error("a constant here must be the number of a column, from 1 to " + names.size());
      }
      return List.of(place - 1);
    }
    return key instanceof Node.Name name && name.path().size() == 1
        ? IntStream.range(0, names.size())
            .filter(at -> names.get(at).equals(key.at().name()))
            .boxed()
            .toList()
        : List.of();
  }

  static Typed only(List<Typed> namesakes, Token name) {
    if (namesakes.stream().distinct().count() > 1) {
      throw name.error("the name " + name + " is ambiguous");
    }
    return namesakes.get(0);
  }

  /** Returns the column of the result that an entry of ORDER BY refers to, if it refers to one. */
  static Optional<Typed> output(Node key, List<Field> fields) {
    List<Typed> found =
        placesOf(key, fields.stream().map(Field::name).toList()).stream()
            .map(at -> fields.get(at).value())
            .toList();
    return found.isEmpty() ? Optional.empty() : Optional.of(only(found, key.at()));
  }
}
