package org.opsched.engine.flink.advice;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.Wiring;
import org.opsched.work.Rng;

/** Draws a deployment that differs a little from a given one. */
final class Moves {
  private final Wiring wiring;
  private final Restrictions rules;
  private final int[] sizes;
  private final int[] namedSites;
  private final Rng random;

  Moves(Wiring wiring, Restrictions rules, Predictor predictor, int[] sizes, Rng random) {
    this.wiring = wiring;
    this.rules = rules;
    this.sizes = sizes;
    this.random = random;
    namedSites =
        IntStream.range(0, predictor.machines.size())
            .filter(predictor.fleet::canPinTo)
            .map(Deployment::siteOn)
            .toArray();
  }

  /** Two changes at once get past a lack of slots, which either alone may run into. */
  Deployment from(Deployment given) {
    Deployment next = given.copy();
    do {
      change(next, random.nextInt(wiring.operators));
    } while (random.nextInt(3) == 0);
    return next;
  }

  private void change(Deployment deployment, int operator) {
    switch (random.nextInt(8)) {
      case 0, 1, 2, 3 -> relocate(deployment, operator);
      case 4, 5 -> resize(deployment, around(deployment, operator), size(deployment, operator));
      case 6 -> swap(deployment, operator, random.nextInt(wiring.operators));
      default -> deployment.newChain[operator] = !deployment.newChain[operator];
    }
  }

  private void relocate(Deployment deployment, int operator) {
    int[] moved = around(deployment, operator);
    int site = site(deployment, operator);
    int width = deployment.width(site);
    Arrays.stream(moved).forEach(member -> rules.move(deployment, member, site));
    if (random.nextInt(2) == 0) {
      resize(deployment, moved, width > 0 ? width : size(deployment, operator));
    }
  }

  private void resize(Deployment deployment, int[] operators, int parallelism) {
    int[][] sets = random.nextInt(2) == 0 ? rules.units : rules.regions;
    Arrays.stream(operators)
        .map(operator -> sets[operator][0])
        .distinct()
        .forEach(first -> rules.resize(deployment, sets[first], parallelism));
  }

  private void swap(Deployment deployment, int operator, int other) {
    int site = deployment.site[operator];
    int otherSite = deployment.site[other];
    int[] moved = around(deployment, operator);
    Arrays.stream(around(deployment, other))
        .forEach(member -> rules.move(deployment, member, site));
    Arrays.stream(moved).forEach(member -> rules.move(deployment, member, otherSite));
  }

  /** Returns an operator alone, with its chain before or after it or both, or with its group. */
  private int[] around(Deployment deployment, int operator) {
    int extent = random.nextInt(6);
    if (extent == 5) {
      return IntStream.range(0, wiring.operators)
          .filter(other -> deployment.site[other] == deployment.site[operator])
          .toArray();
    }
    boolean[] taken = new boolean[wiring.operators];
    taken[operator] = true;
    // Edges are in the order of their producers, so one pass each way finds the chain.
    for (int edge = wiring.edges - 1; (extent == 2 || extent == 4) && edge >= 0; edge--) {
      taken[wiring.from[edge]] |= taken[wiring.to[edge]] && deployment.chains(wiring, edge);
    }
    for (int edge = 0; extent >= 3 && edge < wiring.edges; edge++) {
      taken[wiring.to[edge]] |= taken[wiring.from[edge]] && deployment.chains(wiring, edge);
    }
    return IntStream.range(0, wiring.operators).filter(other -> taken[other]).toArray();
  }

  private int site(Deployment deployment, int operator) {
    return switch (random.nextInt(namedSites.length > 0 ? 6 : 4)) {
      case 0 -> deployment.site[neighbour(operator)];
      case 1 -> deployment.site[random.nextInt(wiring.operators)];
      case 2 -> Deployment.SPREAD;
      case 3 -> deployment.unusedApartSite();
      default -> pick(namedSites);
    };
  }

  private int size(Deployment deployment, int operator) {
    return switch (random.nextInt(4)) {
      case 0 -> deployment.parallelism[neighbour(operator)];
      case 1 -> Math.max(1, deployment.parallelism[operator] + 2 * random.nextInt(2) - 1);
      default -> pick(sizes);
    };
  }

  private int neighbour(int operator) {
    int[] inputs = wiring.inputs[operator];
    int[] outputs = wiring.outputs[operator];
    if (inputs.length > 0 && (outputs.length == 0 || random.nextInt(2) == 0)) {
      return wiring.from[pick(inputs)];
    }
    return outputs.length == 0 ? operator : wiring.to[pick(outputs)];
  }

  private int pick(int[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
