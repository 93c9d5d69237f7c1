package org.opsched.view.schema;

import java.util.List;
import org.opsched.view.syntax.Token;
import org.opsched.view.syntax.Tokens;

/** What a query can read from. */
public sealed interface Declared permits Declared.View, TableDeclaration {
  /**
   * A view, which is parsed only if it is used.
   *
   * @param columns the names of its first columns, if it lists them
   * @param searchPath the schemas that its names meant when it was declared
   */
  record View(
      String name, List<Token> columns, Tokens query, boolean materialized, List<String> searchPath)
      implements Declared {}
}
