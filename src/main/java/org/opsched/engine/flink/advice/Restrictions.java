package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jgrapht.alg.util.UnionFind;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Rescaling;
import org.opsched.engine.flink.job.Wiring;

/**
 * Which deployments the advice may weigh. An operator keeps the parallelism that it runs at unless
 * the owner vouches for it, and then stays within what {@link Rescaling} allows, what its saved
 * state can reach and, if it is a source, its splits.
 */
final class Restrictions {
  private final Profile profile;
  private final Wiring wiring;
  private final Rescaling rescaling;
  private final boolean[] uncut;
  private final boolean[] fixed;
  private final int[] limits;
  private final String[] reasons;

  /** The parallelisms that the job runs at or, if they are not safe, those of its program. */
  final int[] base;

  /** False if the job runs under a placement that would now be refused. */
  final boolean runsSafely;

  /** For each operator, those that must share its group. */
  final int[][] companions;

  /** For each operator, those that must share its parallelism. */
  final int[][] units;

  /** For each operator, those whose parallelism must change with its own to keep forward edges. */
  final int[][] regions;

  Restrictions(Profile profile, Wiring wiring, Consent given) {
    this.profile = profile;
    this.wiring = wiring;
    Placement running = profile.submission().placement();
    Consent consent = running.consent().and(measuredSplits()).and(given);
    rescaling = new Rescaling(wiring, consent);
    runsSafely = rescaling.allows(running.parallelisms(wiring.job));
    base = (runsSafely ? running : Placement.none("")).parallelisms(wiring.job);
    uncut = new boolean[wiring.edges];
    for (int edge = 0; edge < wiring.edges; edge++) {
      JobShape.Edge stream = wiring.edge(edge);
      uncut[edge] =
          !profile.edges().get(edge).cuttable()
              || stream.whole()
              || (stream.chainable() && !stream.faithful());
    }
    IntPredicate paired =
        edge -> uncut[edge] || (isLevel(edge) && !mayLeave(edge, 1, 0) && mayLeave(edge, 1, 1));
    companions = joinedBy(edge -> uncut[edge]);
    units = joinedBy(paired);
    reasons = new String[wiring.operators];
    Arrays.setAll(reasons, operator -> whyFixed(operator, given, paired));
    fixed = new boolean[wiring.operators];
    limits = new int[wiring.operators];
    for (int operator = 0; operator < wiring.operators; operator++) {
      fixed[operator] =
          Arrays.stream(units[operator]).anyMatch(member -> !reasons[member].isEmpty());
      limits[operator] = limit(operator, consent);
    }
    regions =
        joinedBy(
            paired.or(
                edge ->
                    wiring.isForward(edge)
                        && !fixed[wiring.from[edge]]
                        && !fixed[wiring.to[edge]]));
  }

  private String whyFixed(int operator, Consent given, IntPredicate paired) {
    if (!rescaling.whyHeld(operator).isEmpty()) {
      return rescaling.whyHeld(operator);
    }
    if (profile.operators().get(operator).machines().isEmpty()) {
      return "it has finished";
    }
    if (!given.covers(wiring.operator(operator))) {
      return "--rescale does not name that";
    }
    return IntStream.concat(
            Arrays.stream(wiring.inputs[operator]).filter(edge -> !mayLeave(edge, 0, 1)),
            Arrays.stream(wiring.outputs[operator]).filter(edge -> !mayLeave(edge, 1, 0)))
        .filter(paired.negate())
        .mapToObj(edge -> "the records of '" + wiring.edge(edge).ends() + "' would change order")
        .findFirst()
        .orElse("");
  }

  private Consent measuredSplits() {
    Map<String, Integer> splits = new TreeMap<>();
    IntStream.range(0, wiring.operators)
        .filter(operator -> profile.operators().get(operator).splits() > 0)
        .forEach(
            operator ->
                splits.put(wiring.id(operator), profile.operators().get(operator).splits()));
    return new Consent(List.of(), List.of(), splits);
  }

  private int limit(int operator, Consent consent) {
    int limit =
        Math.min(profile.operators().get(operator).limit(), wiring.operator(operator).limit());
    return Math.max(
        base[operator],
        wiring.isSource(operator)
            ? Math.min(limit, consent.splits().getOrDefault(wiring.id(operator), 0))
            : limit);
  }

  private boolean isLevel(int edge) {
    return base[wiring.from[edge]] == base[wiring.to[edge]];
  }

