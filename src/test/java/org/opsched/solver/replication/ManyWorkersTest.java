package org.opsched.solver.replication;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.io.GraphFiles;
import org.opsched.run.NoSolutionException;

class ManyWorkersTest {
  private static Replication<String> join(Cluster cluster) throws IOException {
    var file = GraphFiles.read(Path.of("examples/join.json"));
    return Replicator.of(file.graph(), file.parallelism())
        .sketch(PlacementProblem.of(file.graph(), cluster).asOneRun());
  }

  @Test
  void moreWorkersAreNoSlower() throws IOException {
    long before = Long.MAX_VALUE;
    for (int workers : new int[] {64, 256, 1024, 4096}) {
      Replication<String> run = join(Cluster.identical(workers));
      assertThat(run.value()).isBetween(run.lowerBound(), before);
      assertThat(run.graph().flows()).hasSizeLessThan(30 * workers + 10_000);
      before = run.value();
    }
    assertThat(before).isLessThan(779);
  }

  @Test
  void furtherSlowWorkersDoNoHarm() throws IOException {
    Cluster mixed =
        Cluster.builder()
            .add(6, Processor.standard().withSpeed(0.25))
            .add(6, Processor.standard())
            .build();
    Replication<String> run = join(mixed);
    assertThat(run.value()).isLessThanOrEqualTo(join(Cluster.identical(6)).value());
    assertThat(run.schedule().problem().cluster()).isEqualTo(mixed);
    assertThat(IntStream.range(6, 12)).allMatch(k -> !run.schedule().operatorsOn(k).isEmpty());
  }

  @Test
  void aBroadcastCountsWholeAgainstEachMemory() {
    OperatorGraph<String> graph =
        OperatorGraph.<String>builder()
            .operator("small", 1)
            .operator("large", 800)
            .operator("join", 800)
            .edge("small", "join", 1)
            .edge("large", "join", 1)
            .build();
    Parallelism<String> marks =
        Parallelism.<String>builder()
            .exchange("small", "join", Exchange.BROADCAST)
            .exchange("large", "join", Exchange.FORWARD)
            .build();
    PlacementProblem<String> problem =
        PlacementProblem.of(graph, 8)
            .withConstraints(
                Constraints.<String>builder().memory("join", 800).memoryPerProcessor(100).build());
    assertThatThrownBy(() -> Replicator.of(graph, marks).replicate(problem))
        .isInstanceOf(NoSolutionException.class);
  }
}
