package org.opsched.engine.flink.advice;

import java.util.List;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner;
import org.opsched.engine.flink.job.SlotPlanner.Dealing;

/**
 * The machines that a search may use.
 *
 * @param spareSlots a deployment of more slots than this needs a clear gain; see {@link #of}
 */
record Fleet(List<Profile.Machine> machines, Dealing dealing, int spareSlots) {
  /** A job that can now restart without its largest TaskManager should keep that. */
  static Fleet of(List<Profile.Machine> machines, Dealing dealing, int slotsNow) {
    int all = machines.stream().mapToInt(machine -> machine.declared().slots()).sum();
    int left =
        all - machines.stream().mapToInt(machine -> machine.declared().slots()).max().orElseThrow();
    return new Fleet(machines, dealing, slotsNow <= left ? left : all);
  }

  SlotPlanner planner() {
    return new SlotPlanner(machines.stream().map(Profile.Machine::declared).toList(), dealing);
  }

  /** Returns whether a group can be sent to a machine. */
  boolean canPinTo(int machine) {
    return dealing == Dealing.BOOKED && machines.get(machine).declared().named();
  }
}
