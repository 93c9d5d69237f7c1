package org.opsched.solver;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.Progress;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.exact.ConfigurationSolver;
import org.opsched.solver.portfolio.Models;
import org.opsched.solver.search.Search;
import org.opsched.solver.translate.Translation;
import org.opsched.testkit.GraphFamily;
import org.opsched.testkit.SchedulerContract;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

class SchedulersTest {
  static Stream<Scheduler> general() {
    return Stream.of(Schedulers.auto(), Schedulers.fast(), Schedulers.exact(), Schedulers.cpSat());
  }

  static Stream<Scheduler> plainJava() {
    return Stream.of(Schedulers.auto(), Schedulers.fast(), Schedulers.exact());
  }

  @Test
  void autoAndExactProveEveryCaseAndFastStaysTrue() {
    for (Cases.Case each : Cases.all()) {
      for (Scheduler scheduler : List.of(Schedulers.auto(), Schedulers.exact())) {
        Schedule<String> schedule = scheduler.schedule(each.problem());
        assertThat(List.of(schedule.responseTime(), schedule.lowerBound()))
            .as(each.name())
            .containsOnly(each.optimum());
        assertThat(schedule.stopReason()).isEqualTo(StopReason.PROVED_OPTIMAL);
      }
      Schedule<String> quick = Schedulers.fast().schedule(each.problem());
      assertThat(each.optimum())
          .as(each.name())
          .isBetween(quick.lowerBound(), quick.responseTime());
    }
  }

