package org.opsched.solver.stages;

import org.jspecify.annotations.Nullable;
import org.opsched.primitive.IntList;
import org.opsched.work.Meter;
import org.opsched.work.Rng;

/**
 * Extends prefixes by one stage within a response time. It goes through the sets that the stage
 * could hold depth first, each once, taking or doing without the most promising ready vertex
 * (Hoffmann, Management Science 9, 1963). Where they are too many, it makes a few short dives in
 * random orders instead.
 */
final class Filling {
  /**
   * How a dive goes.
   *
   * @param dives how many are made for each processor
   * @param setbacks how often each turns back
   * @param largeFirst the share of them that take large vertices first
   * @param aversion the most by which large vertices worry more than their size
   */
  private record Style(int dives, int setbacks, double largeFirst, double aversion) {}

  // On equal processors it is about a tight fit, and on unequal ones about who takes what.
  private static final Style FITTING = new Style(2, 30, 0.9, 0.5);
  private static final Style MATCHING = new Style(1, 5, 0.35, 0);

  /** The share of dives that keep to the stage's neighbours for as long as it has any. */
  private static final double COHESIVE = 0.7;

  // In a score: the weight of the flows that are left, of a measure, and of one beside worth.
  private static final double OWED_WEIGHT = 1.5;
  private static final double CROWDING_WEIGHT = 0.05;
  private static final double WORTH_WEIGHT = 1;

  private static final long STEPS_BETWEEN_POLLS = 100_000;

  /** A dive holds its depth times the order's width in choices, and is given up beyond 64 MB. */
  private static final int MAX_CHOICES = 1 << 24;

  /** Reached when a stage has taken all that was open. */
  @Nullable Prefix whole;

  private final Line line;
  private final Dominance dominance;
  private final Measures measures;
  private final @Nullable Worth worth;
  private final Remainder remainder;
  private final Border border;
  private final Stage stage;
  private final long room;
  private final Style style;
  private final Rng rng;

  /** Each depth's choices follow those of the one above. */
  private final IntList choices = new IntList();

  private final IntList barred = new IntList();
  private final double[] appeal;

  // By depth: where its choices and its barred vertices start, and the sums so far.
  private final int[] firstChoice;
  private final int[] firstBarred;
  private final double[] relief;
  private final double[] worry;
  private final double[] surplusLeft;
  private final long[] worthTaken;

  private Prefix prefix;
  private int processor;
  private double weight;
  private boolean prefersLarge;
  private double stranger;
  private long steps;

  Filling(Line line, Dominance dominance, long responseTime, @Nullable Worth worth, Rng rng) {
    this.line = line;
    this.dominance = dominance;
    this.worth = worth;
    worthTaken = new long[line.size + 1];
    this.rng = rng;
    style = line.members.length == 1 ? FITTING : MATCHING;
    room = line.room(responseTime);
    measures = new Measures(line, room, worth);
    remainder = new Remainder(line, measures, room, style.aversion * rng.nextDouble());
    border = new Border(line);
    stage = new Stage(line, border, room);
    prefix = Prefix.empty(line);
    appeal = new double[line.size];
    firstChoice = new int[line.size + 1];
    firstBarred = new int[line.size + 1];
    relief = new double[line.size + 1];
    worry = new double[line.size + 1];
    surplusLeft = new double[line.size + 1];
    steps = 500 + (40L + line.members.length) * line.size;
  }

