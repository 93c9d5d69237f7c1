package org.opsched.solver.search;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Scout;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Simulated annealing (Kirkpatrick, Gelatt and Vecchi, 1983) of the {@link Energy}. A step moves a
 * vertex or a connected piece. If that would be good but for the imbalance it causes, the processor
 * that received it passes something on, or back, which makes a swap. A model may add moves of its
 * own, which are followed by a few that relieve what they crowd.
 */
class Annealer {
  private static final int MAX_EPOCHS = 64;

  // The price of broken rules follows whether the search was mostly feasible in the last epoch.
  private static final double BREACH_PRICE_FALL = 0.85;
  private static final double BREACH_PRICE_RISE = 1.5;
  private static final double FEASIBLE_SHARE = 0.5;

  private static final int PASS_ON_TRIES = 8;
  private static final int CHAIN_LENGTH = 2;

  /** The model's own moves get one step in this many. */
  private static final int STEPS_PER_SHIFTING = 3;

  private static final int RELIEFS = 3;
  private static final int STEPS_PER_REORDERING = 4;

  // Chances in 256 that a step goes to any processor, starts at the bottleneck, or grows a piece.
  private static final int FAR_CHANCE = 25;
  private static final int BOTTLENECK_CHANCE = 60;
  private static final int PIECE_CHANCE = 120;

  /** The chance in 256 that a vertex away from its previous processor tries that one. */
  private static final int HOME_CHANCE = 128;

  /** The chance in 256 that a step starts where a rule was broken when the epoch began. */
  private static final int OFFENDER_CHANCE = 64;

  /** Quantiles of the exponential distribution, which turn a temperature into a tolerance. */
  private static final double[] TOLERANCES = new double[256];

  static {
    Arrays.setAll(TOLERANCES, at -> -StrictMath.log((at + 0.5) / TOLERANCES.length));
  }

  final Assignment placement;
  private final CompactGraph graph;
  final Rng rng;
  final Energy energy;
  private final PieceMove move;
  private final IntList undoLog = new IntList();
  private final IntList offenders = new IntList();
  private final BestSeen best;
  private final Extremes extremes;
  final Scout scout;
  long steps;
  private long shiftingCredit;
  private long reorderingCredit;

  Annealer(Assignment placement, Objective objective, Energy energy, Rng rng) {
    this.energy = energy;
    this.placement = placement;
    this.graph = placement.instance.graph();
    this.rng = rng;
    move = new PieceMove(placement, energy);
    best = new BestSeen(placement, objective);
    extremes = new Extremes(placement);
    scout = placement.loads == null ? extremes : placement.loads.scout(extremes);
  }

  /** Returns the best feasible state seen, or the current one if none was. */
  Solution best() {
    return best.solution();
  }

  /** Anneals for {@code work} steps, or until the objective is met. */
  void run(long work, double maxBreachPrice, Meter meter) {
    int processors = placement.load.length;
    if (processors < 2 || graph.size == 0) {
      return;
    }
    Scout.Shifts shifts = shifts();
    int epochs = (int) Math.max(2, Math.min(MAX_EPOCHS, work / (400 + 20L * processors)));
    for (int epoch = 0; epoch < epochs; epoch++) {
      extremes.refresh();
      energy.startEpoch(epoch, epochs, placement.load, extremes.largestLoad());
      if (placement.loads != null) {
        placement.loads.reprice(energy);
      }
      energy.breachPrice = Math.min(energy.breachPrice, maxBreachPrice);
      long feasibleSteps = 0;
      RuleLedger ledger = placement.ledger;
      long epochSteps =
          ledger == null
              ? 0
              : Math.min(work / epochs / 2, ledger.listOffenders(placement.members, offenders));
      meter.spend(epochSteps);
      for (long sinceExtremes = 0; epochSteps < work / epochs; epochSteps += steps) {
        steps = 0;
        for (int batch = 0; batch < 8; batch++) {
          long dice = rng.nextLong();
          step(energy.temperature * TOLERANCES[(int) dice & 255], dice);
        }
        reorderingCredit += steps / STEPS_PER_REORDERING;
        if (shifts != null) {
          shiftWhileDue(shifts);
        }
        feasibleSteps += placement.isFeasible() ? steps : 0;
        sinceExtremes += steps;
        if (sinceExtremes > 200 + 20L * processors) {
          extremes.refresh();
          sinceExtremes = 0;
        }
        if (!meter.spend(steps) || best.meetsObjective()) {
          return;
        }
      }
      energy.breachPrice *=
          (double) feasibleSteps > FEASIBLE_SHARE * (double) epochSteps
              ? BREACH_PRICE_FALL
              : BREACH_PRICE_RISE;
    }
  }

  Scout.@Nullable Shifts shifts() {
    return scout.shifts();
  }

  /** Takes one step that raises the energy by at most a tolerance. The dice's low byte is used. */
  void step(double tolerance, long dice) {
    int kind = (int) (dice >>> 8) & 255;
    boolean offending =
        (dice >>> 25 & 255) < OFFENDER_CHANCE && !offenders.isEmpty() && !placement.isFeasible();
    int near =
        kind >= 256 - FAR_CHANCE
            ? -1
            : kind < BOTTLENECK_CHANCE && !offending
                ? scout.overloaded(rng)
                : pick(offending ? offenders : placement.boundary);
    boolean far = near < 0;
    int seed = far ? rng.nextInt(graph.size) : near;
    int anywhere =
        (dice & 1L << 16) == 0 ? scout.idlestFor(seed) : rng.nextInt(placement.load.length);
    int home = (dice >>> 17 & 255) < HOME_CHANCE ? placement.instance.home(seed) : Rules.FREE;
    boolean homewards = home != Rules.FREE && home != placement.processorOf[seed];
    if (!propose(seed, homewards ? home : far ? anywhere : neighbourOr(seed, anywhere))) {
      return;
    }
    if (move.bestChange <= tolerance) {
      apply(move.bestSize);
      commit();
    } else if (move.unrulyChange < 0 && reorderingCredit > 0) {
      reorder();
    } else if (move.hopefulChange <= tolerance) {
      passOn(tolerance);
    }
  }

