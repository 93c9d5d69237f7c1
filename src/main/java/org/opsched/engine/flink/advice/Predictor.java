package org.opsched.engine.flink.advice;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner;
import org.opsched.engine.flink.job.Wiring;

/**
 * Prices deployments on some machines.
 *
 * <p>Flink puts subtask k of each operator of a group in the group's slot k. Within a pool, which
 * slot lands on which machine is up to Flink, so the worst is assumed: each machine gets as many of
 * the heaviest slots of both pools as it has room for.
 */
final class Predictor {
  /** What simplicity is worth, as a share of the throughput: all slots, or a group per machine. */
  private static final double SIMPLICITY = 0.01;

  /** What it is worth that the job can restart without its largest TaskManager. */
  private static final double FAILOVER = 0.1;

  final Fleet fleet;
  final List<Profile.Machine> machines;
  final SlotPlanner planner;
  private final Wiring wiring;
  private final LoadModel model;
  private final int allSlots;
  private final double allCosts;
  private final double slowestCore;

  Predictor(Profile profile, Wiring wiring, Fleet fleet) {
    this.wiring = wiring;
    this.fleet = fleet;
    machines = fleet.machines();
    model = new LoadModel(profile, wiring);
    planner = fleet.planner();
    allSlots = machines.stream().mapToInt(machine -> machine.declared().slots()).sum();
    allCosts = profile.operators().stream().mapToDouble(Profile.OperatorCost::cost).sum();
    slowestCore = machines.stream().mapToDouble(Profile.Machine::coreSpeed).min().orElseThrow();
  }

  /** Returns nothing if Flink might not find the slots. */
  Optional<Outcome> predict(Deployment deployment) {
    Slots slots = new Slots(deployment);
    return slots.plan.missingSlots() > 0
        ? Optional.empty()
        : Optional.of(new Outcome(deployment, slots));
  }

  /** Numbers the bins: the named machines, then the spread slots, then the apart slots. */
  private final class Slots {
    final Map<Integer, Integer> widths = new HashMap<>();
    final Map<Integer, Integer> firstBins = new HashMap<>();
    final int spread;
    final int apart;
    final int pinned;
    final SlotPlanner.Plan plan;

    Slots(Deployment deployment) {
      for (int operator = 0; operator < wiring.operators; operator++) {
        widths.merge(deployment.site[operator], deployment.parallelism[operator], Math::max);
      }
      spread = isApart(Deployment.SPREAD) ? 0 : widths.getOrDefault(Deployment.SPREAD, 0);
      int[] onMachines = new int[machines.size()];
      int next = machines.size() + spread;
      for (Map.Entry<Integer, Integer> group : widths.entrySet()) {
        int site = group.getKey();
        if (site < 0) {
          onMachines[Deployment.machineOf(site)] = group.getValue();
        } else if (isApart(site)) {
          firstBins.put(site, next);
          next += group.getValue();
        }
      }
      apart = next - machines.size() - spread;
      pinned = Arrays.stream(onMachines).sum();
      plan = planner.plan(spread, apart, onMachines);
    }

    private boolean isApart(int site) {
      return site > 0 || fleet.dealing() != SlotPlanner.Dealing.BOOKED;
    }

    int[] bins(int site, int parallelism) {
      int[] bins = new int[parallelism];
      int first = firstBins.getOrDefault(site, machines.size());
      Arrays.setAll(bins, subtask -> site < 0 ? Deployment.machineOf(site) : first + subtask);
      return bins;
    }

    /** Returns the chance that two slots share a machine, where a pool fills its room evenly. */
    double nearness(int site, int otherSite) {
      if (machines.size() == 1) {
        return 1;
      }
      if (site < 0 || otherSite < 0 || isApart(site) != isApart(otherSite)) {
        return 0;
      }
      int count = isApart(site) ? apart : spread;
      return Math.max(0, (double) count / machines.size() - 1) / Math.max(1, count - 1);
    }
  }

  /** One deployment with its price. */
  final class Outcome {
    final Deployment deployment;

    /** The µs from one record of the sources to the next. */
    final double period;

    /** The period, raised a little for each thing that a person would rather do without. */
    final double score;

    /** Falls when any heavy bin gets lighter, also one that is not the bottleneck. */
    final double unevenness;

    final int subtasks;
    private final Slots slots;
    private final boolean[] chained = new boolean[wiring.edges];
    private final LoadModel.Loads loads;
    private final double[] spreadSums;
    private final double[] apartSums;

