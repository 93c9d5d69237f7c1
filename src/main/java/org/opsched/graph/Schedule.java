package org.opsched.graph;

import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Renumbering;
import org.opsched.run.Proofs;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/**
 * A valid assignment of operators to processors, with its loads and a lower bound on the optimum.
 * Immutable. The loads are always computed here, from the assignment.
 *
 * @param <V> the operator type
 */
public final class Schedule<V> implements Result<Long> {
  private final PlacementProblem<V> problem;
  private final int[] processorAt;

  /** Each operator's phase, without gaps; null for a steady stream. */
  private final int @Nullable [] phaseAt;

  private final List<List<ProcessorLoad>> loadsByPhase;
  private final List<ProcessorLoad> loads;
  private final ProcessorLoad bottleneck;
  private final long responseTime;
  private final long lowerBound;
  private final String proof;
  private final StopReason stopReason;
  private final String solver;
  private final Map<String, Long> statistics;

  private Schedule(PlacementProblem<V> problem, int[] processorAt, int @Nullable [] phaseAt) {
    List<String> faults = Violations.of(problem, processorAt);
    if (!faults.isEmpty()) {
      throw new InvalidInputException(faults.get(0));
    }
    this.problem = problem;
    this.processorAt = processorAt;
    this.phaseAt = phaseAt;
    loadsByPhase =
        Loads.measure(problem, processorAt, phaseAt == null ? index -> 0 : index -> phaseAt[index]);
    loads = loadsByPhase.size() == 1 ? loadsByPhase.get(0) : ProcessorLoad.summed(loadsByPhase);
    bottleneck = busiest(loads);
    long sum = 0;
    for (List<ProcessorLoad> phase : loadsByPhase) {
      sum += busiest(phase).total();
    }
    responseTime = sum;
    long heaviest = 0;
    for (int index = 0; index < processorAt.length; index++) {
      heaviest = Math.max(heaviest, problem.graph().costAt(index));
    }
    lowerBound =
        Math.max(
            Longs.ceilDiv(problem.graph().totalCost(), problem.cluster().totalSpeed()),
            Longs.ceilDiv(heaviest, problem.cluster().topSpeed()));
    proof = Proofs.AVERAGE;
    stopReason = StopReason.COMPLETED;
    solver = "given";
    statistics = Map.of();
  }

  private Schedule(
      Schedule<V> base,
      long lowerBound,
      String proof,
      StopReason stopReason,
      String solver,
      Map<String, Long> statistics) {
    problem = base.problem;
    processorAt = base.processorAt;
    phaseAt = base.phaseAt;
    loadsByPhase = base.loadsByPhase;
    loads = base.loads;
    responseTime = base.responseTime;
    bottleneck = base.bottleneck;
    this.lowerBound = lowerBound;
    this.proof = proof;
    this.stopReason = stopReason;
    this.solver = solver;
    this.statistics = statistics;
  }

  /**
   * Evaluates an assignment. Its lower bound is the larger of the total cost over the total speed,
   * and the heaviest operator at the greatest speed. In one run, each operator gets its earliest
   * phase.
   *
   * @throws InvalidInputException if an operator is missing or a constraint is broken
   */
  public static <V> Schedule<V> of(PlacementProblem<V> problem, Map<V, Integer> assignment) {
    return ofIndices(problem, problem.toIndices(assignment, "the assignment"));
  }

  /** Evaluates an assignment and the phases of {@link PlacementProblem#asOneRun one run}. */
  public static <V> Schedule<V> of(
      PlacementProblem<V> problem, Map<V, Integer> assignment, Map<V, Integer> phases) {
    return ofIndices(
        problem,
        problem.toIndices(assignment, "the assignment"),
        problem.toIndices(phases, "the list of phases"));
  }

  /** Evaluates an assignment given by operator index. The array is copied. */
  public static <V> Schedule<V> ofIndices(PlacementProblem<V> problem, int[] processorAt) {
    int[] earliest =
        problem
            .pipelines()
            .map(
                pipelines ->
                    IntStream.range(0, problem.graph().operatorCount())
                        .map(index -> pipelines.earliestPhase(pipelines.pipelineAt(index)))
                        .toArray())
            .orElse(null);
    return new Schedule<>(problem, copy(problem, processorAt), earliest);
  }

