package org.opsched.io;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.ortools.Loader;
import com.google.ortools.modelbuilder.ModelBuilder;
import com.google.ortools.modelbuilder.ModelSolver;
import com.google.ortools.modelbuilder.SolveStatus;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Collection;
import java.util.Collections;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.cli.CliRun;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.ClusterEnumeration;
import org.opsched.solver.RandomClusters;

/** Another solver finds our optimum in what we export. */
class ModelExportTest {
  @Property(seed = "1", tries = 80)
  void scipAgreesWithEnumeration(@ForAll long seed) throws IOException {
    PlacementProblem<Integer> problem = RandomClusters.withAnything(seed, 4);
    StringWriter text = new StringWriter();
    GraphFiles.write(problem, GraphFormat.MPS, text);
    Loader.loadNativeLibraries();
    ModelBuilder model = new ModelBuilder();
    assertThat(model.importFromMpsString(text.toString())).isTrue();
    ModelSolver solver = new ModelSolver("scip");
    SolveStatus status = solver.solve(model);
    Collection<Long> times = ClusterEnumeration.leastTimes(problem).values();
    assertThat(status)
        .as("%s", problem)
        .isEqualTo(times.isEmpty() ? SolveStatus.INFEASIBLE : SolveStatus.OPTIMAL);
    if (!times.isEmpty() && Collections.min(times) < 100_000) {
      assertThat(Math.round(solver.getObjectiveValue()))
          .as("%s", problem)
          .isEqualTo(Collections.min(times));
    }
  }

  @Test
  void namesStayInComments() {
    String graph =
        "{\"operators\":[{\"id\":\"a\\nEnd\",\"cost\":1.5},{\"id\":\"b\",\"cost\":2}],\"edges\":[{\"from\":\"a\\nEnd\",\"to\":\"b\",\"cost\":1}]}";
    assertThat(CliRun.withInput(graph, "convert", "-", "--to", "lp", "-p", 2).out().lines())
        .containsOnlyOnce("End")
        .contains(
            "\\ operator 0: a\\nEnd",
            " time: 0.1 time_0",
            " load_2: - 1 time_0 + 15 x_0_0 + 20 x_1_0 + 10 cut_0_0_0 <= 0");
    assertThat(CliRun.withInput(graph, "convert", "-", "--to", "mps").err()).contains("add -p N");
  }
}
