package org.opsched.solver.stages;

import java.util.List;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.plain.PlainModel;
import org.opsched.solver.search.Proof;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Identical processors without edges or rules. Any assignment is then in order, so the beam fills
 * one processor after another, each with the largest vertex that is left.
 */
public final class PackingModel extends PlainModel {
  /** With more vertices, a processor has too many ways to be filled. */
  private static final int MAX_VERTICES = 256;

  @Override
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    Instance instance = incumbent.instance;
    if (instance.size() > MAX_VERTICES || incumbent.isSettled()) {
      return List.of();
    }
    Rules inStages = Rules.stagesWithoutArcs(instance.size(), instance.processors());
    Line line = Line.of(ClusterInstance.of(instance.withRules(inStages)), false, false);
    if (line == null) {
      return List.of();
    }
    StageBeam beam = new StageBeam(line, rng.split(), meter);
    beam.advance(incumbent, meter.slice(Math.min(standard, meter.expectedWork()) / 3));
    return List.of(new Proof(() -> beam.isOpen(incumbent) ? 2 : 0, 0, 1, beam::advance));
  }
}
