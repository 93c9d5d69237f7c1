package org.opsched.solver.portfolio;

import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.ortools.OrTools;
import org.opsched.run.Budget;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.cpsat.CpSatModel;
import org.opsched.solver.phases.PhasedInstance;
import org.opsched.work.Meter;

/** The integer model of the contracted graph, solved by CP-SAT from the first schedule. */
public final class CpSatScheduler implements Scheduler {
  /** Thirty seconds of CP-SAT's deterministic time. */
  private static final long DEFAULT_WORK = 12_000_000_000L;

  private static final long MAX_VARIABLES = 2_000_000;

  @Override
  public String name() {
    return "cp-sat";
  }

  @Override
  public <V> Schedule<V> schedule(PlacementProblem<V> problem, Budget budget) {
    if (PhasedInstance.isAsked(problem)) {
      throw new InvalidInputException(
          "cp-sat cannot honour the phases of one run; use auto, fast or exact");
    }
    OrTools.require(name());
    Call<V> call = Call.start(problem, Meter.start(budget, DEFAULT_WORK));
    Run run = call.run;
    run.deepen();
    if (run.incumbent().isSettled() || run.meter.exhausted()) {
      return call.finish(name(), run.meter.stopReason(), Thoroughness.THOROUGH);
    }
    Instance instance = run.incumbent().instance;
    long variables = CpSatModel.variables(instance);
    if (variables > MAX_VARIABLES) {
      throw new InvalidInputException(
          "cp-sat would need "
              + variables
              + " variables, past its limit of "
              + MAX_VARIABLES
              + "; use auto or exact");
    }
    return call.finish(name(), CpSatModel.solve(run.incumbent(), run.meter), Thoroughness.THOROUGH);
  }
}
