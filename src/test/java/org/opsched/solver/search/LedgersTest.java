package org.opsched.solver.search;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.graph.PlacementProblem;
import org.opsched.run.NoSolutionException;
import org.opsched.solver.RandomClusters;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Scout;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Rng;

/** What the ledgers of clusters, stages and phases follow, against evaluation from scratch. */
class LedgersTest {
  @Property(seed = "1", tries = 400)
  void movesTrialsAndShiftsKeepTheLoadsRight(@ForAll long seed) {
    PlacementProblem<Integer> problem = RandomClusters.withAnything(seed, 10);
    Instance instance;
    try {
      instance =
          new Translation<>(problem, stream -> PhasedInstance.ifAsked(problem, stream)).instance();
    } catch (NoSolutionException e) {
      return;
    }
    Assignment placement = new Assignment(instance, GreedyPacking.pack(instance, null));
    double scale = 1 + (double) placement.responseTime();
    Energy energy = new SoftMaximum(0, scale, scale);
    energy.startEpoch(0, 2, placement.load, placement.responseTime());
    PieceMove move = new PieceMove(placement, energy);
    Scout.Shifts shifts =
        placement.loads == null ? null : placement.loads.scout(new Extremes(placement)).shifts();
    Rng rng = new Rng(seed);
    for (int step = 0; step < 40; step++) {
      int v = rng.nextInt(instance.size());
      int to = rng.nextInt(instance.processors());
      if (instance.pin(v) == Rules.FREE
          && placement.processorOf[v] != to
          && instance.allows(v, to)) {
        move.grow(v, to, 3);
        placement.move(v, to);
      }
      if (shifts != null
          && shifts.shift(energy, rng) < Double.POSITIVE_INFINITY
          && rng.nextInt(2) == 0) {
        shifts.undo();
      }
      if (placement.ledger != null && placement.ledger.stages != null) {
        placement.ledger.stages.reorder();
      }
      Solution plain = instance.inPhases(placement.phases()).evaluate(placement.processorOf);
      assertThat(Math.abs(placement.responseTime() - plain.responseTime))
          .isLessThanOrEqualTo((long) (1e-9 * scale));
      assertThat(placement.isFeasible()).isEqualTo(plain.feasible);
    }
  }
}
