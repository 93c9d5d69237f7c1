package org.opsched.solver.translate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Pipelines;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Renumbering;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Costs;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Precedence;
import org.opsched.solver.compact.Rules;

/**
 * Turns a caller's problem into an {@link Instance} and assignments back. Here the load model is
 * chosen. Together groups, operators pinned to one processor, and cycles among ordered stages each
 * become one vertex. Processors are renumbered into as few slots as can be used, so that nothing
 * grows with p.
 *
 * @param <V> the operator type
 */
public final class Translation<V> {
  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final Constraints<V> constraints;

  /** The processor behind each slot, rising; null if the two numbers are the same. */
  private final int @Nullable [] processorOfSlot;

  private final @Nullable Precedence order;
  private final Instance unmerged;
  private final @Nullable Contraction merges;

  /**
   * Translates a problem.
   *
   * @throws NoSolutionException if its constraints plainly contradict each other
   */
  public Translation(PlacementProblem<V> problem) {
    this(problem, stream -> stream);
  }

  /** Translates a problem that is not plain into a model that builds on its steady stream. */
  public Translation(PlacementProblem<V> problem, UnaryOperator<Instance> fromStream) {
    this.problem = problem;
    graph = problem.graph();
    constraints = problem.constraints();
    if (problem.isPlain()) {
      processorOfSlot = null;
      unmerged =
          new PlainInstance(
              CompactGraph.of(graph),
              Math.max(1, Math.min(problem.processors(), graph.operatorCount())),
              null);
      merges = null;
      order = null;
    } else {
      order = constraints.ordered() ? new Precedence(orderingArcs()) : null;
      DisjointSets units = Conflicts.mergeAndCheck(problem, order);
      processorOfSlot = usefulProcessors(problem);
      unmerged = fromStream.apply(model(processorOfSlot, rules(processorOfSlot, minStaying() > 0)));
      merges = Contraction.of(unmerged, units);
    }
  }

  private Digraph orderingArcs() {
    IntList ends = new IntList();
    problem.forEachPrecedence(
        (flow, from, reader) -> {
          ends.add(from);
          ends.add(reader);
        });
    return new Digraph(graph.operatorCount(), ends);
  }

  /** Keeps the processors that a constraint names, and enough of each group for all operators. */
  public static int[] usefulProcessors(PlacementProblem<?> problem) {
    TreeSet<Integer> named = new TreeSet<>(problem.constraints().pins().values());
    named.addAll(problem.constraints().previous().values());
    IntList slots = new IntList();
    int first = 0;
    for (Cluster.Group group : problem.cluster().groups()) {
      Set<Integer> kept = named.subSet(first, first + group.count());
      kept.forEach(slots::add);
      int missing =
          Math.min(group.count(), Math.max(1, problem.graph().operatorCount())) - kept.size();
      IntStream.range(first, first + group.count())
          .filter(processor -> !kept.contains(processor))
          .limit(Math.max(0, missing))
          .forEach(slots::add);
      first += group.count();
    }
    return Arrays.stream(slots.toArray()).sorted().toArray();
  }

  private Instance model(int[] slots, @Nullable Rules rules) {
    CompactGraph edges = CompactGraph.of(graph);
    if (problem.hasPlainLoads() && order == null) {
      return new PlainInstance(edges, slots.length, rules);
    }
    // The kinds that no operator names share one row of costs.
    Set<String> named =
        IntStream.range(0, edges.size)
            .mapToObj(graph::costsByKindAt)
            .flatMap(costs -> costs.keySet().stream())
            .collect(Collectors.toSet());
    Map<Optional<String>, Integer> rowOfKind = new HashMap<>();
    List<long[]> rows = new ArrayList<>();
    Machines machines =
        Machines.of(
            problem.cluster(),
            slots,
            processor ->
                rowOfKind.computeIfAbsent(
                    processor.kind().filter(named::contains),
                    kind -> {
                      rows.add(
                          IntStream.range(0, edges.size)
                              .mapToLong(v -> graph.costAt(v, processor).orElse(Costs.BARRED))
                              .toArray());
                      return rows.size() - 1;
                    }));
    return new ClusterInstance(
        machines, new Costs(rows.toArray(long[][]::new)), edges, Nets.of(graph), rules);
  }

  private @Nullable Rules rules(int[] slots, boolean withHomes) {
    int size = graph.operatorCount();
    int[] pin = new int[size];
    Arrays.fill(pin, Rules.FREE);
    constraints
        .pins()
        .forEach(
            (operator, processor) ->
                pin[graph.indexOf(operator)] = Arrays.binarySearch(slots, processor));
    long need = constraints.memory().values().stream().mapToLong(Long::longValue).sum();
    long[] capacity =
        Arrays.stream(slots)
            .mapToLong(processor -> Math.min(need, problem.memoryOf(processor).orElse(need)))
            .toArray();
    long[] memory = new long[size];
    boolean memoryBinds = Arrays.stream(capacity).anyMatch(room -> room < need);
    if (memoryBinds) {
      constraints.memory().forEach((operator, amount) -> memory[graph.indexOf(operator)] = amount);
    }
    int[][] apart =
        constraints.apart().stream()
            .map(group -> group.stream().mapToInt(graph::indexOf).toArray())
            .filter(group -> group.length > 1)
            .toArray(int[][]::new);
    boolean anyRule =
        !constraints.pins().isEmpty()
            || memoryBinds
            || apart.length > 0
            || withHomes
            || constraints.noIdle()
            || order != null;
    return anyRule
        ? new Rules(
            pin,
            memory,
            capacity,
            apart,
            withHomes ? previousSlots(slots) : null,
            minStaying(),
            order,
            constraints.noIdle())
        : null;
  }

