package org.opsched.solver.search;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Rng;

/** The incremental loads and prices, against evaluation from scratch. */
class AssignmentTest {
  @Property(seed = "1", tries = 400)
  void pieceMovesChangeWhatTheyPredict(@ForAll long seed) {
    Instance instance;
    try {
      instance = new Translation<>(RandomProblems.constrained(seed, 12)).instance();
    } catch (NoSolutionException e) {
      return;
    }
    Assignment placement = new Assignment(instance, GreedyPacking.pack(instance, null));
    double scale = 1 + (double) placement.responseTime();
    Energy energy = new SoftMaximum(0, scale, scale);
    energy.startEpoch(0, 2, placement.load, placement.responseTime());
    energy.breachPrice = scale / 3;
    energy.movePrice = scale / 7;
    PieceMove move = new PieceMove(placement, energy);
    Rng rng = new Rng(seed);
    for (int step = 0; step < 50; step++) {
      int v = rng.nextInt(instance.size());
      int to = rng.nextInt(instance.processors());
      if (instance.pin(v) == Rules.FREE && placement.processorOf[v] != to) {
        double before = fromScratch(energy, instance, placement.processorOf);
        // Clashes within a piece are not priced, so a piece grows only from a state without any.
        move.grow(v, to, placement.isFeasible() ? 1 + rng.nextInt(5) : 1);
        IntStream.range(0, move.bestSize).forEach(at -> placement.move(move.vertices[at], to));
        double after = fromScratch(energy, instance, placement.processorOf);
        assertThat(Math.abs(after - before - move.bestChange))
            .isLessThanOrEqualTo(1e-9 * (Math.abs(before) + Math.abs(after) + scale));
      }
      Solution plain = instance.evaluate(placement.processorOf);
      assertThat(placement.load).isEqualTo(plain.loads);
      assertThat(placement.isFeasible()).isEqualTo(plain.feasible);
      assertThat(placement.boundary.toArray())
          .containsExactlyInAnyOrder(
              IntStream.range(0, instance.size()).filter(u -> placement.cutAt[u] > 0).toArray());
    }
  }

  private static double fromScratch(Energy energy, Instance instance, int[] assignment) {
    Solution plain = instance.evaluate(assignment);
    return Arrays.stream(plain.loads).mapToDouble(load -> energy.of((double) load)).sum()
        + energy.breachPrice * new Assignment(instance, assignment.clone()).breach()
        - energy.movePrice * plain.staying;
  }

  @Test
  void eachBrokenRuleHasItsPrice() {
    OperatorGraph<String> graph =
        OperatorGraph.<String>builder().operator("a", 1).operator("b", 1).operator("c", 1).build();
    Constraints<String> rules =
        Constraints.<String>builder()
            .apart(List.of("a", "b"))
            .memory("a", 4)
            .memory("c", 4)
            .memoryPerProcessor(6)
            .previous(Map.of("a", 0, "b", 1, "c", 2))
            .maxMoves(1)
            .build();
    Instance instance =
        new Translation<>(PlacementProblem.of(graph, 3).withConstraints(rules)).instance();
    assertThat(new Assignment(instance, new int[] {0, 1, 2}).breach()).isZero();
    assertThat(new Assignment(instance, new int[] {0, 0, 2}).breach()).as("a clash").isEqualTo(1);
    assertThat(new Assignment(instance, new int[] {0, 1, 0}).breach())
        .as("an overflow")
        .isEqualTo(0.75);
    assertThat(new Assignment(instance, new int[] {1, 0, 2}).breach())
        .as("a move too many")
        .isEqualTo(1);
  }
}
