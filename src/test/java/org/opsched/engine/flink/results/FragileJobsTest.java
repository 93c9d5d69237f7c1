package org.opsched.engine.flink.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Ordinary jobs whose results a careless change of parallelism spoils, each in its own way. */
class FragileJobsTest {
  private static Cluster cluster;

  @BeforeAll
  static void start() throws Exception {
    cluster = new Cluster();
  }

  @AfterAll
  static void stop() throws Exception {
    cluster.close();
  }

  private static Job job(
      int partitions, int parallelism, Map<String, Integer> pinned, Part... parts) {
    return new Job(new Topic(partitions, Job.SKEW), parallelism, pinned, Set.of(), List.of(parts));
  }

  private static Trial trial(Job job) throws Exception {
    return new Trial(cluster, job, Trial.AMPLE_CORES, new SplittableRandom(1));
  }

  /** The advice must move the job, or the case would show nothing. */
  private static Trial.Outcome assertSameResults(Trial trial, List<String> options)
      throws Exception {
    Trial.Outcome outcome = trial.assertSameResults(options, Cluster.Handover.CANONICAL_SAVEPOINT);
    assertThat(outcome.moved()).as("moved with %s", options).isTrue();
    return outcome;
  }

  private static void assertSameResultsByDefault(Job job) throws Exception {
    assertSameResults(trial(job), List.of());
  }

  private static void assertSameResultsEvenIfRescaled(Job job) throws Exception {
    Trial trial = trial(job);
    assertSameResults(trial, List.of());
    assertSameResults(trial, Trial.RESCALE_ALL);
  }

  @Test
  void windowsOverOnePartitionStillFire() throws Exception {
    assertSameResultsEvenIfRescaled(job(1, 1, Map.of(), Part.WINDOWS));
  }

  @Test
  void partitionsAreNotMixedBeforeALaterAssigner() throws Exception {
    assertSameResultsEvenIfRescaled(
        new Job(
            new Topic(2, Job.SKEW),
            2,
            Map.of("topic", 2),
            Set.of(Job.Trait.LATER_ASSIGNER),
            List.of(Part.WINDOWS)));
  }

  @Test
  void aCounterInOperatorStateGivesNoNumberTwice() throws Exception {
    assertSameResultsEvenIfRescaled(job(4, 1, Map.of(), Part.STATE_COUNTER));
  }

  /** Nobody could vouch for this job at another parallelism, nor for the next. */
  @Test
  void aCounterInAPlainFieldGivesNoNumberTwice() throws Exception {
    assertSameResultsByDefault(job(4, 1, Map.of(), Part.FIELD_COUNTER));
  }

  @Test
  void aNarrowMapBeforeAKeyByKeepsEachKeysOrder() throws Exception {
    assertSameResultsByDefault(job(2, 1, Map.of("topic", 2), Part.NARROWING_MAP));
  }

  @Test
  void tenantsReachTheSubtaskThatTheirPartitionerChose() throws Exception {
    assertSameResultsEvenIfRescaled(job(2, 2, Map.of(), Part.TENANTS));
  }

  @Test
  void tenantsStayInOrderBehindAnOperatorOfFixedParallelism() throws Exception {
    assertSameResults(trial(job(2, 2, Map.of("parse tenant", 2), Part.TENANTS)), Trial.RESCALE_ALL);
  }

  @Test
  void aChangelogOnASideOutputStaysInOrder() throws Exception {
    assertSameResultsEvenIfRescaled(job(1, 1, Map.of("total", 1), Part.SIDE_CHANGELOG));
  }

  @Test
  void aCompactingFileSinkCommitsEveryRecordOnce() throws Exception {
    assertSameResultsEvenIfRescaled(job(4, 2, Map.of(), Part.COMPACTED_FILES));
  }

  /** Without this case, advice that never rescales would pass all the others. */
  @Test
  void broadcastStateReachesTheSubtasksThatRescalingAdds() throws Exception {
    Trial trial = trial(job(4, 1, Map.of(), Part.BROADCAST_STATE));
    assertThat(assertSameResults(trial, Trial.RESCALE_ALL).rescaled()).as("rescaled").isTrue();
  }
}
