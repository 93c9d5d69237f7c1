package org.opsched.solver.classic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.solver.BruteForce;
import org.opsched.solver.Cases;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.Schedulers;

class BaselinesTest {
  private static void checkRatios(PlacementProblem<?> problem, long optimum) {
    Map.of(Schedulers.localCuts(), 3.56, Schedulers.boundedCuts(), 2.87)
        .forEach(
            (scheduler, ratio) -> {
              Schedule<?> schedule = scheduler.schedule(problem);
              assertThat(schedule.lowerBound()).isLessThanOrEqualTo(optimum);
              assertThat((double) schedule.responseTime())
                  .isLessThanOrEqualTo(ratio * (double) optimum);
            });
  }

  @Property(tries = 1000, seed = "1")
  void randomForestsKeepThePublishedRatios(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.forest(seed, 10);
    checkRatios(problem, BruteForce.optimum(problem));
  }

  /** With a processor for each operator and no worthless edge, the optimum is the largest load. */
  @Property(tries = 500, seed = "2")
  void largeTreesOnManyProcessorsKeepThePublishedRatios(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = random.nextInt(2, 200);
    int reach = 1 << random.nextInt(8);
    int[] parent = new int[size];
    long[] edge = new long[size];
    long[] around = new long[size];
    long[] strongest = new long[size];
    for (int v = 1; v < size; v++) {
      parent[v] = seed % 3 == 0 ? (v - 1) / reach : random.nextInt(Math.max(0, v - reach), v);
      edge[v] = (long) Math.pow(1000, random.nextDouble());
      for (int end : new int[] {v, parent[v]}) {
        around[end] += edge[v];
        strongest[end] = Math.max(strongest[end], edge[v]);
      }
    }
    OperatorGraph.Builder<Integer> tree = OperatorGraph.builder();
    long optimum = 0;
    for (int v = 0; v < size; v++) {
      long cost = Math.max(0, 2 * strongest[v] - around[v]) + random.nextLong(1, 2 + 4 * edge[v]);
      tree.operator(v, cost).edge(parent[v], v, edge[v]);
      optimum = Math.max(optimum, cost + around[v]);
    }
    checkRatios(PlacementProblem.of(tree.build(), size), optimum);
  }

  private static OperatorGraph<String> pair(long childCost) {
    return OperatorGraph.<String>builder()
        .operator("mother", 1000)
        .operator("child", childCost)
        .edge("child", "mother", 100)
        .build();
  }

  @Test
  void localCutsCutsJustPastItsThreshold() {
    assertThat(Schedulers.localCuts().schedule(pair(356), 2).responseTime()).isEqualTo(1356);
    assertThat(Schedulers.localCuts().schedule(pair(357), 2).responseTime()).isEqualTo(1100);
  }

  @Test
  void boundedCutsCutsAtItsThresholdOrWhenTheMotherWouldGrowTooLarge() {
    assertThat(Schedulers.boundedCuts().schedule(pair(556), 2).responseTime()).isEqualTo(1556);
    assertThat(Schedulers.boundedCuts().schedule(pair(557), 2).responseTime()).isEqualTo(1100);
    OperatorGraph.Builder<Integer> star = OperatorGraph.<Integer>builder().operator(0, 1);
    IntStream.rangeClosed(1, 10).forEach(leaf -> star.operator(leaf, 5).edge(0, leaf, 1));
    assertThat(Schedulers.boundedCuts().schedule(star.build(), 11).responseTime()).isEqualTo(11);
  }

  @Property(tries = 300, seed = "3")
  void lptIsWithinFourThirdsWithoutEdges(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    OperatorGraph.Builder<Integer> jobs = OperatorGraph.builder();
    IntStream.range(0, random.nextInt(10)).forEach(job -> jobs.operator(job, random.nextInt(30)));
    PlacementProblem<Integer> problem = PlacementProblem.of(jobs.build(), random.nextInt(1, 5));
    assertThat(3 * Schedulers.lpt().schedule(problem).responseTime())
        .isLessThanOrEqualTo(4 * BruteForce.optimum(problem));
  }

  @Test
  void cyclesAndConstraintsAreRefusedByName() {
    PlacementProblem<String> triangle = Cases.named("counter-four-heavy-triangle").problem();
    PlacementProblem<String> pinned =
        PlacementProblem.of(pair(1), 2)
            .withConstraints(Constraints.<String>builder().pin("child", 0).build());
    for (Scheduler scheduler : List.of(Schedulers.localCuts(), Schedulers.boundedCuts())) {
      assertThatThrownBy(() -> scheduler.schedule(triangle))
          .hasMessageContainingAll(scheduler.name(), "cycle");
      assertThatThrownBy(() -> scheduler.schedule(pinned))
          .hasMessageContainingAll(scheduler.name(), "pin");
    }
    assertThatThrownBy(() -> Schedulers.lpt().schedule(pinned))
        .hasMessageContainingAll("lpt", "pin");
  }
}
