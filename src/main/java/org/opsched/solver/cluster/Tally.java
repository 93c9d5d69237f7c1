package org.opsched.solver.cluster;

import java.util.Arrays;
import org.opsched.primitive.MarkedList;

/** Adds up what processors compute and send, and gives their exact loads. */
public final class Tally {
  private final Machines machines;
  private final int terms;
  private final long[] amounts;
  private final MarkedList payers;
  private final MarkedList charged;

  public Tally(Machines machines) {
    this.machines = machines;
    terms = 1 + machines.tiers();
    amounts = new long[machines.count * terms];
    payers = new MarkedList(machines.count);
    charged = new MarkedList(machines.count);
  }

  public void addWork(int processor, long cost) {
    amounts[processor * terms] += Math.max(0, cost);
    charged.add(processor);
  }

  /** Charges one end of a cut edge, whose work has been added. */
  void addArc(int here, int there, long cost) {
    amounts[here * terms + 1 + machines.tierAcross(machines.place[here] ^ machines.place[there])] +=
        cost;
  }

  public void addNet(Nets nets, int e, int[] processorOf) {
    long differingBits = 0;
    for (int at = nets.firstPin[e]; at < nets.firstPin[e + 1]; at++) {
      payers.add(processorOf[nets.pin[at]]);
      differingBits |= machines.place[processorOf[nets.pin[at]]] ^ machines.place[payers.get(0)];
    }
    for (int at = 0; at < payers.size() && payers.size() > 1; at++) {
      amounts[payers.get(at) * terms + 1 + machines.tierAcross(differingBits)] += nets.cost[e];
      charged.add(payers.get(at));
    }
    payers.clear();
  }

  /** Adds each processor's load to an array, starts again from nothing, and returns the largest. */
  public long drainInto(long[] loads) {
    long largest = 0;
    while (charged.size() > 0) {
      int k = charged.removeLast();
      long load = machines.loadFormula(k).ceiling(amounts, k * terms);
      Arrays.fill(amounts, k * terms, (k + 1) * terms, 0);
      loads[k] += load;
      largest = Math.max(largest, load);
    }
    return largest;
  }
}
