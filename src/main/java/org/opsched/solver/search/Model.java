package org.opsched.solver.search;

import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.exact.BranchAndBound;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/**
 * The parts that the one search takes from a model: reductions, openings, moves and provers. The
 * ledger and the objective come with the model's {@link Instance}. The defaults hold for any model.
 * A model has no state, as tasks on several threads share it.
 */
public abstract class Model {
  private static final int ROUND_OF_TIGHT_PACKING = 2;

  /** Contracts what keeps the optimum, in one linear round. */
  public abstract Contraction reduceQuickly(Instance instance, Meter meter);

  public abstract Contraction reduceThoroughly(Instance instance, Meter meter);

  /** Builds a schedule from nothing, even if the meter has ended. A forest may be of help. */
  public Solution construct(Attempt attempt, @Nullable Forest forest) {
    return attempt.multilevel().construct(attempt.work());
  }

  /** Builds one in a way that suits dear edges, on {@code parts} processors. */
  public Solution constructBalanced(Attempt attempt, int parts) {
    return attempt.multilevel().constructBalanced(parts, attempt.work());
  }

  /** Returns the phases in which an assignment does best, starting from the instance's. */
  public int[] phasesFor(Attempt attempt, int[] processorOf) {
    return Instance.NO_PHASES;
  }

  /** Returns the start for a further round of trying to keep the rules. */
  public int[] restart(Attempt attempt, int round, int[] last) {
    Instance instance = attempt.instance();
    return round == ROUND_OF_TIGHT_PACKING && !instance.limitsMoves()
        ? TightPacking.pack(instance, attempt.meter().slice(8 * attempt.work()))
        : last;
  }

  /** Builds a schedule that avoids a flaw of the best one; null if it sees none. */
  public @Nullable Solution rebuild(Attempt attempt, Solution best) {
    return null;
  }

  /** Breeds from a parent if a roll from 0 to 99 picks a way of the model's own; else null. */
  public @Nullable Solution mutate(Attempt attempt, Solution parent, int roll) {
    return null;
  }

  /** Gives a child a last touch. */
  public Solution finish(Attempt attempt, Solution child) {
    return child;
  }

  /**
   * Adds to a round at least {@code tasks} that improve disjoint parts of a large schedule, and
   * returns what joins their results; null if the parts would not be independent.
   */
  public @Nullable Supplier<Solution> divide(
      Attempt attempt, Solution current, int tasks, Round round) {
    return null;
  }

  /** Returns how many schedules to breed side by side at the default budget. */
  public int lineages() {
    return Search.POPULATION;
  }

  /** Returns whether a few rounds without a gain show that more would be wasted. */
  public boolean gainsSteadily(Instance instance) {
    return false;
  }

  /**
   * Runs the model's own search before the rounds, and returns its provers. {@code standard} is the
   * default work of the whole search.
   */
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    return List.of();
  }

  /** Returns what prunes a branch and bound, beyond the loads of the relaxation and the rules. */
  public List<Filter> filters(Instance instance, Domains domains) {
    return List.of();
  }

  public boolean canEnumerate(Instance instance) {
    return BranchAndBound.fits(instance);
  }

  /** Prepares to go through all schedules within a response time and a sum of loads. */
  public Enumerator enumerator(Instance instance, long target, long totalLoad) {
    return new BranchAndBound(instance, target, totalLoad, domains -> filters(instance, domains));
  }

  /** Returns a schedule within both limits; null if there is none, or the meter ends first. */
  public final @Nullable Solution find(
      Instance instance, long target, long totalLoad, Meter meter) {
    long setUp = 20 * instance.graph().passWork() + (long) instance.size() * instance.processors();
    return meter.spend(setUp) ? enumerator(instance, target, totalLoad).findFirst(meter) : null;
  }
}
