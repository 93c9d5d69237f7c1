package org.opsched.testkit;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;

/**
 * Widens a plain problem on the operators 0, 1, 2, … by one feature, which a scheduler must honour
 * or refuse.
 */
final class Features {
  private Features() {}

  static PlacementProblem<Integer> pinAndPart(PlacementProblem<Integer> plain) {
    return plain.withConstraints(
        Constraints.<Integer>builder().pin(0, plain.processors() - 1).apart(List.of(1, 2)).build());
  }

  /** Rising numbers go through all the features. */
  static PlacementProblem<Integer> add(PlacementProblem<Integer> plain, int number) {
    OperatorGraph<Integer> graph = plain.graph();
    Processor standard = Processor.standard();
    Constraints.Builder<Integer> rules = Constraints.builder();
    OperatorGraph.Builder<Integer> wider = OperatorGraph.builder();
    graph.operators().forEach(v -> wider.operator(v, graph.costOf(v)));
    graph.flows().forEach(wider::flow);
    int extra = graph.operatorCount();
    return switch (number % 8) {
      case 0 -> plain.withCluster(Cluster.of(standard.withSpeed(0.5), standard.withSpeed(3)));
      case 1 ->
          plain.withCluster(
              Cluster.of(standard.withTransferFactor(0), standard.withTransferFactor(0.5)));
      case 2 ->
          plain.withCluster(
              Cluster.builder()
                  .add(2, standard.withLocation("near"))
                  .add(standard.withLocation("far"))
                  .distances(4, 0.25)
                  .build());
      case 3 ->
          PlacementProblem.of(
              wider.operator(extra, Map.of("cpu", 900L, "gpu", 50L)).build(),
              Cluster.of(standard.withKind("cpu"), standard.withKind("gpu")));
      case 4 ->
          plain
              .withCluster(Cluster.of(standard.withMemory(1), standard.withMemory(5)))
              .withConstraints(rules.memory(0, 2).memory(1, 2).build());
      case 5 ->
          PlacementProblem.of(wider.sharedOutput(0, List.of(1, 2), 40).build(), plain.processors());
      case 6 -> plain.withConstraints(rules.ordered(true).build());
      default -> {
        // Two pipelines in a row leave one choice of phases to enumerate.
        OperatorGraph.Builder<Integer> chain = OperatorGraph.builder();
        graph.operators().forEach(v -> chain.operator(v, graph.costOf(v)));
        IntStream.range(1, extra)
            .forEach(v -> chain.flow(new Flow<>(v - 1, List.of(v), 10, v == 2)));
        yield PlacementProblem.of(chain.build(), plain.processors()).asOneRun();
      }
    };
  }
}
