package org.opsched.view.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.view.Views;
import org.opsched.view.eval.Maintainer;
import org.opsched.view.plan.Statistics;
import org.opsched.view.query.Query;

class LiveViewTest {
  private static final String SALES =
      "CREATE TABLE sale (id INT PRIMARY KEY, shop TEXT, price DECIMAL(9,2));"
          + "SELECT shop, SUM(price), MAX(price) FROM sale GROUP BY shop";

  @Test
  void aGroupThatSumsToZeroStaysUntilItsRowsGo() {
    LiveView view = LiveView.ofSql(SALES);
    view.applyAll(List.of(Change.insert("sale", 1, "a", 5), Change.insert("sale", 2, "a", -5)));
    assertThat(view.rows()).hasToString("[[a, 0, 5]]");
    view.apply(Change.delete("sale", 1, "a", 5.0));
    assertThat(view.rows()).hasToString("[[a, -5, -5]]");
    view.apply(Change.delete("sale", 2, "a", "-5.00"));
    assertThat(view.rows()).isEmpty();
  }

  @Test
  void aListenerHearsTheNetEffectOfEachBatchThatApplies() {
    LiveView view = LiveView.ofSql(SALES);
    view.apply(Change.insert("sale", 1, "a", 5));
    List<String> heard = new ArrayList<>();
    Consumer<List<RowChange>> listener =
        rows -> rows.forEach(change -> heard.add(change.copies() + " " + change.row()));
    view.addListener(listener);
    Change second = Change.insert("sale", 2, "a", 7);
    assertThatThrownBy(() -> view.applyAll(List.of(second, Change.delete("sale", 1, "a", 6))))
        .hasMessageContaining("row 2: the row of sale with this key (id) has other values");
    view.applyAll(
        List.of(second, Change.insert("sale", 3, "b", 1), Change.delete("sale", 3, "b", 1)));
    view.removeListener(listener);
    view.apply(Change.insert("sale", 4, "c", 1));
    assertThat(heard).containsExactly("-1 [a, 5, 5]", "1 [a, 12, 7]");
  }

  @Test
  void storesAJoinThatPaysUnlessMemoryIsShort() {
    String chain =
        "CREATE TABLE r (b INT); CREATE TABLE s (b INT, c INT); CREATE TABLE t (c INT);"
            + "SELECT COUNT(*) FROM r, s, t WHERE r.b = s.b AND s.c = t.c";
    LiveOptions options =
        LiveOptions.standard().withStatistics(Statistics.standard().withUpdateRate("r", 1000));
    List<Boolean> stored = new ArrayList<>();
    for (long limit : List.of(1L << 30, 1000L)) {
      LiveView view = LiveView.ofSql(chain, options.withMemoryLimit(limit));
      for (int row = 0; row < 1000; row++) {
        view.applyAll(
            List.of(
                Change.insert("r", row % 10),
                Change.insert("s", row % 10, row),
                Change.insert("t", row)));
      }
      assertThat(view.rows()).hasToString("[[100000]]");
      view.plan().decisions().stream()
          .filter(decision -> decision.tables().equals(List.of("s", "t")))
          .forEach(decision -> stored.add(decision.stored()));
    }
    assertThat(stored).containsExactly(true, false);
  }

  @Test
  void aRangeConditionGoesThroughAnOrderedIndex() {
    LiveView view =
        LiveView.ofSql(
            "CREATE TABLE bid (price INT); CREATE TABLE ask (price INT);"
                + "SELECT COUNT(*) FROM bid, ask WHERE bid.price >= ask.price");
    for (int price = 1; price <= 2000; price++) {
      view.applyAll(List.of(Change.insert("bid", price), Change.insert("ask", price)));
    }
    assertThat(view.rows()).hasToString("[[2001000]]");
    assertThat(view.plan().program()).contains("sum over ask in a range of ask.price");
  }

  @Test
  void aProductHasTheValueThatItsMaintainerGives() {
    Query query = Query.parse("Sum[](R(A) * S(A,B) * R(C) * {B < C} * B * 0.5)");
    LiveView view = LiveView.of(query, List.of(), LiveOptions.standard());
    Maintainer maintainer = Views.maintain(query);
    Random random = new Random(5);
    for (int step = 0; step < 200; step++) {
      Object[] row = random.ints(1 + step % 2, 0, 9).boxed().toArray();
      view.apply(Change.insert(row.length == 1 ? "R" : "S", row));
      maintainer.insert(row.length == 1 ? "R" : "S", row);
    }
    assertThat((BigDecimal) view.rows().get(0).get(0)).isEqualByComparingTo(maintainer.valueAt());
  }

