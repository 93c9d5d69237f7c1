package org.opsched.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.run.Budget;
import org.opsched.solver.Schedulers;

/**
 * Graphs of every family on the clusters of {@link ClusterBenchmark}, at the default budget and in
 * a long run: {@code LongRunBenchmark SEED STEPS}.
 */
public final class LongRunBenchmark {
  private LongRunBenchmark() {}

  public static void main(String[] args) {
    List<Workload> graphs = Workload.generate(Long.parseLong(args[0]));
    Budget longer = Budget.ofWork((long) Double.parseDouble(args[1])).withThreads(2);
    Table table = new Table("Cluster", "auto / long run", "Above 1.05", "Bound / value");
    for (String cluster : List.of("mixed", "racks", "shared", "all")) {
      List<Double> ratios = new ArrayList<>();
      List<Double> bounds = new ArrayList<>();
      for (Workload graph : graphs) {
        PlacementProblem<?> problem = ClusterBenchmark.onCluster(cluster, graph.problem());
        Schedule<?> auto = Schedulers.auto().schedule(problem);
        double value = (double) auto.responseTime();
        double ratio = value / (double) Schedulers.auto().schedule(problem, longer).responseTime();
        System.err.printf(Locale.ROOT, "%s %s: %.3f%n", graph.name(), cluster, ratio);
        ratios.add(ratio);
        bounds.add((double) auto.lowerBound() / value);
      }
      table.row(
          cluster,
          Table.meanAndMost(ratios, ratio -> ratio),
          ratios.stream().filter(ratio -> ratio > 1.05).count() + " of " + ratios.size(),
          Table.meanAndLeast(bounds, bound -> bound));
    }
  }
}
