package org.opsched.engine.flink.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.work.Rng;

class SlotPlannerTest {
  /**
   * Gives each slot to a least used machine, as Flink's mode SLOTS does, and breaks ties by lot.
   */
  @Property(tries = 200, seed = "1")
  void noBalancedDealPassesTheRoomOfAMachine(@ForAll long seed) {
    Random random = new Random(seed);
    List<TaskManager> machines =
        IntStream.range(0, 4)
            .mapToObj(
                index ->
                    new TaskManager(
                        "m" + index, false, 1 + random.nextInt(4), 1, 1, 0, random.nextInt(3)))
            .toList();
    SlotPlanner planner = new SlotPlanner(machines, SlotPlanner.Dealing.BALANCED);
    int[] given = new int[machines.size()];
    for (int slots = 1; slots <= machines.stream().mapToInt(TaskManager::slots).sum(); slots++) {
      int next =
          IntStream.of(new Rng(seed + slots).permutation(given.length))
              .boxed()
              .min(
                  Comparator.comparingDouble(
                      index ->
                          (given[index] + machines.get(index).takenSlots() + 0.0)
                              / (machines.get(index).slots() + machines.get(index).takenSlots())))
              .orElseThrow();
      given[next]++;
      for (int machine = 0; machine < given.length; machine++) {
        assertThat(planner.unbooked(slots).room(machine))
            .isBetween(given[machine], given[machine] + 1);
      }
    }
  }
}
