package org.opsched.solver.replication;

import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Proofs;
import org.opsched.run.StopReason;
import org.opsched.solver.Schedulers;
import org.opsched.work.BudgetShares;

/**
 * Splits the operators that the caller marks as partitionable, while that lowers the response time.
 * Immutable and thread-safe.
 *
 * <p>It first descends from the widest layout on an estimate of the loads. It then lowers a ceiling
 * on the cost of a replica step by step, which splits equally heavy fragments together, tries other
 * degrees on the bottleneck and other exchanges for joins, and undoes splits that do not help. Each
 * candidate is placed from the best schedule so far and {@link Schedulers#refine refined}; the
 * original graph and the best candidate get the final scheduler. The result is never worse than the
 * original's schedule, and comes with a {@link Replication#lowerBound bound} for all choices. At
 * the standard budget it is also never worse than on the fastest 2, 4, 8 and so on processors, or
 * than without the clearly slower ones.
 *
 * <p>Pinned operators and members of together groups are not split, as their replicas could not
 * spread. Replicas join their original's apart groups. Replica 0 inherits the previous processor.
 *
 * @param <V> the operator type
 */
public final class Replicator<V> {
  private final Map<V, Integer> maxReplicas;
  private final ReplicationRule<V> rule;
  private final Parallelism<V> parallelism;
  private final Scheduler scheduler;

  private Replicator(
      Map<V, Integer> maxReplicas,
      ReplicationRule<V> rule,
      Parallelism<V> parallelism,
      Scheduler scheduler) {
    this.parallelism = parallelism;
    this.maxReplicas = maxReplicas;
    this.rule = rule;
    this.scheduler = scheduler;
  }

  /** Marks the operators that can be partitioned, each with its most replicas. */
  public static <V> Replicator<V> of(Map<V, Integer> maxReplicas) {
    maxReplicas.forEach(
        (operator, most) -> {
          if (most < 1) {
            throw new InvalidInputException(
                "the most replicas of '" + operator + "' must be at least 1, not " + most);
          }
        });
    return new Replicator<>(
        new LinkedHashMap<>(maxReplicas),
        ReplicationRule.even(),
        Parallelism.none(),
        Schedulers.auto());
  }

  /**
   * Lets every operator of a graph be split among all processors, unless it is marked as serial.
   */
  public static <V> Replicator<V> of(OperatorGraph<V> graph, Parallelism<V> parallelism) {
    return of(graph.operators().stream()
            .collect(Collectors.toMap(operator -> operator, operator -> Integer.MAX_VALUE)))
        .withParallelism(parallelism);
  }

  /**
   * Says how edges are exchanged, and which operators are serial or skewed. By default all are
   * hashed.
   */
  public Replicator<V> withParallelism(Parallelism<V> parallelism) {
    return new Replicator<>(maxReplicas, rule, Objects.requireNonNull(parallelism), scheduler);
  }

  /** Replaces {@link ReplicationRule#even()}. */
  public Replicator<V> withRule(ReplicationRule<V> rule) {
    return new Replicator<>(maxReplicas, Objects.requireNonNull(rule), parallelism, scheduler);
  }

  /** Replaces {@link Schedulers#auto()} as the final scheduler. */
  public Replicator<V> withScheduler(Scheduler scheduler) {
    return new Replicator<>(maxReplicas, rule, parallelism, Objects.requireNonNull(scheduler));
  }

  /** Replicates and schedules at the standard budget. */
  public Replication<V> replicate(PlacementProblem<V> problem) {
    return replicate(problem, Budget.standard());
  }

  /**
   * Replicates and schedules. A limit in the budget is for all the steps together.
   *
   * @throws NoSolutionException if no schedule that meets the constraints was found
   */
  public Replication<V> replicate(PlacementProblem<V> problem, Budget budget) {
    BudgetShares shares = new BudgetShares(budget);
    return onFewerToo(problem, shares, each -> search(each, shares));
  }

  private Replication<V> search(PlacementProblem<V> problem, BudgetShares shares) {
    Attempt attempt = new Attempt(problem, scheduler, shares);
    attempt.search.open();
    attempt.search.improve();
    Schedule<Replica<V>> best = attempt.best();
    boolean split = !attempt.search.layout().isSameAs(attempt.dataflow.unsplit());
    return attempt.finish(
        split && attempt.search.isAffordable(attempt.search.layout())
            ? polish(best, shares.take(1))
            : best);
  }

  /**
   * Takes the layout that the estimate prefers, and places it with {@link Schedulers#fast},
   * whatever the final scheduler is. That suits the candidates of a plan search.
   */
  public Replication<V> sketch(PlacementProblem<V> problem) {
    BudgetShares shares = new BudgetShares(Budget.standard());
    return onFewerToo(
        problem,
        shares,
        each -> {
          Attempt attempt = new Attempt(each, Schedulers.fast(), shares);
          attempt.search.open();
          if (attempt.search.best() == null) {
            attempt.search.improve();
          }
          return attempt.finish(attempt.best());
        });
  }

