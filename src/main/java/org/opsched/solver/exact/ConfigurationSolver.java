package org.opsched.solver.exact;

import org.jspecify.annotations.Nullable;
import org.opsched.run.Proofs;
import org.opsched.solver.bound.ConfigurationLp;
import org.opsched.solver.bound.ConfigurationSearch;
import org.opsched.solver.bound.PieceEnumeration;
import org.opsched.solver.bound.VertexSets;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.work.Meter;

/**
 * Decides response times processor by processor, which suits few operators on each. The {@link
 * ConfigurationLp} either refutes a target or gives weights under which the sets of any schedule
 * fall short of the ceiling by only a small slack in all. The sets within that slack are listed,
 * and {@link ExactCover} searches them. It sees the relaxation and ignores rules, so it refutes
 * soundly but may not find a schedule.
 */
public final class ConfigurationSolver {
  private static final int MAX_SETS = 1_000_000;

  private final PlainInstance instance;
  private @Nullable ConfigurationLp programme;
  private boolean hopeless;

  public ConfigurationSolver(PlainInstance relaxation) {
    instance = relaxation;
    hopeless = instance.size() > PieceEnumeration.MAX_VERTICES;
  }

  /** Returns false once it is known that the pieces are too many to list. */
  public boolean isApplicable() {
    return !hopeless;
  }

  /** Tries to refute the best value less one, and failing that, lower targets. */
  public void advance(Incumbent incumbent, Meter meter) {
    if (hopeless || !incumbent.best().feasible) {
      return;
    }
    ConfigurationLp lp = programme;
    if (lp == null) {
      VertexSets pieces = PieceEnumeration.list(instance.graph(), incumbent.wanted(), meter);
      if (pieces == null) {
        hopeless = !meter.exhausted();
        return;
      }
      lp = new ConfigurationLp(instance, pieces);
      programme = lp;
    }
    long undecided = incumbent.wanted() + 1;
    for (long target = undecided - 1;
        target >= incumbent.bound()
            && target < undecided
            && !incumbent.isSettled()
            && !meter.exhausted(); ) {
      long before = incumbent.value();
      decide(incumbent, lp, target, meter.slice(meter.remaining() / 2));
      undecided = Math.min(incumbent.bound() > target ? undecided : target, incumbent.value());
      target =
          incumbent.value() < before
              ? undecided - 1
              : incumbent.bound() + (undecided - 1 - incumbent.bound()) / 2;
    }
  }

  private void decide(Incumbent incumbent, ConfigurationLp lp, long target, Meter meter) {
    ConfigurationLp.Weights weights = lp.solve(target, meter);
    if (weights == null) {
      return;
    }
    if (weights.slack() < 0) {
      incumbent.raise(target + 1, Proofs.CONFIGURATIONS);
      return;
    }
    VertexSets sets = new VertexSets(instance.size());
    long least = weights.ceiling() - weights.slack();
    ConfigurationSearch.Listener collector =
        (mask, load, weight) -> {
          sets.add(mask, weights.ceiling() - weight);
          return sets.size() < MAX_SETS ? least : Long.MAX_VALUE;
        };
    if (!weights.sets().search(weights.ofVertex(), least, collector, meter)) {
      return;
    }
    // Shortfalls total k · ceiling − y(V) for k sets, so within the slack there are at most p.
    ExactCover cover = new ExactCover(sets, instance.size(), meter);
    if (cover.solve(weights.slack())) {
      incumbent.offer(incumbent.instance.evaluate(cover.processorOf));
    } else if (!meter.exhausted()) {
      incumbent.raise(target + 1, Proofs.CONFIGURATIONS);
    }
  }
}
