package org.opsched.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.numbers.fraction.BigFraction;
import org.junit.jupiter.api.Test;
import org.opsched.Compiled;
import org.opsched.cli.CliRun;
import org.opsched.draw.LineChart;
import org.opsched.filter.FilterSchedulers;
import org.opsched.filter.model.ExecutionGraph;
import org.opsched.filter.model.FilterProblem;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.RandomClusters;
import org.opsched.solver.Schedulers;
import org.opsched.solver.treewidth.TreeDecomposition;
import org.opsched.testkit.jqwik.Problems;

class ResearchKitTest {
  @Test
  void theContractCatchesLpt() {
    SchedulerContract jobs = SchedulerContract.standard().withFamilies(GraphFamily.INDEPENDENT);
    SchedulerContract.Breach breach =
        catchThrowableOfType(
            SchedulerContract.Breach.class, () -> jobs.withRatio(1.10).check(Schedulers.lpt()));
    assertThat(breach.problem().graph().operatorCount()).isBetween(5, 7);
    SchedulerContract.WorstCase worst = jobs.withSizes(6, 2).worstCase(Schedulers.lpt());
    assertThat(List.of(worst.responseTime(), worst.optimum())).containsExactly(7L, 6L);
    assertThat(worst.problem().graph().operators().stream().map(worst.problem().graph()::costOf))
        .containsExactlyInAnyOrder(3L, 3L, 2L, 2L, 2L);
    jobs.withRatio(4.0 / 3).check(Schedulers.lpt());
  }

  @Test
  void filterSchedulersHaveAContract() {
    FilterContract.standard().withTrials(40).withRatio(1).check(FilterSchedulers.auto());
    FilterContract.standard().withTrials(40).check(FilterSchedulers.parallel());
    FilterContract.Breach breach =
        catchThrowableOfType(
            FilterContract.Breach.class,
            () -> FilterContract.standard().withRatio(1.2).check(FilterSchedulers.bestChain()));
    assertThat(breach.problem().application().services()).hasSize(2);
  }

  @Test
  void anExperimentGivesATableAndAProfile() {
    Outcomes outcomes =
        Experiment.of(Schedulers.lpt(), Schedulers.localCuts())
            .withSolver("=<mine>", Schedulers.fast())
            .withFamily(GraphFamily.HUBS, 30, 0.5, 4, 3)
            .run();
    assertThat(outcomes.toCsv().lines())
        .hasSize(10)
        .anyMatch(line -> line.contains(",'=<mine>,"))
        .anyMatch(line -> line.contains("local-cuts,,,,,,"));
    assertThat(outcomes.qualityProfile().lines().get("=<mine>"))
        .contains(new LineChart.Point(1, 1));
    assertThat(outcomes.timeProfile().toSvg()).contains("=&lt;mine&gt;", "<polyline");
  }

  @Provide
  Arbitrary<OperatorGraph<Integer>> narrow() {
    return Problems.boundedTreewidth(12, 2);
  }

  @Property(seed = "1", tries = 100)
  void treewidthIsBounded(@ForAll("narrow") OperatorGraph<Integer> graph) {
    assertThat(TreeDecomposition.exact(graph).width()).isLessThanOrEqualTo(2);
  }

  @Provide
  Arbitrary<List<Object>> everything() {
    return Arbitraries.<Object>oneOf(
            Problems.constrained(Problems.on(Problems.graphs(6), Problems.clusters(3))),
            Problems.constraints(PlacementProblem.of(GraphFamily.PATH.generate(4, 1, 0), 2)),
            Arbitraries.longs().map(seed -> RandomClusters.withAnything(seed, 5)),
            Problems.filterApplications(4)
                .map(
                    all ->
                        FilterProblem.of(ExecutionGraph.of(all, all.precedences()))
                            .withMaxPeriod(BigFraction.of(23, 3))),
            Arbitraries.just(
                OperatorGraph.builder()
                    .operator("a\"\\u\n", 1L << 40)
                    .operator(1, 2)
                    .operator("1", 3)
                    .build()))
        .list()
        .ofSize(40);
  }

  @Property(seed = "2", tries = 1)
  void problemsPrintAsJavaThatBuildsThem(@ForAll("everything") List<Object> values)
      throws Exception {
    Path folder = Files.createTempDirectory(Path.of("target"), "pasted");
    String source =
        values.stream()
            .map(Object::toString)
            .collect(
                Collectors.joining(
                    ",\n",
                    "import java.util.*; import org.opsched.graph.*; import org.opsched.filter.model.*;"
                        + " import org.apache.commons.numbers.fraction.*; public class Pasted { public static Object[] all = {",
                    "}; }"));
    try (URLClassLoader loader = Compiled.of(Map.of("Pasted", source), folder)) {
      Object[] pasted = (Object[]) loader.loadClass("Pasted").getField("all").get(null);
      for (int at = 0; at < pasted.length; at++) {
        if (values.get(at) instanceof PlacementProblem<?> problem
            && pasted[at] instanceof PlacementProblem<?> again) {
          assertThat(
                  List.of(
                      again.graph(),
                      again.cluster(),
                      again.constraints().kinds(),
                      again.isOneRun()))
              .isEqualTo(
                  List.of(
                      problem.graph(),
                      problem.cluster(),
                      problem.constraints().kinds(),
                      problem.isOneRun()));
        }
        assertThat(pasted[at].toString()).hasSameSizeAs(values.get(at).toString());
      }
    }
  }

  @Test
  void theCommandLineGeneratesAndTriesEachEpsilon() {
    String tree = CliRun.of("generate", "tree", "-n", 12, "-p", 3).out();
    assertThat(
            CliRun.withInput(
                    tree,
                    "schedule",
                    "-",
                    "--solver",
                    "lpt,tree-ptas",
                    "--epsilon",
                    "0.5,0.1",
                    "--format",
                    "csv")
                .out()
                .lines())
        .hasSize(4)
        .anyMatch(line -> line.endsWith(",0.5,,"));
    assertThat(
            CliRun.withInput(
                    tree,
                    "tables",
                    "-",
                    "--response-time",
                    900,
                    "--epsilon",
                    1,
                    "--treewidth",
                    "--no-pruning",
                    "--rows",
                    "--ilp")
                .out())
        .contains("FORGET", "closed [", "Subject To", "yes, with a response time of");
    assertThat(CliRun.of("generate", "ring").err()).contains("treewidth-2");
  }
}
