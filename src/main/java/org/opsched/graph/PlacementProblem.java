package org.opsched.graph;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;

/**
 * An operator graph, the processors to place it on, and constraints. Immutable.
 *
 * @param <V> the operator type
 */
public final class PlacementProblem<V> {
  private static final String OWN_MEMORY = "memory for each processor";

  private final OperatorGraph<V> graph;
  private final Cluster cluster;
  private final Constraints<V> constraints;

  /** Null for a steady stream. */
  private final @Nullable Pipelines pipelines;

  private PlacementProblem(
      OperatorGraph<V> graph,
      Cluster cluster,
      Constraints<V> constraints,
      @Nullable Pipelines pipelines) {
    this.graph = Objects.requireNonNull(graph, "graph");
    this.cluster = cluster;
    this.constraints = constraints;
    this.pipelines = pipelines;
  }

  /** Returns the problem on identical processors, without constraints. */
  public static <V> PlacementProblem<V> of(OperatorGraph<V> graph, int processors) {
    return of(graph, Cluster.identical(processors));
  }

  /**
   * Returns the problem on a cluster, without constraints.
   *
   * @throws InvalidInputException if no processor can run some operator, or loads could overflow
   */
  public static <V> PlacementProblem<V> of(OperatorGraph<V> graph, Cluster cluster) {
    ClusterFit.check(graph, cluster);
    return new PlacementProblem<>(graph, cluster, Constraints.none(), null);
  }

  /** Replaces the constraints, which may name only operators of the graph. */
  public PlacementProblem<V> withConstraints(Constraints<V> constraints) {
    requireKnown(constraints.pins().keySet(), "a pin");
    constraints.together().forEach(group -> requireKnown(group, "a together group"));
    constraints.apart().forEach(group -> requireKnown(group, "an apart group"));
    requireKnown(constraints.memory().keySet(), "a memory need");
    requireKnown(constraints.previous().keySet(), "the previous assignment");
    requireKnown(constraints.previousPhases().keySet(), "the previous phases");
    requireKnown(constraints.backward(), "a backward mark");
    long room = Long.MAX_VALUE;
    for (Map.Entry<V, Long> need : constraints.memory().entrySet()) {
      room -= need.getValue();
      if (room < 0) {
        throw new InvalidInputException(
            "operator '" + need.getKey() + "' takes the total memory past 64 bits");
      }
    }
    return new PlacementProblem<>(graph, cluster, constraints, pipelines);
  }

  private void requireKnown(Collection<V> operators, String where) {
    for (V operator : operators) {
      if (!graph.contains(operator)) {
        throw new InvalidInputException(where + " names the unknown operator '" + operator + "'");
      }
    }
  }

  /**
   * Replaces the number of identical processors.
   *
   * @throws InvalidInputException if the problem lists its processors
   */
  public PlacementProblem<V> withProcessors(int processors) {
    if (!cluster.isStandard()) {
      throw new InvalidInputException(
          "a number of processors cannot replace a list of them; give another cluster");
    }
    return withCluster(Cluster.identical(processors));
  }

  /** Replaces the processors. */
  public PlacementProblem<V> withCluster(Cluster other) {
    ClusterFit.check(graph, other);
    return new PlacementProblem<>(graph, other, constraints, pipelines);
  }

  /**
   * Asks for the time of one run, not of a steady stream. Each operator then also gets a phase, the
   * phases run in turn, and the response time is the sum of their largest loads.
   *
   * @throws InvalidInputException naming the edge at fault, if the graph admits no phases
   */
  public PlacementProblem<V> asOneRun() {
    return new PlacementProblem<>(graph, cluster, constraints, Pipelines.of(graph));
  }

  /** Asks for the largest load of a steady stream, as a new problem does. */
  public PlacementProblem<V> asStream() {
    return new PlacementProblem<>(graph, cluster, constraints, null);
  }

  /** Returns whether the time of one run is asked for. */
  public boolean isOneRun() {
    return pipelines != null;
  }

  /**
   * Returns the graph's pipelines, if the time of one run is asked for.
   *
   * @hidden for the solvers, and no part of the API
   */
  @SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
  public Optional<Pipelines> pipelines() {
    return Optional.ofNullable(pipelines);
  }

