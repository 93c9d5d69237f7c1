package org.opsched.solver.search;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Schedule;
import org.opsched.run.Budget;
import org.opsched.solver.Schedulers;
import org.opsched.testkit.GraphFamily;

class HeavyEdgesTest {
  @ParameterizedTest
  @EnumSource(
      value = GraphFamily.class,
      names = {"PLAN", "LAYERED"})
  void aHugeGraphGetsOneGoodScheduleOnAnyThreads(GraphFamily family) {
    OperatorGraph<Integer> graph = family.generate(140_000, 0.5, 4);
    Schedule<Integer> alone = Schedulers.fast().schedule(graph, 16);
    Schedule<Integer> shared =
        Schedulers.fast().schedule(graph, 16, Budget.standard().withThreads(2));
    assertThat(shared.assignment().equals(alone.assignment())).isTrue();
    assertThat(alone.gap()).isLessThan(0.05);
  }
}