  /** Makes the unruly move, if the stages can be put in another order in which it is not. */
  private void reorder() {
    StageOrder stages = Objects.requireNonNull(Objects.requireNonNull(placement.ledger).stages);
    long before = steps;
    apply(move.unrulySize);
    if (stages.reorder()) {
      commit();
    } else {
      undo();
    }
    steps += stages.reorderingWork();
    reorderingCredit -= steps - before;
  }

  private int pick(IntList pool) {
    return pool.isEmpty() ? -1 : pool.get(rng.nextInt(pool.size()));
  }

  private void shiftWhileDue(Scout.Shifts shifts) {
    for (shiftingCredit += steps / STEPS_PER_SHIFTING; shiftingCredit > 0; ) {
      long before = steps;
      double tolerance = energy.temperature * TOLERANCES[rng.nextInt(TOLERANCES.length)];
      double spent = shifts.shift(energy, rng);
      if (spent < Double.POSITIVE_INFINITY) {
        for (int tries = 0; tries < RELIEFS && spent > tolerance; tries++) {
          int seed = shifts.crowded(rng);
          if (propose(seed, scout.idlestFor(seed)) && move.bestChange < 0) {
            spent += move.bestChange;
            apply(move.bestSize);
          }
        }
        if (spent <= tolerance) {
          commit();
        } else {
          undo();
          shifts.undo();
        }
      }
      steps += shifts.takeSteps();
      shiftingCredit -= steps - before;
    }
  }

  /** Returns the processor across one of v's cut edges, if it has any. */
  private int neighbourOr(int v, int otherwise) {
    if (placement.cutAt[v] == 0) {
      return otherwise;
    }
    int first = graph.firstArc[v];
    int end = graph.firstArc[v + 1];
    for (int arc = first + rng.nextInt(end - first); ; arc = arc + 1 == end ? first : arc + 1) {
      steps++;
      if (placement.processorOf[graph.head[arc]] != placement.processorOf[v]) {
        return placement.processorOf[graph.head[arc]];
      }
    }
  }

  private boolean propose(int seed, int target) {
    steps += 5;
    if (placement.processorOf[seed] == target
        || placement.instance.pin(seed) != Rules.FREE
        || !placement.instance.allows(seed, target)) {
      return false;
    }
    long dice = rng.nextLong();
    // Sizes follow a power law: each doubling is about half as likely.
    int maxSize =
        ((int) dice & 255) >= PIECE_CHANCE
            ? 1
            : Math.min(PieceMove.MAX_SIZE, 2 + 512 / (1 + ((int) (dice >>> 8) & 511)));
    steps += move.grow(seed, target, maxSize);
    return true;
  }

  /** Makes the hopeful move, then follows an ejection chain; undoes all if that does not pay. */
  private void passOn(double tolerance) {
    int origin = move.from;
    double spent = move.hopefulCost;
    apply(move.hopefulSize);
    for (int link = 1; link <= CHAIN_LENGTH; link++) {
      IntList crowded = placement.members[move.to];
      int entered = move.vertices[0];
      int bestSeed = -1;
      int bestTarget = -1;
      int bestSize = 0;
      double leastChange = Double.POSITIVE_INFINITY;
      for (int attempt = Math.min(PASS_ON_TRIES, crowded.size()); attempt > 0; attempt--) {
        int seed = pickMovable(entered);
        if (seed == entered
            || !propose(seed, (attempt & 1) == 0 ? origin : neighbourOr(seed, origin))) {
          continue;
        }
        if (spent + move.bestChange <= tolerance) {
          apply(move.bestSize);
          commit();
          return;
        }
        if (move.bestChange < leastChange && move.to != origin) {
          leastChange = move.bestChange;
          bestSeed = seed;
          bestTarget = move.to;
          bestSize = move.bestSize;
        }
      }
      if (link == CHAIN_LENGTH || bestSeed < 0 || leastChange > 0.5 * spent) {
        break;
      }
      steps += move.grow(bestSeed, bestTarget, bestSize);
      spent += move.bestChange;
      apply(move.bestSize);
    }
    undo();
  }

  private void undo() {
    while (!undoLog.isEmpty()) {
      int processor = undoLog.removeLast();
      placement.move(undoLog.removeLast(), processor);
    }
  }

  /** Picks a rival, preferring those on the boundary and those without edges. */
  private int pickMovable(int entered) {
    int v = scout.rivalOf(entered, rng);
    for (int retry = 0;
        retry < 3 && placement.cutAt[v] == 0 && graph.degree(v) > 0;
        retry++, steps++) {
      v = scout.rivalOf(entered, rng);
    }
    return v;
  }

  private void apply(int size) {
    for (int at = 0; at < size; at++) {
      apply(move.vertices[at], move.to);
    }
  }

  final void apply(int v, int to) {
    undoLog.add(v);
    undoLog.add(placement.processorOf[v]);
    placement.move(v, to);
    steps += 12 + 3L * graph.degree(v);
  }

  final void commit() {
    while (!undoLog.isEmpty()) {
      int processor = undoLog.removeLast();
      best.moved(undoLog.removeLast(), processor);
    }
    steps += best.update();
  }
}
