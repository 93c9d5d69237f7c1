package org.opsched.solver.cluster;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.Cluster;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.GraphBuilder;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * The load model of a cluster. A processor pays its vertices' costs on its kind, over its speed.
 * For each edge or net that touches it and another, it pays the cost, times its transfer factor,
 * times the greatest distance among the processors touched.
 */
public class ClusterInstance extends Instance {
  public final Machines machines;
  public final Costs costs;

  /** The edges before prices; its vertices' costs mean nothing. */
  final CompactGraph edges;

  final Nets nets;

  private final Typical typical;

  /** Made when first needed. A race makes it twice, which is harmless. */
  private @Nullable PlainInstance relaxation;

  public ClusterInstance(
      Machines machines, Costs costs, CompactGraph edges, Nets nets, @Nullable Rules rules) {
    this(machines, new Typical(machines, costs), costs, edges, nets, rules);
  }

  private ClusterInstance(
      Machines machines,
      Typical typical,
      Costs costs,
      CompactGraph edges,
      Nets nets,
      @Nullable Rules rules) {
    super(typical.graph(costs, edges, nets), machines.count, rules);
    this.machines = machines;
    this.typical = typical;
    this.costs = costs;
    this.edges = edges;
    this.nets = nets;
  }

  /** Shares all with another instance, for a model that builds on this one. */
  protected ClusterInstance(ClusterInstance stream) {
    super(stream.graph(), stream.processors(), stream.rules());
    machines = stream.machines;
    typical = stream.typical;
    costs = stream.costs;
    edges = stream.edges;
    nets = stream.nets;
  }

  /** Returns the instance without rules, as a plain one if it is. */
  public static Instance simplest(Machines machines, Costs costs, Nets flows) {
    GraphBuilder pairs = new GraphBuilder();
    int size = costs.least.length;
    Nets wide = flows.quotient(IntStream.range(0, size).toArray(), size, pairs);
    CompactGraph edges = pairs.build(costs.least);
    return machines.areStandard() && costs.byKind.length == 1 && wide.size == 0
        ? new PlainInstance(edges, Math.min(size, machines.count), null)
        : new ClusterInstance(machines, costs, edges, wide, null);
  }

  /** Returns this instance as a steady stream. */
  protected ClusterInstance stream() {
    return this;
  }

  /**
   * Returns an instance's steady stream in this model, of which the plain one is a special case.
   */
  public static ClusterInstance of(Instance instance) {
    if (instance instanceof ClusterInstance cluster) {
      return cluster.stream();
    }
    CompactGraph graph = ((PlainInstance) instance).graph();
    Machines equal =
        Machines.of(
            Cluster.identical(instance.processors()),
            IntStream.range(0, instance.processors()).toArray(),
            processor -> 0);
    return new ClusterInstance(
        equal,
        new Costs(new long[][] {graph.cost}),
        graph,
        Nets.none(graph.size),
        instance.rules());
  }

  /** Lists the edges and the shared outputs alike, in linear time. */
  public Nets flows() {
    return nets.with(edges);
  }

  /** Returns v's cost on a processor, before its speed, or {@link Costs#BARRED}. */
  public long cost(int v, int processor) {
    return costs.byKind[machines.kind[processor]][v];
  }

  /** Returns v's time on a processor, or 0 if it cannot run there. */
  public double time(int v, int processor) {
    return (double) Math.max(0, cost(v, processor)) * machines.pace[processor];
  }

  @Override
  protected long[] loads(int[] processorOf) {
    Tally tally = new Tally(machines);
    for (int v = 0; v < edges.size; v++) {
      int here = processorOf[v];
      tally.addWork(here, cost(v, here));
      for (int arc = edges.firstArc[v]; arc < edges.firstArc[v + 1]; arc++) {
        if (processorOf[edges.head[arc]] != here) {
          tally.addArc(here, processorOf[edges.head[arc]], edges.arcCost[arc]);
        }
      }
    }
    for (int e = 0; e < nets.size; e++) {
      tally.addNet(nets, e, processorOf);
    }
    long[] loads = new long[machines.count];
    tally.drainInto(loads);
    return loads;
  }

  /** Each vertex takes its least time, and each link has the least price. */
  @Override
  public PlainInstance relaxation() {
    PlainInstance plain = stream().relaxation;
    if (plain == null) {
      plain = new PlainInstance(ClusterBounds.relaxedGraph(this), processors(), rules());
      stream().relaxation = plain;
    }
    return plain;
  }

  @Override
  public long quickBound() {
    return new Throughput(this).averageTime();
  }

  @Override
  public long sharperBound(long known, long reached, Meter meter) {
    return ClusterBounds.all(this, known, reached, meter);
  }

  @Override
  public Ledger newLedger(int[] processorOf, long[] load) {
    return new ClusterLedger(this, processorOf, load);
  }

  @Override
  public boolean allows(int v, int processor) {
    return cost(v, processor) != Costs.BARRED;
  }

  @Override
  public boolean mayMerge(int u, int v) {
    return costs.runOnSameKinds(u, v);
  }

  @Override
  public double extraTime(int v, int processor) {
    return time(v, processor) - (double) graph().cost[v];
  }

  @Override
  public double power(int processor) {
    return typical.power[processor];
  }

  @Override
  public long place(int processor) {
    return machines.place[processor];
  }

  @Override
  protected int type(int processor) {
    return machines.type[processor].number();
  }

  @Override
  public ClusterInstance withRules(Rules other) {
    return new ClusterInstance(machines, typical, costs, edges, nets, other);
  }

  @Override
  public ClusterInstance on(int[] chosen) {
    Rules rules = rules();
    return new ClusterInstance(
        machines.on(chosen), costs, edges, nets, rules == null ? null : rules.on(chosen));
  }

  @Override
  public ClusterInstance quotient(int[] groupOf, int groups) {
    GraphBuilder pairs = new GraphBuilder();
    Nets wide = nets.quotient(groupOf, groups, pairs);
    CompactGraph merged = edges.quotient(groupOf, groups);
    Rules rules = rules();
    return new ClusterInstance(
        machines,
        typical,
        costs.quotient(groupOf, groups),
        pairs.isEmpty() ? merged : pairs.addAll(merged, cost -> cost).build(merged.cost),
        wide,
        rules == null ? null : rules.quotient(groupOf, groups));
  }
}
