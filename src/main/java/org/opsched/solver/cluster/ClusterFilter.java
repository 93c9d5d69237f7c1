package org.opsched.solver.cluster;

import java.math.BigDecimal;
import java.util.Arrays;
import org.opsched.primitive.MarkedList;
import org.opsched.solver.exact.Domains;
import org.opsched.solver.exact.Filter;

/**
 * Prunes by a cluster's true loads. Each processor has what its fixed vertices make certain. An
 * open vertex adds its time and its flows to fixed vertices, which must fit; and the least that all
 * open vertices add, weighted by speed, must fit all processors together. A call starts from
 * nothing and costs O((n + m) p), so that a relative margin covers its rounding.
 */
final class ClusterFilter implements Filter {
  private final ClusterInstance instance;
  private final Machines machines;
  private final Domains domains;
  private final Nets flows;
  private final double[] weight;
  private final double margin;

  private final double[] load;

  /** What v would add to processor k's own load, at {@code v * processors + k}. */
  private final double[] own;

  /** The weighted load that v would add anywhere, with each flow counted for one open pin only. */
  private final double[] weighted;

  private final double[] cheapest;
  private final MarkedList touched;

  ClusterFilter(ClusterInstance instance, Domains domains) {
    this.instance = instance;
    this.domains = domains;
    machines = instance.machines;
    flows = instance.flows();
    weight =
        Arrays.stream(new Throughput(instance).speed)
            .mapToDouble(BigDecimal::doubleValue)
            .toArray();
    margin = 1 + 0x1p-50 * (16.0 + flows.pin.length + instance.size() + machines.count);
    load = new double[machines.count];
    own = new double[domains.allowed.length];
    weighted = new double[own.length];
    cheapest = new double[instance.size()];
    touched = new MarkedList(machines.count);
  }

  @Override
  public long work() {
    return 2L * own.length + flows.pin.length * (2L + machines.count / 2);
  }

  @Override
  public double preference(int v, int processor, double otherwise) {
    return loadWith(v, processor);
  }

  /** After {@link #prune}: the load that a processor would have at least, with an open v. */
  private double loadWith(int v, int processor) {
    return load[processor] + own[v * machines.count + processor];
  }

  @Override
  public boolean prune(long responseTime, long totalLoad) {
    chargeVertices();
    for (int e = 0; e < flows.size; e++) {
      chargeFlow(e);
    }
    int processors = machines.count;
    double limit = (double) responseTime * margin;
    double capacity = 0;
    double needed = 0;
    double total = 0;
    for (int k = 0; k < processors; k++) {
      if (load[k] > limit) {
        return false;
      }
      capacity += weight[k] * limit;
      needed += weight[k] * load[k];
      total += load[k];
    }
    for (int v = 0; v < cheapest.length; v++) {
      if (domains.fixedTo[v] == Domains.OPEN) {
        cheapest[v] = Double.POSITIVE_INFINITY;
        for (int k = 0; k < processors; k++) {
          if (loadWith(v, k) > limit) {
            domains.remove(v, k);
          } else if (domains.allowed[v * processors + k]) {
            cheapest[v] = Math.min(cheapest[v], weighted[v * processors + k]);
          }
        }
        needed += cheapest[v];
      }
    }
    if (needed > capacity || total > (double) totalLoad * margin) {
      return false;
    }
    for (int v = 0; v < cheapest.length; v++) {
      for (int k = 0; k < processors && domains.fixedTo[v] == Domains.OPEN; k++) {
        if (needed - cheapest[v] + weighted[v * processors + k] > capacity) {
          domains.remove(v, k);
        }
      }
    }
    return !domains.isWipedOut();
  }

  private void chargeVertices() {
    Arrays.fill(load, 0);
    for (int v = 0; v < cheapest.length; v++) {
      if (domains.fixedTo[v] != Domains.OPEN) {
        load[domains.fixedTo[v]] += instance.time(v, domains.fixedTo[v]);
        continue;
      }
      for (int k = 0; k < load.length; k++) {
        own[v * load.length + k] = instance.time(v, k);
        weighted[v * load.length + k] = weight[k] * instance.time(v, k);
      }
    }
  }

  private void chargeFlow(int e) {
    for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
      if (domains.fixedTo[flows.pin[at]] != Domains.OPEN) {
        touched.add(domains.fixedTo[flows.pin[at]]);
      }
    }
    if (touched.size() == 0) {
      return;
    }
    double cost = (double) flows.cost[e];
    int anchor = touched.get(0);
    double distance = 0;
    for (int at = 1; at < touched.size(); at++) {
      distance = Math.max(distance, machines.distance(anchor, touched.get(at)));
    }
    for (int at = 0; at < touched.size(); at++) {
      load[touched.get(at)] += cost * distance * machines.transferFactor[touched.get(at)];
    }
    boolean counted = false;
    for (int at = flows.firstPin[e]; at < flows.firstPin[e + 1]; at++) {
      int v = flows.pin[at];
      if (domains.fixedTo[v] == Domains.OPEN) {
        for (int k = 0; k < load.length; k++) {
          if (!touched.contains(k)) {
            double traffic = cost * Math.max(distance, machines.distance(anchor, k));
            own[v * load.length + k] += traffic * machines.transferFactor[k];
            double anchorShare =
                touched.size() == 1 ? weight[anchor] * machines.transferFactor[anchor] : 0;
            weighted[v * load.length + k] +=
                counted ? 0 : traffic * (weight[k] * machines.transferFactor[k] + anchorShare);
          }
        }
        counted = true;
      }
    }
    touched.clear();
  }
}
