package org.opsched.solver.sizing;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.primitive.Longs;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.translate.Translation;

/**
 * The machines of a cluster that are worth using, the most useful first: those with pins, one for
 * each kind that some operator cannot do without, and then by how much they get done. It poses the
 * problem on any choice of them, by rank. Standard processors keep their order, and take no memory
 * here.
 */
public final class Shortlist<V> {
  private final PlacementProblem<V> problem;
  private final Cluster cluster;

  /** The processor at each rank; null if the two numbers are the same. */
  private final int @Nullable [] ranked;

  /** The ranks of machines that can stand in for each other, rising. */
  private final List<List<Integer>> classes;

  private final int size;

  public Shortlist(PlacementProblem<V> problem) {
    this.problem = problem;
    cluster = problem.cluster();
    Constraints<V> constraints = problem.constraints();
    if (constraints.noIdle()) {
      throw new InvalidInputException(
          "sizing counts on a further processor never being a loss; drop noIdle");
    }
    TreeSet<Integer> named = new TreeSet<>(constraints.pins().values());
    named.addAll(constraints.previous().values());
    if (cluster.isStandard()) {
      ranked = null;
      classes = List.of();
      long reach = named.isEmpty() ? 1 : named.last() + 1L;
      size = (int) Math.min(cluster.size(), Math.max(reach, problem.graph().operatorCount()));
      return;
    }
    ranked = rank(Translation.usefulProcessors(problem));
    size = ranked.length;
    Map<List<Object>, List<Integer>> alike = new LinkedHashMap<>();
    for (int rank = 0; rank < size; rank++) {
      int number = ranked[rank];
      alike
          .computeIfAbsent(
              List.of(cluster.processor(number).withName(""), named.contains(number) ? number : -1),
              unused -> new ArrayList<>())
          .add(rank);
    }
    classes = List.copyOf(alike.values());
  }

  private int[] rank(int[] useful) {
    Map<Optional<String>, Double> aptitude = new HashMap<>();
    ToDoubleFunction<Integer> power =
        number -> {
          Processor processor = cluster.processor(number);
          return processor.speed().doubleValue()
              * aptitude.computeIfAbsent(processor.kind(), kind -> aptitude(processor));
        };
    List<Integer> strongestFirst =
        Arrays.stream(useful)
            .boxed()
            .sorted(
                Comparator.comparingDouble(power)
                    .thenComparingLong(number -> problem.memoryOf(number).orElse(Long.MAX_VALUE))
                    .reversed()
                    .thenComparing(
                        number -> String.join("/", cluster.processor(number).location())))
            .toList();
    Set<Integer> order = new LinkedHashSet<>(problem.constraints().pins().values());
    order.removeIf(pin -> pin >= cluster.size());
    IntStream.range(0, problem.graph().operatorCount())
        .mapToObj(v -> problem.graph().costsByKindAt(v).keySet())
        .distinct()
        .forEach(
            kinds ->
                Stream.concat(order.stream(), strongestFirst.stream())
                    .filter(
                        number ->
                            cluster.processor(number).kind().filter(kinds::contains).isPresent())
                    .findFirst()
                    .ifPresent(order::add));
    order.addAll(strongestFirst);
    return order.stream().mapToInt(Integer::intValue).toArray();
  }

  /**
   * The work that a kind can take on, each operator weighted by how near that is to its best kind.
   */
  private double aptitude(Processor processor) {
    OperatorGraph<V> graph = problem.graph();
    double work = 1;
    for (int v = 0; v < graph.operatorCount(); v++) {
      double least = (double) graph.costAt(v);
      OptionalLong here = graph.costAt(v, processor);
      work += here.isEmpty() ? 0 : least * least / (double) Math.max(1, here.getAsLong());
    }
    return work;
  }

  public int size() {
    return size;
  }

  /** Returns whether no choice of machines is better than the first as many. */
  boolean isUniform() {
    return classes.size() <= 1;
  }

  /**
   * Returns how many of the fastest machines it takes to get through the total cost in this time.
   */
  long fewestFor(long responseTime) {
    if (ranked == null) {
      return Math.max(1, Longs.ceilDiv(problem.graph().totalCost(), Math.max(1, responseTime)));
    }
    List<BigDecimal> speeds =
        Arrays.stream(ranked)
            .mapToObj(number -> cluster.processor(number).speed())
            .sorted(Comparator.reverseOrder())
            .toList();
    BigDecimal left = BigDecimal.valueOf(problem.graph().totalCost());
    int count = 0;
    while (count < size && left.signum() > 0) {
      left = left.subtract(speeds.get(count++).multiply(BigDecimal.valueOf(responseTime)));
    }
    return left.signum() > 0 ? size + 1 : Math.max(1, count);
  }

  /**
   * Lists the choices of {@code count} ranks that differ in more than equal machines, and stops at
   * {@code limit}.
   */
  List<int[]> choices(int count, int limit) {
    List<int[]> found = new ArrayList<>();
    int[] taken = new int[classes.size()];
    fill(taken, 0, count);
    for (boolean more = true; more && found.size() < limit; more = advance(taken)) {
      found.add(
          IntStream.range(0, taken.length)
              .flatMap(at -> classes.get(at).stream().limit(taken[at]).mapToInt(Integer::intValue))
              .sorted()
              .toArray());
    }
    return found;
  }

  /** Steps to the next counts in falling lexicographic order; false after the last. */
  private boolean advance(int[] taken) {
    int later = 0;
    int room = 0;
    for (int at = taken.length - 1; at >= 0; at--) {
      if (taken[at] > 0 && later < room) {
        taken[at]--;
        fill(taken, at + 1, later + 1);
        return true;
      }
      later += taken[at];
      room += classes.get(at).size();
    }
    return false;
  }

  private void fill(int[] taken, int from, int count) {
    int left = count;
    for (int at = from; at < taken.length; at++) {
      taken[at] = Math.min(left, classes.get(at).size());
      left -= taken[at];
    }
  }

  /** Returns the numbers in the whole cluster of the machines with these ranks. */
  List<Integer> machines(int[] ranks) {
    return Arrays.stream(ranks).mapToObj(rank -> ranked == null ? rank : ranked[rank]).toList();
  }

  /**
   * Poses the problem on the machines with these ranks, which keep their names.
   *
   * @throws NoSolutionException if they lack a kind that some operator needs
   */
  public PlacementProblem<V> on(int[] ranks) {
    if (ranked == null) {
      return problem.withProcessors(ranks.length);
    }
    Cluster.Builder part = Cluster.builder().distances(cluster.distances());
    Map<Integer, Integer> renumbered = new HashMap<>();
    for (int number : machines(ranks)) {
      renumbered.put(number, renumbered.size());
      part.add(cluster.processor(number).withName(cluster.nameOf(number)));
    }
    // A machine that is left out gets a number past the end, as one that no longer exists.
    Constraints.Builder<V> constraints = problem.constraints().toBuilder();
    problem
        .constraints()
        .pins()
        .forEach(
            (operator, pin) ->
                constraints.pin(operator, renumbered.getOrDefault(pin, cluster.size())));
    Map<V, Integer> previous = new LinkedHashMap<>(problem.constraints().previous());
    previous.replaceAll((operator, home) -> renumbered.getOrDefault(home, cluster.size()));
    try {
      return problem
          .withCluster(part.build())
          .withConstraints(constraints.previous(previous).build());
    } catch (InvalidInputException e) {
      throw NoSolutionException.infeasible(String.valueOf(e.getMessage()));
    }
  }
}
