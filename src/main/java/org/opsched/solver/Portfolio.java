package org.opsched.solver;

import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.StopReason;
import org.opsched.solver.compact.Aim;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.search.Opening;
import org.opsched.solver.search.Search;
import org.opsched.solver.stages.StageSearch;
import org.opsched.work.Meter;
import org.opsched.work.Round;

/**
 * Alternates between looking for better schedules and for better bounds, in rounds of growing work,
 * until the two meet or the budget ends. {@code auto} and {@code exact} differ in how they divide
 * it, and {@code fast} stops before the first round.
 */
final class Portfolio implements Scheduler {
  static final Portfolio FAST = new Portfolio("fast", Thoroughness.QUICK, Aim.NO_QUESTION);
  static final Portfolio AUTO = new Portfolio("auto", Thoroughness.THOROUGH, Aim.NO_QUESTION);
  static final Portfolio EXACT = new Portfolio("exact", Thoroughness.EXHAUSTIVE, Aim.NO_QUESTION);

  /** The default work of {@code exact}: in the order of a minute. */
  private static final long EXACT_WORK = 12_000_000_000L;

  /** The default work of {@code auto} grows quickly up to this many operators, then slowly. */
  private static final int FULL_EFFORT_OPERATORS = 2_000;

  private static final long BASE_WORK = 1_000_000;
  private static final long WORK_PER_OPERATOR = 30_000;
  private static final long WORK_PER_FURTHER_OPERATOR = 4_000;

  private static final int ROUNDS = 8;
  private static final int ROUNDS_IF_GENEROUS = 60;
  private static final int CHILDREN = 2;
  private static final int WIDE_ROUND = 4;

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
  Portfolio askingOnly(long responseTime) {
    return new Portfolio(name, thoroughness, responseTime);
  }

  static long defaultWork(OperatorGraph<?> graph) {
    long size = Math.max(graph.operatorCount(), graph.edgeCount() / 2);
    return BASE_WORK
        + WORK_PER_OPERATOR * Math.min(size, FULL_EFFORT_OPERATORS)
        + WORK_PER_FURTHER_OPERATOR * size;
  }

  @Override
  public <V> Schedule<V> schedule(PlacementProblem<V> problem, Budget budget) {
    long work =
        switch (thoroughness) {
          case QUICK -> Long.MAX_VALUE;
          case THOROUGH -> defaultWork(problem.graph());
          case EXHAUSTIVE -> defaultWork(problem.graph()) + EXACT_WORK;
        };
    return schedule(problem, Meter.start(budget, work));
  }

  <V> Schedule<V> schedule(PlacementProblem<V> problem, Meter meter) {
    if (OneRun.applies(problem)) {
      return new OneRun<>(problem, thoroughness, meter)
          .solve(name, new Aim(question, meter.budget().targetGap()));
    }
    Run<V> run = Run.start(problem, meter);
    run.incumbent().askOnly(question);
    if (thoroughness == Thoroughness.QUICK) {
      return run.finish(name, run.meter.stopReason(), thoroughness);
    }
    run.deepen();
    improve(run, run.meter, defaultWork(problem.graph()), thoroughness == Thoroughness.EXHAUSTIVE);
    // Patience is part of the default limit on work, and a yes or no needs no tidy witness.
    StopReason reason = run.meter.stopReason();
    return run.finish(
        name,
        reason == StopReason.COMPLETED ? StopReason.WORK_LIMIT : reason,
        run.incumbent().aim().isQuestion() ? Thoroughness.QUICK : thoroughness);
  }

  /** Spends what is left of a meter; {@code standard} is the default work. */
  static void improve(Run<?> run, Meter meter, long standard, boolean provingFirst) {
    Incumbent incumbent = run.incumbent();

    Instance instance = incumbent.instance;
    if (incumbent.isSettled() || meter.exhausted()) {
      return;
    }
    Forest forest =
        Opening.run(incumbent, run.rng.split(), meter, Math.min(meter.remaining(), standard) / 5);
    if (instance.order() != null) {
      StageSearch.run(
          incumbent,
          given -> Search.complete(instance, given),
          meter.slice(meter.expectedWork() / 3));
    }
    Search search = new Search(incumbent, forest, run.rng);
    long horizon = meter.expectedWork();
    boolean generous = horizon > 2 * standard;
    Prover prover = new Prover(incumbent, forest, generous, run.rng.split());
    // Short rounds come first, so that an easy instance ends early whatever the budget.
    long longest =
        Math.max(
            Math.min(horizon, standard) / ROUNDS,
            Math.min(horizon, 4000 * standard) / ROUNDS_IF_GENEROUS);
    Patience patience =
        new Patience(
            incumbent,
            meter.budget().work().isEmpty()
                && meter.budget().timeLimit().isEmpty()
                && !provingFirst);
    long work =
        Math.min(
            longest,
            Math.max(
                20_000,
                instance.size() <= Prover.SMALL ? 400L * instance.size() : standard / ROUNDS));
    while (!incumbent.isSettled() && !meter.exhausted() && patience.lasts()) {
      double provingShare =
          provingFirst
              ? (meter.spent() < standard ? 1 : 4)
              : generous ? 0.6 : instance.size() <= Prover.SMALL ? 0.5 : 0;
      // Once no quick end is in sight, several rounds' work goes out at once, to keep threads busy.
      int width = generous && work == longest ? WIDE_ROUND : 1;
      Round round = new Round(meter);
      prover.enter((long) (provingShare * (double) work * width), round);
      if (width == 1) {
        round.run();
        round = new Round(meter);
      }
      if (!incumbent.isSettled() && !meter.exhausted()) {
        // An anneal that is cut short is lost, so the last one is fitted to what remains.
        long fitting = Math.min(round.unreserved(), meter.expectedWork()) / 4 * 3;
        search.breed(
            CHILDREN * width, Math.min(work * width, Math.max(work / 16, fitting)), round, meter);
      }
      round.run();
      work = Math.min(longest, work + work / 2);
    }
  }
}
