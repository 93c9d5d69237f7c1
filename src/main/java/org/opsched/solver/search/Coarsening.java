package org.opsched.solver.search;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Rng;

/**
 * One level of multilevel coarsening: each vertex in turn joins the neighbouring cluster to which
 * it is most strongly tied for that cluster's size. Clusters, unlike matchings, shrink stars too.
 * No cluster holds a pinned vertex, or two that must be apart or that run on different kinds.
 */
final class Coarsening {
  /** Vertices are shuffled within blocks, which keeps large graphs in the cache. */
  private static final int BLOCK = 1024;

  /** A graph of up to this many vertices stays in the cache anyway. */
  private static final int CACHED = 20_000;

  /** A tie below this share of the vertex's strongest is better left to be cut. */
  private static final double WEAK = 0.5;

  private static final int LOAD = 0;
  private static final int COMPUTATION = 1;

  /** The cost of the edges from the vertex in hand. */
  private static final int TIE = 2;

  private static final int FIGURES = 3;
  private static final double NOISE = 0.5;
  private static final int SPECKS_PER_CLUSTER = 16;

  /** Members of larger apart groups only host, which spares a look at all their rivals. */
  private static final int MAX_RIVALS = 64;

  /**
   * A cluster stays within its memory, and within one of the other two. With dear edges even a
   * single vertex's load is above any bound that we know, and only computation can tell its size.
   * In one run, a phase has its share of both.
   */
  record Caps(long load, long computation, long memory) {}

  private final Instance instance;
  private final CompactGraph graph;
  private final @Nullable Rules rules;
  private final int @Nullable [] label;
  private final Caps caps;
  private final int[] clusterOf;

  /**
   * Each cluster's {@link #LOAD}, {@link #COMPUTATION} and {@link #TIE}, side by side for the
   * cache.
   */
  private final long[] figures;

  private final long[] memory;
  private final boolean[] isHost;

  /** The last vertex that an apart group kept out of each cluster, plus 1. */
  private final int[] barredFor;

  private int lastSpeck = -1;

  @SuppressWarnings("UnusedVariable") // keeps the compiler from dropping the loads
  private long fetched;

  private Coarsening(Instance instance, int @Nullable [] label, Caps caps) {
    this.instance = instance;
    graph = instance.graph();
    rules = instance.rules();
    this.label = label;
    this.caps = caps;
    clusterOf = new int[graph.size];
    Arrays.setAll(clusterOf, v -> v);
    figures = new long[FIGURES * graph.size];
    for (int v = 0; v < graph.size; v++) {
      figures[FIGURES * v + LOAD] = graph.loadAlone[v];
      figures[FIGURES * v + COMPUTATION] = graph.cost[v];
    }
    memory = rules == null ? new long[0] : rules.memory.clone();
    isHost = new boolean[graph.size];
    barredFor = new int[memory.length];
  }

  /** Merges only vertices with equal labels. */
  static Contraction coarsen(Instance instance, int @Nullable [] label, Caps caps, Rng rng) {
    Coarsening clusters = new Coarsening(instance, label, caps);
    int size = instance.size();
    int[] shuffle = rng.permutation(Math.min(BLOCK, size));
    for (int block = 0; block < size; block += BLOCK) {
      clusters.fetchNeighbours(block, Math.min(size, block + BLOCK));
      for (int offset : shuffle) {
        int v = block + offset;
        if (v < size && !clusters.isHost[v] && clusters.mayLeave(v)) {
          if (instance.graph().degree(v) > 0) {
            clusters.joinBestNeighbour(v, rng);
          } else {
            clusters.bundleSpeck(v);
          }
        }
      }
    }
    return Contraction.ofLeaders(instance, clusters.clusterOf);
  }

  /** Loads that are issued together wait for memory together, which the choice of hosts cannot. */
  private void fetchNeighbours(int from, int to) {
    long sum = 0;
    for (int arc = graph.firstArc[from]; graph.size > CACHED && arc < graph.firstArc[to]; arc++) {
      sum += figures[FIGURES * clusterOf[graph.head[arc]] + COMPUTATION];
    }
    fetched = sum;
  }

  private void joinBestNeighbour(int v, Rng rng) {
    long strongest = 0;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      if (label == null || label[graph.head[arc]] == label[v]) {
        int cluster = clusterOf[graph.head[arc]];
        figures[FIGURES * cluster + TIE] += graph.arcCost[arc];
        strongest = Math.max(strongest, figures[FIGURES * cluster + TIE]);
      }
    }
    double share = instance.shareOfPhase(instance.phaseAt(v));
    long mostLoad = (long) (share * (double) caps.load);
    long mostComputation = (long) (share * (double) caps.computation);
    int host = -1;
    long hostTie = 0;
    double bestRating = 0;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int cluster = clusterOf[graph.head[arc]];
      double tie = (double) figures[FIGURES * cluster + TIE];
      if (tie > 0 && tie >= WEAK * (double) strongest) {
        double rating =
            tie * tie / (double) figures[FIGURES * cluster + LOAD] * (1 + NOISE * rng.nextDouble());
        if (rating > bestRating
            && (figures[FIGURES * cluster + LOAD]
                        + figures[FIGURES * v + LOAD]
                        - 2 * figures[FIGURES * cluster + TIE]
                    <= mostLoad
                || figures[FIGURES * cluster + COMPUTATION] + figures[FIGURES * v + COMPUTATION]
                    <= mostComputation)
            && mayHost(cluster, v)) {
          bestRating = rating;
          host = cluster;
          hostTie = figures[FIGURES * cluster + TIE];
        }
      }
      figures[FIGURES * cluster + TIE] = 0;
    }
    if (host >= 0) {
      join(v, host, hostTie);
    }
  }

  /** Light vertices without edges are paired, or they would crowd every coarser level. */
  private void bundleSpeck(int v) {
    double share = instance.shareOfPhase(instance.phaseAt(v));
    long cap = (long) (share * (double) Math.max(caps.load, caps.computation)) / SPECKS_PER_CLUSTER;
    if (lastSpeck >= 0
        && (label == null || label[lastSpeck] == label[v])
        && figures[FIGURES * lastSpeck + LOAD] + figures[FIGURES * v + LOAD] <= cap
        && mayHost(lastSpeck, v)) {
      join(v, lastSpeck, 0);
      lastSpeck = -1;
    } else if (figures[FIGURES * v + LOAD] <= cap) {
      lastSpeck = v;
    }
  }

  private void join(int v, int host, long tie) {
    clusterOf[v] = host;
    isHost[host] = true;
    figures[FIGURES * host + LOAD] += figures[FIGURES * v + LOAD] - 2 * tie;
    figures[FIGURES * host + COMPUTATION] += figures[FIGURES * v + COMPUTATION];
    if (rules != null) {
      memory[host] += memory[v];
    }
  }

  /** Also bars the clusters of v's rivals. */
  private boolean mayLeave(int v) {
    if (rules == null) {
      return true;
    }
    for (int group : rules.groupsOf[v]) {
      if (rules.apartGroups[group].length > MAX_RIVALS) {
        return false;
      }
      for (int rival : rules.apartGroups[group]) {
        barredFor[clusterOf[rival]] = v + 1;
      }
    }
    return rules.pin[v] == Rules.FREE;
  }

  private boolean mayHost(int cluster, int v) {
    return instance.mayMerge(cluster, v)
        && (rules == null
            || (rules.pin[cluster] == Rules.FREE
                && barredFor[cluster] != v + 1
                && memory[cluster] + memory[v] <= caps.memory));
  }
}
