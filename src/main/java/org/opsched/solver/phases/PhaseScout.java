package org.opsched.solver.phases;

import java.util.Arrays;
import org.opsched.primitive.IntList;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.compact.Pricing;
import org.opsched.solver.compact.Scout;
import org.opsched.work.Rng;

/**
 * Looks for moves within one phase at a time, and shifts pipelines: to a phase that their
 * neighbours leave open, or by one phase, with all that then has to make way.
 */
final class PhaseScout implements Scout, Scout.Shifts {
  private static final int MAX_SHIFTED = 64;
  private static final int MAX_SCANNED = 256;

  private final PhaseLedger ledger;
  private final Charges charges;
  private final PhaseLoads loads;
  private final int[] phaseOf;
  private final int[][] awaited;
  private final int[][] waiting;

  /** The parts in each phase, and each one's place in its list. */
  private final IntList[] partsIn;

  private final int[] placeOf;

  /** The pipelines of the last shift, and the phases that they do not have at present. */
  private final MarkedList shifted;

  private final int[] otherPhase;
  private final IntList pending = new IntList();

  PhaseScout(PhaseLedger ledger) {
    this.ledger = ledger;
    charges = ledger.charges;
    loads = ledger.loads;
    phaseOf = ledger.phaseOf;
    awaited = new int[phaseOf.length][];
    Arrays.setAll(awaited, charges.pipelines::awaitedBy);
    waiting = new int[phaseOf.length][];
    Arrays.setAll(waiting, charges.pipelines::waitingFor);
    partsIn = new IntList[loads.phases];
    Arrays.setAll(partsIn, phase -> new IntList());
    placeOf = new int[charges.vertexOf.length];
    for (int part = 0; part < placeOf.length; part++) {
      list(part, phaseOf[charges.pipelineOf[part]]);
    }
    shifted = new MarkedList(phaseOf.length);
    otherPhase = new int[phaseOf.length];
  }

  private void list(int part, int phase) {
    placeOf[part] = partsIn[phase].size();
    partsIn[phase].add(part);
  }

  @Override
  public int overloaded(Rng rng) {
    return onBusiest(phaseOf[charges.pipelineOf[rng.nextInt(placeOf.length)]], rng);
  }

  private int onBusiest(int phase, Rng rng) {
    return sample(phase, loads.extreme(phase, 1), rng);
  }

  @Override
  public int idlestFor(int v) {
    return loads.extreme(phaseOf[charges.mainPipeline[v]], -1);
  }

  @Override
  public int rivalOf(int v, Rng rng) {
    int rival = sample(phaseOf[charges.mainPipeline[v]], ledger.processorOf[v], rng);
    return ledger.processorOf[rival] == ledger.processorOf[v] ? rival : v;
  }

  /** Returns a vertex of a phase, which is on the processor if a short search finds one there. */
  private int sample(int phase, int processor, Rng rng) {
    IntList parts = partsIn[phase];
    int v = charges.vertexOf[parts.get(rng.nextInt(parts.size()))];
    for (int tries = Math.min(MAX_SCANNED, 2 * parts.size());
        tries > 0 && ledger.processorOf[v] != processor;
        tries--, loads.steps++) {
      v = charges.vertexOf[parts.get(rng.nextInt(parts.size()))];
    }
    return v;
  }

  @Override
  public Shifts shifts() {
    return this;
  }

  @Override
  public double shift(Pricing energy, Rng rng) {
    int pipeline = rng.nextInt(phaseOf.length);
    int phase =
        rng.nextInt(2) == 0 ? openPhase(pipeline, rng) : phaseOf[pipeline] + 2 * rng.nextInt(2) - 1;
    loads.steps += 10;
    if (!plan(pipeline, phase)) {
      return Double.POSITIVE_INFINITY;
    }
    flip();
    double change = loads.change(energy);
    ledger.commit();
    return change;
  }

  private int openPhase(int pipeline, Rng rng) {
    int first = 0;
    int last = loads.phases - 1;
    for (int before : awaited[pipeline]) {
      first = Math.max(first, phaseOf[before] + 1);
    }
    for (int after : waiting[pipeline]) {
      last = Math.min(last, phaseOf[after] - 1);
    }
    loads.steps += awaited[pipeline].length + waiting[pipeline].length;
    return first + rng.nextInt(last - first + 1);
  }

  /** Lists a shift and those that it forces; false if they are too many, or run out of phases. */
  private boolean plan(int first, int phase) {
    int direction = Integer.signum(phase - phaseOf[first]);
    shifted.clear();
    pending.clear();
    pending.add(first);
    shifted.add(first);
    otherPhase[first] = phase;
    while (direction != 0 && !pending.isEmpty()) {
      int pipeline = pending.removeLast();
      if (otherPhase[pipeline] < 0
          || otherPhase[pipeline] >= loads.phases
          || shifted.size() > MAX_SHIFTED) {
        return false;
      }
      for (int next : direction > 0 ? waiting[pipeline] : awaited[pipeline]) {
        int now = shifted.contains(next) ? otherPhase[next] : phaseOf[next];
        loads.steps += 3;
        if (direction * (now - otherPhase[pipeline]) <= 0) {
          shifted.add(next);
          otherPhase[next] = otherPhase[pipeline] + direction;
          pending.add(next);
        }
      }
    }
    return direction != 0;
  }

  /** Makes the planned shift, or takes it back. */
  private void flip() {
    for (int at = 0; at < shifted.size(); at++) {
      int pipeline = shifted.get(at);
      int left = phaseOf[pipeline];
      for (int part : charges.partsIn[pipeline]) {
        placeOf[partsIn[left].swapRemove(placeOf[part])] = placeOf[part];
        list(part, otherPhase[pipeline]);
      }
      ledger.shiftPipeline(pipeline, otherPhase[pipeline]);
      otherPhase[pipeline] = left;
    }
  }

  @Override
  public int crowded(Rng rng) {
    return onBusiest(phaseOf[shifted.get(rng.nextInt(shifted.size()))], rng);
  }

  @Override
  public void undo() {
    flip();
    ledger.commit();
  }

  @Override
  public long takeSteps() {
    return ledger.takeSteps();
  }
}
