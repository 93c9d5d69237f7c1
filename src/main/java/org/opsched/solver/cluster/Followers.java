package org.opsched.solver.cluster;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.DisjointSets;
import org.opsched.primitive.ExactSum;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Precedence;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * The worthless-edge rule, as far as it holds on a cluster. Vertex v may follow its neighbour u to
 * any processor without raising a load, if
 *
 * <ul>
 *   <li>v can run wherever u can, no rule but the order binds it, and it costs in one phase only;
 *   <li>their edge is worth at least v's time there plus all v's flows that do not include u, and
 *       there are no such flows if links differ in price;
 *   <li>under order, v is loose, or all its arcs on one side lead to u or past it.
 * </ul>
 *
 * <p>A round merges each vertex at most once, and costs O(n + m) times a few pins.
 */
public final class Followers {
  /** Larger nets and neighbourhoods are not searched, which errs on the safe side. */
  private static final int MAX_SCANNED = 64;

  private final Instance model;
  private final ClusterInstance instance;
  private final Nets flows;

  /**
   * For each kind, the least work that one of its processors could do instead of a unit of traffic.
   */
  private final Map<Integer, LongUnaryOperator> workPerTraffic = new HashMap<>();

  private final int[] position;
  private final int[] seenBy;
  private int search;

  private Followers(Instance model) {
    this.model = model;
    instance = ClusterInstance.of(model);
    flows = instance.flows();
    Map<Integer, BigDecimal> least = new HashMap<>();
    for (Machines.Type type : instance.machines.type) {
      least.merge(type.kind(), type.speed().multiply(type.transferFactor()), BigDecimal::min);
    }
    least.forEach(
        (kind, factor) ->
            workPerTraffic.put(
                kind, ExactSum.times(factor.multiply(instance.machines.nearest), BigDecimal.ONE)));
    position = new int[instance.size()];
    seenBy = new int[instance.size()];
    Precedence order = instance.order();
    int[] sorted = order == null ? new int[0] : order.later.topologicalOrder();
    for (int at = 0; at < sorted.length; at++) {
      position[sorted[at]] = at;
    }
  }

  /** Runs rounds until one merges nothing or the meter ends; at least one. */
  public static Contraction contract(Instance instance, Meter meter) {
    Contraction total = Contraction.of(instance, new Followers(instance).round());
    for (int before = instance.size();
        total.coarse.size() < before && meter.spend(30 * total.coarse.graph().passWork()); ) {
      before = total.coarse.size();
      total = total.then(Contraction.of(total.coarse, new Followers(total.coarse).round()));
    }
    return total;
  }

  /**
   * A leader never follows and a follower never leads, so that each merge stays valid after the
   * others.
   */
  private DisjointSets round() {
    DisjointSets groups = new DisjointSets(instance.size());
    boolean[] leads = new boolean[instance.size()];
    Rules rules = instance.rules();
    for (int v = 0; v < leads.length; v++) {
      CompactGraph near = instance.graph();
      if (leads[v]
          || near.degree(v) > MAX_SCANNED
          || (rules != null && !rules.isUnbound(v))
          || !model.costsInOnePhase(v)) {
        continue;
      }
      for (int arc = near.firstArc[v]; arc < near.firstArc[v + 1]; arc++) {
        int u = near.head[arc];
        if (groups.find(u) == u && raisesNoLoad(v, u) && keepsOrder(v, u)) {
          groups.mergeInto(u, v);
          leads[u] = true;
          break;
        }
      }
    }
    return groups;
  }

  private boolean raisesNoLoad(int v, int u) {
    long saved = 0;
    long risked = 0;
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++) {
      int e = flows.net[at];
      if (!hasPin(e, u)) {
        risked += flows.cost[e];
      } else if (flows.pinCount(e) == 2) {
        saved += flows.cost[e];
      }
    }
    if (risked > (instance.machines.hasOnePrice() ? saved : 0)) {
      return false;
    }
    for (Map.Entry<Integer, LongUnaryOperator> kind : workPerTraffic.entrySet()) {
      long[] cost = instance.costs.byKind[kind.getKey()];
      if (cost[u] != Costs.BARRED
          && (cost[v] == Costs.BARRED || cost[v] > kind.getValue().applyAsLong(saved - risked))) {
        return false;
      }
    }
    return true;
  }

  private boolean hasPin(int e, int u) {
    for (int at = flows.firstPin[e];
        at < Math.min(flows.firstPin[e + 1], flows.firstPin[e] + MAX_SCANNED);
        at++) {
      if (flows.pin[at] == u) {
        return true;
      }
    }
    return false;
  }

  private boolean keepsOrder(int v, int u) {
    Precedence order = instance.order();
    return order == null
        || order.isLoose(v)
        || isGate(order.later, v, u)
        || isGate(order.earlier, v, u);
  }

  /** Returns whether u is a successor of v from which all the others can be reached. */
  private boolean isGate(Digraph arcs, int v, int u) {
    int[] successors = arcs.successors(v);
    if (Arrays.stream(successors).noneMatch(next -> next == u)) {
      return false;
    }
    int reach =
        Arrays.stream(successors)
            .map(next -> Math.abs(position[next] - position[v]))
            .max()
            .orElseThrow();
    IntList reached = new IntList();
    reached.add(u);
    seenBy[u] = ++search;
    for (int next = 0;
        next < reached.size() && next < MAX_SCANNED * MAX_SCANNED / successors.length;
        next++) {
      int here = reached.get(next);
      for (int arc = arcs.firstArc[here];
          arc < Math.min(arcs.firstArc[here + 1], arcs.firstArc[here] + MAX_SCANNED);
          arc++) {
        int there = arcs.head[arc];
        if (seenBy[there] != search && Math.abs(position[there] - position[v]) <= reach) {
          seenBy[there] = search;
          reached.add(there);
        }
      }
    }
    return Arrays.stream(successors).allMatch(next -> seenBy[next] == search);
  }
}
