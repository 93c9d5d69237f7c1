package org.opsched.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opsched.filter.FilterSchedulers;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterProblem;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.Schedulers;
import org.opsched.solver.Sizing;
import org.opsched.solver.replication.Parallelism;
import org.opsched.solver.replication.Replicator;
import org.opsched.testkit.GraphFamily;

/** A cap only cuts a search short, whichever search it is. */
class TimeCapTest {
  private static final OperatorGraph<Integer> GRAPH = GraphFamily.PLAN.generate(150, 0.5, 1);
  private static final PlacementProblem<Integer> PROBLEM = PlacementProblem.of(GRAPH, 16);

  static Stream<Named<Function<Budget, Result<?>>>> searches() {
    FilterApplication.Builder<Integer> services = FilterApplication.builder();
    for (int service = 0; service < 14; service++) {
      services.service(service, 1 + service * 7 % 11, 0.5 + service % 6 / 8.0);
    }
    FilterProblem<Integer> filters =
        FilterProblem.of(services.build()).withModel(CommunicationModel.INORDER);
    return Stream.of(
        Named.of("auto", budget -> Schedulers.auto().schedule(PROBLEM, budget)),
        Named.of(
            "exact", budget -> Schedulers.exact().schedule(PROBLEM, budget.withWork(5_000_000))),
        Named.of(
            "replicate",
            budget ->
                Replicator.of(GRAPH, Parallelism.none())
                    .replicate(PlacementProblem.of(GRAPH, 4), budget.withWork(5_000_000))),
        Named.of(
            "processors",
            budget ->
                Sizing.standard()
                    .fewestProcessors(
                        PlacementProblem.of(GRAPH, 64), GRAPH.totalCost() / 12, budget)),
        Named.of("filters", budget -> FilterSchedulers.auto().schedule(filters, budget)));
  }

  @ParameterizedTest
  @MethodSource("searches")
  void aDistantCapChangesNothing(Function<Budget, Result<?>> search) {
    Result<?> free = search.apply(Budget.standard());
    Result<?> capped = search.apply(Budget.standard().withTimeCap(Duration.ofDays(1)));
    assertThat(capped.value()).isEqualTo(free.value());
    assertThat(capped.bound()).isEqualTo(free.bound());
    assertThat(capped.stopReason()).isEqualTo(free.stopReason());
  }

  @ParameterizedTest
  @MethodSource("searches")
  void aSpentCapIsTheReasonToStop(Function<Budget, Result<?>> search) {
    Result<?> result = search.apply(Budget.standard().withTimeCap(Duration.ZERO));
    assertThat(result.stopReason())
        .isEqualTo(
            result.status() == Status.OPTIMAL ? StopReason.PROVED_OPTIMAL : StopReason.TIME_LIMIT);
  }
}
