package org.opsched.solver.cpsat;

import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import com.google.ortools.sat.Literal;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.opsched.ortools.CpSatRun;
import org.opsched.primitive.ExactSum;
import org.opsched.primitive.Longs;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Machines;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Incumbent;
import org.opsched.work.Meter;

/**
 * The loads in a {@link CpSatModel}. A Boolean for each flow and processor is set when the
 * processor has some of the flow's pins but not all. Another adds a tier's surcharge if the flow
 * also crosses that tier. Each processor's inequality is multiplied until its fractions are whole,
 * as far as CP-SAT can be trusted with; what remains is rounded down.
 */
final class CpSatLoads {
  /** The time that 1 stands for in the objective. */
  final long unit;

  private final CpSatModel variables;
  private final CpModel model;
  private final ClusterInstance instance;
  private final Machines machines;
  private final Nets flows;

  /** No load exceeds this. */
  private final long ceiling;

  CpSatLoads(CpSatModel variables, ClusterInstance instance) {
    this.variables = variables;
    this.instance = instance;
    model = variables.model;
    machines = instance.machines;
    flows = instance.flows();
    long most = 0;
    for (int k = 0; k < machines.count; k++) {
      long[] amounts = new long[1 + machines.tiers()];
      for (int v = 0; v < instance.size(); v++) {
        amounts[0] += Math.max(0, instance.cost(v, k));
      }
      amounts[1] = Arrays.stream(flows.cost).sum();
      most = Math.max(most, machines.loadFormula(k).ceiling(amounts, 0));
    }
    ceiling = most;
    unit = CpSatModel.unitFor(ceiling);
  }

  /** Returns false if the meter ended while the model was being built. */
  boolean minimiseLargest(Incumbent incumbent, Meter meter) {
    long most = Longs.ceilDiv(Math.min(incumbent.value(), ceiling), unit);
    IntVar responseTime =
        variables.newInteger(unit == 1 ? Math.min(most, incumbent.bound()) : 0, most, most);
    int[][] groups =
        IntStream.range(0, machines.tiers() - 1).mapToObj(machines::groups).toArray(int[][]::new);
    Literal[][] crosses = new Literal[groups.length][flows.size];
    boolean[][] hinted = new boolean[groups.length][flows.size];
    for (int tier = 0; tier < groups.length; tier++) {
      for (int e = 0; e < flows.size; e++) {
        hinted[tier][e] = hintCrosses(e, groups[tier]);
        crosses[tier][e] = crosses(e, groups[tier], hinted[tier][e]);
      }
    }
    for (int k = 0; k < machines.count; k++) {
      ExactSum formula = machines.loadFormula(k);
      long multiplier =
          Math.max(1, Math.min(formula.divisor(), CpSatRun.TRUSTED_TOTAL / Math.max(1, ceiling)));
      LinearExprBuilder load = LinearExpr.newBuilder();
      for (int v = 0; v < instance.size(); v++) {
        load.addTerm(
            variables.runsOn[v][k],
            formula.floor(0, Longs.saturatedProduct(Math.max(0, instance.cost(v, k)), multiplier))
                / unit);
      }
      for (int e = 0; e < flows.size; e++) {
        boolean hintPays = hintPays(e, k);
        Literal pays = pays(e, k, hintPays);
        long amount = Longs.saturatedProduct(flows.cost[e], multiplier);
        long nearer = formula.floor(machines.tiers(), amount) / unit;
        load.addTerm(pays, nearer);
        for (int tier = groups.length - 1; tier >= 0; tier--) {
          long price = formula.floor(1 + tier, amount) / unit;
          Literal paysMore = variables.newBoolean(hintPays && hinted[tier][e]);
          model.addBoolOr(new Literal[] {paysMore, pays.not(), crosses[tier][e].not()});
          load.addTerm(paysMore, price - nearer);
          nearer = price;
        }
      }
      model.addLessOrEqual(load, LinearExpr.term(responseTime, multiplier));
      if (!meter.spend(300L * machines.tiers() * instance.graph().passWork())) {
        return false;
      }
    }
    model.minimize(responseTime);
    return true;
  }

  private boolean hintPays(int e, int processor) {
    long here = Arrays.stream(flows.pins(e)).filter(v -> variables.isHinted(v, processor)).count();
    return here > 0 && here < flows.pinCount(e);
  }

  private Literal pays(int e, int processor, boolean hinted) {
    Literal pays = variables.newBoolean(hinted);
    Literal producer = variables.runsOn[flows.pin[flows.firstPin[e]]][processor];
    for (int at = flows.firstPin[e] + 1; at < flows.firstPin[e + 1]; at++) {
      Literal reader = variables.runsOn[flows.pin[at]][processor];
      model.addBoolOr(new Literal[] {pays, producer.not(), reader});
      model.addBoolOr(new Literal[] {pays, producer, reader.not()});
    }
    return pays;
  }

  private boolean hintCrosses(int e, int[] groupOf) {
    return IntStream.range(0, groupOf.length)
            .filter(k -> Arrays.stream(flows.pins(e)).anyMatch(v -> variables.isHinted(v, k)))
            .map(k -> groupOf[k])
            .distinct()
            .count()
        > 1;
  }

  /** Returns a Boolean that is set when some reader is outside the producer's group. */
  private Literal crosses(int e, int[] groupOf, boolean hinted) {
    Literal crosses = variables.newBoolean(hinted);
    for (int at = flows.firstPin[e] + 1; at < flows.firstPin[e + 1]; at++) {
      Map<Integer, LinearExprBuilder> leaves = new TreeMap<>();
      for (int k = 0; k < groupOf.length; k++) {
        leaves
            .computeIfAbsent(groupOf[k], group -> LinearExpr.newBuilder())
            .add(variables.runsOn[flows.pin[flows.firstPin[e]]][k])
            .addTerm(variables.runsOn[flows.pin[at]][k], -1);
      }
      leaves.values().forEach(difference -> model.addLessOrEqual(difference, crosses));
    }
    return crosses;
  }
}
