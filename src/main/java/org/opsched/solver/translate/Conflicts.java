package org.opsched.solver.translate;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.Longs;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.compact.Precedence;

/** Finds the contradictions among constraints that can be named without a search. */
final class Conflicts<V> {
  private static final int NAMES_SHOWN = 8;

  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final Constraints<V> constraints;
  private final int processors;

  /** The sets of operators that must share a processor. */
  private final DisjointSets units;

  private Conflicts(PlacementProblem<V> problem) {
    this.problem = problem;
    graph = problem.graph();
    constraints = problem.constraints();
    processors = problem.processors();
    units = new DisjointSets(graph.operatorCount());
  }

  /** Returns the sets of operators that must share a processor, or throws with a conflict. */
  static <V> DisjointSets mergeAndCheck(PlacementProblem<V> problem, @Nullable Precedence order) {
    Conflicts<V> conflicts = new Conflicts<>(problem);
    conflicts.mergeTogetherGroups();
    conflicts.mergePins();
    if (order != null) {
      conflicts.mergeCycles(order);
    }
    conflicts.checkPins();
    conflicts.checkApartGroups();
    conflicts.checkRoom();
    conflicts.checkMoves();
    conflicts.checkIdle();
    return conflicts.units;
  }

  private int unitOf(V operator) {
    return units.find(graph.indexOf(operator));
  }

  private void mergeTogetherGroups() {
    for (List<V> group : constraints.together()) {
      group.forEach(operator -> units.mergeInto(unitOf(group.get(0)), unitOf(operator)));
    }
  }

  private void mergePins() {
    Map<Integer, V> firstOnProcessor = new HashMap<>();
    constraints
        .pins()
        .forEach(
            (operator, pin) ->
                units.mergeInto(
                    unitOf(firstOnProcessor.computeIfAbsent(pin, unused -> operator)),
                    unitOf(operator)));
  }

  /** Stages that sent to each other in a cycle would have no order. */
  private void mergeCycles(Precedence order) {
    int[] unitAt = IntStream.range(0, graph.operatorCount()).map(units::find).toArray();
    int[] cycleOf = order.later.quotient(unitAt, unitAt.length).strongComponents();
    for (int unit = 0; unit < cycleOf.length; unit++) {
      units.mergeInto(cycleOf[unit], unit);
    }
  }

  private String bonds() {
    return constraints.ordered()
        ? "together groups, pins or the order of the stages"
        : "together groups or pins";
  }

  private void checkPins() {
    Map<Integer, V> pinnedInUnit = new HashMap<>();
    constraints
        .pins()
        .forEach(
            (operator, pin) -> {
              if (pin >= processors) {
                throw NoSolutionException.infeasible(
                    "'"
                        + operator
                        + "' is pinned to processor "
                        + pin
                        + ", but the processors are 0 to "
                        + (processors - 1));
              }
              V other = pinnedInUnit.putIfAbsent(unitOf(operator), operator);
              if (other != null && !pin.equals(constraints.pins().get(other))) {
                throw NoSolutionException.infeasible(
                    "'"
                        + other
                        + "' and '"
                        + operator
                        + "' must be together"
                        + (constraints.ordered() ? ", through " + bonds() : "")
                        + ", but are pinned to processors "
                        + constraints.pins().get(other)
                        + " and "
                        + pin);
              }
            });
  }

  private void checkApartGroups() {
    for (List<V> group : constraints.apart()) {
      if (group.size() > processors) {
        throw NoSolutionException.infeasible(
            "the apart group "
                + names(group)
                + " needs "
                + group.size()
                + " processors, but there are "
                + processors);
      }
      Map<Integer, V> memberInUnit = new HashMap<>();
      for (V operator : group) {
        V other = memberInUnit.putIfAbsent(unitOf(operator), operator);
        if (other != null) {
          throw NoSolutionException.infeasible(
              "'"
                  + other
                  + "' and '"
                  + operator
                  + "' must be apart, but "
                  + bonds()
                  + " put them on one processor");
        }
      }
    }
  }

