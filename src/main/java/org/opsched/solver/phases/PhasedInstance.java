package org.opsched.solver.phases;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.opsched.graph.Pipelines;
import org.opsched.graph.PlacementProblem;
import org.opsched.primitive.Buckets;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.cluster.Tally;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.compact.Solution;

/**
 * The load model of one run: the response time is the sum of each phase's largest load. What it
 * inherits is about the steady stream, whose bounds hold, as no processor's load over all phases
 * exceeds that sum. It holds one choice of phases, from which a search may depart.
 */
public final class PhasedInstance extends ClusterInstance {
  private static final long MAX_CELLS = 1L << 22;

  /** How many of the heaviest pipelines the quick bound weighs exactly. */
  private static final int FEW_PIPELINES = 6;

  final Charges charges;
  private final ClusterInstance stream;
  private final int[] phaseOf;
  private final double[] shareOfPhase;

  private PhasedInstance(ClusterInstance stream, Charges charges, int[] phaseOf) {
    super(stream);
    this.stream = stream;
    this.charges = charges;
    this.phaseOf = phaseOf;
    shareOfPhase = new double[1 + Arrays.stream(phaseOf).max().orElse(0)];
    double total = 1 + (double) Arrays.stream(charges.work).sum();
    for (int pipeline = 0; pipeline < phaseOf.length; pipeline++) {
      shareOfPhase[phaseOf[pipeline]] += (double) charges.work[pipeline] / total;
    }
  }

  /**
   * Takes the instance whose vertices are a problem's operators, and gives it the earliest phases.
   * Without a blocking edge one phase is best, and so the stream is returned.
   */
  public static Instance ifAsked(PlacementProblem<?> problem, Instance stream) {
    if (!isAsked(problem)) {
      return stream;
    }
    Pipelines pipelines = problem.pipelines().orElseThrow();
    ClusterInstance cluster = ClusterInstance.of(stream);
    return new PhasedInstance(
        cluster,
        Charges.of(problem.graph(), pipelines, cluster.costs),
        IntStream.range(0, pipelines.count()).map(pipelines::earliestPhase).toArray());
  }

  /** Returns whether a problem has phases to choose. */
  public static boolean isAsked(PlacementProblem<?> problem) {
    return problem.isOneRun() && problem.graph().flowTable().hasBlocking();
  }

  @Override
  protected ClusterInstance stream() {
    return stream;
  }

  @Override
  public Solution evaluate(int[] processorOf) {
    int[][] running = Buckets.of(phaseOf.length, phaseCount(), pipeline -> phaseOf[pipeline]);
    int[][] paid =
        Buckets.of(charges.flows.size, phaseCount(), e -> charges.phaseOfFlow(e, phaseOf));
    Tally tally = new Tally(machines);
    long[] loads = new long[processors()];
    long time = 0;
    for (int phase = 0; phase < running.length; phase++) {
      for (int pipeline : running[phase]) {
        for (int part : charges.partsIn[pipeline]) {
          int k = processorOf[charges.vertexOf[part]];
          tally.addWork(k, charges.costs.byKind[machines.kind[k]][part]);
        }
      }
      for (int e : paid[phase]) {
        tally.addNet(charges.flows, e, processorOf);
      }
      time += tally.drainInto(loads);
    }
    return solution(processorOf, loads, time);
  }

  @Override
  public long quickBound() {
    return Math.max(stream.quickBound(), new LonePipelines(this).bound(FEW_PIPELINES).value());
  }

  /** Returns whether a table of every phase and processor fits in memory. */
  boolean hasRoomForLoads() {
    return (phaseCount() + 2L) * processors() <= MAX_CELLS;
  }

  @Override
  public Ledger newLedger(int[] processorOf, long[] load) {
    return hasRoomForLoads()
        ? new PhaseLedger(this, processorOf, load)
        : stream.newLedger(processorOf, load);
  }

  @Override
  public int[] phases() {
    return phaseOf;
  }

  @Override
  public PhasedInstance inPhases(int[] other) {
    return other == phaseOf || other.length == 0
        ? this
        : new PhasedInstance(stream, charges, other);
  }

  @Override
  public int phaseCount() {
    return shareOfPhase.length;
  }

  @Override
  public int phaseAt(int v) {
    return phaseOf[charges.mainPipeline[v]];
  }

  @Override
  public double shareOfPhase(int phase) {
    return shareOfPhase[phase];
  }

  @Override
  public boolean costsInOnePhase(int v) {
    Nets flows = charges.flows;
    boolean local = charges.firstPart[v + 1] == charges.firstPart[v] + 1;
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1] && local; at++) {
      int[] readers = charges.readersOf[flows.net[at]];
      local = readers.length == 1 && readers[0] == charges.mainPipeline[v];
    }
    return local;
  }

  @Override
  public boolean mayMerge(int u, int v) {
    return phaseAt(u) == phaseAt(v) && stream.mayMerge(u, v);
  }

  @Override
  public PhasedInstance withRules(Rules other) {
    return new PhasedInstance(stream.withRules(other), charges, phaseOf);
  }

  @Override
  public PhasedInstance on(int[] chosen) {
    return new PhasedInstance(stream.on(chosen), charges, phaseOf);
  }

  @Override
  public PhasedInstance quotient(int[] groupOf, int groups) {
    return new PhasedInstance(
        stream.quotient(groupOf, groups), charges.quotient(groupOf, groups), phaseOf);
  }
}
