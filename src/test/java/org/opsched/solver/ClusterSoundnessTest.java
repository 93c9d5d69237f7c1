package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.ortools.OrTools;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.cluster.ClusterBounds;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Followers;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.cpsat.CpSatModel;
import org.opsched.solver.portfolio.Models;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.stages.StageSearch;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

/** Each part that knows clusters or ordered stages, alone, against enumeration. */
class ClusterSoundnessTest {
  private interface Check {
    void on(PlacementProblem<Integer> problem, Translation<Integer> translation, long optimum);
  }

  private static void check(long seed, boolean ordered, Check check) {
    PlacementProblem<Integer> problem =
        ordered ? RandomClusters.ordered(seed, 6) : RandomClusters.unordered(seed, 6);
    long optimum = ClusterEnumeration.optimum(problem);
    try {
      check.on(problem, new Translation<>(problem), optimum);
    } catch (NoSolutionException e) {
      assertThat(optimum).isEqualTo(BruteForce.INFEASIBLE);
    }
  }

  private static Incumbent unsolved(Instance instance) {
    return new Incumbent(
        instance,
        instance.evaluate(GreedyPacking.pack(instance, new int[instance.size()])),
        0,
        Meter.unlimited());
  }

  private static long optimumOf(Instance instance) {
    return ClusterEnumeration.tuples(instance.size(), instance.processors()).stream()
        .map(instance::evaluate)
        .filter(solution -> solution.feasible)
        .mapToLong(solution -> solution.responseTime)
        .min()
        .orElse(BruteForce.INFEASIBLE);
  }

  @Property(seed = "1", tries = 120)
  void theEvaluatorFollowsTheDefinition(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomClusters.ordered(seed, 5);
    for (int[] on :
        ClusterEnumeration.tuples(problem.graph().operatorCount(), problem.processors())) {
      Map<Integer, Integer> assignment =
          IntStream.range(0, on.length).boxed().collect(Collectors.toMap(v -> v, v -> on[v]));
      assertThat(problem.violations(assignment).isEmpty())
          .isEqualTo(ClusterEnumeration.isValid(problem, on));
      if (ClusterEnumeration.isValid(problem, on)) {
        assertThat(Schedule.of(problem, assignment).responseTime())
            .isEqualTo(ClusterEnumeration.responseTime(problem, on, new int[on.length]));
      }
    }
  }

  @Property(seed = "2", tries = 280)
  void translationAndContractionKeepTheOptimum(@ForAll long seed, @ForAll boolean ordered) {
    check(
        seed,
        ordered,
        (problem, translation, optimum) -> {
          assertThat(optimumOf(translation.instance())).isEqualTo(optimum);
          assertThat(
                  optimumOf(
                      Followers.contract(
                              ClusterInstance.of(translation.instance()), Meter.unlimited())
                          .coarse))
              .isEqualTo(optimum);
        });
  }

  @Property(seed = "3", tries = 280)
  void noBoundExceedsTheOptimum(@ForAll long seed) {
    check(
        seed,
        false,
        (problem, translation, optimum) -> {
          ClusterInstance instance = ClusterInstance.of(translation.instance());
          long above = optimum == BruteForce.INFEASIBLE ? optimum : 2 * optimum + 5;
          assertThat(optimumOf(instance.relaxation())).isLessThanOrEqualTo(optimum);
          assertThat(instance.quickBound()).isLessThanOrEqualTo(optimum);
          assertThat(ClusterBounds.leastSetLoad(instance, 0, Meter.unlimited()))
              .isLessThanOrEqualTo(optimum);
          assertThat(ClusterBounds.packing(instance, 0, above, Meter.unlimited()))
              .isLessThanOrEqualTo(optimum);
          assertThat(ClusterBounds.totalLoad(instance, 0, above, Meter.unlimited()))
              .isLessThanOrEqualTo(optimum);
        });
  }

