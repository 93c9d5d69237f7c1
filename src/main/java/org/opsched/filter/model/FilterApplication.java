package org.opsched.filter.model;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Exact;

/**
 * Services that each have a cost and a selectivity, with precedences among them. Immutable.
 *
 * <pre>{@code
 * FilterApplication<String> application = FilterApplication.<String>builder()
 *     .service("b <> 0", 1, 0.99).service("a / b > 2", 4, 0.1)
 *     .precedence("b <> 0", "a / b > 2").build();
 * }</pre>
 *
 * <p>A service spends its cost on each unit of input, and its output is its input times its
 * selectivity. Both are 0 or more; a selectivity above 1 expands the data. Selectivities are
 * independent of each other. Services keep the order in which they were added.
 *
 * @param <V> the caller's service type, compared by {@code equals}
 */
public final class FilterApplication<V> {
  /** The most services that an application may have. */
  public static final int MAX_SERVICES = 10_000;

  /** The most precedences of an application, and the most arcs of an execution graph. */
  public static final int MAX_ARCS = 1_000_000;

  private final List<V> services;
  private final Map<V, Integer> indices;
  private final List<BigFraction> costs;
  private final List<BigFraction> selectivities;
  private final List<Arc<V>> precedences;

  private FilterApplication(Builder<V> builder) {
    services = List.copyOf(builder.indices.keySet());
    indices = new HashMap<>(builder.indices);
    costs = List.copyOf(builder.costs);
    selectivities = List.copyOf(builder.selectivities);
    precedences = List.copyOf(builder.precedences);
  }

  /** Starts an application. */
  public static <V> Builder<V> builder() {
    return new Builder<>();
  }

  /** Returns the services in the order in which they were added. */
  public List<V> services() {
    return services;
  }

  /** Returns the costs, in the order of {@link #services()}. */
  public List<BigFraction> costs() {
    return costs;
  }

  /** Returns the selectivities, in the order of {@link #services()}. */
  public List<BigFraction> selectivities() {
    return selectivities;
  }

  /** Returns the pairs whose first service must be an ancestor of the second. */
  public List<Arc<V>> precedences() {
    return precedences;
  }

  /** Returns a service's position in {@link #services()}. */
  public int indexOf(V service) {
    Integer index = indices.get(service);
    if (index == null) {
      throw new InvalidInputException("unknown service '" + service + "'");
    }
    return index;
  }

  /** Checks arcs between these services; {@code noun} is what messages call one of them. */
  Dag toDag(List<Arc<V>> arcs, String noun) {
    if (arcs.size() > MAX_ARCS) {
      throw new InvalidInputException("the " + noun + "s pass the limit of " + MAX_ARCS);
    }
    for (Arc<V> arc : arcs) {
      for (V end : List.of(arc.from(), arc.to())) {
        if (!indices.containsKey(end)) {
          throw new InvalidInputException(
              "the " + noun + " " + arc + " names the unknown service '" + end + "'");
        }
      }
    }
    int[][] predecessors =
        Dag.predecessors(
            services.size(), arcs, arc -> indexOf(arc.from()), arc -> indexOf(arc.to()));
    Dag dag = Dag.ifAcyclic(predecessors);
    if (dag == null) {
      throw new InvalidInputException(
          Dag.cycle(predecessors).stream()
              .map(index -> String.valueOf(services.get(index)))
              .collect(Collectors.joining(" -> ", "the " + noun + "s form a cycle: ", "")));
    }
    return dag;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FilterApplication<?> that
        && services.equals(that.services)
        && costs.equals(that.costs)
        && selectivities.equals(that.selectivities)
        && precedences.equals(that.precedences);
  }

  @Override
  public int hashCode() {
    return Objects.hash(services, costs, selectivities, precedences);
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    return JavaText.isSmall(this)
        ? JavaText.of(this)
        : services.size() + " services, " + precedences.size() + " precedences";
  }

  /**
   * Collects services and precedences, in any order.
   *
   * @param <V> the caller's service type
   */
  public static final class Builder<V> {
    private final Map<V, Integer> indices = new LinkedHashMap<>();
    private final List<BigFraction> costs = new ArrayList<>();
    private final List<BigFraction> selectivities = new ArrayList<>();
    private final Set<Arc<V>> precedences = new LinkedHashSet<>();

    private Builder() {}

    /** Adds a service. Each double stands for the decimal that it prints as, so 0.1 is 1/10. */
    public Builder<V> service(V service, double cost, double selectivity) {
      if (!Double.isFinite(cost) || !Double.isFinite(selectivity)) {
        throw new InvalidInputException(
            "the cost and selectivity of '"
                + service
                + "' must be finite, not "
                + cost
                + " and "
                + selectivity);
      }
      return service(
          service, Exact.of(BigDecimal.valueOf(cost)), Exact.of(BigDecimal.valueOf(selectivity)));
    }

    /** Adds a service. */
    public Builder<V> service(V service, BigFraction cost, BigFraction selectivity) {
      Exact.requireNonNegative(cost, "the cost of '" + service + "'");
      Exact.requireNonNegative(selectivity, "the selectivity of '" + service + "'");
      if (indices.size() == MAX_SERVICES) {
        throw new InvalidInputException("the services pass the limit of " + MAX_SERVICES);
      }
      if (indices.putIfAbsent(Objects.requireNonNull(service), indices.size()) != null) {
        throw new InvalidInputException("the service '" + service + "' is listed twice");
      }
      costs.add(cost);
      selectivities.add(selectivity);
      return this;
    }

    /** Requires that {@code after} sees only data that has passed {@code before}. */
    public Builder<V> precedence(V before, V after) {
      precedences.add(new Arc<>(before, after));
      return this;
    }

    /**
     * Returns the application.
     *
     * @throws InvalidInputException if precedences form a cycle or name an unknown service
     */
    public FilterApplication<V> build() {
      FilterApplication<V> application = new FilterApplication<>(this);
      application.toDag(application.precedences, "precedence");
      return application;
    }
  }
}
