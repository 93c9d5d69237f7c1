package org.opsched.solver.ptas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.opsched.InvalidInputException;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.StopReason;
import org.opsched.solver.BruteForce;
import org.opsched.solver.Cases;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.Schedulers;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.treewidth.TreeDecomposition;

class ApproximationSchemeTest {
  private static final double[] EPSILONS = {0.01, 0.02, 0.05, 0.1, 0.25, 1.0 / 3, 0.5, 1};

  /** Tries every multiset of configurations, independently of OR-Tools. */
  private static final IlpSolver ENUMERATION =
      (ilp, budget) -> {
        int[] uses = new int[ilp.configurations()];
        int[] demand = IntStream.range(0, ilp.sizeClasses()).map(ilp::demand).toArray();
        return covers(ilp, demand, ilp.processors(), uses)
            ? IlpSolver.Answer.solved(uses)
            : IlpSolver.Answer.infeasible();
      };

  private static boolean covers(ConfigurationIlp ilp, int[] demand, int bins, int[] uses) {
    int open = IntStream.range(0, demand.length).filter(k -> demand[k] > 0).findFirst().orElse(-1);
    for (int j = 0; open >= 0 && bins > 0 && j < uses.length; j++) {
      if (ilp.pieces(j, open) > 0) {
        int[] left = demand.clone();
        for (int k = 0; k < left.length; k++) {
          left[k] -= ilp.pieces(j, k);
        }
        uses[j]++;
        if (covers(ilp, left, bins - 1, uses)) {
          return true;
        }
        uses[j]--;
      }
    }
    return open < 0;
  }

  private static SchemeOptions pure(double epsilon) {
    return SchemeOptions.ofEpsilon(epsilon).withShortcuts(false);
  }

  private static boolean isForest(PlacementProblem<?> problem) {
    return Forest.heaviest(CompactGraph.of(problem.graph())).isWholeGraph;
  }

  private static void assertGuarantee(Schedule<?> schedule, long optimum, double epsilon) {
    assertThat(optimum).isBetween(schedule.lowerBound(), schedule.responseTime());
    assertThat(BigDecimal.valueOf(schedule.responseTime()))
        .isLessThanOrEqualTo(
            BigDecimal.valueOf(epsilon)
                .add(BigDecimal.ONE)
                .multiply(BigDecimal.valueOf(schedule.lowerBound())));
    assertThat(schedule.statistics()).containsEntry("guaranteeReached", 1L);
    assertThat(schedule.stopReason()).isIn(StopReason.GAP_REACHED, StopReason.PROVED_OPTIMAL);
  }

  /** Checks each scheme that accepts the problem. LPT is a start too poor to hide the scheme. */
  private static void check(PlacementProblem<?> problem, long optimum, SchemeOptions options) {
    if (isForest(problem)) {
      assertGuarantee(
          ApproximationScheme.forTrees(options, Schedulers.lpt()).schedule(problem),
          optimum,
          options.epsilon());
    }
    assertGuarantee(
        ApproximationScheme.forBoundedTreewidth(options, Schedulers.lpt()).schedule(problem),
        optimum,
        options.epsilon());
  }

  @Test
  void everyCaseMeetsTheGuaranteeAndUpToWidthSixWithoutShortcuts() {
    List<Cases.Case> cases = Cases.all();
    assertThat(cases).hasSizeGreaterThan(400);
    for (int index = 0; index < cases.size(); index++) {
      Cases.Case each = cases.get(index);
      double epsilon = EPSILONS[index % EPSILONS.length];
      if (TreeDecomposition.exact(each.problem().graph()).width() <= 6) {
        check(each.problem(), each.optimum(), pure(epsilon));
      } else {
        assertGuarantee(
            Schedulers.treewidthScheme(epsilon).schedule(each.problem()), each.optimum(), epsilon);
      }
    }
  }

