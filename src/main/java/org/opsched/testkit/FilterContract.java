package org.opsched.testkit;

import static org.opsched.testkit.Shrinking.require;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.InvalidInputException;
import org.opsched.filter.FilterSchedulers;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.model.ExecutionGraph;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.FilterScheduler;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import org.opsched.run.Status;
import org.opsched.work.Rng;

/**
 * Checks a {@link FilterScheduler} on small seeded problems, against the plans of the exact search.
 * It throws a {@link Breach} with a problem that it has shrunk. Immutable.
 *
 * <p>The scheduler must answer the problem that it was given or refuse it, never claim a bound or
 * an infeasibility that a plan disproves, repeat itself, answer on no budget and when interrupted
 * unless there is a cap, and keep the interrupt flag. It may not refuse every problem.
 */
public final class FilterContract {
  /** The most services that may be asked for. */
  public static final int MAX_SERVICES = 7;

  private static final double[] SELECTIVITIES = {0, 0.1, 0.25, 0.5, 0.5, 0.8, 1, 1, 1.5, 2};
  private static final int MAX_COST = 12;

  private final double ratio;
  private final int trials;
  private final int services;
  private final List<CommunicationModel> models;

  /** A broken rule. The message has the problem as Java. */
  public static final class Breach extends AssertionError {
    private static final long serialVersionUID = 1;

    private final transient FilterProblem<Integer> problem;

    private Breach(Shrinking.Broken broken, FilterProblem<Integer> problem) {
      super(broken.getMessage() + "; on " + problem, broken.getCause());
      this.problem = problem;
    }

    /** Returns the smallest problem found on which the rule is broken. */
    public FilterProblem<Integer> problem() {
      return problem;
    }
  }

  /** A service that may have to follow an earlier one, so many places back; 0 for none. */
  private record Service(int cost, double selectivity, int after) {}

  private FilterContract(double ratio, int trials, int services, List<CommunicationModel> models) {
    if (!(ratio >= 1) || trials < 1 || services < 1 || services > MAX_SERVICES) {
      throw new InvalidInputException(
          "the ratio and the trials must be at least 1, and the services from 1 to "
              + MAX_SERVICES);
    }
    this.ratio = ratio;
    this.trials = trials;
    this.services = services;
    this.models = models;
  }

  /**
   * Returns the check of 100 problems of up to 4 services, in all models, with no demand on
   * quality.
   */
  public static FilterContract standard() {
    return new FilterContract(
        Double.POSITIVE_INFINITY, 100, 4, List.of(CommunicationModel.values()));
  }

  /** Also demands a value within this factor of the exact search's, at the standard budget. */
  public FilterContract withRatio(double ratio) {
    return new FilterContract(ratio, trials, services, models);
  }

  /** Sets the number of problems. */
  public FilterContract withTrials(int trials) {
    return new FilterContract(ratio, trials, services, models);
  }

  /** Sets the most services of a problem. */
  public FilterContract withServices(int services) {
    return new FilterContract(ratio, trials, services, models);
  }

  /** Draws only problems in these models. */
  public FilterContract withModels(CommunicationModel first, CommunicationModel... others) {
    return new FilterContract(ratio, trials, services, List.copyOf(EnumSet.of(first, others)));
  }

  /** Runs the check, and throws a {@link Breach} for the first rule that is broken. */
  public void check(FilterScheduler scheduler) {
    Rng rng = new Rng(0);
    Set<FilterProblem<Integer>> answered = new HashSet<>();
    for (int trial = 0; trial < trials; trial++) {
      List<Service> drawn =
          Stream.generate(
                  () ->
                      new Service(
                          rng.nextInt(MAX_COST + 1),
                          SELECTIVITIES[rng.nextInt(SELECTIVITIES.length)],
                          Math.max(0, rng.nextInt(6) - 3)))
              .limit(1 + rng.nextInt(services))
              .toList();
      int kind = rng.nextInt(12);
      CommunicationModel model = models.get(trial % models.size());
      Function<List<Service>, Optional<Shrinking.Broken>> breach =
          each ->
              Shrinking.breachOf(() -> checkOne(scheduler, toProblem(each, model, kind), answered));
      breach
          .apply(drawn)
          .ifPresent(
              first -> {
                List<Service> small =
                    Shrinking.smallest(
                        drawn,
                        FilterContract::simpler,
                        other ->
                            breach
                                .apply(other)
                                .filter(again -> again.rule.equals(first.rule))
                                .isPresent());
                throw new Breach(breach.apply(small).orElse(first), toProblem(small, model, kind));
              });
    }
    if (answered.isEmpty()) {
      throw new Breach(
          new Shrinking.Broken("it refused every problem", "", null),
          toProblem(List.of(new Service(1, 1, 0)), models.get(0), 0));
    }
  }

