package org.opsched.engine.calcite;

import java.util.Random;

/**
 * Random queries over the {@link Warehouse}. Each has the columns k, j and v, and one right result.
 */
final class RandomSql {
  private final Random random;

  RandomSql(Random random) {
    this.random = random;
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String column() {
    return any("k", "k", "j");
  }

  String query(int depth) {
    if (depth == 0) {
      return "select "
          + any("k, j, v", "k, j, v", "id as k, k as j, v")
          + " from "
          + any("f", "g", "d");
    }
    String a = "(" + query(depth - 1) + ") a";
    String b = "(" + query(random.nextInt(depth)) + ")";
    return switch (random.nextInt(11)) {
      case 0 ->
          "select "
              + any("j as k, k as j", "k, k as j", "k + 1 as k, j")
              + ", v from "
              + a
              + " where "
              + any("v > 300", "k is not null", "j <> 2");
      case 1, 2, 3 ->
          "select %s.k, %s.j, %s.v from %s %s join %s b on %s"
              .formatted(
                  any("a", "b"),
                  any("a", "b"),
                  any("a", "b"),
                  a,
                  any("", "", "left", "right", "full"),
                  b,
                  condition());
      case 4 ->
          "select k, j, "
              + call()
              + " as v from "
              + a
              + " group by "
              + any(
                  "k, j", "rollup(k, j)", "k, rollup(j)", "cube(k, j)", "grouping sets((k), (j))");
      case 5 -> "select k, " + call() + " as j, " + call() + " as v from " + a + " group by k";
      case 6 -> "select " + call() + " as k, " + call() + " as j, " + call() + " as v from " + a;
      case 7 ->
          "(select k, j, "
              + any("v", "1 as v")
              + " from "
              + a
              + ") "
              + any("union all", "union", "intersect", "except", "except all")
              + " "
              + b;
      case 8 ->
          "select * from "
              + a
              + " order by "
              + order()
              + " limit "
              + random.nextInt(9)
              + any("", " offset 2");
      case 9 ->
          "select k, j, "
              + any("max(v)", "min(j)")
              + " over ("
              + any("partition by k", "partition by j, k", "partition by k + j", "")
              + ") as v from "
              + a;
      default ->
          "select * from "
              + a
              + " where "
              + any(
                  "k in (select j from " + b + " b)",
                  "k not in (select k from " + b + " b)",
                  "v > (select avg(v) from " + b + " b)",
                  "not exists (select 1 from " + any("f", "g") + " b where b.k = a.j)",
                  "v >= (select max(v) from d b where b.j = a.j)");
    };
  }

  private String condition() {
    String equal = "a." + column() + " = b." + column();
    return any(
        equal,
        equal,
        equal,
        equal + " and a.j = b.j",
        "a.k = b.j and a.j = b.k",
        equal + " and a.v < b.v",
        "a.k is not distinct from b.k",
        "a.k > b.j + 4");
  }

  private String call() {
    return "cast("
        + any(
            "count(*)",
            "sum(v)",
            "min(v)",
            "max(j)",
            "avg(v)",
            "count(distinct j)",
            "count(v) filter (where j > 1)")
        + " as integer)";
  }

  /** Returns a total order. */
  String order() {
    return any("v", "j desc", "k nulls first") + ", k, j, v";
  }
}
