package org.opsched.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.numbers.fraction.BigFraction;
import org.junit.jupiter.api.Test;
import org.opsched.cli.CliRun;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Arc;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.ExecutionGraph;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.io.FilterJson;
import org.opsched.run.Budget;

/** The front against the exact search under a cap, which shares none of its method. */
class WholeFrontTest {
  private static final BigFraction HAIR = BigFraction.of(1, 1_000_003);

  private static BigFraction latencyAt(TradeOff.Curve<?> curve, BigFraction period) {
    return Stream.concat(
            curve.plans().stream()
                .filter(plan -> !Exact.less(period, plan.period()))
                .map(FilterPlan::latency),
            curve.slopes().stream()
                .filter(slope -> !Exact.less(period, slope.fromPeriod()))
                .map(
                    slope -> {
                      BigFraction share =
                          Exact.min(period, slope.toPeriod())
                              .subtract(slope.fromPeriod())
                              .divide(slope.toPeriod().subtract(slope.fromPeriod()));
                      return slope
                          .fromLatency()
                          .add(slope.toLatency().subtract(slope.fromLatency()).multiply(share));
                    }))
        .reduce(Exact::min)
        .orElseThrow();
  }

  static <V> TradeOff.Curve<V> check(FilterProblem<V> problem) {
    TradeOff.Curve<V> curve =
        TradeOff.sample(FilterSchedulers.auto(), problem, 4, Budget.standard());
    assertThat(curve.isComplete() || problem.model() == CommunicationModel.OVERLAP)
        .as("%s", problem)
        .isTrue();
    BigFraction first = curve.plans().get(0).period();
    for (FilterPlan<V> plan : curve.plans()) {
      for (BigFraction cap :
          List.of(
              plan.period(),
              Exact.max(first, plan.period().subtract(HAIR)),
              plan.period().multiply(21).divide(20),
              plan.period().multiply(3))) {
        FilterPlan<V> capped =
            FilterSchedulers.auto()
                .schedule(problem.withCriterion(Criterion.LATENCY).withMaxPeriod(cap));
        assertThat(Exact.less(latencyAt(curve, cap), capped.lowerBound()))
            .as("%s at %s", problem, cap)
            .isFalse();
        assertThat(Exact.less(capped.latency(), latencyAt(curve, cap)))
            .as("%s at %s", problem, cap)
            .isFalse();
      }
    }
    return curve;
  }

  @Property(seed = "1", tries = 40)
  void equalsTheBestUnderEachCap(@ForAll long seed, @ForAll CommunicationModel model) {
    check(random(seed).withModel(model));
  }

  static FilterProblem<Integer> random(long seed) {
    Random random = new Random(seed);
    int size = 3 + random.nextInt(3);
    if (random.nextInt(3) == 0) {
      // Nearly equal loads and paths of unequal length are what makes a front slope.
      FilterApplication.Builder<Integer> alike = FilterApplication.builder();
      IntStream.range(0, size + 2)
          .forEach(service -> alike.service(service, 2 + random.nextInt(3), 1));
      return FilterProblem.of(
          ExecutionGraph.of(alike.build(), Instances.arcs(random, size + 2, size + 4)));
    }
    return random.nextBoolean()
        ? FilterProblem.of(Instances.application(random, size, random.nextInt(3)))
        : FilterProblem.of(
            ExecutionGraph.of(
                Instances.application(random, size + 1, 0),
                Instances.arcs(random, size + 1, size + 3)));
  }

  @Test
  void listsEveryCornerAndNoneThatIsBeaten() throws IOException {
    FilterProblem<String> problem =
        Instances.parse(
                Files.readString(
                    Path.of("src/test/resources/faults/placement/filters-dominated.json")))
            .withModel(CommunicationModel.INORDER);
    assertThat(check(problem).plans())
        .extracting(plan -> Exact.brief(plan.period()) + " " + Exact.brief(plan.latency()))
        .contains("4.8 12.44", "5 12.04", "6 9.05");
    assertThat(
            FilterSchedulers.auto()
                .schedule(
                    problem.withCriterion(Criterion.LATENCY).withMaxPeriod(BigFraction.of(61, 10)))
                .period())
        .isEqualTo(BigFraction.of(6));
  }

  @Test
  void givesASlopeAsOnePiece() {
    FilterApplication.Builder<Integer> services = FilterApplication.builder();
    IntStream.range(0, 6)
        .forEach(service -> services.service(service, service == 1 || service == 3 ? 3 : 4, 1));
    List<Arc<Integer>> arcs =
        Stream.of(30, 54, 13, 15, 10, 25, 20).map(ends -> new Arc<>(ends / 10, ends % 10)).toList();
    FilterProblem<Integer> problem =
        FilterProblem.of(ExecutionGraph.of(services.build(), arcs))
            .withModel(CommunicationModel.INORDER);
    assertThat(check(problem).slopes())
        .containsExactly(
            new TradeOff.Slope(
                BigFraction.of(8), BigFraction.of(17), BigFraction.of(17, 2), BigFraction.of(16)));
    assertThat(
            TradeOff.curve(
                FilterSchedulers.auto(),
                problem.withMaxLatency(BigFraction.of(33, 2)),
                2,
                Budget.standard()))
        .extracting(plan -> Exact.brief(plan.period()))
        .containsExactly("8.25", "8.5");
  }

  @Test
  void aSavedPlanIsReadBackAndChecked() throws IOException {
    FilterProblem<String> problem = Instances.example(1);
    FilterPlan<String> plan =
        FilterSchedulers.auto().schedule(problem.withModel(CommunicationModel.OUTORDER));
    StringWriter saved = new StringWriter();
    FilterJson.write(plan, saved);
    assertThat(
            FilterJson.readPlan(new StringReader(saved.toString()), problem)
                .operationList()
                .operations())
        .isEqualTo(plan.operationList().operations());
    assertThatThrownBy(
            () ->
                FilterJson.readPlan(
                    new StringReader(saved.toString().replace("outorder", "inorder")), problem))
        .hasMessageContaining("invalid");
    assertThat(
            CliRun.withInput(
                    saved.toString(), "filters", "examples/filter-paper-1.json", "--check", "-")
                .out())
        .contains("period   7");
  }
}
