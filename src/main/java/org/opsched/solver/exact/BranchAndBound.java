package org.opsched.solver.exact;

import java.util.List;
import java.util.function.Function;
import org.opsched.primitive.IntList;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Quest;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * A depth-first search that assigns one vertex at a time, heaviest first, pruned by {@link
 * LoadFilter} on the relaxation, and by a {@link Filter} for each thing that this leaves out. It
 * honours all rules, and tries only one of the processors that are still interchangeable. It can be
 * paused and resumed, and its target may fall in between. Time is exponential at worst; memory is
 * O(np).
 */
public final class BranchAndBound extends Enumerator {
  private static final long MAX_CELLS = 1L << 23;
  private static final double URGENCY_PER_FAILURE = 3;
  private static final long FIRST_RESTART = 200;
  private static final long RESTART_GROWTH = 10;

  /**
   * The filter sees an edge outside its forest only once an end is fixed, so those ends go early.
   */
  private static final double UNSEEN_EDGE_WEIGHT = 5;

  private final Instance instance;
  private final Domains domains;
  private final LoadFilter filter;
  private final List<Filter> further;
  private long steps;

  /** How many decisions name each processor. Those with none are interchangeable within a class. */
  private final int[] mentions;

  private final int[] classOf;
  private final MarkedList freshClasses;

  /**
   * Each vertex's weight, raised whenever a choice for it fails at once. The highest goes first.
   */
  private final double[] urgency;

  private final double[] importance;

  // For each level: its vertex, the trail before it, where its untried choices start, its choice.
  private final int[] vertexAt;
  private final int[] markAt;
  private final int[] choicesFrom;
  private final int[] chosenAt;
  private final IntList choices = new IntList();
  private final double[] preferences;
  private int depth;
  private boolean started;
  private long nodes;
  private long nextRestart = FIRST_RESTART;

  /** Returns whether the tables for an instance fit in memory. */
  public static boolean fits(Instance instance) {
    return (long) instance.size() * instance.processors() <= MAX_CELLS;
  }

  /** Prepares to search within a response time and a sum of loads, with a model's filters. */
  public BranchAndBound(
      Instance instance, long target, long totalLoad, Function<Domains, List<Filter>> filters) {
    super(target, totalLoad);
    this.instance = instance;
    domains = new Domains(instance);
    Forest forest = Forest.heaviest(domains.graph);
    filter = new LoadFilter(domains, forest);
    mentions = new int[instance.processors()];
    classOf = instance.symmetryClasses();
    freshClasses = new MarkedList(classOf.length);
    further = filters.apply(domains);
    importance = importance(instance, forest);
    urgency = importance.clone();
    vertexAt = new int[instance.size()];
    markAt = new int[instance.size()];
    choicesFrom = new int[instance.size()];
    chosenAt = new int[instance.size()];
    preferences = new double[instance.processors()];
  }

  /** Each vertex's share of a processor's time, and of its memory. */
  private static double[] importance(Instance instance, Forest forest) {
    CompactGraph graph = instance.graph();
    long[] unseen = new long[graph.size];
    for (int v : forest.order) {
      unseen[v] += forest.graph.loadAlone[v] - forest.graph.cost[v];
      int arc = forest.parentArc[v];
      if (arc != Forest.ROOT) {
        unseen[v] -= forest.graph.arcCost[arc];
        unseen[forest.graph.head[arc]] -= forest.graph.arcCost[arc];
      }
    }
    Rules rules = instance.rules();
    double[] importance = new double[graph.size];
    for (int v = 0; v < graph.size; v++) {
      double load = 1 + (double) graph.loadAlone[v] + UNSEEN_EDGE_WEIGHT * (double) unseen[v];
      importance[v] = load * instance.processors() / (1 + (double) graph.totalCost);
      if (rules != null) {
        importance[v] +=
            (double) rules.memory[v] / (1 + (double) rules.meanCapacity)
                + 0.1 * rules.groupsOf[v].length;
      }
    }
    return importance;
  }

