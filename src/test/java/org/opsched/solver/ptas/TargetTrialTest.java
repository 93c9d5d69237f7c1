package org.opsched.solver.ptas;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFiles;
import org.opsched.run.Budget;
import org.opsched.run.Status;
import org.opsched.solver.BruteForce;
import org.opsched.solver.Schedulers;
import org.opsched.testkit.GraphFamily;
import org.opsched.testkit.jqwik.Problems;

class TargetTrialTest {
  @Provide
  Arbitrary<PlacementProblem<Integer>> narrow() {
    return Problems.on(Arbitraries.oneOf(Problems.trees(7), Problems.boundedTreewidth(7, 2)), 3)
        .filter(
            problem ->
                problem.processors() > 1
                    && problem.graph().operatorCount() > 1
                    && problem.graph().totalCost() > 0);
  }

  @Property(seed = "1", tries = 120)
  void everyChoiceOfSwitchesKeepsTheGuarantee(
      @ForAll("narrow") PlacementProblem<Integer> problem,
      @ForAll boolean pruning,
      @ForAll boolean trimming,
      @ForAll boolean shortcuts) {
    SchemeOptions options =
        SchemeOptions.ofEpsilon(0.5)
            .withPruning(pruning)
            .withTrimming(trimming)
            .withShortcuts(shortcuts);
    long optimum = BruteForce.optimum(problem);
    Schedule<Integer> found = Schedulers.treewidthScheme(options).schedule(problem);
    assertThat(optimum).isBetween(found.lowerBound(), found.responseTime());
    assertThat(found.responseTime()).isLessThanOrEqualTo(found.lowerBound() * 3 / 2);
    assertThat(
            TargetTrial.ofBoundedTreewidth(
                    problem, optimum, options, Budget.standard(), table -> {})
                .schedule()
                .orElseThrow()
                .responseTime())
        .isLessThanOrEqualTo(optimum * 3 / 2);
    if (optimum > 2) {
      assertThat(
              TargetTrial.ofBoundedTreewidth(
                      problem, (optimum - 1) * 2 / 3, options, Budget.standard(), table -> {})
                  .status())
          .isEqualTo(Status.INFEASIBLE);
    }
  }

  @Test
  void showsEachTableAndTheProgramme() {
    PlacementProblem<String> path =
        PlacementProblem.of(
            OperatorGraph.<String>builder()
                .operator("a", 10)
                .operator("b", 9)
                .edge("a", "b", 1)
                .build(),
            2);
    List<NodeTable<String>> tables = new ArrayList<>();
    TargetTrial<String> trial =
        TargetTrial.ofTree(
            path,
            11,
            SchemeOptions.ofEpsilon(0.1).withPruning(false),
            Budget.standard(),
            tables::add);
    assertThat(tables)
        .extracting(table -> table.kind().name())
        .containsExactly("VERTEX", "VERTEX", "EDGE", "JOIN", "ROOT");
    assertThat(tables.get(2).rows()).extracting(NodeTable.Entry::cut).containsExactly(0L, 1L);
    assertThat(trial.schedule().orElseThrow().responseTime()).isEqualTo(11);
    assertThat(trial.ilps()).singleElement().asString().contains("class0: 1 x0 >= 2");
  }

  @Test
  void trimmingChangesNothingElse() throws IOException {
    PlacementProblem<String> path =
        GraphFiles.read(Path.of("src/test/resources/faults/placement/trimming-path.json"))
            .toProblem(4);
    SchemeOptions options = SchemeOptions.ofEpsilon(0.1).withShortcuts(false);
    Map<String, Long> with = Schedulers.treeScheme(options).schedule(path).statistics();
    Map<String, Long> without =
        Schedulers.treeScheme(options.withTrimming(false)).schedule(path).statistics();
    assertThat(with)
        .containsEntry("sizeClasses", without.get("sizeClasses"))
        .containsEntry("foundByTable", 1L);
    assertThat(with.get("rows")).isLessThanOrEqualTo(without.get("rows"));
    assertThat(Schedulers.treeScheme(0.5).schedule(path).statistics())
        .containsEntry("foundByTable", 0L);
  }

  @Test
  void theSearchTakesOverFromASolverThatGivesUp() {
    SchemeOptions options =
        SchemeOptions.ofEpsilon(0.1)
            .withShortcuts(false)
            .withIlpSolver((ilp, budget) -> IlpSolver.Answer.unknown());
    assertThat(
            Schedulers.treeScheme(options).schedule(GraphFamily.TREE.generate(16, 0.3, 1), 4).gap())
        .isLessThanOrEqualTo(0.1);
  }
}
