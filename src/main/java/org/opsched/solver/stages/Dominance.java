package org.opsched.solver.stages;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.solver.cluster.Nets;

/**
 * Which stages and prefixes need not be tried, because others do at least as well. These are the
 * maximal-load rule and the rule of Jackson (Management Science 2, 1956), as far as they hold with
 * flows, kinds and memory.
 */
final class Dominance {
  /** Jackson's rule compares all pairs. */
  private static final int MAX_COMPARED = 512;

  /**
   * Marks the vertices that can be taken from a later stage into an earlier one, once their inputs
   * are placed, without raising the load of the later.
   */
  final boolean[] isMovable;

  /** For each vertex, the set of those that had better take its place. */
  private final long[][] betters;

  Dominance(Line line) {
    isMovable = new boolean[line.size];
    int[] readerOf = new int[line.size];
    for (int v = 0; v < line.size && !line.rules.noIdle; v++) {
      for (int input : line.earlier.successors(v)) {
        readerOf[input] = v + 1;
      }
      isMovable[v] = line.minded ? !line.hasFlows(v) : savesWhatItRisks(line, v, readerOf);
    }
    betters = new long[line.size <= MAX_COMPARED ? line.size : 0][line.words()];
    long[][] after = descendants(line, betters.length);
    int[] simple =
        IntStream.range(0, betters.length)
            .filter(v -> isMovable[v] && !line.hasFlows(v) && line.rules.groupsOf[v].length == 0)
            .toArray();
    for (int worse : simple) {
      for (int better : simple) {
        if (isHarder(line, better, worse, after)
            && (better < worse || !isHarder(line, worse, better, after))) {
          betters[worse][better >> 6] |= 1L << better;
        }
      }
    }
  }

  /** The later stage sheds v's time and its edges from inputs, and may gain its other flows. */
  private static boolean savesWhatItRisks(Line line, int v, int[] readerOf) {
    Nets flows = line.flows;
    long risked = 0;
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++) {
      int e = flows.net[at];
      if (flows.pinCount(e) == 2) {
        risked += readerOf[flows.otherEnd(e, v)] == v + 1 ? -flows.cost[e] : flows.cost[e];
      } else if (readerOf[flows.pin[flows.firstPin[e]]] != v + 1) {
        risked += flows.cost[e];
      }
    }
    long traffic = risked;
    int tier = line.instance.machines.nearestTier;
    return IntStream.range(0, line.members.length)
        .allMatch(c -> traffic * line.price[c][tier] <= line.time[c][v]);
  }

  private static long[][] descendants(Line line, int size) {
    long[][] after = new long[size][line.words()];
    for (int at = size - 1; at >= 0; at--) {
      int v = line.topological[at];
      for (int next : line.later.successors(v)) {
        Arrays.setAll(after[v], word -> after[v][word] | after[next][word]);
        after[v][next >> 6] |= 1L << next;
      }
    }
    return after;
  }

  /** Returns whether any later stage that can take one vertex can take the other in its place. */
  private static boolean isHarder(Line line, int one, int other, long[][] after) {
    boolean harder = line.rules.memory[one] >= line.rules.memory[other];
    for (int c = 0; c < line.time.length && harder; c++) {
      harder = line.time[c][one] >= line.time[c][other];
    }
    for (int word = 0; word < after[one].length && harder; word++) {
      harder = (after[other][word] & ~after[one][word]) == 0;
    }
    return harder;
  }

  boolean isBetter(int better, int worse) {
    return betters.length > 0 && (betters[worse][better >> 6] >>> better & 1) != 0;
  }

  /** Returns the steps that finding all this took. */
  long work() {
    return (long) betters.length * betters.length / 2 + 20L * isMovable.length;
  }
}