  /**
   * Adds a prefix's extensions to a frontier.
   *
   * @param patience the sets to try for each processor for as long as the frontier is complete
   * @param effort how many times the usual dives to make after that
   */
  void extend(Prefix next, Frontier frontier, long patience, int effort, Meter meter) {
    prefix = next;
    steps += remainder.load(prefix) + border.load(prefix);
    stage.follow(remainder.open);
    for (int c = 0; c < line.members.length && whole == null; c++) {
      processor = remainder.nextOf(c);
      if (processor < 0 || !stage.choose(processor)) {
        continue;
      }
      weight = line.weight[c];
      steps += remainder.choose(c) + border.choose(processor);
      boolean done = frontier.isComplete && search(frontier, patience, meter);
      frontier.isComplete &= done;
      for (int dive = 0; dive < effort * style.dives && !done && whole == null; dive++) {
        done = meter.isCancelled() || search(frontier, style.setbacks, meter);
      }
    }
    spend(frontier, meter);
  }

  private void spend(Frontier frontier, Meter meter) {
    meter.spend(steps + stage.steps + frontier.steps);
    steps = stage.steps = frontier.steps = 0;
  }

  /** Returns whether it has seen every set before it has turned back so many times. */
  private boolean search(Frontier frontier, long setbacks, Meter meter) {
    prefersLarge = rng.nextDouble() < style.largeFirst;
    stranger = rng.nextDouble() < COHESIVE ? 1e-6 : 1;
    surplusLeft[0] = remainder.totalSurplus;
    offer(0, 0);
    long left = setbacks;
    int depth = 0;
    while (true) {
      if (steps + stage.steps > STEPS_BETWEEN_POLLS) {
        spend(frontier, meter);
        left = meter.isCancelled() || choices.size() > MAX_CHOICES ? 0 : left;
      }
      if (left > 0 && whole == null && choices.size() > firstChoice[depth] && isPromising(depth)) {
        descend(depth++, frontier);
        continue;
      }
      while (barred.size() > firstBarred[depth]) {
        stage.bar(barred.removeLast(), -1);
      }
      choices.truncate(firstChoice[depth]);
      if (depth-- == 0) {
        return left > 0;
      }
      doWithout(stage.removeLast(), depth);
      left--;
    }
  }

  /** The time left brings its weight, and some vertices more; and at most its knapsack. */
  private boolean isPromising(int depth) {
    return stage.timeLeft() >= 0
        && relief[depth] + surplusLeft[depth] + weight * (double) stage.timeLeft()
            >= remainder.needed
        && (worth == null
            || worthTaken[depth] + worth.within(line.classOf[processor], stage.timeLeft())
                >= remainder.measured[0] - remainder.measuredRoom[0]);
  }

  private void descend(int depth, Frontier frontier) {
    int v = takeBestChoice(firstChoice[depth]);
    int end = choices.size();
    int known = stage.ready.size();
    stage.add(v);
    firstChoice[depth + 1] = end;
    firstBarred[depth + 1] = barred.size();
    relief[depth + 1] = relief[depth] + remainder.relief[v];
    worry[depth + 1] = worry[depth] + remainder.worry[v];
    surplusLeft[depth + 1] = surplusLeft[depth] - remainder.surplus[v];
    worthTaken[depth + 1] = worthTaken[depth] + (worth == null ? 0 : worth.amount[v]);
    if (hasBarredTwin(v)) {
      return;
    }
    for (int at = firstChoice[depth]; at < end; at++) {
      keepIfPossible(choices.get(at), depth + 1);
    }
    steps += end - firstChoice[depth];
    offer(known, depth + 1);
    if (stage.isWithinRoom()) {
      close(depth + 1, frontier);
    }
  }

  private int takeBestChoice(int first) {
    int best = first;
    double highest = -1;
    for (int at = first; at < choices.size(); at++) {
      int v = choices.get(at);
      double priority = line.hasFlows(v) ? appeal[v] * stage.cohesion(v, stranger) : appeal[v];
      if (priority > highest) {
        highest = priority;
        best = at;
      }
    }
    int v = choices.get(best);
    choices.swapRemove(best);
    return v;
  }

