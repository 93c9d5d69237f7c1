package org.opsched.engine.flink.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Takes one job through the manual's steps, and compares it with the job without opsched. */
final class Trial {
  static final List<String> RESCALE_ALL = List.of("--rescale-all");

  /** So many that only threads limit a job, and every further subtask is tempting. */
  static final int AMPLE_CORES = 64;

  private static final Map<String, String> UNPLACED = Map.of("execution.target", "opsched");

  /** Whether the placement had groups, and whether it changed a parallelism. */
  record Outcome(boolean moved, boolean rescaled) {}

  private record Reference(Results results, List<String> wiring) {}

  private final Cluster cluster;
  private final Job job;
  private final Path profile;
  private final Map<Integer, Reference> references = new HashMap<>();

  /**
   * Profiles in a run of its own, so that the compared input does not depend on how long that is.
   */
  Trial(Cluster cluster, Job job, int cores, SplittableRandom costs) throws Exception {
    this.cluster = cluster;
    this.job = job;
    profile = cluster.newDirectory().resolve("profile.json");
    Run run = Run.begin();
    run.openRounds = Integer.MAX_VALUE;
    run.paced = true;
    run.slow = true;
    try (var unused = cluster.submit(job, cluster.newDirectory(), UNPLACED)) {
      Commands.profile(cluster.url(), profile);
    }
    // Far above the measured waits, which vary with the machine's load.
    Commands.edit(
        profile, cores, () -> costs.nextInt(4) == 0 ? 60_000 : costs.nextInt(10_000, 30_000));
  }

  /** Moves the job, half way through its input, to what is advised with the given options. */
  Outcome assertSameResults(List<String> options, Cluster.Handover handover) throws Exception {
    Path placement = cluster.newDirectory().resolve("placement.json");
    JsonNode groups = Commands.advise(profile, placement, options);
    if (groups.isEmpty()) {
      // With even costs and cores to spare, any chain is worth breaking.
      Commands.edit(profile, AMPLE_CORES, () -> 20_000);
      groups = Commands.advise(profile, placement, options);
    }
    String story =
        "%s, advised with %s, moved by %s to %s".formatted(job, options, handover, groups);
    try {
      Path files = cluster.newDirectory();
      Run run = Run.begin();
      List<String> before;
      String state;
      try (var unplaced = cluster.submit(job, files, UNPLACED)) {
        before = unplaced.wiring();
        readTwoRounds(unplaced, run);
        if (!options.isEmpty() && job.parts().contains(Part.ASYNC_CALLS)) {
          // Flink deals open calls out anew when it rescales, and so reorders them under -p too.
          unplaced.checkpoint();
          unplaced.await("the open calls", () -> run.unanswered.get() == 0);
        }
        state = unplaced.stop(handover);
      }

      run.slow = true;
      Map<String, String> settings = new HashMap<>(UNPLACED);
      settings.put("opsched.placement", placement.toString());
      settings.put("execution.state-recovery.path", state);
      List<String> after;
      try (var placed = cluster.submit(job, files, settings)) {
        after = placed.wiring();
        readTwoRounds(placed, run);
        placed.drain();
      }
      Results results = Results.of(run, files);

      int widest = widest(groups);
      boolean likeFlinkRun = options.equals(RESCALE_ALL) && job.isDefinedAt(widest);
      Reference reference = withoutOpsched(likeFlinkRun ? widest : job.parallelism());
      assertThat(results.differencesFrom(reference.results)).as("differences").isEmpty();
      if (options.isEmpty()) {
        assertThat(before).as("unplaced").isEqualTo(reference.wiring);
        assertThat(after).as("placed").isEqualTo(reference.wiring);
      }
      assertThat(rebalances(after))
          .as("rebalanced edges in %s, from %s", after, before)
          .isLessThanOrEqualTo(rebalances(before));
      return new Outcome(!groups.isEmpty(), !after.equals(before));
    } catch (Exception | AssertionError e) {
      throw new AssertionError(story + ": " + e.getMessage(), e);
    }
  }

  /** No option that is tried here consents to another one. */
  private static long rebalances(List<String> wiring) {
    return wiring.stream().filter(edge -> edge.contains("REBALANCE")).count();
  }

  private int widest(JsonNode groups) {
    int widest = job.parallelism();
    for (JsonNode group : groups) {
      for (JsonNode parallelism : group.get("operators")) {
        widest = Math.max(widest, parallelism.asInt());
      }
    }
    return widest;
  }

  private static void readTwoRounds(Cluster.Deployment deployment, Run run) throws Exception {
    deployment.readRound(run);
    deployment.checkpoint();
    deployment.readRound(run);
  }

  private Reference withoutOpsched(int parallelism) throws Exception {
    if (!references.containsKey(parallelism)) {
      Path files = cluster.newDirectory();
      Run run = Run.begin();
      Map<String, String> settings =
          Map.of("execution.target", "remote", "parallelism.default", "" + parallelism);
      try (var plain = cluster.submit(job, files, settings)) {
        List<String> wiring = plain.wiring();
        readTwoRounds(plain, run);
        plain.checkpoint();
        readTwoRounds(plain, run);
        plain.drain();
        references.put(parallelism, new Reference(Results.of(run, files), wiring));
      }
      assertThat(references.get(parallelism).results.outputs().keySet())
          .as("the outputs that have records to compare")
          .hasSameElementsAs(job.parts().stream().flatMap(part -> part.outputs.stream()).toList());
    }
    return references.get(parallelism);
  }
}
