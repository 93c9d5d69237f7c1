package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.opsched.engine.flink.advice.Predictor.Outcome;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner.Dealing;
import org.opsched.engine.flink.job.TaskManager;
import org.opsched.engine.flink.job.Wiring;

/** Works out what a job's owner could vouch for, or set up, for a further gain. */
final class Prospects {
  private final Profile profile;
  private final Wiring wiring;
  private final Consent given;
  private final Fleet fleet;
  private final double margin;

  Prospects(Profile profile, Wiring wiring, Consent given, Fleet fleet, double margin) {
    this.profile = profile;
    this.wiring = wiring;
    this.given = given;
    this.fleet = fleet;
    this.margin = margin;
  }

  /** Tries other parallelisms, and then other partitioners too, unless a rate is reached. */
  List<Advice.Offer> offers(double reached, double rate) {
    List<Advice.Offer> offers = new ArrayList<>();
    List<String> operators = IntStream.range(0, wiring.operators).mapToObj(wiring::id).toList();
    List<String> edges = wiring.job.edges().stream().map(JobShape.Edge::ends).toList();
    double toBeat = reached;
    for (List<String> rebalance : List.of(List.<String>of(), edges)) {
      if (rate > 0 && toBeat >= rate) {
        break;
      }
      Restrictions rules =
          new Restrictions(profile, wiring, given.and(new Consent(operators, rebalance, Map.of())));
      Optional<Advice.Offer> offer = better(rules, fleet, toBeat).map(found -> offer(rules, found));
      if (offer.isPresent() && !offer.get().rescale().isEmpty()) {
        offers.add(offer.get());
        toBeat = offer.get().throughput();
      }
    }
    return offers;
  }

  private Advice.Offer offer(Restrictions rules, Outcome outcome) {
    Map<String, Integer> rescaled = new LinkedHashMap<>();
    int[] parallelism = outcome.deployment.parallelism;
    IntStream.range(0, wiring.operators)
        .filter(operator -> parallelism[operator] != rules.base[operator])
        .forEach(operator -> rescaled.put(wiring.id(operator), parallelism[operator]));
    return new Advice.Offer(
        outcome.throughput(), rescaled, rules.consentFor(outcome.deployment).rebalance());
  }

  /** Returns a note for each change to the cluster that would pay. */
  List<String> ofCluster(double reached) {
    if (!profile.steerable()) {
      return List.of(
          "the adaptive scheduler scales each group on its own, so only deployments of one group were weighed");
    }
    List<String> notes = new ArrayList<>();
    if (fleet.machines().stream().map(Profile.Machine::speed).distinct().count() > 1) {
      boolean named = fleet.machines().stream().allMatch(machine -> machine.declared().named());
      suggest(
          named ? "--book" : "naming each TaskManager with an external resource, and --book,",
          changed(own -> own.with(own.name(), true, own.slots()), Dealing.BOOKED),
          reached,
          notes);
    }
    suggest(
        "one more slot on each TaskManager",
        changed(
            own ->
                own.with(
                    own.name(), own.named(), Math.min(JobShape.MAX_PARALLELISM, own.slots() + 1)),
            fleet.dealing()),
        reached,
        notes);
    return notes;
  }

  private void suggest(String step, Fleet other, double reached, List<String> notes) {
    better(new Restrictions(profile, wiring, given), other, reached)
        .ifPresent(
            outcome ->
                notes.add(
                    String.format(
                        Locale.ROOT, "%s would give %,.0f records/s", step, outcome.throughput())));
  }

  private Optional<Outcome> better(Restrictions rules, Fleet other, double reached) {
    double worthwhile = reached * (1 + margin);
    return Ceiling.throughput(profile, wiring, rules, other.machines()) <= worthwhile
        ? Optional.empty()
        : new AdviceSearch(profile, wiring, rules, other)
            .glance()
            .filter(outcome -> outcome.throughput() > worthwhile);
  }

  private Fleet changed(UnaryOperator<TaskManager> change, Dealing dealing) {
    return new Fleet(
        fleet.machines().stream()
            .map(machine -> machine.declaring(change.apply(machine.declared())))
            .toList(),
        dealing,
        Integer.MAX_VALUE);
  }
}
