package org.opsched.view.schema;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.view.model.Schema;
import org.opsched.view.model.Table;
import org.opsched.view.syntax.Lexer;
import org.opsched.view.syntax.Token;
import org.opsched.view.syntax.Tokens;
import org.opsched.view.syntax.TypeName;
import org.opsched.view.value.SessionZone;
import org.opsched.view.value.Signature;
import org.opsched.view.value.Type;

/** What a script declares, and which of its tables a query has read. */
public final class Catalog {
  final Namespace<Declared> relations = new Namespace<>();
  final Types types = new Types();
  final Set<String> functions = new HashSet<>();
  final List<Signature> signatures = new ArrayList<>();
  final List<Declared.View> queries = new ArrayList<>();
  List<String> searchPath = List.of(ObjectName.PUBLIC);
  @Nullable Token zone;
  boolean isDump;

  private final Map<TableDeclaration, Table> tables = new LinkedHashMap<>();
  private final Set<TableDeclaration> read = new LinkedHashSet<>();

  public Catalog(String text) {
    Lexer lexer = new Lexer(text);
    Script script = new Script(this);
    for (Tokens statement = lexer.nextStatement();
        statement != null;
        statement = lexer.nextStatement()) {
      script.read(statement);
    }
    for (Declared declared : relations.all()) {
      if (declared instanceof TableDeclaration table) {
        tables.put(table, tableOf(table));
      }
    }
  }

  /** Returns the view of a name or, without one, the script's only SELECT or else its only view. */
  public Declared.View query(@Nullable String name) {
    List<Declared.View> views =
        relations.all().stream()
            .filter(Declared.View.class::isInstance)
            .map(Declared.View.class::cast)
            .toList();
    String all = views.stream().map(Declared.View::name).collect(Collectors.joining(", "));
    if (name != null) {
      String schema = name.contains(".") ? StringUtils.substringBefore(name, ".") : "";
      return relations
          .find(schema, Schema.bare(name), searchPath)
          .filter(Declared.View.class::isInstance)
          .map(Declared.View.class::cast)
          .orElseThrow(
              () ->
                  new InvalidInputException(
                      "there is no view "
                          + name
                          + (views.isEmpty() ? "" : "; the views are " + all)));
    } else if (queries.size() > 1) {
      throw queries.get(1).query().peek().error("a file holds one SELECT, and this is a second");
    } else if (queries.size() == 1) {
      return queries.get(0);
    } else if (views.size() == 1) {
      return views.get(0);
    }
    throw new InvalidInputException(
        views.isEmpty()
            ? "there is no SELECT; a view is CREATE TABLE statements and one SELECT"
            : "there are several views ("
                + all
                + "); pick one with --view or LiveView.ofView, or add a SELECT");
  }

  /** Runs a step with the names meaning what they meant to a view. */
  public <T> T within(Declared.View view, Supplier<T> step) {
    List<String> outer = searchPath;
    searchPath = view.searchPath();
    T result = step.get();
    searchPath = outer;
    return result;
  }

  public SessionZone newSessionZone() {
    Token setting = zone;
    return new SessionZone(
        setting == null ? null : setting.locate(() -> SessionZone.named(setting.text())));
  }

  public Type typeOf(TypeName written) {
    return types.resolve(written, searchPath);
  }

  /** Returns the script's own operators and casts. */
  public List<Signature> signatures() {
    return signatures;
  }

  public boolean declaresFunction(String name) {
    return functions.contains(name);
  }

  ObjectName newName(List<Token> path) {
    String first =
        searchPath.stream()
            .filter(it -> !it.isEmpty() && !it.equals("$user"))
            .findFirst()
            .orElse(ObjectName.PUBLIC);
    return new ObjectName(path.size() > 1 ? schemaOf(path) : first, path.get(path.size() - 1));
  }

  private static String schemaOf(List<Token> path) {
    return path.size() > 1 ? path.get(path.size() - 2).name() : "";
  }

  private Optional<Declared> find(List<Token> path) {
    return relations.find(schemaOf(path), path.get(path.size() - 1).name(), searchPath);
  }

  Optional<TableDeclaration> findTable(List<Token> path) {
    return find(path).filter(TableDeclaration.class::isInstance).map(TableDeclaration.class::cast);
  }

  TableDeclaration tableNamed(List<Token> path) {
    return findTable(path).orElseThrow(() -> unknown(path));
  }

  public Declared named(List<Token> path) {
    return find(path).orElseThrow(() -> unknown(path));
  }

