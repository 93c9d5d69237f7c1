package org.opsched.solver.pieces;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;

/**
 * The recurrence for forests (Bodlaender, Schuurman and Woeginger, 2012, section 2). Each table has
 * one state, whose one open piece holds the root of the subtree. The paper's three cases are an
 * {@link #edge} step followed by a join.
 */
public final class TreeRecurrence {
  private static final long BYTES_PER_VERTEX = 500;
  private static final int[] ONE_OPEN = {1};
  private static final int[] NONE_OPEN = {0};
  private static final List<int[]> ONE_BLOCK = List.of(new int[1]);
  private static final List<int[]> NO_BLOCK = List.of(new int[0]);
  private static final int[] STAYS_OPEN = {0};
  private static final int[] CLOSES_BESIDE_ONE = {1};

  private static final List<Move> ADD_OPEN_PIECES =
      List.of(new Move(0, 0, STAYS_OPEN, new long[1], 0, 0));
  private static final List<Move> CLOSE_ROOT =
      List.of(new Move(0, 0, new int[] {0}, new long[1], 0, 0));
  private static final List<Move> ADD_TREES =
      List.of(new Move(0, 0, Move.NO_SLOTS, new long[0], 0, 0));

  private final List<Step> steps = new ArrayList<>();

  private TreeRecurrence() {}

  /** Returns the programme of a forest that has a vertex; null if it would pass the memory cap. */
  public static @Nullable Programme of(Forest forest, long maxBytes) {
    CompactGraph graph = forest.graph;
    if (BYTES_PER_VERTEX * graph.size > maxBytes) {
      return null;
    }
    TreeRecurrence recurrence = new TreeRecurrence();
    int[] subtree = new int[graph.size];
    Arrays.setAll(subtree, v -> recurrence.vertex(v, graph.cost[v]));
    int closedTrees = Step.NONE;
    for (int at = graph.size - 1; at >= 0; at--) {
      int v = forest.order[at];
      int arc = forest.parentArc[v];
      if (arc == Forest.ROOT) {
        int tree = recurrence.add(Step.Kind.ROOT, Step.NONE, subtree[v], Step.NONE, CLOSE_ROOT);
        closedTrees =
            closedTrees == Step.NONE
                ? tree
                : recurrence.add(Step.Kind.JOIN, Step.NONE, closedTrees, tree, ADD_TREES);
      } else {
        int parent = graph.head[arc];
        int branch = recurrence.edge(subtree[v], parent, graph.arcCost[arc]);
        subtree[parent] =
            recurrence.add(Step.Kind.JOIN, parent, subtree[parent], branch, ADD_OPEN_PIECES);
      }
    }
    return new Programme(graph, recurrence.steps, BYTES_PER_VERTEX * graph.size);
  }

  /** A vertex by itself is an open piece of load t(v). */
  private int vertex(int v, long cost) {
    Move start = new Move(0, 0, Move.NO_SLOTS, new long[] {cost}, 0, 0);
    return add(Step.Kind.VERTEX, v, Step.NONE, Step.NONE, List.of(start));
  }

  /**
   * What a subtree with open load a hands to its parent's piece across an edge of cost c. If the
   * edge is kept, that is a. If it is cut, that is c, and a piece of load a + c closes.
   */
  private int edge(int subtree, int parent, long cost) {
    Move keep = ADD_OPEN_PIECES.get(0);
    Move cut = new Move(0, 0, CLOSES_BESIDE_ONE, new long[] {cost, cost}, cost, 0);
    return add(Step.Kind.EDGE, parent, subtree, Step.NONE, List.of(keep, cut));
  }

  /** The open piece holds {@code top}, or there is none. */
  private int add(Step.Kind kind, int top, int left, int right, List<Move> moves) {
    boolean open = top != Step.NONE;
    steps.add(
        new Step(
            kind,
            open ? new int[] {top} : Move.NO_SLOTS,
            open ? ONE_BLOCK : NO_BLOCK,
            left,
            right,
            kind == Step.Kind.VERTEX ? top : Step.NONE,
            open ? ONE_OPEN : NONE_OPEN,
            moves));
    return steps.size() - 1;
  }
}
