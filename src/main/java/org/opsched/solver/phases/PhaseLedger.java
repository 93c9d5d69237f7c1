package org.opsched.solver.phases;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Renumbering;
import org.opsched.solver.cluster.ClusterLedger;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.NetSpread;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Ledger;
import org.opsched.solver.compact.Pricing;
import org.opsched.solver.compact.Scout;

/**
 * The loads of a {@link PhasedInstance}, under moves of vertices and of pipelines. It reports the
 * time of the whole run as the load of every processor.
 */
final class PhaseLedger implements Ledger {
  final Charges charges;
  final PhaseLoads loads;
  final int[] processorOf;

  /** By pipeline. An empty phase before the first and after the last leaves room to shift. */
  final int[] phaseOf;

  private final Machines machines;
  private final Nets flows;
  private final NetSpread spread;
  private final int[] phaseOfFlow;
  private final long[] reported;
  private int unreported;
  private double lastChange;

  /** The phases without gaps; null if a pipeline has shifted since. */
  private int @Nullable [] closedUp;

  PhaseLedger(PhasedInstance instance, int[] processorOf, long[] reported) {
    this.processorOf = processorOf;
    this.reported = reported;
    charges = instance.charges;
    machines = instance.machines;
    flows = charges.flows;
    spread = new NetSpread(flows, processorOf, machines);
    closedUp = instance.phases();
    phaseOf = Arrays.stream(instance.phases()).map(phase -> phase + 1).toArray();
    loads = new PhaseLoads(instance.phaseCount() + 2, ClusterLedger.weights(instance));
    phaseOfFlow = new int[flows.size];
    for (int part = 0; part < charges.vertexOf.length; part++) {
      chargePart(part, processorOf[charges.vertexOf[part]], 1);
    }
    for (int e = 0; e < flows.size; e++) {
      phaseOfFlow[e] = charges.phaseOfFlow(e, phaseOf);
      chargeFlow(e, 1);
    }
    loads.commit();
    loads.steps = 0;
    Arrays.fill(reported, loads.time());
  }

  private void chargePart(int part, int k, int sign) {
    loads.charge(phaseOf[charges.pipelineOf[part]], k, sign * charges.time(part, machines, k));
    loads.steps += 2;
  }

  private void chargeFlow(int e, int sign) {
    if (spread.width[e] > 1) {
      double amount = sign * (double) flows.cost[e] * spread.distance(e);
      for (int at = 0; at < spread.width[e]; at++, loads.steps += 2) {
        int payer = spread.processor[flows.firstPin[e] + at];
        loads.charge(phaseOfFlow[e], payer, amount * machines.transferFactor[payer]);
      }
    }
  }

  @Override
  public int shift(int v, int from, int to) {
    for (int part = charges.firstPart[v]; part < charges.firstPart[v + 1]; part++) {
      chargePart(part, from, -1);
      chargePart(part, to, 1);
    }
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++, loads.steps += 3) {
      int e = flows.net[at];
      chargeFlow(e, -1);
      spread.leave(e, from);
      spread.enter(e, to);
      chargeFlow(e, 1);
    }
    return takeSteps();
  }

  /** Adds to the trial a pipeline's move to another phase, which only another such move undoes. */
  void shiftPipeline(int pipeline, int phase) {
    for (int sign = -1; sign <= 1; sign += 2) {
      for (int part : charges.partsIn[pipeline]) {
        chargePart(part, processorOf[charges.vertexOf[part]], sign);
      }
      phaseOf[pipeline] = phase;
    }
    for (int e : charges.flowsInto[pipeline]) {
      chargeFlow(e, -1);
      phaseOfFlow[e] = charges.phaseOfFlow(e, phaseOf);
      chargeFlow(e, 1);
      loads.steps += 2;
    }
    closedUp = null;
  }

  int takeSteps() {
    int steps = (int) loads.steps;
    loads.steps = 0;
    return steps;
  }

  @Override
  public void unshift(int v, int from, int to) {
    for (int at = flows.firstNet[v]; at < flows.firstNet[v + 1]; at++) {
      spread.leave(flows.net[at], to);
      spread.enter(flows.net[at], from);
    }
  }

  @Override
  public void discard() {
    loads.discard();
  }

  @Override
  public void commit() {
    loads.commit();
    if (reported[0] != loads.time()) {
      Arrays.fill(reported, loads.time());
      unreported = reported.length;
    }
  }

  @Override
  public long totalLoad() {
    return loads.totalLoad();
  }

  @Override
  public double change(Pricing energy) {
    lastChange = loads.change(energy);
    return lastChange;
  }

  @Override
  public double gainFromLevelling(int v, int one, int other, Pricing energy) {
    return lastChange - loads.changeIfLevel(phaseOf[charges.mainPipeline[v]], one, other, energy);
  }

  @Override
  public int nextChanged() {
    return unreported == 0 ? -1 : --unreported;
  }

  @Override
  public void reprice(Pricing energy) {
    loads.reprice(energy);
  }

  @Override
  public Scout scout(Scout usual) {
    return new PhaseScout(this);
  }

  @Override
  public int[] phases() {
    int[] phases = closedUp;
    if (phases == null) {
      phases = new Renumbering(phaseOf.clone()).slotAt;
      loads.steps += phases.length / 2;
      closedUp = phases;
    }
    return phases;
  }
}
