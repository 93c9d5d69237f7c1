package org.opsched.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.opsched.draw.LineChart;
import org.opsched.draw.LineChart.Axis;
import org.opsched.draw.LineChart.Point;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.run.Budget;
import org.opsched.run.Status;
import org.opsched.solver.ptas.SchemeOptions;
import org.opsched.solver.ptas.TargetTrial;

/**
 * Draws the tree scheme's largest table against the size of the costs: {@code TrimmingPlot
 * OUT.svg}.
 */
public final class TrimmingPlot {
  private static final int LEAVES = 22;
  private static final double EPSILON = 1;

  private TrimmingPlot() {}

  public static void main(String[] args) throws IOException {
    Map<String, List<Point>> lines = new LinkedHashMap<>();
    Table table = new Table("Largest cost", "Neither", "Trimming", "Pruning", "Both");
    for (long dearest : new long[] {10, 30, 100, 300, 1000, 3000, 10_000}) {
      List<Object> cells = new ArrayList<>(List.of(dearest));
      for (String name : List.of("Neither", "Trimming", "Pruning", "Both")) {
        SchemeOptions options =
            SchemeOptions.ofEpsilon(EPSILON)
                .withTrimming(name.matches("Trimming|Both"))
                .withPruning(name.matches("Pruning|Both"));
        OperatorGraph<Integer> star = star(dearest);
        TargetTrial<Integer> trial =
            TargetTrial.ofTree(
                PlacementProblem.of(star, 2),
                star.totalCost() * 2 / 3,
                options,
                Budget.standard(),
                each -> {});
        if (trial.status() == Status.UNKNOWN) {
          throw new IllegalStateException("the tables were cut short: " + trial.stopReason());
        }
        long rows = trial.statistics().get("largestTable");
        cells.add(rows);
        lines
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(new Point((double) dearest, (double) rows));
      }
      table.row(cells.toArray());
    }
    Files.writeString(
        Path.of(args[0]),
        new LineChart(
                "The tree scheme on a star of " + LEAVES + " leaves",
                new Axis("Largest cost", true),
                new Axis("Rows in the largest table", true),
                lines)
            .toSvg());
  }

  /** Each set of leaves that stays with the centre gives it another load. */
  private static OperatorGraph<Integer> star(long dearest) {
    SplittableRandom random = new SplittableRandom(1);
    OperatorGraph.Builder<Integer> star = OperatorGraph.<Integer>builder().operator(0, dearest);
    for (int leaf = 1; leaf <= LEAVES; leaf++) {
      long cost = 1 + (long) (random.nextDouble() * (double) (dearest - 1));
      star.operator(leaf, cost).edge(leaf, 0, 1 + cost / 4);
    }
    return star.build();
  }
}
