package org.opsched.ortools;

import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.CpSolver;
import com.google.ortools.sat.CpSolverStatus;
import com.google.ortools.sat.SatParameters;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.opsched.work.Meter;

/**
 * One CP-SAT search under a {@link Meter}. Callers check each solution with their own evaluator,
 * and believe a proof only if the model's coefficients total at most {@link #TRUSTED_TOTAL}.
 *
 * @param solver holds the solution and the bound
 * @param status how the search ended
 */
public record CpSatRun(CpSolver solver, CpSolverStatus status) {
  /** Up to here a bound is exact as a double, with room for the LP's rounding. */
  public static final long TRUSTED_TOTAL = 1L << 40;

  /** How many of our steps one second of CP-SAT's deterministic time counts for. */
  private static final double STEPS_PER_DETERMINISTIC_SECOND = 4e8;

  private static final long INTERRUPT_POLL_MILLIS = 10;

  /** Solves with what is left of the meter, and charges it. */
  public static CpSatRun solve(CpModel model, Meter meter) {
    return solve(model, meter, parameters -> {});
  }

  /** Solves after {@code tuning} has adjusted the parameters. */
  public static CpSatRun solve(CpModel model, Meter meter, Consumer<SatParameters.Builder> tuning) {
    CpSolver solver = new CpSolver();
    SatParameters.Builder parameters = solver.getParameters();
    // Workers race, so only a run that is already on the clock may have several.
    parameters.setNumWorkers(meter.remainingTime().isPresent() ? meter.budget().threads() : 1);
    parameters.setRandomSeed(Long.hashCode(meter.budget().seed()) & Integer.MAX_VALUE);
    parameters.setCatchSigintSignal(false);
    // CP-SAT 9.15 can prove false optima in this presolve step once coefficients total over 2^31.
    parameters.setPresolveInclusionWorkLimit(0);
    parameters.setAbsoluteGapLimit(0);
    parameters.setMaxDeterministicTime(meter.remaining() / STEPS_PER_DETERMINISTIC_SECOND);
    meter.timeUntilStop().ifPresent(time -> parameters.setMaxTimeInSeconds(time.toNanos() / 1e9));
    tuning.accept(parameters);
    CpSolverStatus status = solveUntilInterrupt(solver, model);
    if (status == CpSolverStatus.MODEL_INVALID) {
      throw new IllegalStateException("CP-SAT rejected the model: " + model.validate());
    }
    meter.spend(
        1 + (long) (solver.response().getDeterministicTime() * STEPS_PER_DETERMINISTIC_SECOND));
    return new CpSatRun(solver, status);
  }

  /** Native code cannot see an interrupt, so a watcher that lives for this call relays it. */
  private static CpSolverStatus solveUntilInterrupt(CpSolver solver, CpModel model) {
    Thread caller = Thread.currentThread();
    CountDownLatch solved = new CountDownLatch(1);
    Thread watcher =
        new Thread(
            () -> {
              try {
                while (!solved.await(INTERRUPT_POLL_MILLIS, TimeUnit.MILLISECONDS)) {
                  if (caller.isInterrupted()) {
                    solver.stopSearch();
                  }
                }
              } catch (InterruptedException e) {
                solver.stopSearch();
              }
            },
            "opsched-cp-sat-watcher");
    watcher.setDaemon(true);
    watcher.start();
    try {
      return solver.solve(model);
    } finally {
      solved.countDown();
    }
  }

  /** Returns whether the solver holds a solution. */
  public boolean hasSolution() {
    return status == CpSolverStatus.OPTIMAL || status == CpSolverStatus.FEASIBLE;
  }
}