  /** Evaluates an assignment and phases given by operator index. Unused phases are closed up. */
  public static <V> Schedule<V> ofIndices(
      PlacementProblem<V> problem, int[] processorAt, int[] phaseAt) {
    if (!problem.isOneRun()) {
      throw new InvalidInputException("a steady stream has no phases; ask for one run");
    }
    int[] phases = new Renumbering(copy(problem, phaseAt)).slotAt;
    FlowTable flows = problem.graph().flowTable();
    flows.forEachReader(
        (flow, from, reader) -> {
          if (flows.isBlocking(flow)
              ? phases[reader] <= phases[from]
              : phases[reader] != phases[from]) {
            throw new InvalidInputException(
                problem.graph().flows().get(flow)
                    + (flows.isBlocking(flow)
                        ? " is blocking, so it must lead to a later phase"
                        : " is pipelined, so it must stay within one phase"));
          }
        });
    return new Schedule<>(problem, copy(problem, processorAt), phases);
  }

  private static int[] copy(PlacementProblem<?> problem, int[] valueAt) {
    if (valueAt.length != problem.graph().operatorCount()) {
      throw new InvalidInputException(
          "the assignment has "
              + valueAt.length
              + " entries for "
              + problem.graph().operatorCount()
              + " operators");
    }
    return valueAt.clone();
  }

  private static ProcessorLoad busiest(List<ProcessorLoad> loads) {
    ProcessorLoad busiest = loads.isEmpty() ? new ProcessorLoad(0, 0, 0) : loads.get(0);
    for (ProcessorLoad load : loads) {
      busiest = load.total() > busiest.total() ? load : busiest;
    }
    return busiest;
  }

  /** Evaluates the same processors and phases, by operator index, for another problem. */
  public <W> Schedule<W> appliedTo(PlacementProblem<W> other) {
    return phaseAt != null && other.isOneRun()
        ? ofIndices(other, processorAt, phaseAt)
        : ofIndices(other, processorAt);
  }

  /** Adds a bound that the caller has proven. The higher of the old and the new one stands. */
  public Schedule<V> withLowerBound(long bound) {
    return withLowerBound(bound, Proofs.GIVEN);
  }

  /** Adds a bound with the name of its proof. */
  public Schedule<V> withLowerBound(long bound, String proof) {
    if (bound > responseTime()) {
      throw new IllegalArgumentException(
          "the bound " + bound + " exceeds the response time " + responseTime());
    }
    return bound > lowerBound
        ? new Schedule<>(this, bound, proof, stopReason, solver, statistics)
        : this;
  }

  /** Records which solver made this schedule, and why it stopped. */
  public Schedule<V> withOrigin(String solver, StopReason stopReason) {
    return new Schedule<>(this, lowerBound, proof, stopReason, solver, statistics);
  }

  /** Records the solver's counters. */
  public Schedule<V> withStatistics(Map<String, Long> statistics) {
    return new Schedule<>(
        this,
        lowerBound,
        proof,
        stopReason,
        solver,
        Collections.unmodifiableMap(new LinkedHashMap<>(statistics)));
  }

  /** Returns the problem that this schedule answers. */
  public PlacementProblem<V> problem() {
    return problem;
  }

  /** Returns the largest load; in one run, the sum of that over the phases. */
  public long responseTime() {
    return responseTime;
  }

  /** Returns a proven lower bound on the response time of every schedule for the problem. */
  public long lowerBound() {
    return lowerBound;
  }

  @Override
  public String proof() {
    return proof;
  }

  /** Returns {@link #responseTime()}. */
  @Override
  public Long value() {
    return responseTime;
  }

  /** Returns {@link #lowerBound()}. */
  @Override
  public Long bound() {
    return lowerBound;
  }

  /** Returns responseTime / lowerBound − 1, the most by which this can exceed the optimum. */
  @Override
  public double gap() {
    return lowerBound == responseTime() ? 0 : (double) (responseTime() - lowerBound) / lowerBound;
  }

  /** Returns {@code OPTIMAL} if the response time equals the bound, else {@code FEASIBLE}. */
  @Override
  public Status status() {
    return lowerBound == responseTime() ? Status.OPTIMAL : Status.FEASIBLE;
  }

  /** Returns why the solver stopped. */
  @Override
  public StopReason stopReason() {
    return status() == Status.OPTIMAL ? StopReason.PROVED_OPTIMAL : stopReason;
  }

  /** Returns the solver's name. */
  public String solver() {
    return solver;
  }

  /** Returns the solver's counters, such as table sizes. Which there are depends on the solver. */
  public Map<String, Long> statistics() {
    return statistics;
  }

  /** Returns an operator's processor, counted from 0. */
  public int processorOf(V operator) {
    return processorAt[problem.graph().indexOf(operator)];
  }

