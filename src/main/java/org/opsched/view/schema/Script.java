package org.opsched.view.schema;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.opsched.view.syntax.Token;
import org.opsched.view.syntax.Tokens;
import org.opsched.view.syntax.TypeName;
import org.opsched.view.value.Signature;
import org.opsched.view.value.Type;

/**
 * Reads a script's statements into a {@link Catalog}. It passes over those that cannot alter a
 * query's result, and marks a table that is altered in a way that it does not follow.
 */
final class Script {
  private final Catalog catalog;

  Script(Catalog catalog) {
    this.catalog = catalog;
  }

  void read(Tokens statement) {
    Token first = statement.peek();
    if (statement.isAt("SELECT", "pg_catalog", ".")
        && statement.peek(3).isAny("set_config", "setval")) {
      catalog.isDump = true;
      requireNoSecondStatement(statement);
    } else if (first.isAny("SELECT", "WITH", "VALUES", "TABLE", "(")) {
      catalog.queries.add(
          new Declared.View("the query", List.of(), statement, false, catalog.searchPath));
    } else if (statement.take("CREATE")) {
      create(statement);
    } else if (statement.take("ALTER", "TABLE") || statement.take("ALTER", "FOREIGN", "TABLE")) {
      requireNoSecondStatement(statement);
      alterTable(statement);
    } else if (statement.isAt("ALTER", "VIEW")
        && (statement.mentions("RENAME") || statement.mentions("SCHEMA"))) {
      throw first.unsupported("renaming a view in the script");
    } else if (statement.take("ALTER", "TYPE")) {
      ObjectName name = catalog.newName(statement.path());
      if (!statement.isAt("OWNER")) {
        catalog.types.declare(
            name, () -> Type.other("a type changed by ALTER TYPE (" + name + ")"));
      }
    } else if (statement.take("ALTER", "DATABASE") || first.is("SET")) {
      requireNoSecondStatement(statement);
      while (!statement.atEnd() && !statement.take("SET")) {
        statement.skip();
      }
      set(statement);
    } else if (statement.take("DROP", "TABLE")
        || statement.take("DROP", "VIEW")
        || statement.take("DROP", "MATERIALIZED", "VIEW")) {
      statement.take("IF", "EXISTS");
      statement
          .list(statement::path)
          .forEach(path -> catalog.relations.remove(catalog.newName(path)));
    } else if (first.isAny("INSERT", "UPDATE", "DELETE", "COPY", "MERGE", "TRUNCATE")) {
      throw first.error("found " + first + ", but rows are loaded apart; dump with --schema-only");
    } else if (first.isAny(
        "COMMENT", "DROP", "RESET", "BEGIN", "START", "COMMIT", "END", "REFRESH", "ANALYZE")) {
      requireNoSecondStatement(statement);
    } else if (!first.isAny("ALTER", "GRANT", "REVOKE", "SECURITY")) {
      throw statement.expected("one of PostgreSQL's statements, such as CREATE TABLE or SELECT");
    }
  }

  /** Without its semicolon, a statement that is passed over would hide the next. */
  private static void requireNoSecondStatement(Tokens statement) {
    Tokens rest = statement.rest();
    for (rest.skip(); !rest.atEnd(); rest.skip()) {
      if (rest.peek().isAny("SELECT", "CREATE")) {
        throw rest.expected(";");
      }
    }
  }

  private void set(Tokens statement) {
    statement.takeAny("SESSION", "LOCAL");
    Token at = statement.peek();
    String setting =
        statement.take("TIME", "ZONE") ? "timezone" : at.text().toLowerCase(Locale.ROOT);
    if (statement.peek(1).isAny("TO", "=")) {
      statement.next();
      statement.next();
    }
    if (setting.equals("timezone")) {
      catalog.zone = statement.next();
    } else if (setting.equals("search_path")) {
      catalog.searchPath = statement.list(() -> statement.next().name());
    } else if (setting.equals("standard_conforming_strings")
        && statement.peek().text().equalsIgnoreCase("off")) {
      throw at.unsupported("standard_conforming_strings = off");
    }
  }