  /**
   * Places exchanges and degrees that were chosen elsewhere, with {@link Schedulers#fast}. The
   * bound is for all that this replicator's own marks allow, which must include that choice.
   */
  public Replication<V> place(
      PlacementProblem<V> problem, Parallelism<V> exchanges, ToIntFunction<V> degreeOf) {
    Map<V, Integer> degrees =
        problem.graph().operators().stream()
            .collect(Collectors.toMap(operator -> operator, degreeOf::applyAsInt));
    Attempt attempt =
        of(degrees).withRule(rule).withParallelism(exchanges)
        .new Attempt(problem, Schedulers.fast(), new BudgetShares(Budget.standard()));
    attempt.search.adopt(new Layout(attempt.dataflow, attempt.dataflow.limit, new BitSet()));
    long bound = DegreeBound.of(new Dataflow<>(problem, maxReplicas, parallelism), rule);
    return new Replication<>(
        attempt.best().withLowerBound(bound, Proofs.DEGREES),
        attempt.plain,
        bound,
        StopReason.COMPLETED,
        attempt.dataflow,
        attempt.search.layout());
  }

  /** A search may do better on a part of the processors, so those that might are tried too. */
  private Replication<V> onFewerToo(
      PlacementProblem<V> problem,
      BudgetShares shares,
      Function<PlacementProblem<V>, Replication<V>> search) {
    Replication<V> best = search.apply(problem);
    for (FastestPart<V> part : FastestPart.allOf(problem)) {
      if (shares.isOver()
          || DegreeBound.of(new Dataflow<>(part.problem(), maxReplicas, parallelism), rule)
              >= best.value()) {
        break;
      }
      try {
        Replication<V> other = search.apply(part.problem());
        best =
            other.value() < best.value()
                ? best.withPlanOf(other, part.within(problem, other.schedule()))
                : best;
      } catch (NoSolutionException e) {
        break;
      }
    }
    return best;
  }

  /** A search that has placed the original graph. */
  private final class Attempt {
    final Dataflow<V> dataflow;
    final SplitSearch<V> search;
    private @Nullable Schedule<V> plain;

    Attempt(PlacementProblem<V> problem, Scheduler placer, BudgetShares shares) {
      dataflow = new Dataflow<>(problem, maxReplicas, parallelism);
      Schedule<Replica<V>> unsplit = null;
      try {
        plain = placer.schedule(dataflow.withFragmentsTogether(), shares.take(3));
        unsplit =
            plain
                .appliedTo(Expansion.of(dataflow, rule, dataflow.unsplit()))
                .withLowerBound(plain.lowerBound(), plain.proof())
                .withOrigin(plain.solver(), plain.stopReason());
      } catch (NoSolutionException e) {
        if (Arrays.stream(dataflow.limit).allMatch(limit -> limit == 1)) {
          throw e;
        }
      }
      search = new SplitSearch<>(dataflow, rule, unsplit, shares.take(2));
    }

    Schedule<Replica<V>> best() {
      Schedule<Replica<V>> best = search.best();
      if (best == null) {
        throw NoSolutionException.unknown(
            "no assignment that meets the constraints was found, with or without replicas",
            search.stopReason());
      }
      return best;
    }

    Replication<V> finish(Schedule<Replica<V>> best) {
      // Where nothing may be split, the schedule's own bound is about the whole question.
      boolean oneChoice = Arrays.stream(dataflow.limit).allMatch(limit -> limit == 1);
      long bound = Math.max(DegreeBound.of(dataflow, rule), oneChoice ? best.lowerBound() : 0);
      StopReason reason =
          switch (best.stopReason()) {
            case PROVED_OPTIMAL, GAP_REACHED, COMPLETED -> search.stopReason();
            default -> best.stopReason();
          };
      return new Replication<>(
          best.withLowerBound(bound, Proofs.DEGREES),
          plain,
          bound,
          reason,
          dataflow,
          search.layout());
    }
  }

  private Schedule<Replica<V>> polish(Schedule<Replica<V>> quick, Budget budget) {
    try {
      Schedule<Replica<V>> thorough = scheduler.schedule(quick.problem(), budget);
      return thorough.responseTime() <= quick.responseTime()
          ? thorough
          : quick
              .withLowerBound(thorough.lowerBound(), thorough.proof())
              .withOrigin(thorough.solver(), thorough.stopReason());
    } catch (NoSolutionException e) {
      return quick;
    }
  }
}
