package org.opsched.solver.cluster;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.opsched.primitive.Renumbering;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.search.Attempt;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Finds the sets of vertices that hold together, whatever their size, by raising their modularity
 * (Blondel et al., J. Stat. Mech. 2008) and refining each level on the way back. Coarsening makes
 * clusters of one size, which cuts such sets up where processors differ. No set outgrows the
 * strongest processor or spans two phases. It costs a few times O(n + m).
 */
public final class Communities {
  private static final int SWEEPS = 4;

  /** A set may take this many times the least response time on the strongest processor. */
  private static final double OVERSIZE = 1.25;

  private final double resolution;
  private final Rng rng;
  private final Meter meter;
  private final double[] tiesInPhase;
  private final double[] mostCost;
  private final double[] mostMemory;

  /** One level's vertices. {@code ties} is the cost of all their arcs on the finest level. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Level(CompactGraph graph, long[] ties, long[] memory, int[] phase) {
    Level quotient(int[] groupOf, int groups) {
      Level coarse =
          new Level(
              graph.quotient(groupOf, groups), new long[groups], new long[groups], new int[groups]);
      for (int v = 0; v < groupOf.length; v++) {
        coarse.ties[groupOf[v]] += ties[v];
        coarse.memory[groupOf[v]] += memory[v];
        coarse.phase[groupOf[v]] = phase[v];
      }
      return coarse;
    }
  }

  private interface Admission {
    boolean admits(int v, int set);
  }

  private Communities(Attempt attempt, double resolution) {
    this.resolution = resolution;
    rng = attempt.rng();
    meter = attempt.meter();
    Instance instance = attempt.instance();
    Rules rules = instance.rules();
    mostMemory = new double[instance.phaseCount()];
    if (rules != null) {
      IntStream.range(0, instance.size())
          .forEach(v -> mostMemory[instance.phaseAt(v)] += (double) rules.memory[v]);
      double all = 1 + Arrays.stream(mostMemory).sum();
      double roomiest = (double) Arrays.stream(rules.capacity).max().orElse(0);
      Arrays.setAll(
          mostMemory, phase -> roomiest * Math.min(1, OVERSIZE * mostMemory[phase] / all));
    }
    long time =
        Math.max(attempt.goal().bound(), instance.graph().totalCost / instance.processors());
    double longest = OVERSIZE * instance.power(instance.strongestFirst()[0]) * (double) time;
    tiesInPhase = new double[instance.phaseCount()];
    mostCost = new double[tiesInPhase.length];
    Arrays.setAll(mostCost, phase -> longest * instance.shareOfPhase(phase));
  }

  /** A resolution above 1 gives smaller sets. Each can run on some processor. */
  static Contraction of(Attempt attempt, double resolution) {
    Instance instance = attempt.instance();
    CompactGraph graph = instance.graph();
    Rules rules = instance.rules();
    Communities search = new Communities(attempt, resolution);
    Level finest =
        new Level(
            graph,
            new long[graph.size],
            rules == null ? new long[graph.size] : rules.memory,
            IntStream.range(0, graph.size).map(instance::phaseAt).toArray());
    for (int v = 0; v < graph.size; v++) {
      finest.ties[v] = graph.loadAlone[v] - graph.cost[v];
      search.tiesInPhase[finest.phase[v]] += (double) finest.ties[v];
    }
    int[] community = search.find(finest);
    int[] host = hosts(instance, community);
    search.moveVertices(finest, community, (v, set) -> instance.allows(v, host[set]));
    return merge(instance, community, v -> isFreeOn(instance, v, host[community[v]]));
  }

  /** Recursion is as deep as the logarithm of the size, since a level must shrink by a tenth. */
  private int[] find(Level level) {
    int size = level.graph.size;
    int[] community = IntStream.range(0, size).toArray();
    moveVertices(level, community, (v, set) -> true);
    Renumbering sets = new Renumbering(community);
    if (sets.used.length < size - size / 10 && meter.spend(6 * level.graph.passWork())) {
      int[] groupOf = sets.slotAt;
      int[] coarse = find(level.quotient(groupOf, sets.used.length));
      Arrays.setAll(community, v -> coarse[groupOf[v]]);
      moveVertices(level, community, (v, set) -> true);
    }
    return community;
  }

