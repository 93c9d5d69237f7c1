package org.opsched.engine.flink.rest;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Readings;

/** What each operator and edge of a job did between two snapshots, summed from its tasks. */
final class Activity {
  /** One operator. Arrays have an entry for each subtask, and cores are of speed 1. */
  static final class Work {
    final int[] machines;
    final double[] cores;
    final double[] chainCores;
    final double[] emitted;
    final List<Map<Integer, Long>> keyGroupSamples;
    final int maxParallelism;
    double blocked;

    /** Of a source: how many splits its readers hold of each topic or the like. */
    final Map<Integer, Integer> splits = new HashMap<>();

    private Work(int[] machines, int maxParallelism) {
      this.machines = machines;
      this.maxParallelism = maxParallelism;
      cores = new double[machines.length];
      chainCores = new double[machines.length];
      emitted = new double[machines.length];
      keyGroupSamples = new ArrayList<>(Collections.nCopies(machines.length, Map.of()));
    }
  }

  /** One edge. Its trial is that of its busiest subtask, on a core of speed 1. */
  static final class Stream {
    double recordsPerSecond;
    boolean chained;
    Readings.Trial trial = Readings.Trial.NONE;
    private double busiest = -1;
  }

  private static final Work FINISHED = new Work(new int[0], 0);

  private final JobShape shape;
  private final Map<String, Integer> indices;
  private final Map<Integer, Work> works = new HashMap<>();
  private final Map<Integer, List<Integer>> edgesFrom = new HashMap<>();
  private final List<Stream> streams = new ArrayList<>();
  private final double[] machineCores;
  private final double rate;

  Activity(
      JobShape shape,
      RunningJob job,
      List<String> machines,
      double[] coreSpeeds,
      Snapshot first,
      Snapshot last) {
    this.shape = shape;
    indices = shape.indices();
    machineCores = new double[machines.size()];
    Set<String> readers = new HashSet<>();
    for (JobShape.Edge edge : shape.edges()) {
      edgesFrom.computeIfAbsent(node(edge.from()), unused -> new ArrayList<>()).add(streams.size());
      streams.add(new Stream());
      readers.add(edge.to());
    }
    for (RunningJob.Chain chain : job.chains()) {
      int[] homes =
          chain.subtasks().stream()
              .mapToInt(subtask -> Math.max(0, machines.indexOf(subtask.machine())))
              .toArray();
      for (int subtask = 0; subtask < homes.length; subtask++) {
        Snapshot.Key key = new Snapshot.Key(chain.id(), subtask);
        if (last.tasks().containsKey(key)) {
          TaskUse use =
              new TaskUse(
                  Objects.requireNonNull(first.tasks().get(key)),
                  Objects.requireNonNull(last.tasks().get(key)));
          use.last()
              .running()
              .keySet()
              .forEach(
                  node ->
                      works.computeIfAbsent(
                          node, unused -> new Work(homes, chain.maxParallelism())));
          machineCores[homes[subtask]] += use.cores();
          addOperators(use, subtask, coreSpeeds[homes[subtask]]);
          addOutputs(use, subtask, coreSpeeds[homes[subtask]]);
        }
      }
    }
    rate =
        shape.operators().stream()
            .filter(operator -> !readers.contains(operator.id()))
            .mapToDouble(
                source -> Arrays.stream(works.getOrDefault(source.node(), FINISHED).emitted).sum())
            .sum();
  }

  private int node(String id) {
    return shape.operators().get(Objects.requireNonNull(indices.get(id))).node();
  }

  private void addOperators(TaskUse use, int subtask, double coreSpeed) {
    use.coresByOperator()
        .forEach(
            (node, cores) -> {
              Work work = Objects.requireNonNull(works.get(node));
              work.cores[subtask] = cores * coreSpeed;
              work.chainCores[subtask] = use.cores() * coreSpeed;
              work.blocked += use.blocked(node);
              work.keyGroupSamples.set(subtask, use.keyGroupSamples());
              use.last()
                  .splits()
                  .getOrDefault(node, Map.of())
                  .forEach((family, count) -> work.splits.merge(family, count, Integer::sum));
            });
  }

