package org.opsched.view.live;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Queries that nest joins of all kinds, sub-queries, groups and set operations. */
final class RandomNestedSql {
  static final List<String> TABLES = List.of("r", "s", "t");

  /** The columns of each type that every table has. */
  static final Map<String, List<String>> COLUMNS =
      Map.of(
          "int", List.of("k", "a", "b"),
          "text", List.of("w", "v", "c"),
          "num", List.of("n", "m", "f"),
          "bool", List.of("o"),
          "date", List.of("d"),
          "ts", List.of("ts", "tz"),
          "iv", List.of("iv"),
          "time", List.of("tm"),
          "mood", List.of("e"),
          "uuid", List.of("u"));

  private static final Map<String, List<String>> FEW =
      Map.of("int", List.of("k", "a", "b"), "text", List.of("w"));
  private static final List<String> DERIVED = List.of("int", "int", "int", "text");

  private record Alias(String name, Map<String, List<String>> columns) {}

  private final Random random;
  private final boolean plain;
  private final RandomExpressions rich;
  private final RandomExpressions simple;
  private int aliases;

  /** Plain queries have only whole numbers and texts, and the forms that DuckDB reads alike. */
  RandomNestedSql(Random random, boolean plain) {
    this.random = random;
    this.plain = plain;
    simple = new RandomExpressions(random, true);
    rich = new RandomExpressions(random, plain);
  }

  /** Returns one deep expression of each row of a table. */
  String ofExpression() {
    List<Alias> scope = List.of(new Alias("r", COLUMNS));
    return "SELECT r.k, "
        + rich.of(rich.pick(rich.types), 1 + random.nextInt(3), type -> column(type, scope))
        + " AS value FROM r";
  }

  String nested() {
    List<String> types =
        Stream.generate(() -> rich.pick(rich.types)).limit(1 + random.nextInt(2)).toList();
    String with =
        random.nextInt(8) == 0
            ? "WITH t (k, a, b, w) AS (" + query(DERIVED, List.of(), 1) + ") "
            : "";
    String query = query(types, List.of(), 1 + random.nextInt(2));
    return with + query;
  }

  private String query(List<String> types, List<Alias> outer, int depth) {
    if (depth > 0 && random.nextInt(5) == 0) {
      return simple
          .choose("(%s) [UNION|INTERSECT|EXCEPT] [|ALL] (%s)")
          .formatted(query(types, outer, depth - 1), query(types, outer, depth - 1));
    }
    List<Alias> own = new ArrayList<>();
    String from = " FROM " + from(own, outer, depth);
    List<Alias> all = Stream.of(own, own, outer).flatMap(List::stream).toList();
    String where =
        random.nextInt(3) == 0
            ? ""
            : " WHERE "
                + condition(all, depth)
                + (random.nextInt(3) == 0 ? " AND " + condition(all, depth) : "");
    if (random.nextInt(3) > 0) {
      return simple.choose("SELECT [||DISTINCT] ")
          + named(types, type -> value(type, all, depth))
          + from
          + where;
    }
    String key = column("int", own);
    boolean total = random.nextInt(3) == 0;
    List<Alias> ofGroups = new ArrayList<>(outer);
    if (!total) {
      String[] parts = key.split("\\.", -1);
      ofGroups.add(new Alias(parts[0], Map.of("int", List.of(parts[1]))));
    }
    return "SELECT "
        + named(
            types,
            type ->
                random.nextInt(4) == 0 ? value(type, ofGroups, depth) : aggregate(type, own, depth))
        + from
        + where
        + (total ? "" : " GROUP BY " + key)
        + (random.nextInt(3) > 0
            ? ""
            : " HAVING "
                + aggregate("int", own, 0)
                + simple.choose(" [>|<=|<>] ")
                + value("int", ofGroups, depth));
  }

  private static String named(List<String> types, UnaryOperator<String> value) {
    return IntStream.range(0, types.size())
        .mapToObj(at -> value.apply(types.get(at)) + " AS c" + at)
        .collect(Collectors.joining(", "));
  }

  private String from(List<Alias> own, List<Alias> outer, int depth) {
    StringBuilder from = new StringBuilder(source(own, outer, depth));
    for (int joins = random.nextInt(depth + 2); joins > 0; joins--) {
      String left = column("int", own);
      String kind = simple.choose("[|LEFT|LEFT|RIGHT|FULL]");
      boolean lateral =
          depth > 0 && (kind.isEmpty() || kind.equals("LEFT")) && random.nextInt(4) == 0;
      List<Alias> seen = lateral ? Stream.concat(outer.stream(), own.stream()).toList() : outer;
      String right = lateral ? "LATERAL " + derived(own, seen, depth) : source(own, outer, depth);
      from.append(
          " "
              + kind
              + " JOIN "
              + right
              + " ON "
              + left
              + simple.choose(" [=|=|=|=|=|<] ")
              + column("int", own.subList(own.size() - 1, own.size())));
      if (random.nextInt(3) == 0) {
        from.append(
            " AND " + condition(Stream.concat(own.stream(), outer.stream()).toList(), depth - 1));
      }
    }
    return from.toString();
  }

