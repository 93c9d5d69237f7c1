package org.opsched.filter.timing;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;

/**
 * The least latency known at each period or any shorter one, in real time. It is made of lines,
 * falls, and at a jump has the lower value.
 */
public final class Envelope {
  /** A period and a latency. */
  public record Point(BigFraction period, BigFraction latency) {}

  /** The latency intercept - laps · period, with a way to make the list that has it at a period. */
  public record Line(BigFraction intercept, long laps, Function<BigFraction, Timetable> listAt) {
    public BigFraction at(BigFraction period) {
      return intercept.subtract(period.multiply(laps));
    }
  }

  /** Each line holds from its key to the next. */
  private final NavigableMap<BigFraction, Line> lines = new TreeMap<>(Exact::compare);

  /** Starts from a list of the least period that is of interest. */
  public Envelope(Timetable first) {
    lines.put(first.work.toTime(first.period), level(first));
  }

  private static Line level(Timetable list) {
    return new Line(list.work.toTime(list.latency), 0, period -> list);
  }

  public NavigableMap<BigFraction, Line> lines() {
    return Collections.unmodifiableNavigableMap(lines);
  }

  /** Periods below the first count as the first. */
  public BigFraction at(BigFraction period) {
    BigFraction within = Exact.max(period, lines.firstKey());
    return lineAt(within).at(within);
  }

  private Line lineAt(BigFraction period) {
    return lines.floorEntry(period).getValue();
  }

  public void add(Timetable list) {
    add(list.work.toTime(list.period), null, level(list));
  }

  /** Lowers it to a line, from one period up to another, or for ever. */
  void add(BigFraction from, @Nullable BigFraction to, Line line) {
    BigFraction start = Exact.max(from, lines.firstKey());
    if (to != null && !Exact.less(start, to)) {
      return;
    }
    Stream.of(start, to).filter(Objects::nonNull).forEach(key -> lines.put(key, lineAt(key)));
    for (BigFraction left :
        List.copyOf(
            (to == null ? lines.tailMap(start, true) : lines.subMap(start, true, to, false))
                .keySet())) {
      Line old = lineAt(left);
      int order = Exact.compare(line.at(left), old.at(left));
      boolean lower = order < 0 || (order == 0 && line.laps > old.laps);
      lines.put(left, lower ? line : old);
      if (line.laps != old.laps) {
        BigFraction crossing = line.intercept.subtract(old.intercept).divide(line.laps - old.laps);
        BigFraction right = lines.higherKey(left);
        if (Exact.less(left, crossing) && (right == null || Exact.less(crossing, right))) {
          lines.put(crossing, lower ? old : line);
        }
      }
    }
    Line before = null;
    for (Iterator<Line> each = lines.values().iterator(); each.hasNext(); ) {
      Line next = each.next();
      if (next.equals(before)) {
        each.remove();
      }
      before = next;
    }
  }

  /**
   * Returns a period at which a polyline, given by its corners, is lower; null if there is none.
   */
  @Nullable BigFraction periodWhereLower(List<Point> corners) {
    for (Point corner : corners) {
      if (Exact.less(corner.latency, at(corner.period))) {
        return corner.period;
      }
    }
    for (int at = 1; at < corners.size(); at++) {
      Point first = corners.get(at - 1);
      Point last = corners.get(at);
      BigFraction slope =
          last.latency.subtract(first.latency).divide(last.period.subtract(first.period));
      UnaryOperator<BigFraction> value =
          period -> first.latency.add(slope.multiply(period.subtract(first.period)));
      for (BigFraction right : lines.subMap(first.period, false, last.period, true).keySet()) {
        BigFraction left = Exact.max(first.period, Objects.requireNonNull(lines.lowerKey(right)));
        BigFraction below = lineAt(left).at(right).subtract(value.apply(right));
        if (below.signum() > 0) {
          // It is lower just before this key, and so half way from where the two cross.
          BigFraction above =
              Exact.max(BigFraction.ZERO, value.apply(left).subtract(lineAt(left).at(left)));
          return right.subtract(
              right.subtract(left).multiply(below).divide(below.add(above)).divide(2));
        }
      }
    }
    return null;
  }
}
