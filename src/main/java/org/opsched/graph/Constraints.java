package org.opsched.graph;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.text.JavaLiterals;

/**
 * What a deployment demands of a schedule. Immutable.
 *
 * <pre>{@code
 * Constraints<String> constraints = Constraints.<String>builder()
 *     .pin("scan", 0).apart(List.of("primary", "standby"))
 *     .memory("join", 3).memoryPerProcessor(16).build();
 * }</pre>
 *
 * @param <V> the operator type
 */
public final class Constraints<V> {
  private final Map<V, Integer> pins;
  private final List<List<V>> together;
  private final List<List<V>> apart;
  private final Map<V, Long> memory;
  private final OptionalLong memoryPerProcessor;
  private final Map<V, Integer> previous;
  private final Map<V, Integer> previousPhases;
  private final OptionalInt maxMoves;
  private final double slack;
  private final boolean ordered;
  private final Set<V> backward;
  private final boolean noIdle;

  private Constraints(Builder<V> builder) {
    pins = frozen(builder.pins);
    together = List.copyOf(builder.together);
    apart = List.copyOf(builder.apart);
    memory = frozen(builder.memory);
    memoryPerProcessor = builder.memoryPerProcessor;
    previous = frozen(builder.previous);
    previousPhases = frozen(builder.previousPhases);
    maxMoves = builder.maxMoves;
    slack = builder.slack;
    ordered = builder.ordered;
    noIdle = builder.noIdle;
    backward = Collections.unmodifiableSet(new LinkedHashSet<>(builder.backward));
  }

  private static <K, T> Map<K, T> frozen(Map<K, T> map) {
    return Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }

  /** Returns no constraints. */
  public static <V> Constraints<V> none() {
    return new Builder<V>().build();
  }

  /** Starts with no constraints. */
  public static <V> Builder<V> builder() {
    return new Builder<>();
  }

  /** Starts with these constraints. */
  public Builder<V> toBuilder() {
    Builder<V> builder = new Builder<>();
    builder.pins.putAll(pins);
    builder.together.addAll(together);
    builder.apart.addAll(apart);
    builder.memory.putAll(memory);
    builder.memoryPerProcessor = memoryPerProcessor;
    builder.previous.putAll(previous);
    builder.previousPhases.putAll(previousPhases);
    builder.maxMoves = maxMoves;
    builder.slack = slack;
    builder.ordered = ordered;
    builder.noIdle = noIdle;
    builder.backward.addAll(backward);
    builder.knowsPrevious = !previous.isEmpty() || maxMoves.isPresent() || slack > 0;
    builder.knowsOrder = ordered || !backward.isEmpty();
    return builder;
  }

  /** Returns the processor of each pinned operator. */
  public Map<V, Integer> pins() {
    return pins;
  }

  /** Returns the groups that must each share a processor. */
  public List<List<V>> together() {
    return together;
  }

  /** Returns the groups of which no two members may share a processor. */
  public List<List<V>> apart() {
    return apart;
  }

  /** Returns the memory of the operators that were given one; the others need none. */
  public Map<V, Long> memory() {
    return memory;
  }

  /** Returns the memory of each processor, if it is limited. */
  public OptionalLong memoryPerProcessor() {
    return memoryPerProcessor;
  }

  /** Returns where operators run now. Those that it omits move for free. */
  public Map<V, Integer> previous() {
    return previous;
  }

  /** Returns the phases in which operators run now, as far as they were given. */
  public Map<V, Integer> previousPhases() {
    return previousPhases;
  }

  /** Returns the most operators that may leave their previous processor, if that is limited. */
  public OptionalInt maxMoves() {
    return maxMoves;
  }

  /** Returns the share of response time that may be given up for fewer moves; 0 by default. */
  public double slack() {
    return slack;
  }

  /** Returns whether data must flow one way through the processors. */
  public boolean ordered() {
    return ordered;
  }

  /** Returns the operators whose edges impose no order. */
  public Set<V> backward() {
    return backward;
  }

  /** Returns whether every processor must run an operator. */
  public boolean noIdle() {
    return noIdle;
  }

  /** Names the kinds of constraint in force, for a scheduler that has to refuse them. */
  public List<String> kinds() {
    List<String> kinds = new ArrayList<>();
    if (!pins.isEmpty()) {
      kinds.add("pins");
    }
    if (!together.isEmpty()) {
      kinds.add("together groups");
    }
    if (!apart.isEmpty()) {
      kinds.add("apart groups");
    }
    if (memoryPerProcessor.isPresent() && !memory.isEmpty()) {
      kinds.add("memory capacities");
    }
    if (!previous.isEmpty()) {
      kinds.add("a previous assignment");
    }
    if (ordered) {
      kinds.add("ordered stages");
    }
    if (noIdle) {
      kinds.add("no idle processors");
    }
    return List.copyOf(kinds);
  }

  /** Returns whether no constraint is in force. */
  public boolean isEmpty() {
    return kinds().isEmpty();
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    List<V> named = JavaText.namedBy(this);
    return named.size() <= JavaText.MAX_PARTS
        ? JavaText.of(this, new JavaLiterals(named))
        : "Constraints of the kinds " + kinds();
  }

