package org.opsched.engine.flink;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.JobShape.Routing;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Submission;
import org.opsched.engine.flink.job.TaskManager;

/** Builds the profile of a pipeline, whose subtask k runs on machine k, modulo their number. */
public final class Profiles {
  private final List<Profile.Machine> machines = new ArrayList<>();
  private final List<JobShape.Operator> operators = new ArrayList<>();
  private final List<JobShape.Edge> edges = new ArrayList<>();
  private final List<Profile.OperatorCost> operatorCosts = new ArrayList<>();
  private final List<Profile.EdgeCost> edgeCosts = new ArrayList<>();
  private int parallelism = 1;
  private double cut = 0.5;
  private double waiting;
  private double noise;
  private boolean steerable = true;
  private boolean balanced = true;
  private boolean cuttable = true;
  private int splits = 128;

  /** Each machine has one thread's speed, or several cores if its speed is above 1. */
  public static Profiles on(boolean named, int slots, double... speeds) {
    Profiles profile = new Profiles();
    for (double speed : speeds) {
      String name = "m" + profile.machines.size();
      profile.machines.add(
          new Profile.Machine(
              name, speed, 1, 1, 0, new TaskManager(name, named, slots, 1, 1000, 100, 0)));
    }
    return profile;
  }

  public static Profile random(long seed, int operators, int machines) {
    SplittableRandom random = new SplittableRandom(seed);
    Profiles profile =
        on(
            random.nextBoolean(),
            1 + random.nextInt(2),
            random.ints(machines, 1, 4).mapToDouble(halves -> halves / 2.0).toArray());
    for (int index = 0; index < operators; index++) {
      double cost = 1 + random.nextInt(20);
      profile.cut(random.nextDouble(2)).waiting(random.nextInt(4) == 0 ? cost : 0);
      switch (random.nextInt(3)) {
        case 0 -> profile.fixed("o" + index, cost);
        case 1 -> profile.keyed("o" + index, cost, random.nextDouble());
        default -> profile.free("o" + index, cost);
      }
    }
    return profile.build();
  }

  public Profiles at(int subtasks) {
    parallelism = subtasks;
    return this;
  }

  /** Sets what each end of the coming edges pays to serialise, and again to cross machines. */
  public Profiles cut(double cost) {
    cut = cost;
    return this;
  }

  public Profiles waiting(double time) {
    waiting = time;
    return this;
  }

  public Profiles noise(double share) {
    noise = share;
    return this;
  }

  public Profiles adaptive() {
    steerable = false;
    return this;
  }

  public Profiles unbalanced() {
    balanced = false;
    return this;
  }

  /** Sets what the probe counts at the source; 0 for unknown. */
  public Profiles splits(int count) {
    splits = count;
    return this;
  }

  public Profiles uncuttable() {
    cuttable = false;
    return this;
  }

  public Profiles free(String id, double cost) {
    return add(id, cost, false, List.of());
  }

  public Profiles finished(String id) {
    free(id, 0);
    operatorCosts.set(
        operatorCosts.size() - 1,
        new Profile.OperatorCost(0, 0, 128, 0, List.of(), List.of(), List.of()));
    return this;
  }

  public Profiles fixed(String id, double cost) {
    return add(id, cost, true, List.of());
  }

  /** The first of 16 key groups has the hot share, and all share the rest. */
  public Profiles keyed(String id, double cost, double hot) {
    return add(
        id,
        cost,
        false,
        IntStream.range(0, 16).mapToObj(group -> (group == 0 ? hot : 0) + (1 - hot) / 16).toList());
  }

  private Profiles add(String id, double cost, boolean fixed, List<Double> keyGroups) {
    if (!operators.isEmpty()) {
      JobShape.Operator last = operators.get(operators.size() - 1);
      boolean forward = keyGroups.isEmpty() && last.parallelism() == parallelism;
      edges.add(
          new JobShape.Edge(
              last.id(),
              id,
              forward ? Routing.FORWARD : keyGroups.isEmpty() ? Routing.REBALANCE : Routing.HASH,
              forward,
              false,
              false,
              true));
      edgeCosts.add(
          new Profile.EdgeCost(
              1, 100, forward ? cut : 0, forward ? cut : 0, cut, forward, cuttable || !forward));
    }
    operators.add(
        new JobShape.Operator(id, operators.size(), parallelism, 128, fixed, "", List.of()));
    operatorCosts.add(
        new Profile.OperatorCost(
            cost,
            waiting,
            keyGroups.isEmpty() ? 128 : 16,
            operators.size() == 1 ? splits : 0,
            IntStream.range(0, parallelism).mapToObj(subtask -> subtask % machines.size()).toList(),
            Collections.nCopies(parallelism, 1.0 / parallelism),
            keyGroups));
    return this;
  }

  public Profile build() {
    JobShape job =
        new JobShape(
            "job",
            operators.stream().mapToInt(JobShape.Operator::parallelism).max().orElseThrow(),
            operators,
            edges);
    return new Profile(
        new Submission(job, Placement.none("job"), ""),
        30,
        1e4,
        noise,
        1,
        steerable,
        balanced,
        List.of(),
        machines,
        operatorCosts,
        edgeCosts);
  }
}
