package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import org.opsched.InvalidInputException;

/**
 * What a TaskManager declares to Flink, less what other jobs hold.
 *
 * @param named whether {@code name} is an external resource that only this TaskManager has
 * @param takenSlots those that other jobs hold
 */
public record TaskManager(
    String name,
    boolean named,
    int slots,
    double cpuCores,
    int heapMb,
    int managedMb,
    @JsonSetter(nulls = Nulls.AS_EMPTY) int takenSlots) {
  /** Checks that it has room for a slot. */
  public TaskManager {
    if (slots < 1
        || slots > JobShape.MAX_PARALLELISM
        || !(cpuCores > 0 && Double.isFinite(cpuCores))
        || heapMb < 1
        || managedMb < 0
        || takenSlots < 0
        || takenSlots > JobShape.MAX_PARALLELISM) {
      throw new InvalidInputException(
          "the TaskManager '"
              + name
              + "' needs slots (at most "
              + JobShape.MAX_PARALLELISM
              + "), cpuCores and heapMb above 0");
    }
  }

  /** Returns one like it under another name, or with other slots. */
  public TaskManager with(String otherName, boolean isNamed, int otherSlots) {
    return new TaskManager(otherName, isNamed, otherSlots, cpuCores, heapMb, managedMb, takenSlots);
  }
}
