package org.opsched.filter.timing;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.timing.LongestPaths.Link;
import org.opsched.filter.timing.LongestPaths.Walk;
import org.opsched.work.Meter;

/**
 * The order of the operations on each resource. With it fixed, every rule has the form begin(to) ≥
 * begin(from) + length - laps · period, so the least period is a maximum cycle ratio and the least
 * latency a longest path. Both are found exactly, by Newton's method over Bellman-Ford.
 *
 * <p>The searches return null when nothing fits these orders, or when the meter ends.
 */
final class Sequencing {
  private final Workload work;
  private final boolean circular;
  private final boolean followsData;
  private final int[][] orders;
  private final long[] lap;
  private final LongestPaths paths;
  private List<Link> bottleneck = List.of();

  /** Reads the orders off a list without stretched transfers that is valid for the goal's model. */
  Sequencing(Timetable list, Goal goal) {
    work = list.work;
    circular = goal.interleaves();
    followsData = !circular || goal.latencyMatters();
    lap = new long[work.size];
    BigInteger[] position = list.begin.clone();
    for (int operation = 0; circular && operation < work.size; operation++) {
      BigInteger[] parts = position[operation].divideAndRemainder(list.scaledPeriod);
      lap[operation] = followsData ? parts[0].longValueExact() : 0;
      position[operation] = parts[1];
    }
    Comparator<Integer> byPosition = Comparator.comparing(operation -> position[operation]);
    orders = work.resources(circular && goal.model() == CommunicationModel.OUTORDER);
    Arrays.setAll(orders, resource -> Timetable.sorted(orders[resource], byPosition));
    // Without interleaving, node size + k is the time at which service k takes up a data set.
    int[] operations = followsData ? list.byBegin() : Timetable.sorted(work.flowOrder, byPosition);
    paths = new LongestPaths(work, circular ? 0 : work.serviceCount, operations);
    linkServices();
    for (int resource = 0; resource < orders.length; resource++) {
      linkResource(resource);
    }
  }

  private void linkServices() {
    for (int service = 0; followsData && service < work.serviceCount; service++) {
      for (int receive : work.receives[service]) {
        paths.link(receive, service, 0, -1, 0);
        if (!circular) {
          paths.link(work.size + service, receive, 0, -1, 0);
        }
      }
      for (int send : work.sends[service]) {
        paths.link(service, send, 0, -1, 0);
        if (!circular) {
          paths.link(send, work.size + service, 1, -1, 0);
        }
      }
    }
  }

  private void linkResource(int resource) {
    int[] order = orders[resource];
    for (int i = 0; i < (circular ? order.length : order.length - 1); i++) {
      int next = order[(i + 1) % order.length];
      paths.link(order[i], next, lap[order[i]] - lap[next] + (i + 1) / order.length, resource, i);
    }
  }

  /**
   * Returns the earliest list at the least period from {@code floor} up that meets a latency cap.
   */
  @Nullable Timetable leastPeriod(
      BigFraction floor, @Nullable BigFraction maxLatency, Meter meter) {
    BigFraction period = floor;
    while (true) {
      Walk walk = paths.evaluate(period, meter);
      if (walk == null) {
        return null;
      }
      BigFraction allowed = walk.cycle() ? BigFraction.ZERO : maxLatency;
      if (allowed == null || !Exact.less(allowed, walk.at(period))) {
        return timetable(period);
      }
      if (walk.laps() <= 0) {
        return null;
      }
      period = walk.length().subtract(allowed).divide(walk.laps());
      bottleneck = paths.critical;
    }
  }

  /** Returns a list of least latency with a period in a range. The latency is convex in it. */
  @Nullable Timetable leastLatency(BigFraction floor, BigFraction ceiling, Meter meter) {
    BigFraction period = ceiling;
    Walk rising = paths.evaluate(period, meter);
    while (rising != null && rising.cycle() && rising.laps() < 0) {
      period = rising.length().divide(rising.laps());
      rising = Exact.less(period, floor) ? null : paths.evaluate(period, meter);
    }
    if (rising == null || rising.cycle()) {
      return null;
    }
    bottleneck = paths.critical;
    if (rising.laps() >= 0) {
      return timetable(period);
    }
    Timetable fastest = leastPeriod(floor, null, meter);
    Walk falling = fastest == null ? null : paths.evaluate(fastest.period, meter);
    if (falling == null || falling.laps() <= 0) {
      return fastest;
    }
    while (true) {
      period = falling.length().subtract(rising.length()).divide(falling.laps() - rising.laps());
      Walk path = paths.evaluate(period, meter);
      if (path == null) {
        return null;
      } else if (path.laps() == 0 || path.at(period).equals(rising.at(period))) {
        return timetable(period);
      } else if (path.laps() > 0) {
        falling = path;
      } else {
        rising = path;
      }
    }
  }

  /**
   * Returns the neighbours on a resource, as (resource, position), that the last search found to
   * hold its result up. Only a change among them can improve it.
   */
  List<int[]> criticalNeighbours() {
    return bottleneck.stream()
        .filter(link -> link.resource() >= 0)
        .map(link -> new int[] {link.resource(), link.position()})
        .toList();
  }

  /** Exchanges an operation with the next one of a resource. Doing it twice undoes it. */
  void swap(int resource, int position) {
    int[] order = orders[resource];
    for (int operation : order) {
      paths.linksFrom.get(operation).removeIf(link -> link.resource() == resource);
    }
    int next = (position + 1) % order.length;
    int moved = order[position];
    order[position] = order[next];
    order[next] = moved;
    linkResource(resource);
  }

  private Timetable timetable(BigFraction period) {
    BigInteger scale = Exact.denominator(period);
    return followsData
        ? Timetable.unstretched(work, scale, paths.begin, Exact.numerator(period))
        : Timetable.unrolled(work, scale, paths.begin, Exact.numerator(period));
  }
}