  /**
   * The kind chooses the criterion, whether the graph is given, and whether the other criterion has
   * a cap.
   */
  private static FilterProblem<Integer> toProblem(
      List<Service> services, CommunicationModel model, int kind) {
    FilterApplication.Builder<Integer> builder = FilterApplication.builder();
    for (int at = 0; at < services.size(); at++) {
      Service service = services.get(at);
      builder.service(at, service.cost, service.selectivity);
      if (service.after > 0 && service.after <= at) {
        builder.precedence(at - service.after, at);
      }
    }
    FilterApplication<Integer> application = builder.build();
    FilterProblem<Integer> problem =
        kind / 2 % 2 == 0
            ? FilterProblem.of(application)
            : FilterProblem.of(ExecutionGraph.of(application, application.precedences()));
    problem =
        problem
            .withModel(model)
            .withCriterion(kind % 2 == 0 ? Criterion.PERIOD : Criterion.LATENCY);
    return kind < 8
        ? problem
        : kind % 2 == 0
            ? problem.withMaxLatency(BigFraction.of(MAX_COST + 2))
            : problem.withMaxPeriod(BigFraction.of(MAX_COST - 2));
  }

  private static List<List<Service>> simpler(List<Service> services) {
    List<List<Service>> simpler = new ArrayList<>();
    for (int at = 0; at < services.size() && services.size() > 1; at++) {
      simpler.add(new ArrayList<>(services));
      simpler.get(at).remove(at);
    }
    for (int at = 0; at < services.size(); at++) {
      Service old = services.get(at);
      for (Service plainer :
          List.of(
              new Service(old.cost, old.selectivity, 0),
              new Service(old.cost, 1, old.after),
              new Service(Math.max(0, old.cost - 1), old.selectivity, old.after))) {
        List<Service> changed = new ArrayList<>(services);
        changed.set(at, plainer);
        simpler.add(changed);
      }
    }
    simpler.removeIf(services::equals);
    return simpler;
  }

  private void checkOne(
      FilterScheduler scheduler,
      FilterProblem<Integer> problem,
      Set<FilterProblem<Integer>> answered) {
    Optional<BigFraction> best =
        attempt(FilterSchedulers.auto(), problem, Budget.standard(), Optional.empty())
            .map(FilterPlan::value);
    Optional<FilterPlan<Integer>> plan;
    try {
      plan = attempt(scheduler, problem, Budget.standard(), best);
    } catch (InvalidInputException e) {
      require(
          !String.valueOf(e.getMessage()).startsWith("the operation list is invalid"),
          "it made an invalid plan",
          ": " + e.getMessage());
      return;
    }
    answered.add(problem);
    if (plan.isPresent() && best.isPresent()) {
      require(
          Exact.gap(plan.get().value(), best.get()) <= ratio - 1,
          "the value is not within " + ratio + " of the best",
          ": " + Exact.brief(plan.get().value()) + " for " + Exact.brief(best.get()));
    }
    Function<Optional<FilterPlan<Integer>>, Object> operations =
        found -> found.map(each -> each.operationList().operations());
    require(
        operations
            .apply(plan)
            .equals(operations.apply(attempt(scheduler, problem, Budget.standard(), best))),
        "the same budget and seed gave another plan",
        "");
    attempt(scheduler, problem, Budget.standard().withWork(0), best);
    Shrinking.interrupted(() -> attempt(scheduler, problem, Budget.standard(), best));
  }

  private static Optional<FilterPlan<Integer>> attempt(
      FilterScheduler scheduler,
      FilterProblem<Integer> problem,
      Budget budget,
      Optional<BigFraction> best) {
    try {
      FilterPlan<Integer> plan = scheduler.schedule(problem, budget);
      require(
          plan.problem().toString().equals(problem.toString()),
          "the plan answers another problem",
          "");
      best.ifPresent(
          value ->
              require(
                  !Exact.less(value, plan.lowerBound()),
                  "the bound exceeds a plan's value",
                  ": " + Exact.brief(plan.lowerBound()) + " for " + Exact.brief(value)));
      return Optional.of(plan);
    } catch (NoSolutionException e) {
      require(
          problem.maxPeriod().isPresent() || problem.maxLatency().isPresent(),
          "it gave no plan, though there is no cap",
          "");
      require(
          e.status() == Status.UNKNOWN || best.isEmpty(),
          "a cap that can be met was called infeasible",
          "");
      return Optional.empty();
    }
  }
}
