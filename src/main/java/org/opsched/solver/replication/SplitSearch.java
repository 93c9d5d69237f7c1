package org.opsched.solver.replication;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.ProcessorLoad;
import org.opsched.graph.Schedule;
import org.opsched.primitive.Longs;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.StopReason;
import org.opsched.solver.Schedulers;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** Searches the layouts. Each is placed from the best schedule so far, and briefly refined. */
final class SplitSearch<V> {
  private static final double CEILING_STEP = 0.8;
  private static final int BOTTLENECK_FRAGMENTS_TRIED = 4;
  private static final int MAX_EXPANDED_SIZE = 5_000_000;
  private static final long WORK_PER_ELEMENT = 400;
  private static final long DEFAULT_WORK = 60_000_000;
  private static final long ESTIMATING_WORK = 10_000_000;

  /** A split must gain this share, or it may only be the scorer's luck. */
  private static final double LEAST_GAIN = 0.002;

  /**
   * Fewer replicas may lose this share against the least time seen, for the sake of a plainer plan.
   */
  private static final double MOST_LOSS = 0.0005;

  private final Dataflow<V> dataflow;
  private final ReplicationRule<V> rule;
  private final LayoutEstimate estimate;
  private final Meter meter;
  private final Rng rng;
  private Layout layout;
  private long tolerable;
  private @Nullable Schedule<Replica<V>> best;

  /** {@code unsplit} schedules the layout that splits nothing; null if none was found. */
  SplitSearch(
      Dataflow<V> dataflow,
      ReplicationRule<V> rule,
      @Nullable Schedule<Replica<V>> unsplit,
      Budget budget) {
    this.dataflow = dataflow;
    this.rule = rule;
    estimate = new LayoutEstimate(dataflow);
    layout = dataflow.unsplit();
    best = unsplit;
    tolerable = unsplit == null ? Long.MAX_VALUE : unsplit.responseTime();
    rng = new Rng(budget.seed());
    meter =
        Meter.start(
            budget,
            DEFAULT_WORK + 30 * WORK_PER_ELEMENT * (long) Expansion.size(dataflow, rule, layout));
  }

  /**
   * Tries the layout that the estimate prefers, whatever work is left; narrower if time is short.
   */
  void open() {
    if (meter.isCancelled()) {
      return;
    }
    Layout candidate = estimate.descend(meter.fork(ESTIMATING_WORK));
    while (!isAffordable(candidate) && candidate.replicas() > dataflow.limit.length) {
      Layout wider = candidate;
      candidate = wider.withDegrees(fragment -> wider.degree[fragment] / 2);
    }
    adoptIfBetter(candidate);
  }

  /** Takes a layout, whether or not it is better. */
  void adopt(Layout given) {
    best = place(given);
    layout = given;
  }

  /** Once begun, expanding and placing a layout cannot be stopped. */
  boolean isAffordable(Layout candidate) {
    double size = Expansion.size(dataflow, rule, candidate);
    return size <= MAX_EXPANDED_SIZE && meter.hasTimeFor(WORK_PER_ELEMENT * (long) size);
  }

  /** Tries other layouts for as long as one is better and the budget lasts. */
  void improve() {
    lowerTheCeiling();
    if (best == null) {
      // Smaller parts may be what it takes to pack the memory.
      Layout unsplit = layout;
      attempt(unsplit.withDegrees(fragment -> unsplit.limit[fragment]));
    }
    boolean improved = true;
    while (improved) {
      improved = splitTheBottleneck() || exchangeOtherwise() || undoNeedlessSplits();
    }
  }

  /** Returns the best schedule found, or null if none met the constraints. */
  @Nullable Schedule<Replica<V>> best() {
    return best;
  }

  Layout layout() {
    return layout;
  }

  StopReason stopReason() {
    return meter.stopReason();
  }

  private void lowerTheCeiling() {
    PlacementProblem<V> problem = dataflow.problem;
    Layout start = layout;
    long capacity =
        Math.max(
            1,
            problem.cluster().groups().stream()
                .mapToLong(
                    group ->
                        group
                            .processor()
                            .memory()
                            .orElse(
                                problem.constraints().memoryPerProcessor().orElse(Long.MAX_VALUE)))
                .max()
                .orElseThrow());
    long[] cost = sumByFragment(dataflow.graph::costAt);
    long[] memory =
        sumByFragment(
            v ->
                problem.constraints().memory().getOrDefault(dataflow.graph.operators().get(v), 0L));
    double average = (double) dataflow.graph.totalCost() / problem.processors();
    double ceiling =
        (double)
            IntStream.range(0, cost.length)
                .filter(fragment -> start.limit[fragment] > 1)
                .mapToLong(fragment -> cost[fragment])
                .max()
                .orElse(0);
    Layout tried = dataflow.unsplit();
    do {
      double most = Math.max(1, ceiling);
      Layout candidate =
          start.withDegrees(
              fragment ->
                  (int)
                      Math.max(
                          (double) Longs.ceilDiv(memory[fragment], capacity),
                          Math.ceil((double) cost[fragment] / most)));
      if (!candidate.isSameAs(tried)) {
        attempt(candidate);
      }
      tried = candidate;
      ceiling *= CEILING_STEP;
    } while (ceiling > Math.max(0.5, average / 8) && !meter.exhausted());
  }

