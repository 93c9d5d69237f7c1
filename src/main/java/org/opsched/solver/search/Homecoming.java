package org.opsched.solver.search;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jgrapht.Graph;
import org.jgrapht.alg.matching.MaximumWeightBipartiteMatching;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleWeightedGraph;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;

/** Brings a schedule as close to the previous assignment as it can without making it worse. */
public final class Homecoming {
  /** The exact matching is cubic; beyond this the search's own numbering stands. */
  private static final int MAX_PROCESSORS_MATCHED = 1024;

  private static final int PASSES = 4;

  private static final int EXCHANGES_TRIED = 8;

  private Homecoming() {}

  /** Exchanges equal machines without pins so that the most operators stay where they were. */
  public static int[] renumbered(Instance instance, int[] assignment) {
    Rules rules = Objects.requireNonNull(instance.rules());
    int processors = instance.processors();
    if (processors > MAX_PROCESSORS_MATCHED) {
      return assignment;
    }
    boolean[] given = new boolean[processors];
    IntStream.range(0, instance.size())
        .map(instance::pin)
        .filter(pin -> pin != Rules.FREE)
        .forEach(pin -> given[pin] = true);
    int[] classOf = instance.machineClasses();
    int[] staying = new int[processors * processors];
    for (int v = 0; v < assignment.length; v++) {
      for (int home : rules.homesOf(v)) {
        if (!given[assignment[v]] && !given[home] && classOf[assignment[v]] == classOf[home]) {
          staying[assignment[v] * processors + home] += rules.staying(v, home);
        }
      }
    }
    Graph<Integer, DefaultWeightedEdge> overlap =
        new SimpleWeightedGraph<>(DefaultWeightedEdge.class);
    IntStream.range(0, 2 * processors).forEach(overlap::addVertex);
    for (int pair = 0; pair < staying.length; pair++) {
      if (staying[pair] > 0) {
        overlap.setEdgeWeight(
            overlap.addEdge(pair / processors, processors + pair % processors), staying[pair]);
      }
    }
    int[] renamed = new int[processors];
    Arrays.setAll(renamed, processor -> given[processor] ? processor : Rules.FREE);
    for (DefaultWeightedEdge pair :
        new MaximumWeightBipartiteMatching<>(
                overlap, range(0, processors), range(processors, 2 * processors))
            .getMatching()
            .getEdges()) {
      int number = overlap.getEdgeTarget(pair) - processors;
      renamed[overlap.getEdgeSource(pair)] = number;
      given[number] = true;
    }
    for (int processor = 0; processor < processors; processor++) {
      for (int unused = 0; renamed[processor] == Rules.FREE; unused++) {
        if (!given[unused] && classOf[unused] == classOf[processor]) {
          renamed[processor] = unused;
          given[unused] = true;
        }
      }
    }
    return Arrays.stream(assignment).map(processor -> renamed[processor]).toArray();
  }

  private static Set<Integer> range(int from, int to) {
    return IntStream.range(from, to).boxed().collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Sends back each vertex whose return keeps a feasible assignment so, and within the limit, if
   * need be in exchange for one that is not at home there either.
   */
  public static Solution undoNeedlessMoves(Instance instance, int[] assignment, long limit) {
    Assignment placement = new Assignment(instance, assignment.clone());
    int[] processorOf = placement.processorOf;
    int[] home = IntStream.range(0, assignment.length).map(instance::home).toArray();
    IntPredicate isGuest = v -> home[v] != processorOf[v] && instance.pin(v) == Rules.FREE;
    IntList[] guests = new IntList[instance.processors()];
    for (int pass = 0, before = -1; pass < PASSES && placement.staying() > before; pass++) {
      before = placement.staying();
      Arrays.setAll(guests, processor -> new IntList(1));
      IntStream.range(0, home.length).filter(isGuest).forEach(v -> guests[processorOf[v]].add(v));
      for (int v = 0; v < home.length; v++) {
        if (home[v] != Rules.FREE && isGuest.test(v) && instance.allows(v, home[v])) {
          sendHome(placement, v, guests[home[v]], limit);
        }
      }
    }
    // A ledger's loads are only estimates.
    Solution result = instance.evaluate(processorOf);
    return result.feasible && result.responseTime <= limit ? result : instance.evaluate(assignment);
  }

  private static void sendHome(Assignment placement, int v, IntList guests, long limit) {
    int away = placement.processorOf[v];
    int home = placement.instance.home(v);
    int staying = placement.staying();
    placement.move(v, home);
    if (placement.isWithin(limit, home, away)) {
      return;
    }
    for (int tried = 0; tried < Math.min(EXCHANGES_TRIED, guests.size()); tried++) {
      int at = (v + tried) % guests.size();
      int guest = guests.get(at);
      if (placement.processorOf[guest] == home
          && placement.instance.allows(guest, away)
          && placement.instance.graph().degree(guest) <= PieceMove.MAX_DEGREE) {
        placement.move(guest, away);
        if (placement.isWithin(limit, home, away) && placement.staying() > staying) {
          guests.swapRemove(at);
          return;
        }
        placement.move(guest, home);
      }
    }
    placement.move(v, away);
  }
}
