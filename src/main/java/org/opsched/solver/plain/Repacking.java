package org.opsched.solver.plain;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Sorting;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Goal;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Keeps a schedule's connected pieces and packs them anew, by minimum bin slack (Fleszar and Hindi,
 * 2002): each processor takes the largest piece left and is completed almost exactly, by large
 * pieces where possible. That saves the small ones for the end, and finds the near-perfect packings
 * that moves and swaps cannot reach.
 */
final class Repacking {
  /** Beyond this there are enough small pieces for annealing to balance well. */
  private static final int MAX_PIECES = 2000;

  private static final int MAX_PIECES_PER_PROCESSOR = 128;
  private static final int STEPS_PER_PROCESSOR = 6000;
  private static final int MAX_SETBACKS = 200;
  private static final int MORE_RELEASED = 3;

  /** A processor settles for up to this many times its even share of the room left over. */
  private static final double EARLY_WASTE = 2;

  private static final int UNPLACED = -1;

  private final CompactGraph pieces;
  private final int processors;
  private final int[] byFallingLoad;
  private final int[] processorOf;
  private final Rng rng;

  // The pieces left, by falling load, with the load of each suffix.
  private final int[] left;
  private final long[] loadFrom;
  private int leftCount;

  private final int[] chosen = new int[MAX_PIECES_PER_PROCESSOR];
  private int[] best = new int[0];
  private long bestWaste;
  private long acceptableWaste;
  private int steps;
  private int maxDepth;

  private Repacking(Instance merged, Rng rng) {
    pieces = merged.graph();
    processors = merged.processors();
    byFallingLoad = Sorting.descending(pieces.loadAlone);
    this.rng = rng;
    processorOf = new int[pieces.size];
    left = new int[pieces.size];
    loadFrom = new long[pieces.size + 1];
  }

  /** Returns a better schedule, or {@code start}. The instance must have no rules. */
  static Solution improve(Goal goal, Solution start, long work, Rng rng, Meter meter) {
    CompactGraph graph = goal.instance().graph();
    DisjointSets connected = new DisjointSets(graph.size);
    for (int v = 0; v < graph.size; v++) {
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        if (start.processorOf[graph.head[arc]] == start.processorOf[v]) {
          connected.mergeInto(v, graph.head[arc]);
        }
      }
    }
    Contraction merged = Contraction.of(goal.instance(), connected);
    long total = Arrays.stream(start.loads).sum();
    long floor = Math.max(goal.goodEnough(), Longs.ceilDiv(total, start.loads.length));
    Repacking packing = new Repacking(merged.coarse, rng);
    Solution best = start;
    Meter share = meter.slice(work);
    for (boolean going = share.spend(8 * graph.passWork());
        going && best.responseTime > floor && connected.count() <= MAX_PIECES;
        going = share.spend(graph.size)) {
      long target =
          floor
              + (rng.nextInt(2) == 0
                  ? 0
                  : (long) (rng.nextDouble() * (double) (best.responseTime - 1 - floor)));
      if (packing.pack(target, Longs.saturatedProduct(target, start.loads.length) - total, share)) {
        best = best.orBetter(merged.coarse.evaluate(packing.processorOf).expandedBy(merged));
      }
    }
    return best;
  }

  /** When a processor cannot be filled, a few others are emptied again and the filling goes on. */
  private boolean pack(long target, long slack, Meter meter) {
    Arrays.fill(processorOf, UNPLACED);
    long[] waste = new long[processors];
    Arrays.fill(waste, UNPLACED);
    long spare = slack;
    int empty = processors;
    for (int setbacks = 0, next = 0;
        setbacks < MAX_SETBACKS && meter.spend(steps + 2L * pieces.size); ) {
      listPiecesLeft();
      while (waste[next] != UNPLACED) {
        next = (next + 1) % processors;
      }
      if (loadFrom[0] <= target) {
        assign(IntStream.range(0, leftCount).toArray(), next);
        return true;
      }
      if (empty > 1
          && fill(target, (long) (EARLY_WASTE * rng.nextDouble() * (double) spare / (empty + 1)))
              <= spare) {
        assign(best, next);
        waste[next] = bestWaste;
        spare -= bestWaste;
        empty--;
        continue;
      }
      setbacks++;
      for (int released = 2 + rng.nextInt(MORE_RELEASED); released > 0; released--) {
        int one = rng.nextInt(processors);
        int other = rng.nextInt(processors);
        int processor = waste[one] > waste[other] ? one : other;
        if (waste[processor] != UNPLACED) {
          Arrays.setAll(
              processorOf,
              piece -> processorOf[piece] == processor ? UNPLACED : processorOf[piece]);
          spare += waste[processor];
          waste[processor] = UNPLACED;
          empty++;
        }
      }
    }
    return false;
  }

  private void listPiecesLeft() {
    leftCount = 0;
    for (int piece : byFallingLoad) {
      if (processorOf[piece] == UNPLACED) {
        left[leftCount++] = piece;
      }
    }
    loadFrom[leftCount] = 0;
    for (int at = leftCount - 1; at >= 0; at--) {
      loadFrom[at] = loadFrom[at + 1] + pieces.loadAlone[left[at]];
    }
  }

  /** Chooses pieces for one processor, and returns the room that they waste. */
  private long fill(long target, long acceptable) {
    acceptableWaste = acceptable;
    bestWaste = Long.MAX_VALUE;
    steps = 0;
    long room = target - pieces.loadAlone[left[0]];
    // Few large pieces are tried before many small ones.
    boolean done = room < 0;
    for (maxDepth = 1; !done && maxDepth <= Math.min(chosen.length, leftCount); maxDepth++) {
      done = complete(1, 1, room);
    }
    return bestWaste;
  }

  private void assign(int[] positions, int processor) {
    for (int at : positions) {
      processorOf[left[at]] = processor;
    }
  }

  /** Tries pieces from position {@code from} on, largest first; true when it is time to stop. */
  private boolean complete(int depth, int from, long room) {
    if (room < bestWaste) {
      bestWaste = room;
      best = Arrays.copyOf(chosen, depth);
    }
    steps += 6;
    for (int at = firstThatFits(from, room);
        at < leftCount
            && depth < maxDepth
            && room - (loadFrom[at] - loadFrom[Math.min(leftCount, at + maxDepth - depth)])
                < bestWaste;
        at++) {
      chosen[depth] = at;
      if (bestWaste <= acceptableWaste
          || steps > STEPS_PER_PROCESSOR
          || complete(depth + 1, at + 1, room - pieces.loadAlone[left[at]])) {
        return true;
      }
    }
    return bestWaste <= acceptableWaste;
  }

  private int firstThatFits(int from, long room) {
    int low = from;
    for (int high = leftCount; low < high; ) {
      int middle = (low + high) >>> 1;
      if (pieces.loadAlone[left[middle]] > room) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
