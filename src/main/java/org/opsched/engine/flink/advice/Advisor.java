package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.advice.Advice.Choice;
import org.opsched.engine.flink.advice.Predictor.Outcome;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner.Dealing;
import org.opsched.engine.flink.job.Wiring;

/** Weighs a job's present deployment, one group, and the best placement that it finds. */
public final class Advisor {
  /** Covers the error on gains near this size; docs/benchmarks/flink.md has the measurements. */
  static final double MODEL_ERROR = 0.2;

  /** What is less simple must be faster by this much. */
  private static final double LEAST_LEAD = 0.02;

  /**
   * What the advice may do.
   *
   * @param book whether it may book TaskManagers, which other jobs and failover pay for
   */
  public record Options(Consent consent, boolean book) {
    /** Changes no parallelism and no partitioner, and books nothing. */
    public static final Options STANDARD = new Options(Consent.NONE, false);
  }

  private final Profile profile;
  private final Options options;
  private final Wiring wiring;
  private final Restrictions rules;
  private final Forecast present;
  private final double margin;

  /** Throws if the job cannot be placed. */
  public Advisor(Profile profile, Options options) {
    this.profile = profile;
    this.options = options;
    wiring = new Wiring(profile.job());
    requirePlaceable();
    rules = new Restrictions(profile, wiring, options.consent());
    present = Forecast.asDeployed(profile, profile, profile.machines());
    margin = MODEL_ERROR + 2 * profile.noise();
  }

  private void requirePlaceable() {
    if (!profile.submission().obstacle().isEmpty()) {
      throw new InvalidInputException(
          "the job cannot be placed: " + profile.submission().obstacle());
    }
    List<String> strangers = options.consent().strangers(wiring.job);
    if (!strangers.isEmpty()) {
      throw new InvalidInputException("--" + strangers.get(0));
    }
    if (options.book() && !profile.steerable()) {
      throw new InvalidInputException("the adaptive scheduler books nothing; leave out --book");
    }
    int[] submitted = profile.submission().placement().parallelisms(wiring.job);
    for (int operator = 0; operator < wiring.operators; operator++) {
      int running = profile.operators().get(operator).machines().size();
      if (running > 0 && running != submitted[operator]) {
        throw new InvalidInputException(
            "'%s' was submitted with parallelism %s but ran with %s, so something else scales the job, and a placement would undo that"
                .formatted(wiring.id(operator), submitted[operator], running));
      }
    }
  }

  /** Advises for the greatest throughput on the profile's machines. */
  public Advice fastest() {
    Fleet fleet = Fleet.of(profile.machines(), dealing(), present.slots());
    if (options.book() && profile.balanced()) {
      Fleet unbooked = Fleet.of(profile.machines(), Dealing.BALANCED, present.slots());
      fleet = glance(unbooked) * (1 + LEAST_LEAD) >= glance(fleet) ? unbooked : fleet;
    }
    return advise(fleet, 0);
  }

  /**
   * Advises for the fewest machines that reach a rate: the fastest of the profile's, and then more
   * like its fastest. If none do, the chosen throughput is below the rate.
   */
  public Advice fewestMachines(double rate) {
    if (!(rate > 0 && Double.isFinite(rate))) {
      throw new InvalidInputException("the rate must be above 0");
    }
    return advise(
        whole(new MachineCount(profile, machines -> glance(whole(machines))).fewest(rate)), rate);
  }

  private Dealing dealing() {
    return options.book() ? Dealing.BOOKED : Dealing.BALANCED;
  }

  private Fleet whole(List<Profile.Machine> machines) {
    return new Fleet(machines, dealing(), Integer.MAX_VALUE);
  }

  private double glance(Fleet fleet) {
    return throughput(new AdviceSearch(profile, wiring, rules, fleet).glance());
  }

  private static double throughput(Optional<Outcome> outcome) {
    return outcome.map(Outcome::throughput).orElse(0.0);
  }

