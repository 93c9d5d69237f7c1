package org.opsched.engine.flink.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.Data;
import net.jqwik.api.ForAll;
import net.jqwik.api.FromData;
import net.jqwik.api.Property;
import net.jqwik.api.Tuple;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeContainer;

/**
 * A drawn job gives the same records, in the same order for each key, when it is moved as advised.
 *
 * <p>{@code -Dopsched.flink.draws=N} sets the number of draws for each property, and {@code
 * -Dopsched.flink.seed=S} the seed of the first. The others follow it, so one draw with the seed of
 * a failure repeats that.
 */
class SameResultsTest {
  private static final String DRAWS = "opsched.flink.draws";
  private static final String SEED = "opsched.flink.seed";
  private static final int USUAL_DRAWS = 2;

  /** Its first draws have most of the parts that {@link FragileJobsTest} lacks. */
  private static final long USUAL_SEED = 19;

  private static Cluster cluster;

  private final List<Trial.Outcome> outcomes = new ArrayList<>();
  private List<String> options = List.of();

  @BeforeContainer
  static void start() throws Exception {
    cluster = new Cluster();
  }

  @AfterContainer
  static void stop() throws Exception {
    cluster.close();
  }

  @Data
  Iterable<Tuple.Tuple1<Long>> seeds() {
    long first = Long.getLong(SEED, USUAL_SEED);
    return LongStream.range(first, first + Integer.getInteger(DRAWS, USUAL_DRAWS))
        .mapToObj(Tuple::of)
        .toList();
  }

  @Property(tries = Integer.MAX_VALUE)
  @FromData("seeds")
  void theDefaultAdviceKeepsResultsParallelismAndPartitioners(@ForAll long seed) throws Exception {
    assertSameResults(new SplittableRandom(seed));
  }

  @Property(tries = Integer.MAX_VALUE)
  @FromData("seeds")
  void rescalingTheWholeJobGivesTheResultsOfFlinkRun(@ForAll long seed) throws Exception {
    options = Trial.RESCALE_ALL;
    assertSameResults(new SplittableRandom(seed).split());
  }

  private void assertSameResults(SplittableRandom random) throws Exception {
    Job job = Job.draw(random, !options.isEmpty());
    Cluster.Handover[] handovers = Cluster.Handover.values();
    Cluster.Handover handover = handovers[random.nextInt(handovers.length)];
    // Few cores call for several groups, and many for chains and subtasks.
    int cores = random.nextBoolean() ? Trial.AMPLE_CORES : random.nextInt(2, 7);
    outcomes.add(new Trial(cluster, job, cores, random).assertSameResults(options, handover));
  }

  /** Advice to leave every job as it is would pass the properties, and show nothing. */
  @AfterProperty
  void mostDrawsWereMoved() {
    long moved = outcomes.stream().filter(Trial.Outcome::moved).count();
    long rescaled = outcomes.stream().filter(Trial.Outcome::rescaled).count();
    if (System.getProperty(DRAWS) != null || System.getProperty(SEED) != null) {
      System.out.printf(
          "advise %s: %d draws passed, %d moved, %d rescaled%n",
          options, outcomes.size(), moved, rescaled);
    }
    if (outcomes.size() >= USUAL_DRAWS) {
      assertThat(moved).as("draws that were moved").isGreaterThan(outcomes.size() / 2);
    }
    // Many jobs are rightly held, and whether a keyed one gains depends on the sampled skew.
    if (outcomes.size() >= 20 && !options.isEmpty()) {
      assertThat(rescaled).as("draws that were rescaled").isGreaterThan(outcomes.size() / 4);
    }
  }
}
