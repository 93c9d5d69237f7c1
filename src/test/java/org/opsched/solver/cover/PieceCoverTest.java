package org.opsched.solver.cover;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.hardness.Gadget;
import org.opsched.hardness.MatchingInstance;
import org.opsched.io.GraphFiles;
import org.opsched.run.Budget;
import org.opsched.run.Proofs;
import org.opsched.run.Status;
import org.opsched.solver.BruteForce;
import org.opsched.solver.ProcessorCount;
import org.opsched.solver.Schedulers;
import org.opsched.solver.Sizing;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.translate.Translation;
import org.opsched.testkit.jqwik.Problems;
import org.opsched.work.Meter;

class PieceCoverTest {
  /** Costs of 1 and 2, edges of 1, and degrees up to 3. */
  static OperatorGraph<Integer> sparse(int size, double edgesPerOperator, long seed) {
    Random random = new Random(seed);
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    IntStream.range(0, size).forEach(v -> graph.operator(v, 1 + random.nextInt(2)));
    int[] degree = new int[size];
    Set<Set<Integer>> edges = new HashSet<>();
    for (int tries = 0; tries < 20 * size && edges.size() < edgesPerOperator * size; tries++) {
      int one = random.nextInt(size);
      int other = random.nextInt(size);
      if (one != other && degree[one] < 3 && degree[other] < 3 && edges.add(Set.of(one, other))) {
        graph.edge(one, other, 1);
        degree[one]++;
        degree[other]++;
      }
    }
    return graph.build();
  }

  @Provide
  Arbitrary<PlacementProblem<Integer>> small() {
    return Problems.on(Problems.smallIntegerGraphs(8, 3), 5);
  }

  @Property(seed = "1", tries = 400)
  void aloneItNeverPassesTheOptimum(@ForAll("small") PlacementProblem<Integer> problem) {
    Instance instance = new Translation<>(problem).instance();
    Incumbent incumbent =
        new Incumbent(instance, instance.evaluate(new int[instance.size()]), 0, Meter.unlimited());
    new PieceCover().advance(incumbent, Meter.unlimited());
    assertThat(BruteForce.optimum(problem)).isBetween(incumbent.bound(), incumbent.value());
  }

  /** At 17 operators a component gets scaled prices. The reference goes through all sets. */
  @Property(seed = "2", tries = 25)
  void countsAsFewProcessorsAsAProgrammeOverAllSets(@ForAll long seed) {
    int size = 17;
    int target = 6 + Math.floorMod(seed, 2);
    OperatorGraph<Integer> graph = sparse(size, 1.3, seed);
    List<OperatorGraph.Edge<Integer>> edges = List.copyOf(graph.edges());
    int[] fitting =
        IntStream.range(1, 1 << size)
            .filter(set -> Integer.bitCount(set) <= target)
            .filter(
                set ->
                    IntStream.range(0, size).mapToLong(v -> (set >> v & 1) * graph.costAt(v)).sum()
                            + edges.stream()
                                .filter(edge -> (set >> edge.from() & 1) != (set >> edge.to() & 1))
                                .count()
                        <= target)
            .toArray();
    int[] fewest = new int[1 << size];
    for (int set = 1; set < fewest.length; set++) {
      fewest[set] = size;
      for (int part : fitting) {
        fewest[set] =
            (part & ~set) == 0 ? Math.min(fewest[set], 1 + fewest[set ^ part]) : fewest[set];
      }
    }
    ProcessorCount<Integer> count =
        Sizing.standard()
            .fewestProcessors(PlacementProblem.of(graph, size), target, Budget.standard());
    assertThat(fewest[fewest.length - 1]).isBetween(count.lowerBound(), count.processors());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 7, 20})
  void autoSolvesGadgets(int size) {
    for (int seed = 0; seed < 4; seed++) {
      assertThat(
              Schedulers.auto()
                  .schedule(Gadget.of(MatchingInstance.withMatching(size, seed)).problem())
                  .responseTime())
          .isEqualTo(6);
      assertThat(
              Schedulers.auto()
                  .schedule(Gadget.of(MatchingInstance.withoutMatching(size, seed)).problem())
                  .responseTime())
          .isGreaterThan(6);
    }
  }

  @Test
  void provesHowManyProcessorsReachFive() throws IOException {
    OperatorGraph<String> graph =
        GraphFiles.read(Path.of("src/test/resources/faults/placement/five-320.json")).graph();
    ProcessorCount<String> count =
        Sizing.standard().fewestProcessors(PlacementProblem.of(graph, 320), 5, Budget.standard());
    assertThat(List.of(count.processors(), count.lowerBound(), count.proof()))
        .containsExactly(246, 246, Proofs.PIECE_COVER);
    assertThat(
            Sizing.standard()
                .fewestProcessors(
                    PlacementProblem.of(sparse(1000, 1.15, 1), 1000), 5, Budget.standard())
                .status())
        .isEqualTo(Status.OPTIMAL);
  }
}
