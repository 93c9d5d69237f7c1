package org.opsched.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.opsched.benchmarks.flink.Job;
import org.opsched.benchmarks.flink.LargeProfile;
import org.opsched.benchmarks.flink.LocalCluster;
import org.opsched.benchmarks.flink.Trial;
import org.opsched.engine.flink.advice.Advice;
import org.opsched.engine.flink.advice.Advisor;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Profile;

/**
 * Measures the advice for Flink jobs beside what their owner could do, on real processes: {@code
 * benchmarks/run FlinkBenchmark [uneven hotkey skewed sql balanced large]}. Needs Linux and two
 * cores.
 *
 * <p>Two clusters take turns on the same cores. Each ratio is measured with the advice on either,
 * as two JVMs do not compile a job alike.
 */
public final class FlinkBenchmark {
  private static final int PROFILES = 2;

  private FlinkBenchmark() {}

  public static void main(String[] args) throws Exception {
    long start = System.nanoTime();
    List<Job> jobs =
        args.length == 0
            ? List.of(Job.values())
            : Stream.of(args).filter(name -> !name.equals("large")).map(Job::named).toList();
    if (args.length == 0 || List.of(args).contains("large")) {
      adviseLarge();
    }
    if (!jobs.isEmpty()) {
      try (LocalCluster first = new LocalCluster();
          LocalCluster second = new LocalCluster()) {
        for (Job job : jobs) {
          measure(job, List.of(first, second));
        }
      }
    }
    print("%ntook %.0f s", (System.nanoTime() - start) / 1e9);
  }

  private static void measure(Job job, List<LocalCluster> clusters) throws Exception {
    Trial trial = new Trial(job);
    for (LocalCluster cluster : clusters) {
      trial.warmUp(cluster);
    }
    for (int profile = 0; profile < PROFILES; profile++) {
      trial.advise(clusters.get(profile % 2));
      trial.checkPrediction(profile, clusters.get(profile % 2));
    }
    trial.checkOutput(clusters.get(0));
    for (int side = 0; side < 2; side++) {
      LocalCluster ours = clusters.get(side);
      LocalCluster theirs = clusters.get(1 - side);
      trial.weigh(side, ours, theirs);
      if (job == Job.UNEVEN) {
        trial.weighSlowed(side, ours, theirs); // blind advice can be lucky with one of the two
      }
    }
    if (job == Job.UNEVEN) {
      trial.checkProfiling(0, clusters.get(0), clusters.get(1));
      trial.checkProfiling(1, clusters.get(1), clusters.get(0));
    }
    trial.report();
  }

  private static void adviseLarge() {
    Profile profile = LargeProfile.generate(1);
    long start = System.nanoTime();
    Advice advice =
        new Advisor(
                profile,
                new Advisor.Options(
                    new Consent(List.of(Consent.WHOLE_JOB), List.of(), Map.of()), true))
            .fastest();
    print(
        "large: advice in %.1f s, in a heap of %d MB; predicted %.2f times the present, %.2f times uniform",
        (System.nanoTime() - start) / 1e9,
        Runtime.getRuntime().maxMemory() >> 20,
        advice.chosen().throughput() / advice.present().throughput(),
        advice.chosen().throughput() / advice.uniform().orElseThrow().forecast().throughput());
  }

  @SuppressWarnings("AnnotateFormatMethod") // its annotation is not on the class path
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
