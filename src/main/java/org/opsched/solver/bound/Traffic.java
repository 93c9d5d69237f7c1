package org.opsched.solver.bound;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Forest;

/** Flow on a graph's edges, each of which must carry less than 2^62. */
final class Traffic {
  final int[] reverse;

  /** Each edge's flow in both directions, on both its arcs. */
  final long[] flow;

  private final CompactGraph graph;

  Traffic(CompactGraph graph) {
    this.graph = graph;
    reverse = Forest.reverseArcs(graph);
    flow = new long[graph.arcCount()];
  }

  void add(int arc, long amount) {
    flow[arc] += amount;
    flow[reverse[arc]] += amount;
  }

  /**
   * Returns a function from an amount of flow to the least cost of edges that carry so much, which
   * is a fractional knapsack; {@link Long#MAX_VALUE} if all together carry less.
   */
  LongUnaryOperator leastCut() {
    int[] edges =
        IntStream.range(0, flow.length)
            .filter(arc -> arc < reverse[arc] && flow[arc] > 0)
            .boxed()
            .sorted(
                (one, other) ->
                    Longs.compareProducts(
                        flow[other], graph.arcCost[one], flow[one], graph.arcCost[other]))
            .mapToInt(Integer::intValue)
            .toArray();
    long[] carried = new long[edges.length + 1];
    long[] cost = new long[carried.length];
    int count = 0;
    // No demand comes near 2^62, so later edges are never needed.
    for (; count < edges.length && carried[count] < 1L << 62; count++) {
      carried[count + 1] = carried[count] + flow[edges[count]];
      cost[count + 1] = cost[count] + graph.arcCost[edges[count]];
    }
    int listed = count + 1;
    return demand -> {
      int found = Arrays.binarySearch(carried, 0, listed, Math.max(0, demand));
      if (found >= 0) {
        return cost[found];
      }
      int whole = -found - 2;
      if (whole + 1 == listed) {
        return Long.MAX_VALUE;
      }
      // A cut's cost is whole, so the last edge's part is rounded up.
      BigInteger edgeFlow = BigInteger.valueOf(carried[whole + 1] - carried[whole]);
      return cost[whole]
          + BigInteger.valueOf(demand - carried[whole])
              .multiply(BigInteger.valueOf(cost[whole + 1] - cost[whole]))
              .add(edgeFlow.subtract(BigInteger.ONE))
              .divide(edgeFlow)
              .longValue();
    };
  }
}
