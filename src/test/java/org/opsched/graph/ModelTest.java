package org.opsched.graph;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.jgrapht.Graph;
import org.junit.jupiter.api.Test;
import org.opsched.run.Budget;

class ModelTest {
  private static OperatorGraph.Builder<String> chain() {
    return OperatorGraph.<String>builder()
        .operator("a", 5)
        .operator("b", 7)
        .operator("c", 0)
        .edge("a", "b", 1)
        .edge("b", "c", 4)
        .edge("b", "a", 2)
        .edge("c", "c", 9);
  }

  @Test
  void mergesEdgesAndSurvivesJGraphT() {
    OperatorGraph<String> graph = chain().build();
    assertThat(graph.edges())
        .containsExactly(
            new OperatorGraph.Edge<>("a", "b", 3), new OperatorGraph.Edge<>("b", "c", 4));
    Graph<String, OperatorGraph.Edge<String>> other = graph.toJGraphT();
    assertThat(other.getEdgeWeight(other.getEdge("b", "a"))).isEqualTo(3);
    OperatorGraph<String> oneWay =
        OperatorGraph.<String>builder()
            .operator("a", 5)
            .operator("b", 7)
            .operator("c", 0)
            .edge("a", "b", 3)
            .edge("b", "c", 4)
            .build();
    assertThat(OperatorGraph.fromJGraphT(other, graph::costOf, OperatorGraph.Edge::cost))
        .isEqualTo(oneWay)
        .hasSameHashCodeAs(oneWay)
        .isNotEqualTo(graph);
  }

  @Test
  void aBuiltGraphDoesNotFollowItsBuilder() {
    OperatorGraph.Builder<String> builder = chain();
    OperatorGraph<String> graph = builder.build();
    assertThat(builder.operator("d", 1).edge("a", "d", 1).build().operatorCount()).isEqualTo(4);
    assertThat(graph).isEqualTo(chain().build());
    assertThat(graph.contains("d")).isFalse();
  }

  @Test
  void namesTheCulprit() {
    assertThatThrownBy(() -> chain().operator("a", 1)).hasMessage("operator 'a' appears twice");
    assertThatThrownBy(() -> chain().operator("d", -1))
        .hasMessageContaining("'d' has the negative cost");
    assertThatThrownBy(() -> chain().edge("a", "x", 1))
        .hasMessageContaining("unknown operator 'x'");
    assertThatThrownBy(() -> chain().edge("a", "c", Long.MAX_VALUE / 2))
        .hasMessageContaining("edge 'a' -> 'c'")
        .hasMessageContaining("64 bits");
    assertThatThrownBy(() -> PlacementProblem.of(chain().build(), 0))
        .hasMessageContaining("at least 1");
    assertThatThrownBy(() -> Budget.standard().withTargetGap(Double.NaN))
        .hasMessageContaining("gap");
  }

  @Test
  void evaluatesAnAssignment() {
    Schedule<String> schedule =
        Schedule.of(PlacementProblem.of(chain().build(), 1000), Map.of("a", 900, "b", 2, "c", 2));
    assertThat(schedule.loads())
        .containsExactly(new ProcessorLoad(2, 7, 3), new ProcessorLoad(900, 5, 3));
    assertThat(schedule.bottleneck()).isEqualTo(schedule.loadOf(2));
    assertThat(schedule.loadOf(3).total()).isZero();
    assertThat(schedule.cutEdges()).containsExactly(new OperatorGraph.Edge<>("a", "b", 3));
    assertThat(schedule.operatorsOn(2)).containsExactly("b", "c");
    assertThat(schedule.withLowerBound(8).gap()).isEqualTo(0.25);
    assertThatThrownBy(() -> schedule.withLowerBound(11)).hasMessageContaining("exceeds");
  }

  @Test
  void listsEveryBrokenConstraint() {
    Constraints<String> rules =
        Constraints.<String>builder()
            .pin("a", 1)
            .together(List.of("a", "c"))
            .apart(List.of("a", "b"))
            .memory("a", 3)
            .memoryPerProcessor(2)
            .previous(Map.of("b", 1))
            .maxMoves(0)
            .build();
    PlacementProblem<String> problem =
        PlacementProblem.of(chain().build(), 2).withConstraints(rules);
    assertThat(problem.violations(Map.of("a", 0, "b", 0, "c", 2))).hasSize(6);
    assertThatThrownBy(() -> Schedule.of(problem, Map.of("a", 0)))
        .hasMessageContaining("leaves out operator 'b'");
  }
}
