package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;
import org.opsched.graph.Cluster;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.graph.Schedule;
import org.opsched.solver.Schedulers;

/**
 * Deployments to start the search from. In each, the operators that can be split run at one
 * parallelism, and the placement solver divides the rest among the fastest machines.
 */
final class Starts {
  /** The solver counts in whole numbers. All operators together cost this much. */
  private static final double TOTAL_COST = 1e9;

  private final Profile profile;
  private final Wiring wiring;
  private final Restrictions rules;
  private final Predictor predictor;
  private final int[] fastestFirst;
  private final double scale;

  Starts(Profile profile, Wiring wiring, Restrictions rules, Predictor predictor) {
    this.profile = profile;
    this.wiring = wiring;
    this.rules = rules;
    this.predictor = predictor;
    List<Profile.Machine> machines = predictor.machines;
    fastestFirst =
        IntStream.range(0, machines.size())
            .boxed()
            .sorted(
                (one, other) ->
                    Double.compare(machines.get(other).speed(), machines.get(one).speed()))
            .mapToInt(Integer::intValue)
            .toArray();
    scale =
        TOTAL_COST
            / (profile.operators().stream().mapToDouble(Profile.OperatorCost::cost).sum()
                + profile.edges().stream().mapToDouble(Profile.EdgeCost::cutCost).sum());
  }

  /** Returns the parallelisms worth trying: small ones, and those that fill the machines evenly. */
  int[] sizes() {
    int[] even = predictor.planner.evenSizes();
    return IntStream.concat(ladder(even[even.length - 1]), Arrays.stream(even))
        .distinct()
        .sorted()
        .toArray();
  }

  /** Returns 1, 2, 3, 4, 6, 9 and so on, up to and with the last. */
  private static IntStream ladder(int last) {
    return IntStream.concat(
        IntStream.iterate(1, size -> size < last, size -> Math.max(size + 1, size * 3 / 2)),
        IntStream.of(last));
  }

  List<Deployment> all() {
    List<Deployment> starts = new ArrayList<>();
    int machines = fastestFirst.length;
    int[] even = predictor.planner.evenSizes();
    Deployment widest = rules.uniform(Math.max(2, even[even.length - 1]));
    int[] narrow =
        IntStream.range(0, wiring.operators)
            .filter(operator -> widest.parallelism[operator] < Math.max(2, machines))
            .toArray();
    int[] every = IntStream.range(0, wiring.operators).toArray();
    for (int count : ladder(Math.min(machines, wiring.operators)).toArray()) {
      int[] whole = divide(every, rules.uniform(1), count);
      int[] parts = divide(narrow, widest, count);
      for (boolean named : new boolean[] {false, true}) {
        if (named && !Arrays.stream(fastestFirst, 0, count).allMatch(predictor.fleet::canPinTo)) {
          continue;
        }
        starts.add(placed(rules.uniform(1), every, whole, named));
        for (int size : even) {
          starts.add(placed(rules.uniform(size), narrow, parts, named));
        }
      }
      // The wide operators keep off the machines of the narrow ones, by sharing their pool.
      int taken =
          Arrays.stream(parts)
              .distinct()
              .map(part -> placed(widest.copy(), narrow, parts, false).width(1 + part))
              .sum();
      for (int size : even) {
        if (size > taken) {
          Deployment start = rules.uniform(size - taken);
          Arrays.stream(every).forEach(operator -> rules.move(start, operator, 1 + count));
          starts.add(placed(start, narrow, parts, false));
        }
      }
    }
    return starts;
  }

  private Deployment placed(Deployment deployment, int[] operators, int[] parts, boolean named) {
    for (int index = 0; index < operators.length; index++) {
      rules.move(
          deployment,
          operators[index],
          named ? Deployment.siteOn(fastestFirst[parts[index]]) : 1 + parts[index]);
    }
    return deployment;
  }

  /** Returns the part of each of the operators, where part k runs on the k-th fastest machine. */
  private int[] divide(int[] operators, Deployment sizes, int count) {
    if (operators.length == 0) {
      return operators;
    }
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    for (int operator : operators) {
      graph.operator(
          operator,
          Math.round(
              scale * profile.operators().get(operator).cost() / sizes.parallelism[operator]));
    }
    for (int edge = 0; edge < wiring.edges; edge++) {
      if (Arrays.binarySearch(operators, wiring.from[edge]) >= 0
          && Arrays.binarySearch(operators, wiring.to[edge]) >= 0) {
        graph.edge(
            wiring.from[edge],
            wiring.to[edge],
            Math.round(
                scale
                    * profile.edges().get(edge).cutCost()
                    / sizes.parallelism[wiring.from[edge]]));
      }
    }
    Cluster.Builder cluster = Cluster.builder();
    for (int rank = 0; rank < count; rank++) {
      double speed =
          predictor.machines.get(fastestFirst[rank]).speed()
              / predictor.machines.get(fastestFirst[0]).speed();
      cluster.add(Processor.standard().withSpeed(Math.max(1, Math.round(100 * speed)) / 100.0));
    }
    Schedule<Integer> schedule =
        Schedulers.fast().schedule(PlacementProblem.of(graph.build(), cluster.build()));
    return Arrays.stream(operators).map(schedule::processorOf).toArray();
  }
}