  private String source(List<Alias> own, List<Alias> outer, int depth) {
    if (depth > 0 && random.nextInt(5) == 0) {
      return derived(own, outer, depth);
    }
    String table = simple.pick(TABLES);
    own.add(new Alias("x" + ++aliases, plain || table.equals("t") ? FEW : COLUMNS));
    return table + " x" + aliases;
  }

  private String derived(List<Alias> own, List<Alias> seen, int depth) {
    String query = query(DERIVED, seen, depth - 1);
    own.add(new Alias("x" + ++aliases, FEW));
    return "(" + query + ") x" + aliases + " (k, a, b, w)";
  }

  private String column(String type, List<Alias> scope) {
    List<Alias> having = scope.stream().filter(alias -> alias.columns.containsKey(type)).toList();
    if (having.isEmpty()) {
      return null;
    }
    Alias alias = simple.pick(having);
    return alias.name + "." + simple.pick(alias.columns.get(type));
  }

  private String value(String type, List<Alias> scope, int depth) {
    if (depth > 0 && random.nextInt(4) == 0) {
      if (type.equals("bool")) {
        return "(" + condition(scope, depth) + ")";
      }
      List<Alias> own = new ArrayList<>();
      String from = from(own, scope, depth - 1);
      String link =
          column("int", own)
              + simple.choose(" [=|=|<] ")
              + Objects.toString(column("int", scope), "1");
      String shown =
          random.nextInt(6) == 0 && !plain ? value(type, own, 0) : aggregate(type, own, depth - 1);
      return "(SELECT "
          + shown
          + " FROM "
          + from
          + (random.nextInt(4) == 0 ? "" : " WHERE " + link)
          + ")";
    }
    return (random.nextInt(4) == 0 ? rich : simple)
        .of(
            type,
            type.equals("int") || type.equals("text") ? random.nextInt(2) : 0,
            it -> column(it, scope));
  }

  private String aggregate(String type, List<Alias> own, int depth) {
    String argument = Objects.requireNonNullElseGet(column(type, own), () -> value(type, own, 0));
    String number = "(" + column("int", own) + " + " + value("int", own, depth - 1) + ")";
    String form =
        switch (type) {
          case "int" ->
              "[count(*)|count(%1$s)|count(DISTINCT %1$s)|sum(%2$s)|sum(DISTINCT %1$s)|min(%1$s)|max(%2$s)]";
          case "num" ->
              "[sum(%1$s) / 4|avg(%1$s)|sum(%2$s) / 2|max(%1$s)|stddev(%1$s)|var_pop(%2$s)]";
          case "bool" -> "[bool_and|bool_or](%1$s)";
          case "iv" -> "[sum|avg](%1$s)";
          case "uuid" -> "max(%1$s::text)::uuid";
          default -> "[min|max](%1$s)";
        };
    String call = simple.choose(form).formatted(argument, number);
    return call.endsWith(")") && random.nextInt(6) == 0
        ? call + " FILTER (WHERE " + column("int", own) + " > 0)"
        : call;
  }

  private String condition(List<Alias> scope, int depth) {
    return switch (depth <= 0 ? 7 : random.nextInt(8)) {
      case 0, 1 -> simple.choose("[|NOT] EXISTS (") + query(List.of("int"), scope, depth - 1) + ")";
      case 2, 3 ->
          value("int", scope, 0)
              + simple.choose(" [IN|IN|NOT IN|NOT IN|> ALL|<= ANY|<> ANY] (")
              + query(List.of("int"), scope, depth - 1)
              + ")";
      case 4 ->
          plain
              ? "(" + condition(scope, depth) + " OR " + condition(scope, depth - 1) + ")"
              : "("
                  + value("int", scope, 0)
                  + ", "
                  + value("text", scope, 0)
                  + simple.choose(") [|NOT] IN (")
                  + query(List.of("int", "text"), scope, depth - 1)
                  + ")";
      case 5 -> "(" + condition(scope, depth) + simple.choose(") [IS NULL|IS NOT TRUE|OR FALSE]");
      case 6 -> value("int", scope, 0) + simple.choose(" [>|<=|=] ") + value("int", scope, depth);
      default -> simple.of("bool", 1, type -> column(type, scope));
    };
  }
}
