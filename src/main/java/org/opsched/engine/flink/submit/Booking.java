package org.opsched.engine.flink.submit;

import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.resources.ExternalResource;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.clusterframework.types.ResourceProfile;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Pool;
import org.opsched.engine.flink.job.SlotPlanner;

/** Has each group's slots ask for the resources that steer them, if the placement says to book. */
final class Booking {
  /** What a slot asks for of a resource that does not steer it. */
  private static final double CRUMB = 1e-6;

  private static final double BYTES_PER_MB = 1 << 20;

  private Booking() {}

  static void apply(StreamGraph job, Placement placement) {
    if (!placement.book() || !placement.booking().booked()) {
      return;
    }
    SlotPlanner.Plan plan = placement.booking();
    double smallestManagedMb =
        placement.taskManagers().stream()
            .mapToDouble(machine -> (double) machine.managedMb() / machine.slots())
            .min()
            .orElseThrow();
    for (Placement.Group group : placement.groups()) {
      Optional<Pool> pool = Pool.called(group.where());
      ResourceProfile.Builder slot =
          ResourceProfile.newBuilder()
              .setCpuCores(pool.equals(Optional.of(Pool.SPREAD)) ? plan.spread().share() : CRUMB)
              .setTaskHeapMemory(
                  megabytes(pool.equals(Optional.of(Pool.APART)) ? plan.apart().share() : CRUMB))
              .setManagedMemory(megabytes(smallestManagedMb))
              // Buffers come from one pool in a TaskManager. At 0, Flink would book the most they
              // can take.
              .setNetworkMemory(megabytes(CRUMB));
      if (pool.isEmpty()) {
        slot.setExtendedResource(new ExternalResource(group.where(), CRUMB));
      }
      job.setSlotSharingGroupResource(Map.of(JobPlacer.GROUP_PREFIX + group.name(), slot.build()));
    }
  }

  private static MemorySize megabytes(double amount) {
    return new MemorySize((long) (amount * BYTES_PER_MB));
  }
}
