package org.opsched.solver.cluster;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Proof;
import org.opsched.solver.search.Seating;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/** Unequal machines, links of several prices, and shared outputs. */
public class ClusterModel extends Model {
  private static final double POLISHING_HEAT = 0.2;
  private static final long WORK_PER_VERTEX = 5000;
  private static final int MAX_OPENINGS = 4;
  private static final int MAX_MISSES = 2;

  /** Communities are of no use to a schedule that is this near its bound. */
  private static final double NEAR = 1.03;

  /**
   * After a first schedule of communities that is this much worse than the best, no other is tried.
   */
  private static final double FAR = 1.1;

  @Override
  public Contraction reduceQuickly(Instance instance, Meter meter) {
    return Followers.contract(instance, meter.slice(0));
  }

  @Override
  public Contraction reduceThoroughly(Instance instance, Meter meter) {
    return Followers.contract(instance, meter.slice(1_000_000 + 200 * instance.graph().passWork()));
  }

  @Override
  public int[] restart(Attempt attempt, int round, int[] last) {
    Solution seated =
        round == 0 && suitsCommunities(attempt.instance()) ? fromCommunities(attempt, 1) : null;
    return seated != null && seated.feasible
        ? seated.processorOf
        : restartOtherwise(attempt, round, last);
  }

  protected int[] restartOtherwise(Attempt attempt, int round, int[] last) {
    return super.restart(attempt, round, last);
  }

  private static boolean suitsCommunities(Instance instance) {
    return !instance.limitsMoves() && instance.graph().arcCount() > 0;
  }

  @Override
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    openWithCommunities(incumbent, standard, rng, meter);
    return List.of();
  }

  /** Offers schedules of whole communities, for as long as they do well. */
  public final void openWithCommunities(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    long work =
        Math.min(
            Math.min(standard, meter.remaining()) / 8, WORK_PER_VERTEX * incumbent.instance.size());
    int misses = 0;
    for (int tried = 0; tried < MAX_OPENINGS && misses < MAX_MISSES; tried++) {
      long before = incumbent.value();
      if (meter.exhausted()
          || incumbent.isSettled()
          || !suitsCommunities(incumbent.instance)
          || (double) before <= NEAR * (double) incumbent.bound()) {
        return;
      }
      Attempt attempt = new Attempt(Goal.of(incumbent), work, rng.split(), meter);
      Solution found = fromCommunities(attempt, tried == 0 ? 1 : 0.5 + 1.5 * rng.nextDouble());
      incumbent.offer(found);
      if (tried == 0 && (double) found.responseTime > FAR * (double) before) {
        return;
      }
      misses = incumbent.value() < before ? 0 : misses + 1;
    }
  }

  /** Seats the communities, and then anneals the vertices. */
  private Solution fromCommunities(Attempt attempt, double resolution) {
    Contraction communities = communities(attempt, resolution);
    long work = attempt.work() * 3 / 4;
    Solution seated = seat(attempt.on(communities.coarse).withWork(work));
    return attempt
        .on(attempt.instance().inPhases(seated.phaseOf))
        .multilevel()
        .polish(communities.expand(seated.processorOf), attempt.work() - work, POLISHING_HEAT);
  }

  protected Contraction communities(Attempt attempt, double resolution) {
    return Communities.of(attempt, resolution);
  }

  /** Schedules an instance that has few vertices for each processor. */
  protected Solution seat(Attempt attempt) {
    return Seating.improve(attempt, GreedyPacking.pack(attempt.instance(), null), false);
  }

  @Override
  public @Nullable Solution rebuild(Attempt attempt, Solution best) {
    Instance reseated = Reseating.pinned(attempt.instance(), best, attempt.rng().split());
    return reseated == null
        ? null
        : attempt.instance().evaluate(construct(attempt.on(reseated), null).processorOf);
  }

  /** A schedule takes long to ripen here, so the work goes into few. */
  @Override
  public int lineages() {
    return 2;
  }

  @Override
  public List<Filter> filters(Instance instance, Domains domains) {
    return List.of(new ClusterFilter(ClusterInstance.of(instance), domains));
  }
}
