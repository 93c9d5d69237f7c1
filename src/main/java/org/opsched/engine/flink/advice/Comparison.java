package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Pool;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner;

/**
 * What runs, beside what was planned and predicted.
 *
 * @param differences from the plan; none if the job runs as planned
 * @param predicted from the earlier profile's costs, for the subtasks as they are now deployed
 * @param rate the records that the sources now emit each second
 */
public record Comparison(
    List<String> differences, Forecast predicted, double rate, List<Cpu> machines) {
  /**
   * The cores that the job keeps busy on a machine, at the measured rate.
   *
   * @param pace that of its cores now over that of the earlier profile, which the prediction allows
   *     for
   */
  public record Cpu(String machine, double predicted, double measured, double pace) {}

  /** Compares a new profile with an earlier one, and with the placement that should be in force. */
  public static Comparison of(Profile earlier, Profile now, Placement planned) {
    if (!outline(earlier.job()).equals(outline(now.job()))) {
      throw new InvalidInputException(
          "the profile is of a job with other operators or edges than '"
              + now.job().name()
              + "'; choose the job with --job, or profile it again");
    }
    planned.requireFits(now.job());
    Forecast predicted =
        Forecast.asDeployed(
            earlier,
            now,
            now.machines().stream().map(machine -> machine.asWatched(earlier.pace())).toList());
    List<Cpu> machines = new ArrayList<>();
    for (Profile.Machine machine : now.machines()) {
      machines.add(
          new Cpu(
              machine.declared().name(),
              predicted.cpu().get(machines.size()) * now.rate() / predicted.throughput(),
              machine.cpu(),
              machine.pace() / earlier.pace()));
    }
    return new Comparison(differences(now, planned), predicted, now.rate(), machines);
  }

  private static List<List<String>> outline(JobShape job) {
    return List.of(
        job.operators().stream().map(JobShape.Operator::id).toList(),
        job.edges().stream().map(JobShape.Edge::ends).toList());
  }

  private static List<String> differences(Profile now, Placement planned) {
    List<String> differences = new ArrayList<>();
    Placement applied = now.submission().placement();
    if (!applied.groups().equals(planned.groups())
        || !applied.newChains().equals(planned.newChains())) {
      differences.add(
          "the job was submitted with "
              + (applied.groups().isEmpty() ? "no placement" : "another placement")
              + "; set opsched.placement, and submit it again");
    }
    Map<String, Placement.Group> groups = planned.groupsByOperator();
    Map<String, Map<Integer, Integer>> slots = new HashMap<>();
    int[] parallelism = planned.parallelisms(now.job());
    for (int index = 0; index < now.operators().size(); index++) {
      JobShape.Operator operator = now.job().operators().get(index);
      List<Integer> homes = now.operators().get(index).machines();
      if (!homes.isEmpty() && homes.size() != parallelism[index]) {
        differences.add(
            "'"
                + operator.id()
                + "' has parallelism "
                + homes.size()
                + ", not "
                + parallelism[index]);
      }
      Placement.Group group = groups.get(operator.id());
      if (group != null) {
        // A group has at least as many slots on a machine as any of its operators has subtasks.
        Map<Integer, Integer> counts = new HashMap<>();
        homes.forEach(home -> counts.merge(home, 1, Integer::sum));
        counts.forEach(
            (home, count) ->
                slots
                    .computeIfAbsent(group.name(), unused -> new HashMap<>())
                    .merge(home, count, Math::max));
      }
    }
    if (planned.book()) {
      for (int machine = 0; machine < now.machines().size(); machine++) {
        misplaced(
            now.machines().get(machine).declared().name(), machine, planned, slots, differences);
      }
    } else if (!now.balanced()) {
      crowded(now, planned, slots, differences);
    }
    return differences;
  }

  private static void crowded(
      Profile now,
      Placement planned,
      Map<String, Map<Integer, Integer>> slots,
      List<String> differences) {
    SlotPlanner.Deal even =
        new Fleet(now.machines(), SlotPlanner.Dealing.BALANCED, 0)
            .planner()
            .unbooked(planned.groups().stream().mapToInt(Placement.Group::slots).sum());
    for (int machine = 0; machine < now.machines().size(); machine++) {
      int count = 0;
      for (Map<Integer, Integer> ofGroup : slots.values()) {
        count += ofGroup.getOrDefault(machine, 0);
      }
      if (count > even.room(machine)) {
        differences.add(
            "%s has %s of the job's slots, where at most %s were planned; set taskmanager.load-balance.mode: SLOTS for the JobManager"
                .formatted(
                    now.machines().get(machine).declared().name(), count, even.room(machine)));
      }
    }
  }

  private static void misplaced(
      String name,
      int machine,
      Placement planned,
      Map<String, Map<Integer, Integer>> slots,
      List<String> differences) {
    Map<Pool, Integer> pooled = new HashMap<>();
    for (Placement.Group group : planned.groups()) {
      int count = slots.getOrDefault(group.name(), Map.of()).getOrDefault(machine, 0);
      Optional<Pool> pool = Pool.called(group.where());
      pool.ifPresent(own -> pooled.merge(own, count, Integer::sum));
      if (pool.isEmpty() && count > 0 && !group.where().equals(name)) {
        differences.add(
            "the group '" + group.name() + "' runs on " + name + ", not on " + group.where());
      }
    }
    SlotPlanner.Plan plan = planned.booking();
    for (Pool pool : Pool.values()) {
      int count = Objects.requireNonNullElse(pooled.get(pool), 0);
      if (count > plan.of(pool).mostRoom()) {
        differences.add(
            name
                + " has "
                + count
                + " of the "
                + pool.word()
                + " slots, where at most "
                + plan.of(pool).mostRoom()
                + " were planned");
      }
    }
  }
}
