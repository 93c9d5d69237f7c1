package org.opsched.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.opsched.graph.OperatorGraph.Edge;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.io.ReadOptions;
import org.opsched.run.Budget;
import org.opsched.run.Status;
import org.opsched.solver.ProcessorCount;
import org.opsched.solver.Sizing;
import org.opsched.solver.replication.Replication;
import org.opsched.solver.replication.Replicator;

/** No part of a graph, a problem or a question is dropped without a word. */
class WholeMeaningTest {
  private static OperatorGraph.Builder<String> pair() {
    return OperatorGraph.<String>builder().operator("a", 5).operator("b", 5);
  }

  @Test
  void directionIsPartOfAGraph() {
    assertThat(pair().edge("a", "b", 2).build())
        .isNotEqualTo(pair().edge("a", "b", 1).edge("b", "a", 1).build())
        .isEqualTo(pair().edge("a", "b", 1).edge("a", "b", 1).build());
  }

  @Test
  void oneRunIsWrittenAndRead() throws IOException {
    PlacementProblem<String> run =
        PlacementProblem.of(pair().blockingEdge("a", "b", 1).build(), 2).asOneRun();
    StringWriter json = new StringWriter();
    assertThat(GraphFiles.write(run, GraphFormat.JSON, json)).isEmpty();
    assertThat(
            GraphFiles.read(new StringReader(json.toString()), ReadOptions.standard())
                .toProblem(2)
                .isOneRun())
        .isTrue();
    assertThat(GraphFiles.write(run, GraphFormat.DOT, new StringWriter()))
        .anyMatch(warning -> warning.contains("one run"));
  }

  @Test
  void aSharedOutputCanBeSeen() {
    OperatorGraph<String> graph =
        pair().operator("c", 5).sharedOutput("a", List.of("b", "c"), 3).build();
    assertThat(graph.edges()).containsExactly(new Edge<>("a", "b", 3), new Edge<>("a", "c", 3));
    assertThat(graph.toJGraphT().edgeSet()).hasSize(2);
    assertThat(
            Schedule.of(PlacementProblem.of(graph, 2), Map.of("a", 0, "b", 0, "c", 1)).cutEdges())
        .containsExactly(new Edge<>("a", "c", 3));
  }

  @Test
  void aLimitThatWouldDoNothingIsRefused() {
    assertThatThrownBy(() -> Constraints.builder().maxMoves(1).build())
        .hasMessageContaining("previous");
    assertThatThrownBy(() -> Constraints.builder().slack(0.1).build())
        .hasMessageContaining("previous");
    assertThatThrownBy(() -> Constraints.<String>builder().backward("a").build())
        .hasMessageContaining("ordered");
  }

  @Test
  void aReplicationsStatusIsAboutAllDegrees() {
    PlacementProblem<String> problem = PlacementProblem.of(pair().edge("a", "b", 40).build(), 4);
    Replication<String> result = Replicator.of(Map.of("a", 2, "b", 2)).replicate(problem);
    assertThat(result.schedule().status()).isEqualTo(Status.OPTIMAL);
    assertThat(result.bound()).isLessThanOrEqualTo(result.value());
    assertThat(result.status() == Status.OPTIMAL).isEqualTo(result.value().equals(result.bound()));
    assertThat(Replicator.of(Map.<String, Integer>of()).replicate(problem).status())
        .isEqualTo(Status.OPTIMAL);
  }

  @Test
  void aProcessorCountIsAResult() {
    ProcessorCount<String> count =
        Sizing.standard()
            .fewestProcessors(PlacementProblem.of(pair().build(), 4), 5, Budget.standard());
    assertThat(List.of(count.value(), count.bound())).containsExactly(2, 2);
    assertThat(count.gap()).isZero();
  }
}
