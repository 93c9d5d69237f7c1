package org.opsched.engine.flink.rest;

import static org.opsched.engine.flink.job.ProfileFile.rounded;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.JobShape.Trait;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Submission;
import org.opsched.engine.flink.job.Wiring;

/** Turns what was watched into costs that hold under any deployment. */
final class Costing {
  /** Speeds that are this close to the best are equal, as far as a short test can tell. */
  private static final double ALIKE = 0.88;

  /** Flink's µs for a record that leaves a chain, at each end, beside the serialiser. Estimated. */
  private static final double HANDOVER = 0.15;

  /** The µs for a byte between machines, at each end, unless the job sends enough to measure. */
  private static final double USUAL_BYTE_COST = 0.006;

  private static final double ENOUGH_BYTES_PER_SECOND = 1e6;

  /** The length and the tag that go with each record. */
  private static final int FRAME_BYTES = 4;

  private static final double MUCH_COMPILING = 0.1;
  private static final int NOISE_BATCHES = 3;

  private final Submission submission;
  private final JobShape shape;
  private final Wiring wiring;
  private final RunningJob job;
  private final RunningCluster cluster;
  private final List<Snapshot> snapshots;
  private final List<String> ids;
  private final List<MachineUse> uses;
  private final double[] coreSpeeds;
  private final double pace;

  /** What a second of each machine's CPU time was worth while the job was watched. */
  private final double[] watchedSpeeds;

  private final Activity activity;
  private final List<String> notes = new ArrayList<>();

  /** The opening is the first reading of all, which may be before the snapshots that count. */
  Costing(
      Submission submission,
      RunningJob job,
      RunningCluster cluster,
      Snapshot opening,
      List<Snapshot> snapshots) {
    this.submission = submission;
    this.job = job;
    this.cluster = cluster;
    this.snapshots = snapshots;
    shape = submission.job();
    wiring = new Wiring(shape);
    ids = List.copyOf(cluster.machines().keySet());
    uses = ids.stream().map(id -> MachineUse.of(id, opening, snapshots)).toList();
    if (uses.stream().anyMatch(use -> use.stepsPerMicro() == 0)) {
      throw new InvalidInputException(
          "a TaskManager has not yet tested its speed; try again with more --seconds, and keep metrics.reporter.opsched.linger above 3 s");
    }
    double fastest = uses.stream().mapToDouble(MachineUse::stepsPerMicro).max().orElseThrow();
    coreSpeeds =
        uses.stream().mapToDouble(use -> snap(use.stepsPerMicro(), fastest) / fastest).toArray();
    pace = meanPace(uses);
    watchedSpeeds =
        IntStream.range(0, ids.size())
            .mapToDouble(machine -> coreSpeeds[machine] * uses.get(machine).pace() / pace)
            .toArray();
    activity = between(0, snapshots.size() - 1);
    if (activity.rate() == 0) {
      throw new InvalidInputException(
          "the job's sources emitted nothing while it was watched; profile it under its usual load");
    }
  }

  private static double meanPace(List<MachineUse> uses) {
    double used = uses.stream().mapToDouble(MachineUse::tasks).sum();
    return used == 0 ? 1 : uses.stream().mapToDouble(use -> use.tasks() * use.pace()).sum() / used;
  }

  private static double snap(double speed, double best) {
    return speed >= ALIKE * best ? best : speed;
  }

  private Activity between(int first, int last) {
    return new Activity(shape, job, ids, watchedSpeeds, snapshots.get(first), snapshots.get(last));
  }

  Profile profile() {
    notes.add(
        "measured: each task's CPU time, each edge's records, their size and the time to serialise them, and each TaskManager's speed");
    notes.add(
        "sampled: how a chain's time divides among its operators and keys, and time in blocking calls");
    notes.add("estimated: " + HANDOVER + " µs at each end for a record that leaves its chain");
    List<Profile.EdgeCost> edges = edges();
    double upkeep =
        1
            + uses.stream().mapToDouble(MachineUse::upkeep).sum()
                / uses.stream().mapToDouble(MachineUse::tasks).sum();
    double[] background = new double[shape.operators().size()];
    charge(MachineUse::state, index -> wiring.operator(index).is(Trait.KEYED), background);
    charge(
        MachineUse::sinks,
        index -> wiring.operator(index).is(Trait.WRITER) || wiring.outputs[index].length == 0,
        background);
    List<Profile.OperatorCost> operators =
        IntStream.range(0, shape.operators().size())
            .mapToObj(index -> operator(index, edges, upkeep, background[index]))
            .toList();
    warnOfUncuttable();
    if (uses.stream().anyMatch(use -> use.compiling() > MUCH_COMPILING * use.cores())) {
      notes.add(
          "beware: the JIT compiler was still at work, so costs may fall; profile again when the job has run for longer");
    }
    double seconds = snapshots.get(snapshots.size() - 1).timeSince(snapshots.get(0)) / 1e9;
    return new Profile(
        submission,
        rounded(seconds),
        rounded(activity.rate()),
        rounded(noise()),
        rounded(pace),
        cluster.steerable(),
        cluster.balanced(),
        notes,
        machines(),
        operators,
        edges);
  }