    private Outcome(Deployment deployment, Slots slots) {
      this.deployment = deployment;
      this.slots = slots;
      loads = model.loads(layout());
      spreadSums = heaviestSums(machines.size(), slots.spread);
      apartSums = heaviestSums(machines.size() + slots.spread, slots.apart);
      period =
          Math.max(
              loads.thread(),
              IntStream.range(0, machines.size()).mapToDouble(this::worstTime).max().orElseThrow());
      subtasks = Arrays.stream(deployment.parallelism).sum();
      double cpu = 0;
      double powers = 0;
      for (double load : loads.bins()) {
        cpu += load;
        powers += load * load * load * load;
      }
      unevenness = Math.sqrt(Math.sqrt(powers));
      int broken = 0;
      for (int edge = 0; edge < wiring.edges; edge++) {
        broken += wiring.edge(edge).chainable() && !chained[edge] ? 1 : 0;
      }
      long rescaled =
          IntStream.range(0, wiring.operators)
              .filter(
                  index -> deployment.parallelism[index] != wiring.operator(index).parallelism())
              .count();
      double clutter =
          cpu / allCosts
              + (slotCount() + slots.pinned / 8.0) / allSlots
              + (double) slots.widths.size() / machines.size()
              + (double) (broken + rescaled) / wiring.operators;
      score =
          period * (1 + SIMPLICITY * clutter + (slotCount() > fleet.spareSlots() ? FAILOVER : 0));
    }

    private Arrangement layout() {
      int[][] bins = new int[wiring.operators][];
      Map<Long, int[]> alike = new HashMap<>();
      for (int operator = 0; operator < bins.length; operator++) {
        int site = deployment.site[operator];
        int parallelism = deployment.parallelism[operator];
        bins[operator] =
            alike.computeIfAbsent(
                ((long) site << Integer.SIZE) + parallelism,
                unused -> slots.bins(site, parallelism));
      }
      double[] nearness = new double[wiring.edges];
      for (int edge = 0; edge < wiring.edges; edge++) {
        chained[edge] = deployment.chains(wiring, edge);
        nearness[edge] =
            slots.nearness(deployment.site[wiring.from[edge]], deployment.site[wiring.to[edge]]);
      }
      double[] coreSpeeds = new double[machines.size() + slots.spread + slots.apart];
      Arrays.setAll(
          coreSpeeds, bin -> bin < machines.size() ? machines.get(bin).coreSpeed() : slowestCore);
      return new Arrangement(bins, chained, coreSpeeds, nearness);
    }

    /** Entry k is the load of a pool's k heaviest slots. */
    private double[] heaviestSums(int firstBin, int count) {
      double[] ascending = Arrays.copyOfRange(loads.bins(), firstBin, firstBin + count);
      Arrays.sort(ascending);
      double[] sums = new double[count + 1];
      for (int taken = 1; taken <= count; taken++) {
        sums[taken] = sums[taken - 1] + ascending[count - taken];
      }
      return sums;
    }

    private double worstTime(int machine) {
      return (loads.bins()[machine]
              + spreadSums[Math.min(slots.spread, slots.plan.spread().room(machine))]
              + apartSums[Math.min(slots.apart, slots.plan.apart().room(machine))])
          / machines.get(machine).speed();
    }

    boolean isBooked() {
      return slots.plan.booked();
    }

    int slotCount() {
      return slots.spread + slots.apart + slots.pinned;
    }

    double throughput() {
      return 1e6 / period;
    }

    /** Deals the slots out in the worst way. */
    Forecast forecast() {
      double[] machineLoads = Arrays.copyOf(loads.bins(), machines.size());
      int spread = 0;
      int apart = 0;
      for (int machine :
          IntStream.range(0, machines.size())
              .boxed()
              .sorted(Comparator.comparingDouble(this::worstTime).reversed())
              .toList()) {
        int nextSpread = Math.min(slots.spread, spread + slots.plan.spread().room(machine));
        int nextApart = Math.min(slots.apart, apart + slots.plan.apart().room(machine));
        machineLoads[machine] +=
            spreadSums[nextSpread] - spreadSums[spread] + apartSums[nextApart] - apartSums[apart];
        spread = nextSpread;
        apart = nextApart;
      }
      return Forecast.of(wiring, machines, machineLoads, loads, chained, slotCount());
    }
  }
}
