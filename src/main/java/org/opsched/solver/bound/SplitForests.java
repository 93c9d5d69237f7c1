package org.opsched.solver.bound;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Splits each edge's cost among several spanning forests that hold it. Any partition within a cap
 * cuts each forest within that cap, so the forests' least cuts add up to a bound on its cut.
 * Between rounds, cost moves towards the forests that cut the edge: a multiplicative subgradient
 * step of Lagrangian decomposition. The shares are floating point; the prices made from them are
 * integers that never sum to more than the edge's cost.
 */
public final class SplitForests {
  private static final int FORESTS = 6;
  private static final double FIRST_STEP = 0.5;
  private static final int MAX_ROWS = 32;
  private static final int MAX_ROUNDS = 400;

  /** The power by which an edge loses appeal as more forests hold it. */
  private static final double WEAR = 1.5;

  private final PlainInstance instance;
  private final CompactGraph graph;

  /** Prices are in this fraction of a cost, so that small costs can be split. */
  private final long scale;

  private final Forest[] forests = new Forest[FORESTS];
  private final int[] reverse;

  /** Each forest's claim on the edge above each vertex. */
  private final double[][] claim = new double[FORESTS][];

  private int rounds;
  private long cap;
  private @Nullable Split split;

  /** What a pass is expected to take. One that is cut short is lost. */
  private long passPrice;

  public SplitForests(PlainInstance instance, Rng rng) {
    this.instance = instance;
    graph = instance.graph();
    scale = Arrays.stream(graph.loadAlone).sum() < 1L << 56 ? 64 : 1;
    reverse = Forest.reverseArcs(graph);
    int[] uses = new int[graph.arcCount()];
    long[] appeal = new long[graph.arcCount()];
    for (int index = 0; index < FORESTS; index++) {
      Arrays.setAll(
          appeal,
          arc ->
              (long)
                  ((double) graph.arcCost[arc]
                      * (double) scale
                      * (0.5 + 0.5 * rng.nextDouble())
                      / StrictMath.pow(1 + uses[arc], WEAR)));
      forests[index] = Forest.maximum(graph, appeal);
      claim[index] = new double[graph.size];
      Arrays.fill(claim[index], 1);
      Arrays.stream(forests[index].parentArc)
          .filter(arc -> arc != Forest.ROOT)
          .forEach(arc -> uses[edgeOf(arc)]++);
    }
  }

  private int edgeOf(int arc) {
    return Math.min(arc, reverse[arc]);
  }

  /** Returns whether more rounds may still help. */
  public boolean isImproving() {
    return rounds < MAX_ROUNDS;
  }

  /** Runs as many passes over one forest as fit, and returns a bound of at least {@code known}. */
  public long advance(long known, long reached, Meter meter) {
    long bound = known;
    while (isImproving() && bound < reached && meter.remaining() >= passPrice) {
      Split current = split == null ? new Split(Math.max(cap, bound)) : split;
      split = current;
      long before = meter.spent();
      boolean done = current.cutNextForest(meter);
      passPrice = (meter.spent() - before) * (done ? 5 : 8) / 4;
      if (!done) {
        break;
      }
      if (current.isOver()) {
        bound = Math.max(bound, conclude(current));
        split = null;
      }
    }
    return bound;
  }

  /** One round: the edges' costs dealt out by the present claims, and each forest's least cut. */
  private final class Split {
    final long cap;
    final double[] claimed = new double[graph.arcCount()];
    final boolean[][] cutAbove = new boolean[FORESTS][graph.size];
    long total;
    private final long[] unspent = Arrays.stream(graph.arcCost).map(cost -> cost * scale).toArray();
    private int next;

    Split(long cap) {
      this.cap = cap;
      forEachEdge((index, v, edge) -> claimed[edge] += claim[index][v]);
    }

    boolean isOver() {
      return next == FORESTS || total == ForestProgramme.IMPOSSIBLE;
    }

    /** Returns false, and changes nothing, if the meter ends. */
    boolean cutNextForest(Meter meter) {
      Forest forest = forests[next];
      long[] price = new long[graph.arcCount()];
      for (int v = 0; v < graph.size; v++) {
        int arc = forest.parentArc[v];
        if (arc != Forest.ROOT) {
          int edge = edgeOf(arc);
          double share = (double) (graph.arcCost[edge] * scale) * claim[next][v] / claimed[edge];
          price[arc] = Math.min(unspent[edge], Math.round(share));
        }
      }
      ForestProgramme programme =
          new ForestProgramme(forest, Math.min(MAX_ROWS, ForestBounds.rowsFor(graph)));
      long cut = programme.cutBound(cap, price, meter);
      if (!meter.spend(4 * graph.passWork())) {
        return false;
      }
      if (cut == ForestProgramme.IMPOSSIBLE) {
        total = cut;
        return true;
      }
      for (int arc = 0; arc < price.length; arc++) {
        unspent[edgeOf(arc)] -= price[arc];
      }
      total += cut;
      programme.markCuts(cutAbove[next++]);
      return true;
    }
  }

  /** Returns the bound that a round proves, and prepares the claims and the cap of the next. */
  private long conclude(Split round) {
    if (round.total == ForestProgramme.IMPOSSIBLE) {
      cap = round.cap + 1;
      return cap;
    }
    shiftClaims(round.cutAbove, round.claimed);
    long average =
        Longs.ceilDiv(
            graph.totalCost + 2 * Longs.ceilDiv(round.total, scale), instance.processors());
    // The cap follows the average closely from above: a higher one would allow a smaller cut.
    cap = average > round.cap ? average + average / 1000 : round.cap - (round.cap - average) / 2;
    return Math.min(round.cap + 1, average);
  }

  private void shiftClaims(boolean[][] cutAbove, double[] claimed) {
    double growth = 1 + FIRST_STEP / Math.sqrt(1 + rounds++ / 4.0);
    forEachEdge(
        (index, v, edge) ->
            claim[index][v] =
                Math.max(1e-3, claim[index][v] / claimed[edge])
                    * (cutAbove[index][v] ? growth : 1));
  }

  private interface ForestEdge {
    void accept(int index, int v, int edge);
  }

  private void forEachEdge(ForestEdge action) {
    for (int index = 0; index < FORESTS; index++) {
      for (int v = 0; v < graph.size; v++) {
        if (forests[index].parentArc[v] != Forest.ROOT) {
          action.accept(index, v, edgeOf(forests[index].parentArc[v]));
        }
      }
    }
  }
}