  @Property(seed = "1", tries = 120)
  void cpSatBracketsTheOptimumAndProvesItWhereCostsAreSmall(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 8);
    Schedule<Integer> schedule = Schedulers.cpSat().schedule(problem);
    assertThat(BruteForce.optimum(problem))
        .isBetween(schedule.lowerBound(), schedule.responseTime());
    assertThat(schedule.status() == Status.OPTIMAL || problem.graph().totalCost() > 1L << 32)
        .isTrue();
  }

  @ParameterizedTest
  @MethodSource("general")
  void keepsTheContract(Scheduler scheduler) {
    SchedulerContract.standard()
        .withTrials(60)
        .withRatio(scheduler.name().equals("fast") ? 1.5 : 1)
        .check(scheduler);
  }

  @ParameterizedTest
  @MethodSource("general")
  void answersDegenerateGraphs(Scheduler scheduler) {
    assertThat(scheduler.schedule(OperatorGraph.builder().build(), 3).responseTime()).isZero();
    OperatorGraph<String> free =
        OperatorGraph.<String>builder().operator("a", 0).operator("b", 0).edge("a", "b", 7).build();
    assertThat(scheduler.schedule(free, 2).responseTime()).isZero();
    OperatorGraph<String> graph =
        OperatorGraph.<String>builder()
            .operator("a", 1L << 61)
            .operator("b", 1L << 61)
            .operator("c", 0)
            .edge("a", "b", 2)
            .edge("b", "a", 3)
            .edge("a", "a", 99)
            .build();
    assertThat(scheduler.schedule(graph, 1).responseTime()).isEqualTo(1L << 62);
    Schedule<String> spread = scheduler.schedule(graph, Integer.MAX_VALUE);
    assertThat(spread.responseTime()).isEqualTo(spread.lowerBound()).isEqualTo((1L << 61) + 5);
  }

  @Test
  void leavesProcessorsIdleWhenThatPays() {
    OperatorGraph.Builder<Integer> clique = OperatorGraph.builder();
    for (int v = 0; v < 30; v++) {
      clique.operator(v, 1);
      for (int u = 0; u < v; u++) {
        clique.edge(u, v, 2);
      }
    }
    assertThat(Schedulers.fast().schedule(clique.build(), 8).loads()).hasSize(1);
    assertThat(Schedulers.auto().schedule(clique.build(), 8).lowerBound()).isEqualTo(30);
  }

  @ParameterizedTest
  @ValueSource(strings = {"PATH", "STAR"})
  void handlesDeepAndWideGraphsOnASmallStack(GraphFamily family) throws Exception {
    OperatorGraph<Integer> graph = family.generate(200_000, 0.3, 1);
    FutureTask<List<Schedule<Integer>>> task =
        new FutureTask<>(
            () ->
                List.of(
                    Schedulers.fast().schedule(graph, 16),
                    Schedulers.auto().schedule(graph, 16, Budget.ofWork(250_000_000)),
                    Schedulers.fast().schedule(graph, Integer.MAX_VALUE)));
    new Thread(null, task, "small-stack", 160_000).start();
    assertThat(task.get()).allSatisfy(schedule -> assertThat(schedule.gap()).isLessThan(0.1));
  }

  @ParameterizedTest
  @CsvSource({"LAYERED, 4000, 32", "PLAN, 4000, 4", "HUBS, 200, 8", "TREE, 100, 12"})
  void threadsDoNotChangeTheAnswer(GraphFamily family, int size, int processors) {
    OperatorGraph<Integer> graph = family.generate(size, 0.5, 2);
    Budget budget = Budget.ofWork(30_000_000).withSeed(5);
    Schedule<Integer> alone = Schedulers.auto().schedule(graph, processors, budget);
    Schedule<Integer> helped = Schedulers.auto().schedule(graph, processors, budget.withThreads(3));
    assertThat(helped.assignment()).isEqualTo(alone.assignment());
    assertThat(helped.lowerBound()).isEqualTo(alone.lowerBound());
    assertThat(alone.responseTime())
        .isLessThan(Schedulers.fast().schedule(graph, processors).responseTime());
  }

  @ParameterizedTest
  @MethodSource("plainJava")
  void oneSchedulerServesManyThreads(Scheduler scheduler) throws Exception {
    OperatorGraph<Integer> graph = GraphFamily.TREEWIDTH_2.generate(80, 0.4, 3);
    List<Callable<Map<Integer, Integer>>> calls = new ArrayList<>();
    IntStream.range(2, 14)
        .forEach(
            p ->
                calls.add(
                    () -> scheduler.schedule(graph, p, Budget.ofWork(1_000_000)).assignment()));
    ExecutorService pool = Executors.newFixedThreadPool(6);
    List<Future<Map<Integer, Integer>>> shared = pool.invokeAll(calls);
    pool.shutdown();
    for (int call = 0; call < calls.size(); call++) {
      assertThat(shared.get(call).get()).isEqualTo(calls.get(call).call());
    }
  }

  @Test
  void reportsProgressAndWhyItStopped() {
    OperatorGraph<Integer> graph = GraphFamily.LAYERED.generate(300, 0.5, 4);
    List<Progress> seen = new ArrayList<>();
    Schedule<Integer> schedule =
        Schedulers.auto().schedule(graph, 12, Budget.standard().withListener(seen::add));
    assertThat(schedule.stopReason()).isEqualTo(StopReason.WORK_LIMIT);
    assertThat(seen.stream().map(progress -> -progress.value().longValue()).toList())
        .isSorted()
        .endsWith(-schedule.responseTime());
    assertThat(seen.stream().map(progress -> progress.lowerBound().longValue()).toList())
        .isSorted()
        .endsWith(schedule.lowerBound());
    assertThat(Schedulers.auto().schedule(graph, 12, Budget.ofTime(Duration.ZERO)).stopReason())
        .isEqualTo(StopReason.TIME_LIMIT);
    Schedule<Integer> rough =
        Schedulers.auto().schedule(graph, 12, Budget.standard().withTargetGap(0.5));
    assertThat(rough.stopReason()).isEqualTo(StopReason.GAP_REACHED);
    assertThat(rough.gap()).isLessThanOrEqualTo(0.5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anInterruptEndsASearchThatHasNoOtherLimit(int threads) {
    Budget endless =
        Budget.ofWork(Long.MAX_VALUE)
            .withThreads(threads)
            .withListener(
                progress -> {
                  if (progress.work() > 1_000_000) {
                    Thread.currentThread().interrupt();
                  }
                });
    Schedule<Integer> schedule =
        Schedulers.auto().schedule(GraphFamily.LAYERED.generate(500, 0.5, 5), 16, endless);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(schedule.stopReason()).isEqualTo(StopReason.INTERRUPTED);
  }

  @Test
  void moreWorkBuysAStrongerBoundOnACyclicGraph() {
    OperatorGraph<Integer> graph = GraphFamily.LAYERED.generate(300, 0.5, 6);
    assertThat(Schedulers.auto().schedule(graph, 8, Budget.ofWork(200_000_000)).lowerBound())
        .isGreaterThan(Schedulers.auto().schedule(graph, 8).lowerBound());
  }

  @Property(seed = "2", tries = 12)
  void theTwoExactMethodsAgreeBeyondBruteForce(@ForAll long seed, @ForAll GraphFamily family) {
    Instance instance =
        new Translation<>(PlacementProblem.of(family.generate(17, 0.3, seed), 5)).instance();
    Incumbent byVertex =
        new Incumbent(
            instance,
            Search.construct(
                Models.of(instance), instance, 0, 1000, new Rng(seed), Meter.unlimited()),
            0,
            Meter.unlimited());
    Incumbent bySet = new Incumbent(instance, byVertex.best(), 0, Meter.unlimited());
    Models.of(instance)
        .enumerator(instance, Instance.INFEASIBLE, Long.MAX_VALUE)
        .advance(byVertex, Meter.unlimited());
    new ConfigurationSolver(bySet.instance.relaxation()).advance(bySet, Meter.unlimited());
    assertThat(List.of(byVertex.bound(), bySet.bound(), bySet.value()))
        .containsOnly(byVertex.value());
  }

  @Test
  void evaluatesAGivenAssignmentAgainstAProvenBound() {
    OperatorGraph<String> graph =
        OperatorGraph.<String>builder()
            .operator("scan", 40)
            .operator("join", 25)
            .edge("scan", "join", 6)
            .build();
    Schedule<String> given =
        Schedulers.evaluate(
            PlacementProblem.of(graph, 2), Map.of("scan", 1, "join", 1), Budget.standard());
    assertThat(List.of(given.responseTime(), given.lowerBound())).containsExactly(65L, 46L);
  }
}
