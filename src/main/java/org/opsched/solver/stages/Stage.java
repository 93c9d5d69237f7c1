package org.opsched.solver.stages;

import java.util.Arrays;
import org.opsched.primitive.IntList;
import org.opsched.solver.cluster.Nets;

/** The stage that is being filled after a prefix. Vertices leave it in the reverse order. */
final class Stage {
  final IntList members = new IntList();

  /** The open vertices whose inputs are all placed, the members among them. */
  final IntList ready = new IntList();

  final boolean[] holds;

  /** How many of each flow's pins it holds. */
  final int[] pins;

  /** The cost of the flows that leave the prefix with this stage. */
  long owed;

  long steps;

  private final Line line;
  private final Nets flows;
  private final Border border;
  private final long room;
  private final int[] missingInputs;

  /** How many of each flow's pins it has done without for good. */
  private final int[] pinsBarred;

  private final boolean[] hasGroup;
  private long[] time;
  private long memoryLeft;
  private long load;

  /** The part of the load that no further vertex can take away. */
  private long sureLoad;

  Stage(Line line, Border border, long room) {
    this.line = line;
    this.border = border;
    this.room = room;
    flows = line.flows;
    time = line.time[0];
    holds = new boolean[line.size];
    pins = new int[flows.size];
    missingInputs = new int[line.size];
    pinsBarred = new int[flows.size];
    hasGroup = new boolean[line.rules.apartGroups.length];
  }

  /** Starts after a prefix, which the border has loaded. */
  void follow(IntList open) {
    ready.clear();
    owed = border.owed;
    Arrays.fill(missingInputs, 0);
    for (int at = 0; at < open.size(); at++) {
      int v = open.get(at);
      if (missingInputs[v] == 0) {
        ready.add(v);
      }
      for (int arc = line.later.firstArc[v]; arc < line.later.firstArc[v + 1]; arc++) {
        missingInputs[line.later.head[arc]]++;
      }
    }
    steps += open.size();
  }

  /** Puts the empty stage on a processor; returns false if nothing can start there. */
  boolean choose(int k) {
    time = line.time[line.classOf[k]];
    memoryLeft = line.rules.capacity[k];
    boolean starts = false;
    for (int at = 0; at < ready.size() && !starts; at++, steps++) {
      starts = mayTake(ready.get(at));
    }
    return starts;
  }

  long time(int v) {
    return time[v];
  }

  boolean isWithinRoom() {
    return load <= room;
  }

  /** Returns the most time that further vertices can take. */
  long timeLeft() {
    return room - sureLoad;
  }

  /** Returns false if v cannot join, whatever else does. */
  boolean mayTake(int v) {
    if (time[v] > room - sureLoad || line.rules.memory[v] > memoryLeft) {
      return false;
    }
    for (int group : line.rules.groupsOf[v]) {
      if (hasGroup[group]) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether the stage would be within its room with v. */
  boolean fits(int v) {
    return mayTake(v) && load + time[v] + addedTraffic(v) <= room;
  }

  /** Returns whether it would be with one vertex in the place of another, neither with flows. */
  boolean fitsInstead(int v, int member) {
    return load + time[v] - time[member] <= room
        && line.rules.memory[v] - line.rules.memory[member] <= memoryLeft;
  }

  private long addedTraffic(int v) {
    long added = 0;
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++, steps++) {
      int e = flows.net[at];
      added +=
          pins[e] == 0
              ? border.charge[e]
              : pins[e] + 1 == flows.pinCount(e) ? -border.charge[e] : 0;
    }
    return added;
  }

  /**
   * Returns v's time and flows to what is placed, over its time and other flows.
   *
   * @param stranger the factor for a vertex that has no flow to this stage
   */
  double cohesion(int v, double stranger) {
    double inward = 1 + (double) time[v];
    double outward = inward;
    double factor = stranger;
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++, steps++) {
      int e = flows.net[at];
      factor = pins[e] > 0 ? 1 : factor;
      if (pins[e] + border.pinsPlaced[e] > 0) {
        inward += (double) border.charge[e];
      } else {
        outward += (double) border.charge[e];
      }
    }
    return factor * inward / outward;
  }

  void add(int v) {
    members.add(v);
    toggle(v, 1);
    for (int arc = line.later.firstArc[v]; arc < line.later.firstArc[v + 1]; arc++) {
      if (--missingInputs[line.later.head[arc]] == 0) {
        ready.add(line.later.head[arc]);
      }
    }
    steps += 6 + line.later.degree(v);
  }

  /** Returns the vertex that has left. */
  int removeLast() {
    int v = members.removeLast();
    toggle(v, -1);
    for (int arc = line.later.firstArc[v]; arc < line.later.firstArc[v + 1]; arc++) {
      if (missingInputs[line.later.head[arc]]++ == 0) {
        ready.removeLast();
      }
    }
    return v;
  }

  private void toggle(int v, int sign) {
    holds[v] = sign > 0;
    load += sign * time[v];
    sureLoad += sign * time[v];
    memoryLeft -= sign * line.rules.memory[v];
    for (int group : line.rules.groupsOf[v]) {
      hasGroup[group] = sign > 0;
    }
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++, steps += 2) {
      int e = flows.net[at];
      int others = sign > 0 ? pins[e]++ : --pins[e];
      if (others == 0) {
        load += sign * border.charge[e];
        sureLoad += border.pinsPlaced[e] + pinsBarred[e] > 0 ? sign * border.charge[e] : 0;
      } else if (others + 1 == flows.pinCount(e)) {
        load -= sign * border.charge[e];
      }
      int placed = others + border.pinsPlaced[e];
      owed +=
          sign
              * (placed == 0
                  ? flows.cost[e]
                  : placed + 1 == flows.pinCount(e) ? -flows.cost[e] : 0);
    }
  }

  /** Does without a vertex for the sign 1, and takes that back for -1. */
  void bar(int v, int sign) {
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++, steps++) {
      int e = flows.net[at];
      int others = sign > 0 ? pinsBarred[e]++ : --pinsBarred[e];
      sureLoad += others + border.pinsPlaced[e] == 0 && pins[e] > 0 ? sign * border.charge[e] : 0;
    }
  }
}
