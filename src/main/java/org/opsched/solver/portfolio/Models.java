package org.opsched.solver.portfolio;

import org.opsched.graph.PlacementProblem;
import org.opsched.solver.cluster.ClusterModel;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.phases.PhaseModel;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.solver.plain.PlainModel;
import org.opsched.solver.search.Model;
import org.opsched.solver.stages.PackingModel;
import org.opsched.solver.stages.StageModel;

/** The one place that asks which model an instance is of. */
public final class Models {
  private static final int EFFORT_IN_RACKS = 3;

  private Models() {}

  /** Returns a multiple of the default work. Who sits next to whom is a search of its own. */
  static int effort(PlacementProblem<?> problem) {
    return problem.cluster().distances().stream().distinct().count() > 1 ? EFFORT_IN_RACKS : 1;
  }

  public static Model of(Instance instance) {
    if (instance instanceof PlainInstance) {
      return instance.graph().arcCount() == 0 && instance.rules() == null
          ? new PackingModel()
          : new PlainModel();
    }
    ClusterModel stream = instance.order() == null ? new ClusterModel() : new StageModel();
    return instance instanceof PhasedInstance ? new PhaseModel(stream, Run::solvePart) : stream;
  }
}