  @Override
  public boolean explore(Quest quest, Meter meter) {
    if (!started) {
      started = true;
      enterNode(quest);
    }
    while (depth > 0) {
      if (!meter.spend(10 + takeSteps()) || quest.isSettled()) {
        return false;
      }
      if (++nodes == nextRestart) {
        restart(quest);
        continue;
      }
      int level = depth - 1;
      domains.undoTo(markAt[level]);
      if (chosenAt[level] != Domains.OPEN) {
        mentions[chosenAt[level]]--;
      }
      if (choices.size() == choicesFrom[level]) {
        depth--;
      } else {
        chosenAt[level] = choices.removeLast();
        mentions[chosenAt[level]]++;
        domains.restrictTo(vertexAt[level], chosenAt[level]);
        if (!enterNode(quest)) {
          urgency[vertexAt[level]] += URGENCY_PER_FAILURE * importance[vertexAt[level]];
        }
      }
    }
    meter.spend(takeSteps());
    return true;
  }

  /** Chooses the first vertices again, by what has been learnt. Runs grow, so one will finish. */
  private void restart(Quest quest) {
    nextRestart *= RESTART_GROWTH;
    for (; depth > 0; depth--) {
      if (chosenAt[depth - 1] != Domains.OPEN) {
        mentions[chosenAt[depth - 1]]--;
      }
    }
    domains.undoTo(markAt[0]);
    choices.clear();
    enterNode(quest);
  }

  /** Propagates, then records a complete assignment or opens a level. False if the node fails. */
  private boolean enterNode(Quest quest) {
    target = Math.min(target, quest.wanted());
    if (!propagate()) {
      return false;
    }
    int v = mostUrgent();
    if (v < 0) {
      quest.offer(instance.evaluate(domains.fixedTo.clone()));
      return true;
    }
    vertexAt[depth] = v;
    markAt[depth] = domains.mark();
    choicesFrom[depth] = choices.size();
    chosenAt[depth++] = Domains.OPEN;
    pushChoices(v);
    return true;
  }

  private boolean propagate() {
    for (int mark = -1; mark != domains.mark(); ) {
      if (!filter.propagate(target, totalLoad)) {
        return false;
      }
      mark = domains.mark();
      for (Filter next : further) {
        steps += next.work();
        if (!next.prune(target, totalLoad)) {
          return false;
        }
      }
    }
    return true;
  }

  private long takeSteps() {
    long taken = steps + filter.takeSteps();
    steps = 0;
    return taken;
  }

  private int mostUrgent() {
    int best = -1;
    for (int v = 0; v < urgency.length; v++) {
      if (domains.fixedTo[v] == Domains.OPEN && (best < 0 || urgency[v] > urgency[best])) {
        best = v;
      }
    }
    return best;
  }

  /** The last filter knows the loads best. */
  private double preference(int v, int rank) {
    double preference = filter.preference(v, rank);
    for (Filter next : further) {
      preference = next.preference(v, filter.processorAt(rank), preference);
    }
    return preference;
  }

  /** Stacks v's processors with the most promising on top. */
  private void pushChoices(int v) {
    int first = choices.size();
    freshClasses.clear();
    for (int rank = 0; rank < mentions.length; rank++) {
      int processor = filter.processorAt(rank);
      if (!domains.allowed[v * mentions.length + processor]
          || (mentions[processor] == 0 && freshClasses.contains(classOf[processor]))) {
        continue;
      }
      if (mentions[processor] == 0) {
        freshClasses.add(classOf[processor]);
      }
      preferences[processor] = processor == instance.home(v) ? -1 : preference(v, rank);
      int at = choices.size();
      choices.add(processor);
      for (; at > first && preferences[choices.get(at - 1)] < preferences[processor]; at--) {
        choices.set(at, choices.get(at - 1));
      }
      choices.set(at, processor);
    }
  }
}
