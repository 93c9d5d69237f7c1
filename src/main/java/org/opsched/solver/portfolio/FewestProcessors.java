package org.opsched.solver.portfolio;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Tidying;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Among the schedules of one response time, looks for the fewest processors, and on those for the
 * least communication. It bisects the number with short searches, and anneals the communication.
 * Branch and bound then settles both, if its work suffices.
 *
 * <p>Contraction loses nothing here, as it raises no load and wakes no processor.
 */
final class FewestProcessors {
  /** With less than this share of their time to spare, processors leave an anneal no room. */
  private static final double LEAST_SLACK = 0.05;

  /**
   * Above this size, a search for fewer processors must stand to free one in {@link
   * #WORTH_FREEING}.
   */
  private static final int HUGE = 20_000;

  private static final int WORTH_FREEING = 6;

  private final Model model;
  private final Instance instance;
  private final long limit;
  private final long work;
  private final Rng rng;

  /** The processors in use, and the schedule as one of just these. */
  private int[] used;

  private Solution best;

  private FewestProcessors(Run run, long work, Rng rng) {
    this.work = work;
    model = run.model;
    instance = run.incumbent().instance;
    this.rng = rng;
    Solution found = run.incumbent().best();
    limit = found.responseTime;
    used = IntStream.range(0, instance.processors()).toArray();
    best = found;
    adopt(used, found);
  }

  /**
   * Returns a schedule that is no slower than the run's best, which is feasible.
   *
   * @param work the work of one short search
   * @param proofWork the work for branch and bound
   */
  static Solution tidy(Run run, long work, long proofWork, Rng rng, Meter meter) {
    FewestProcessors tidying = new FewestProcessors(run, work, rng);
    Instance instance = tidying.instance;
    Meter proving = meter.slice(run.model.canEnumerate(instance) ? proofWork : 0);
    tidying.dropProcessors(meter, proving);
    tidying.cutCommunication(meter, proving);
    // Among processors that are all alike, the idle ones come last.
    return Arrays.stream(instance.symmetryClasses()).allMatch(first -> first == 0)
        ? tidying.best
        : tidying.best.among(instance.processors(), tidying.used);
  }

  private void dropProcessors(Meter meter, Meter proving) {
    int needed =
        (int)
            Math.max(1, Longs.ceilDiv(instance.relaxation().graph().totalCost, Math.max(1, limit)));
    Rules rules = instance.rules();
    needed = rules == null ? needed : Math.max(needed, rules.fewestProcessors());
    // A search is worth trying where today's loads would fit, as merging saves only some of them.
    int failed = Math.max(needed, enoughForLoads()) - 1;
    for (int count = failed + 1;
        count < used.length - (instance.size() > HUGE ? used.length / WORTH_FREEING : 0)
            && meter.spend(1);
        count = (failed + 1 + used.length) / 2) {
      int[] chosen = instance.preferredProcessors(count);
      if (chosen.length >= used.length || !adopt(chosen, reach(instance.on(chosen), meter))) {
        failed = count;
      }
    }
    while (needed < used.length && !proving.exhausted()) {
      int[] chosen = instance.preferredProcessors(used.length - 1);
      if (chosen.length >= used.length
          || !adopt(chosen, model.find(instance.on(chosen), limit, Long.MAX_VALUE, proving))) {
        return;
      }
    }
  }

  private Solution reach(Instance fewer, Meter meter) {
    return model.construct(new Attempt(new Goal(fewer, limit, limit), work, rng, meter), null);
  }

  /** Counts the strongest processors that would hold the present loads. */
  private int enoughForLoads() {
    double left =
        IntStream.range(0, used.length)
            .mapToDouble(slot -> instance.power(used[slot]) * (double) best.loads[slot])
            .sum();
    int[] strongest = instance.strongestFirst();
    int count = 0;
    while (left > 0 && count < used.length) {
      left -= instance.power(strongest[count++]) * (double) limit;
    }
    return count;
  }

  private void cutCommunication(Meter meter, Meter proving) {
    if (best.totalLoad() == instance.relaxation().graph().totalCost) {
      return;
    }
    Instance part = instance.on(used);
    if ((double) best.totalLoad() < (1 - LEAST_SLACK) * (double) limit * used.length) {
      best = Tidying.lessCommunication(part, best, limit, work, rng, meter);
    }
    for (Solution better = best; better != null; ) {
      best = better;
      better = proving.exhausted() ? null : model.find(part, limit, best.totalLoad() - 1, proving);
    }
  }

  /** Takes a schedule of the chosen processors if it is within the limit, without the idle ones. */
  private boolean adopt(int[] chosen, @Nullable Solution found) {
    if (found == null || !found.feasible || found.responseTime > limit) {
      return false;
    }
    boolean[] busy = new boolean[chosen.length];
    for (int slot : found.processorOf) {
      busy[slot] = true;
    }
    // A graph without operators keeps one processor.
    busy[0] |= found.processorOf.length == 0;
    int[] kept = IntStream.range(0, busy.length).filter(slot -> busy[slot]).toArray();
    used = Arrays.stream(kept).map(slot -> chosen[slot]).toArray();
    best =
        kept.length == chosen.length
            ? found
            : instance
                .on(used)
                .inPhases(found.phaseOf)
                .evaluate(
                    Arrays.stream(found.processorOf)
                        .map(slot -> Arrays.binarySearch(kept, slot))
                        .toArray());
    return true;
  }
}
