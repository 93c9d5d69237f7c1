package org.opsched.solver.stages;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.solver.BruteForce;
import org.opsched.solver.ClusterEnumeration;
import org.opsched.solver.RandomClusters;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** The beam alone, from no schedule and no bound, so that no false rule can hide. */
class StageBeamTest {
  /** Returns what the beam has found and proven once it has no target left. */
  private static Incumbent solve(PlacementProblem<Integer> problem, boolean mirrored, long seed) {
    ClusterInstance instance = ClusterInstance.of(new Translation<>(problem).instance());
    Incumbent incumbent =
        new Incumbent(
            instance,
            instance.evaluate(GreedyPacking.pack(instance, new int[instance.size()])),
            0,
            Meter.unlimited());
    Line line = Line.of(instance, mirrored, !instance.machines.hasOnePrice());
    StageBeam beam = new StageBeam(line, new Rng(seed), Meter.unlimited());
    for (int slices = 0; beam.isOpen(incumbent); slices++) {
      assertThat(slices).isLessThan(100_000);
      beam.advance(incumbent, Meter.unlimited().slice(3000));
    }
    return incumbent;
  }

  @Property(seed = "1", tries = 600)
  void provesTheOptimumOnAnyCluster(@ForAll long seed, @ForAll boolean mirrored) {
    PlacementProblem<Integer> drawn = RandomClusters.ordered(seed, 6);
    PlacementProblem<Integer> problem =
        drawn.withConstraints(drawn.constraints().toBuilder().noIdle(seed % 7 == 0).build());
    long optimum = ClusterEnumeration.optimum(problem);
    try {
      Incumbent found = solve(problem, mirrored, seed);
      assertThat(optimum).isBetween(found.bound(), found.value());
      if (problem.constraints().maxMoves().isEmpty()) {
        assertThat(found.bound()).isEqualTo(found.value());
      }
    } catch (NoSolutionException e) {
      assertThat(optimum).isEqualTo(BruteForce.INFEASIBLE);
    }
  }

  /** Small, often equal costs and few flows bring the rules of dominance and packing into play. */
  @Property(seed = "2", tries = 300)
  void provesWhatBranchAndBoundDoesOnAssemblyLines(@ForAll long seed, @ForAll boolean mirrored) {
    PlacementProblem<Integer> problem = assemblyLine(new SplittableRandom(seed));
    try {
      Incumbent found = solve(problem, mirrored, seed);
      Incumbent reference = new Incumbent(found.instance, found.best(), 0, Meter.unlimited());
      new StageModel()
          .enumerator(found.instance, Instance.INFEASIBLE, Long.MAX_VALUE)
          .advance(reference, Meter.unlimited());
      assertThat(found.bound()).isEqualTo(found.value()).isEqualTo(reference.value());
    } catch (NoSolutionException e) {
      assertThat(e.status()).isEqualTo(Status.INFEASIBLE);
    }
  }

  @Property(seed = "3", tries = 200)
  void packsJobsWithoutEdges(@ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    OperatorGraph.Builder<Integer> jobs = OperatorGraph.builder();
    int least = random.nextInt(30);
    IntStream.range(0, 8).forEach(v -> jobs.operator(v, least + random.nextInt(12)));
    PlacementProblem<Integer> problem = PlacementProblem.of(jobs.build(), random.nextInt(2, 5));
    Instance instance = new Translation<>(problem).instance();
    Incumbent found = new Incumbent(instance, instance.evaluate(new int[8]), 0, Meter.unlimited());
    new PackingModel().open(found, Long.MAX_VALUE, new Rng(seed), Meter.unlimited());
    assertThat(found.bound()).isEqualTo(found.value()).isEqualTo(BruteForce.optimum(problem));
  }

  private static PlacementProblem<Integer> assemblyLine(SplittableRandom random) {
    int size = random.nextInt(6, 13);
    int kinds = random.nextInt(1, 4);
    int least = random.nextInt(8);
    int flows = random.nextInt(3);
    boolean memory = random.nextInt(3) == 0;
    Cluster.Builder cluster = Cluster.builder();
    int processors = random.nextInt(3, 6);
    for (int k = 0; k < processors; k++) {
      cluster.add(Processor.standard().withKind("k" + k % kinds));
    }
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    Constraints.Builder<Integer> rules = Constraints.<Integer>builder().ordered(true);
    for (int v = 0; v < size; v++) {
      Map<String, Long> costs = new HashMap<>();
      for (int kind = 0; kind < kinds; kind++) {
        if (kind == v % kinds || random.nextInt(6) > 0) {
          costs.put("k" + kind, least + random.nextLong(6));
        }
      }
      graph.operator(v, costs);
      rules.memory(v, memory ? random.nextInt(4) : 0);
      for (int inputs = v == 0 ? 0 : random.nextInt(3); inputs > 0; inputs--) {
        List<Integer> readers = random.nextInt(4) == 0 && v > 1 ? List.of(v - 1, v) : List.of(v);
        long cost = random.nextInt(4) < flows ? random.nextInt(5) : 0;
        graph.sharedOutput(random.nextInt(readers.get(0)), readers, cost);
      }
    }
    return PlacementProblem.of(graph.build(), cluster.build())
        .withConstraints(rules.memoryPerProcessor(2 + 2L * size / processors).build());
  }
}
