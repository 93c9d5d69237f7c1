package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.TaskManager;

/** Finds how many machines reach a rate, by doubling and then bisection. */
final class MachineCount {
  private static final int MOST_MACHINES = 1024;

  /** Doubling the machines for a smaller gain shows that one thread is the limit. */
  private static final double STALL = 1.01;

  private final List<Profile.Machine> fastestFirst;
  private final ToDoubleFunction<List<Profile.Machine>> throughput;

  MachineCount(Profile profile, ToDoubleFunction<List<Profile.Machine>> throughput) {
    fastestFirst =
        profile.machines().stream()
            .sorted(Comparator.comparingDouble(Profile.Machine::speed).reversed())
            .toList();
    this.throughput = throughput;
  }

  /** If the rate is out of reach, returns the machines past which more are of no use. */
  List<Profile.Machine> fewest(double rate) {
    int tooFew = 0;
    int enough = 1;
    double reached = throughput.applyAsDouble(machines(enough));
    while (reached < rate && enough < MOST_MACHINES) {
      double doubled = throughput.applyAsDouble(machines(2 * enough));
      if (doubled < rate && doubled < STALL * reached && enough >= fastestFirst.size()) {
        return fewest(reached / STALL);
      }
      reached = Math.max(reached, doubled);
      tooFew = enough;
      enough *= 2;
    }
    while (reached >= rate && enough - tooFew > 1) {
      int middle = (tooFew + enough) / 2;
      if (throughput.applyAsDouble(machines(middle)) >= rate) {
        enough = middle;
      } else {
        tooFew = middle;
      }
    }
    return machines(enough);
  }

  private List<Profile.Machine> machines(int count) {
    List<Profile.Machine> machines =
        new ArrayList<>(fastestFirst.subList(0, Math.min(count, fastestFirst.size())));
    TaskManager model = fastestFirst.get(0).declared();
    for (int added = 1; machines.size() < count; added++) {
      machines.add(
          fastestFirst
              .get(0)
              .declaring(
                  new TaskManager(
                      "new-" + added,
                      false,
                      model.slots(),
                      model.cpuCores(),
                      model.heapMb(),
                      model.managedMb(),
                      model.takenSlots())));
    }
    return machines;
  }
}
