package org.opsched.solver.search;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;
import org.opsched.work.Round;

/** An assignment under change, with its loads, its boundary and its broken rules kept current. */
final class Assignment {
  final Instance instance;
  final int[] processorOf;
  final long[] load;

  /** The cost of each vertex's cut edges. */
  final long[] cutAt;

  /** The vertices that have a cut edge. */
  final IntList boundary = new IntList();

  final IntList[] members;
  final @Nullable RuleLedger ledger;

  /** Keeps the loads, unless they are the graph's own. */
  final @Nullable Ledger loads;

  long totalLoad;

  private final CompactGraph graph;
  private final int[] boundarySlot;
  private final int[] memberSlot;

  /** Takes over an assignment that respects the pins and kinds. */
  Assignment(Instance instance, int[] processorOf) {
    this(instance, processorOf, null);
  }

  /** Does the same on the threads of a meter. */
  Assignment(Instance instance, int[] processorOf, @Nullable Meter meter) {
    this.instance = instance;
    this.processorOf = processorOf;
    graph = instance.graph();
    load = new long[instance.processors()];
    cutAt = new long[graph.size];
    boundarySlot = new int[graph.size];
    memberSlot = new int[graph.size];
    members = new IntList[load.length];
    Arrays.setAll(members, processor -> new IntList(4 + graph.size / load.length * 5 / 4));
    if (meter == null) {
      measureCuts(0, graph.size);
    } else {
      Round.overRanges(meter, graph.size, this::measureCuts);
    }
    for (int v = 0; v < graph.size; v++) {
      int processor = processorOf[v];
      long cut = cutAt[v];
      if (cut > 0) {
        boundarySlot[v] = boundary.size();
        boundary.add(v);
      }
      load[processor] += graph.cost[v] + cut;
      totalLoad += graph.cost[v] + cut;
      memberSlot[v] = members[processor].size();
      members[processor].add(v);
    }
    loads = instance.newLedger(processorOf, load);
    totalLoad = loads == null ? totalLoad : loads.totalLoad();
    Rules rules = instance.rules();
    ledger = rules == null ? null : new RuleLedger(rules, processorOf, load.length);
  }

  private void measureCuts(int from, int to) {
    for (int v = from; v < to; v++) {
      long cut = 0;
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        cut += processorOf[graph.head[arc]] == processorOf[v] ? 0 : graph.arcCost[arc];
      }
      cutAt[v] = cut;
    }
  }

  /** Moves v to another processor. */
  void move(int v, int to) {
    int from = processorOf[v];
    if (ledger != null) {
      ledger.beforeMove(v, to);
    }
    long toOld = 0;
    long toNew = 0;
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int other = graph.head[arc];
      if (processorOf[other] == from) {
        toOld += graph.arcCost[arc];
        addCut(other, graph.arcCost[arc]);
      } else if (processorOf[other] == to) {
        toNew += graph.arcCost[arc];
        addCut(other, -graph.arcCost[arc]);
      }
    }
    addCut(v, toOld - toNew);
    if (loads == null) {
      totalLoad += 2 * (toOld - toNew);
      load[from] -= graph.loadAlone[v] - 2 * toOld;
      load[to] += graph.loadAlone[v] - 2 * toNew;
    } else {
      loads.shift(v, from, to);
      loads.commit();
      totalLoad = loads.totalLoad();
    }
    memberSlot[members[from].swapRemove(memberSlot[v])] = memberSlot[v];
    memberSlot[v] = members[to].size();
    members[to].add(v);
    processorOf[v] = to;
  }

  private void addCut(int v, long change) {
    long before = cutAt[v];
    cutAt[v] = before + change;
    if (before == 0 && change != 0) {
      boundarySlot[v] = boundary.size();
      boundary.add(v);
    } else if (before != 0 && cutAt[v] == 0) {
      boundarySlot[boundary.swapRemove(boundarySlot[v])] = boundarySlot[v];
    }
  }

  /** Returns each pipeline's phase as it is now. */
  int[] phases() {
    return loads == null ? Instance.NO_PHASES : loads.phases();
  }

  boolean isFeasible() {
    return ledger == null || ledger.isClean();
  }

  /** Returns how far the rules are broken, in the units of {@link RuleLedger}. */
  double breach() {
    return ledger == null ? 0 : ledger.breach();
  }

  /**
   * Returns whether the rules hold, and a move between two processors has left all loads within a
   * limit.
   */
  boolean isWithin(long limit, int one, int other) {
    return isFeasible()
        && load[one] <= limit
        && load[other] <= limit
        && (loads == null || responseTime() <= limit);
  }

  int staying() {
    return ledger == null ? 0 : ledger.staying;
  }

  long responseTime() {
    long largest = 0;
    for (long each : load) {
      largest = Math.max(largest, each);
    }
    return largest;
  }

  /** Returns the mean cost of a cut edge, or 0 if none is cut. */
  double meanCutEdge() {
    double cost = 0;
    int arcs = 0;
    for (int at = 0; at < boundary.size(); at++) {
      int v = boundary.get(at);
      cost += (double) cutAt[v];
      for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
        arcs += processorOf[graph.head[arc]] == processorOf[v] ? 0 : 1;
      }
    }
    return arcs == 0 ? 0 : cost / arcs;
  }
}
