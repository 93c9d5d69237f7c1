package org.opsched.engine.flink.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.opsched.engine.flink.Profiles;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Pool;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.SlotPlanner;
import org.opsched.engine.flink.job.SlotPlanner.Dealing;
import org.opsched.engine.flink.job.Wiring;
import org.opsched.work.Rng;

class SearchTest {
  private static final int OPERATORS = 3;

  /** Vouches for nothing, for every operator, or for every edge too. */
  private static Restrictions rules(Profile profile, Wiring wiring, int trust) {
    return new Restrictions(
        profile,
        wiring,
        new Consent(
            trust > 0 ? List.of(Consent.WHOLE_JOB) : List.of(),
            trust > 1 ? wiring.job.edges().stream().map(JobShape.Edge::ends).toList() : List.of(),
            Map.of()));
  }

  @Property(tries = 24, seed = "1")
  void comesNearBruteForceWhichTheBoundIsNeverBelow(
      @ForAll long seed, @ForAll @IntRange(max = 2) int trust, @ForAll boolean booked) {
    Profile profile = Profiles.random(seed, OPERATORS, 2);
    Wiring wiring = new Wiring(profile.job());
    Restrictions rules = rules(profile, wiring, trust);
    Fleet fleet = new Fleet(profile.machines(), booked ? Dealing.BOOKED : Dealing.BALANCED, 99);
    Predictor predictor = new Predictor(profile, wiring, fleet);
    int[] sites = fleet.canPinTo(0) ? new int[] {0, 1, 2, -1, -2} : new int[] {0, 1, 2};
    int choices = sites.length * 4 * 2;
    double best = Double.MAX_VALUE;
    for (int code = 0; code < choices * choices * choices; code++) {
      Deployment deployment = new Deployment(new int[OPERATORS]);
      boolean legal = true;
      for (int operator = 0, rest = code; operator < OPERATORS; operator++, rest /= choices) {
        deployment.newChain[operator] = rest % 2 == 1;
        deployment.parallelism[operator] = 1 + rest % choices / 2 % 4;
        deployment.site[operator] = sites[rest % choices / 8];
        legal &=
            deployment.parallelism[operator] == 1
                || !profile.job().operators().get(operator).fixed();
      }
      if (legal && rules.allow(deployment)) {
        best =
            Math.min(
                best, predictor.predict(deployment).map(outcome -> outcome.period).orElse(best));
      }
    }
    assertThat(new AdviceSearch(profile, wiring, rules, fleet).best().orElseThrow().period)
        .isBetween(0.0, 1.03 * best);
    assertThat(Ceiling.throughput(profile, wiring, rules, profile.machines()) * (1 + 1e-9))
        .isGreaterThanOrEqualTo(1e6 / best)
        .isGreaterThanOrEqualTo(
            Forecast.asDeployed(profile, profile, profile.machines()).throughput());
  }

  /** Deals slots to machines at random, as Flink might, and adds up each machine's load. */
  @Property(tries = 100, seed = "2")
  void noWayOfDealingTheSlotsIsSlowerThanPredicted(@ForAll long seed) {
    Profile profile = Profiles.random(seed, 5, 4);
    Wiring wiring = new Wiring(profile.job());
    Restrictions rules = rules(profile, wiring, 2);
    Predictor predictor =
        new Predictor(profile, wiring, new Fleet(profile.machines(), Dealing.BOOKED, 99));
    Rng random = new Rng(seed);
    Moves moves = new Moves(wiring, rules, predictor, new int[] {1, 2, 4}, random);
    Predictor.Outcome outcome = predictor.predict(rules.uniform(1)).orElseThrow();
    for (int step = 0; step < 30; step++) {
      outcome = predictor.predict(moves.from(outcome.deployment)).orElse(outcome);
    }
    Deployment deployment = outcome.deployment;
    int[] groups = Arrays.stream(deployment.site).distinct().toArray();
    SlotPlanner.Plan plan =
        predictor.planner.plan(
            deployment.width(0),
            Arrays.stream(groups).filter(site -> site > 0).map(deployment::width).sum(),
            IntStream.range(0, 4)
                .map(machine -> deployment.width(Deployment.siteOn(machine)))
                .toArray());
    List<List<Integer>> places = new ArrayList<>();
    for (Pool pool : Pool.values()) {
      int[] order = random.permutation(4 * plan.of(pool).room(0));
      places.add(new ArrayList<>(Arrays.stream(order).mapToObj(place -> place % 4).toList()));
    }
    int[][] bins = new int[wiring.operators][];
    int[] taken = new int[4];
    for (int site : groups) {
      int[] homes =
          IntStream.range(0, deployment.width(site))
              .map(
                  slot ->
                      site < 0
                          ? Deployment.machineOf(site)
                          : places.get(Integer.signum(site)).remove(0))
              .toArray();
      Arrays.stream(homes).forEach(home -> taken[home]++);
      IntStream.range(0, bins.length)
          .filter(operator -> deployment.site[operator] == site)
          .forEach(
              operator -> bins[operator] = Arrays.copyOf(homes, deployment.parallelism[operator]));
    }
    boolean[] chained = new boolean[wiring.edges];
    IntStream.range(0, wiring.edges)
        .forEach(edge -> chained[edge] = deployment.chains(wiring, edge));
    // The share of traffic that stays on a machine is an expectation, so leave the network out.
    double[] together = new double[wiring.edges];
    Arrays.fill(together, 1);
    double[] loads =
        new LoadModel(profile, wiring)
            .loads(new Arrangement(bins, chained, new double[] {1, 1, 1, 1}, together))
            .bins();
    for (int machine = 0; machine < 4; machine++) {
      assertThat(taken[machine])
          .isLessThanOrEqualTo(profile.machines().get(machine).declared().slots());
      assertThat(loads[machine] / profile.machines().get(machine).speed())
          .isLessThanOrEqualTo(outcome.period * (1 + 1e-9));
    }
  }
}
