package org.opsched.solver.replication;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.StopReason;

/**
 * A problem on its fastest processors alone.
 *
 * @param numbers each one's number in the whole cluster
 */
record FastestPart<V>(PlacementProblem<V> problem, List<Integer> numbers) {
  private static final double CLEARLY_FASTER = 1.1;
  private static final int MAX_PROCESSORS = 1 << 16;

  /**
   * Lists the parts whose size is a power of two or after which the speed drops, the largest first.
   * The parts of a part are among them. There are none if processors are told apart by number or
   * kind.
   */
  static <V> List<FastestPart<V>> allOf(PlacementProblem<V> whole) {
    Constraints<V> rules = whole.constraints();
    Cluster cluster = whole.cluster();
    List<FastestPart<V>> parts = new ArrayList<>();
    if (!rules.pins().isEmpty()
        || !rules.previous().isEmpty()
        || rules.noIdle()
        || cluster.size() > MAX_PROCESSORS
        || cluster.groups().stream().map(group -> group.processor().kind()).distinct().count()
            > 1) {
      return parts;
    }
    List<Integer> bySpeed =
        IntStream.range(0, cluster.size())
            .boxed()
            .sorted(Comparator.comparingDouble(k -> -speed(cluster, k)))
            .toList();
    for (int count = cluster.size() - 1; count > 1; count--) {
      if (Integer.bitCount(count) == 1
          || speed(cluster, bySpeed.get(count - 1))
              > CLEARLY_FASTER * speed(cluster, bySpeed.get(count))) {
        List<Integer> numbers = bySpeed.subList(0, count).stream().sorted().toList();
        parts.add(new FastestPart<>(whole.withCluster(only(numbers, cluster)), numbers));
      }
    }
    return parts;
  }

  private static double speed(Cluster cluster, int processor) {
    return cluster.processor(processor).speed().doubleValue();
  }

  private static Cluster only(List<Integer> numbers, Cluster cluster) {
    int[] kept = new int[cluster.groups().size()];
    numbers.forEach(k -> kept[cluster.groupOf(k)]++);
    Cluster.Builder part = Cluster.builder().distances(cluster.distances());
    IntStream.range(0, kept.length)
        .filter(group -> kept[group] > 0)
        .forEach(group -> part.add(kept[group], cluster.groups().get(group).processor()));
    return part.build();
  }

  /** Returns a schedule on this part as one on the whole cluster. */
  <W> Schedule<W> within(PlacementProblem<V> whole, Schedule<W> schedule) {
    PlacementProblem<W> wide = schedule.problem().withCluster(whole.cluster());
    int size = wide.graph().operatorCount();
    int[] processors =
        IntStream.range(0, size).map(v -> numbers.get(schedule.processorAt(v))).toArray();
    Schedule<W> moved =
        wide.isOneRun()
            ? Schedule.ofIndices(
                wide, processors, IntStream.range(0, size).map(schedule::phaseAt).toArray())
            : Schedule.ofIndices(wide, processors);
    return moved.withOrigin(schedule.solver(), StopReason.COMPLETED);
  }
}
