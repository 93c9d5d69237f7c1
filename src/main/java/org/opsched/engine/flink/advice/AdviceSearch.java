package org.opsched.engine.flink.advice;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.opsched.engine.flink.advice.Predictor.Outcome;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;
import org.opsched.work.Rng;

/**
 * Chooses groups, parallelism and machines together, by simulated annealing (Kirkpatrick, Gelatt
 * and Vecchi, 1983) from the best few {@link Starts}.
 *
 * <p>The result is repeatable and no worse than any start, but is not proven best. The work is
 * bounded by a count of priced subtasks, so a large job gets fewer moves.
 */
final class AdviceSearch {
  private static final int ROUNDS = 4;
  private static final int MOVES_PER_OPERATOR = 800;
  private static final double WORK = 4e7;

  /** Pricing an operator takes about as long as this many subtasks. */
  private static final int OPERATOR_WORK = 30;

  /** Temperatures are in the logarithm of the period: at first, a move may lose 3%. */
  private static final double HOT = 0.03;

  private static final double COLD = 0.001;
  private static final double UNEVENNESS_WEIGHT = 0.5;

  private final Restrictions rules;
  private final Predictor predictor;
  private final Starts starts;
  private final Moves moves;
  private final Rng random = new Rng(0);
  private final int operators;

  AdviceSearch(Profile profile, Wiring wiring, Restrictions rules, Fleet fleet) {
    this.rules = rules;
    operators = wiring.operators;
    predictor = new Predictor(profile, wiring, fleet);
    starts = new Starts(profile, wiring, rules, predictor);
    moves = new Moves(wiring, rules, predictor, starts.sizes(), random);
  }

  private Optional<Outcome> price(Deployment deployment) {
    return rules.allow(deployment) ? predictor.predict(deployment) : Optional.empty();
  }

  /** Returns the best deployment of one group, or nothing if the job does not fit the machines. */
  Optional<Outcome> uniform() {
    return Stream.concat(
            Stream.of(new Deployment(rules.base)),
            Arrays.stream(starts.sizes()).mapToObj(rules::uniform))
        .flatMap(deployment -> price(deployment).stream())
        .min(Comparator.comparingDouble(outcome -> outcome.score));
  }

  Optional<Outcome> best() {
    return best(1);
  }

  /** Searches for a fifth as long, to answer "what if". */
  Optional<Outcome> glance() {
    return best(0.2);
  }

  private Optional<Outcome> best(double effort) {
    List<Outcome> ranked =
        Stream.concat(
                uniform().stream(), starts.all().stream().flatMap(start -> price(start).stream()))
            .sorted(Comparator.comparingDouble(outcome -> outcome.score))
            .toList();
    if (ranked.isEmpty()) {
      return Optional.empty();
    }
    Outcome best = ranked.get(0);
    for (int round = 0; round < ROUNDS; round++) {
      Outcome found =
          anneal(
              ranked.get(round % ranked.size()),
              effort,
              HOT,
              outcome ->
                  StrictMath.log(outcome.score)
                      + UNEVENNESS_WEIGHT * StrictMath.log(outcome.unevenness));
      best = found.score < best.score ? found : best;
    }
    // Drops what was only of use on the way, such as a group that evens out idle machines.
    return Optional.of(anneal(best, effort, COLD, outcome -> StrictMath.log(outcome.score)));
  }

  private Outcome anneal(
      Outcome start, double effort, double hottest, ToDoubleFunction<Outcome> energy) {
    int count =
        (int)
            (effort
                * Math.min(
                    MOVES_PER_OPERATOR * operators,
                    WORK / (start.subtasks + OPERATOR_WORK * operators)));
    // With few moves for each operator, there is no time to recover from heat.
    double first = Math.max(COLD, Math.min(hottest, HOT * count / (500.0 * operators)));
    Outcome current = start;
    Outcome best = start;
    for (int move = 0; move < count; move++) {
      Outcome next = price(moves.from(current.deployment)).orElse(current);
      double temperature = first * StrictMath.pow(COLD / first / 10, (double) move / count);
      if (energy.applyAsDouble(next) - energy.applyAsDouble(current)
          <= -temperature * StrictMath.log(random.nextDouble())) {
        current = next;
      }
      best = next.score < best.score ? next : best;
    }
    return best;
  }
}
