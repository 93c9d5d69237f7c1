package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.ClusterModel;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;
import org.opsched.solver.search.Attempt;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.solver.search.Homecoming;
import org.opsched.solver.search.Proof;
import org.opsched.solver.search.Seating;
import org.opsched.work.Meter;
import org.opsched.work.Rng;
import org.opsched.work.Round;

/** A cluster through which data must flow one way. */
public final class StageModel extends ClusterModel {
  private static final int RESLICE_PERCENT = 60;
  private static final int COARSENING_PASSES = 8;
  private static final double HEAT = 0.4;
  private static final double LEADING_SHARE = 16;
  private static final double LAGGING_SHARE = 3;
  private static final double SWAMPED_SHARE = 0.3;
  private static final int MAX_FOR_WIDE_BEAMS = 600;

  /** Communities may overfill a memory by this share, which moving single vertices then mends. */
  private static final double MENDABLE_OVERFLOW = 0.2;

  @Override
  public Solution construct(Attempt attempt, @Nullable Forest forest) {
    return sliced(attempt, null);
  }

  @Override
  public Solution constructBalanced(Attempt attempt, int parts) {
    return sliced(attempt, null);
  }

  @Override
  protected int[] restartOtherwise(Attempt attempt, int round, int[] last) {
    return round % 2 == 0 ? sliced(attempt, null).processorOf : last;
  }

  @Override
  public @Nullable Solution rebuild(Attempt attempt, Solution best) {
    return null;
  }

  @Override
  public @Nullable Solution mutate(Attempt attempt, Solution parent, int roll) {
    if (roll >= RESLICE_PERCENT || !parent.feasible || attempt.instance().limitsMoves()) {
      return null;
    }
    Solution guide = reseated(attempt.withWork(attempt.work() / 4), parent);
    return sliced(attempt, guide);
  }

  @Override
  protected Contraction communities(Attempt attempt, double resolution) {
    return OrderedCommunities.of(attempt, super.communities(attempt, resolution));
  }

  /** Forms stages as if all links were cheap, and then exchanges whole stages. */
  @Override
  protected Solution seat(Attempt given) {
    Rules rules = Objects.requireNonNull(given.instance().rules());
    Instance instance = given.instance().withRules(rules.withMoreMemory(MENDABLE_OVERFLOW));
    Attempt attempt = given.on(instance);
    Meter meter = attempt.meter().forPart(attempt.work() * 2 / 3);
    // Communities with more memory are another problem, so no bound passes in or out.
    Incumbent own =
        new Incumbent(
            instance,
            sliced(attempt.withWork(attempt.work() / 8), null),
            Math.max(SimpleBounds.local(instance.relaxation()), instance.quickBound()),
            meter);
    List<StageBeam> beams = beams(own, false, attempt.rng(), meter);
    race(beams, own, meter);
    Solution formed =
        beams.stream()
            .min(Comparator.comparingLong(beam -> beam.reached))
            .map(beam -> beam.latest)
            .orElse(own.best());
    return reseated(attempt.withWork(attempt.work() / 3), formed).orBetter(own.best());
  }

  /** Exchanging two stages whole keeps any order. */
  private static Solution reseated(Attempt attempt, Solution start) {
    Instance instance = attempt.instance().inPhases(start.phaseOf);
    if (!start.feasible || instance.hasEqualMachines()) {
      return start;
    }
    Instance unordered = instance.withRules(Objects.requireNonNull(instance.rules()).unordered());
    Contraction stages = Contraction.ofLabels(unordered, v -> start.processorOf[v]);
    Solution seated =
        Seating.improve(attempt.on(stages.coarse), stages.project(start.processorOf), true);
    return instance.evaluate(stages.expand(seated.processorOf)).orBetter(start);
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
    StageSearch.run(incumbent, meter.slice(Math.min(standard, meter.expectedWork()) / 3));
    super.open(incumbent, standard, rng, meter);
    boolean minded =
        incumbent.instance.graph().arcCount() > 0
            && !ClusterInstance.of(incumbent.instance).machines.hasOnePrice();
    List<StageBeam> beams = beams(incumbent, minded, rng, meter);
    race(
        beams,
        incumbent,
        meter.slice(
            (long) (beamShare(incumbent.instance) * Math.min(standard, meter.expectedWork()))));
    if (meter.expectedWork() > standard) {
      // A long search of the closed sets may find nothing, so it follows the quick methods. Its
      // steps can be slow, so it is also held to a third of a time limit.
      Meter timed = meter.remainingTime().isPresent() ? meter.keeping(2.0 / 3) : meter;
      StageSearch.run(incumbent, timed.slice(meter.expectedWork() / 3));
    }
    if (minded) {
      // With all links at the least price, many more prefixes are equal, and refuting is quicker.
      beams.addAll(beams(incumbent, false, rng, meter));
    }
    return beams.stream()
        .map(
            beam ->
                new Proof(
                    () -> beam.isOpen(incumbent) ? shareOf(beam, beams) : 0, 0, 1, beam::advance))
        .toList();
  }

  /** From one end there are often far fewer prefixes than from the other. */
  private static double shareOf(StageBeam beam, List<StageBeam> beams) {
    if (beam.isSwamped) {
      return SWAMPED_SHARE;
    }
    boolean lags = beam.lead > 0 && beams.stream().anyMatch(other -> other.lead > beam.lead);
    return lags ? LAGGING_SHARE : LEADING_SHARE;
  }

  /** Annealing can do little without flows, and the beams can do little on a large graph. */
  private static double beamShare(Instance instance) {
    return instance.size() > MAX_FOR_WIDE_BEAMS
        ? 0.15
        : instance.graph().arcCount() > 0 ? 0.5 : 0.85;
  }

  private static List<StageBeam> beams(Incumbent incumbent, boolean minded, Rng rng, Meter meter) {
    List<StageBeam> beams = new ArrayList<>();
    for (int end = 0; end < 2 && !incumbent.isSettled() && !meter.exhausted(); end++) {
      Line line = Line.of(ClusterInstance.of(incumbent.instance), end == 1, minded);
      if (line != null) {
        beams.add(new StageBeam(line, rng.split(), meter));
      }
    }
    return beams;
  }

  /** Lets the beams from both ends run side by side, and learn from each other now and then. */
  private static void race(List<StageBeam> beams, Incumbent incumbent, Meter meter) {
    for (long work = meter.remaining() / 128;
        beams.stream().anyMatch(beam -> beam.isOpen(incumbent)) && meter.spend(1);
        work += work / 4) {
      Round round = new Round(meter);
      long each = 1 + Math.min(work, meter.remaining() / beams.size());
      for (StageBeam beam : beams) {
        Incumbent own = incumbent.detached();
        round.add(
            each,
            part -> {
              beam.advance(own, part);
              return own;
            },
            incumbent::learnFrom);
      }
      round.run();
    }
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
