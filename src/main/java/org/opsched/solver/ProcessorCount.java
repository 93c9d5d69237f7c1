package org.opsched.solver;

import java.util.List;
import org.opsched.graph.Schedule;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/**
 * The fewest processors found to reach a response time, with a proof of how few cannot. Immutable.
 *
 * @param <V> the operator type
 */
public final class ProcessorCount<V> implements Result<Integer> {
  private final Schedule<V> schedule;
  private final List<Integer> machines;
  private final int lowerBound;
  private final String proof;
  private final StopReason stopReason;

  ProcessorCount(
      Schedule<V> schedule,
      List<Integer> machines,
      int lowerBound,
      String proof,
      StopReason stopReason) {
    this.proof = proof;
    this.machines = machines;
    this.schedule = schedule;
    this.lowerBound = lowerBound;
    this.stopReason = stopReason;
  }

  /** Returns the number of processors. */
  public int processors() {
    return schedule.problem().processors();
  }

  /**
   * Lists the machines that suffice: for each processor of {@link #schedule}, its number in the
   * whole cluster.
   */
  public List<Integer> machines() {
    return machines;
  }

  /** Returns a number of processors below which the target is proven out of reach. */
  public int lowerBound() {
    return lowerBound;
  }

  /** Returns {@link #processors()}. */
  @Override
  public Integer value() {
    return processors();
  }

  /** Returns {@link #lowerBound()}. */
  @Override
  public Integer bound() {
    return lowerBound;
  }

  @Override
  public String proof() {
    return proof;
  }

  @Override
  public double gap() {
    return processors() == lowerBound ? 0 : (double) (processors() - lowerBound) / lowerBound;
  }

  /** Returns {@code OPTIMAL} if the number equals its bound, else {@code FEASIBLE}. */
  @Override
  public Status status() {
    return processors() == lowerBound ? Status.OPTIMAL : Status.FEASIBLE;
  }

  /** Returns why the search ended. */
  @Override
  public StopReason stopReason() {
    return status() == Status.OPTIMAL ? StopReason.PROVED_OPTIMAL : stopReason;
  }

  /** Returns a schedule that reaches the target on that many processors. */
  public Schedule<V> schedule() {
    return schedule;
  }

  @Override
  public String toString() {
    return status() + ": " + processors() + " processors, lower bound " + lowerBound;
  }
}
