package org.opsched.solver.search;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Scout;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Rng;

/**
 * Anneals an instance with about one vertex for each processor and phase, where a move alone
 * overloads its target, and what matters is who sits next to whom. A step exchanges two vertices,
 * or moves one, to a processor that is fast enough for it.
 */
public final class Seating extends Annealer {
  /** The temperatures, as shares of the time of a phase. */
  private static final double[] HEATS = {0.12, 0.06, 0.03};

  /** The energy is soft, so that each of several overloaded processors counts. */
  private static final double SOFT = 0.2;

  private static final int TARGETS_TRIED = 8;

  /** A target suits a vertex that takes no more than this many times as long as where it is. */
  private static final double SLOWER = 1.1;

  private final Instance instance;
  private final Ledger loads;
  private final boolean alone;

  private Seating(
      Assignment placement, Objective objective, Energy energy, boolean alone, Rng rng) {
    super(placement, objective, energy, rng);
    this.alone = alone;
    instance = placement.instance;
    loads = Objects.requireNonNull(placement.loads);
  }

  /**
   * Returns a schedule that is no worse than the start. The instance must have a {@link Ledger},
   * and no order or move limit.
   *
   * @param alone whether each vertex must keep a processor to itself
   */
  public static Solution improve(Attempt attempt, int[] start, boolean alone) {
    Instance instance = attempt.instance();
    Objective objective = new LeastLargestLoad(attempt.goal().bound(), attempt.goal().goodEnough());
    Solution best = instance.evaluate(start);
    Assignment placement = new Assignment(instance, start.clone());
    double phaseTime = (double) attempt.goal().bound() / instance.phaseCount();
    Rules rules = instance.rules();
    for (double heat : HEATS) {
      double soft = SOFT * (double) Math.max(1, placement.responseTime());
      Energy energy = new SoftMaximum(heat * phaseTime, soft, soft / 2);
      energy.breachPrice =
          rules == null
              ? 0
              : phaseTime * Math.min(1, 4 * rules.typicalMemory / (1 + rules.meanCapacity));
      Seating seating = new Seating(placement, objective, energy, alone, attempt.rng());
      seating.run(attempt.work() / HEATS.length, Double.POSITIVE_INFINITY, attempt.meter());
      best = seating.best().orBetter(best);
    }
    return best;
  }

  /** The phases stay as they are. */
  @Override
  Scout.@Nullable Shifts shifts() {
    return null;
  }

  @Override
  void step(double tolerance, long dice) {
    int overloaded = (dice >>> 8 & 3) == 0 ? scout.overloaded(rng) : -1;
    int v = overloaded >= 0 ? overloaded : rng.nextInt(instance.size());
    int from = placement.processorOf[v];
    int to = targetFor(v, from, (dice >>> 10 & 3) > 0);
    steps += 10;
    if (to == from || !mayGo(v, to)) {
      return;
    }
    int partner = alone || (dice >>> 12 & 7) > 0 ? partnerFor(v, to, (dice >>> 15 & 7) > 0) : -1;
    if (partner >= 0 && !mayGo(partner, from)) {
      return;
    }
    if (change(v, partner, from, to) <= tolerance) {
      apply(v, to);
      if (partner >= 0) {
        apply(partner, from);
      }
      commit();
    }
  }

  private boolean mayGo(int v, int to) {
    return instance.pin(v) == Rules.FREE && instance.allows(v, to);
  }

  /** Half the time, the target is the nearest to one of v's neighbours among those that suit. */
  private int targetFor(int v, int from, boolean suitable) {
    CompactGraph graph = instance.graph();
    double longest = SLOWER * ((double) graph.cost[v] + instance.extraTime(v, from));
    int neighbour =
        graph.degree(v) > 0 && rng.nextInt(2) == 0
            ? placement.processorOf[graph.head[graph.firstArc[v] + rng.nextInt(graph.degree(v))]]
            : -1;
    int best = rng.nextInt(instance.processors());
    long nearest = Long.MAX_VALUE;
    for (int tries = 0; tries < TARGETS_TRIED && suitable && nearest > 0; tries++, steps += 2) {
      int k = rng.nextInt(instance.processors());
      long distance = neighbour < 0 ? 0 : instance.place(k) ^ instance.place(neighbour);
      if (k != from
          && distance < nearest
          && instance.allows(v, k)
          && (double) graph.cost[v] + instance.extraTime(v, k) <= longest) {
        best = k;
        nearest = distance;
      }
    }
    return best;
  }

  /** Returns a vertex on a processor, or -1 if there is none. */
  private int partnerFor(int v, int processor, boolean inSamePhase) {
    IntList members = placement.members[processor];
    int partner = -1;
    for (int at = 0, first = members.isEmpty() ? 0 : rng.nextInt(members.size());
        at < members.size();
        at++, steps++) {
      partner = members.get((first + at) % members.size());
      if (!inSamePhase || instance.phaseAt(partner) == instance.phaseAt(v)) {
        return partner;
      }
    }
    return alone ? partner : -1;
  }

  private double change(int v, int partner, int from, int to) {
    RuleLedger ledger = placement.ledger;
    double breach = ledger == null ? 0 : ledger.clashChange(v, to);
    steps += loads.shift(v, from, to);
    placement.processorOf[v] = to;
    if (partner >= 0) {
      breach += ledger == null ? 0 : ledger.clashChange(partner, from);
      steps += loads.shift(partner, to, from);
    }
    double change = loads.change(energy);
    if (partner >= 0) {
      loads.unshift(partner, to, from);
    }
    placement.processorOf[v] = from;
    loads.unshift(v, from, to);
    loads.discard();
    if (ledger != null) {
      long[] memory = ledger.rules.memory;
      breach += ledger.overflowChange(from, to, memory[v] - (partner < 0 ? 0 : memory[partner]));
      breach += partner < 0 ? ledger.idleChange(from, to, 1) : 0;
    }
    return change + energy.breachPrice * breach;
  }
}
