package org.opsched.solver.phases;

import java.util.Arrays;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;

/**
 * Prunes by the time of one run in given phases. A phase lasts as long as its bound, and as the
 * load that the fixed vertices make certain. An open vertex may lengthen the phases by no more than
 * is left. A call starts from nothing, so that a relative margin covers its rounding.
 */
final class PhaseFilter implements Filter {
  private final Charges charges;
  private final Machines machines;
  private final Domains domains;
  private final int[] phaseOf;
  private final long[] leastTime;
  private final double trusted;
  private final double[][] load;
  private final double[] time;
  private final MarkedList payers;

  PhaseFilter(PhasedInstance instance, long[] leastTime, Domains domains) {
    this.leastTime = leastTime;
    this.domains = domains;
    charges = instance.charges;
    machines = instance.machines;
    phaseOf = instance.phases();
    trusted = 1 - 0x1p-50 * (16.0 + charges.flows.pin.length + 2.0 * charges.vertexOf.length);
    load = new double[leastTime.length][machines.count];
    time = new double[leastTime.length];
    payers = new MarkedList(machines.count);
  }

  @Override
  public long work() {
    return (charges.vertexOf.length + (long) time.length) * machines.count
        + 3L * charges.flows.pin.length;
  }

  @Override
  public boolean prune(long responseTime, long totalLoad) {
    chargeWhatIsFixed();
    long left = responseTime;
    for (int phase = 0; phase < time.length; phase++) {
      double largest = 0;
      for (double each : load[phase]) {
        largest = Math.max(largest, each);
      }
      long least = Math.max(leastTime[phase], (long) Math.ceil(largest * trusted));
      time[phase] = (double) least;
      left -= least;
    }
    for (int v = 0; v < domains.fixedTo.length && left >= 0; v++) {
      for (int k = 0; k < machines.count && domains.fixedTo[v] == Domains.OPEN; k++) {
        if (delay(v, k) * trusted > (double) left) {
          domains.remove(v, k);
        }
      }
    }
    return left >= 0 && !domains.isWipedOut();
  }

  /** Returns by how much v's computation on a processor would lengthen the run, at least. */
  private double delay(int v, int k) {
    double delay = 0;
    for (int part = charges.firstPart[v]; part < charges.firstPart[v + 1]; part++) {
      int phase = phaseOf[charges.pipelineOf[part]];
      double end = load[phase][k] + charges.time(part, machines, k);
      // Two parts in one phase delay it by no less than the sum of what each would alone.
      delay += Math.max(0, end * trusted - time[phase]);
    }
    return delay;
  }

  @Override
  public double preference(int v, int k, double otherwise) {
    return load[phaseOf[charges.mainPipeline[v]]][k] + machines.count * delay(v, k);
  }

  private void chargeWhatIsFixed() {
    for (double[] row : load) {
      Arrays.fill(row, 0);
    }
    for (int part = 0; part < charges.vertexOf.length; part++) {
      int k = domains.fixedTo[charges.vertexOf[part]];
      if (k != Domains.OPEN) {
        load[phaseOf[charges.pipelineOf[part]]][k] += charges.time(part, machines, k);
      }
    }
    Nets flows = charges.flows;
    for (int e = 0; e < flows.size; e++) {
      double distance = 0;
      for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
        int k = domains.fixedTo[flows.pin[at]];
        if (k != Domains.OPEN) {
          payers.add(k);
          distance = Math.max(distance, machines.distance(payers.get(0), k));
        }
      }
      double[] row = load[charges.phaseOfFlow(e, phaseOf)];
      while (payers.size() > 0) {
        int k = payers.removeLast();
        row[k] += (double) flows.cost[e] * distance * machines.transferFactor[k];
      }
    }
  }
}
