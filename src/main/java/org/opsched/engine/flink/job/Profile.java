package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.util.List;
import org.opsched.InvalidInputException;

/**
 * What a running job costs. Times are µs of CPU on a core of speed 1, for each record that the
 * job's sources emit, so that they do not depend on the rate at which it was watched.
 *
 * @param rate the records that the sources emitted each second
 * @param noise the standard error of a record's cost, as a share of that cost
 * @param pace the mean of the machines' paces, by their use; the costs hold at this pace
 * @param steerable whether the cluster's scheduler lets slots ask for resources
 * @param balanced whether the cluster gives each new slot to its least used TaskManager
 * @param operators in the order of the job's
 * @param edges in the order of the job's
 * @param notes what was measured, what was estimated, and what to beware of
 */
public record Profile(
    Submission submission,
    double seconds,
    double rate,
    double noise,
    double pace,
    boolean steerable,
    @JsonSetter(nulls = Nulls.AS_EMPTY) boolean balanced,
    List<String> notes,
    List<Machine> machines,
    List<OperatorCost> operators,
    List<EdgeCost> edges) {
  /** Checks that the parts belong together. */
  public Profile {
    requireAmounts("the profile", seconds, rate, noise);
    requirePace("the profile", pace);
    if (operators.size() != submission.job().operators().size()
        || edges.size() != submission.job().edges().size()) {
      throw new InvalidInputException(
          "the profile has costs for other operators or edges than its job has");
    }
    int machineCount = machines.size();
    if (machineCount == 0
        || operators.stream()
            .flatMap(operator -> operator.machines.stream())
            .anyMatch(machine -> machine < 0 || machine >= machineCount)) {
      throw new InvalidInputException("a subtask runs on a machine that the profile does not list");
    }
    for (int index = 0; index < operators.size(); index++) {
      if (operators.get(index).limit < Math.max(1, operators.get(index).machines.size())) {
        throw new InvalidInputException(
            "the limit of '"
                + submission.job().operators().get(index).id()
                + "' is below the parallelism that it has");
      }
    }
    if (operators.stream().allMatch(operator -> operator.cost == 0)) {
      throw new InvalidInputException("no operator of the profile has a cost");
    }
  }

  /** Returns the job. */
  public JobShape job() {
    return submission.job();
  }

  private static void requireAmounts(String owner, double... amounts) {
    for (double amount : amounts) {
      if (!(amount >= 0 && Double.isFinite(amount))) {
        throw new InvalidInputException(
            owner + " has " + amount + " where a number of 0 or more is needed");
      }
    }
  }

  private static void requirePace(String owner, double pace) {
    if (!(pace > 0 && pace <= 1)) {
      throw new InvalidInputException("the pace of " + owner + " must be above 0 and at most 1");
    }
  }

  /**
   * One TaskManager.
   *
   * @param id Flink's id for it
   * @param speed what all the cores that it can use do together
   * @param coreSpeed what one thread does; 1 for the fastest core of the cluster
   * @param pace the share of their own best speed at which its cores ran while watched; it comes
   *     and goes with the host's other work, so advice does not count on it
   * @param cpu the cores that the job kept busy
   */
  public record Machine(
      String id, double speed, double coreSpeed, double pace, double cpu, TaskManager declared) {
    /** Checks the speeds. */
    public Machine {
      if (!(speed > 0 && coreSpeed > 0 && Double.isFinite(speed + coreSpeed))) {
        throw new InvalidInputException("the speeds of '" + declared.name() + "' must be above 0");
      }
      requirePace("'" + declared.name() + "'", pace);
    }

    /** Returns the machine as fast as it was while watched, for costs that hold at a given pace. */
    public Machine asWatched(double paceOfCosts) {
      double factor = pace / paceOfCosts;
      return new Machine(id, speed * factor, coreSpeed * factor, pace, cpu, declared);
    }

    /** Returns a machine of the same speeds that declares something else. */
    public Machine declaring(TaskManager other) {
      return new Machine(id, speed, coreSpeed, pace, cpu, other);
    }
  }

  /**
   * One operator as it runs.
   *
   * @param cost of all its subtasks, were every chainable edge chained
   * @param waiting the time for which it holds its threads without CPU, as in a blocking call
   * @param limit the greatest parallelism that is of use and restores
   * @param splits of a source, the readers that are sure to get one; 0 if that was not measured
   * @param machines where each subtask runs; empty if the operator has finished
   * @param subtaskShares each subtask's measured share of the cost
   * @param keyGroupShares each key group's share of the cost; empty unless it reads by key
   */
  public record OperatorCost(
      double cost,
      double waiting,
      int limit,
      @JsonSetter(nulls = Nulls.AS_EMPTY) int splits,
      List<Integer> machines,
      List<Double> subtaskShares,
      List<Double> keyGroupShares) {
    /** Checks the figures. */
    public OperatorCost {
      requireAmounts("an operator", cost, waiting);
      subtaskShares.forEach(share -> requireAmounts("a subtask's share", share));
      keyGroupShares.forEach(share -> requireAmounts("a key group's share", share));
      if (machines.size() != subtaskShares.size()) {
        throw new InvalidInputException("an operator needs as many subtaskShares as machines");
      }
    }
  }

  /**
   * One edge as it runs.
   *
   * @param records those that it carries for each record of the sources
   * @param bytes the size of one of them
   * @param write what its producer pays more if it is not chained
   * @param read what its reader pays more if it is not chained
   * @param network what each end pays more if it joins two machines
   * @param cuttable false if it is chained, and no record was seen to come through its serialiser
   *     unchanged
   */
  public record EdgeCost(
      double records,
      double bytes,
      double write,
      double read,
      double network,
      boolean chained,
      boolean cuttable) {
    /** Checks the figures. */
    public EdgeCost {
      requireAmounts("an edge", records, bytes, write, read, network);
    }

    /** Returns what cutting it adds to each end, on average. */
    public double cutCost() {
      return (write + read) / 2 + network;
    }
  }
}