  /** Each unit needs a processor of its kind and size, and all together need enough memory. */
  private void checkRoom() {
    Map<Optional<String>, Integer> roomiestOfKind = new HashMap<>();
    long capacity = 0;
    int first = 0;
    for (Cluster.Group group : problem.cluster().groups()) {
      roomiestOfKind.merge(
          group.processor().kind(),
          first,
          (one, other) -> memoryOf(other) > memoryOf(one) ? other : one);
      capacity =
          Longs.saturatedSum(capacity, Longs.saturatedProduct(memoryOf(first), group.count()));
      first += group.count();
    }
    if (!constraints.memory().isEmpty() || graph.hasCostsByKind()) {
      Map<Integer, List<V>> members =
          graph.operators().stream()
              .collect(
                  Collectors.groupingBy(this::unitOf, LinkedHashMap::new, Collectors.toList()));
      members.values().forEach(unit -> checkRoom(unit, roomiestOfKind.values()));
    }
    long total = need(graph.operators());
    if (total > capacity) {
      throw NoSolutionException.infeasible(
          "the operators need memory "
              + total
              + ", but "
              + processors
              + " processors have "
              + capacity);
    }
  }

  private void checkRoom(List<V> unit, Collection<Integer> roomiest) {
    Optional<Integer> pin =
        unit.stream().map(constraints.pins()::get).filter(Objects::nonNull).findFirst();
    long room = -1;
    for (int processor : pin.<Collection<Integer>>map(List::of).orElse(roomiest)) {
      Processor candidate = problem.cluster().processor(processor);
      if (unit.stream()
          .allMatch(operator -> graph.costAt(graph.indexOf(operator), candidate).isPresent())) {
        room = Math.max(room, memoryOf(processor));
      }
    }
    if (need(unit) > room) {
      String culprit =
          unit.size() == 1
              ? "'" + unit.get(0) + "' needs"
              : names(unit) + " must share a processor and need";
      String where =
          pin.map(processor -> "its pin, processor " + processor + ",")
              .orElse(
                  problem.cluster().isStandard()
                      ? "a processor"
                      : "the largest processor that could run it");
      throw NoSolutionException.infeasible(
          room < 0
              ? culprit
                  + " a kind that "
                  + pin.map(processor -> where + " is not").orElse("no processor is")
              : culprit + " memory " + need(unit) + ", but " + where + " has " + room);
    }
  }

  private long need(List<V> operators) {
    return constraints.memory().isEmpty()
        ? 0
        : operators.stream()
            .mapToLong(operator -> constraints.memory().getOrDefault(operator, 0L))
            .sum();
  }

  private long memoryOf(int processor) {
    return problem.memoryOf(processor).orElse(Long.MAX_VALUE);
  }

  private void checkIdle() {
    if (constraints.noIdle() && units.count() < processors) {
      throw NoSolutionException.infeasible(
          "no processor may be idle, but the operators can fill only "
              + units.count()
              + " of "
              + processors
              + (units.count() < graph.operatorCount() ? ", given " + bonds() : ""));
    }
  }

  private void checkMoves() {
    List<V> forced =
        constraints.previous().entrySet().stream()
            .filter(
                home ->
                    home.getValue() >= processors
                        || !constraints
                            .pins()
                            .getOrDefault(home.getKey(), home.getValue())
                            .equals(home.getValue()))
            .map(Map.Entry::getKey)
            .toList();
    int maxMoves = constraints.maxMoves().orElse(Integer.MAX_VALUE);
    if (forced.size() > maxMoves) {
      throw NoSolutionException.infeasible(
          names(forced)
              + " must move, being pinned elsewhere or on a processor that is gone, but maxMoves is "
              + maxMoves);
    }
  }

  private String names(List<V> operators) {
    return operators.stream()
        .limit(NAMES_SHOWN)
        .map(operator -> "'" + operator + "'")
        .collect(Collectors.joining(", ", "[", operators.size() > NAMES_SHOWN ? ", ...]" : "]"));
  }
}
