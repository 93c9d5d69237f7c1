package org.opsched.solver.pieces;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.Construction;
import org.opsched.work.Meter;

/**
 * The recurrence for bounded treewidth (Bodlaender, Schuurman and Woeginger, 2012, section 4). A
 * state is a partition of the terminals, and each block is an open piece.
 *
 * <p>Only Forget charges anything, so a Join counts nothing twice. Pieces need not be connected:
 * any set is a legal job. A schedule is found by grouping the terminals by processor, so partitions
 * with more than p blocks are left out.
 */
public final class BagRecurrence {
  private static final long BYTES_PER_STEP = 100;
  private static final long BYTES_PER_MOVE = 60;
  private static final long STEPS_PER_MOVE = 40;

  private final CompactGraph graph;
  private final long[] arcCost;

  /** The partitions of 0, 1, 2, … terminals. */
  private final List<Partitions> partitions = new ArrayList<>(List.of(Partitions.ofNothing()));

  // Moves that charge nothing depend only on the number of terminals and a position among them.
  private final Map<Integer, List<Move>> joins = new HashMap<>();
  private final Map<List<Integer>, List<Move>> introductions = new HashMap<>();
  private final Map<List<Integer>, List<Move>> removals = new HashMap<>();

  private BagRecurrence(CompactGraph graph, long[] arcCost, int terminals, int processors) {
    this.graph = graph;
    this.arcCost = arcCost;
    for (int size = 0; size < terminals; size++) {
      partitions.add(partitions.get(size).extended(processors));
    }
  }

  /**
   * Returns the programme of a graph that has a vertex; null if it would pass the memory cap or the
   * meter ends. The bags must cover each edge whose {@code arcCost} is positive.
   */
  public static @Nullable Programme of(
      PlainInstance instance, long[] arcCost, BagTree bags, long maxBytes, Meter meter) {
    int terminals = bags.width() + 1;
    double[] states = new double[terminals + 1];
    Arrays.setAll(states, size -> Partitions.count(size, instance.processors()));
    double moveBytes = BYTES_PER_MOVE + 8.0 * terminals;
    double bytes = Arrays.stream(states).sum() * moveBytes;
    if (bytes + (double) BYTES_PER_STEP * bags.bags.length * terminals > maxBytes) {
      return null;
    }
    List<Construction.Node> nodes = Construction.of(bags);
    Set<List<Integer>> positions = new HashSet<>();
    for (Construction.Node node : nodes) {
      boolean forgets = node.kind == Construction.Kind.FORGET;
      int[] before = forgets ? nodes.get(node.left).terminals : node.terminals;
      boolean isNew =
          positions.add(List.of(before.length, Arrays.binarySearch(before, node.vertex)));
      bytes +=
          BYTES_PER_STEP
              + states[before.length] * moveBytes * ((forgets ? 1 : 0) + (isNew ? 2 : 0));
    }
    if (bytes > maxBytes) {
      return null;
    }
    BagRecurrence recurrence =
        new BagRecurrence(instance.graph(), arcCost, terminals, instance.processors());
    List<Step> steps = new ArrayList<>();
    for (Construction.Node node : nodes) {
      Step step = recurrence.step(node, nodes);
      steps.add(step);
      if (!meter.spend(STEPS_PER_MOVE * (2 + step.moves.size()))) {
        return null;
      }
    }
    return new Programme(instance.graph(), steps, (long) bytes);
  }

  private Step step(Construction.Node node, List<Construction.Node> nodes) {
    int size = node.terminals.length;
    List<Move> moves =
        switch (node.kind) {
          case LEAF -> introduce(1, 0);
          case INTRODUCE -> introduce(size, Arrays.binarySearch(node.terminals, node.vertex));
          case JOIN -> join(size);
          case FORGET -> forget(nodes.get(node.left).terminals, node.vertex);
        };
    Step.Kind kind = Step.Kind.valueOf(node.kind.name());
    return new Step(
        kind,
        node.terminals,
        partitions.get(size).all,
        kind == Step.Kind.LEAF ? Step.NONE : node.left,
        kind == Step.Kind.JOIN ? node.right : Step.NONE,
        kind == Step.Kind.FORGET ? node.vertex : Step.NONE,
        partitions.get(size).blocks,
        moves);
  }

