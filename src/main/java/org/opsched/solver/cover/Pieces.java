package org.opsched.solver.cover;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Buckets;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.IntList;
import org.opsched.solver.bound.PieceEnumeration;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.work.Meter;

/** All connected sets of a graph within a cap on their load. Nobody writes to the arrays. */
final class Pieces {
  private static final int MAX_PER_VERTEX = 16;
  private static final int MAX_SIZES = 48;

  final int[][] members;

  /** The distinct loads, falling, and each piece's place among them. */
  final long[] sizes;

  final int[] sizeOf;

  /** For each vertex, the pieces that hold it. */
  final int[][] holding;

  /** The sets of vertices that pieces link, each of which is covered by itself. */
  final int[][] components;

  private Pieces(int vertices, List<int[]> found, List<Long> loads, NavigableSet<Long> distinct) {
    members = found.toArray(int[][]::new);
    sizes = distinct.descendingSet().stream().mapToLong(load -> load).toArray();
    sizeOf = loads.stream().mapToInt(load -> distinct.tailSet(load, false).size()).toArray();
    IntList[] lists = Stream.generate(IntList::new).limit(vertices).toArray(IntList[]::new);
    DisjointSets linked = new DisjointSets(vertices);
    for (int piece = 0; piece < members.length; piece++) {
      for (int v : members[piece]) {
        lists[v].add(piece);
        linked.mergeInto(members[piece][0], v);
      }
    }
    holding = Arrays.stream(lists).map(IntList::toArray).toArray(int[][]::new);
    int[] labels = linked.labels();
    components = Buckets.of(vertices, linked.count(), v -> labels[v]);
  }

  /** Returns null if they are too many or too varied, or the meter ends. */
  static @Nullable Pieces of(CompactGraph graph, long cap, Meter meter) {
    List<int[]> found = new ArrayList<>();
    List<Long> loads = new ArrayList<>();
    NavigableSet<Long> distinct = new TreeSet<>();
    boolean complete =
        PieceEnumeration.visit(
            graph,
            cap,
            meter,
            (mask, load) -> {
              found.add(BitSet.valueOf(mask).stream().toArray());
              loads.add(load);
              distinct.add(load);
              return meter.spend(30 + mask.length)
                  && distinct.size() <= MAX_SIZES
                  && found.size() <= MAX_PER_VERTEX * graph.size;
            });
    return complete ? new Pieces(graph.size, found, loads, distinct) : null;
  }
}
