package org.opsched.solver.phases;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.cluster.ClusterModel;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Enumerator;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.Goal;
import org.opsched.solver.search.Model;
import org.opsched.solver.search.Proof;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * One run. It chooses phases from estimates, and leaves the processors to the openings of the
 * stream's model; the anneal then changes both. Its own bounds come from pipelines and phases that
 * are solved alone.
 */
public final class PhaseModel extends Model {
  private static final int PHASE_ATTEMPTS = 24;
  private static final long SHIFTING_WORK = 200_000;
  private static final long WORK_PER_VERTEX = 2500;

  private final ClusterModel stream;
  private final LonePipelines.Solver solver;

  public PhaseModel(ClusterModel stream, LonePipelines.Solver solver) {
    this.stream = stream;
    this.solver = solver;
  }

  @Override
  public Contraction reduceQuickly(Instance instance, Meter meter) {
    return stream.reduceQuickly(instance, meter);
  }

  @Override
  public Contraction reduceThoroughly(Instance instance, Meter meter) {
    return stream.reduceThoroughly(instance, meter);
  }

  @Override
  public Solution construct(Attempt attempt, @Nullable Forest forest) {
    return stream.construct(inLikelyPhases(attempt), forest);
  }

  @Override
  public Solution constructBalanced(Attempt attempt, int parts) {
    return stream.constructBalanced(inLikelyPhases(attempt), parts);
  }

  /** With every vertex pinned, an anneal only shifts pipelines. */
  @Override
  public int[] phasesFor(Attempt attempt, int[] processorOf) {
    Instance instance = attempt.instance();
    Attempt pinned =
        attempt.on(instance.withRules(Rules.pinning(processorOf, null, instance.processors())));
    long work = attempt.work() + Math.min(SHIFTING_WORK, WORK_PER_VERTEX * instance.size());
    return Stream.of(pinned, inLikelyPhases(pinned))
        .flatMap(
            start ->
                Stream.of(1, 4).map(heat -> start.multilevel().polish(processorOf, work, heat)))
        .reduce(Solution::orBetter)
        .orElseThrow()
        .phaseOf;
  }

  @Override
  public int[] restart(Attempt attempt, int round, int[] last) {
    return stream.restart(attempt, round, last);
  }

  private static Attempt inLikelyPhases(Attempt attempt) {
    attempt.meter().spend(20 * attempt.instance().graph().passWork());
    return inPhasesFor(new LonePipelines((PhasedInstance) attempt.instance()).time, attempt);
  }

  /** Takes how long each pipeline lasts alone. */
  private static Attempt inPhasesFor(long[] time, Attempt attempt) {
    PhasedInstance instance = (PhasedInstance) attempt.instance();
    double speed = instance.machines.totalSpeed().doubleValue();
    double[] sharedTime =
        Arrays.stream(instance.charges.work).mapToDouble(work -> work / speed).toArray();
    int[] phaseOf =
        new GreedyPhases(instance.charges.pipelines, time, sharedTime)
            .choose(
                PHASE_ATTEMPTS,
                attempt.rng(),
                attempt.meter().slice(200 * instance.graph().passWork()));
    return attempt.on(instance.inPhases(phaseOf));
  }

  @Override
  public List<Proof> open(Incumbent incumbent, long standard, Rng rng, Meter meter) {
    PhasedInstance instance = (PhasedInstance) incumbent.instance;
    long work = Math.min(standard, meter.remaining());
    // On a few vertices enumeration will soon be done, and a long anneal would only delay it.
    long cycle = Math.min(work / 16, WORK_PER_VERTEX * instance.size());
    PhaseProof proof = new PhaseProof(instance, stream, solver, cycle / 4, rng.split());
    proof.advance(incumbent, meter.slice(work / 3));
    if (!incumbent.isSettled() && !meter.exhausted() && !instance.limitsMoves()) {
      Attempt attempt = new Attempt(Goal.of(incumbent), cycle, rng.split(), meter);
      incumbent.offer(stream.construct(inPhasesFor(proof.lone.time, attempt), null));
    }
    stream.openWithCommunities(incumbent, standard, rng, meter);
    return List.of(
        new Proof(() -> proof.isChoosing() ? 2 : 0, 0, 1, proof::advance),
        new Proof(() -> proof.isChoosing() ? 0 : 1, standard, 3, proof::advance));
  }

  @Override
  public int lineages() {
    return stream.lineages();
  }

  @Override
  public boolean canEnumerate(Instance instance) {
    return instance.phases().length <= PhaseChoices.MAX_PIPELINES && stream.canEnumerate(instance);
  }

  @Override
  public Enumerator enumerator(Instance instance, long target, long totalLoad) {
    PhasedInstance run = (PhasedInstance) instance;
    LonePipelines lone = new LonePipelines(run);
    PhaseChoices choices =
        new PhaseChoices(
            lone, lone.bound(PhaseProof.PIPELINES_WEIGHED / 2), solver, PhaseProof.EFFORT);
    return new PhaseEnumeration(run, choices, stream, target, totalLoad);
  }
}
