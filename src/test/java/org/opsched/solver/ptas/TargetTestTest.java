package org.opsched.solver.ptas;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.PlacementProblem;
import org.opsched.solver.BruteForce;
import org.opsched.solver.RandomProblems;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.pieces.BagRecurrence;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.solver.pieces.Programme;
import org.opsched.solver.pieces.TreeRecurrence;
import org.opsched.solver.translate.Translation;
import org.opsched.solver.treewidth.core.ExactElimination;
import org.opsched.solver.treewidth.core.Neighbours;
import org.opsched.work.Meter;

/** Test(T) by itself, on graphs that are not contracted, with no bound to spare it any work. */
class TargetTestTest {
  private static void check(PlacementProblem<Integer> problem, long seed) {
    PlainInstance instance = new Translation<>(problem).instance().relaxation();
    CompactGraph graph = instance.graph();
    long optimum = BruteForce.optimum(problem);
    if (instance.processors() == 1 || optimum < 2) {
      return;
    }
    SplittableRandom random = new SplittableRandom(~seed);
    Meter meter = Meter.unlimited();
    Forest forest = Forest.heaviest(graph);
    Programme programme =
        Objects.requireNonNull(
            forest.isWholeGraph
                ? TreeRecurrence.of(forest, Long.MAX_VALUE)
                : BagRecurrence.of(
                    instance,
                    graph.arcCost,
                    ExactElimination.decompose(Neighbours.of(graph, graph.arcCost)),
                    Long.MAX_VALUE,
                    meter));
    double epsilon = Math.pow(100, -random.nextDouble());
    SchemeOptions options = SchemeOptions.ofEpsilon(epsilon).withShortcuts(random.nextInt(8) > 0);
    for (long target : new long[] {optimum, optimum - 1, random.nextLong(optimum / 2, optimum)}) {
      Incumbent incumbent =
          new Incumbent(instance, instance.evaluate(new int[graph.size]), 0, meter);
      Workspace workspace =
          new Workspace(
              options,
              Contraction.identity(instance),
              programme,
              incumbent,
              Long.MAX_VALUE,
              new Counters(),
              Workspace.Watcher.NONE,
              meter);
      LeastCuts cuts = new LeastCuts(programme, random.nextInt(1, 20), Long.MAX_VALUE, meter);
      Verdict verdict = new TargetTest(workspace, cuts).test(target);
      if (target == optimum || verdict != Verdict.NO) {
        assertThat(verdict).isEqualTo(Verdict.YES);
        assertThat(incumbent.value()).isLessThanOrEqualTo(ErrorBudget.promise(target, epsilon));
      }
    }
  }

  @Property(tries = 500, seed = "1")
  void onForestsNoIsTrueAndYesKeepsThePromise(@ForAll long seed) {
    check(RandomProblems.forest(seed, 10), seed);
  }

  @Property(tries = 500, seed = "2")
  void onGraphsNoIsTrueAndYesKeepsThePromise(@ForAll long seed) {
    check(RandomProblems.graph(seed, 7), seed);
  }
}
