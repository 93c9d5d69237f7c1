package org.opsched.solver.pieces;

import java.util.List;

/**
 * How one table of a {@link Programme} follows from earlier ones. A join has two inputs with the
 * same states as itself, and adds their rows piece by piece. Any other step has only a left input.
 */
public final class Step {
  /** An absent input or vertex. As an input it is one row with no piece and no cut. */
  public static final int NONE = -1;

  /**
   * The first three are the tree recurrence's, with JOIN, and the others the treewidth
   * recurrence's.
   */
  public enum Kind {
    VERTEX,
    EDGE,
    ROOT,
    LEAF,
    INTRODUCE,
    FORGET,
    JOIN
  }

  public final Kind kind;

  /** The vertices that open pieces may hold, and for each state the piece of each. */
  public final int[] terminals;

  public final List<int[]> partitions;
  public final int left;
  public final int right;

  /** The vertex whose cost this step charges, or {@link #NONE}. */
  public final int vertex;

  /** The number of open pieces in each state. */
  public final int[] openPieces;

  /** Sorted by the state that they make. Each state of the step and of its input has one. */
  public final List<Move> moves;

  Step(
      Kind kind,
      int[] terminals,
      List<int[]> partitions,
      int left,
      int right,
      int vertex,
      int[] openPieces,
      List<Move> moves) {
    this.kind = kind;
    this.terminals = terminals;
    this.partitions = partitions;
    this.left = left;
    this.right = right;
    this.vertex = vertex;
    this.openPieces = openPieces;
    this.moves = moves;
  }

  public boolean isJoin() {
    return right != NONE;
  }
}
