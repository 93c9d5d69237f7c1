package org.opsched.filter.timing;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.timing.Envelope.Point;
import org.opsched.filter.timing.LongestPaths.Walk;
import org.opsched.work.Meter;

/**
 * Lowers an {@link Envelope} to all lists of one graph without stretched transfers. Under rules on
 * the laps between operations, the least latency is convex and piecewise linear in the period.
 * Where that is below the envelope, the earliest list either has a clash, on whose laps the search
 * branches, or is valid, and its laps give the envelope new lines. It is exact, and exponential at
 * worst.
 */
public final class FrontSearch {
  private static final int MAX_DEPTH = 500;

  private final Workload work;
  private final CommunicationModel model;
  private final Envelope envelope;
  private final Meter meter;
  private final List<int[]> pairs = new ArrayList<>();
  private final LongestPaths paths;

  /**
   * No period below the floor is possible or of interest, and none above the ceiling helps. In
   * ticks.
   */
  private final BigFraction floor;

  private final BigFraction ceiling;

  private FrontSearch(Workload work, CommunicationModel model, Envelope envelope, Meter meter) {
    this.work = work;
    this.model = model;
    this.envelope = envelope;
    this.meter = meter;
    floor =
        Exact.max(
            BigFraction.of(new Bounds(work, model).load),
            work.toTicks(envelope.lines().firstKey()));
    ceiling = Exact.max(floor, work.toTicks(envelope.at(work.toTime(floor))));
    for (int[] users : work.resources(model == CommunicationModel.OUTORDER)) {
      for (int one = 0; one < users.length; one++) {
        for (int other = 0; other < one; other++) {
          pairs.add(new int[] {users[other], users[one]});
        }
      }
    }
    paths = flowOfData();
  }

  /** Returns whether the search was completed. The envelope must start above 0. */
  public static boolean lower(
      Envelope envelope, Workload work, CommunicationModel model, Meter meter) {
    return new FrontSearch(work, model, envelope, meter).explore(0);
  }

  private LongestPaths flowOfData() {
    LongestPaths rules = new LongestPaths(work, 0, work.flowOrder);
    for (int operation : work.flowOrder) {
      Arrays.stream(work.inputsOf(operation))
          .forEach(input -> rules.link(input, operation, 0, -1, 0));
    }
    for (int service = 0;
        service < work.serviceCount && model == CommunicationModel.INORDER;
        service++) {
      for (int send : work.sends[service]) {
        Arrays.stream(work.receives[service])
            .forEach(receive -> rules.link(send, receive, 1, -1, 0));
      }
    }
    return rules;
  }

  private boolean explore(int depth) {
    while (depth < MAX_DEPTH) {
      BigFraction time = envelope.periodWhereLower(corners(paths, meter));
      if (time == null || meter.exhausted()) {
        return !meter.exhausted();
      }
      BigFraction period = work.toTicks(time);
      paths.evaluate(period, Meter.unlimited());
      BigInteger length = Exact.numerator(period);
      LongestPaths settled = flowOfData();
      for (int[] pair : pairs) {
        int first = pair[0];
        int second = pair[1];
        BigInteger gap = paths.begin[second].subtract(paths.begin[first]);
        BigInteger phase = gap.mod(length);
        long laps = gap.subtract(phase).divide(length).longValueExact();
        if (phase.compareTo(work.duration[first].multiply(Exact.denominator(period))) < 0) {
          return branch(first, second, laps, depth);
        }
        if (phase.add(work.duration[second].multiply(Exact.denominator(period))).compareTo(length)
            > 0) {
          return branch(second, first, -1 - laps, depth);
        }
        settled.link(first, second, -laps, -1, 0);
        settled.link(second, first, laps + 1, -1, 0);
      }
      lowerTo(settled);
    }
    return false;
  }

  /** The second begins within a copy of the first, and must come after that copy or before it. */
  private boolean branch(int first, int second, long laps, int depth) {
    paths.link(first, second, -laps, -1, 0);
    boolean completed = explore(depth + 1);
    paths.dropLastLinkFrom(first);
    paths.link(second, first, laps, -1, 0);
    completed = completed && explore(depth + 1);
    paths.dropLastLinkFrom(second);
    return completed;
  }

  private void lowerTo(LongestPaths settled) {
    Function<BigFraction, Timetable> listAt =
        time -> {
          BigFraction period = work.toTicks(time);
          settled.evaluate(period, Meter.unlimited());
          return Timetable.unstretched(
              work, Exact.denominator(period), settled.begin, Exact.numerator(period));
        };
    List<Point> corners = corners(settled, Meter.unlimited());
    meter.spend(2000L * work.size * corners.size());
    Point last = corners.get(0);
    for (Point next : corners) {
      if (Exact.less(next.latency(), last.latency())) {
        long laps =
            last.latency()
                .subtract(next.latency())
                .divide(next.period().subtract(last.period()))
                .longValue();
        envelope.add(
            last.period(),
            next.period(),
            new Envelope.Line(last.latency().add(last.period().multiply(laps)), laps, listAt));
        last = next;
      }
    }
    envelope.add(listAt.apply(last.period()));
  }

  /**
   * Returns the corners of the least latency under some rules, in real time; none if no period
   * suits.
   */
  private List<Point> corners(LongestPaths rules, Meter effort) {
    End left = end(rules, floor, 1, effort);
    End right = left == null ? null : end(rules, ceiling, -1, effort);
    List<Point> corners = new ArrayList<>();
    if (left != null && right != null) {
      corners.add(inTime(left));
      addCorners(rules, left, right, corners, effort);
    }
    return corners;
  }

  /** A period, and the longest path there. */
  private record End(BigFraction period, Walk path) {}

  private Point inTime(End end) {
    return new Point(work.toTime(end.period), work.toTime(end.path.at(end.period)));
  }

  /** Moves the period up or down until no cycle is positive, by Newton's method. */
  private @Nullable End end(LongestPaths rules, BigFraction start, int direction, Meter effort) {
    for (BigFraction period = start; !Exact.less(period, floor) && !Exact.less(ceiling, period); ) {
      Walk walk = rules.evaluate(period, effort);
      if (walk == null || (walk.cycle() && walk.laps() * direction <= 0)) {
        return null;
      } else if (!walk.cycle()) {
        return new End(period, walk);
      }
      period = walk.length().divide(walk.laps());
    }
    return null;
  }

  /** Adds the corners after one end, up to the other (Eisner and Severance, 1976). */
  private void addCorners(
      LongestPaths rules, End left, End right, List<Point> corners, Meter effort) {
    if (left.path.laps() != right.path.laps()) {
      BigFraction crossing =
          left.path
              .length()
              .subtract(right.path.length())
              .divide(left.path.laps() - right.path.laps());
      Walk path =
          Exact.less(left.period, crossing) && Exact.less(crossing, right.period)
              ? rules.evaluate(crossing, effort)
              : null;
      if (path != null && path.at(crossing).equals(left.path.at(crossing))) {
        corners.add(inTime(new End(crossing, path)));
      } else if (path != null) {
        addCorners(rules, left, new End(crossing, path), corners, effort);
        addCorners(rules, new End(crossing, path), right, corners, effort);
        return;
      }
    }
    if (Exact.less(left.period, right.period)) {
      corners.add(inTime(right));
    }
  }
}
