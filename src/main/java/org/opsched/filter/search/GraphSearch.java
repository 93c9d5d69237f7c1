package org.opsched.filter.search;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Deadline;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Services;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.timing.Bounds;
import org.opsched.filter.timing.Goal;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/**
 * Finds an execution graph: constructions first, then annealing, and exact search where it fits.
 */
public final class GraphSearch {
  /** Up to this many services, all graphs are tried. */
  public static final int MAX_ENUMERATED = AllGraphs.MAX_SERVICES;

  private static final long STEPS_PER_SEED = 5_000_000;
  private static final long TRUNK_STEPS = 400_000_000;
  private static final long FIRST_SEED_STEPS = 25_000_000;
  private static final long SEEDING_STEPS = 60_000_000;
  private static final long FIRST_ANNEALING_STEPS_PER_PAIR = 60_000;
  private static final long FIRST_ENUMERATION_STEPS = 100_000_000;

  private final BestPlan best;
  private final Services services;
  private final Dag precedences;
  private final Goal goal;
  private final Meter meter;
  private final BigFraction periodBound;

  /** Gives {@code best} the bounds that hold for every graph. */
  public GraphSearch(BestPlan best, Dag precedences, Meter meter) {
    this.best = best;
    this.precedences = precedences.reduced();
    this.meter = meter;
    services = best.services;
    goal = best.goal;
    FreeBounds bounds = new FreeBounds(services, precedences, new Deadline(meter));
    periodBound = bounds.period(goal.model());
    best.applyBound(Criterion.PERIOD, periodBound, Proofs.ANY_GRAPH);
    // No data set is done sooner than its busiest resource.
    best.applyBound(
        Criterion.LATENCY,
        goal.latencyMatters() ? Exact.max(periodBound, bounds.latency()) : periodBound,
        Proofs.ANY_GRAPH);
  }

  /** Tries the graph that has the precedences and nothing else. */
  public void tryParallel() {
    tryOnly(precedences);
  }

  /** Tries the best chain. */
  public void tryChain() {
    Workload.requireRoom(services, Dag.chain(precedences.order()));
    tryOnly(
        Dag.chain(
            goal.minimisesPeriod()
                ? Chains.forPeriod(services, precedences, goal.model())
                : Chains.forLatency(services, precedences, meter)));
  }

  private void tryOnly(Dag graph) {
    Workload.of(services, graph);
    best.attempt(graph, meter);
  }

  /** Searches until the best plan is proven or the meter ends. */
  public void search() {
    if (best.isDone()) {
      return;
    }
    Workload.requireRoom(services, precedences);
    Dag start = trySeeds();
    Annealing annealing = new Annealing(best, precedences, start, meter.budget().seed());
    if (goal.periodMatters()
        && precedences.arcCount() == 0
        && services.count <= BestForest.MAX_SERVICES) {
      tryBestForest(annealing);
    }
    if (services.count <= AllGraphs.MAX_SERVICES) {
      annealing.run(meter.slice(FIRST_ANNEALING_STEPS_PER_PAIR * services.count * services.count));
      if (best.isDone()
          || BestGraph.search(
              best,
              precedences,
              meter.slice(Math.min(FIRST_ENUMERATION_STEPS, meter.remaining() / 3 * 2)))) {
        return;
      }
      // The enumeration is long, so a better plan to prune with is worth having.
      annealing.run(meter.slice(Math.min(FIRST_ENUMERATION_STEPS / 2, meter.remaining())));
      if (!best.isDone()) {
        BestGraph.search(best, precedences, meter);
      }
    } else {
      annealing.run(meter);
    }
  }

  private record Seed(Dag graph, Estimate estimate, boolean baseline) {}

  /** Returns the most promising seed. The chains and the parallel graph are tried at any budget. */
  private Dag trySeeds() {
    List<Dag> baselines = new ArrayList<>(List.of(precedences));
    List<Dag> greedy = new ArrayList<>();
    Map<Integer, int[]> trunk =
        goal.latencyMatters()
            ? Trunk.find(
                services,
                precedences,
                meter.slice(Math.min(TRUNK_STEPS, meter.expectedWork() / 4 * 3)))
            : Map.of();
    Seeds seeds =
        new Seeds(
            services,
            precedences,
            goal,
            meter.slice(Math.min(SEEDING_STEPS, meter.remaining() / 2)));
    if (goal.periodMatters()) {
      baselines.add(Dag.chain(Chains.forPeriod(services, precedences, goal.model())));
      double ceiling = new Estimate(services, precedences, goal, meter).period.value;
      double floor = services.toRough(periodBound);
      greedy.addAll(
          seeds.forPeriod(
              Chains.lightFirst(services, precedences, goal.model(), false), floor, ceiling));
      if (precedences.arcCount() > 0) {
        // This order looks ahead to the filters that a heavy or expanding service unlocks.
        int[] order = Chains.forLatency(services, precedences, meter);
        greedy.add(Dag.chain(order));
        greedy.addAll(seeds.forPeriod(order, floor, ceiling));
      }
    }
    if (goal.latencyMatters()) {
      int[] chain = Chains.forLatency(services, precedences, meter);
      baselines.add(Dag.chain(chain));
      greedy.addAll(seeds.forLatency(chain, trunk));
    }
    List<Seed> all =
        Stream.concat(greedy.stream(), baselines.stream())
            .map(
                graph ->
                    new Seed(
                        graph,
                        new Estimate(services, graph, goal, meter),
                        baselines.contains(graph)))
            .sorted(
                Comparator.comparingDouble(
                    seed -> goal.minimised(seed.estimate().period, seed.estimate().latency).value))
            .toList();
    for (Seed seed : all) {
      double excess = best.excess(seed.estimate());
      boolean promising =
          seed.baseline()
              ? excess < Estimate.MARGIN
              : excess < 1 / Estimate.MARGIN && !meter.exhausted();
      if (promising && !best.isDone()) {
        // The first is the likely winner, so its list is worth more care.
        best.attempt(
            seed.graph(), meter.slice(best.list() == null ? FIRST_SEED_STEPS : STEPS_PER_SEED));
      }
    }
    if (best.list() == null && goal.cap() == null) {
      tryOnly(precedences);
    }
    return all.get(0).graph();
  }

  private void tryBestForest(Annealing annealing) {
    long steps = BestForest.steps(services.count);
    if (best.isDone() || steps > meter.remaining()) {
      return;
    }
    annealing.run(meter.slice(Math.min(steps, meter.remaining() - steps) / 16));
    Dag forest = best.isDone() ? null : BestForest.find(services, goal.model(), meter);
    if (forest != null) {
      Workload work = Workload.of(services, forest);
      best.applyBound(
          Criterion.PERIOD,
          work.toTime(BigFraction.of(new Bounds(work, goal.model()).load)),
          Proofs.BEST_FOREST);
      best.attempt(forest, meter.slice(STEPS_PER_SEED));
    }
  }
}