  private int minStaying() {
    return Math.max(
        0, constraints.previous().size() - constraints.maxMoves().orElse(Integer.MAX_VALUE));
  }

  private int[] previousSlots(int[] slots) {
    int[] previous = new int[graph.operatorCount()];
    Arrays.fill(previous, Rules.FREE);
    constraints
        .previous()
        .forEach(
            (operator, processor) ->
                previous[graph.indexOf(operator)] =
                    Math.max(Rules.FREE, Arrays.binarySearch(slots, processor)));
    return previous;
  }

  /** Returns the instance to solve. */
  public Instance instance() {
    return merges == null ? unmerged : merges.coarse;
  }

  /**
   * Returns the instance with each operator's previous slot, which {@link #instance} knows only
   * under a move limit, since a vertex with a home is not contracted.
   */
  public Instance withHomes() {
    if (processorOfSlot == null || merges == null) {
      return unmerged;
    }
    return merges.appliedTo(
        unmerged.withRules(Objects.requireNonNull(rules(processorOfSlot, true))));
  }

  /**
   * Returns the previous slot of an operator of each vertex, or {@link Rules#FREE}; null if none
   * has one.
   */
  public int @Nullable [] previous() {
    if (processorOfSlot == null || merges == null || constraints.previous().isEmpty()) {
      return null;
    }
    int[] slots = previousSlots(processorOfSlot);
    return Arrays.stream(slots).allMatch(slot -> slot == Rules.FREE)
        ? null
        : merges.project(slots, v -> slots[v]);
  }

  /** Returns the share of response time that the caller gives up for fewer moves. */
  public double slack() {
    return constraints.slack();
  }

  private int[] toProcessors(int[] slotOfVertex) {
    int[] slots = processorOfSlot;
    int[] slotOfOperator = merges == null ? slotOfVertex : merges.expand(slotOfVertex);
    return slots == null
        ? slotOfOperator
        : Arrays.stream(slotOfOperator).map(slot -> slots[slot]).toArray();
  }

  /** Returns each pipeline's phase: that of its operators, or later if it has to wait. */
  public int[] phasesOf(Map<V, Integer> phaseOfOperator) {
    int[] phaseOf = new int[unmerged.phases().length];
    if (phaseOf.length == 0) {
      return Instance.NO_PHASES;
    }
    Pipelines pipelines = problem.pipelines().orElseThrow();
    phaseOfOperator.forEach(
        (operator, phase) ->
            phaseOf[pipelines.pipelineAt(graph.indexOf(operator))] =
                Math.min(phase, Integer.MAX_VALUE - phaseOf.length));
    for (int pipeline = 0; pipeline < phaseOf.length; pipeline++) {
      for (int before : pipelines.awaitedBy(pipeline)) {
        phaseOf[pipeline] = Math.max(phaseOf[pipeline], phaseOf[before] + 1);
      }
    }
    return new Renumbering(phaseOf).slotAt;
  }

  /** Returns each vertex's slot in a schedule; {@link Rules#FREE} where its processor has none. */
  public int[] slotsOf(Schedule<V> schedule) {
    int[] slots =
        processorOfSlot == null
            ? IntStream.range(0, unmerged.processors()).toArray()
            : processorOfSlot;
    int[] slotOfOperator = new int[graph.operatorCount()];
    Arrays.setAll(
        slotOfOperator,
        at -> Math.max(Rules.FREE, Arrays.binarySearch(slots, schedule.processorAt(at))));
    return merges == null ? slotOfOperator : merges.project(slotOfOperator);
  }

  /** Evaluates an assignment of the instance as a schedule of the problem. */
  public Schedule<V> toSchedule(int[] slotOfVertex) {
    return Schedule.ofIndices(problem, toProcessors(slotOfVertex));
  }

  /** Evaluates an assignment, and each pipeline's phase if there are any. */
  public Schedule<V> toSchedule(int[] slotOfVertex, int[] phaseOf) {
    if (phaseOf.length == 0) {
      return toSchedule(slotOfVertex);
    }
    Pipelines pipelines = problem.pipelines().orElseThrow();
    int[] phaseAt = new int[graph.operatorCount()];
    Arrays.setAll(phaseAt, at -> phaseOf[pipelines.pipelineAt(at)]);
    return Schedule.ofIndices(problem, toProcessors(slotOfVertex), phaseAt);
  }
}
