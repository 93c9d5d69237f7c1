package org.opsched.solver.search;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * The multilevel scheme (Hendrickson and Leland, 1995; Karypis and Kumar, 1998) on the true
 * objective: coarsen, then anneal each level from the coarsest to the finest. Given a schedule to
 * start from, coarsening keeps its cut edges, as in Walshaw's iterated multilevel (2004). A cycle
 * costs O(n + m) besides the annealing work that it is given, and O(log p) times that if it needs a
 * balanced start.
 */
public final class Multilevel {
  /** The largest cluster, as a share of what a processor gets. */
  private static final double CLUSTER_SHARE = 0.4;

  private static final int CLUSTERS_PER_MEMORY = 3;
  private static final int COARSEST_PER_PROCESSOR = 3;

  /** A balanced start needs about this many vertices for each part to shape them well. */
  private static final int BALANCED_PER_PROCESSOR = 16;

  /** A packed start that comes this close to the bound leaves a balanced one little to gain. */
  static final double CLOSE_TO_BOUND = 1.3;

  private static final double BALANCED_HEAT = 0.4;

  private static final int MAX_ATTEMPTS = 8;
  private static final double GAP_FOR_ALL_WORK = 0.1;
  private static final double LEAST_SHARE_OF_WORK = 0.15;

  private final Instance instance;
  private final long bound;
  private final Objective objective;
  private final Rng rng;
  private final Meter meter;

  public Multilevel(Goal goal, Rng rng, Meter meter) {
    this(
        goal.instance(),
        goal.bound(),
        new LeastLargestLoad(goal.bound(), goal.goodEnough()),
        rng,
        meter);
  }

  /** {@code bound} estimates the response time from below, and so scales the clusters. */
  Multilevel(Instance instance, long bound, Objective objective, Rng rng, Meter meter) {
    this.instance = instance;
    this.bound = bound;
    this.objective = objective;
    this.rng = rng;
    this.meter = meter;
  }

  /**
   * Builds a schedule from nothing. Packing the coarsest clusters suits cheap edges and uneven
   * costs. With dear edges it ends on few processors, from where every single cut is a loss; so if
   * it stays far from the bound, a balanced start competes with it.
   */
  public Solution construct(long work) {
    Hierarchy hierarchy = coarsen(null);
    int coarsest = hierarchy.depth();
    int meeting = meetingDepth(hierarchy);
    meter.spend(10 * hierarchy.level(coarsest).graph().passWork());
    int[] packed = GreedyPacking.pack(hierarchy.level(coarsest), null);
    Descent descent =
        new Descent(
            hierarchy, objective, worthwhile(work, hierarchy.level(coarsest), packed), rng, meter);
    Assignment chosen = descent.run(packed, instance.phases(), coarsest, meeting, 1);
    double heat = StrictMath.pow(Descent.COOLING_PER_LEVEL, coarsest - meeting + 1);
    if (chosen != null
        && descent.promise(chosen) > CLOSE_TO_BOUND * (double) bound
        && instance.graph().arcCount() > 0) {
      Instance level = hierarchy.level(meeting);
      int[] cut = BalancedStart.bisected(level, instance.processors(), 1, rng, meter);
      int[] grown = BalancedStart.agglomerated(level, rng, meter);
      int[] start =
          descent.promise(new Assignment(level, grown, meter))
                  < descent.promise(new Assignment(level, cut, meter))
              ? grown
              : cut;
      Assignment balanced = descent.run(start, instance.phases(), meeting, meeting, BALANCED_HEAT);
      if (balanced == null || descent.promise(balanced) < descent.promise(chosen)) {
        chosen = balanced;
        heat = BALANCED_HEAT;
      }
    }
    if (chosen != null && meeting > 0) {
      descent.run(
          hierarchy.expand(chosen.processorOf, meeting), chosen.phases(), meeting - 1, 0, heat);
    }
    return descent.best();
  }

  /** For a caller that settles short of the bound, the work follows what there is left to gain. */
  private long worthwhile(long work, Instance coarsest, int[] packed) {
    if (!objective.isMetBy(Longs.saturatedSum(bound, 1), 0)) {
      return work;
    }
    Solution start = coarsest.evaluate(packed);
    double gap = (double) start.responseTime / (double) Math.max(1, bound) - 1;
    double share = Math.max(LEAST_SHARE_OF_WORK, gap / GAP_FOR_ALL_WORK);
    return start.feasible && share < 1 ? (long) (share * (double) work) : work;
  }

  /** Builds a schedule from a careful bisection of the finest level into {@code parts}. */
  Solution constructBalanced(int parts, long work) {
    long before = meter.spent();
    // Attempts often end early, and one wrong cut is more than annealing can mend.
    long affordable = 2 * work / BalancedStart.work(instance, parts);
    int attempts = (int) Math.max(1, Math.min(MAX_ATTEMPTS, affordable));
    int[] start = BalancedStart.bisected(instance, parts, attempts, rng, meter);
    return polish(start, Math.max(work / 4, work - (meter.spent() - before)), BALANCED_HEAT);
  }

  /** Returns the depth of the coarsest level that is fine enough for a balanced start. */
  private int meetingDepth(Hierarchy hierarchy) {
    int depth = hierarchy.depth();
    while (depth > 0
        && hierarchy.level(depth).size() < (long) BALANCED_PER_PROCESSOR * instance.processors()) {
      depth--;
    }
    return depth;
  }

  /**
   * Improves a schedule; the result is never worse. Only vertices with equal labels merge, and
   * these must share a processor.
   */
  public Solution improve(int[] start, int[] label, long work, double heat) {
    return refine(coarsen(label), start, work, heat);
  }

  /** Anneals a schedule without coarsening; the result is never worse. */
  public Solution polish(int[] start, long work, double heat) {
    return refine(new Hierarchy(instance), start, work, heat);
  }

  private Solution refine(Hierarchy hierarchy, int[] start, long work, double heat) {
    Descent descent = new Descent(hierarchy, objective, work, rng, meter);
    descent.run(hierarchy.toCoarsest(start), instance.phases(), hierarchy.depth(), 0, heat);
    return descent.best();
  }

  private Hierarchy coarsen(int @Nullable [] label) {
    double share = CLUSTER_SHARE * (0.75 + 0.5 * rng.nextDouble());
    Rules rules = instance.rules();
    Coarsening.Caps caps =
        new Coarsening.Caps(
            (long) (share * (double) bound),
            (long) (share * (double) instance.graph().totalCost / instance.processors()),
            rules == null ? 0 : rules.meanCapacity / CLUSTERS_PER_MEMORY);
    return Hierarchy.coarsen(
        instance, label, (long) COARSEST_PER_PROCESSOR * instance.processors(), caps, rng, meter);
  }
}
