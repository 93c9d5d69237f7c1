package org.opsched.benchmarks;

import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.opsched.benchmarks.flink.Job;
import org.opsched.benchmarks.flink.LocalCluster;
import org.opsched.benchmarks.flink.Run;
import org.opsched.engine.flink.job.Placement;

/**
 * Runs one job of {@link FlinkBenchmark} on a cluster of its own until it is interrupted, to try
 * the Flink commands on: {@code benchmarks/run FlinkSandbox JOB [PLACEMENT]}.
 */
public final class FlinkSandbox {
  private FlinkSandbox() {}

  public static void main(String[] args) throws Exception {
    Job job = Job.named(args.length == 0 ? "" : args[0]);
    Run.Setup setup = Run.Setup.watched(job);
    if (args.length > 1) {
      try (Reader text = Files.newBufferedReader(Path.of(args[1]))) {
        setup = Run.Setup.placed(job, Placement.read(text));
      }
    }
    try (LocalCluster cluster = new LocalCluster();
        Run run = new Run(cluster, job, setup, Run.ENDLESS)) {
      System.out.println("'" + job + "' runs, until Ctrl-C, at " + cluster.url());
      while (true) {
        System.out.printf("%,.0f records/s%n", run.throughput(Duration.ofSeconds(10)));
      }
    }
  }
}
