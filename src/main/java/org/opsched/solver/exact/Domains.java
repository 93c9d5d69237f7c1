package org.opsched.solver.exact;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;

/**
 * The processors still open to each vertex at a node of the branch and bound, with an undo trail.
 * Fixing a vertex updates the certain loads of the relaxation, and enforces the rules.
 */
public final class Domains {
  public static final int OPEN = -1;

  /** Exceeds every sum of loads, and does not overflow when one is added to it. */
  static final long BARRED = 1L << 62;

  final CompactGraph graph;
  public final int processors;

  /** Costs are shifted right by this much to stay below BARRED. That only lowers loads. */
  final int shift;

  /** Whether v may go to k, at {@code v * processors + k}. */
  public final boolean[] allowed;

  final int[] options;
  public final int[] fixedTo;

  /**
   * The cost of each processor's fixed vertices, and of their edges to vertices fixed elsewhere.
   */
  final long[] fixedLoad;

  /** The cost of v's edges to vertices fixed on k, at {@code v * processors + k}. */
  final long[] tie;

  /** The cost of each vertex's edges to all fixed vertices. */
  final long[] tieToAll;

  private final @Nullable Rules rules;
  private final @Nullable Evictions evictions;
  private final long[] memoryUsed;
  private final long[] timeLeft;

  /** Removals as their index in {@link #allowed}, and fixings as the complement of the vertex. */
  private final IntList trail = new IntList();

  private final IntList pending = new IntList();
  private boolean wipedOut;

  Domains(Instance instance) {
    graph = instance.relaxation().graph();
    processors = instance.processors();
    rules = instance.rules();
    shift = Arrays.stream(graph.loadAlone).sum() >= BARRED / 4 ? 3 : 0;
    allowed = new boolean[graph.size * processors];
    Arrays.fill(allowed, true);
    options = new int[graph.size];
    Arrays.fill(options, processors);
    fixedTo = new int[graph.size];
    Arrays.fill(fixedTo, OPEN);
    fixedLoad = new long[processors];
    tie = new long[allowed.length];
    tieToAll = new long[graph.size];
    memoryUsed = new long[processors];
    timeLeft = new long[processors];
    evictions =
        rules != null && rules.minStaying > 0 ? new Evictions(instance.relaxation(), rules) : null;
    for (int v = 0; v < graph.size; v++) {
      if (processors == 1) {
        pending.add(v);
      } else if (instance.pin(v) != Rules.FREE) {
        restrictTo(v, instance.pin(v));
      }
      for (int processor = 0; processor < processors; processor++) {
        if (!instance.allows(v, processor)
            || (rules != null && rules.memory[v] > rules.capacity[processor])) {
          remove(v, processor);
        }
      }
    }
  }

  long cost(int v) {
    return graph.cost[v] >> shift;
  }

  long arcCost(int arc) {
    return graph.arcCost[arc] >> shift;
  }

  /** Returns a mark for {@link #undoTo}; it grows with every change. */
  int mark() {
    return trail.size();
  }

  public void remove(int v, int processor) {
    if (!allowed[v * processors + processor]) {
      return;
    }
    allowed[v * processors + processor] = false;
    trail.add(v * processors + processor);
    if (--options[v] == 1) {
      pending.add(v);
    }
    wipedOut |= options[v] == 0;
  }

  void restrictTo(int v, int kept) {
    for (int processor = 0; processor < processors; processor++) {
      if (processor != kept) {
        remove(v, processor);
      }
    }
  }

  public boolean isWipedOut() {
    return wipedOut;
  }

  /** Fixes every vertex that has one option left; returns false on a contradiction. */
  boolean settle(long target) {
    do {
      while (!wipedOut && !pending.isEmpty()) {
        int v = pending.removeLast();
        int processor = 0;
        while (!allowed[v * processors + processor]) {
          processor++;
        }
        trail.add(~v);
        account(v, processor, 1);
        fixedTo[v] = processor;
        if (rules != null) {
          enforceAround(rules, v, processor);
        }
      }
      if (!wipedOut && rules != null && rules.noIdle) {
        enforceOccupancy();
      }
      if (!wipedOut && rules != null && evictions != null) {
        enforceMoveLimit(rules);
        Arrays.setAll(timeLeft, processor -> target - fixedLoad[processor]);
        wipedOut |= evictions.mostStaying(timeLeft, this::needAt) < rules.minStaying;
      }
    } while (!wipedOut && !pending.isEmpty());
    return !wipedOut;
  }

  void undoTo(int mark) {
    wipedOut = false;
    pending.clear();
    while (trail.size() > mark) {
      int entry = trail.removeLast();
      if (entry >= 0) {
        allowed[entry] = true;
        options[entry / processors]++;
      } else {
        account(~entry, fixedTo[~entry], -1);
        fixedTo[~entry] = OPEN;
      }
    }
  }

  private void account(int v, int processor, int sign) {
    fixedLoad[processor] += sign * cost(v);
    memoryUsed[processor] += rules == null ? 0 : sign * rules.memory[v];
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int other = graph.head[arc];
      long cost = sign * arcCost(arc);
      tie[other * processors + processor] += cost;
      tieToAll[other] += cost;
      if (fixedTo[other] != OPEN && fixedTo[other] != processor) {
        fixedLoad[processor] += cost;
        fixedLoad[fixedTo[other]] += cost;
      }
    }
  }

  private void enforceAround(Rules limits, int v, int processor) {
    for (int group : limits.groupsOf[v]) {
      for (int other : limits.apartGroups[group]) {
        if (other != v) {
          remove(other, processor);
        }
      }
    }
    wipedOut |= memoryUsed[processor] > limits.capacity[processor];
    for (int other = 0; other < graph.size && limits.memory[v] > 0; other++) {
      if (fixedTo[other] == OPEN
          && limits.memory[other] > limits.capacity[processor] - memoryUsed[processor]) {
        remove(other, processor);
      }
    }
  }

  /** Each processor without a fixed vertex needs an open one. */
  private void enforceOccupancy() {
    long open = Arrays.stream(fixedTo).filter(k -> k == OPEN).count();
    wipedOut |=
        open + Arrays.stream(fixedTo).filter(k -> k != OPEN).distinct().count() < processors;
  }

  /** Removes the options that would leave too few operators at home, even if all others stay. */
  private void enforceMoveLimit(Rules limits) {
    int slack = -limits.minStaying;
    for (int v = 0; v < graph.size; v++) {
      slack += mostStaying(limits, v);
    }
    wipedOut |= slack < 0;
    for (int v = 0; v < graph.size && !wipedOut; v++) {
      int needed = fixedTo[v] == OPEN ? mostStaying(limits, v) - slack : 0;
      for (int processor = 0; processor < processors && needed > 0; processor++) {
        if (limits.staying(v, processor) < needed) {
          remove(v, processor);
        }
      }
    }
  }

  private long needAt(int v, int processor) {
    return !allowed[v * processors + processor] ? BARRED : fixedTo[v] == OPEN ? cost(v) : 0;
  }

  private int mostStaying(Rules limits, int v) {
    int most = 0;
    for (int processor = 0; processor < processors; processor++) {
      most =
          allowed[v * processors + processor] ? Math.max(most, limits.staying(v, processor)) : most;
    }
    return most;
  }
}
