package org.opsched.solver.cover;

import java.math.BigInteger;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.work.Meter;

/**
 * Partitions the vertices into pieces of least total weight. Less the {@link Prices}, few pieces
 * are light enough to matter. The search takes those that are forced, splits what is left into
 * independent parts, remembers each, and branches on the vertex with the fewest pieces. It is
 * exact, and exponential at worst.
 */
final class LightestCover {
  /** Bounds the depth of the recursion. */
  private static final int MAX_BRANCHINGS = 400;

  /** Some pieces, and what they weigh above their members' prices. */
  private record Cover(long excess, List<Integer> pieces) {}

  private final Pieces pieces;
  private final long[] excess;
  private final Meter meter;

  /** All covers of one set weigh the same, modulo this. */
  private final long grain;

  /** For each piece, how many of its members are covered. */
  private final int[] blocked;

  private final boolean[] covered;
  private final int[] seenAt;
  private final Map<IntBuffer, Cover> solved = new HashMap<>();
  private final Map<IntBuffer, Long> refutedWithin = new HashMap<>();
  private int visit;
  private int depth;
  private boolean gaveUp;

  private LightestCover(Pieces pieces, long[] weightOfSize, Meter meter) {
    this.pieces = pieces;
    this.meter = meter;
    excess = Arrays.stream(pieces.sizeOf).mapToLong(size -> weightOfSize[size]).toArray();
    grain =
        Math.max(
            1,
            Arrays.stream(weightOfSize)
                .mapToObj(BigInteger::valueOf)
                .reduce(BigInteger.ZERO, BigInteger::gcd)
                .longValue());
    blocked = new int[excess.length];
    covered = new boolean[pieces.holding.length];
    seenAt = new int[covered.length];
  }

  /**
   * Returns the pieces of each component; null if the search was cut short. If a component has no
   * cover, its list is empty.
   */
  static @Nullable List<List<Integer>> of(Pieces pieces, long[] weightOfSize, Meter meter) {
    LightestCover search = new LightestCover(pieces, weightOfSize, meter);
    List<List<Integer>> covers = new ArrayList<>();
    for (int[] component : pieces.components) {
      Prices.subtract(pieces, component, search.excess, meter);
      long most =
          Arrays.stream(component)
              .flatMap(v -> Arrays.stream(pieces.holding[v]))
              .mapToLong(piece -> search.excess[piece])
              .sum();
      Cover cover = null;
      long tried = -1;
      for (long allowed = search.grain / 16;
          cover == null && tried < most && !search.gaveUp;
          allowed = 2 * allowed + 1) {
        cover = search.cover(component, allowed);
        tried = allowed;
      }
      if (search.gaveUp) {
        return null;
      }
      covers.add(cover == null ? List.of() : cover.pieces);
    }
    return covers;
  }

  private boolean isUsable(int piece, long allowed) {
    return blocked[piece] == 0 && excess[piece] <= allowed;
  }

  private int choices(int v, long allowed) {
    int count = 0;
    for (int piece : pieces.holding[v]) {
      count += isUsable(piece, allowed) ? 1 : 0;
    }
    return count;
  }

  private void mark(int piece, int change) {
    for (int v : pieces.members[piece]) {
      covered[v] = change > 0;
      for (int other : pieces.holding[v]) {
        blocked[other] += change;
      }
    }
  }

  /**
   * Returns the best cover of those vertices that are still open, if it is within the allowance.
   */
  private @Nullable Cover cover(int[] vertices, long allowed) {
    List<Integer> chosen = new ArrayList<>();
    long left = takeForced(vertices, allowed, chosen);
    int forced = chosen.size();
    for (int[] part : left < 0 ? List.<int[]>of() : parts(vertices, left)) {
      Cover best = left < 0 ? null : branch(part, left);
      left = best == null ? -1 : left - best.excess;
      chosen.addAll(best == null ? List.of() : best.pieces);
    }
    chosen.subList(0, forced).forEach(piece -> mark(piece, -1));
    return left < 0 ? null : new Cover(allowed - left, chosen);
  }

  /** Returns what is left of the allowance, or -1 if a vertex has no piece. */
  private long takeForced(int[] vertices, long allowed, List<Integer> chosen) {
    long left = allowed;
    for (int before = -1; before < chosen.size(); ) {
      before = chosen.size();
      gaveUp |= !meter.spend(10 + vertices.length);
      for (int v : vertices) {
        int choices = covered[v] ? 2 : choices(v, left);
        if (choices == 0 || gaveUp) {
          return -1;
        }
        for (int at = 0; choices == 1 && !covered[v]; at++) {
          int piece = pieces.holding[v][at];
          if (isUsable(piece, left)) {
            mark(piece, 1);
            chosen.add(piece);
            left -= excess[piece];
          }
        }
      }
    }
    return left;
  }

  private List<int[]> parts(int[] vertices, long allowed) {
    List<int[]> parts = new ArrayList<>();
    visit++;
    for (int start : vertices) {
      if (!covered[start] && seenAt[start] != visit) {
        IntList part = new IntList();
        seenAt[start] = visit;
        part.add(start);
        for (int next = 0; next < part.size(); next++) {
          for (int piece : pieces.holding[part.get(next)]) {
            for (int at = 0; at < pieces.members[piece].length && isUsable(piece, allowed); at++) {
              int v = pieces.members[piece][at];
              if (seenAt[v] != visit) {
                seenAt[v] = visit;
                part.add(v);
              }
            }
          }
        }
        meter.spend(20 + 6L * part.size());
        int[] sorted = part.toArray();
        Arrays.sort(sorted);
        parts.add(sorted);
      }
    }
    return parts;
  }

  private @Nullable Cover branch(int[] part, long allowed) {
    IntBuffer key = IntBuffer.wrap(part);
    Cover best = solved.get(key);
    if (best != null || refutedWithin.getOrDefault(key, -1L) >= allowed) {
      return best != null && best.excess <= allowed ? best : null;
    }
    gaveUp |= ++depth > MAX_BRANCHINGS;
    long left = allowed;
    for (int piece : lightestFirst(scarcest(part, allowed), allowed)) {
      if (excess[piece] <= left && !gaveUp) {
        mark(piece, 1);
        Cover rest = cover(part, left - excess[piece]);
        mark(piece, -1);
        if (rest != null) {
          rest.pieces.add(piece);
          best = new Cover(rest.excess + excess[piece], rest.pieces);
          left = best.excess - grain;
        }
      }
    }
    depth--;
    if (best == null) {
      refutedWithin.put(key, allowed);
    } else {
      solved.put(key, best);
    }
    return best;
  }

  /** Of the vertices with the fewest pieces, takes one whose pieces rule out most others. */
  private int scarcest(int[] part, long allowed) {
    int scarcest = part[0];
    long least = Long.MAX_VALUE;
    for (int v : part) {
      long score = (long) choices(v, allowed) << 32;
      if (score - Integer.MAX_VALUE < least) {
        for (int piece : pieces.holding[v]) {
          for (int at = 0; at < pieces.members[piece].length && isUsable(piece, allowed); at++) {
            score -= choices(pieces.members[piece][at], allowed);
          }
        }
        scarcest = score < least ? v : scarcest;
        least = Math.min(least, score);
      }
    }
    meter.spend(6L * part.length);
    return scarcest;
  }

  private List<Integer> lightestFirst(int v, long allowed) {
    return Arrays.stream(pieces.holding[v])
        .filter(piece -> isUsable(piece, allowed))
        .boxed()
        .sorted(Comparator.comparingLong(piece -> excess[piece]))
        .toList();
  }
}
