package org.opsched.filter.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.core.Dag;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Services;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.model.Criterion;
import org.opsched.filter.timing.Bounds;
import org.opsched.filter.timing.Envelope;
import org.opsched.filter.timing.Envelope.Point;
import org.opsched.filter.timing.FrontSearch;
import org.opsched.filter.timing.GivenGraph;
import org.opsched.filter.timing.Goal;
import org.opsched.filter.timing.Incumbent;
import org.opsched.filter.timing.Timetable;
import org.opsched.work.Meter;

/**
 * The least latency at every period, over one graph or all. With transfers that share a port the
 * least latency can be irrational, so there a graph may stay open, with a bound.
 */
public final class WholeFront implements AllGraphs.Visitor {
  private static final long STEPS_PER_SHARED_LIST = 300_000;

  public final Envelope envelope;
  private final Services services;
  private final CommunicationModel model;
  private final Meter meter;

  /** For each graph that may yet be lower, bounds on its period and on its latency. */
  private final List<Point> open = new ArrayList<>();

  /** Starts from a list whose period is the least. */
  public WholeFront(Services services, CommunicationModel model, Timetable densest, Meter meter) {
    this.services = services;
    this.model = model;
    this.meter = meter;
    envelope = new Envelope(densest);
  }

  /** Returns whether all graphs that keep the precedences were dealt with. */
  public boolean searchAll(Dag precedences) {
    return AllGraphs.visit(services, precedences.reduced(), this, meter);
  }

  @Override
  public boolean mayImprove(Services part, Dag graph) {
    Workload work = Workload.of(part, graph);
    Bounds bounds = new Bounds(work, model);
    meter.spend(1500 + 20L * work.size * work.stepsPerSum);
    return Exact.less(
        work.toTime(BigFraction.of(bounds.latency)),
        envelope.at(work.toTime(BigFraction.of(bounds.load))));
  }

  @Override
  public boolean solve(Dag graph) {
    Workload work = Workload.of(services, graph);
    if (model != CommunicationModel.OVERLAP) {
      return FrontSearch.lower(envelope, work, model, meter);
    }
    BigFraction load = BigFraction.of(new Bounds(work, model).load);
    BigFraction period = work.toTime(load);
    BigFraction bound = BigFraction.ZERO;
    for (BigFraction cap : Arrays.asList(load, null)) {
      Incumbent found =
          new Incumbent(
              new Goal(model, Criterion.LATENCY, cap),
              work.toTicks(envelope.at(period)),
              0,
              each -> {});
      GivenGraph.solve(work, found, meter.slice(STEPS_PER_SHARED_LIST));
      Optional.ofNullable(found.best()).ifPresent(envelope::add);
      bound = work.toTime(found.bound());
    }
    if (!Exact.less(bound, envelope.at(period))) {
      return true;
    }
    open.add(new Point(period, bound));
    return FrontSearch.lower(envelope, work, CommunicationModel.OVERLAP_ONE_PORT, meter);
  }

  /** Returns a latency that no plan within a period can beat, once the search is complete. */
  public BigFraction boundAt(BigFraction period) {
    return open.stream()
        .filter(graph -> !Exact.less(period, graph.period()))
        .map(Point::latency)
        .reduce(envelope.at(period), Exact::min);
  }

  /** Returns whether no graph has stayed open. */
  public boolean isProven() {
    return open.stream()
        .noneMatch(graph -> Exact.less(graph.latency(), envelope.at(graph.period())));
  }
}