  /** A better vertex of the same size that the stage has done without could always stand in. */
  private boolean hasBarredTwin(int v) {
    for (int at = 0; at < barred.size(); at++) {
      int other = barred.get(at);
      if (stage.time(other) == stage.time(v)
          && dominance.isBetter(other, v)
          && line.rules.memory[other] == line.rules.memory[v]) {
        return true;
      }
    }
    steps += barred.size() / 3;
    return false;
  }

  /** Makes choices of the vertices that have become ready. */
  private void offer(int known, int depth) {
    for (int at = known; at < stage.ready.size(); at++, steps += 3) {
      int v = stage.ready.get(at);
      double here = 1 + weight * (double) stage.time(v);
      double fit = (1 + remainder.relief[v]) / here;
      appeal[v] =
          fit
              * fit
              * (prefersLarge ? here : 1)
              * (1 + 0.1 * line.later.degree(v))
              * (0.5 + rng.nextDouble());
      keepIfPossible(v, depth);
    }
  }

  private void keepIfPossible(int v, int depth) {
    if (stage.mayTake(v)) {
      choices.add(v);
    } else {
      doWithout(v, depth);
    }
  }

  private void doWithout(int v, int depth) {
    barred.add(v);
    stage.bar(v, 1);
    surplusLeft[depth] -= remainder.surplus[v];
  }

  /** Ends the stage here, if the later ones could manage and no other stage does better. */
  private void close(int depth, Frontier frontier) {
    double traffic = remainder.trafficPrice * (double) stage.owed;
    if (relief[depth] - traffic * (1 - 1e-9) < remainder.needed) {
      return;
    }
    double score =
        (remainder.totalWorry - worry[depth] + OWED_WEIGHT * border.markUp * traffic)
            / (1 + remainder.capacity);
    boolean last = depth == remainder.open.size();
    if (!last && (score >= frontier.threshold || canTakeMore())) {
      return;
    }
    score += (worth == null ? CROWDING_WEIGHT : WORTH_WEIGHT) * crowding();
    steps += border.work();
    if ((last || (score < frontier.threshold && !canTakeBetter()))
        && border.allows(stage.pins, room)) {
      long[] bits = prefix.bits.clone();
      for (int at = 0; at < depth; at++) {
        bits[stage.members.get(at) >> 6] |= 1L << stage.members.get(at);
      }
      bits[line.words() + (processor >> 6)] |= 1L << processor;
      Prefix longer = new Prefix(bits, prefix, processor, score);
      if (!last) {
        frontier.add(longer);
      } else if (!line.rules.noIdle || remainder.isLastStage()) {
        whole = longer;
      }
    }
  }

  private boolean canTakeMore() {
    for (int at = stage.ready.size() - 1; at >= 0; at--, steps++) {
      int v = stage.ready.get(at);
      if (!stage.holds[v] && dominance.isMovable[v] && stage.fits(v)) {
        return true;
      }
    }
    return false;
  }

  private boolean canTakeBetter() {
    for (int at = 0; at < stage.ready.size(); at++) {
      int v = stage.ready.get(at);
      for (int inner = 0; inner < stage.members.size() && !stage.holds[v]; inner++) {
        int member = stage.members.get(inner);
        if (dominance.isBetter(v, member) && stage.fitsInstead(v, member)) {
          return true;
        }
      }
      steps += stage.members.size() / 3;
    }
    return false;
  }

  /** Returns how full the fullest measure leaves the later stages; infinite if they overflow. */
  private double crowding() {
    double fullest = 0;
    for (int measure = 0; measure < remainder.measured.length; measure++) {
      long left = remainder.measured[measure];
      for (int at = 0; at < stage.members.size(); at++) {
        left -= measures.amount[measure][stage.members.get(at)];
      }
      if (left > remainder.measuredRoom[measure]) {
        return Double.POSITIVE_INFINITY;
      }
      fullest = Math.max(fullest, left / (1e-9 + (double) remainder.measuredRoom[measure]));
      steps += 2 + stage.members.size() / 3;
    }
    return fullest;
  }
}
