package org.opsched.engine.flink.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.Profile;
import org.opsched.engine.flink.job.Wiring;

/**
 * What a deployment is predicted to do when its sources have all the input that it can take.
 *
 * @param throughput records that the sources emit each second
 * @param chainsBroken the edges that Flink could chain, and that are not
 * @param cpu the cores that each machine then keeps busy
 */
public record Forecast(
    double throughput, String bottleneck, int slots, List<String> chainsBroken, List<Double> cpu) {
  /** Predicts with the costs of one profile for the subtasks and chains that another saw. */
  static Forecast asDeployed(Profile costs, Profile seen, List<Profile.Machine> machines) {
    Wiring wiring = new Wiring(costs.job());
    int[][] bins =
        seen.operators().stream()
            .map(operator -> operator.machines().stream().mapToInt(Integer::intValue).toArray())
            .toArray(int[][]::new);
    boolean[] chained = new boolean[wiring.edges];
    for (int edge = 0; edge < chained.length; edge++) {
      // A finished chain shows no links.
      boolean finished = bins[wiring.from[edge]].length == 0 && bins[wiring.to[edge]].length == 0;
      chained[edge] = finished ? wiring.edge(edge).chainable() : seen.edges().get(edge).chained();
    }
    Arrangement layout =
        new Arrangement(
            bins,
            chained,
            machines.stream().mapToDouble(Profile.Machine::coreSpeed).toArray(),
            new double[wiring.edges]);
    LoadModel.Loads loads = new LoadModel(costs, wiring).loads(layout);
    Placement placement = seen.submission().placement();
    int slots =
        placement.groups().isEmpty()
            ? seen.job().slots()
            : placement.groups().stream().mapToInt(Placement.Group::slots).sum();
    return of(wiring, machines, loads.bins(), loads, chained, slots);
  }

  static Forecast of(
      Wiring wiring,
      List<Profile.Machine> machines,
      double[] machineLoads,
      LoadModel.Loads loads,
      boolean[] chained,
      int slots) {
    double period = loads.thread();
    String bottleneck = "the thread of '" + wiring.id(loads.threadOperator()) + "'";
    for (int machine = 0; machine < machines.size(); machine++) {
      double time = machineLoads[machine] / machines.get(machine).speed();
      if (time > period) {
        period = time;
        bottleneck = "the CPU of " + machines.get(machine).declared().name();
      }
    }
    List<Double> cpu = new ArrayList<>();
    for (int machine = 0; machine < machines.size(); machine++) {
      cpu.add(machineLoads[machine] / machines.get(machine).coreSpeed() / period);
    }
    List<String> broken =
        IntStream.range(0, wiring.edges)
            .filter(edge -> wiring.edge(edge).chainable() && !chained[edge])
            .mapToObj(edge -> wiring.edge(edge).ends())
            .toList();
    return new Forecast(1e6 / period, bottleneck, slots, broken, cpu);
  }
}
