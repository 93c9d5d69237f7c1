package org.opsched.engine.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.tools.FrameworkConfig;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowEstimatesTest {
  private static final FrameworkConfig KEYED = Shop.config(List.of(ImmutableBitSet.of(0)));

  private static double rows(RelNode plan) {
    return new RowEstimates(plan.getCluster().getMetadataQuery(), Map.of()).rows(plan);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sales s join items i on s.n = i.id | 1000000",
        "items i join sales s on s.n = i.id | 1000000",
        "sales s join items i on s.id = i.id | 10000",
        "sales s left join items i on s.id = i.id | 1000000",
        "sales s full join items i on s.n = i.id | 1010000",
        "sales s join items i on s.n = i.id where s.n > 5 | 500000",
        "sales s join items i on s.n = i.id limit 7 | 7",
        "sales s join items i on s.n = i.id cross join regions | 10000000",
        "sales s join items i on s.n = i.n | 1000000",
        "sales s where s.id = 3 | 1",
        "sales s where s.n = 3 | 150000"
      })
  void keysLimitARowCountAndThoseAboveIt(String from, double expected) throws Exception {
    assertThat(rows(Shop.plan("select s.name from " + from, KEYED))).isEqualTo(expected);
  }

  @Test
  void reportsWhatCannotBeTrueAndMendsItOnceKeysAreKnown() throws Exception {
    String star =
        IntStream.range(0, 20)
            .mapToObj(k -> " join items i%d on s.n = i%d.id".formatted(k, k))
            .collect(Collectors.joining("", "select s.id from sales s", ""));
    RelNode blind = Shop.plan(star);
    assertThat(rows(blind)).isGreaterThan(1e65);
    assertThat(CalcitePlan.of(blind).fallbacks())
        .anyMatch(text -> text.contains("1.5E9 rows, a fixed share of all pairs"))
        .filteredOn(text -> text.contains("cannot be true"))
        .hasSize(1);

    RelNode keyed = Shop.plan(star, KEYED);
    assertThat(rows(keyed)).isEqualTo(1e6);
    assertThat(CalcitePlan.of(keyed).fallbacks())
        .filteredOn(text -> text.contains(" rows"))
        .hasSize(20)
        .allMatch(text -> text.endsWith("cannot have 1.5E9 rows, given its keys; took 1000000.0"));
  }

  @Test
  void withKeysACrossJoinNoLongerWins() throws Exception {
    assertThat(choice(Shop.config())).isEqualTo("cross");
    assertThat(choice(KEYED)).isEqualTo("star");
  }

  private static String choice(FrameworkConfig config) throws Exception {
    String star = "select s.id from sales s join items a on s.n = a.id join items b on s.id = b.id";
    String cross =
        "select s.id from items a cross join items b join sales s on s.n = a.id and s.id = b.id";
    List<CalcitePlan> plans =
        List.of(
            CalcitePlan.of(Shop.plan(star, config).getInput(0)),
            CalcitePlan.of(Shop.plan(cross, config).getInput(0)));
    return plans.indexOf(PlanChoice.fastest(plans, 4).plan()) == 0 ? "star" : "cross";
  }
}
