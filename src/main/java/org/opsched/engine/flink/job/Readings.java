package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import java.util.Map;

/**
 * What the probe's gauges hold. Times are in ns, and counts only grow, so that a reader can take
 * the difference of any two readings.
 */
public final class Readings {
  /** The name of the gauge in a task's metrics. */
  public static final String TASK_GAUGE = "opsched";

  /** The name of the gauge in a TaskManager's metrics. */
  public static final String MACHINE_GAUGE = "Status.JVM.CPU." + TASK_GAUGE;

  /** How a task's gauge starts if the probe could not attach to the task. */
  public static final String FAULT = "fault: ";

  /** A profile wakes the probe by asking this often in a row for a TaskManager's list of logs. */
  public static final int RINGS = 3;

  private Readings() {}

  /**
   * One subtask of a chain. Operators are given by their node numbers.
   *
   * @param head the operator that the task's input goes to
   * @param cpu of the task's own thread
   * @param helperCpu of the threads that are named after it, such as a source's fetchers
   * @param running the sampled CPU time of each operator
   * @param blocked the sampled time in which each operator held the thread without using it
   * @param keyGroups how many samples found it working on each key group
   * @param splits for each source, how many splits it holds of each topic or the like
   */
  public record Task(
      long clock,
      int head,
      long cpu,
      long helperCpu,
      Map<Integer, Long> running,
      Map<Integer, Long> blocked,
      Map<Integer, Long> keyGroups,
      List<Output> outputs,
      @JsonSetter(nulls = Nulls.AS_EMPTY) Map<Integer, Map<Integer, Integer>> splits) {}

  /**
   * One edge that leaves an operator of the subtask.
   *
   * @param reader the operator that it is chained to; -1 if it leaves the task
   * @param trial the price of one record; without bytes until it has been tried
   */
  public record Output(int producer, int reader, long records, Trial trial) {}

  /**
   * What serialising some of an edge's own records took, for each.
   *
   * @param failed whether the serialiser threw, or changed a record
   */
  public record Trial(double bytes, double write, double read, double copy, boolean failed) {
    /** Stands for a trial that is still to come. */
    public static final Trial NONE = new Trial(0, 0, 0, 0, false);
  }

  /**
   * One TaskManager.
   *
   * @param process the same for TaskManagers that share a JVM
   * @param compiling the time that the JIT compiler has taken
   * @param stateCpu of the threads that compact and checkpoint state
   * @param sinkCpu of the threads that send what sinks write
   * @param taskCpu of all jobs' tasks and their helpers
   * @param speed the latest test of its speed
   */
  public record Machine(
      long clock,
      String process,
      long processCpu,
      long compiling,
      long networkCpu,
      long probeCpu,
      @JsonSetter(nulls = Nulls.AS_EMPTY) long stateCpu,
      @JsonSetter(nulls = Nulls.AS_EMPTY) long sinkCpu,
      long taskCpu,
      Speed speed,
      Laps laps) {}

  /**
   * All the timings of a short loop since the TaskManager started. Speeds are in steps a µs.
   *
   * @param totalSpeed the sum over the laps
   * @param best the speed of an undisturbed lap; 0 until there is one
   */
  public record Laps(long count, double totalSpeed, double best) {}

  /**
   * One test of a TaskManager's speed.
   *
   * @param clock when it ended
   * @param cores the CPU time that the process can get in a unit of time; 0 until the probe has
   *     tested it since waking
   * @param stepsPerMicro how fast one thread runs a fixed loop, while it has a core
   */
  public record Speed(long clock, double cores, double stepsPerMicro) {}
}
