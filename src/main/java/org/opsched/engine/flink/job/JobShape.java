package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.opsched.InvalidInputException;

/**
 * A job as its program built it, before any placement.
 *
 * @param slots those that its own slot sharing groups need
 * @param operators in an order in which every edge runs forwards
 * @param edges by producer, and for each producer in the order of its outputs
 */
public record JobShape(String name, int slots, List<Operator> operators, List<Edge> edges) {
  /** Flink's limit on parallelism. */
  public static final int MAX_PARALLELISM = 1 << 15;

  /** Checks that the edges join known operators, forwards. */
  public JobShape {
    if (operators.isEmpty()) {
      throw new InvalidInputException("the job has no operators");
    }
    Map<String, Integer> indices = indices(operators);
    int previous = 0;
    for (Edge edge : edges) {
      int producer = indices.getOrDefault(edge.from, operators.size());
      if (producer >= indices.getOrDefault(edge.to, -1)) {
        throw new InvalidInputException(
            "the edge " + edge + " does not lead from an operator to a later one");
      }
      if (producer < previous) {
        throw new InvalidInputException("the edge " + edge + " is not in its producer's place");
      }
      previous = producer;
    }
  }

  /** Returns each operator's position, by id. */
  public Map<String, Integer> indices() {
    return indices(operators);
  }

  private static Map<String, Integer> indices(List<Operator> operators) {
    Map<String, Integer> indices = new HashMap<>();
    for (Operator operator : operators) {
      if (indices.put(operator.id, indices.size()) != null) {
        throw new InvalidInputException("the operator '" + operator.id + "' appears twice");
      }
    }
    return indices;
  }

  /**
   * One operator with all its subtasks.
   *
   * @param id a name that is the same each time that the job is planned
   * @param node Flink's number for it in this planning
   * @param limit the greatest parallelism at which it runs and its state restores
   * @param fixed whether the program sets its parallelism
   * @param coLocation shared by operators that must be in one group; else empty
   */
  public record Operator(
      String id,
      int node,
      int parallelism,
      int limit,
      boolean fixed,
      String coLocation,
      @JsonSetter(nulls = Nulls.AS_EMPTY) List<Trait> traits) {
    /** Checks the parallelism. */
    public Operator {
      if (parallelism < 1 || parallelism > limit || limit > MAX_PARALLELISM) {
        throw new InvalidInputException(
            "'"
                + id
                + "' needs a parallelism from 1 to its limit, and a limit of at most "
                + MAX_PARALLELISM);
      }
    }

    /** Returns whether it has a trait. */
    public boolean is(Trait trait) {
      return traits.contains(trait);
    }
  }

  /** What an operator is, as far as that bears on rescaling it or on its cost. */
  public enum Trait {
    /** A source that may emit watermarks. */
    WATERMARKS,
    /** It assigns watermarks to the records of its input. */
    ASSIGNER,
    KEYED,
    /** Its function checkpoints state that is not keyed, and it is no source or sink. */
    OWN_STATE,
    /** A sink's writer. What follows it carries committables. */
    WRITER
  }

  /**
   * One stream.
   *
   * @param chainable whether the program chains it; no other edge is ever chained
   * @param tied whether results depend on which subtask gets each record, whatever the owner says
   * @param whole whether cutting it would renumber the channels of an unaligned checkpoint
   * @param faithful whether a cut is known to change neither its records nor who catches an error
   */
  public record Edge(
      String from,
      String to,
      Routing routing,
      boolean chainable,
      boolean tied,
      @JsonSetter(nulls = Nulls.AS_EMPTY) boolean whole,
      @JsonSetter(nulls = Nulls.AS_EMPTY) boolean faithful) {
    /** Returns its name in options and in a {@link Consent}. */
    public String ends() {
      return from + " -> " + to;
    }

    @Override
    public String toString() {
      return ends() + " (" + routing + ")";
    }
  }

  /** How an edge deals records out to its reader's subtasks. */
  public enum Routing {
    FORWARD,
    HASH,
    REBALANCE,
    RESCALE,
    BROADCAST,
    /** Global, or the job's own partitioner. */
    OTHER
  }
}
