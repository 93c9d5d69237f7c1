package org.opsched.view.sql;

import java.util.List;
import java.util.stream.IntStream;
import org.opsched.view.syntax.Token;
import org.opsched.view.typing.Typed;

/**
 * A column of a table or query.
 *
 * @param name what PostgreSQL calls it
 * @param header what the result calls it: its name or expression as written
 */
record Field(String name, String header, Typed value) {
  static Field named(Token name, Typed value) {
    return new Field(name.name(), name.text(), value);
  }

  Field with(Typed otherValue) {
    return new Field(name, header, otherValue);
  }

  /** Gives the first fields other names. */
  static List<Field> renamed(List<Field> fields, List<Token> names) {
    if (names.size() > fields.size()) {
      throw names.get(fields.size()).error("there are more names than columns");
    }
    return IntStream.range(0, fields.size())
        .mapToObj(
            at -> at < names.size() ? named(names.get(at), fields.get(at).value) : fields.get(at))
        .toList();
  }
}
