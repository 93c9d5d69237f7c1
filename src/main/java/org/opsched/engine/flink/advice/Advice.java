package org.opsched.engine.flink.advice;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;

/**
 * What to do with a job, and what was weighed.
 *
 * @param uniform the job as one group, at the best parallelism that it may have; absent if that
 *     cannot run
 * @param placed the best that the search found
 * @param bound the throughput that no deployment on {@code machines} passes in the model, within
 *     what the owner has vouched for
 * @param margin the least gain, as a share of the present throughput, that is neither noise nor the
 *     model's error
 * @param machines those that {@code uniform} and {@code placed} use
 * @param placement the chosen one; if nothing is to change, the one that the job has
 * @param unbalanced present if the choice needs the cluster to balance its slots, which it does not
 *     yet: the throughput that is left without that
 * @param offers what more the owner could vouch for, each faster than the last
 */
public record Advice(
    Choice choice,
    Forecast present,
    Optional<Uniform> uniform,
    Optional<Forecast> placed,
    double bound,
    double margin,
    List<Profile.Machine> machines,
    Placement placement,
    OptionalDouble unbalanced,
    List<Offer> offers,
    List<String> notes) {
  /** Which deployment is advised. */
  public enum Choice {
    PRESENT,
    UNIFORM,
    PLACED
  }

  /** One parallelism for every operator that may take it, spread evenly over the machines. */
  public record Uniform(int parallelism, Forecast forecast) {}

  /**
   * A deployment that needs the owner's word.
   *
   * @param rescale the operators whose parallelism would change, each with the new one
   * @param rebalance the edges whose records would be dealt out in turn
   */
  public record Offer(double throughput, Map<String, Integer> rescale, List<String> rebalance) {}

  /** Returns the forecast for the chosen deployment. */
  public Forecast chosen() {
    return switch (choice) {
      case PRESENT -> present;
      case UNIFORM -> uniform.orElseThrow().forecast();
      case PLACED -> placed.orElseThrow();
    };
  }
}
