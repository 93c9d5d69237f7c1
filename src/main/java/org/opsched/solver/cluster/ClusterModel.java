package org.opsched.solver.cluster;

import org.opsched.solver.search.Attempt;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.solver.compact.Instance;
import java.util.List;
import org.opsched.work.Meter;
import org.opsched.solver.search.Model;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Solution;

/** Unequal machines, links of several prices, and shared outputs. */
public class ClusterModel extends Model {
  @Override
  public Contraction reduceQuickly(Instance instance, Meter meter) {
    return Followers.contract(instance, meter.slice(0));
  }

  @Override
  public Contraction reduceThoroughly(Instance instance, Meter meter) {
    return Followers.contract(instance, meter.slice(1_000_000 + 200 * instance.graph().passWork()));
  }

  @Override
  public @Nullable Solution rebuild(Attempt attempt, Solution best) {
    Instance reseated = Reseating.pinned(attempt.instance(), best, attempt.rng().split());
    return reseated == null
        ? null
        : attempt.instance().evaluate(construct(attempt.on(reseated), null).processorOf);
  }

  @Override
  public List<Filter> filters(Instance instance, Domains domains) {
    return List.of(new ClusterFilter(ClusterInstance.of(instance), domains));
  }
}
