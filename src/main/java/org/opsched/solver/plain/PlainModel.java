package org.opsched.solver.plain;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.cover.PieceCover;
import org.opsched.solver.reduce.MinimumCutRule;
import org.opsched.solver.reduce.WorthlessEdges;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Proof;
import org.opsched.solver.search.Search;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/** Identical processors, on which a cut edge changes two loads and no other. */
public class PlainModel extends Model {
  private static final double FOREST_CAP_SPREAD = 0.25;
  private static final int RESOLVE_PERCENT = 30;
  private static final long RESOLVE_WORK_PER_VERTEX = 1000;
  private static final int REGION_PROCESSORS = 16;
  private static final int MIN_REGION_PROCESSORS = 4;

  /**
   * Up to this size, branching on vertices proves more than a cover by pieces does for the same
   * work.
   */
  private static final int ENUMERABLE = 16;

  @Override
  public Contraction reduceQuickly(Instance instance, Meter meter) {
    return WorthlessEdges.contract(instance.relaxation(), meter.slice(0));
  }

  @Override
  public Contraction reduceThoroughly(Instance instance, Meter meter) {
    long pass = instance.graph().passWork();
    Contraction first =
        WorthlessEdges.contract(instance.relaxation(), meter.slice(100_000 + 60 * pass));
    Meter share = meter.slice(Math.min(meter.remaining() / 8, 2_000_000 + 20 * pass));
    return first.then(MinimumCutRule.contract(first.coarse.relaxation(), share));
  }

  /** Starts from the pieces of the forest if that is nearly the whole graph. */
  @Override
  public Solution construct(Attempt attempt, @Nullable Forest forest) {
    Instance instance = attempt.instance();
    int arcs = instance.graph().arcCount();
    if (forest != null && instance.rules() == null && arcs > 0 && arcs < 2.3 * instance.size()) {
      double spread = FOREST_CAP_SPREAD * attempt.rng().nextDouble() * attempt.rng().nextDouble();
      long cap = (long) ((double) attempt.goal().bound() * (1.02 - spread));
      Solution seeded = ForestSeeding.build(attempt, forest, cap);
      if (seeded != null) {
        return seeded;
      }
    }
    return super.construct(attempt, forest);
  }

  /** Re-solves a few processors around the busiest, again and again. */
  @Override
  public @Nullable Solution mutate(Attempt attempt, Solution parent, int roll) {
    Instance instance = attempt.instance();
    if (roll >= RESOLVE_PERCENT || instance.processors() < 4 || instance.limitsMoves()) {
      return null;
    }
    Meter meter = attempt.meter();
    Rng rng = attempt.rng();
    Solution current = parent;
    for (long end = meter.spent() + attempt.work();
        meter.spent() < end
            && current.responseTime > attempt.goal().goodEnough()
            && meter.spend(3 * instance.graph().passWork()); ) {
      int size = 2 + rng.nextInt(Math.min(6, instance.processors() / 2));
      Regions.Region region =
          Objects.requireNonNull(new Regions(instance.relaxation(), current).next(size, rng));
      int[] result = current.processorOf.clone();
      long share = Math.min(attempt.work() / 4, RESOLVE_WORK_PER_VERTEX * region.size());
      if (region.improve(attempt.withWork(share), rng.nextInt(2) == 0, 1, result)) {
        current = instance.evaluate(result);
      }
    }
    return current;
  }

  /** Packing is all there is to a graph without edges, and a last touch for the others. */
  @Override
  public Solution finish(Attempt attempt, Solution child) {
    Instance instance = attempt.instance();
    if (instance.rules() != null || instance.size() > Search.LARGE) {
      return child;
    }
    long work = instance.graph().arcCount() == 0 ? attempt.work() : attempt.work() / 16;
    return Repacking.improve(attempt.goal(), child, work, attempt.rng(), attempt.meter());
  }

  @Override
  public @Nullable Supplier<Solution> divide(
      Attempt attempt, Solution current, int tasks, Round round) {
    Instance instance = attempt.instance();
    Rng rng = attempt.rng();
    if (instance.limitsMoves() || instance.processors() < 8 || rng.nextInt(8) == 0) {
      return null;
    }
    Regions regions = new Regions(instance.relaxation(), current);
    int[] result = current.processorOf.clone();
    int size =
        Math.min(
            REGION_PROCESSORS,
            Math.max(MIN_REGION_PROCESSORS, (instance.processors() + 1) / tasks));
    long limit = round.unreserved();
    for (Regions.Region next = regions.next(size, rng);
        next != null;
        next = regions.next(size, rng)) {
      Regions.Region region = next;
      Rng own = rng.split();
      double heat = Search.randomHeat(rng);
      double share = (double) region.size() / instance.size();
      long work = (long) (share * (double) attempt.work());
      round.add(
          (long) (share * (double) limit),
          part -> region.improve(new Attempt(attempt.goal(), work, own, part), false, heat, result),
          improved -> {});
    }
    return () -> instance.evaluate(result);
  }

  @Override
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    PieceCover cover = new PieceCover();
    if (incumbent.instance.size() <= ENUMERABLE || !cover.isOpen(incumbent)) {
      return List.of();
    }
    cover.advance(incumbent, meter.slice(Math.min(standard, meter.expectedWork()) / 3 * 2));
    return List.of(new Proof(() -> cover.isOpen(incumbent) ? 2 : 0, standard, 3, cover::advance));
  }

  /** Without edges rounds are cheap and often end in a proof. Under rules, gains come in leaps. */
  @Override
  public boolean gainsSteadily(Instance instance) {
    return instance.graph().arcCount() > 0 && instance.rules() == null;
  }
}
