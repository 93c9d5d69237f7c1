package org.opsched.solver.portfolio;

import java.util.stream.IntStream;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Aim;
import org.opsched.work.Meter;

/**
 * The schedulers behind the front door. {@code auto} and {@code exact} differ in how they divide
 * the budget of a {@link Run} between schedules and bounds, and {@code fast} stops before its first
 * round.
 */
public final class Portfolio implements Scheduler {
  public static final Portfolio FAST = new Portfolio("fast", Thoroughness.QUICK, Aim.NO_QUESTION);
  public static final Portfolio AUTO =
      new Portfolio("auto", Thoroughness.THOROUGH, Aim.NO_QUESTION);
  public static final Portfolio EXACT =
      new Portfolio("exact", Thoroughness.EXHAUSTIVE, Aim.NO_QUESTION);

  /** The default work of {@code exact}: in the order of a minute. */
  private static final long EXACT_WORK = 12_000_000_000L;

  private final String name;
  private final Thoroughness thoroughness;

  /** See {@link Aim#question}. */
  private final long question;

  private Portfolio(String name, Thoroughness thoroughness, long question) {
    this.name = name;
    this.thoroughness = thoroughness;
    this.question = question;
  }

  @Override
  public String name() {
    return name;
  }

  /** Returns this portfolio, stopping as soon as it has reached or refuted a response time. */
  public Portfolio askingOnly(long responseTime) {
    return new Portfolio(name, thoroughness, responseTime);
  }

  @Override
  public <V> Schedule<V> schedule(PlacementProblem<V> problem, Budget budget) {
    long standard = Run.defaultWork(size(problem.graph())) * Models.effort(problem);
    long work =
        switch (thoroughness) {
          case QUICK -> Long.MAX_VALUE;
          case THOROUGH -> standard;
          case EXHAUSTIVE -> standard + EXACT_WORK;
        };
    Call<V> call = Call.start(problem, Meter.start(budget, work));
    Run run = call.run;
    run.incumbent().askOnly(question);
    if (thoroughness == Thoroughness.QUICK) {
      return call.finish(name, run.meter.stopReason(), thoroughness);
    }
    call.matchFast();
    run.deepen();
    run.improve(standard, thoroughness == Thoroughness.EXHAUSTIVE);
    // Patience is part of the default limit on work, and a yes or no needs no tidy witness.
    StopReason reason = run.meter.stopReason();
    return call.finish(
        name,
        reason == StopReason.COMPLETED ? StopReason.WORK_LIMIT : reason,
        run.incumbent().aim().isQuestion() ? Thoroughness.QUICK : thoroughness);
  }

  /** Counts a graph's operators, or what it has much more of: edges, or costs by kind. */
  private static long size(OperatorGraph<?> graph) {
    long costs =
        IntStream.range(0, graph.hasCostsByKind() ? graph.operatorCount() : 0)
            .mapToLong(v -> graph.costsByKindAt(v).size())
            .sum();
    return Math.max(graph.operatorCount(), Math.max(graph.edgeCount() / 2, costs / 3));
  }

  /** Runs one multilevel cycle from a schedule; the result is never worse. */
  public static <V> Schedule<V> refine(Schedule<V> start, Budget budget) {
    Meter meter = Meter.start(budget, Long.MAX_VALUE);
    try {
      Schedule<V> found =
          Call.from(start, meter).finish("refine", StopReason.COMPLETED, Thoroughness.QUICK);
      return (found.responseTime() < start.responseTime() ? found : start)
          .withLowerBound(start.lowerBound(), start.proof())
          .withLowerBound(found.lowerBound(), found.proof())
          .withOrigin("refine", meter.stopReason());
    } catch (NoSolutionException e) {
      // Contraction can lose the start, and the short search need not find another.
      return start;
    }
  }
}
