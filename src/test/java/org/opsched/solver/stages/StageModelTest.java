package org.opsched.solver.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.Budget;
import org.opsched.run.Status;
import org.opsched.solver.Schedulers;

class StageModelTest {
  /** Nine chains of three have 4^9 closed sets, and to list them takes over 15 million steps. */
  @Property(seed = "1", tries = 5)
  void aLongBudgetDoesNotPutOffTheQuickMethods(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v = 0; v < 27; v++) {
      graph.operator(v, random.nextInt(10, 100));
      if (v % 3 > 0) {
        graph.edge(v - 1, v, 0);
      }
    }
    PlacementProblem<Integer> line =
        PlacementProblem.of(graph.build(), 6)
            .withConstraints(Constraints.<Integer>builder().ordered(true).build());
    AtomicLong workAtLastGain = new AtomicLong();

    Schedule<Integer> schedule =
        Schedulers.exact()
            .schedule(
                line, Budget.standard().withListener(gain -> workAtLastGain.set(gain.work())));

    assertThat(schedule.status()).isEqualTo(Status.OPTIMAL);
    assertThat(workAtLastGain).hasValueBetween(1, 2_000_000);
  }
}