  /** Returns the processors. */
  public Cluster cluster() {
    return cluster;
  }

  /** Returns a processor's memory, if it is limited. */
  public OptionalLong memoryOf(int processor) {
    OptionalLong own = cluster.processor(processor).memory();
    return own.isPresent() ? own : constraints.memoryPerProcessor();
  }

  /** Names what sets this problem apart from identical processors joined by edges of one price. */
  public List<String> clusterFeatures() {
    List<String> features = new ArrayList<>();
    if (!cluster.values(Processor::speed).allMatch(BigDecimal.ONE::equals)) {
      features.add("speeds");
    }
    if (graph.hasCostsByKind()) {
      features.add("costs by kind");
    }
    if (!constraints.memory().isEmpty()
        && cluster.values(Processor::memory).anyMatch(OptionalLong::isPresent)) {
      features.add(OWN_MEMORY);
    }
    if (!cluster.values(Processor::transferFactor).allMatch(BigDecimal.ONE::equals)) {
      features.add("transfer factors");
    }
    if (!cluster.distances().stream().allMatch(BigDecimal.ONE::equals)) {
      features.add("distances");
    }
    if (graph.hasSharedOutputs()) {
      features.add("shared outputs");
    }
    return List.copyOf(features);
  }

  /**
   * Returns whether every processor has speed 1 and every cut edge costs both its ends its cost.
   *
   * @hidden for the solvers, and no part of the API
   */
  @SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
  public boolean hasPlainLoads() {
    return clusterFeatures().stream().allMatch(OWN_MEMORY::equals);
  }

  /** Returns whether there are no constraints, no {@link #clusterFeatures}, and no phases. */
  public boolean isPlain() {
    return constraints.isEmpty() && !isOneRun() && clusterFeatures().isEmpty();
  }

  /** Returns the graph to place. */
  public OperatorGraph<V> graph() {
    return graph;
  }

  /** Returns the number of processors. */
  public int processors() {
    return cluster.size();
  }

  /** Returns the constraints. */
  public Constraints<V> constraints() {
    return constraints;
  }

  /** Throws, naming the scheduler and all that it would ignore, unless {@link #isPlain}. */
  public void requireUnconstrained(String scheduler) {
    if (!isPlain()) {
      List<String> demands = new ArrayList<>(constraints.kinds());
      demands.addAll(clusterFeatures());
      if (isOneRun()) {
        demands.add("the phases of one run");
      }
      throw new InvalidInputException(
          scheduler
              + " cannot honour "
              + String.join(", ", demands)
              + (isOneRun() ? "; use auto, fast or exact" : "; use auto, fast, exact or cp-sat"));
    }
  }

  /**
   * Visits each producer and reader that ordered stages keep in order: neither is backward.
   *
   * @hidden for the solvers, and no part of the API
   */
  @SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
  public void forEachPrecedence(FlowTable.Visitor visitor) {
    BitSet backward = new BitSet();
    constraints.backward().forEach(operator -> backward.set(graph.indexOf(operator)));
    graph
        .flowTable()
        .forEachReader(
            (flow, from, reader) -> {
              if (!backward.get(from) && !backward.get(reader)) {
                visitor.visit(flow, from, reader);
              }
            });
  }

  /** Describes each constraint that an assignment of all operators breaks; none if it is valid. */
  public List<String> violations(Map<V, Integer> assignment) {
    return Violations.of(this, toIndices(assignment, "the assignment"));
  }

  int[] toIndices(Map<V, Integer> assignment, String what) {
    requireKnown(assignment.keySet(), what);
    int[] processorAt = new int[graph.operatorCount()];
    for (int index = 0; index < processorAt.length; index++) {
      V operator = graph.operators().get(index);
      Integer processor = assignment.get(operator);
      if (processor == null) {
        throw new InvalidInputException(what + " leaves out operator '" + operator + "'");
      }
      processorAt[index] = processor;
    }
    return processorAt;
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    return JavaText.isSmall(graph) && cluster.groups().size() <= JavaText.MAX_PARTS
        ? JavaText.of(this)
        : graph + " on " + processors() + " processors";
  }
}