  /** Returns the processor of the operator with this index. */
  public int processorAt(int index) {
    return processorAt[index];
  }

  /** Builds the map from each operator to its processor, in the graph's order. */
  public Map<V, Integer> assignment() {
    return byOperator(this::processorAt);
  }

  /** Builds the map from each operator to its phase, in the graph's order. */
  public Map<V, Integer> phases() {
    return byOperator(this::phaseAt);
  }

  private Map<V, Integer> byOperator(IntUnaryOperator valueAt) {
    Map<V, Integer> values = new LinkedHashMap<>();
    for (int index = 0; index < processorAt.length; index++) {
      values.put(problem.graph().operators().get(index), valueAt.applyAsInt(index));
    }
    return Collections.unmodifiableMap(values);
  }

  /** Lists one processor's operators, in the graph's order. */
  public List<V> operatorsOn(int processor) {
    return IntStream.range(0, processorAt.length)
        .filter(index -> processorAt[index] == processor)
        .mapToObj(problem.graph().operators()::get)
        .toList();
  }

  /** Returns the loads of the processors that run an operator, by rising number. */
  public List<ProcessorLoad> loads() {
    return loads;
  }

  /** Returns one processor's load, which is zero if it is idle. */
  public ProcessorLoad loadOf(int processor) {
    ProcessorLoad idle =
        new ProcessorLoad(Objects.checkIndex(processor, problem.processors()), 0, 0);
    int slot =
        Collections.binarySearch(loads, idle, Comparator.comparingInt(ProcessorLoad::processor));
    return slot < 0 ? idle : loads.get(slot);
  }

  /** Returns the first processor with the largest load. */
  public ProcessorLoad bottleneck() {
    return bottleneck;
  }

  /** Returns the total cost at the greatest speed, as on one processor, over the response time. */
  public double speedUp() {
    return responseTime() == 0
        ? 1
        : (double) problem.graph().totalCost()
            / problem.cluster().topSpeed().doubleValue()
            / (double) responseTime();
  }

  /**
   * Lists those of the graph's {@link OperatorGraph#edges} whose ends are on different processors.
   */
  public List<OperatorGraph.Edge<V>> cutEdges() {
    return problem.graph().edges().stream()
        .filter(edge -> processorOf(edge.from()) != processorOf(edge.to()))
        .toList();
  }

  /** Lists the busy processors so that data flows forwards; none unless the stages are ordered. */
  public List<Integer> stages() {
    return problem.constraints().ordered()
        ? Violations.stages(problem, processorAt).orElseThrow()
        : List.of();
  }

  /** Returns the number of phases. A steady stream has one, and an empty graph none. */
  public int phaseCount() {
    return loadsByPhase.size();
  }

  /** Returns an operator's phase, counted from 0. */
  public int phaseOf(V operator) {
    return phaseAt(problem.graph().indexOf(operator));
  }

  /** Returns the phase of the operator with this index. */
  public int phaseAt(int index) {
    return phaseAt == null ? 0 : phaseAt[index];
  }

  /** Returns the loads of the processors that compute or send in a phase, by rising number. */
  public List<ProcessorLoad> loadsIn(int phase) {
    return loadsByPhase.get(phase);
  }

  /** Returns how long a phase takes, which is its largest load. */
  public long phaseTime(int phase) {
    return busiest(loadsIn(phase)).total();
  }

  /** Builds the map from each processor that holds memory to how much it holds. */
  public Map<Integer, Long> memoryInUse() {
    Map<Integer, Long> used = new TreeMap<>();
    problem
        .constraints()
        .memory()
        .forEach((operator, need) -> used.merge(processorOf(operator), need, Long::sum));
    return Collections.unmodifiableMap(used);
  }

  /** Lists the operators that left their {@link Constraints#previous} processor. */
  public List<Move<V>> moves() {
    return problem.constraints().previous().entrySet().stream()
        .map(home -> new Move<>(home.getKey(), home.getValue(), processorOf(home.getKey())))
        .filter(move -> move.from() != move.to())
        .toList();
  }

  @Override
  public String toString() {
    return status()
        + " schedule by "
        + solver
        + ": response time "
        + responseTime()
        + ", lower bound "
        + lowerBound;
  }

  /**
   * An operator that changes processor.
   *
   * @param operator the operator
   * @param from its previous processor
   * @param to its new processor
   * @param <V> the operator type
   */
  public record Move<V>(V operator, int from, int to) {}
}