  @Test
  void aRefusedChangeTeachesAProductNoType() {
    LiveView view = LiveView.of(Query.parse("Sum[A](R(A))"), List.of(), LiveOptions.standard());
    assertThatThrownBy(() -> view.apply(Change.delete("R", "x")))
        .hasMessageContaining("no such row");
    assertThatThrownBy(() -> view.load("R", List.of(List.of("x"), List.of(1))))
        .hasMessageContaining("takes a text");
    view.apply(Change.insert("R", 1));
    assertThat(view.rows()).hasToString("[[1, 1]]");
  }

  @Test
  void editsNameRowsByTheirKeys() {
    LiveView view = LiveView.ofSql(SALES);
    view.applyAll(
        List.of(
            Edit.insert("sale", Map.of("id", 1, "shop", "a", "price", 5)),
            Change.insert("sale", 2, "a", 7),
            Edit.update("sale", Map.of("id", 1), Map.of("id", 3, "price", 6))));
    assertThatThrownBy(
            () ->
                view.applyAll(List.of(Edit.truncate("sale"), Edit.delete("sale", Map.of("id", 2)))))
        .hasMessageContaining("row 2: sale has no row with the key (id) = (2)");
    assertThatThrownBy(() -> view.apply(Edit.update("sale", Map.of("id", 2), Map.of("id", 3))))
        .hasMessageContaining("already has a row");
    assertThat(view.rows()).hasToString("[[a, 13, 7]]");
    view.apply(Edit.delete("sale", Map.of("ID", 2)));
    assertThat(view.rows()).hasToString("[[a, 6, 6]]");
    view.apply(Edit.truncate("sale"));
    assertThat(view.rows()).isEmpty();
  }

  @Property(tries = 100, seed = "3")
  void noTrustedChangeMakesACountNegative(@ForAll long seed) {
    LiveView view =
        LiveView.ofSql(
            "CREATE TABLE t (a INT, b INT); SELECT x.a, count(*), count(x.b), count(x.b + y.b), count(*) FILTER (WHERE y.b > 0)"
                + " FROM t x LEFT JOIN t y USING (a) GROUP BY x.a",
            LiveOptions.standard().withTrustedRows(true));
    Random random = new Random(seed);
    Supplier<Object> value = () -> random.nextInt(3) == 0 ? null : random.nextInt(2);
    for (int step = 0; step < 40; step++) {
      List<List<Object>> before = view.rows();
      try {
        view.applyAll(
            Stream.generate(
                    () ->
                        new Change(
                            random.nextBoolean(), "t", Arrays.asList(value.get(), value.get())))
                .limit(2)
                .toList());
      } catch (RefusedRowException e) {
        assertThat(view.rows()).isEqualTo(before);
      }
      assertThat(view.rows().toString()).doesNotContain("-");
    }
  }

  @Property(tries = 40, seed = "5")
  void aMovingThresholdSelectsWhatAFreshViewDoes(@ForAll long seed) {
    Random random = new Random(seed);
    String query =
        "CREATE TABLE t (g INT, x INT); SELECT g, count(*), sum(x) FROM t a WHERE x "
            + List.of("<", "<=", ">", ">=").get(random.nextInt(4))
            + " (SELECT avg(x) FROM t"
            + (random.nextBoolean() ? " WHERE g = a.g" : "")
            + ") GROUP BY g";
    LiveView view = LiveView.ofSql(query);
    List<List<Object>> rows = new ArrayList<>();
    for (int step = 0; step < 40; step++) {
      if (random.nextInt(3) > 0 || rows.isEmpty()) {
        rows.add(List.of(random.nextInt(2), random.nextInt(5)));
        view.apply(new Change(true, "t", rows.get(rows.size() - 1)));
      } else {
        view.apply(new Change(false, "t", rows.remove(random.nextInt(rows.size()))));
      }
    }
    LiveView fresh = LiveView.ofSql(query);
    fresh.load("t", rows);
    assertThat(view.rows()).isEqualTo(fresh.rows());
  }
}
