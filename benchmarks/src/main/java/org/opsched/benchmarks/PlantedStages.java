package org.opsched.benchmarks;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.graph.Schedule;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.Schedulers;

/**
 * Ordered stages, and runs of four phases, that are built around a known schedule: {@code
 * PlantedStages SEED}. Each processor gets one well-knit group of operators in each phase, which
 * takes it 10,000 units, and light edges join neighbouring groups.
 */
public final class PlantedStages {
  private static final int[][] OPERATORS_AND_PROCESSORS = {
    {100, 6}, {500, 8}, {2000, 16}, {10_000, 32}
  };
  private static final int TIME = 10_000;
  private static final int MEMORY = 1000;
  private static final List<String> KINDS = List.of("a", "b", "c");

  private enum Feature {
    SPEEDS,
    KINDS,
    RACKS,
    MEMORY
  }

  private final Random random;
  private final Set<Feature> features;
  private final List<Processor> processors = new ArrayList<>();
  private final List<Map<String, Long>> costs = new ArrayList<>();
  private final List<Flow<Integer>> flows = new ArrayList<>();
  private final Constraints.Builder<Integer> rules = Constraints.builder();
  private final Map<Integer, Integer> processorOf = new HashMap<>();

  private PlantedStages(Random random, Set<Feature> features) {
    this.random = random;
    this.features = features;
  }

  public static void main(String[] args) {
    Random random = new Random(Long.parseLong(args[0]));
    Table table =
        new Table("Problem", "Operators", "Found", "auto / planted", "Above 1.08", "auto / fast");
    for (int phases : new int[] {1, 4}) {
      for (int[] size : OPERATORS_AND_PROCESSORS) {
        List<Double> toPlanted = new ArrayList<>();
        List<Double> toFast = new ArrayList<>();
        for (Set<Feature> features : combinations()) {
          Schedule<Integer> planted =
              new PlantedStages(random, features).plant(size[0], size[1], phases);
          try {
            double auto = (double) Schedulers.auto().schedule(planted.problem()).responseTime();
            toPlanted.add(auto / (double) planted.responseTime());
            toFast.add(
                auto / (double) Schedulers.fast().schedule(planted.problem()).responseTime());
          } catch (NoSolutionException e) {
            System.err.printf(
                Locale.ROOT,
                "%d operators, %s: %s found none%n",
                size[0],
                features,
                toPlanted.size() > toFast.size() ? "fast" : "auto");
          }
        }
        table.row(
            phases == 1 ? "Stages" : "Phases",
            size[0],
            toPlanted.size() + " of " + combinations().size(),
            Table.meanAndMost(toPlanted, ratio -> ratio),
            toPlanted.stream().filter(ratio -> ratio > 1.08).count(),
            Table.meanAndMost(toFast, ratio -> ratio));
      }
    }
  }

  private static List<Set<Feature>> combinations() {
    List<Set<Feature>> all = new ArrayList<>(List.of(Set.of()));
    for (Feature feature : Feature.values()) {
      for (Set<Feature> without : List.copyOf(all)) {
        List<Feature> with = new ArrayList<>(without);
        with.add(feature);
        all.add(Set.copyOf(with));
      }
    }
    return all;
  }

  /** One phase means ordered stages. */
  private Schedule<Integer> plant(int operators, int count, int phases) {
    Cluster cluster = cluster(count);
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    if (!features.contains(Feature.RACKS)) {
      Collections.shuffle(order, random);
    }
    int size = operators / count / phases;
    for (int phase = 0; phase < phases; phase++) {
      for (int place = 0; place < count; place++) {
        int first = costs.size();
        addGroup(order.get(place), size);
        int reader = first + random.nextInt(size);
        if (place > 0 && (phases == 1 || place % 2 == 1)) {
          flows.add(
              new Flow<>(
                  first - 1 - random.nextInt(size),
                  List.of(reader),
                  random.nextInt(100, 301),
                  false));
        } else if (phase > 0) {
          int earlier = (phase - 1) * count * size + random.nextInt(count * size);
          flows.add(new Flow<>(earlier, List.of(reader), random.nextInt(10, 51), true));
        }
      }
    }
    if (features.contains(Feature.MEMORY)) {
      rules.memoryPerProcessor((long) MEMORY * phases * (100 + random.nextInt(2, 11)) / 100);
    }
    PlacementProblem<Integer> problem =
        PlacementProblem.of(shuffledGraph(), cluster)
            .withConstraints(rules.ordered(phases == 1).build());
    return Schedule.of(phases == 1 ? problem : problem.asOneRun(), processorOf);
  }

  private Cluster cluster(int count) {
    Cluster.Builder cluster = Cluster.builder();
    for (int k = 0; k < count; k++) {
      Processor processor =
          Processor.standard()
              .withSpeed(features.contains(Feature.SPEEDS) ? 1 << random.nextInt(3) : 1)
              .withKind(KINDS.get(k < KINDS.size() ? k : random.nextInt(KINDS.size())));
      processors.add(
          features.contains(Feature.RACKS)
              ? processor.withLocation("r" + k / 4 + "/h" + k)
              : processor);
      cluster.add(processors.get(k));
    }
    return (features.contains(Feature.RACKS) ? cluster.distances(10, 1, 1) : cluster).build();
  }

  private void addGroup(int k, int size) {
    long[] times = shares(TIME * processors.get(k).speed().intValue(), size);
    long[] needs = shares(MEMORY, size);
    String own = processors.get(k).kind().orElseThrow();
    int first = costs.size();
    for (int at = 0; at < size; at++) {
      String other = KINDS.get((KINDS.indexOf(own) + random.nextInt(1, 3)) % KINDS.size());
      costs.add(Map.of(own, times[at], other, times[at] * random.nextInt(1, 4)));
      processorOf.put(first + at, k);
      rules.memory(first + at, needs[at]);
      for (int inputs = at == 0 ? 0 : random.nextInt(10) < 4 ? 2 : 1; inputs > 0; inputs--) {
        flows.add(
            new Flow<>(
                first + random.nextInt(at), List.of(first + at), random.nextInt(100, 801), false));
      }
    }
  }

  private long[] shares(int total, int count) {
    int[] cuts = random.ints(1, total).distinct().limit(count - 1L).sorted().toArray();
    return IntStream.range(0, count)
        .mapToLong(at -> (at == cuts.length ? total : cuts[at]) - (at == 0 ? 0 : cuts[at - 1]))
        .toArray();
  }

  /** The order of the operators must not give the groups away. */
  private OperatorGraph<Integer> shuffledGraph() {
    List<Integer> operators = new ArrayList<>(IntStream.range(0, costs.size()).boxed().toList());
    Collections.shuffle(operators, random);
    Collections.shuffle(flows, random);
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int v : operators) {
      if (features.contains(Feature.KINDS)) {
        graph.operator(v, costs.get(v));
      } else {
        graph.operator(v, Collections.min(costs.get(v).values()));
      }
    }
    flows.forEach(graph::flow);
    return graph.build();
  }
}
