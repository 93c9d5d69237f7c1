package org.opsched.solver.stages;

import java.util.ArrayList;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.ClusterModel;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.search.Homecoming;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import java.util.List;
import org.opsched.work.Meter;
import org.jspecify.annotations.Nullable;
import java.util.Objects;
import org.opsched.solver.search.Proof;
import org.opsched.work.Rng;
import org.opsched.solver.compact.Solution;

/** A cluster through which data must flow one way. */
public final class StageModel extends ClusterModel {
  private static final int RESLICE_PERCENT = 60;
  private static final int COARSENING_PASSES = 8;
  private static final double HEAT = 0.4;

  @Override
  public Solution construct(Attempt attempt, @Nullable Forest forest) {
    return sliced(attempt, null);
  }

  @Override
  public Solution constructBalanced(Attempt attempt, int parts) {
    return sliced(attempt, null);
  }

  @Override
  public int[] restart(Attempt attempt, int round, int[] last) {
    return round % 2 == 0 ? sliced(attempt, null).processorOf : last;
  }

  @Override
  public @Nullable Solution rebuild(Attempt attempt, Solution best) {
    return null;
  }

  @Override
  public @Nullable Solution mutate(Attempt attempt, Solution parent, int roll) {
    return roll < RESLICE_PERCENT && parent.feasible && !attempt.instance().limitsMoves()
        ? sliced(attempt, parent)
        : null;
  }

  /** Slices topological orders, which follow a guide's stages if there is one, and anneals. */
  private static Solution sliced(Attempt attempt, @Nullable Solution guide) {
    Instance instance = attempt.instance();
    long work = attempt.work();
    int[] start =
        Slicing.best(ClusterInstance.of(instance), guide, work / 2, attempt.rng(), attempt.meter());
    int[] allowed =
        GreedyPacking.pack(
            instance, instance.limitsMoves() ? Homecoming.renumbered(instance, start) : start);
    // Where the work is less than coarsening would take, it is better spent on the boundaries.
    return work < COARSENING_PASSES * instance.graph().passWork()
        ? attempt.multilevel().polish(allowed, work / 2, HEAT)
        : attempt.multilevel().improve(allowed, allowed, work / 2, HEAT);
  }

  @Override
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    StageSearch.run(incumbent, meter.slice(meter.expectedWork() / 3));
    return List.of();
  }

  @Override
  public List<Filter> filters(Instance instance, Domains domains) {
    List<Filter> filters = new ArrayList<>(super.filters(instance, domains));
    if (instance.processors() <= OrderFilter.MAX_PROCESSORS) {
      filters.add(0, new OrderFilter(Objects.requireNonNull(instance.order()), domains));
    }
    return filters;
  }
}
