package org.opsched.view.syntax;

import java.util.ArrayList;
import java.util.List;

/**
 * A type as it is written.
 *
 * @param name in lower case, with single spaces and no modifiers
 * @param schema the schema that it names, or the empty text
 * @param fields an interval's fields, as in DAY TO HOUR
 */
public record TypeName(
    Token at,
    String schema,
    String name,
    List<String> modifiers,
    List<String> fields,
    boolean array) {
  private static final String[] FIELDS = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};

  public static TypeName read(Tokens tokens) {
    List<Token> path = tokens.path();
    Token last = path.get(path.size() - 1);
    String name =
        last.kind() == Token.Kind.QUOTED_NAME && last.text().equals("char")
            ? "\"char\""
            : last.name();
    if (last.is("DOUBLE")) {
      tokens.take("PRECISION");
    } else if (last.isAny("CHARACTER", "CHAR", "BIT") && tokens.take("VARYING")) {
      name += " varying";
    }
    List<String> modifiers = modifiers(tokens);
    if (tokens.take("WITH", "TIME", "ZONE")) {
      name += "tz";
    }
    tokens.take("WITHOUT", "TIME", "ZONE");
    String schema = path.size() > 1 ? path.get(path.size() - 2).name() : "";
    TypeName type =
        new TypeName(last, schema, name, modifiers, List.of(), false).withFields(tokens);
    boolean array = tokens.take("ARRAY");
    for (; tokens.isAt("["); array = true) {
      tokens.skip();
    }
    return new TypeName(last, schema, name, type.modifiers, type.fields, array);
  }

  private static List<String> modifiers(Tokens tokens) {
    return tokens.isAt("(")
        ? tokens.parenthesised(
            () -> tokens.list(() -> (tokens.take("-") ? "-" : "") + tokens.next().text()))
        : List.of();
  }

  /** Reads an interval's fields, which in a literal come after the text. */
  TypeName withFields(Tokens tokens) {
    if (!name.equals("interval") || !tokens.peek().isAny(FIELDS)) {
      return this;
    }
    List<String> range = new ArrayList<>();
    List<String> precision;
    do {
      if (!tokens.peek().isAny(FIELDS)) {
        throw tokens.expected("a field of an interval");
      }
      range.add(tokens.next().name());
      precision = modifiers(tokens);
    } while (tokens.take("TO"));
    // The standard's DAY (3) limits only the digits.
    return new TypeName(
        at, schema, name, range.contains("second") ? precision : modifiers, range, array);
  }

  public TypeName element() {
    return new TypeName(at, schema, name, modifiers, fields, false);
  }
}