  private void moveVertices(Level level, int[] community, Admission admission) {
    CompactGraph graph = level.graph;
    long[] ties = new long[graph.size];
    long[] cost = new long[graph.size];
    long[] memory = new long[graph.size];
    long[] tieTo = new long[graph.size];
    for (int v = 0; v < graph.size; v++) {
      ties[community[v]] += level.ties[v];
      cost[community[v]] += graph.cost[v];
      memory[community[v]] += level.memory[v];
    }
    int[] order = rng.permutation(graph.size);
    boolean moved = true;
    for (int sweep = 0; sweep < SWEEPS && moved && meter.spend(3 * graph.passWork()); sweep++) {
      moved = false;
      for (int v : order) {
        int old = community[v];
        int phase = level.phase[v];
        for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
          boolean samePhase = level.phase[graph.head[arc]] == phase;
          tieTo[community[graph.head[arc]]] += samePhase ? graph.arcCost[arc] : 0;
        }
        double expected = resolution * (double) level.ties[v] / (1 + tiesInPhase[phase]);
        double highest =
            admission.admits(v, old)
                ? (double) tieTo[old] - expected * (double) (ties[old] - level.ties[v])
                : Double.NEGATIVE_INFINITY;
        int best = old;
        for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
          int other = community[graph.head[arc]];
          double gain = (double) tieTo[other] - expected * (double) ties[other];
          if (tieTo[other] > 0
              && other != old
              && gain > highest
              && (double) (cost[other] + graph.cost[v]) <= mostCost[phase]
              && (double) (memory[other] + level.memory[v]) <= mostMemory[phase]
              && admission.admits(v, other)) {
            highest = gain;
            best = other;
          }
          tieTo[other] = 0;
        }
        moved |= best != old;
        community[v] = best;
        for (int sign = -1, at = old; sign <= 1; sign += 2, at = best) {
          ties[at] += sign * level.ties[v];
          cost[at] += sign * graph.cost[v];
          memory[at] += sign * level.memory[v];
        }
      }
    }
  }

  /** Returns for each set a processor of the kind that can run most of its members. */
  private static int[] hosts(Instance instance, int[] setOf) {
    Machines machines = ClusterInstance.of(instance).machines;
    int[] host = new int[setOf.length];
    int[] most = new int[setOf.length];
    BitSet kindsSeen = new BitSet();
    for (int k = 0; k < machines.count; k++) {
      if (!kindsSeen.get(machines.kind[k])) {
        kindsSeen.set(machines.kind[k]);
        int[] able = new int[setOf.length];
        for (int v = 0; v < setOf.length; v++) {
          if (instance.allows(v, k) && ++able[setOf[v]] > most[setOf[v]]) {
            most[setOf[v]] = able[setOf[v]];
            host[setOf[v]] = k;
          }
        }
      }
    }
    return host;
  }

  /** Merges those of some sets that one processor could just about run. */
  public static Contraction mergeWhole(Attempt attempt, int[] setOf) {
    Instance instance = attempt.instance();
    Rules rules = instance.rules();
    Communities limits = new Communities(attempt, 1);
    double mostCost = Arrays.stream(limits.mostCost).sum();
    double mostMemory = OVERSIZE * Arrays.stream(limits.mostMemory).sum();
    int[] host = hosts(instance, setOf);
    double[] cost = new double[setOf.length];
    double[] memory = new double[setOf.length];
    for (int v = 0; v < setOf.length; v++) {
      boolean free = isFreeOn(instance, v, host[setOf[v]]);
      cost[setOf[v]] += free ? (double) instance.graph().cost[v] : Double.POSITIVE_INFINITY;
      memory[setOf[v]] += rules == null ? 0 : (double) rules.memory[v];
    }
    return merge(
        instance, setOf, v -> cost[setOf[v]] <= mostCost && memory[setOf[v]] <= mostMemory);
  }

  private static boolean isFreeOn(Instance instance, int v, int processor) {
    Rules rules = instance.rules();
    return instance.allows(v, processor)
        && (rules == null || (rules.pin[v] == Rules.FREE && rules.groupsOf[v].length == 0));
  }

  private static Contraction merge(Instance instance, int[] setOf, IntPredicate joins) {
    return Contraction.ofLabels(instance, v -> joins.test(v) ? setOf[v] : -1 - v);
  }
}