  private Advice advise(Fleet fleet, double rate) {
    AdviceSearch search = new AdviceSearch(profile, wiring, rules, fleet);
    Optional<Outcome> uniform = search.uniform();
    Optional<Outcome> placed = search.best();
    if (throughput(placed) < rate) {
      // The short search that sized the cluster may have been luckier.
      Optional<Outcome> sized = new AdviceSearch(profile, wiring, rules, fleet).glance();
      placed = throughput(sized) >= rate ? sized : placed;
    }
    double best = throughput(placed);
    double plain = throughput(uniform);
    boolean plainWillDo = plain * (1 + LEAST_LEAD) >= best || (rate > 0 && plain >= rate);
    Optional<Outcome> change = plainWillDo && (plain >= rate || best < rate) ? uniform : placed;
    boolean stays = change.isEmpty() || (rules.runsSafely && !isWorthIt(change.get(), fleet, rate));
    Placement placement =
        stays
            ? profile.submission().placement()
            : change
                .orElseThrow()
                .deployment
                .toPlacement(
                    wiring,
                    rules.consentFor(change.get().deployment),
                    fleet,
                    change.get().isBooked());
    Prospects prospects = new Prospects(profile, wiring, options.consent(), fleet, margin);
    double reached = stays ? present.throughput() : throughput(change);
    List<String> notes = new ArrayList<>(stays ? List.of() : costs(change.get(), fleet));
    notes.addAll(heldBack());
    notes.addAll(rate > 0 ? List.of() : prospects.ofCluster(reached));
    return new Advice(
        stays ? Choice.PRESENT : change.equals(uniform) ? Choice.UNIFORM : Choice.PLACED,
        present,
        uniform.map(
            outcome ->
                new Advice.Uniform(
                    outcome.deployment.width(Deployment.SPREAD), outcome.forecast())),
        placed.map(Outcome::forecast),
        Ceiling.throughput(profile, wiring, rules, fleet.machines()),
        margin,
        fleet.machines(),
        placement,
        stays ? OptionalDouble.empty() : unbalanced(change.get(), fleet),
        prospects.offers(reached, rate),
        notes);
  }

  private boolean isWorthIt(Outcome change, Fleet fleet, double rate) {
    if (rate == 0 || change.throughput() < rate) {
      return change.throughput() > present.throughput() * (1 + margin);
    }
    long machinesNow =
        profile.operators().stream()
            .flatMap(operator -> operator.machines().stream())
            .distinct()
            .count();
    return present.throughput() < rate || machinesNow > fleet.machines().size();
  }

  private OptionalDouble unbalanced(Outcome change, Fleet fleet) {
    if (profile.balanced() || fleet.dealing() == Dealing.BOOKED) {
      return OptionalDouble.empty();
    }
    Fleet asItIs = new Fleet(fleet.machines(), Dealing.ANYWHERE, fleet.spareSlots());
    double left = throughput(new Predictor(profile, wiring, asItIs).predict(change.deployment));
    return left * (1 + LEAST_LEAD) < change.throughput()
        ? OptionalDouble.of(left)
        : OptionalDouble.empty();
  }

  /** Says what a change costs beside its gain. */
  private List<String> costs(Outcome change, Fleet fleet) {
    List<String> notes = new ArrayList<>();
    if (!rules.runsSafely) {
      notes.add(
          "beware: the placement that the job runs under can change its results, and would now be refused");
    }
    if (change.isBooked()) {
      notes.add(
          "booking holds nearly all the declared CPU or task heap of each TaskManager that it uses, so other jobs may find no slot there. If one is lost, the job fails unless another like it takes its place");
    } else if (change.slotCount() > fleet.spareSlots()) {
      notes.add(
          "it takes "
              + change.slotCount()
              + " slots. Like any job of that size, it cannot restart on the "
              + fleet.spareSlots()
              + " that are left if the largest TaskManager is lost");
    }
    return notes;
  }

  /** Names what the owner has vouched for in vain. */
  private List<String> heldBack() {
    return IntStream.range(0, wiring.operators)
        .filter(operator -> options.consent().rescale().contains(wiring.id(operator)))
        .filter(operator -> !rules.whyNoWider(operator).isEmpty())
        .mapToObj(
            operator ->
                "'" + wiring.id(operator) + "' cannot be widened: " + rules.whyNoWider(operator))
        .toList();
  }
}