  /** Returns whether an edge allows its ends so many more subtasks. */
  private boolean mayLeave(int edge, int moreProducers, int moreReaders) {
    return rescaling.allowsEnds(
        edge, base[wiring.from[edge]] + moreProducers, base[wiring.to[edge]] + moreReaders);
  }

  /** Co-located operators are always joined. */
  private int[][] joinedBy(IntPredicate joins) {
    UnionFind<Integer> sets =
        new UnionFind<>(new HashSet<>(IntStream.range(0, wiring.operators).boxed().toList()));
    IntStream.range(0, wiring.edges)
        .filter(joins)
        .forEach(edge -> sets.union(wiring.from[edge], wiring.to[edge]));
    Map<String, Integer> coLocated = new HashMap<>();
    for (int operator = 0; operator < wiring.operators; operator++) {
      String key = wiring.operator(operator).coLocation();
      Integer other = key.isEmpty() ? null : coLocated.put(key, operator);
      if (other != null) {
        sets.union(operator, other);
      }
    }
    Map<Integer, List<Integer>> members = new HashMap<>();
    IntStream.range(0, wiring.operators)
        .forEach(
            operator ->
                members
                    .computeIfAbsent(sets.find(operator), unused -> new ArrayList<>())
                    .add(operator));
    int[][] joined = new int[wiring.operators][];
    for (List<Integer> set : members.values()) {
      int[] shared = set.stream().mapToInt(Integer::intValue).toArray();
      set.forEach(operator -> joined[operator] = shared);
    }
    return joined;
  }

  boolean isFixed(int operator) {
    return fixed[operator];
  }

  /** Returns a parallelism that no deployment passes for this operator. */
  int widest(int operator) {
    return fixed[operator]
        ? base[operator]
        : Arrays.stream(units[operator]).map(member -> limits[member]).min().orElseThrow();
  }

  /** Says what keeps an operator, or one that must share its parallelism, as narrow as it is. */
  String whyNoWider(int operator) {
    for (int member : units[operator]) {
      String subject = member == operator ? "" : "it moves with '" + wiring.id(member) + "', and ";
      if (!reasons[member].isEmpty()) {
        return subject + reasons[member];
      }
      if (limits[member] == base[member]) {
        return subject
            + (wiring.isSource(member)
                ? "it is not known to have more splits; see --splits"
                : "it is at its maximum parallelism");
      }
    }
    return "";
  }

  /** Returns one group, in which all that may have the given parallelism have it. */
  Deployment uniform(int parallelism) {
    Deployment deployment = new Deployment(base);
    for (int operator = 0; operator < wiring.operators; operator++) {
      if (regions[operator][0] == operator) {
        resize(deployment, regions[operator], parallelism);
      }
    }
    return deployment;
  }

  /** Gives a unit or a region the greatest parallelism up to the wanted one that it may have. */
  void resize(Deployment deployment, int[] operators, int wanted) {
    int most = Arrays.stream(operators).map(operator -> limits[operator]).reduce(wanted, Math::min);
    for (int parallelism = most; parallelism > 0 && !fixed[operators[0]]; parallelism--) {
      int tried = parallelism;
      if (Arrays.stream(operators).allMatch(operator -> rescaling.allows(operator, tried))) {
        Arrays.stream(operators).forEach(operator -> deployment.parallelism[operator] = tried);
        return;
      }
    }
  }

  void move(Deployment deployment, int operator, int site) {
    // The adaptive scheduler scales each group on its own, which could part a forward edge's ends.
    for (int companion : companions[operator]) {
      deployment.site[companion] = profile.steerable() ? site : Deployment.SPREAD;
    }
  }

  /** Checks what {@link #resize} and {@link #move} do not ensure. */
  boolean allow(Deployment deployment) {
    for (int operator = 0; operator < wiring.operators; operator++) {
      if (deployment.newChain[operator] && !mayStartChain(operator)) {
        return false;
      }
    }
    return rescaling.allows(deployment.parallelism);
  }

  private boolean mayStartChain(int operator) {
    return wiring.operator(operator).coLocation().isEmpty()
        && Arrays.stream(wiring.inputs[operator]).noneMatch(edge -> uncut[edge]);
  }

  /** Returns the consent that a placement file needs for a deployment. */
  Consent consentFor(Deployment deployment) {
    return rescaling.needed(deployment.parallelism);
  }
}
