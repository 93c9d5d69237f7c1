package org.opsched.engine.flink.rest;

import java.util.List;
import java.util.function.ToLongFunction;
import org.opsched.engine.flink.job.Readings;

/**
 * What a TaskManager can do and what it did, in cores.
 *
 * @param cores what it gets when it asks for all
 * @param stepsPerMicro the speed of one of them
 * @param pace the share of their best speed at which they ran
 * @param tasks used by the tasks of all jobs
 * @param network used by the threads that send and receive
 * @param state used by the threads that compact and checkpoint state
 * @param sinks used by the threads that send what sinks write
 * @param compiling used by the JIT compiler
 * @param upkeep used by the rest but for the probe, mostly to collect garbage
 */
record MachineUse(
    double cores,
    double stepsPerMicro,
    double pace,
    double tasks,
    double network,
    double state,
    double sinks,
    double compiling,
    double upkeep) {
  /** The most that a JVM's heartbeats and timers take. That would not grow with the job's rate. */
  private static final double IDLE_CORES = 0.05;

  /** Upkeep up to this share of the tasks' time is taken to be theirs, however little it is. */
  private static final double USUAL_UPKEEP = 0.3;

  static MachineUse of(String id, Snapshot opening, List<Snapshot> snapshots) {
    Readings.Machine first = snapshots.get(0).machine(id);
    Readings.Machine last = snapshots.get(snapshots.size() - 1).machine(id);
    // A test from before the opening could hide a slowdown, so it counts only if it is the latest.
    List<Readings.Speed> tests =
        snapshots.stream()
            .map(snapshot -> snapshot.machine(id).speed())
            .filter(test -> test.cores() > 0)
            .filter(
                test ->
                    test.clock() - opening.machine(id).clock() >= 0 || test.equals(last.speed()))
            .toList();
    long sharers =
        snapshots.get(0).machines().values().stream()
            .filter(other -> other.process().equals(first.process()))
            .count();
    double tasks = rate(first, last, Readings.Machine::taskCpu);
    double network = rate(first, last, Readings.Machine::networkCpu) / sharers;
    double state = rate(first, last, Readings.Machine::stateCpu) / sharers;
    double sinks = rate(first, last, Readings.Machine::sinkCpu) / sharers;
    double compiling = rate(first, last, Readings.Machine::compiling) / sharers;
    double rest =
        (rate(first, last, Readings.Machine::processCpu)
                    - rate(first, last, Readings.Machine::probeCpu))
                / sharers
            - tasks
            - network
            - state
            - sinks
            - compiling;
    // TaskManagers that share a JVM, as in a MiniCluster, share it with the JobManager too.
    double ofJobs = Math.max(USUAL_UPKEEP * tasks, sharers > 1 ? 0 : rest - IDLE_CORES);
    // The best test, as a passing neighbour only ever slows one down.
    double cores = tests.stream().mapToDouble(Readings.Speed::cores).max().orElse(0);
    return new MachineUse(
        Math.max(cores / sharers, tasks + network + state + sinks),
        tests.stream().mapToDouble(Readings.Speed::stepsPerMicro).max().orElse(0),
        pace(snapshots.stream().map(snapshot -> snapshot.machine(id)).toList()),
        tasks,
        network,
        state,
        sinks,
        compiling,
        Math.max(0, Math.min(rest, ofJobs)));
  }

  /** Returns what the jobs use outside their tasks. */
  double besideTasks() {
    return network + state + sinks + upkeep;
  }

  /** Weighs each interval by its length, as the probe times fewer laps in the later ones. */
  private static double pace(List<Readings.Machine> readings) {
    double steps = 0;
    double time = 0;
    for (int index = 1; index < readings.size(); index++) {
      Readings.Machine from = readings.get(index - 1);
      Readings.Machine to = readings.get(index);
      long laps = to.laps().count() - from.laps().count();
      if (laps > 0) {
        long length = to.clock() - from.clock();
        steps += length * (to.laps().totalSpeed() - from.laps().totalSpeed()) / laps;
        time += length;
      }
    }
    double best = readings.get(readings.size() - 1).laps().best();
    return time == 0 || best == 0 ? 1 : Math.min(1, steps / time / best);
  }

  private static double rate(
      Readings.Machine first, Readings.Machine last, ToLongFunction<Readings.Machine> time) {
    return (double) Math.max(0, time.applyAsLong(last) - time.applyAsLong(first))
        / (last.clock() - first.clock());
  }
}
