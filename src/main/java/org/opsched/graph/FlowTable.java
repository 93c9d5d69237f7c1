package org.opsched.graph;

import java.util.BitSet;
import java.util.List;

/**
 * A graph's flows by operator index: the edges with their directions, then the shared outputs.
 *
 * @hidden for the solvers, and no part of the API
 */
@SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
public final class FlowTable {
  private final EdgeTable edges;
  private final BitSet blockingEdges;
  private final List<Shared> shared;

  /** Nobody writes to the readers. */
  @SuppressWarnings("ArrayRecordComponent")
  record Shared(int from, int[] readers, long cost, boolean blocking) {}

  FlowTable(EdgeTable edges, BitSet blockingEdges, List<Shared> shared) {
    this.edges = edges;
    this.blockingEdges = blockingEdges;
    this.shared = shared;
  }

  /** Returns the number of flows. */
  public int size() {
    return edges.size + shared.size();
  }

  /** Returns the number of the first shared output, which is {@link #size} if there is none. */
  public int firstShared() {
    return edges.size;
  }

  /** Returns a flow's producer. */
  public int from(int flow) {
    return flow < edges.size ? edges.from[flow] : shared.get(flow - edges.size).from;
  }

  /** Returns the number of a flow's readers. */
  public int readerCount(int flow) {
    return flow < edges.size ? 1 : shared.get(flow - edges.size).readers.length;
  }

  /** Returns one of a flow's readers, which are counted from 0. */
  public int reader(int flow, int position) {
    return flow < edges.size ? edges.to[flow] : shared.get(flow - edges.size).readers[position];
  }

  /** Returns a flow's cost. */
  public long cost(int flow) {
    return flow < edges.size ? edges.cost[flow] : shared.get(flow - edges.size).cost;
  }

  /** Returns whether a flow is blocking. */
  public boolean isBlocking(int flow) {
    return flow < edges.size ? blockingEdges.get(flow) : shared.get(flow - edges.size).blocking;
  }

  /** Returns whether any flow is blocking. */
  public boolean hasBlocking() {
    return !blockingEdges.isEmpty() || shared.stream().anyMatch(Shared::blocking);
  }

  /** Calls the visitor for each reader of each flow. */
  public void forEachReader(Visitor visitor) {
    for (int flow = 0; flow < size(); flow++) {
      for (int position = 0; position < readerCount(flow); position++) {
        visitor.visit(flow, from(flow), reader(flow, position));
      }
    }
  }

  /** Takes the readers of flows one by one. */
  public interface Visitor {
    /** Takes a flow's number, its producer and one of its readers. */
    void visit(int flow, int from, int reader);
  }
}
