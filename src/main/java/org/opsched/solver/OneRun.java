package org.opsched.solver;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Map;
import org.opsched.graph.Pipelines;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.primitive.Sorting;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Aim;
import org.opsched.solver.phases.BestRun;
import org.opsched.solver.phases.GreedyPhases;
import org.opsched.solver.phases.PhaseAnnealer;
import org.opsched.solver.phases.PhaseBound;
import org.opsched.solver.phases.PhaseEnumeration;
import org.opsched.solver.phases.PhaseStreams;
import org.opsched.solver.phases.RunModel;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Chooses phases and processors. The rules do not depend on phases, so a schedule of the steady
 * stream gives a valid start, and its bound holds too. Each pipeline is then scheduled alone, for a
 * second bound and for estimates by which to choose phases; each phase is scheduled as a stream;
 * and annealing and enumeration improve the whole.
 */
final class OneRun<V> {
  /** How many of the heaviest pipelines the bound weighs exactly, when quick and otherwise. */
  private static final int FEW_PIPELINES = 6;

  private static final int MORE_PIPELINES = 12;
  private static final int PHASE_ATTEMPTS = 24;

  /** A part's default work is this share of what it would get as a problem of its own. */
  private static final int PARTS_OF_WORK = 8;

  private static final long QUICK_PASSES = 100;
  private static final double QUICK_HEAT = 0.01;
  private static final double MOST_HEAT = 0.3;
  private static final double LEAST_HEAT = 0.003;

  private final PlacementProblem<V> problem;
  private final Thoroughness thoroughness;
  private final Meter meter;
  private final Rng rng;
  private final RunModel<V> model;

  OneRun(PlacementProblem<V> problem, Thoroughness thoroughness, Meter meter) {
    this.problem = problem;
    this.thoroughness = thoroughness;
    this.meter = meter;
    rng = new Rng(meter.budget().seed());
    model = new RunModel<>(problem);
  }

  /** Returns whether there are phases to choose. Without a blocking edge, one phase is best. */
  static boolean applies(PlacementProblem<?> problem) {
    return problem.isOneRun() && problem.graph().flowTable().hasBlocking();
  }

  Schedule<V> solve(String name, Aim aim) {
    PhaseStreams<V> streams = new PhaseStreams<>(model, this::solvePart);
    Schedule<V> stream = solveStream();
    BestRun<V> best =
        new BestRun<>(stream.appliedTo(problem).withLowerBound(stream.lowerBound()), aim, meter);
    Map<V, Integer> previous = problem.constraints().previous();
    if (previous.size() == problem.graph().operatorCount()
        && problem.violations(previous).isEmpty()) {
      best.offer(Schedule.of(problem, previous));
    }
    PhaseBound bound = open(best, streams);
    best.offer(refine(best.schedule()));
    if (thoroughness != Thoroughness.QUICK) {
      improve(best, new PhaseEnumeration<>(model, streams, bound, best));
    }
    StopReason reason = best.isSettled() ? aim.reason() : meter.stopReason();
    Schedule<V> found = best.schedule();
    long tolerable = aim.tolerable(found.responseTime(), problem.constraints().slack());
    return PhaseAnnealer.bringHome(
            model, found, tolerable, meter.fork(QUICK_PASSES * model.passWork()))
        .withLowerBound(found.lowerBound())
        .withOrigin(name, reason);
  }

  /** Anneals briefly and coolly from a schedule. */
  Schedule<V> refine(Schedule<V> start) {
    return start.status() == Status.OPTIMAL
        ? start
        : PhaseAnnealer.improve(
            model,
            start,
            QUICK_HEAT,
            Math.min(
                QUICK_PASSES * model.passWork(),
                FirstSchedule.work(problem.graph().operatorCount(), problem.processors()) * 2),
            rng,
            meter);
  }

  private Schedule<V> solveStream() {
    try {
      return solvePart(problem.asStream());
    } catch (NoSolutionException e) {
      if (e.status() == Status.INFEASIBLE || thoroughness == Thoroughness.QUICK) {
        throw e;
      }
      return Portfolio.EXACT
          .askingOnly(Long.MAX_VALUE - 1)
          .schedule(problem.asStream(), meter.forPart(Long.MAX_VALUE));
    }
  }

  private <W> Schedule<W> solvePart(PlacementProblem<W> part) {
    boolean quick = thoroughness == Thoroughness.QUICK;
    long work = Portfolio.defaultWork(part.graph()) / PARTS_OF_WORK;
    Run<W> run = Run.start(part, meter.forPart(Long.MAX_VALUE));
    if (!quick) {
      run.deepen();
      Portfolio.improve(run, run.meter.slice(work), work, false);
    }
    return run.finish("part", run.meter.stopReason(), Thoroughness.QUICK);
  }

  /** Bounds the run by its pipelines, and offers a schedule built phase by phase. */
  private PhaseBound open(BestRun<V> best, PhaseStreams<V> streams) {
    Pipelines pipelines = problem.pipelines().orElseThrow();
    BigDecimal speed = problem.cluster().totalSpeed();
    long[] leastTime = new long[pipelines.count()];
    long[] time = new long[leastTime.length];
    long[] work = new long[leastTime.length];
    for (int operator = 0; operator < problem.graph().operatorCount(); operator++) {
      work[pipelines.pipelineAt(operator)] += problem.graph().costAt(operator);
    }
    for (int pipeline : Sorting.descending(work)) {
      if (!meter.exhausted()) {
        Schedule<V> alone = streams.alone(pipeline);
        leastTime[pipeline] = alone.lowerBound();
        time[pipeline] = alone.responseTime();
      }
    }
    PhaseBound bound =
        new PhaseBound(
            pipelines,
            leastTime,
            work,
            speed,
            thoroughness == Thoroughness.QUICK ? FEW_PIPELINES : MORE_PIPELINES);
    best.raise(bound.value());
    if (!best.isSettled()) {
      double[] sharedTime =
          Arrays.stream(work).mapToDouble(each -> (double) each / speed.doubleValue()).toArray();
      int[] phaseOf =
          new GreedyPhases(pipelines, time, sharedTime)
              .choose(PHASE_ATTEMPTS, rng, meter.slice(QUICK_PASSES * model.passWork()));
      // Under rules each phase states the whole graph, which must not make the sweep quadratic.
      best.offer(
          streams.sweep(
              best.schedule(), phaseOf, meter.slice(Portfolio.defaultWork(problem.graph()))));
    }
    return bound;
  }

  private void improve(BestRun<V> best, PhaseEnumeration<V> enumeration) {
    long standard = Portfolio.defaultWork(problem.graph());
    int provingShare = thoroughness == Thoroughness.EXHAUSTIVE ? 4 : 1;
    for (long work = standard / 32; !best.isSettled() && !meter.exhausted(); work += work / 2) {
      enumeration.advance(meter.slice(provingShare * work));
      for (int turn = 0; turn < 2 && !best.isSettled(); turn++) {
        double heat = LEAST_HEAT * StrictMath.pow(MOST_HEAT / LEAST_HEAT, rng.nextDouble());
        best.offer(
            PhaseAnnealer.improve(
                model, best.schedule(), heat, Math.min(work, meter.expectedWork()), rng, meter));
      }
    }
  }
}