  /** A task lists its chained outputs first, and then the rest in the order of the job's edges. */
  private void addOutputs(TaskUse use, int subtask, double coreSpeed) {
    Set<Integer> matched = new HashSet<>();
    for (int index = 0; index < use.outputs().size(); index++) {
      Readings.Output output = use.outputs().get(index);
      int edge =
          edgesFrom.getOrDefault(output.producer(), List.of()).stream()
              .filter(candidate -> !matched.contains(candidate))
              .filter(
                  candidate ->
                      output.reader() < 0
                          || output.reader() == node(shape.edges().get(candidate).to()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InvalidInputException(
                          "the job has an edge that it did not have when opsched described it; let nothing change the job after -t opsched"));
      matched.add(edge);
      double records = use.recordsPerSecond(index);
      Stream stream = streams.get(edge);
      stream.recordsPerSecond += records;
      stream.chained = output.reader() >= 0;
      Readings.Trial trial = output.trial();
      if (trial.failed()
          || (!stream.trial.failed() && trial.bytes() > 0 && records > stream.busiest)) {
        stream.busiest = records;
        stream.trial =
            new Readings.Trial(
                trial.bytes(),
                trial.write() * coreSpeed,
                trial.read() * coreSpeed,
                trial.copy() * coreSpeed,
                trial.failed());
      }
      double[] emitted = Objects.requireNonNull(works.get(output.producer())).emitted;
      emitted[subtask] = Math.max(emitted[subtask], records);
    }
  }

  /** Returns the records that the sources emitted each second. */
  double rate() {
    return rate;
  }

  /** Returns the cores that the job's tasks used on a machine. */
  double cores(int machine) {
    return machineCores[machine];
  }

  /** Returns the cores of speed 1 that each operator's subtasks used on a machine. */
  double[] coresByOperator(int machine) {
    double[] cores = new double[shape.operators().size()];
    for (int operator = 0; operator < cores.length; operator++) {
      Work work = work(operator);
      for (int subtask = 0; subtask < work.machines.length; subtask++) {
        cores[operator] += work.machines[subtask] == machine ? work.cores[subtask] : 0;
      }
    }
    return cores;
  }

  Work work(int operator) {
    return works.getOrDefault(shape.operators().get(operator).node(), FINISHED);
  }

  Stream stream(int edge) {
    return streams.get(edge);
  }

  /** Returns how many of an edge's records go from one machine to another each second. */
  double remoteRecordsPerSecond(int index) {
    JobShape.Edge edge = shape.edges().get(index);
    Work from = works.getOrDefault(node(edge.from()), FINISHED);
    Work to = works.getOrDefault(node(edge.to()), FINISHED);
    double emitted = Arrays.stream(from.emitted).sum();
    double read = Arrays.stream(to.chainCores).sum();
    if (emitted == 0 || read == 0) {
      return 0;
    }
    boolean paired =
        edge.routing() == JobShape.Routing.FORWARD && from.machines.length == to.machines.length;
    boolean broadcast = edge.routing() == JobShape.Routing.BROADCAST;
    double[] local = new double[machineCores.length];
    for (int subtask = 0; subtask < to.machines.length; subtask++) {
      local[to.machines[subtask]] +=
          edge.routing() == JobShape.Routing.HASH
              ? to.chainCores[subtask] / read
              : 1.0 / to.machines.length;
    }
    double remote = 0;
    for (int subtask = 0; subtask < from.machines.length; subtask++) {
      int home = from.machines[subtask];
      remote +=
          from.emitted[subtask]
              / emitted
              * (paired ? (home == to.machines[subtask] ? 0 : 1) : 1 - local[home]);
    }
    return remote * streams.get(index).recordsPerSecond * (broadcast ? to.machines.length : 1);
  }
}
