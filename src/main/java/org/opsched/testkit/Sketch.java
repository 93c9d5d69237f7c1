package org.opsched.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;

/**
 * A plain problem on the operators 0, 1, 2, …, in a form that is easy to vary. It keeps its
 * family's shape.
 */
record Sketch(List<Long> costs, List<OperatorGraph.Edge<Integer>> edges, int processors) {
  static Sketch of(OperatorGraph<Integer> graph, int processors) {
    return new Sketch(
        graph.operators().stream().map(graph::costOf).toList(), graph.edges(), processors);
  }

  PlacementProblem<Integer> toProblem() {
    OperatorGraph.Builder<Integer> graph = OperatorGraph.builder();
    IntStream.range(0, costs.size()).forEach(v -> graph.operator(v, costs.get(v)));
    edges.forEach(edge -> graph.edge(edge.from(), edge.to(), edge.cost()));
    return PlacementProblem.of(graph.build(), processors);
  }

  /** The operators come first, and then the edges. */
  int parts() {
    return costs.size() + edges.size();
  }

  long costAt(int part) {
    return part < costs.size() ? costs.get(part) : edges.get(part - costs.size()).cost();
  }

  /** Takes the new cost of each part. */
  Sketch repriced(IntToLongFunction costOf) {
    return new Sketch(
        IntStream.range(0, costs.size()).mapToLong(costOf).boxed().toList(),
        IntStream.range(0, edges.size())
            .mapToObj(
                at ->
                    new OperatorGraph.Edge<>(
                        edges.get(at).from(),
                        edges.get(at).to(),
                        costOf.applyAsLong(costs.size() + at)))
            .toList(),
        processors);
  }

  Sketch withCost(int part, long cost) {
    return repriced(each -> each == part ? cost : costAt(each));
  }

  private Sketch without(int operator) {
    IntUnaryOperator moved = v -> v > operator ? v - 1 : v;
    List<Long> fewer = new ArrayList<>(costs);
    fewer.remove(operator);
    return new Sketch(
        fewer,
        edges.stream()
            .filter(edge -> edge.from() != operator && edge.to() != operator)
            .map(
                edge ->
                    new OperatorGraph.Edge<>(
                        moved.applyAsInt(edge.from()), moved.applyAsInt(edge.to()), edge.cost()))
            .toList(),
        processors);
  }

  /**
   * Lists smaller problems, the boldest first. Every family stays itself without a leaf or its last
   * operator.
   */
  List<Sketch> simpler() {
    List<Sketch> simpler = new ArrayList<>();
    for (int v = costs.size() - 1; v >= 0; v--) {
      int operator = v;
      if (v == costs.size() - 1
          || edges.stream().filter(edge -> edge.from() == operator || edge.to() == operator).count()
              <= 1) {
        simpler.add(without(v));
      }
    }
    if (processors > 1) {
      simpler.add(new Sketch(costs, edges, processors - 1));
    }
    simpler.add(repriced(part -> (costAt(part) + 1) / 2));
    simpler.add(repriced(part -> costAt(part) - costAt(part) / 4));
    simpler.add(repriced(part -> Math.max(Math.min(1, costAt(part)), costAt(part) - 1)));
    for (int part = 0; part < parts(); part++) {
      for (long cost : new long[] {1, costAt(part) / 2, costAt(part) - 1}) {
        simpler.add(cost > 0 && cost < costAt(part) ? withCost(part, cost) : this);
      }
    }
    return simpler.stream().filter(other -> !other.equals(this)).distinct().toList();
  }

  /** Enumerates the partitions, and drops those whose loads so far are too high. */
  long optimum() {
    return least(0, new int[costs.size()], new long[processors], 0, Long.MAX_VALUE);
  }

  private long least(int v, int[] processorOf, long[] loads, int used, long known) {
    long largest = Arrays.stream(loads).max().orElse(0);
    if (v == costs.size() || largest >= known) {
      return Math.min(known, largest);
    }
    long best = known;
    for (int k = 0; k < Math.min(used + 1, processors); k++) {
      processorOf[v] = k;
      long[] next = loads.clone();
      next[k] += costs.get(v);
      for (OperatorGraph.Edge<Integer> edge : edges) {
        if (Math.max(edge.from(), edge.to()) == v
            && processorOf[edge.from()] != processorOf[edge.to()]) {
          next[processorOf[edge.from()]] += edge.cost();
          next[processorOf[edge.to()]] += edge.cost();
        }
      }
      best = least(v + 1, processorOf, next, Math.max(used, k + 1), best);
    }
    return best;
  }
}
