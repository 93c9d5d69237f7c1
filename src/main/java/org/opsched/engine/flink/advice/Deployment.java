package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Pool;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.TaskManager;
import org.opsched.engine.flink.job.Wiring;

/**
 * A placement as the search holds it. Each operator has a site, and the operators of one site form
 * a slot sharing group. Site 0 is the spread pool, a positive site is a group of the apart pool,
 * and a negative one is a named TaskManager. Unless slots are booked, the pools are one.
 */
final class Deployment {
  static final int SPREAD = 0;

  final int[] site;
  final int[] parallelism;
  final boolean[] newChain;

  /** Puts every operator in the spread pool. */
  Deployment(int[] parallelism) {
    this(new int[parallelism.length], parallelism.clone(), new boolean[parallelism.length]);
  }

  private Deployment(int[] site, int[] parallelism, boolean[] newChain) {
    this.site = site;
    this.parallelism = parallelism;
    this.newChain = newChain;
  }

  static int siteOn(int machine) {
    return -1 - machine;
  }

  static int machineOf(int site) {
    return -1 - site;
  }

  Deployment copy() {
    return new Deployment(site.clone(), parallelism.clone(), newChain.clone());
  }

  /** Returns the slots of a site. */
  int width(int wanted) {
    int width = 0;
    for (int operator = 0; operator < site.length; operator++) {
      width = site[operator] == wanted ? Math.max(width, parallelism[operator]) : width;
    }
    return width;
  }

  int unusedApartSite() {
    int[] used = Arrays.stream(site).filter(number -> number > 0).sorted().distinct().toArray();
    int unused = 1;
    while (unused <= used.length && used[unused - 1] == unused) {
      unused++;
    }
    return unused;
  }

  /** Returns its placement file, which books the fleet if asked to. */
  Placement toPlacement(Wiring wiring, Consent consent, Fleet fleet, boolean booked) {
    List<TaskManager> machines = fleet.machines().stream().map(Profile.Machine::declared).toList();
    List<Placement.Group> groups = new ArrayList<>();
    for (int own : Arrays.stream(site).distinct().toArray()) {
      Map<String, Integer> operators = new LinkedHashMap<>();
      IntStream.range(0, site.length)
          .filter(operator -> site[operator] == own)
          .forEach(operator -> operators.put(wiring.id(operator), parallelism[operator]));
      String where =
          own < 0
              ? machines.get(machineOf(own)).name()
              : (own == SPREAD ? Pool.SPREAD : Pool.APART).word();
      groups.add(
          new Placement.Group(
              "g" + (groups.size() + 1), booked ? where : Placement.ANYWHERE, operators));
    }
    Deployment unbroken = copy();
    Arrays.fill(unbroken.newChain, false);
    List<String> newChains =
        IntStream.range(0, wiring.edges)
            .filter(edge -> unbroken.chains(wiring, edge) && !chains(wiring, edge))
            .mapToObj(edge -> wiring.edge(edge).to())
            .toList();
    return Placement.of(wiring.job, groups, newChains, consent, booked ? machines : List.of());
  }

  boolean chains(Wiring wiring, int edge) {
    int from = wiring.from[edge];
    int to = wiring.to[edge];
    return wiring.edge(edge).chainable()
        && site[from] == site[to]
        && parallelism[from] == parallelism[to]
        && !newChain[to];
  }
}
