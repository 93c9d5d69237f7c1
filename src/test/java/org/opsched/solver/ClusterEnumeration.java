package org.opsched.solver;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.Flow;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;

/** Loads on a cluster, order and phases from their definitions, and optima by trying everything. */
public final class ClusterEnumeration {
  private ClusterEnumeration() {}

  /** Lists all arrays of this length with entries below the limit. */
  public static List<int[]> tuples(int length, int limit) {
    List<int[]> all = new ArrayList<>();
    for (int code = 0; code < Math.pow(limit, length); code++) {
      int[] tuple = new int[length];
      for (int at = 0, rest = code; at < length; at++, rest /= limit) {
        tuple[at] = rest % limit;
      }
      all.add(tuple);
    }
    return all;
  }

  /** The operators are the numbers from 0. */
  public static long optimum(PlacementProblem<Integer> problem) {
    return leastTimes(problem).values().stream().min(Long::compare).orElse(BruteForce.INFEASIBLE);
  }

  /** Returns each valid assignment's response time, in its best phases. */
  public static Map<List<Integer>, Long> leastTimes(PlacementProblem<Integer> problem) {
    int size = problem.graph().operatorCount();
    List<int[]> phasings = problem.isOneRun() ? phasings(problem.graph()) : List.of(new int[size]);
    Map<List<Integer>, Long> times = new HashMap<>();
    for (int[] on : tuples(size, problem.processors())) {
      if (isValid(problem, on)) {
        List<Integer> key = Arrays.stream(on).boxed().toList();
        phasings.forEach(phases -> times.merge(key, responseTime(problem, on, phases), Math::min));
      }
    }
    return times;
  }

  private static List<int[]> phasings(OperatorGraph<Integer> graph) {
    List<Flow<Integer>> flows = List.copyOf(graph.flows());
    return tuples(graph.operatorCount(), graph.operatorCount()).stream()
        .filter(
            phase ->
                Arrays.stream(phase).distinct().count()
                    == Arrays.stream(phase).max().orElseThrow() + 1)
        .filter(
            phase ->
                flows.stream()
                    .allMatch(
                        flow ->
                            flow.readers().stream()
                                .allMatch(
                                    reader ->
                                        flow.blocking()
                                            ? phase[reader] > phase[flow.from()]
                                            : phase[reader] == phase[flow.from()])))
        .toList();
  }

  public static long responseTime(PlacementProblem<Integer> problem, int[] on, int[] phases) {
    return Arrays.stream(phases)
        .distinct()
        .mapToLong(
            phase ->
                Arrays.stream(on)
                    .distinct()
                    .mapToLong(k -> load(problem, on, phases, k, phase))
                    .max()
                    .orElse(0))
        .sum();
  }

  private static long load(
      PlacementProblem<Integer> problem, int[] on, int[] phases, int k, int phase) {
    Processor processor = problem.cluster().processor(k);
    long work =
        IntStream.range(0, on.length)
            .filter(v -> on[v] == k && phases[v] == phase)
            .mapToLong(v -> problem.graph().costAt(v, processor).orElseThrow())
            .sum();
    BigDecimal traffic = BigDecimal.ZERO;
    for (Flow<Integer> flow : problem.graph().flows()) {
      List<Integer> ends = new ArrayList<>(flow.readers());
      ends.add(flow.from());
      if (ends.stream().anyMatch(v -> on[v] == k)
          && ends.stream().mapToInt(v -> phases[v]).max().orElseThrow() == phase) {
        BigDecimal farthest =
            ends.stream()
                .map(v -> distance(problem.cluster(), k, on[v]))
                .reduce(BigDecimal.ZERO, BigDecimal::max);
        traffic = traffic.add(farthest.multiply(BigDecimal.valueOf(flow.cost())));
      }
    }
    return traffic
        .multiply(processor.transferFactor())
        .multiply(processor.speed())
        .add(BigDecimal.valueOf(work))
        .divide(processor.speed(), 0, RoundingMode.CEILING)
        .longValueExact();
  }

  private static BigDecimal distance(Cluster cluster, int one, int other) {
    int shared = 0;
    while (shared + 1 < cluster.distances().size()
        && cluster
            .processor(one)
            .location()
            .get(shared)
            .equals(cluster.processor(other).location().get(shared))) {
      shared++;
    }
    return one == other ? BigDecimal.ZERO : cluster.distances().get(shared);
  }

  public static boolean isValid(PlacementProblem<Integer> problem, int[] on) {
    Constraints<Integer> rules = problem.constraints();
    long[] used = new long[problem.processors()];
    rules.memory().forEach((v, need) -> used[on[v]] += need);
    return IntStream.range(0, on.length)
            .allMatch(
                v ->
                    rules.pins().getOrDefault(v, on[v]) == on[v]
                        && problem
                            .graph()
                            .costAt(v, problem.cluster().processor(on[v]))
                            .isPresent())
        && IntStream.range(0, used.length)
            .allMatch(
                k ->
                    used[k]
                        <= problem
                            .cluster()
                            .processor(k)
                            .memory()
                            .orElse(rules.memoryPerProcessor().orElse(Long.MAX_VALUE)))
        && rules.together().stream()
            .allMatch(group -> group.stream().allMatch(v -> on[v] == on[group.get(0)]))
        && rules.apart().stream()
            .allMatch(group -> group.stream().map(v -> on[v]).distinct().count() == group.size())
        && rules.previous().keySet().stream().filter(v -> rules.previous().get(v) != on[v]).count()
            <= rules.maxMoves().orElse(Integer.MAX_VALUE)
        && !(rules.noIdle() && Arrays.stream(on).distinct().count() < problem.processors())
        && !(rules.ordered() && sendsInACycle(problem, on));
  }

  private static boolean sendsInACycle(PlacementProblem<Integer> problem, int[] on) {
    Set<Integer> backward = problem.constraints().backward();
    int[] reaches = new int[problem.processors()];
    for (int round = 0; round < reaches.length; round++) {
      for (Flow<Integer> flow : problem.graph().flows()) {
        for (int reader : flow.readers()) {
          if (on[flow.from()] != on[reader]
              && !backward.contains(flow.from())
              && !backward.contains(reader)) {
            reaches[on[flow.from()]] |= 1 << on[reader] | reaches[on[reader]];
          }
        }
      }
    }
    return IntStream.range(0, reaches.length).anyMatch(k -> (reaches[k] >> k & 1) == 1);
  }
}
