package org.opsched.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Renumbering;

/** Describes the constraints that an assignment breaks. */
final class Violations<V> {
  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final Constraints<V> constraints;
  private final int[] processorAt;
  private final List<String> faults = new ArrayList<>();

  private Violations(PlacementProblem<V> problem, int[] processorAt) {
    this.problem = problem;
    this.processorAt = processorAt;
    graph = problem.graph();
    constraints = problem.constraints();
  }

  static <V> List<String> of(PlacementProblem<V> problem, int[] processorAt) {
    Violations<V> check = new Violations<>(problem, processorAt);
    check.checkProcessors();
    if (!problem.constraints().isEmpty()) {
      check.checkPinsAndGroups();
      check.checkMoves();
    }
    check.checkMemory();
    if (problem.constraints().noIdle()) {
      long idle = problem.processors() - Arrays.stream(processorAt).distinct().count();
      if (idle > 0) {
        check.faults.add(
            "no processor may be idle, but " + idle + " of " + problem.processors() + " would be");
      }
    }
    if (problem.constraints().ordered() && stages(problem, processorAt).isEmpty()) {
      check.faults.add(
          "the processors send to each other in a cycle, but the stages must be ordered");
    }
    return check.faults;
  }

  /** Lists the busy processors so that data flows forwards; empty if it flows in a cycle. */
  static <V> Optional<List<Integer>> stages(PlacementProblem<V> problem, int[] processorAt) {
    Renumbering busy = new Renumbering(processorAt);
    int[] order =
        new Digraph(processorAt.length, orderingEnds(problem))
            .quotient(busy.slotAt, busy.used.length)
            .topologicalOrder();
    return order.length < busy.used.length
        ? Optional.empty()
        : Optional.of(Arrays.stream(order).mapToObj(slot -> busy.used[slot]).toList());
  }

  private static <V> IntList orderingEnds(PlacementProblem<V> problem) {
    IntList ends = new IntList();
    problem.forEachPrecedence(
        (flow, from, reader) -> {
          ends.add(from);
          ends.add(reader);
        });
    return ends;
  }

  private int processorOf(V operator) {
    return processorAt[graph.indexOf(operator)];
  }

  private boolean exists(int processor) {
    return processor >= 0 && processor < problem.processors();
  }

  private void checkProcessors() {
    for (int index = 0; index < processorAt.length; index++) {
      if (!exists(processorAt[index])) {
        faults.add(placeOf(index) + ", but the processors are 0 to " + (problem.processors() - 1));
      } else if (graph.hasCostsByKind()
          && graph.costAt(index, problem.cluster().processor(processorAt[index])).isEmpty()) {
        faults.add(
            placeOf(index) + ", but runs only on the kinds " + graph.costsByKindAt(index).keySet());
      }
    }
  }

  private String placeOf(int index) {
    return "operator '" + graph.operators().get(index) + "' is on processor " + processorAt[index];
  }

  private void checkPinsAndGroups() {
    constraints
        .pins()
        .forEach(
            (operator, pin) -> {
              if (processorOf(operator) != pin) {
                faults.add("operator '" + operator + "' is not on processor " + pin + ", its pin");
              }
            });
    for (List<V> group : constraints.together()) {
      if (group.stream().mapToInt(this::processorOf).distinct().count() > 1) {
        faults.add("the together group " + group + " is split");
      }
    }
    for (List<V> group : constraints.apart()) {
      if (group.stream().mapToInt(this::processorOf).distinct().count() < group.size()) {
        faults.add("members of the apart group " + group + " share a processor");
      }
    }
  }

  private void checkMemory() {
    Map<Integer, Long> used = new TreeMap<>();
    constraints
        .memory()
        .forEach((operator, need) -> used.merge(processorOf(operator), need, Long::sum));
    used.forEach(
        (processor, need) -> {
          long capacity =
              (exists(processor) ? problem.memoryOf(processor) : constraints.memoryPerProcessor())
                  .orElse(Long.MAX_VALUE);
          if (need > capacity) {
            faults.add("processor " + processor + " needs memory " + need + " but has " + capacity);
          }
        });
  }

  private void checkMoves() {
    long moves =
        constraints.previous().entrySet().stream()
            .filter(home -> processorOf(home.getKey()) != home.getValue())
            .count();
    int maxMoves = constraints.maxMoves().orElse(Integer.MAX_VALUE);
    if (moves > maxMoves) {
      faults.add(moves + " operators move, but maxMoves is " + maxMoves);
    }
  }
}
