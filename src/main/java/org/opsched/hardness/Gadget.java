package org.opsched.hardness;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.hardness.GadgetVertex.Role;
import org.opsched.run.Proofs;
import org.opsched.run.StopReason;

/**
 * The operator graph of a 3DM-B instance (Bodlaender, Schuurman and Woeginger, 2012, sections 6 and
 * 7). With s triples it has 6s + 3q operators and 3s + q processors, and all edges cost 1. Its
 * optimum is 6 if there is a matching and 8 if not, as every load is even. So no polynomial
 * algorithm guarantees less than 4/3 unless P = NP. Immutable; each method takes linear time.
 */
public final class Gadget {
  /** The optimum exactly when the instance has a matching. */
  public static final long RESPONSE_TIME_WITH_MATCHING = 6;

  private final MatchingInstance instance;
  private final List<Triple> triples;
  private final PlacementProblem<GadgetVertex> problem;

  private Gadget(MatchingInstance instance) {
    this.instance = instance;
    triples = instance.triples();
    OperatorGraph.Builder<GadgetVertex> graph = OperatorGraph.builder();
    for (int set = 0; set < Triple.SETS; set++) {
      char name = Triple.setName(set);
      instance
          .occurrences(set)
          .forEach(
              (element, count) ->
                  graph.operator(new GadgetVertex(Role.ELEMENT, name, element, -1), 4L - count));
    }
    for (int triple = 0; triple < triples.size(); triple++) {
      for (int set = 0; set < Triple.SETS; set++) {
        GadgetVertex corner = vertex(Role.TRIPLE, triple, set);
        GadgetVertex middle = vertex(Role.MIDDLE, triple, set);
        graph
            .operator(corner, 1)
            .operator(middle, 2)
            .edge(vertex(Role.ELEMENT, triple, set), middle, 1)
            .edge(middle, corner, 1);
        for (int earlier = 0; earlier < set; earlier++) {
          graph.edge(vertex(Role.TRIPLE, triple, earlier), corner, 1);
        }
      }
    }
    problem = PlacementProblem.of(graph.build(), 3 * triples.size() + instance.size());
  }

  /** Builds the gadget. */
  public static Gadget of(MatchingInstance instance) {
    return new Gadget(instance);
  }

  private GadgetVertex vertex(Role role, int triple, int set) {
    return new GadgetVertex(
        role,
        Triple.setName(set),
        triples.get(triple).element(set),
        role == Role.ELEMENT ? -1 : triple);
  }

  /** Returns the graph on its 3s + q processors. */
  public PlacementProblem<GadgetVertex> problem() {
    return problem;
  }

  /** Turns a matching into a schedule of response time 6 (Lemma 6.1). */
  public Schedule<GadgetVertex> scheduleOf(Collection<Triple> matching) {
    if (!instance.isMatching(matching)) {
      throw new InvalidInputException(
          "a matching is "
              + instance.size()
              + " of the instance's triples that cover every element");
    }
    Set<Triple> chosen = new HashSet<>(matching);
    Map<GadgetVertex, Integer> assignment = new HashMap<>();
    int processor = 0;
    for (int triple = 0; triple < triples.size(); triple++) {
      boolean matched = chosen.contains(triples.get(triple));
      int triangle = matched ? processor++ : -1;
      for (int set = 0; set < Triple.SETS; set++, processor++) {
        assignment.put(vertex(Role.MIDDLE, triple, set), processor);
        assignment.put(vertex(matched ? Role.ELEMENT : Role.TRIPLE, triple, set), processor);
        if (matched) {
          assignment.put(vertex(Role.TRIPLE, triple, set), triangle);
        }
      }
    }
    return Schedule.of(problem, assignment)
        .withLowerBound(RESPONSE_TIME_WITH_MATCHING, Proofs.COUNTING)
        .withOrigin("gadget", StopReason.PROVED_OPTIMAL);
  }

  /**
   * Recovers a matching from any schedule of response time 6 (Lemma 6.2). Each element that runs
   * without a middle vertex first takes one. Counting processors then shows that exactly q
   * triangles have a corner without its middle vertex, and that they cover every element.
   */
  public List<Triple> matchingOf(Schedule<GadgetVertex> schedule) {
    if (!schedule.problem().graph().equals(problem.graph())
        || schedule.loads().size() > problem.processors()) {
      throw new InvalidInputException(
          "the schedule is not one of this gadget on its " + problem.processors() + " processors");
    }
    if (schedule.responseTime() > RESPONSE_TIME_WITH_MATCHING) {
      throw new InvalidInputException(
          "only a response time of 6 implies a matching, not " + schedule.responseTime());
    }
    Set<GadgetVertex> accompanied = new HashSet<>();
    for (int triple = 0; triple < triples.size(); triple++) {
      for (int set = 0; set < Triple.SETS; set++) {
        if (isWithMiddle(schedule, Role.ELEMENT, triple, set)) {
          accompanied.add(vertex(Role.ELEMENT, triple, set));
        }
      }
    }
    List<Triple> matching = new ArrayList<>();
    for (int triple = 0; triple < triples.size(); triple++) {
      boolean hasLoneCorner = false;
      for (int set = 0; set < Triple.SETS; set++) {
        boolean middleTaken = accompanied.add(vertex(Role.ELEMENT, triple, set));
        hasLoneCorner |= middleTaken || !isWithMiddle(schedule, Role.TRIPLE, triple, set);
      }
      if (hasLoneCorner) {
        matching.add(triples.get(triple));
      }
    }
    return List.copyOf(matching);
  }

  private boolean isWithMiddle(Schedule<GadgetVertex> schedule, Role role, int triple, int set) {
    return schedule.processorOf(vertex(role, triple, set))
        == schedule.processorOf(vertex(Role.MIDDLE, triple, set));
  }
}
