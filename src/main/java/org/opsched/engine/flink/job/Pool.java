package org.opsched.engine.flink.job;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A set of booked slots that is dealt out over the TaskManagers, as few to each as will fit.
 *
 * <p>Flink cannot be told where a group's slots go, but it never gives out more of a resource than
 * a TaskManager declares. CPU and task heap are only booked, not enforced. So the slots of a pool
 * each ask for a k-th of one of them, and next to none of the other, and at most k land together.
 * The two pools are thereby dealt out independently, in whatever order Flink serves them.
 */
public enum Pool {
  /** Asks for CPU. Meant for a group that runs on every machine. */
  SPREAD,
  /** Asks for task heap. Meant for groups that should avoid each other. */
  APART;

  /** Leaves room for the crumbs that other slots ask for, and for rounding. */
  private static final double MARGIN = 0.01;

  /** Returns the pool that a placement file calls so. */
  public static Optional<Pool> called(String word) {
    return Stream.of(values()).filter(pool -> pool.word().equals(word)).findFirst();
  }

  /** Returns its name in a placement file. */
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the cores or MB that a slot asks for, so that the largest machine takes this many. */
  double share(List<TaskManager> machines, int slotsOnLargest) {
    return machines.stream().mapToDouble(this::declared).max().orElseThrow()
        / (slotsOnLargest + MARGIN);
  }

  double declared(TaskManager machine) {
    return this == SPREAD ? machine.cpuCores() : machine.heapMb();
  }
}
