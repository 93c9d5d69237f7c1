package org.opsched.solver.compact;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.opsched.primitive.DisjointSets;

/** An instance whose vertices each stand for a group of a finer instance's. */
public final class Contraction {
  public final Instance coarse;

  /** The coarse vertex of each fine one. */
  private final int[] groupOf;

  /** The member of each group that the others joined. */
  private final int[] leaders;

  private Contraction(Instance coarse, int[] groupOf, int[] leaders) {
    this.coarse = coarse;
    this.groupOf = groupOf;
    this.leaders = leaders;
  }

  /** Merges each of the sets into its root. */
  public static Contraction of(Instance fine, DisjointSets sets) {
    int[] groupOf = sets.labels();
    int[] roots = new int[sets.count()];
    for (int v = 0; v < groupOf.length; v++) {
      roots[groupOf[v]] = sets.find(v);
    }
    return new Contraction(
        sets.count() == fine.size() ? fine : fine.quotient(groupOf, sets.count()), groupOf, roots);
  }

  /** Merges each vertex into its leader, which leads itself. Takes over the array. */
  public static Contraction ofLeaders(Instance fine, int[] leaderOf) {
    int[] groupOfLeader = new int[leaderOf.length];
    int groups = 0;
    for (int v = 0; v < leaderOf.length; v++) {
      groupOfLeader[v] = groups;
      groups += leaderOf[v] == v ? 1 : 0;
    }
    int[] leaders = new int[groups];
    for (int v = 0; v < leaderOf.length; v++) {
      leaders[groupOfLeader[leaderOf[v]]] = leaderOf[v];
      leaderOf[v] = groupOfLeader[leaderOf[v]];
    }
    return new Contraction(fine.quotient(leaderOf, groups), leaderOf, leaders);
  }

  /** Merges the vertices that have the same label into the first of them. */
  public static Contraction ofLabels(Instance fine, IntToLongFunction label) {
    Map<Long, Integer> firstWith = new HashMap<>();
    int[] leaderOf = new int[fine.size()];
    Arrays.setAll(leaderOf, v -> firstWith.computeIfAbsent(label.applyAsLong(v), unused -> v));
    return ofLeaders(fine, leaderOf);
  }

  /** Merges nothing. */
  public static Contraction identity(Instance instance) {
    int[] itself = new int[instance.size()];
    Arrays.setAll(itself, v -> v);
    return new Contraction(instance, itself, itself);
  }

  /** Follows this contraction by one of its coarse instance. */
  public Contraction then(Contraction next) {
    return new Contraction(next.coarse, expand(next.groupOf), next.project(leaders));
  }

  /** Merges the same groups in another instance of the same size. */
  public Instance appliedTo(Instance fine) {
    return fine.quotient(groupOf, leaders.length);
  }

  /** Gives each fine vertex the value of its group. */
  public int[] expand(int[] coarseValues) {
    int[] values = new int[groupOf.length];
    for (int v = 0; v < values.length; v++) {
      values[v] = coarseValues[groupOf[v]];
    }
    return values;
  }

  /**
   * Gives each group the value of its leader. Under the rules of contraction, an assignment that is
   * projected so keeps its constraints, and no load rises.
   */
  public int[] project(int[] fineValues) {
    int[] values = new int[leaders.length];
    for (int group = 0; group < values.length; group++) {
      values[group] = fineValues[leaders[group]];
    }
    return values;
  }

  /** Gives each group the value of its member with the highest priority. */
  public int[] project(int[] fineValues, IntToLongFunction priority) {
    int[] values = new int[coarse.size()];
    long[] highest = new long[values.length];
    Arrays.fill(highest, Long.MIN_VALUE);
    for (int v = 0; v < groupOf.length; v++) {
      if (priority.applyAsLong(v) >= highest[groupOf[v]]) {
        highest[groupOf[v]] = priority.applyAsLong(v);
        values[groupOf[v]] = fineValues[v];
      }
    }
    return values;
  }
}