  /**
   * Divides the job's part of some threads' cores among the operators that they work for, on each
   * machine in proportion to those operators' own time. Where none runs, all that do share it.
   */
  private void charge(ToDoubleFunction<MachineUse> threads, IntPredicate served, double[] cores) {
    for (int machine = 0; machine < ids.size(); machine++) {
      double[] own = activity.coresByOperator(machine);
      int[] payers = IntStream.range(0, own.length).filter(index -> own[index] > 0).toArray();
      if (Arrays.stream(payers).anyMatch(served)) {
        payers = Arrays.stream(payers).filter(served).toArray();
      }
      double all = Arrays.stream(payers).mapToDouble(index -> own[index]).sum();
      double used =
          threads.applyAsDouble(uses.get(machine)) * ownShare(machine) * watchedSpeeds[machine];
      for (int payer : payers) {
        cores[payer] += used * own[payer] / all;
      }
    }
  }

  /** A committable may hold a live connection, which is not the owner's to change. */
  private void warnOfUncuttable() {
    IntStream.range(0, wiring.edges)
        .filter(edge -> activity.stream(edge).chained)
        .filter(edge -> activity.stream(edge).trial.failed() || !wiring.edge(edge).faithful())
        .filter(edge -> !wiring.operator(wiring.from[edge]).is(Trait.WRITER))
        .forEach(
            edge ->
                notes.add(
                    "a cut at '"
                        + wiring.edge(edge).ends()
                        + "' could change its records, or who catches an error, so that chain stays whole"));
  }

  private List<Profile.Machine> machines() {
    double[] speeds =
        IntStream.range(0, ids.size())
            .mapToDouble(
                machine -> {
                  MachineUse use = uses.get(machine);
                  double others = Math.max(0, use.tasks() - activity.cores(machine));
                  return coreSpeeds[machine] * Math.max(use.cores() - others, 0.01);
                })
            .toArray();
    double best = Arrays.stream(speeds).max().orElseThrow();
    List<Profile.Machine> machines = new ArrayList<>();
    for (int machine = 0; machine < ids.size(); machine++) {
      MachineUse use = uses.get(machine);
      double cpu = activity.cores(machine) + ownShare(machine) * use.besideTasks();
      machines.add(
          new Profile.Machine(
              ids.get(machine),
              rounded(snap(speeds[machine], best)),
              rounded(coreSpeeds[machine]),
              rounded(use.pace()),
              rounded(cpu),
              Objects.requireNonNull(cluster.machines().get(ids.get(machine)))));
    }
    return machines;
  }

  /** Returns this job's share of the tasks' time on a machine. */
  private double ownShare(int machine) {
    return activity.cores(machine) == 0
        ? 0
        : activity.cores(machine) / Math.max(activity.cores(machine), uses.get(machine).tasks());
  }

  private List<Profile.EdgeCost> edges() {
    double byteCost = byteCost();
    List<Profile.EdgeCost> costs = new ArrayList<>();
    for (int index = 0; index < shape.edges().size(); index++) {
      Activity.Stream stream = activity.stream(index);
      double records = stream.recordsPerSecond / activity.rate();
      // An edge that cannot be chained is serialised either way, which its operators pay for.
      boolean optional = shape.edges().get(index).chainable();
      double write =
          optional
              ? records * Math.max(0, HANDOVER + (stream.trial.write() - stream.trial.copy()) / 1e3)
              : 0;
      double read = optional ? records * (HANDOVER + stream.trial.read() / 1e3) : 0;
      double network = records * (stream.trial.bytes() + FRAME_BYTES) * byteCost;
      costs.add(
          new Profile.EdgeCost(
              rounded(records),
              rounded(stream.trial.bytes()),
              rounded(write),
              rounded(read),
              rounded(network),
              stream.chained,
              !stream.chained || stream.trial.bytes() > 0));
    }
    return costs;
  }