  private long[] sumByFragment(IntToLongFunction valueOf) {
    return Arrays.stream(layout.members)
        .mapToLong(members -> Arrays.stream(members).mapToLong(valueOf).sum())
        .toArray();
  }

  private boolean splitTheBottleneck() {
    Schedule<Replica<V>> schedule = best;
    if (schedule == null) {
      return false;
    }
    OperatorGraph<Replica<V>> graph = schedule.problem().graph();
    int[] busiest =
        IntStream.range(0, schedule.phaseCount())
            .map(
                phase ->
                    Collections.max(
                            schedule.loadsIn(phase), Comparator.comparingLong(ProcessorLoad::total))
                        .processor())
            .toArray();
    int[] heaviest =
        IntStream.range(0, graph.operatorCount())
            .filter(index -> schedule.processorAt(index) == busiest[schedule.phaseAt(index)])
            .mapToObj(graph.operators()::get)
            .sorted(Comparator.comparingLong(graph::costOf).reversed())
            .mapToInt(replica -> layout.fragmentOf[dataflow.graph.indexOf(replica.operator())])
            .filter(fragment -> layout.degree[fragment] < layout.limit[fragment])
            .distinct()
            .limit(BOTTLENECK_FRAGMENTS_TRIED)
            .toArray();
    for (int fragment : heaviest) {
      int degree = layout.degree[fragment];
      int limit = layout.limit[fragment];
      if (IntStream.of(degree + 1, (int) Math.min(limit, 2L * degree), limit)
          .distinct()
          .anyMatch(count -> attempt(layout.withDegree(fragment, count)))) {
        return true;
      }
    }
    return false;
  }

  private boolean exchangeOtherwise() {
    return IntStream.range(0, dataflow.choices.size())
        .anyMatch(choice -> meter.spend(1) && attempt(layout.withOther(choice)));
  }

  private boolean undoNeedlessSplits() {
    boolean undone = false;
    for (int fragment = 0; fragment < layout.degree.length && meter.spend(1); fragment++) {
      int degree = layout.degree[fragment];
      if (degree > 1) {
        undone |=
            attempt(layout.withDegree(fragment, 1))
                || (degree > 2 && attempt(layout.withDegree(fragment, degree - 1)));
      }
    }
    return undone;
  }

  private boolean attempt(Layout candidate) {
    return meter.spend(10L * (dataflow.limit.length + dataflow.arcs.size()))
        && adoptIfBetter(candidate);
  }

  private boolean adoptIfBetter(Layout candidate) {
    if (!isAffordable(candidate) || (best != null && candidate.isSameAs(layout))) {
      return false;
    }
    meter.spend(WORK_PER_ELEMENT * (long) Expansion.size(dataflow, rule, candidate));
    try {
      Schedule<Replica<V>> schedule = place(candidate);
      if (best != null
          && (candidate.replicas() < layout.replicas()
              ? schedule.responseTime() > tolerable
              : (double) schedule.responseTime()
                  >= (1 - LEAST_GAIN) * (double) best.responseTime())) {
        return false;
      }
      best = schedule;
      layout = candidate;
      tolerable = Math.min(tolerable, Longs.raisedBy(schedule.responseTime(), MOST_LOSS));
      return true;
    } catch (NoSolutionException e) {
      return false;
    }
  }

  private Schedule<Replica<V>> place(Layout candidate) {
    PlacementProblem<Replica<V>> expanded = Expansion.of(dataflow, rule, candidate);
    Budget probe = meter.withTimeLeft(Budget.standard().withSeed(meter.budget().seed()));
    Schedule<Replica<V>> start =
        new WarmStart<>(dataflow, candidate, estimate.loads(candidate), rng)
            .place(expanded, layout.replicas() > dataflow.limit.length ? best : null);
    return start == null
        ? Schedulers.fast().schedule(expanded, probe)
        : Schedulers.refine(start, probe);
  }
}