  private static InvalidInputException unknown(List<Token> path) {
    return path.get(0).error("there is no table " + StringUtils.join(path, "."));
  }

  /** Returns a table for a query to read. */
  public Table read(TableDeclaration declaration, Token at, boolean only) {
    if (declaration.obstacle != null) {
      throw at.unsupported(declaration.obstacle + " (" + declaration.name + ")");
    } else if (only && declaration.partitioned) {
      throw at.unsupported("ONLY of a partitioned table");
    }
    read.add(declaration);
    return Objects.requireNonNull(tables.get(declaration));
  }

  private String nameOf(TableDeclaration table) {
    return relations.hasTwin(table.name)
        ? table.name.qualify(table.name.name())
        : table.name.toString();
  }

  private Table tableOf(TableDeclaration table) {
    if (table.obstacle != null) {
      return new Table(nameOf(table), List.of(), List.of(), List.of());
    }
    List<Table.Column> columns = new ArrayList<>();
    for (TableDeclaration.Column column : table.columns) {
      boolean twin =
          table.columns.stream()
                  .filter(it -> it.name.text().equalsIgnoreCase(column.name.text()))
                  .count()
              > 1;
      columns.add(
          new Table.Column(
              twin ? column.name.name() : column.name.text(),
              column.foreignCollation == null
                  ? typeOf(column.type)
                  : Type.other("the collation " + column.foreignCollation),
              column.formula != null
                  || (column.nullable && !table.primaryKey().contains(columns.size())),
              column.formula != null));
    }
    List<List<Integer>> keys =
        table.keys.stream()
            .sorted(
                Comparator.comparingInt(
                    key -> key.name().equals(table.replicaIdentity) ? 0 : key.primary() ? 1 : 2))
            .filter(
                key ->
                    table.placesOf(key.columns()).stream()
                        .map(columns::get)
                        .allMatch(it -> canBeKept(it, key, table)))
            .map(key -> table.placesOf(key.columns()))
            .distinct()
            .toList();
    List<Table.Reference> references = new ArrayList<>();
    for (TableDeclaration.ForeignKey key : table.foreignKeys) {
      // A file may leave out a table that is only referred to.
      findTable(key.table())
          .ifPresent(
              to -> references.add(new Table.Reference(table.placesOf(key.columns()), nameOf(to))));
    }
    return new Table(nameOf(table), columns, keys, references);
  }

  /** A key on a type that we do not know is worth keeping only to name rows by. */
  private static boolean canBeKept(
      Table.Column column, TableDeclaration.Key key, TableDeclaration table) {
    return !column.generated()
        && (key.primary()
            || key.name().equals(table.replicaIdentity)
            || column.type().kind() != Type.Kind.OTHER);
  }

  /** Returns the tables, once the query has been read. A partition's rows go to what it reads. */
  public Schema schema(SessionZone sessionZone) {
    Map<String, TableDeclaration> declared = new HashMap<>();
    tables.forEach(
        (table, own) -> {
          declared.put(table.name.schema() + "." + table.name.name(), table);
          declared.putIfAbsent(own.name(), table);
        });
    for (TableDeclaration table : tables.keySet()) {
      if (find(List.of(table.name.token())).filter(table::equals).isPresent()) {
        declared.putIfAbsent(table.name.name(), table);
      }
    }
    Map<String, Table> names = new HashMap<>();
    Set<String> partitions = new HashSet<>();
    declared.forEach(
        (name, table) -> {
          TableDeclaration receiver = receiverOf(table).orElse(table);
          names.put(name, Objects.requireNonNull(tables.get(receiver)));
          if (!receiver.equals(table)) {
            partitions.add(name);
          }
        });
    return new Schema(
        List.copyOf(tables.values()),
        names,
        read.stream().filter(table -> table.partitioned).map(this::nameOf).toList(),
        partitions,
        tables.keySet().stream()
            .filter(table -> receiverOf(table).isPresent())
            .flatMap(table -> table.gapInLog(isDump).stream())
            .toList(),
        true,
        sessionZone);
  }

  /** Returns the table that the query reads and that has this one's rows, if there is one. */
  private Optional<TableDeclaration> receiverOf(TableDeclaration table) {
    List<TableDeclaration> readers = table.lineage().stream().filter(read::contains).toList();
    if (readers.size() > 1) {
      throw table
          .name
          .token()
          .unsupported(
              "reading both " + readers.get(1).name + " and its partition " + readers.get(0).name);
    }
    return readers.stream().findFirst();
  }
}
