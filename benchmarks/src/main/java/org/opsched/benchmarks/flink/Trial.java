package org.opsched.benchmarks.flink;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.opsched.benchmarks.flink.Run.Setup;
import org.opsched.engine.flink.advice.Advice;
import org.opsched.engine.flink.advice.Advisor;
import org.opsched.engine.flink.advice.Comparison;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.TaskManager;

/**
 * The measurements of one job. The advice runs on {@code ours}, and its rival on {@code theirs}.
 */
public final class Trial {
  private static final int LONGEST_SETTLING = 8;
  private static final Duration WARM_UP = Duration.ofSeconds(10);
  private static final Duration RESTING = Duration.ofMillis(80);
  private static final Duration WINDOW = Duration.ofSeconds(8);
  private static final Duration PROFILE = Duration.ofSeconds(9);
  private static final Duration FULL_PROFILE = Duration.ofSeconds(30);
  private static final long CHECKED_RECORDS = 20_000;

  private final Job job;
  private final Figures figures = new Figures();
  private final List<Profile> profiles = new ArrayList<>();
  private final List<Advice> advices = new ArrayList<>();

  public Trial(Job job) {
    this.job = job;
  }

  /** Flink fills the same TaskManager first each time, so a narrow operator needs both. */
  public void warmUp(LocalCluster cluster) throws Exception {
    Profile profile;
    try (Run run = start(cluster, Setup.watched(job))) {
      profile = run.profile(Duration.ofSeconds(1));
    }
    List<TaskManager> machines =
        profile.machines().stream().map(Profile.Machine::declared).toList();
    List<Run> runs = new ArrayList<>();
    for (TaskManager machine : machines) {
      Placement.Group all =
          new Placement.Group(
              "all",
              machine.name(),
              profile.job().operators().stream()
                  .collect(Collectors.toMap(operator -> operator.id(), operator -> 1)));
      Placement pinned =
          Placement.of(profile.job(), List.of(all), List.of(), Consent.NONE, machines);
      runs.add(start(cluster, Setup.placed(job, pinned)));
    }
    Thread.sleep(WARM_UP.toMillis());
    for (Run run : runs) {
      run.cancel();
    }
    cluster.awaitFreeSlots();
    try (Run unused = start(cluster, Setup.plain(LocalCluster.SLOTS))) {
      Thread.sleep(WARM_UP.toMillis()); // warms the network between them
    }
  }

  /** Adds one more advice. The machines are equal, so it is not told their names. */
  public void advise(LocalCluster cluster) throws Exception {
    Profile profile = profile(cluster);
    profiles.add(profile);
    advices.add(fastest(changed(profile, false, true)));
    System.err.printf(
        "%s: %s, at speeds %s%n",
        job,
        describe(advices.get(advices.size() - 1).placement()),
        profile.machines().stream().map(Profile.Machine::speed).toList());
  }

  /** Runs an advice against what the job's owner could do in the balancing mode of theirs. */
  public void weigh(int advice, LocalCluster ours, LocalCluster theirs) throws Exception {
    for (Map.Entry<String, Setup> peer : peers(theirs.loadBalanceMode())) {
      record("advice / " + peer.getKey(), ratio(ours, advised(advice), theirs, peer.getValue()));
    }
  }

  /** A job in one slot, or in all, is deployed alike in every mode. */
  private List<Map.Entry<String, Setup>> peers(String mode) {
    Setup two = Setup.plain(LocalCluster.MACHINES);
    return switch (mode) {
      case "SLOTS" ->
          List.of(
              Map.entry("by hand, SLOTS", Setup.byHand(job)),
              Map.entry("parallelism 2, SLOTS", two));
      case "TASKS" -> List.of(Map.entry("parallelism 2, TASKS", two));
      default ->
          Stream.of(job.parallelism, LocalCluster.SLOTS)
              .distinct()
              .map(
                  n ->
                      Map.entry(
                          n == job.parallelism ? "default" : "parallelism " + n, Setup.plain(n)))
              .toList();
    };
  }

  /** Runs the first advice against each that differs from it. */
  public void weighAdvices(LocalCluster ours, LocalCluster theirs) throws Exception {
    for (Placement other : placements().skip(1).toList()) {
      record("first advice / another", ratio(ours, advised(0), theirs, Setup.placed(job, other)));
    }
  }

  /** Runs an advice on both clusters, and then profiles ours for as long as the command does. */
  public void checkProfiling(int advice, LocalCluster ours, LocalCluster theirs) throws Exception {
    try (Duel duel = settled(ours, advised(advice), theirs, advised(advice))) {
      record("advice / the same advice", duel.over(WINDOW).ratio());
      Duel.Rates before = duel.over(FULL_PROFILE); // a shorter stretch varies by more than the cost
      record("records/s under the advice", before.first());
      duel.first().profile(FULL_PROFILE);
      record("throughput while profiled / before", duel.lap().ratio() / before.ratio());
    }
  }

