package org.opsched.benchmarks.flink;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.JobShape.Routing;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Submission;
import org.opsched.engine.flink.job.TaskManager;

/**
 * Generates the profile of a tree of 200 operators with 2,000 subtasks, on 100 named TaskManagers
 * of four slots. A quarter of the machines have half the speed, and a tenth of the operators cannot
 * be split.
 */
public final class LargeProfile {
  private static final int OPERATORS = 200;
  private static final int MACHINES = 100;
  private static final int WIDTH = 11;
  private static final int KEY_GROUPS = 512;

  private LargeProfile() {}

  public static Profile generate(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<JobShape.Operator> operators = new ArrayList<>();
    List<Profile.OperatorCost> costs = new ArrayList<>();
    List<JobShape.Edge> edges = new ArrayList<>();
    for (int index = 0; index < OPERATORS; index++) {
      boolean fixed = index % 10 == 9;
      boolean keyed = index > 0 && !fixed && random.nextInt(4) == 0;
      int parallelism = fixed ? 1 : WIDTH;
      if (index > 0) {
        JobShape.Operator input = operators.get(index - 1 - random.nextInt(Math.min(index, 3)));
        boolean forward = !keyed && input.parallelism() == parallelism;
        edges.add(
            new JobShape.Edge(
                input.id(),
                name(index),
                forward ? Routing.FORWARD : keyed ? Routing.HASH : Routing.REBALANCE,
                forward,
                false,
                false,
                true));
      }
      operators.add(
          new JobShape.Operator(name(index), index, parallelism, KEY_GROUPS, fixed, "", List.of()));
      double hot = random.nextDouble(0.1);
      List<Double> keyGroups =
          IntStream.range(0, keyed ? KEY_GROUPS : 0)
              .mapToObj(group -> (group == 0 ? hot : 0) + (1 - hot) / KEY_GROUPS)
              .toList();
      costs.add(
          new Profile.OperatorCost(
              Math.exp(random.nextDouble(4)),
              0,
              KEY_GROUPS,
              index == 0 ? KEY_GROUPS : 0,
              IntStream.range(0, parallelism).boxed().toList(),
              Collections.nCopies(parallelism, 1.0 / parallelism),
              keyGroups));
    }
    edges.sort(Comparator.comparing(JobShape.Edge::from));
    List<Profile.Machine> machines =
        IntStream.range(0, MACHINES)
            .mapToObj(
                machine ->
                    new Profile.Machine(
                        "m" + machine,
                        machine % 4 == 3 ? 2 : 4,
                        1,
                        1,
                        0,
                        new TaskManager("m" + machine, true, 4, 4, 4096, 1024, 0)))
            .toList();
    List<Profile.EdgeCost> edgeCosts =
        edges.stream()
            .map(
                edge ->
                    new Profile.EdgeCost(
                        1,
                        100,
                        edge.chainable() ? 0.5 : 0,
                        edge.chainable() ? 0.5 : 0,
                        0.2,
                        edge.chainable(),
                        true))
            .toList();
    return new Profile(
        new Submission(new JobShape("large", WIDTH, operators, edges), Placement.none("large"), ""),
        30,
        5000,
        0.01,
        1,
        true,
        true,
        List.of(),
        machines,
        costs,
        edgeCosts);
  }

  private static String name(int index) {
    return String.format("o%03d", index);
  }
}