  private void create(Tokens statement) {
    boolean replaces = statement.take("OR", "REPLACE");
    statement.takeAny("GLOBAL", "LOCAL");
    boolean logged = !statement.takeAny("TEMP", "TEMPORARY", "UNLOGGED", "FOREIGN");
    boolean materialized = statement.take("MATERIALIZED");
    if (statement.take("TABLE")) {
      createTable(statement, logged);
    } else if (statement.take("VIEW")) {
      createView(statement, replaces, materialized);
    } else if (statement.isAt("INDEX") || statement.isAt("UNIQUE", "INDEX")) {
      requireNoSecondStatement(statement);
      if (statement.take("UNIQUE", "INDEX")) {
        createUniqueIndex(statement);
      }
    } else if (statement.take("TYPE")) {
      ObjectName name = catalog.newName(statement.path());
      if (statement.take("AS", "ENUM") && !statement.isAt("(", ")")) {
        List<String> labels =
            statement.parenthesised(() -> statement.list(() -> statement.next().text()));
        catalog.types.declare(
            name, () -> new Type(Type.Kind.ENUM, name.toString(), Type.NONE, Type.NONE, labels));
      }
    } else if (statement.take("DOMAIN")) {
      ObjectName name = catalog.newName(statement.path());
      statement.take("AS");
      Type base = catalog.typeOf(TypeName.read(statement));
      Type type =
          statement.take("COLLATE") && TableDeclaration.foreignCollation(statement.path()) != null
              ? Type.other("the collation of " + name)
              : base;
      catalog.types.declare(name, () -> type);
    } else if (statement.takeAny("FUNCTION", "AGGREGATE")) {
      catalog.functions.add(catalog.newName(statement.path()).name());
    } else if (statement.take("CAST", "(")) {
      Type source = catalog.typeOf(TypeName.read(statement));
      statement.expect("AS");
      catalog.signatures.add(
          new Signature(Signature.CAST, List.of(source, catalog.typeOf(TypeName.read(statement)))));
    } else if (statement.take("OPERATOR") && !statement.takeAny("CLASS", "FAMILY")) {
      createOperator(statement);
    }
  }

  private void createOperator(Tokens statement) {
    String symbol = "";
    while (!statement.isAt("(")) {
      symbol = statement.next().text();
    }
    Map<String, Type> sides = new TreeMap<>();
    for (Tokens option : statement.parenthesised(() -> statement.list(statement::item))) {
      String name = option.next().name();
      if (name.matches("(?:left|right)arg") && option.take("=")) {
        sides.put(name, catalog.typeOf(TypeName.read(option)));
      }
    }
    catalog.signatures.add(new Signature(symbol, List.copyOf(sides.values())));
  }

  private void createView(Tokens statement, boolean replaces, boolean materialized) {
    statement.take("IF", "NOT", "EXISTS");
    ObjectName name = catalog.newName(statement.path());
    List<Token> columns = statement.isAt("(") ? statement.names() : List.of();
    while (!statement.take("AS")) {
      statement.skip();
    }
    if (!catalog.relations.put(
            name,
            new Declared.View(
                name.toString(), columns, statement, materialized, catalog.searchPath))
        && !replaces) {
      throw name.token().error(name + " is declared twice");
    }
  }

