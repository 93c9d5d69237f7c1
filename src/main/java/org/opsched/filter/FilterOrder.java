package org.opsched.filter;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.Arc;
import org.opsched.filter.model.FilterApplication;
import org.opsched.filter.order.CheapestOrder;
import org.opsched.run.Budget;
import org.opsched.run.Proofs;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.work.Meter;

/**
 * The order in which one thread should apply filters to a row. Immutable.
 *
 * <pre>{@code
 * List<String> order = FilterOrder.cheapest(application).services();
 * }</pre>
 *
 * <p>The expected cost of a row is the sum of each service's cost times the selectivities of those
 * before it. Without precedences the best order is by increasing (selectivity - 1) / cost, and
 * services that tie keep the order in which they were added. Precedences that form an out-forest or
 * an in-forest take O(n log n) comparisons (Monma and Sidney, 1979). Others are searched exactly,
 * within the budget.
 *
 * @param <V> the caller's service type
 */
public final class FilterOrder<V> implements Result<BigFraction> {
  private static final long DEFAULT_WORK = 50_000_000;

  /** The exact cost is reduced after the search, in time quadratic in its length. */
  private static final int MAX_COST_DIGITS = 500_000;

  private final List<V> services;
  private final BigFraction expectedCost;
  private final BigFraction lowerBound;
  private final StopReason stopReason;
  private final String proof;

  private FilterOrder(List<V> services, CheapestOrder found, String proof, StopReason limit) {
    this.proof = proof;
    this.services = services;
    expectedCost = found.cost();
    lowerBound = found.lowerBound().orElse(expectedCost);
    stopReason = expectedCost.equals(lowerBound) ? StopReason.PROVED_OPTIMAL : limit;
  }

  /** Returns the order of least expected cost that honours the precedences. */
  public static <V> FilterOrder<V> cheapest(FilterApplication<V> application) {
    return cheapest(application, Budget.standard());
  }

  /**
   * Returns the cheapest order found within a budget.
   *
   * @throws InvalidInputException if the exact cost could pass 500,000 digits
   */
  public static <V> FilterOrder<V> cheapest(FilterApplication<V> application, Budget budget) {
    Meter meter = Meter.start(budget, DEFAULT_WORK);
    requireShortCost(application);
    CheapestOrder found =
        CheapestOrder.find(
            application.costs(),
            application.selectivities(),
            Indices.dag(application, application.precedences()),
            meter);
    List<V> services = Arrays.stream(found.order()).mapToObj(application.services()::get).toList();
    boolean isForest =
        Stream.<Function<Arc<V>, V>>of(Arc::from, Arc::to)
            .anyMatch(
                end ->
                    application.precedences().stream().map(end).distinct().count()
                        == application.precedences().size());
    FilterOrder<V> order =
        new FilterOrder<>(
            services, found, isForest ? Proofs.RANKS : Proofs.BRANCH_AND_BOUND, meter.stopReason());
    meter.report(order.expectedCost, order.lowerBound);
    return order;
  }

  private static void requireShortCost(FilterApplication<?> application) {
    double digits =
        application.selectivities().stream()
                .mapToDouble(
                    selectivity -> Exact.log(BigFraction.of(Exact.denominator(selectivity))))
                .sum()
            / StrictMath.log(10);
    if (digits > MAX_COST_DIGITS) {
      throw new InvalidInputException(
          "the exact cost of an order passes the limit of "
              + MAX_COST_DIGITS
              + " digits; round the selectivities to fewer digits");
    }
  }

  /** Returns the services, first to last. */
  public List<V> services() {
    return services;
  }

  /** Returns the expected cost of one row. */
  public BigFraction expectedCost() {
    return expectedCost;
  }

  /** Returns a cost that no order can beat. */
  public BigFraction lowerBound() {
    return lowerBound;
  }

  /** Returns {@link #expectedCost()}. */
  @Override
  public BigFraction value() {
    return expectedCost;
  }

  /** Returns {@link #lowerBound()}. */
  @Override
  public BigFraction bound() {
    return lowerBound;
  }

  @Override
  public String proof() {
    return proof;
  }

  @Override
  public double gap() {
    return Exact.gap(expectedCost, lowerBound);
  }

  /** Returns {@link Status#OPTIMAL} if the cost equals the bound, else {@link Status#FEASIBLE}. */
  @Override
  public Status status() {
    return stopReason == StopReason.PROVED_OPTIMAL ? Status.OPTIMAL : Status.FEASIBLE;
  }

  /** Returns why the search ended. */
  @Override
  public StopReason stopReason() {
    return stopReason;
  }

  @Override
  public String toString() {
    return services + " at cost " + Exact.brief(expectedCost) + " (" + status() + ")";
  }
}
