package org.opsched.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.schema.SchemaPlus;
import org.opsched.engine.calcite.Paralleliser;
import org.opsched.engine.calcite.TpchCatalog;

/**
 * The time to parallelise a TPC-DS query, over Calcite's from its text to a join order: {@code
 * PlanningBenchmark FILE...}. Calcite's cache of estimates is emptied before each call.
 */
public final class PlanningBenchmark {
  private static final int ROUNDS = 5;
  private static final Duration CAP = Duration.ofMillis(5);

  private record Times(double calcite, double few, double many, double capped) {}

  private PlanningBenchmark() {}

  public static void main(String[] args) throws IOException {
    SchemaPlus schema = TpcTables.tpcds(0.01, "");
    List<Times> times = new ArrayList<>();
    for (int pass = 0; pass < 2; pass++) {
      times.clear();
      for (String file : args) {
        String sql = ParallelPlanBenchmark.read(file);
        if (joinOrder(sql, schema).isPresent()) {
          Timed<RelNode> planned =
              Timed.medianOf(pass == 0 ? 1 : 3, () -> joinOrder(sql, schema).orElseThrow());
          times.add(
              new Times(
                  planned.millis(),
                  millis(Paralleliser.on(16), planned.result()),
                  millis(Paralleliser.on(4096), planned.result()),
                  millis(Paralleliser.on(4096).withTimeCap(CAP), planned.result())));
        }
      }
    }
    new Table(
            "Queries",
            "Calcite, ms",
            "16 workers / Calcite",
            "4,096 / Calcite",
            "4,096 under a cap of 5 ms, ms")
        .row(
            times.size(),
            Table.meanAndMost(times, Times::calcite),
            Table.meanAndMost(times, each -> each.few / each.calcite),
            Table.meanAndMost(times, each -> each.many / each.calcite),
            Table.meanAndMost(times, Times::capped));
  }

  private static Optional<RelNode> joinOrder(String sql, SchemaPlus schema) {
    try {
      return Optional.of(TpchCatalog.joinOrders(sql, schema).get(1));
    } catch (Exception e) {
      return Optional.empty();
    }
  }

  private static double millis(Paralleliser options, RelNode plan) {
    return Timed.medianOf(
            ROUNDS,
            () -> {
              plan.getCluster().invalidateMetadataQuery();
              return options.plan(plan).toRel();
            })
        .millis();
  }
}