  static Stream<Cases.Case> counterexamples() {
    return Cases.all().stream().filter(each -> each.name().startsWith("counter-"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("counterexamples")
  void counterexample(Cases.Case each) {
    for (double epsilon : new double[] {0.01, 1.0 / 11, 0.2, 0.25, 1.0 / 3, 0.5}) {
      check(each.problem(), each.optimum(), pure(epsilon));
    }
  }

  private static SchemeOptions randomOptions(long seed) {
    SplittableRandom random = new SplittableRandom(~seed);
    return SchemeOptions.ofEpsilon(EPSILONS[random.nextInt(EPSILONS.length)])
        .withShortcuts(random.nextInt(3) == 0)
        .withTrimming(random.nextInt(4) > 0)
        .withIlpSolver(ENUMERATION);
  }

  @Property(tries = 1000, seed = "1")
  void forestsMeetTheGuarantee(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.forest(seed, 10);
    check(problem, BruteForce.optimum(problem), randomOptions(seed));
  }

  @Property(tries = 700, seed = "2")
  void graphsMeetTheGuarantee(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 8);
    check(problem, BruteForce.optimum(problem), randomOptions(seed));
  }

  @Property(tries = 200, seed = "3")
  void aGivenDecompositionIsNeverWidened(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 8);
    TreeDecomposition<Integer> given = TreeDecomposition.exact(problem.graph());
    SchemeOptions options = randomOptions(seed).withDecomposition(given);
    Schedule<Integer> schedule = Schedulers.treewidthScheme(options).schedule(problem);
    assertGuarantee(schedule, BruteForce.optimum(problem), options.epsilon());
    assertThat(schedule.statistics().get("width")).isLessThanOrEqualTo(given.width());
  }

  @Property(tries = 400, seed = "4")
  void aShortBudgetLeavesATrueBoundAndSaysSo(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomProblems.graph(seed, 8);
    SchemeOptions options = randomOptions(seed);
    boolean memory = seed % 2 == 0;
    Schedule<Integer> schedule =
        ApproximationScheme.forBoundedTreewidth(
                memory ? options.withMemoryLimit(Math.floorMod(seed, 30_000)) : options,
                Schedulers.lpt())
            .schedule(
                problem, memory ? Budget.standard() : Budget.ofWork(Math.floorMod(seed, 40_000)));
    long optimum = BruteForce.optimum(problem);
    if (Long.valueOf(1).equals(schedule.statistics().get("guaranteeReached"))) {
      assertGuarantee(schedule, optimum, options.epsilon());
    } else {
      assertThat(schedule.lowerBound()).isLessThanOrEqualTo(optimum);
      assertThat(schedule.stopReason())
          .isEqualTo(memory ? StopReason.MEMORY_LIMIT : StopReason.WORK_LIMIT);
    }
  }

  /** Leaves of nearly equal, large costs give many rows that only trimming can merge. */
  private static PlacementProblem<Integer> nearlyEqualLeaves() {
    OperatorGraph.Builder<Integer> star =
        OperatorGraph.<Integer>builder().operator(0, 3_000_000_000L);
    for (int leaf = 1; leaf <= 10; leaf++) {
      star.operator(leaf, 1_000_000_000L + (10L << leaf)).edge(0, leaf, 1_000_000 + (1L << leaf));
    }
    return PlacementProblem.of(star.build(), 3);
  }

  @Test
  void trimmingRemovesRowsAndTheIlpGivesTheSchedule() {
    PlacementProblem<Integer> problem = nearlyEqualLeaves();
    for (Function<SchemeOptions, Scheduler> scheme :
        List.<Function<SchemeOptions, Scheduler>>of(
            Schedulers::treeScheme, Schedulers::treewidthScheme)) {
      Schedule<Integer> trimmed = scheme.apply(pure(0.1)).schedule(problem);
      Schedule<Integer> whole = scheme.apply(pure(0.1).withTrimming(false)).schedule(problem);
      assertGuarantee(trimmed, BruteForce.optimum(problem), 0.1);
      assertGuarantee(whole, BruteForce.optimum(problem), 0.1);
      assertThat(trimmed.statistics().get("rowsTrimmed")).isPositive();
      assertThat(trimmed.statistics().get("ilpCalls")).isPositive();
      assertThat(trimmed.statistics().get("rows")).isLessThan(whole.statistics().get("rows"));
      assertThat(whole.statistics()).containsEntry("rowsTrimmed", 0L).containsEntry("width", 1L);
    }
  }

  @Test
  void extremeEpsilonsWork() {
    PlacementProblem<Integer> problem = nearlyEqualLeaves();
    for (double epsilon : new double[] {1e-300, 1e-7, 1e300}) {
      check(problem, BruteForce.optimum(problem), pure(epsilon));
    }
  }

  @Test
  void aWrongOrHelplessIlpSolverNeverGivesAWrongAnswer() {
    Function<IlpSolver.Answer, Schedule<Integer>> run =
        answer ->
            Schedulers.treeScheme(pure(0.1).withIlpSolver((ilp, budget) -> answer))
                .schedule(nearlyEqualLeaves());
    assertGuarantee(
        run.apply(IlpSolver.Answer.unknown()), BruteForce.optimum(nearlyEqualLeaves()), 0.1);
    assertThatThrownBy(() -> run.apply(IlpSolver.Answer.solved(new int[99])))
        .hasMessageContaining("does not solve");
    assertThatThrownBy(() -> run.apply(IlpSolver.Answer.infeasible()))
        .hasMessageContaining("feasible ILP");
  }

  @Test
  void aLongPathNeedsNoDeepStack() {
    OperatorGraph.Builder<Integer> path = OperatorGraph.<Integer>builder().operator(0, 10);
    for (int v = 1; v < 20_000; v++) {
      path.operator(v, 10).edge(v - 1, v, 1);
    }
    check(PlacementProblem.of(path.build(), 2), 100_001, pure(0.1));
  }

  @Test
  void aWideGraphStopsAtTheMemoryCap() {
    OperatorGraph.Builder<Integer> clique = OperatorGraph.builder();
    for (int v = 0; v < 20; v++) {
      clique.operator(v, 100);
      for (int earlier = 0; earlier < v; earlier++) {
        clique.edge(earlier, v, 1);
      }
    }
    Schedule<Integer> schedule = Schedulers.treewidthScheme(pure(0.1)).schedule(clique.build(), 8);
    assertThat(schedule.stopReason()).isEqualTo(StopReason.MEMORY_LIMIT);
    assertThat(schedule.statistics())
        .containsEntry("width", 19L)
        .containsEntry("guaranteeReached", 0L);
  }

  @Test
  void badInputIsRefusedWithAdvice() {
    PlacementProblem<String> triangle = Cases.named("counter-four-heavy-triangle").problem();
    assertThatThrownBy(() -> Schedulers.treeScheme(0.1).schedule(triangle))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("closes a cycle", "treewidth-ptas");
    assertThatThrownBy(() -> Schedulers.treewidthScheme(0))
        .hasMessageContainingAll("epsilon", "exact");
    assertThatThrownBy(() -> Schedulers.treeScheme(Double.NaN)).hasMessageContaining("epsilon");
    assertThatThrownBy(() -> pure(0.1).withMemoryLimit(-1)).hasMessageContaining("memory limit");
    SchemeOptions noBags = pure(0.1).withDecomposition(TreeDecomposition.of(List.of(), List.of()));
    assertThatThrownBy(() -> Schedulers.treewidthScheme(noBags).schedule(triangle))
        .hasMessageContainingAll("is in no bag", "leave it out");
    assertThatThrownBy(() -> Schedulers.treeScheme(noBags)).hasMessageContaining("treewidth-ptas");
    PlacementProblem<Integer> pinned =
        nearlyEqualLeaves().withConstraints(Constraints.<Integer>builder().pin(0, 0).build());
    assertThatThrownBy(() -> Schedulers.treeScheme(0.1).schedule(pinned))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("tree-ptas", "pin");
  }
}
