package org.opsched.solver.search;

import org.opsched.primitive.IntList;
import org.opsched.solver.compact.Scout;
import org.opsched.work.Rng;

/** Looks for moves from the busiest processor to the idlest, as they were when last refreshed. */
final class Extremes implements Scout {
  private final Assignment placement;
  private int busiest;
  private int idlest;

  Extremes(Assignment placement) {
    this.placement = placement;
  }

  void refresh() {
    long[] load = placement.load;
    for (int processor = 0; processor < load.length; processor++) {
      busiest = load[processor] > load[busiest] ? processor : busiest;
      idlest = load[processor] < load[idlest] ? processor : idlest;
    }
  }

  long largestLoad() {
    return placement.load[busiest];
  }

  @Override
  public int overloaded(Rng rng) {
    return memberOf(busiest, rng);
  }

  @Override
  public int idlestFor(int v) {
    return idlest;
  }

  @Override
  public int rivalOf(int v, Rng rng) {
    return memberOf(placement.processorOf[v], rng);
  }

  private int memberOf(int processor, Rng rng) {
    IntList members = placement.members[processor];
    return members.isEmpty() ? -1 : members.get(rng.nextInt(members.size()));
  }
}