  private void createTable(Tokens statement, boolean logged) {
    statement.take("IF", "NOT", "EXISTS");
    TableDeclaration table = new TableDeclaration(catalog.newName(statement.path()));
    table.isLogged = logged;
    if (!catalog.relations.put(table.name, table)) {
      throw table.name.token().error(table.name + " is declared twice");
    }
    if (!statement.mentions("AS") || statement.isAt("(")) {
      requireNoSecondStatement(statement);
    }
    if (statement.take("PARTITION", "OF")) {
      TableDeclaration parent = catalog.tableNamed(statement.path());
      table.partitionOf = parent;
      table.columns.addAll(parent.columns);
    } else if (statement.isAt("(")) {
      statement.parenthesised(() -> statement.list(statement::item)).forEach(table::readElement);
    } else {
      table.obstacle = "a table declared with no list of columns";
    }
    while (!statement.atEnd()) {
      table.partitioned |= statement.isAt("PARTITION", "BY");
      if (statement.take("INHERITS")) {
        statement
            .parenthesised(() -> statement.list(statement::path))
            .forEach(parent -> inherit(table, parent));
      } else {
        statement.skip();
      }
    }
  }

  private void inherit(TableDeclaration child, List<Token> parent) {
    String obstacle = "a table that inherits or is inherited from";
    child.obstacle = obstacle;
    catalog.findTable(parent).ifPresent(table -> table.obstacle = obstacle);
  }

  /** Only an index on whole columns of all rows makes a key. */
  private void createUniqueIndex(Tokens statement) {
    String name = "";
    while (!statement.take("ON")) {
      name = statement.next().name();
    }
    statement.take("ONLY");
    Optional<TableDeclaration> table = catalog.findTable(statement.path());
    if (statement.take("USING")) {
      statement.next();
    }
    List<Tokens> parts = statement.parenthesised(() -> statement.list(statement::item));
    boolean plain =
        parts.stream()
            .allMatch(
                part ->
                    part.peek().isName()
                        && (part.peek(1).kind() == Token.Kind.END
                            || part.peek(1).kind() == Token.Kind.WORD));
    if (table.isPresent() && plain && !statement.mentions("WHERE")) {
      table
          .get()
          .keys
          .add(new TableDeclaration.Key(name, parts.stream().map(Tokens::peek).toList(), false));
    }
  }

  private void alterTable(Tokens statement) {
    statement.take("IF", "EXISTS");
    statement.take("ONLY");
    // A dump also says ALTER TABLE of views and sequences.
    catalog
        .findTable(statement.path())
        .ifPresent(
            table -> statement.list(statement::item).forEach(action -> alter(table, action)));
  }

  private void alter(TableDeclaration table, Tokens action) {
    if (action.take("ADD")) {
      action.take("COLUMN");
      action.take("IF", "NOT", "EXISTS");
      table.readElement(action);
    } else if (action.take("ATTACH", "PARTITION")) {
      catalog.tableNamed(action.path()).partitionOf = table;
    } else if (action.take("REPLICA", "IDENTITY", "USING", "INDEX")) {
      table.replicaIdentity = action.anyName().name();
    } else if (action.take("REPLICA", "IDENTITY")) {
      table.replicaIdentity = null;
      table.identityMode = action.anyName().name();
    } else if (action.isAt("SET") && action.peek(1).isAny("LOGGED", "UNLOGGED")) {
      table.isLogged = action.peek(1).is("LOGGED");
    } else if (action.take("INHERIT")) {
      inherit(table, action.path());
    } else if (action.peek().isAny("DROP", "RENAME", "DETACH") || action.isAt("SET", "SCHEMA")) {
      table.obstacle = "a table changed by ALTER TABLE ... " + action.peek();
    } else if (action.take("ALTER") && !action.isAt("CONSTRAINT") && table.obstacle == null) {
      action.take("COLUMN");
      TableDeclaration.Column column = table.column(action.anyName());
      if (action.take("TYPE") || action.take("SET", "DATA", "TYPE")) {
        column.type = TypeName.read(action);
      } else if (action.peek(1).is("EXPRESSION")) {
        table.obstacle = "a table whose generated column is altered";
      }
      column.nullable =
          action.isAt("DROP", "NOT", "NULL")
              || (column.nullable && !action.isAt("SET", "NOT", "NULL"));
    }
  }
}
