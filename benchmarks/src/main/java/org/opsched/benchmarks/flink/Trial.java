package org.opsched.benchmarks.flink;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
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
  private final Map<Trust, List<Advice>> advices = new EnumMap<>(Trust.class);

  /** What the job's owner vouches for. */
  private enum Trust {
    DEFAULT,
    OPTED_IN;

    /** The generator makes a split for each reader. */
    Consent consent() {
      return this == DEFAULT
          ? Consent.NONE
          : new Consent(
              List.of(Consent.WHOLE_JOB), List.of(), Map.of("Source: events", LocalCluster.SLOTS));
    }

    @Override
    public String toString() {
      return this == DEFAULT ? "advice" : "opted in";
    }
  }

  public Trial(Job job) {
    this.job = job;
  }

  public void warmUp(LocalCluster cluster) throws Exception {
    if (job.parallelism == 1) {
      warmUpEach(cluster);
    }
    try (Run unused = start(cluster, Setup.plain(LocalCluster.SLOTS))) {
      Thread.sleep(WARM_UP.toMillis()); // warms the network between them
    }
  }

  /** A narrow operator may later run on either TaskManager. */
  private void warmUpEach(LocalCluster cluster) throws Exception {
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
  }

  /** Adds one more profile, and an advice for each kind of owner. */
  public void advise(LocalCluster cluster) throws Exception {
    Profile profile = profile(cluster);
    profiles.add(profile);
    for (Trust trust : Trust.values()) {
      Advice advice = new Advisor(profile, new Advisor.Options(trust.consent(), false)).fastest();
      advices.computeIfAbsent(trust, unused -> new ArrayList<>()).add(advice);
      System.err.printf("%s, %s: %s%n", job, trust, describe(advice));
    }
    record(
        "throughput as it runs, predicted / measured",
        advice(Trust.DEFAULT, profiles.size() - 1).present().throughput() / profile.rate());
  }

  /** Runs a profile's advices against what the job's owner could do. */
  public void weigh(int profile, LocalCluster ours, LocalCluster theirs) throws Exception {
    Map<String, Setup> peers = new LinkedHashMap<>();
    peers.put("default", Setup.plain(job.parallelism));
    peers.put("by hand", Setup.byHand(job));
    Stream.of(LocalCluster.MACHINES, LocalCluster.SLOTS)
        .filter(parallelism -> parallelism != job.parallelism)
        .forEach(parallelism -> peers.put("parallelism " + parallelism, Setup.plain(parallelism)));
    Map<List<Object>, Double> measured = new HashMap<>();
    for (Trust trust : Trust.values()) {
      Advice advice = advice(trust, profile);
      Setup advised = Setup.placed(job, advice.placement());
      for (Map.Entry<String, Setup> peer : peers.entrySet()) {
        List<Object> duel = List.of(advised, peer.getValue());
        if (!measured.containsKey(duel)) {
          measured.put(duel, ratio(ours, advised, theirs, peer.getValue()));
        }
        record(trust + " / " + peer.getKey(), measured.get(duel));
      }
      if (advice.choice() != Advice.Choice.PRESENT) {
        record(
            trust + ": gain, predicted / measured",
            advice.chosen().throughput()
                / advice.present().throughput()
                / measured.get(List.of(advised, peers.get("default"))));
        record(trust + ": predicted / bound", advice.chosen().throughput() / advice.bound());
      }
    }
  }

  /** Runs an advice on both clusters, and then profiles ours for as long as the command does. */
  public void checkProfiling(int advice, LocalCluster ours, LocalCluster theirs) throws Exception {
    try (Duel duel = settled(ours, advised(advice), theirs, advised(advice))) {
      record("advice / the same advice", duel.over(WINDOW).ratio());
      Duel.Rates before = duel.over(FULL_PROFILE); // a shorter stretch varies by more than the cost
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
              profiles.get(advice),
              run.profile(PROFILE),
              advice(Trust.DEFAULT, advice).placement());
      if (!comparison.differences().isEmpty()) {
        throw new IllegalStateException(
            job + " does not run as planned: " + comparison.differences());
      }
      record(
          "throughput when placed, predicted / measured",
          advice(Trust.DEFAULT, advice).chosen().throughput() / comparison.rate());
      record(
          "cores busy on the busier TaskManager",
          comparison.machines().stream().mapToDouble(Comparison.Cpu::measured).max().orElseThrow());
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
      Setup blind = Setup.placed(job, booked(withEqualSpeeds(profile)));
      Setup aware = Setup.placed(job, booked(profile));
      record("booked / blind to speed, one at half speed", ratio(ours, aware, theirs, blind));
    }
  }

  public void checkOutput(LocalCluster cluster) throws Exception {
    Set<String> outputs = new HashSet<>();
    for (Setup setup :
        Stream.concat(
                Stream.of(Setup.plain(job.parallelism)),
                advices.values().stream()
                    .flatMap(List::stream)
                    .map(advice -> Setup.placed(job, advice.placement()))
                    .distinct())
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
        .forEach(name -> System.out.printf("  %-46s %s%n", name, figures.describe(name)));
    advices.forEach(
        (trust, given) ->
            given.forEach(advice -> System.out.println("  " + trust + ": " + describe(advice))));
  }

  private static String describe(Advice advice) {
    return advice.choice() == Advice.Choice.PRESENT
        ? "leave it as it is"
        : advice.placement().groups().stream()
            .map(group -> group.operators().toString())
            .collect(Collectors.joining("; "));
  }

  private Advice advice(Trust trust, int profile) {
    return advices.get(trust).get(profile);
  }

  private Setup advised(int profile) {
    return Setup.placed(job, advice(Trust.DEFAULT, profile).placement());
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

  private static Placement booked(Profile profile) {
    return new Advisor(profile, new Advisor.Options(Consent.NONE, true)).fastest().placement();
  }

  private static Profile withEqualSpeeds(Profile profile) {
    List<Profile.Machine> machines =
        profile.machines().stream()
            .map(
                machine ->
                    new Profile.Machine(
                        machine.id(), 1, 1, machine.pace(), machine.cpu(), machine.declared()))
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
