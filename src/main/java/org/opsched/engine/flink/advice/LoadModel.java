package org.opsched.engine.flink.advice;

import org.opsched.engine.flink.job.JobShape.Routing;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;

/**
 * The one definition of what a layout costs, in µs for each record of the sources.
 *
 * <p>A subtask pays its share of its operator's cost. An edge that is not chained adds its writing
 * to the producer's thread and its reading to the reader's, and the part of it that joins two
 * machines adds its network cost to both. Takes time linear in the subtasks at the edges' ends.
 */
final class LoadModel {
  /**
   * The result.
   *
   * @param bins the CPU time of each, on a core of speed 1
   * @param thread the time of the slowest thread, with its waiting
   * @param threadOperator the dearest operator of that thread
   */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Loads(double[] bins, double thread, int threadOperator) {}

  private final Profile profile;
  private final Wiring wiring;
  private final Shares sharing;

  LoadModel(Profile profile, Wiring wiring) {
    this.profile = profile;
    this.wiring = wiring;
    sharing = new Shares(profile, wiring);
  }

  Loads loads(Arrangement layout) {
    double[][] shares = sharing.of(layout.bins());
    int[] heads = new int[wiring.operators];
    int[] dearest = new int[wiring.operators];
    double[] costs = new double[wiring.operators];
    double[] chainCosts = new double[wiring.operators];
    double[] chainWaiting = new double[wiring.operators];
    for (int operator = 0; operator < wiring.operators; operator++) {
      int head = operator;
      for (int edge : wiring.inputs[operator]) {
        head = layout.chained()[edge] ? heads[wiring.from[edge]] : head;
      }
      heads[operator] = head;
      double waiting = profile.operators().get(operator).waiting();
      double cost = cost(operator, layout);
      costs[operator] = cost + waiting;
      chainCosts[head] += cost;
      chainWaiting[head] += waiting;
      dearest[head] =
          head == operator || costs[operator] > costs[dearest[head]] ? operator : dearest[head];
    }
    double[] loads = new double[layout.coreSpeeds().length];
    double thread = 0;
    int threadOperator = 0;
    for (int head = 0; head < wiring.operators; head++) {
      int[] bins = layout.bins()[head];
      for (int subtask = 0; heads[head] == head && subtask < bins.length; subtask++) {
        double share = shares[head][subtask];
        loads[bins[subtask]] += share * chainCosts[head];
        double time =
            share * (chainCosts[head] / layout.coreSpeeds()[bins[subtask]] + chainWaiting[head]);
        if (time > thread) {
          thread = time;
          threadOperator = dearest[head];
        }
      }
    }
    double[] scratch = new double[loads.length];
    for (int edge = 0; edge < wiring.edges; edge++) {
      if (!layout.chained()[edge]) {
        addNetwork(edge, layout, shares, loads, scratch);
      }
    }
    return new Loads(loads, thread, threadOperator);
  }

  /** Returns what all of an operator's subtasks cost without its edges. It grows with them. */
  double ownCost(int operator, int parallelism) {
    return profile.operators().get(operator).cost() * broadcastGrowth(operator, parallelism);
  }

  private double cost(int operator, Arrangement layout) {
    double cost = ownCost(operator, layout.bins()[operator].length);
    for (int edge : wiring.inputs[operator]) {
      cost += layout.chained()[edge] ? 0 : profile.edges().get(edge).read();
    }
    for (int edge : wiring.outputs[operator]) {
      cost += layout.chained()[edge] ? 0 : profile.edges().get(edge).write();
    }
    return cost;
  }

  /** Every subtask handles every broadcast record, which is taken to cost what any other does. */
  private double broadcastGrowth(int operator, int parallelism) {
    double before = 0;
    double after = 0;
    for (int edge : wiring.inputs[operator]) {
      double records = profile.edges().get(edge).records();
      boolean broadcast = wiring.edge(edge).routing() == Routing.BROADCAST;
      before += broadcast ? records * profile.operators().get(operator).machines().size() : records;
      after += broadcast ? records * parallelism : records;
    }
    return before == 0 ? 1 : after / before;
  }

  private void addNetwork(
      int edge, Arrangement layout, double[][] shares, double[] loads, double[] scratch) {
    int[] from = layout.bins()[wiring.from[edge]];
    int[] to = layout.bins()[wiring.to[edge]];
    double[] written = shares[wiring.from[edge]];
    double[] read = shares[wiring.to[edge]];
    double cost = profile.edges().get(edge).network() * (1 - layout.nearness()[edge]);
    if (from.length == 0 || to.length == 0) {
      return;
    }
    if (wiring.isForward(edge) && from.length == to.length) {
      for (int subtask = 0; subtask < from.length; subtask++) {
        if (from[subtask] != to[subtask]) {
          loads[from[subtask]] += cost * written[subtask];
          loads[to[subtask]] += cost * written[subtask];
        }
      }
      return;
    }
    cost *= wiring.edge(edge).routing() == Routing.BROADCAST ? to.length : 1;
    addOneEnd(cost, from, written, to, read, loads, scratch);
    addOneEnd(cost, to, read, from, written, loads, scratch);
  }

  /** Each subtask exchanges with all at the other end, by their shares. Scratch is left at 0. */
  private static void addOneEnd(
      double cost,
      int[] bins,
      double[] shares,
      int[] otherBins,
      double[] otherShares,
      double[] loads,
      double[] scratch) {
    for (int other = 0; other < otherBins.length; other++) {
      scratch[otherBins[other]] += otherShares[other];
    }
    for (int subtask = 0; subtask < bins.length; subtask++) {
      loads[bins[subtask]] += cost * shares[subtask] * Math.max(0, 1 - scratch[bins[subtask]]);
    }
    for (int bin : otherBins) {
      scratch[bin] = 0;
    }
  }
}