  /** Join: rows with the same partition add up, block by block. */
  private List<Move> join(int size) {
    int[] blocks = partitions.get(size).blocks;
    return joins.computeIfAbsent(
        size,
        key ->
            IntStream.range(0, blocks.length)
                .mapToObj(
                    state -> {
                      int[] same = IntStream.range(0, blocks[state]).toArray();
                      return new Move(state, state, same, new long[same.length], 0, 0);
                    })
                .toList());
  }

  /** Introduce: the new terminal joins any block, or starts one of load 0. It undoes a removal. */
  private List<Move> introduce(int size, int position) {
    return introductions.computeIfAbsent(
        List.of(size, position),
        key -> {
          List<Move> moves = new ArrayList<>();
          for (Move removal : remove(size, position)) {
            int[] slots = new int[partitions.get(size - 1).blocks[removal.state]];
            for (int block = 0; block < removal.leftSlots.length; block++) {
              if (removal.leftSlots[block] < slots.length) {
                slots[removal.leftSlots[block]] = block;
              }
            }
            moves.add(new Move(removal.state, removal.leftState, slots, removal.added, 0, 0));
          }
          moves.sort(Comparator.comparingInt(move -> move.state));
          return moves;
        });
  }

  /**
   * Forget(v): t(v) goes to v's block. Each edge from v to a terminal in another block is cut, and
   * goes to both blocks. If v was alone in its block, that piece closes.
   */
  private List<Move> forget(int[] terminals, int v) {
    long[] edgeTo = new long[terminals.length];
    for (int arc = graph.firstArc[v]; arc < graph.firstArc[v + 1]; arc++) {
      int position = Arrays.binarySearch(terminals, graph.head[arc]);
      if (position >= 0) {
        edgeTo[position] = arcCost[arc];
      }
    }
    List<Move> moves = new ArrayList<>();
    for (Move removal : remove(terminals.length, Arrays.binarySearch(terminals, v))) {
      int[] blockOf = partitions.get(terminals.length).all.get(removal.leftState);
      long[] added = new long[removal.leftSlots.length];
      long cut = 0;
      for (int position = 0; position < terminals.length; position++) {
        int slot = removal.leftSlots[blockOf[position]];
        if (slot != removal.vertexSlot) {
          added[slot] += edgeTo[position];
          cut += edgeTo[position];
        }
      }
      added[removal.vertexSlot] = graph.cost[v] + cut;
      moves.add(
          new Move(
              removal.leftState, removal.state, removal.leftSlots, added, cut, removal.vertexSlot));
    }
    return moves;
  }

  /** Takes one terminal out of each partition and renumbers the blocks. Nothing is charged. */
  private List<Move> remove(int size, int position) {
    return removals.computeIfAbsent(
        List.of(size, position),
        key ->
            IntStream.range(0, partitions.get(size).blocks.length)
                .mapToObj(state -> remove(size, position, state))
                .sorted(Comparator.comparingInt(move -> move.state))
                .toList());
  }

  private Move remove(int size, int position, int state) {
    int[] blockOf = partitions.get(size).all.get(state);
    int[] slots = new int[partitions.get(size).blocks[state]];
    // A block that keeps no terminal is left with the last slot, the closing one.
    Arrays.fill(slots, slots.length - 1);
    boolean[] seen = new boolean[slots.length];
    int[] rest = new int[size - 1];
    for (int at = 0, next = 0; at < rest.length; at++) {
      int block = blockOf[at < position ? at : at + 1];
      if (!seen[block]) {
        seen[block] = true;
        slots[block] = next++;
      }
      rest[at] = slots[block];
    }
    int after = partitions.get(size - 1).indexOf(rest);
    return new Move(state, after, slots, new long[slots.length], 0, slots[blockOf[position]]);
  }
}
