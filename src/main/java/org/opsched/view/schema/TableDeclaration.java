package org.opsched.view.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.syntax.Node;
import org.opsched.view.syntax.QueryGrammar;
import org.opsched.view.syntax.Token;
import org.opsched.view.syntax.Tokens;
import org.opsched.view.syntax.TypeName;

/** A table's columns and keys, as CREATE TABLE and later statements give them. */
public final class TableDeclaration implements Declared {
  private static final String[] AFTER_A_TYPE = {
    "NOT",
    "NULL",
    "DEFAULT",
    "GENERATED",
    "CONSTRAINT",
    "PRIMARY",
    "UNIQUE",
    "REFERENCES",
    "CHECK",
    "COLLATE",
    "COMPRESSION",
    "STORAGE",
    "OPTIONS"
  };

  /** One column. {@code formula} starts at the parenthesis of a generated one's expression. */
  public static final class Column {
    final Token name;
    TypeName type;
    boolean nullable = true;
    @Nullable Tokens formula;
    @Nullable String foreignCollation;

    Column(Token name, TypeName type) {
      this.name = name;
      this.type = type;
    }

    public Token name() {
      return name;
    }

    public Optional<Node> formula() {
      return Optional.ofNullable(formula).map(tokens -> QueryGrammar.expressionIn(tokens.rest()));
    }
  }

  record Key(String name, List<Token> columns, boolean primary) {}

  record ForeignKey(List<Token> columns, List<Token> table) {}

  final ObjectName name;
  final List<Column> columns = new ArrayList<>();
  final List<Key> keys = new ArrayList<>();
  final List<ForeignKey> foreignKeys = new ArrayList<>();

  /** The key by which the log names rows, if that is not the primary one. */
  @Nullable String replicaIdentity;

  /** FULL, NOTHING or DEFAULT: how the log names rows where no index is chosen. */
  String identityMode = "default";

  boolean isLogged = true;
  boolean hasDeferrableKey;
  @Nullable TableDeclaration partitionOf;
  boolean partitioned;

  /** What keeps a query from reading the table, if anything does. */
  @Nullable String obstacle;

  TableDeclaration(ObjectName name) {
    this.name = name;
  }

  public List<Column> columns() {
    return columns;
  }

  public List<Integer> primaryKey() {
    return keys.stream()
        .filter(Key::primary)
        .findFirst()
        .map(key -> placesOf(key.columns))
        .orElse(List.of());
  }

  /** Returns this table and those that it is a partition of, upwards. */
  List<TableDeclaration> lineage() {
    List<TableDeclaration> lineage = new ArrayList<>();
    for (TableDeclaration at = this; at != null && !lineage.contains(at); at = at.partitionOf) {
      lineage.add(at);
    }
    return lineage;
  }

  /**
   * wal2json drops the updates and deletions of rows that it cannot name. Only a dump tells all
   * keys.
   */
  Optional<String> gapInLog(boolean inDump) {
    boolean keyless = lineage().stream().allMatch(table -> table.primaryKey().isEmpty());
    boolean unnamed =
        replicaIdentity == null
            && (identityMode.equals("nothing")
                || (identityMode.equals("default") && keyless && (inDump || hasDeferrableKey)));
    if (partitioned || (isLogged && !unnamed)) {
      return Optional.empty();
    }
    return Optional.of(
        isLogged
            ? "the log lacks the updates and deletions of "
                + name
                + ", which has no replica identity; run ALTER TABLE "
                + name
                + " REPLICA IDENTITY FULL, and dump again"
            : "the log lacks the changes of " + name + ", which is unlogged, temporary or foreign");
  }

  List<Integer> placesOf(List<Token> names) {
    return names.stream().map(column -> columns.indexOf(column(column))).distinct().toList();
  }

  Column column(Token wanted) {
    return Stream.concat(
            columns.stream().filter(column -> column.name.name().equals(wanted.name())),
            columns.stream().filter(column -> column.name.text().equalsIgnoreCase(wanted.text())))
        .findFirst()
        .orElseThrow(
            () ->
                wanted.error("a key or change of " + name + " names the unknown column " + wanted));
  }

  /** Reads a column or a constraint. */
  void readElement(Tokens element) {
    if (element.isAt("LIKE")) {
      obstacle = "a table declared with LIKE";
    } else if (element.peek().isAny("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK")
        || element.isAt("EXCLUDE", "USING")
        || element.isAt("EXCLUDE", "(")) {
      readConstraints(element, null);
    } else if (!element.atEnd()) {
      readColumn(element);
    }
  }

  private void readColumn(Tokens element) {
    Column column = new Column(element.anyName(), TypeName.read(element));
    if (columns.stream().anyMatch(other -> other.name.name().equals(column.name.name()))) {
      throw column.name.error(name + " has two columns named " + column.name);
    } else if (!element.atEnd() && !element.peek().isAny(AFTER_A_TYPE)) {
      throw element.expected(
          "one of PostgreSQL's constraints, a comma or ) after the column " + column.name);
    }
    columns.add(column);
    readConstraints(element, column);
  }

  /** Takes keys, NOT NULL and formulas, and passes over checks, defaults and actions. */
  private void readConstraints(Tokens element, @Nullable Column column) {
    String constraint = "";
    List<Token> subject = column == null ? List.of() : List.of(column.name);
    boolean afterKey = false;
    while (!element.atEnd()) {
      boolean primary = element.take("PRIMARY", "KEY");
      if (primary || element.take("UNIQUE")) {
        afterKey = readKey(element, constraint, subject, primary);
      } else if (element.take("CONSTRAINT")) {
        constraint = element.anyName().name();
      } else if (element.take("FOREIGN", "KEY")) {
        subject = element.names();
      } else if (element.take("REFERENCES")) {
        foreignKeys.add(new ForeignKey(subject, element.path()));
        afterKey = false;
      } else if (afterKey
          && (element.take("DEFERRABLE") || element.take("INITIALLY", "DEFERRED"))) {
        // The log of a valid transaction may break such a key for a while.
        hasDeferrableKey |= keys.remove(keys.size() - 1).primary;
        afterKey = false;
      } else if (column != null && element.take("NOT", "NULL")) {
        column.nullable = false;
      } else if (column != null && element.isAt("GENERATED", "ALWAYS", "AS", "(")) {
        element.take("GENERATED", "ALWAYS", "AS");
        column.formula = element.rest();
      } else if (column != null && element.take("COLLATE")) {
        column.foreignCollation = foreignCollation(element.path());
      } else if (!element.take("NOT", "DEFERRABLE")) {
        element.skip();
      }
    }
  }

  /** A collation of the user's may call different texts equal. */
  static @Nullable String foreignCollation(List<Token> path) {
    String last = path.get(path.size() - 1).name();
    boolean builtIn =
        path.size() > 1
            ? path.get(0).is("pg_catalog")
            : last.matches("C|POSIX|default|[a-z]{2}[_-][A-Z]{2}.*");
    return builtIn ? null : last;
  }

  private boolean readKey(Tokens element, String constraint, List<Token> subject, boolean primary) {
    element.take("NULLS");
    element.take("NOT", "DISTINCT");
    element.take("DISTINCT");
    if (subject.isEmpty() && (!element.isAt("(") || element.rest().mentions("WITHOUT"))) {
      return false;
    }
    keys.add(new Key(constraint, subject.isEmpty() ? element.names() : subject, primary));
    return true;
  }
}
