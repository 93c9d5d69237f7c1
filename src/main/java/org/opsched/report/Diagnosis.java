package org.opsched.report;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.FlowTable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.ProcessorLoad;
import org.opsched.graph.Schedule;

/**
 * Says in one phrase what most plainly limits a schedule. It is a reading of the loads, and proves
 * nothing.
 */
public final class Diagnosis<V> {
  /** The most operators and processors among which a move that only memory forbids is sought. */
  private static final int MAX_TRIED = 256;

  private final Schedule<V> schedule;
  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final Roster roster;
  private final int bottleneck;
  private final List<Integer> onBottleneck;
  private final double responseTime;

  private Diagnosis(Schedule<V> schedule) {
    this.schedule = schedule;
    problem = schedule.problem();
    graph = problem.graph();
    roster = new Roster(schedule);
    bottleneck = schedule.bottleneck().processor();
    onBottleneck = roster.heaviestFirst(index -> schedule.processorAt(index) == bottleneck);
    responseTime = (double) schedule.responseTime();
  }

  /** The response time must be above 0. */
  public static <V> String of(Schedule<V> schedule) {
    Diagnosis<V> diagnosis = new Diagnosis<>(schedule);
    return diagnosis
        .oneOperator()
        .or(diagnosis::totalWork)
        .or(diagnosis::memory)
        .or(diagnosis::communication)
        .orElseGet(diagnosis::grouping);
  }

  public static String percent(double share, int decimals) {
    return String.format(Locale.ROOT, "%." + decimals + "f%%", 100 * share);
  }

  /** The share of the cluster's time, weighted by speed, that goes to a part of the loads. */
  private double meanShare(ToLongFunction<ProcessorLoad> part) {
    Cluster cluster = problem.cluster();
    return schedule.loads().stream()
            .mapToDouble(
                load ->
                    (double) part.applyAsLong(load)
                        * cluster.processor(load.processor()).speed().doubleValue())
            .sum()
        / cluster.totalSpeed().doubleValue()
        / responseTime;
  }

  private Optional<String> oneOperator() {
    long[] longestInPhase = new long[schedule.phaseCount()];
    for (int index : problem.isOneRun() ? roster.heaviestFirst(any -> true) : onBottleneck) {
      longestInPhase[schedule.phaseAt(index)] =
          Math.max(longestInPhase[schedule.phaseAt(index)], roster.timeAt(index));
    }
    double share = (double) Arrays.stream(longestInPhase).sum() / responseTime;
    if (share < 0.8 || share < meanShare(ProcessorLoad::computation)) {
      return Optional.empty();
    }
    return Optional.of(
        longestInPhase.length > 1
            ? "one operator in each phase, together "
                + percent(share, 0)
                + " of the response time; replicating them would help more than processors (see the replicate command)"
            : "operator '"
                + heaviest()
                + "', "
                + percent(share, 0)
                + " of the response time; replicating it would help more than processors (see the replicate command)");
  }

  private String heaviest() {
    return graph.nameOf(graph.operators().get(onBottleneck.get(0)));
  }

  private Optional<String> totalWork() {
    double share = meanShare(ProcessorLoad::computation);
    return share < 0.9
        ? Optional.empty()
        : Optional.of(
            "total work: computation fills "
                + percent(share, 0)
                + " of the processors' time, so more of them would help");
  }

  /**
   * An operator of the bottleneck that other processors have the time for, but none of those the
   * room.
   */
  private Optional<String> memory() {
    for (int index : onBottleneck.subList(0, Math.min(MAX_TRIED, onBottleneck.size()))) {
      V operator = graph.operators().get(index);
      long need = problem.constraints().memory().getOrDefault(operator, 0L);
      if (need == 0 || (double) roster.timeAt(index) < 0.02 * responseTime) {
        continue;
      }
      int[] withTime =
          IntStream.range(0, Math.min(MAX_TRIED, problem.processors()))
              .filter(
                  k ->
                      k != bottleneck
                          && roster.timeOn(index, k).stream()
                              .anyMatch(
                                  time ->
                                      (double) (schedule.loadOf(k).total() + time)
                                          < 0.95 * responseTime))
              .toArray();
      if (withTime.length > 0
          && Arrays.stream(withTime)
              .allMatch(
                  k -> need > problem.memoryOf(k).orElse(Long.MAX_VALUE) - roster.memoryInUse(k))) {
        return Optional.of(
            "memory: processor "
                + roster.name(withTime[0])
                + " has the time for '"
                + graph.nameOf(operator)
                + "' of the bottleneck, but not the room");
      }
    }
    return Optional.empty();
  }

  private Optional<String> communication() {
    double share =
        (double) schedule.bottleneck().communication() / (double) schedule.bottleneck().total();
    if (share < 0.1 && meanShare(ProcessorLoad::communication) < 0.05) {
      return Optional.empty();
    }
    Map<Integer, Double> traffic = new TreeMap<>();
    FlowTable flows = graph.flowTable();
    flows.forEachReader(
        (flow, from, reader) -> {
          int sender = schedule.processorAt(from);
          int receiver = schedule.processorAt(reader);
          if ((sender == bottleneck) != (receiver == bottleneck)) {
            double cost =
                (double) flows.cost(flow) / (sender == bottleneck ? flows.readerCount(flow) : 1);
            traffic.merge(
                sender == bottleneck ? receiver : sender,
                cost * problem.cluster().distance(sender, receiver).doubleValue(),
                Double::sum);
          }
        });
    return Optional.of(
        "communication: "
            + percent(share, 0)
            + " of the load of processor "
            + roster.name(bottleneck)
            + ", the bottleneck"
            + traffic.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(link -> "; its dearest link is to " + roster.name(link.getKey()))
                .orElse(""));
  }

  private String grouping() {
    return "the grouping of operators on processor "
        + roster.name(bottleneck)
        + ", of which '"
        + heaviest()
        + "' is the heaviest";
  }

  /**
   * Returns one run of a stream's assignment, with each operator in its earliest phase; nothing
   * unless the graph has blocking edges, and phases that respect them.
   */
  public static Optional<Schedule<?>> asOneRun(Schedule<?> stream) {
    if (stream.problem().isOneRun() || !stream.problem().graph().flowTable().hasBlocking()) {
      return Optional.empty();
    }
    try {
      return Optional.of(stream.appliedTo(stream.problem().asOneRun()));
    } catch (InvalidInputException noPhases) {
      return Optional.empty();
    }
  }
}
