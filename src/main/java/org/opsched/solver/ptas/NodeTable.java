package org.opsched.solver.ptas;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The table of one node of a scheme's dynamic programme.
 *
 * @param number its place in the order of filling, from 0
 * @param kind the rule that made it
 * @param inputs the numbers of the tables that it was made from
 * @param terminals the operators that its open pieces hold
 * @param rowsBeforeTrimming how many rows it had after any pruning
 * @param rows those that are left; each is made when it is asked for
 * @param <V> the operator type
 */
public record NodeTable<V>(
    int number,
    Kind kind,
    List<Integer> inputs,
    List<V> terminals,
    long rowsBeforeTrimming,
    List<Entry<V>> rows) {
  /** The steps of the two recurrences. */
  public enum Kind {
    /** In a tree: an operator by itself. */
    VERTEX,
    /** In a tree: the edge above a subtree is kept or cut. */
    EDGE,
    /** In a tree: the piece of the root closes. */
    ROOT,
    /** The first terminal of a branch of the decomposition. */
    LEAF,
    /** A further terminal joins a piece, or starts one. */
    INTRODUCE,
    /** A terminal and its edges are charged, and it leaves. */
    FORGET,
    /** The rows of two tables add up. */
    JOIN
  }

  /**
   * One row. Its loads are lower estimates once it is trimmed.
   *
   * @param blocks the terminals in each open piece
   * @param openLoads the load that each of those has so far
   * @param closedSizes the rounded loads of the closed large pieces, falling
   * @param cut the cost of the edges cut so far
   * @param <V> the operator type
   */
  public record Entry<V>(
      List<List<V>> blocks, List<Long> openLoads, List<Long> closedSizes, long cut) {
    @Override
    public String toString() {
      return IntStream.range(0, blocks.size())
              .mapToObj(at -> blocks.get(at) + " " + openLoads.get(at) + ", ")
              .collect(Collectors.joining())
          + "closed "
          + closedSizes
          + ", cut "
          + cut;
    }
  }

  @Override
  public String toString() {
    return number
        + " "
        + kind
        + " "
        + terminals
        + " from "
        + inputs
        + ": "
        + rowsBeforeTrimming
        + " rows, "
        + rows.size()
        + " after trimming";
  }
}
