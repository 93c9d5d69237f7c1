package org.opsched.filter.timing;

import java.math.BigInteger;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.numbers.fraction.BigFraction;
import org.jspecify.annotations.Nullable;
import org.opsched.filter.core.Exact;
import org.opsched.filter.core.Workload;
import org.opsched.filter.model.CommunicationModel;
import org.opsched.filter.timing.LapSearch.Answer;
import org.opsched.filter.timing.LapSearch.Rules;
import org.opsched.run.Proofs;
import org.opsched.work.Meter;

/**
 * The exact search of the one-port models. It asks {@link LapSearch} for a list just below the best
 * value, tightens what it gets, and asks again; a refusal proves the best value optimal.
 */
final class ExactTiming {
  /** Beyond this the table of distances makes each step too slow to pay. */
  static final int MAX_OPERATIONS = 300;

  private static final long PROBE_STEPS = 3_000_000;
  private static final int BISECTIONS = 6;

  private final Workload work;
  private final Bounds bounds;
  private final BigFraction periodFloor;
  private final Incumbent incumbent;
  private final Goal goal;
  private final LocalTiming tightener;
  private final long seed;
  private final Map<Rules, LapSearch> searches = new EnumMap<>(Rules.class);

  ExactTiming(
      Bounds bounds,
      BigFraction periodFloor,
      Incumbent incumbent,
      LocalTiming tightener,
      long seed) {
    work = bounds.work;
    goal = incumbent.goal;
    this.bounds = bounds;
    this.periodFloor = periodFloor;
    this.incumbent = incumbent;
    this.tightener = tightener;
    this.seed = seed;
  }

  /** Improves the list until it is proven best or the meter ends. */
  void descend(Meter meter) {
    while (!incumbent.isDone() && !meter.exhausted()) {
      BigFraction toBeat = incumbent.toBeat();
      if (ask(toBeat == null ? null : justBelow(toBeat), meter).refuted()) {
        if (toBeat == null) {
          incumbent.proveInfeasible();
        } else {
          incumbent.raiseBound(toBeat, Proofs.BRANCH_AND_BOUND);
        }
      }
    }
  }

  /** Asks briefly for a list at the bound, which is often reached. */
  void probeBound(Meter meter) {
    if (!incumbent.isDone()) {
      ask(incumbent.bound(), meter.slice(PROBE_STEPS));
    }
  }

  /** Asks briefly at values between the bound and the best, to move both. */
  void bisect(Meter meter) {
    BigFraction high = incumbent.toBeat();
    for (int i = 0; i < BISECTIONS && high != null && !incumbent.isDone(); i++) {
      BigFraction sum = incumbent.bound().add(high);
      BigFraction middle = BigFraction.of(Exact.times(BigInteger.valueOf(8), sum)).divide(16);
      if (ask(middle, meter.slice(PROBE_STEPS)).refuted()) {
        incumbent.raiseBound(middle, Proofs.BRANCH_AND_BOUND);
      } else {
        high = Exact.min(middle, Objects.requireNonNull(incumbent.toBeat()));
      }
    }
  }

  /**
   * Returns a limit such that a list below {@code value} exists only if one within the limit does.
   * With all laps fixed the optimum is a vertex of a linear program, whose denominator divides that
   * of the cap times a number of laps on one or two simple paths.
   */
  private BigFraction justBelow(BigFraction value) {
    BigFraction cap = goal.cap();
    BigInteger laps = BigInteger.valueOf(goal.periodMatters() ? work.size : 1);
    if (cap != null && goal.interleaves()) {
      BigInteger latency = Exact.times(BigInteger.ONE, goal.minimised(cap, value));
      laps = laps.multiply(latency.divide(bounds.load).add(BigInteger.valueOf(3))).shiftLeft(1);
    }
    if (!goal.periodMatters()) {
      return BigFraction.of(
          Exact.ceilDiv(Exact.numerator(value), Exact.denominator(value)).subtract(BigInteger.ONE));
    }
    BigInteger grain =
        laps.multiply(Exact.denominator(value))
            .multiply(cap == null ? BigInteger.ONE : Exact.denominator(cap));
    return value.subtract(BigFraction.of(BigInteger.ONE, grain));
  }

  /** Looks for a list within the cap whose value is at most {@code limit}, if that is given. */
  private Answer ask(@Nullable BigFraction limit, Meter meter) {
    Answer answer =
        goal.minimisesPeriod()
            ? decide(limit, goal.cap(), meter)
            : decide(goal.cap(), limit, meter);
    Timetable list = answer.list();
    if (list != null) {
      tightener.offerTightened(list, meter);
    }
    return answer;
  }

  private Answer decide(
      @Nullable BigFraction maxPeriod, @Nullable BigFraction maxLatency, Meter meter) {
    if ((maxPeriod != null && Exact.less(maxPeriod, periodFloor))
        || (maxLatency != null && Exact.less(maxLatency, BigFraction.of(bounds.latency)))) {
      return Answer.REFUTED;
    }
    if (maxPeriod == null || (maxLatency != null && !Exact.less(maxPeriod, maxLatency))) {
      // One data set at a time: the period is the latency.
      return search(Rules.PORTS).decide(Objects.requireNonNull(maxLatency), maxLatency, meter);
    }
    if (goal.model() == CommunicationModel.INORDER) {
      return search(Rules.IN_ORDER).decide(maxPeriod, maxLatency, meter);
    }
    if (maxLatency == null) {
      return search(Rules.CIRCLE).decide(maxPeriod, null, meter);
    }
    Answer atCap = search(Rules.FLOW).decide(maxPeriod, maxLatency, meter);
    if (!atCap.refuted() || maxPeriod.equals(periodFloor)) {
      return atCap;
    }
    if (decide(null, maxLatency, meter).refuted() || decide(maxPeriod, null, meter).refuted()) {
      return Answer.REFUTED;
    }
    return sweep(maxPeriod, maxLatency, meter);
  }

  /**
   * Under a latency cap a shorter period may work where a longer one fails. So all are tried, from
   * the floor up: each refutation says how far it holds.
   */
  private Answer sweep(BigFraction maxPeriod, BigFraction maxLatency, Meter meter) {
    BigFraction period =
        goal.minimisesPeriod() ? Exact.max(periodFloor, incumbent.bound()) : periodFloor;
    while (period != null && Exact.less(period, maxPeriod)) {
      if (goal.minimisesPeriod()) {
        incumbent.raiseBound(period, Proofs.BRANCH_AND_BOUND);
      }
      Answer answer = search(Rules.FLOW).decide(period, maxLatency, meter);
      if (!answer.refuted()) {
        return answer;
      }
      period = answer.refutedUntil();
    }
    return Answer.REFUTED;
  }

  private LapSearch search(Rules rules) {
    boolean wholeServers = goal.model() == CommunicationModel.OUTORDER && rules != Rules.PORTS;
    LapSearch search =
        searches.computeIfAbsent(
            rules, key -> new LapSearch(work, rules, work.resources(wholeServers), seed));
    Timetable best = incumbent.best();
    if (best != null) {
      search.follow(best);
    }
    return search;
  }
}
