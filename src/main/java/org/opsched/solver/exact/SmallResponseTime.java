package org.opsched.solver.exact;

import java.util.Arrays;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.DisjointSets;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.reduce.WorthlessEdges;
import org.opsched.work.Meter;

/**
 * Decides whether a response time of at most 4 can be reached on any graph, in linear time
 * (Bodlaender, Schuurman and Woeginger, 2012, section 5). Every operator must cost at least 1, and
 * there must be no rules.
 *
 * <p>After the contractions below, all edges cost 1, only isolated vertices have load 1 or 2, and
 * the only pieces of several vertices are adjacent pairs of load 3 each, which make a 4 together. A
 * maximum matching of those is best, and the pieces are then packed by counting.
 */
public final class SmallResponseTime {
  /** The largest response time that this decides. */
  public static final int MAX_TARGET = 4;

  private final int target;
  private final IntFunction<String> nameOf;
  private final PlainInstance original;
  private Contraction contraction;
  private @Nullable String obstacle;

  /**
   * A witness or a reason; exactly one is present.
   *
   * @param assignment a processor for each vertex
   * @param obstacle why there is none
   */
  @SuppressWarnings("ArrayRecordComponent") // internal, and never compared
  public record Verdict(int @Nullable [] assignment, @Nullable String obstacle) {}

  private SmallResponseTime(PlainInstance instance, int target, IntFunction<String> nameOf) {
    this.original = instance;
    this.target = target;
    this.nameOf = nameOf;
    contraction = Contraction.identity(instance);
  }

  /** Decides a target from 0 to 4; {@code nameOf} names a vertex in a reason. */
  public static Verdict decide(PlainInstance instance, int target, IntFunction<String> nameOf) {
    SmallResponseTime decision = new SmallResponseTime(instance, target, nameOf);
    int[] assignment = decision.reduce() ? decision.pack() : null;
    return new Verdict(assignment, decision.obstacle);
  }

  private CompactGraph graph() {
    return contraction.coarse.relaxation().graph();
  }

  private void merge(DisjointSets sets) {
    contraction = contraction.then(Contraction.of(contraction.coarse.relaxation(), sets));
  }

  private boolean reduce() {
    // Each neighbour costs a vertex's processor at least 1, so degrees stay at most 3.
    IntToLongFunction leastLoad = v -> graph().cost[v] + graph().degree(v);
    if (!allWithinTarget(leastLoad)) {
      return false;
    }
    merge(lightComponents());
    // A round only follows up on groups that grew in the last, and none may pass 4: few rounds run.
    for (int before = Integer.MAX_VALUE; graph().size < before; ) {
      before = graph().size;
      contraction =
          contraction.then(
              WorthlessEdges.contract(contraction.coarse.relaxation(), Meter.unlimited().slice(0)));
      if (!allWithinTarget(leastLoad)) {
        return false;
      }
    }
    if (target == MAX_TARGET) {
      merge(lightTriangles());
    }
    if (!allWithinTarget(v -> graph().loadAlone[v])) {
      return false;
    }
    if (target == MAX_TARGET) {
      merge(pairsOfThrees());
    }
    return true;
  }

  private boolean allWithinTarget(IntToLongFunction load) {
    for (int v = 0; v < graph().size; v++) {
      if (load.applyAsLong(v) > target) {
        int member = contraction.project(IntStream.range(0, original.size()).toArray())[v];
        obstacle =
            "the processor that runs '"
                + nameOf.apply(member)
                + "' cannot stay within "
                + target
                + ": the operators and edges around it weigh more";
        return false;
      }
    }
    return true;
  }

  private DisjointSets lightComponents() {
    CompactGraph graph = graph();
    Forest forest = Forest.any(graph);
    int[] rootOf = new int[graph.size];
    long[] cost = new long[graph.size];
    for (int v : forest.order) {
      rootOf[v] = forest.parentArc[v] == Forest.ROOT ? v : rootOf[graph.head[forest.parentArc[v]]];
      cost[rootOf[v]] += graph.cost[v];
    }
    DisjointSets components = new DisjointSets(graph.size);
    for (int v = 0; v < graph.size; v++) {
      if (cost[rootOf[v]] <= target) {
        components.mergeInto(rootOf[v], v);
      }
    }
    return components;
  }

  private DisjointSets lightTriangles() {
    CompactGraph graph = graph();
    DisjointSets triangles = new DisjointSets(graph.size);
    for (int v = 0; v < graph.size; v++) {
      for (int first = graph.firstArc[v]; first < graph.firstArc[v + 1]; first++) {
        for (int second = first + 1; second < graph.firstArc[v + 1]; second++) {
          int u = graph.head[first];
          int w = graph.head[second];
          for (int third = graph.firstArc[u]; third < graph.firstArc[u + 1]; third++) {
            if (graph.head[third] == w
                && graph.loadAlone[v]
                        + graph.loadAlone[u]
                        + graph.loadAlone[w]
                        - 2 * (graph.arcCost[first] + graph.arcCost[second] + graph.arcCost[third])
                    <= target) {
              triangles.mergeInto(v, u);
              triangles.mergeInto(v, w);
            }
          }
        }
      }
    }
    return triangles;
  }

  /**
   * Vertices of load 3 form paths and cycles. Walking paths from an end, then cycles, pairs most.
   */
  private DisjointSets pairsOfThrees() {
    CompactGraph graph = graph();
    DisjointSets pairs = new DisjointSets(graph.size);
    boolean[] walked = new boolean[graph.size];
    IntPredicate open = v -> graph.loadAlone[v] == 3 && !walked[v];
    for (int mostOpenNeighbours = 1; mostOpenNeighbours <= 2; mostOpenNeighbours++) {
      for (int start = 0; start < graph.size; start++) {
        if (!open.test(start) || neighbours(start).filter(open).count() > mostOpenNeighbours) {
          continue;
        }
        int single = -1;
        for (int v = start; v >= 0; v = neighbours(v).filter(open).findFirst().orElse(-1)) {
          walked[v] = true;
          if (single >= 0) {
            pairs.mergeInto(single, v);
          }
          single = single >= 0 ? -1 : v;
        }
      }
    }
    return pairs;
  }

  private IntStream neighbours(int v) {
    return Arrays.stream(graph().head, graph().firstArc[v], graph().firstArc[v + 1]);
  }

  /** First fit by falling load, which is optimal for loads up to 4. */
  private int @Nullable [] pack() {
    CompactGraph graph = graph();
    int[] processorOf = new int[graph.size];
    long[] used = new long[graph.size];
    int needed = 0;
    for (int load = target; load >= 1; load--) {
      for (int v = 0, processor = 0; v < graph.size; v++) {
        if (graph.loadAlone[v] == load) {
          while (used[processor] + load > target) {
            processor++;
          }
          used[processor] += load;
          processorOf[v] = processor;
          needed = Math.max(needed, processor + 1);
        }
      }
    }
    if (needed > original.processors()) {
      obstacle =
          "a response time of "
              + target
              + " takes "
              + needed
              + " processors, and there are "
              + original.processors();
      return null;
    }
    return contraction.expand(processorOf);
  }
}
