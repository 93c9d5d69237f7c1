package org.opsched.graph;

import java.util.Arrays;
import org.opsched.InvalidInputException;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.IntList;

/**
 * The sets of operators that edges which are not blocking join, and so run at the same time. They
 * are numbered so that each comes after those that it waits for. Immutable.
 *
 * @hidden for the solvers, and no part of the API
 */
@SuppressWarnings("InvalidBlockTag") // the linter does not know this tag
public final class Pipelines {
  private final int[] pipelineAt;
  private final Digraph awaited;
  private final Digraph waiting;
  private final int[] earliest;

  private Pipelines(int[] pipelineAt, Digraph awaited) {
    this.pipelineAt = pipelineAt;
    this.awaited = awaited;
    waiting = awaited.reversed();
    earliest = new int[awaited.size];
    for (int pipeline = 0; pipeline < earliest.length; pipeline++) {
      for (int before : awaitedBy(pipeline)) {
        earliest[pipeline] = Math.max(earliest[pipeline], earliest[before] + 1);
      }
    }
  }

  /**
   * Finds the pipelines of a graph, in near-linear time.
   *
   * @throws InvalidInputException naming a blocking edge whose producer would wait for its reader
   */
  public static Pipelines of(OperatorGraph<?> graph) {
    FlowTable flows = graph.flowTable();
    DisjointSets joined = new DisjointSets(graph.operatorCount());
    IntList barriers = new IntList();
    flows.forEachReader(
        (flow, from, reader) -> {
          if (flows.isBlocking(flow)) {
            barriers.add(from);
            barriers.add(reader);
          } else {
            joined.mergeInto(from, reader);
          }
        });
    int[] label = joined.labels();
    Digraph blocking = new Digraph(label.length, barriers);
    Digraph between = blocking.quotient(label, joined.count());
    int[] cycleOf = between.strongComponents();
    for (int at = 0; at < barriers.size(); at += 2) {
      if (cycleOf[label[barriers.get(at)]] == cycleOf[label[barriers.get(at + 1)]]) {
        throw new InvalidInputException(
            "there are no phases for one run: the blocking edge '"
                + graph.operators().get(barriers.get(at))
                + "' -> '"
                + graph.operators().get(barriers.get(at + 1))
                + "' needs its reader to start later, but other edges need it to start no later; if a result is read both before and after this barrier, mark its edges as blocking too");
      }
    }
    int[] order = between.topologicalOrder();
    int[] rank = new int[order.length];
    for (int at = 0; at < order.length; at++) {
      rank[order[at]] = at;
    }
    Arrays.setAll(label, index -> rank[label[index]]);
    return new Pipelines(label, blocking.quotient(label, order.length).reversed());
  }

  /** Returns the number of pipelines. */
  public int count() {
    return earliest.length;
  }

  /** Returns the pipeline of the operator with this index. */
  public int pipelineAt(int index) {
    return pipelineAt[index];
  }

  /** Lists the pipelines from which a blocking edge leads to this one. */
  public int[] awaitedBy(int pipeline) {
    return awaited.successors(pipeline);
  }

  /** Lists the pipelines to which a blocking edge leads from this one. */
  public int[] waitingFor(int pipeline) {
    return waiting.successors(pipeline);
  }

  /** Returns the first phase, from 0, in which a pipeline can run. */
  public int earliestPhase(int pipeline) {
    return earliest[pipeline];
  }
}