  private double byteCost() {
    double sent =
        IntStream.range(0, shape.edges().size())
            .mapToDouble(
                edge ->
                    activity.remoteRecordsPerSecond(edge)
                        * (activity.stream(edge).trial.bytes() + FRAME_BYTES))
            .sum();
    if (sent < ENOUGH_BYTES_PER_SECOND) {
      notes.add(
          "estimated: "
              + 1e3 * USUAL_BYTE_COST
              + " ns at each end for a byte between machines, as the job sent too few to measure");
      return USUAL_BYTE_COST;
    }
    double cores =
        IntStream.range(0, ids.size())
            .mapToDouble(
                machine -> uses.get(machine).network() * ownShare(machine) * watchedSpeeds[machine])
            .sum();
    notes.add(
        String.format(
            Locale.ROOT,
            "measured: %.1f ns at each end for a byte between machines",
            1e9 * cores / (2 * sent)));
    return 1e6 * cores / (2 * sent);
  }

  private Profile.OperatorCost operator(
      int index, List<Profile.EdgeCost> edges, double upkeep, double background) {
    JobShape.Operator operator = shape.operators().get(index);
    Activity.Work work = activity.work(index);
    if (work.machines.length == 0) {
      return new Profile.OperatorCost(0, 0, operator.limit(), 0, List.of(), List.of(), List.of());
    }
    double cores = Arrays.stream(work.cores).sum();
    double cost = 1e6 * (upkeep * cores + background) / activity.rate();
    boolean source = true;
    boolean keyed = false;
    for (int edge = 0; edge < edges.size(); edge++) {
      JobShape.Edge ends = shape.edges().get(edge);
      Profile.EdgeCost paid = edges.get(edge);
      if (ends.to().equals(operator.id())) {
        source = false;
        keyed |= ends.routing() == JobShape.Routing.HASH;
        cost -= paid.chained() ? 0 : paid.read();
      } else if (ends.from().equals(operator.id())) {
        cost -= paid.chained() ? 0 : paid.write();
      }
    }
    // The samples of a cheap operator are too few to show its skew, but its chain's time is exact.
    double chainCores = Arrays.stream(work.chainCores).sum();
    List<Double> shares =
        Arrays.stream(work.chainCores)
            .map(
                part -> rounded(chainCores == 0 ? 1.0 / work.chainCores.length : part / chainCores))
            .boxed()
            .toList();
    int limit = Math.min(operator.limit(), work.maxParallelism);
    // A source that blocks is waiting for input, and would not be at a higher rate.
    double waiting = source ? 0 : 1e6 * work.blocked / activity.rate();
    List<Map<Integer, Long>> samples = work.keyGroupSamples;
    return new Profile.OperatorCost(
        rounded(Math.max(0, cost)),
        rounded(waiting),
        Math.max(limit, shares.size()),
        work.splits.values().stream().max(Integer::compare).orElse(0),
        Arrays.stream(work.machines).boxed().toList(),
        shares,
        keyed ? KeyGroupShares.of(work.maxParallelism, shares, samples) : List.of());
  }

  /** Compares a few long stretches, as short ones mostly show buffers filling and draining. */
  private double noise() {
    int intervals = snapshots.size() - 1;
    int batches = Math.min(NOISE_BATCHES, intervals);
    double[] costs =
        IntStream.range(0, batches)
            .mapToObj(
                batch -> between(batch * intervals / batches, (batch + 1) * intervals / batches))
            .filter(interval -> interval.rate() > 0)
            .mapToDouble(
                interval ->
                    IntStream.range(0, ids.size()).mapToDouble(interval::cores).sum()
                        / interval.rate())
            .toArray();
    if (costs.length < 2) {
      notes.add("beware: one interval cannot show the noise; profile for more --seconds");
      return 0;
    }
    double mean = Arrays.stream(costs).average().orElseThrow();
    double squares = Arrays.stream(costs).map(cost -> (cost - mean) * (cost - mean)).sum();
    return mean == 0 ? 0 : Math.sqrt(squares / (costs.length - 1) / costs.length) / mean;
  }
}
