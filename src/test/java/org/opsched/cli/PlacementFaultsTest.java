package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.draw.SchedulePicture;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.solver.Schedulers;
import org.opsched.work.Rng;

/** Inputs on which one run, stages or a conversion can go wrong. */
class PlacementFaultsTest {
  private static String file(String name) {
    return "src/test/resources/faults/placement/" + name + ".json";
  }

  @ParameterizedTest
  @CsvSource({
    "run-crash, --one-run, 'Response time  4 (OPTIMAL'",
    "run-worse-than-previous, --one-run, Response time  78 (",
    "run-needless-move, --one-run, 'Moves: 0'",
    "run-huge-costs, --one-run, 'Response time  28308776767072 (OPTIMAL'",
    "empty-stages, --no-idle, 'Response time  30 (OPTIMAL'",
    "empty-stages, --no-idle, stage 4",
    "stages-tight-racks, --ordered, 'Response time  1408 (OPTIMAL'"
  })
  void isScheduledRightly(String name, String option, String expected) {
    assertThat(CliRun.of("schedule", file(name), option).out()).contains(expected);
  }

  @Test
  void tooFewOperatorsForEveryProcessorAreInfeasible() {
    CliRun run = CliRun.of("schedule", file("empty-stages"), "--no-idle", "-p", 10);
    assertThat(run.out() + run.err()).contains("can fill only 9 of 10");
  }

  @Test
  void asManyOperatorsAsProcessorsGetOneEach() {
    OperatorGraph.Builder<Integer> chain = OperatorGraph.builder();
    IntStream.range(0, 300).forEach(v -> chain.operator(v, 1));
    IntStream.range(1, 300).forEach(v -> chain.edge(v - 1, v, 50));
    PlacementProblem<Integer> problem =
        PlacementProblem.of(chain.build(), 300)
            .withConstraints(Constraints.<Integer>builder().noIdle(true).build());
    assertThat(Schedulers.fast().schedule(problem).loads()).hasSize(300);
  }

  @Test
  void aDearSharedOutputIsWritten() {
    assertThat(CliRun.of("convert", file("shared-output-overflow"), "--to", "json").out())
        .contains("2000000000000000000");
  }

  @Test
  void aLongRunMindsNoLooseMemoryLimitAndIsDrawnWithBars() throws IOException {
    int size = 2500;
    Rng rng = new Rng(1);
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    Constraints.Builder<Integer> rules =
        Constraints.<Integer>builder().memoryPerProcessor(size - 1);
    IntStream.range(0, size).forEach(v -> graph.operator(v, 1 + rng.nextInt(1000)));
    for (int v = 1; v < size; v++) {
      rules.memory(v, v == 1 ? 2 : 1);
      int reader = v - 1 - rng.nextInt(Math.min(v, 3));
      if (rng.nextInt(10) < 3) {
        graph.blockingEdge(v, reader, rng.nextInt(300));
      } else {
        graph.edge(v, reader, rng.nextInt(300));
      }
    }
    PlacementProblem<Integer> free = PlacementProblem.of(graph.build(), 16).asOneRun();
    Schedule<Integer> limited = Schedulers.fast().schedule(free.withConstraints(rules.build()));
    assertThat((double) limited.responseTime())
        .isLessThan(1.05 * (double) Schedulers.fast().schedule(free).responseTime());
    assertThat(SchedulePicture.of(limited).toSvg())
        .contains("Phases too thin to see are merged", "phases 0 to", "fill-opacity");
  }
}
