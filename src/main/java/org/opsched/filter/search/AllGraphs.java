package org.opsched.filter.search;

import java.util.Arrays;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Services;
import org.opsched.work.Meter;

/**
 * Branch and bound over all transitively reduced graphs, which are the only ones that matter.
 *
 * <p>Services are added one at a time below an antichain of those before, in the least topological
 * order only, so that each graph comes once. Adding services makes no graph faster, so the bounds
 * of a part hold for all that extends it.
 */
final class AllGraphs {
  static final int MAX_SERVICES = 10;

  /** What a search does with the graphs. */
  interface Visitor {
    /** Returns false if no graph that extends this one, of some of the services, is of use. */
    boolean mayImprove(Services part, Dag graph);

    /** Deals with a graph of all services, and returns whether to go on. */
    boolean solve(Dag graph);
  }

  private final Services services;
  private final Visitor visitor;
  private final Dag precedences;
  private final Meter meter;
  private final int count;

  /** The services placed so far; the next three arrays count by position in this one. */
  private final int[] placed;

  private final int[][] parents;
  private final int[] above;
  private final int[] positionOf;

  private AllGraphs(Services services, Dag precedences, Visitor visitor, Meter meter) {
    this.services = services;
    this.visitor = visitor;
    this.precedences = precedences;
    this.meter = meter;
    count = precedences.size();
    placed = new int[count];
    parents = new int[count][];
    above = new int[count];
    positionOf = new int[count];
    Arrays.fill(positionOf, -1);
  }

  /** Returns whether every graph was dealt with. */
  static boolean visit(Services services, Dag precedences, Visitor visitor, Meter meter) {
    return new AllGraphs(services, precedences, visitor, meter).extend(0);
  }

  /** Returns false if the search was cut short. */
  private boolean extend(int size) {
    if (size == count) {
      return visitor.solve(complete()) && !meter.exhausted();
    }
    for (int service = 0; service < count; service++) {
      int required = positionOf[service] < 0 ? positionsRequiredBy(service) : -1;
      if (required >= 0) {
        positionOf[service] = size;
        placed[size] = service;
        if (!placeLast(size, required)) {
          return false;
        }
        positionOf[service] = -1;
      }
    }
    return true;
  }

  /** Returns the positions that must be above a service, or -1 if one of them is not filled. */
  private int positionsRequiredBy(int service) {
    int required = 0;
    for (int predecessor : precedences.predecessorsOf(service)) {
      if (positionOf[predecessor] < 0) {
        return -1;
      }
      required |= 1 << positionOf[predecessor];
    }
    return required;
  }

  private boolean placeLast(int position, int required) {
    int lastGreater = position - 1;
    while (lastGreater >= 0 && placed[lastGreater] < placed[position]) {
      lastGreater--;
    }
    Services part = services.select(Arrays.copyOf(placed, position + 1));
    // Unless it hangs below that greater service or a later one, the least order has it earlier.
    for (int chosen = lastGreater < 0 ? 0 : 1 << lastGreater; chosen < 1 << position; chosen++) {
      int implied = 0;
      for (int rest = chosen; rest != 0; rest &= rest - 1) {
        implied |= above[Integer.numberOfTrailingZeros(rest)];
      }
      if ((implied & chosen) == 0 && (required & ~(implied | chosen)) == 0) {
        above[position] = implied | chosen;
        parents[position] = members(chosen);
        if (visitor.mayImprove(part, Dag.of(Arrays.copyOf(parents, position + 1)))
            && !extend(position + 1)) {
          return false;
        }
      }
      if (!meter.spend(3)) {
        return false;
      }
    }
    return true;
  }

  private static int[] members(int set) {
    int[] members = new int[Integer.bitCount(set)];
    for (int rest = set, i = 0; rest != 0; rest &= rest - 1) {
      members[i++] = Integer.numberOfTrailingZeros(rest);
    }
    return members;
  }

  private Dag complete() {
    int[][] predecessors = new int[count][];
    Arrays.setAll(
        predecessors,
        k -> Arrays.stream(parents[positionOf[k]]).map(position -> placed[position]).toArray());
    return Dag.of(predecessors);
  }
}
