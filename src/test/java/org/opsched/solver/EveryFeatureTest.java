package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;

/** Order, phases, clusters, constraints and a previous assignment together, against enumeration. */
class EveryFeatureTest {
  @Property(seed = "1", tries = 250)
  void everySolverAgreesWithEnumeration(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomClusters.withAnything(seed, 5);
    Map<List<Integer>, Long> times = ClusterEnumeration.leastTimes(problem);
    List<Scheduler> schedulers =
        new ArrayList<>(List.of(Schedulers.fast(), Schedulers.auto(), Schedulers.exact()));
    if (!problem.isOneRun() && seed % 4 == 0) {
      schedulers.add(Schedulers.cpSat());
    }
    for (Scheduler scheduler : schedulers) {
      try {
        Schedule<Integer> found = scheduler.schedule(problem);
        check(found, times);
        for (int threads = 2; threads <= 3 && !scheduler.name().equals("cp-sat"); threads++) {
          Schedule<Integer> again =
              scheduler.schedule(problem, Budget.standard().withThreads(threads));
          assertThat(again.assignment()).isEqualTo(found.assignment());
          assertThat(again).hasToString(found.toString());
        }
      } catch (NoSolutionException e) {
        assertThat(times).as("%s found nothing", scheduler.name()).isEmpty();
      }
    }
  }

  private static void check(Schedule<Integer> found, Map<List<Integer>, Long> times) {
    PlacementProblem<Integer> problem = found.problem();
    long optimum = Collections.min(times.values());
    int size = problem.graph().operatorCount();
    int[] on = IntStream.range(0, size).map(found::processorAt).toArray();
    int[] phases = IntStream.range(0, size).map(found::phaseAt).toArray();
    assertThat(ClusterEnumeration.isValid(problem, on)).isTrue();
    assertThat(ClusterEnumeration.responseTime(problem, on, phases))
        .isEqualTo(found.responseTime());
    assertThat(optimum).as(found.solver()).isBetween(found.lowerBound(), found.responseTime());
    Map<Integer, Integer> previous = problem.constraints().previous();
    if (previous.size() == size && problem.violations(previous).isEmpty()) {
      assertThat(found.responseTime())
          .isLessThanOrEqualTo(Schedule.of(problem, previous).responseTime());
    }
    if (List.of("auto", "exact").contains(found.solver())) {
      assertThat(found.responseTime()).isEqualTo(found.lowerBound());
      long fewest =
          times.keySet().stream()
              .filter(each -> times.get(each) == optimum)
              .mapToLong(
                  each ->
                      previous.keySet().stream()
                          .filter(v -> !previous.get(v).equals(each.get(v)))
                          .count())
              .min()
              .orElseThrow();
      assertThat(found.moves()).as(found.solver()).hasSize((int) fewest);
    }
  }
}