  /**
   * With no schedule in hand, a false pruning or symmetry rule cannot hide behind the heuristics.
   */
  @Property(seed = "4", tries = 400)
  void branchAndBoundAloneProvesTheOptimum(@ForAll long seed, @ForAll boolean ordered) {
    check(
        seed,
        ordered,
        (problem, translation, optimum) -> {
          Incumbent incumbent = unsolved(translation.instance());
          Enumerator search =
              Models.of(incumbent.instance)
                  .enumerator(incumbent.instance, Instance.INFEASIBLE, Long.MAX_VALUE);
          while (!incumbent.isSettled()) {
            search.advance(incumbent, Meter.unlimited().slice(1500));
          }
          assertThat(incumbent.value()).isEqualTo(incumbent.bound()).isEqualTo(optimum);
        });
  }

  @Property(seed = "5", tries = 100)
  void theIntegerModelAloneProvesTheOptimum(@ForAll long seed, @ForAll boolean ordered) {
    OrTools.require("this test");
    check(
        seed,
        ordered,
        (problem, translation, optimum) -> {
          Incumbent incumbent = unsolved(translation.instance());
          CpSatModel.solve(incumbent, Meter.unlimited());
          assertThat(optimum).isBetween(incumbent.bound(), incumbent.value());
          // Costs near 2^40 are rounded down for CP-SAT.
          assertThat(incumbent.value() - incumbent.bound())
              .isLessThanOrEqualTo(optimum / 1_000_000);
        });
  }

  @Property(seed = "6", tries = 320)
  void theSearchOverIdealsAloneIsSoundAndExactAtOnePrice(@ForAll long seed) {
    check(
        seed,
        true,
        (problem, translation, optimum) -> {
          Incumbent incumbent = unsolved(translation.instance());
          StageSearch.run(incumbent, Meter.unlimited());
          assertThat(optimum).isBetween(incumbent.bound(), incumbent.value());
          if (problem.cluster().distances().size() == 1
              && problem.constraints().previous().isEmpty()) {
            assertThat(incumbent.bound()).isEqualTo(incumbent.value());
          }
        });
  }

  @Property(seed = "7", tries = 160)
  void autoProvesTheOptimumAndFastBracketsIt(@ForAll long seed, @ForAll boolean ordered) {
    check(
        seed,
        ordered,
        (problem, translation, optimum) -> {
          Schedule<Integer> auto = Schedulers.auto().schedule(problem);
          assertThat(auto.responseTime()).isEqualTo(auto.lowerBound()).isEqualTo(optimum);
          Schedule<Integer> fast = Schedulers.fast().schedule(problem);
          assertThat(optimum).isBetween(fast.lowerBound(), fast.responseTime());
        });
  }

  @Property(seed = "8", tries = 60)
  void theFewestMachinesAreFoundAmongAllChoices(@ForAll long seed) {
    check(
        seed,
        false,
        (problem, translation, optimum) -> {
          long target = optimum == BruteForce.INFEASIBLE ? 1 : optimum + optimum / 3;
          ProcessorCount<Integer> count =
              Sizing.standard().fewestProcessors(problem, target, Budget.standard());
          long fewest =
              ClusterEnumeration.tuples(problem.graph().operatorCount(), problem.processors())
                  .stream()
                  .filter(
                      on ->
                          ClusterEnumeration.isValid(problem, on)
                              && ClusterEnumeration.responseTime(problem, on, new int[on.length])
                                  <= target)
                  .mapToLong(
                      on ->
                          problem.cluster().isStandard()
                              ? Arrays.stream(on).max().orElseThrow() + 1
                              : Arrays.stream(on).distinct().count())
                  .min()
                  .orElseThrow();
          assertThat(count.processors()).isEqualTo(count.lowerBound()).isEqualTo((int) fewest);
          int[] on =
              problem.graph().operators().stream()
                  .mapToInt(v -> count.machines().get(count.schedule().processorOf(v)))
                  .toArray();
          assertThat(Schedule.ofIndices(problem, on).responseTime()).isLessThanOrEqualTo(target);
        });
  }
}
