package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.solver.portfolio.Models;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

/** Phases and processors chosen together, against enumeration and against a simulation. */
class OneRunTest {
  private static void check(long seed, ObjLongConsumer<PlacementProblem<Integer>> check) {
    PlacementProblem<Integer> problem = RandomClusters.oneRun(seed, 5);
    if (problem != null) {
      long optimum = ClusterEnumeration.optimum(problem);
      try {
        check.accept(problem, optimum);
      } catch (NoSolutionException e) {
        assertThat(optimum).isEqualTo(BruteForce.INFEASIBLE);
      }
    }
  }

  @Property(seed = "1", tries = 300)
  void exactProvesTheOptimumAndFastBracketsIt(@ForAll long seed) {
    check(
        seed,
        (problem, optimum) -> {
          Schedule<Integer> exact = Schedulers.exact().schedule(problem);
          assertThat(exact.responseTime()).isEqualTo(exact.lowerBound()).isEqualTo(optimum);
          Schedule<Integer> fast = Schedulers.fast().schedule(problem);
          assertThat(optimum).isBetween(fast.lowerBound(), fast.responseTime());
          assertThat(Schedulers.refine(fast, Budget.standard()).responseTime())
              .isBetween(optimum, fast.responseTime());
          assertThat(Decision.decide(problem, optimum).status()).isEqualTo(Status.FEASIBLE);
          if (optimum > 0) {
            assertThat(Decision.decide(problem, optimum - 1).status()).isEqualTo(Status.INFEASIBLE);
          }
        });
  }

  /** From a poor start and with no help from the other solvers, no false rule can hide. */
  @Property(seed = "2", tries = 300)
  void theEnumerationAloneProvesTheOptimum(@ForAll long seed) {
    check(
        seed,
        (problem, optimum) -> {
          Instance instance =
              new Translation<>(problem, stream -> PhasedInstance.ifAsked(problem, stream))
                  .instance();
          Incumbent incumbent =
              new Incumbent(
                  instance,
                  instance.evaluate(GreedyPacking.pack(instance, new int[instance.size()])),
                  0,
                  Meter.unlimited());
          Enumerator search =
              Models.of(instance).enumerator(instance, Instance.INFEASIBLE, Long.MAX_VALUE);
          while (!incumbent.isSettled()) {
            search.advance(incumbent, Meter.unlimited().slice(1500));
          }
          assertThat(incumbent.value()).isEqualTo(incumbent.bound()).isEqualTo(optimum);
        });
  }

  @Property(seed = "3", tries = 60)
  void aSimulationTakesTheStatedTimeAndTheFillingOfThePipelines(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = random.nextInt(2, 14);
    OperatorGraph.Builder<Integer> plan = OperatorGraph.builder();
    IntStream.range(0, size).forEach(v -> plan.operator(v, random.nextLong(1, 100)));
    for (int v = 0; v + 1 < size; v++) {
      plan.flow(
          new Flow<>(
              v,
              List.of(random.nextInt(v + 1, size)),
              random.nextLong(20),
              random.nextInt(3) == 0));
    }
    Schedule<Integer> schedule =
        Schedulers.fast()
            .schedule(PlacementProblem.of(plan.build(), random.nextInt(2, 5)).asOneRun());
    int batches = 1000;
    double stated = (double) schedule.responseTime();
    assertThat(BatchSimulation.run(schedule, batches))
        .isBetween(stated * (1 - 1e-9), stated * (1 + 3.0 * size / batches));
  }

  @Property(seed = "4", tries = 25)
  void reschedulingAResultNeverMakesItWorseAndAutoIsNoWorseThanFast(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    OperatorGraph.Builder<Integer> plan = OperatorGraph.builder();
    IntStream.range(0, 40).forEach(v -> plan.operator(v, random.nextLong(1, 100)));
    for (int v = 1; v < 40; v++) {
      plan.flow(
          new Flow<>(v, List.of(random.nextInt(v)), random.nextLong(30), random.nextBoolean()));
    }
    PlacementProblem<Integer> problem = PlacementProblem.of(plan.build(), 4).asOneRun();
    Schedule<Integer> first = Schedulers.auto().schedule(problem);
    assertThat(first.responseTime())
        .isLessThanOrEqualTo(Schedulers.fast().schedule(problem).responseTime());
    Schedule<Integer> again =
        Schedulers.fast()
            .schedule(
                problem.withConstraints(Constraints.<Integer>builder().previous(first).build()));
    assertThat(again.responseTime()).isLessThanOrEqualTo(first.responseTime());
    assertThat(again.moves().isEmpty() || again.responseTime() < first.responseTime()).isTrue();
  }

  @Test
  void aGraphWithoutPhasesNamesTheEdge() {
    OperatorGraph<String> graph =
        OperatorGraph.<String>builder()
            .operator("cte", 1)
            .operator("sort", 1)
            .operator("join", 1)
            .edge("cte", "sort", 1)
            .blockingEdge("sort", "join", 1)
            .edge("cte", "join", 1)
            .build();
    assertThatThrownBy(() -> PlacementProblem.of(graph, 2).asOneRun())
        .hasMessageContaining("'sort' -> 'join'");
  }
}
