package org.opsched.filter.model;

import java.util.Objects;
import java.util.Optional;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.filter.core.Exact;

/**
 * What to plan: an application with its graph given or to find, on a platform with one server for
 * each service, in a communication model, with a criterion to minimise and optional caps.
 * Immutable.
 *
 * <p>At first the platform is {@link Platform#unit()}, the model is {@link
 * CommunicationModel#OVERLAP} and the criterion is the period.
 *
 * @param <V> the caller's service type
 */
public final class FilterProblem<V> {
  private final FilterApplication<V> application;
  private final @Nullable ExecutionGraph<V> graph;
  private final Platform platform;
  private final CommunicationModel model;
  private final Criterion criterion;
  private final @Nullable BigFraction maxPeriod;
  private final @Nullable BigFraction maxLatency;

  private FilterProblem(
      FilterApplication<V> application,
      @Nullable ExecutionGraph<V> graph,
      Platform platform,
      CommunicationModel model,
      Criterion criterion,
      @Nullable BigFraction maxPeriod,
      @Nullable BigFraction maxLatency) {
    if (application.services().isEmpty()) {
      throw new InvalidInputException("there must be at least one service");
    }
    this.application = application;
    this.graph = graph;
    this.platform = Objects.requireNonNull(platform);
    this.model = Objects.requireNonNull(model);
    this.criterion = Objects.requireNonNull(criterion);
    this.maxPeriod = maxPeriod;
    this.maxLatency = maxLatency;
  }

  /** Returns the problem of finding both the execution graph and the operation list. */
  public static <V> FilterProblem<V> of(FilterApplication<V> application) {
    return new FilterProblem<>(
        application,
        null,
        Platform.unit(),
        CommunicationModel.OVERLAP,
        Criterion.PERIOD,
        null,
        null);
  }

  /** Returns the problem of finding the operation list of a given graph. */
  public static <V> FilterProblem<V> of(ExecutionGraph<V> graph) {
    return of(graph.application()).withGraph(graph);
  }

  /** Gives the graph, which must be one of this application. */
  public FilterProblem<V> withGraph(ExecutionGraph<V> graph) {
    if (!graph.application().equals(application)) {
      throw new InvalidInputException("the graph belongs to another application");
    }
    return new FilterProblem<>(
        application, graph, platform, model, criterion, maxPeriod, maxLatency);
  }

  /** Sets the platform. */
  public FilterProblem<V> withPlatform(Platform platform) {
    return new FilterProblem<>(
        application, graph, platform, model, criterion, maxPeriod, maxLatency);
  }

  /** Sets the communication model. */
  public FilterProblem<V> withModel(CommunicationModel model) {
    return new FilterProblem<>(
        application, graph, platform, model, criterion, maxPeriod, maxLatency);
  }

  /** Sets the criterion to minimise. */
  public FilterProblem<V> withCriterion(Criterion criterion) {
    return new FilterProblem<>(
        application, graph, platform, model, criterion, maxPeriod, maxLatency);
  }

  /** Allows only plans whose period is at most {@code cap}. */
  public FilterProblem<V> withMaxPeriod(BigFraction cap) {
    Exact.requirePositive(cap, "the period cap");
    return new FilterProblem<>(application, graph, platform, model, criterion, cap, maxLatency);
  }

  /** Allows only plans whose latency is at most {@code cap}. */
  public FilterProblem<V> withMaxLatency(BigFraction cap) {
    Exact.requirePositive(cap, "the latency cap");
    return new FilterProblem<>(application, graph, platform, model, criterion, maxPeriod, cap);
  }

  /** Returns the application. */
  public FilterApplication<V> application() {
    return application;
  }

  /** Returns the execution graph, if it is given. */
  public Optional<ExecutionGraph<V>> graph() {
    return Optional.ofNullable(graph);
  }

  /** Returns the platform. */
  public Platform platform() {
    return platform;
  }

  /** Returns the communication model. */
  public CommunicationModel model() {
    return model;
  }

  /** Returns the criterion to minimise. */
  public Criterion criterion() {
    return criterion;
  }

  /** Returns the cap on the period, if there is one. */
  public Optional<BigFraction> maxPeriod() {
    return Optional.ofNullable(maxPeriod);
  }

  /** Returns the cap on the latency, if there is one. */
  public Optional<BigFraction> maxLatency() {
    return Optional.ofNullable(maxLatency);
  }

  /** Returns the Java that builds it, if it is small, and else a summary. */
  @Override
  public String toString() {
    return JavaText.isSmall(application)
        ? JavaText.of(this)
        : "least " + criterion + " in " + model + " of " + application;
  }
}