  /**
   * Collects constraints. Not thread-safe.
   *
   * @param <V> the operator type
   */
  public static final class Builder<V> {
    private final Map<V, Integer> pins = new LinkedHashMap<>();
    private final List<List<V>> together = new ArrayList<>();
    private final List<List<V>> apart = new ArrayList<>();
    private final Map<V, Long> memory = new LinkedHashMap<>();
    private OptionalLong memoryPerProcessor = OptionalLong.empty();
    private final Map<V, Integer> previous = new LinkedHashMap<>();
    private final Map<V, Integer> previousPhases = new LinkedHashMap<>();
    private OptionalInt maxMoves = OptionalInt.empty();
    private double slack;
    private boolean ordered;
    private boolean noIdle;
    private final Set<V> backward = new LinkedHashSet<>();

    // An empty assignment, or ordered(false), is a choice. No call at all is an oversight.
    private boolean knowsPrevious;
    private boolean knowsOrder;

    private Builder() {}

    /** Fixes an operator on a processor, counted from 0. A later pin of it replaces this one. */
    public Builder<V> pin(V operator, int processor) {
      requireNotNegative(processor, "the pin of '" + operator + "'");
      pins.put(operator, processor);
      return this;
    }

    /** Makes the operators share a processor. */
    public Builder<V> together(Collection<? extends V> group) {
      together.add(List.copyOf(group));
      return this;
    }

    /** Puts each of the operators on a different processor. */
    public Builder<V> apart(Collection<? extends V> group) {
      Set<V> seen = new HashSet<>();
      for (V operator : group) {
        if (!seen.add(operator)) {
          throw new InvalidInputException("an apart group names '" + operator + "' twice");
        }
      }
      apart.add(List.copyOf(group));
      return this;
    }

    /** Sets the memory that an operator needs, in the unit of {@link #memoryPerProcessor}. */
    public Builder<V> memory(V operator, long amount) {
      requireNotNegative(amount, "the memory of '" + operator + "'");
      memory.put(operator, amount);
      return this;
    }

    /** Limits the total memory of each processor's operators. */
    public Builder<V> memoryPerProcessor(long capacity) {
      requireNotNegative(capacity, "the memory per processor");
      memoryPerProcessor = OptionalLong.of(capacity);
      return this;
    }

    /**
     * Sets where operators run now. The result is then never worse than this assignment, if it
     * still meets the constraints. An operator on a processor that no longer exists has to move.
     */
    public Builder<V> previous(Map<? extends V, Integer> assignment) {
      assignment.forEach(
          (operator, processor) ->
              requireNotNegative(processor, "the previous processor of '" + operator + "'"));
      knowsPrevious = true;
      previous.clear();
      previous.putAll(assignment);
      return this;
    }

    /** Sets where operators run now and, for one run, in which phases. */
    public Builder<V> previous(Schedule<? extends V> schedule) {
      return previous(schedule.assignment())
          .previousPhases(schedule.problem().isOneRun() ? schedule.phases() : Map.of());
    }

    /**
     * Sets the phases in which the {@link #previous} assignment runs, so that one run is never
     * worse than it is now. A change of phase is not a move.
     */
    public Builder<V> previousPhases(Map<? extends V, Integer> phases) {
      phases.forEach(
          (operator, phase) ->
              requireNotNegative(phase, "the previous phase of '" + operator + "'"));
      previousPhases.clear();
      previousPhases.putAll(phases);
      return this;
    }

    /** Limits how many operators may leave their {@link #previous} processor. */
    public Builder<V> maxMoves(int moves) {
      requireNotNegative(moves, "maxMoves");
      maxMoves = OptionalInt.of(moves);
      return this;
    }

    /**
     * Accepts a response time of up to 1 + {@code share} times the best that is found, if fewer
     * operators then leave their {@link #previous} processor.
     */
    public Builder<V> slack(double share) {
      if (!Double.isFinite(share) || share < 0) {
        throw new InvalidInputException("slack must be 0 or more, not " + share);
      }
      slack = share;
      return this;
    }

    /**
     * Sets whether the processors must form a pipeline: with an arc for each cut edge, they have no
     * cycle. Which processor is which stage is left to the scheduler.
     */
    public Builder<V> ordered(boolean required) {
      knowsOrder = true;
      ordered = required;
      return this;
    }

    /** Marks an operator, such as a gradient, whose edges are paid for but impose no order. */
    public Builder<V> backward(V operator) {
      backward.add(operator);
      return this;
    }

    /**
     * Sets whether every processor must run an operator, as a runtime with a fixed number of stages
     * may need. That can raise the response time.
     */
    public Builder<V> noIdle(boolean required) {
      noIdle = required;
      return this;
    }

    /**
     * Returns the constraints so far.
     *
     * @throws InvalidInputException if moves are limited without a call of {@link #previous}, or an
     *     operator is backward without one of {@link #ordered}
     */
    public Constraints<V> build() {
      if (!knowsPrevious && (maxMoves.isPresent() || slack > 0)) {
        throw new InvalidInputException(
            "maxMoves and slack are about moves from a previous assignment; give it with previous()");
      }
      if (!knowsOrder && !backward.isEmpty()) {
        throw new InvalidInputException(
            "a backward operator matters only for ordered stages; call ordered(true)");
      }
      return new Constraints<>(this);
    }

    private static void requireNotNegative(long value, String what) {
      if (value < 0) {
        throw new InvalidInputException(what + " must be 0 or more, not " + value);
      }
    }
  }
}