  /** Holds the placed job against the profile that its advice came from, as `compare` does. */
  public void checkPrediction(int advice, LocalCluster cluster) throws Exception {
    try (Run run = start(cluster, advised(advice))) {
      settle(cluster);
      Comparison comparison =
          Comparison.of(
              profiles.get(advice), run.profile(PROFILE), advices.get(advice).placement());
      if (!comparison.differences().isEmpty()) {
        throw new IllegalStateException(
            job + " does not run as planned: " + comparison.differences());
      }
      record(
          "throughput, predicted / measured",
          advices.get(advice).chosen().throughput() / comparison.rate());
      for (Comparison.Cpu cpu : comparison.machines()) {
        if (cpu.measured() > 0) {
          record("CPU of a TaskManager, predicted / measured", cpu.predicted() / cpu.measured());
          record(
              "the same, blind to the cores' pace", cpu.pace() * cpu.predicted() / cpu.measured());
        }
      }
    }
  }

  /** Runs advice that knows which machine is slow against advice that does not. */
  public void weighSlowed(int machine, LocalCluster ours, LocalCluster theirs) throws Exception {
    try (HalfSpeed unused = new HalfSpeed(ours, machine);
        HalfSpeed alsoUnused = new HalfSpeed(theirs, machine)) {
      Profile profile = profile(ours);
      record("measured speed of the slow TaskManager", profile.machines().get(machine).speed());
      Setup blind = Setup.placed(job, fastest(changed(profile, true, false)).placement());
      Setup aware = Setup.placed(job, fastest(profile).placement());
      record("advice / blind advice, one at half speed", ratio(ours, aware, theirs, blind));
    }
  }

  public void checkOutput(LocalCluster cluster) throws Exception {
    Set<String> outputs = new HashSet<>();
    for (Setup setup :
        Stream.concat(
                Stream.of(Setup.plain(job.parallelism)),
                placements().map(placement -> Setup.placed(job, placement)))
            .toList()) {
      try (Run run = new Run(cluster, job, setup, CHECKED_RECORDS)) {
        outputs.add(run.output());
      }
    }
    if (outputs.size() > 1) {
      throw new IllegalStateException("the output of " + job + " changed: " + outputs);
    }
  }

  public void report() {
    System.out.printf("%n%s: mean (range)%n", job);
    figures
        .names()
        .forEach(name -> System.out.printf("  %-44s %s%n", name, figures.describe(name)));
    advices.forEach(advice -> System.out.println("  advised: " + describe(advice.placement())));
  }

  private static String describe(Placement placement) {
    return placement.groups().isEmpty()
        ? "leave it as it is"
        : placement.groups().stream()
            .map(group -> group.where() + " " + group.operators())
            .collect(Collectors.joining("; "));
  }

  private Stream<Placement> placements() {
    return advices.stream().map(Advice::placement).distinct();
  }

  private Setup advised(int advice) {
    return Setup.placed(job, advices.get(advice).placement());
  }

  private Run start(LocalCluster cluster, Setup setup) throws Exception {
    return new Run(cluster, job, setup, Run.ENDLESS);
  }

  /** Waits until the JIT compilers rest. SQL's code is new in each run. */
  private static void settle(LocalCluster... clusters) throws Exception {
    Duration before = compiling(clusters);
    for (int second = 0; second < LONGEST_SETTLING; second += 2) {
      Thread.sleep(2000);
      Duration compiled = compiling(clusters);
      if (compiled.minus(before).compareTo(RESTING) < 0) {
        return;
      }
      before = compiled;
    }
  }

  private static Duration compiling(LocalCluster... clusters) throws IOException {
    Duration total = Duration.ZERO;
    for (LocalCluster cluster : clusters) {
      total = total.plus(cluster.compiling());
    }
    return total;
  }

  private Profile profile(LocalCluster cluster) throws Exception {
    try (Run run = start(cluster, Setup.watched(job))) {
      settle(cluster);
      return run.profile(PROFILE);
    }
  }

  private Duel settled(LocalCluster ours, Setup advice, LocalCluster theirs, Setup rival)
      throws Exception {
    Duel duel = new Duel(() -> start(ours, advice), () -> start(theirs, rival));
    settle(ours, theirs);
    return duel;
  }

  private double ratio(LocalCluster ours, Setup advice, LocalCluster theirs, Setup rival)
      throws Exception {
    try (Duel duel = settled(ours, advice, theirs, rival)) {
      return duel.over(WINDOW).ratio();
    }
  }

  private void record(String name, double value) {
    System.err.printf(Locale.ROOT, "%s, %s: %,.2f%n", job, name, value);
    figures.add(name, value);
  }

  private static Advice fastest(Profile profile) {
    return new Advisor(profile, Advisor.Options.STANDARD).fastest();
  }

  /** Returns the profile without the machines' names, or with equal speeds. */
  private static Profile changed(Profile profile, boolean names, boolean speeds) {
    List<Profile.Machine> machines =
        profile.machines().stream()
            .map(
                machine -> {
                  TaskManager own = machine.declared();
                  return new Profile.Machine(
                      machine.id(),
                      speeds ? machine.speed() : 1,
                      speeds ? machine.coreSpeed() : 1,
                      machine.pace(),
                      machine.cpu(),
                      own.with(own.name(), names, own.slots()));
                })
            .toList();
    return new Profile(
        profile.submission(),
        profile.seconds(),
        profile.rate(),
        profile.noise(),
        profile.pace(),
        profile.steerable(),
        profile.balanced(),
        profile.notes(),
        machines,
        profile.operators(),
        profile.edges());
  }
}
