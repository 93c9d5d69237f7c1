package org.opsched.solver.cpsat;

import com.google.ortools.sat.BoolVar;
import com.google.ortools.sat.CpModel;
import com.google.ortools.sat.CpSolverStatus;
import com.google.ortools.sat.IntVar;
import com.google.ortools.sat.LinearExpr;
import com.google.ortools.sat.LinearExprBuilder;
import com.google.ortools.sat.Literal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.ortools.CpSatRun;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Sorting;
import org.opsched.run.Proofs;
import org.opsched.run.StopReason;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Precedence;
import org.opsched.solver.compact.Rules;
import org.opsched.work.Meter;

/**
 * The direct model for CP-SAT: a Boolean for each vertex and processor, and {@link CpSatLoads} on
 * those. Ordered stages give each processor a distinct rank, and each vertex its processor's.
 *
 * <p>Costs too large to trust CP-SAT with are divided and rounded down. That only lowers loads, so
 * its bound, multiplied back, still holds. Memory is rounded down likewise, and every solution goes
 * through our own evaluator.
 */
public final class CpSatModel {
  private final ClusterInstance instance;
  private final int size;
  private final int processors;
  final CpModel model = new CpModel();
  final Literal[][] runsOn;

  /** The incumbent, renumbered to respect the symmetry breaking; null if it is infeasible. */
  private final int @Nullable [] hint;

  private CpSatModel(Incumbent incumbent) {
    instance = ClusterInstance.of(incumbent.instance);
    size = instance.size();
    processors = instance.processors();
    runsOn = new Literal[size][processors];
    int[] classOf = instance.symmetryClasses();
    IntList[] members = new IntList[processors];
    Arrays.setAll(members, unused -> new IntList(1));
    int[] rankInClass = new int[processors];
    for (int processor = 0; processor < processors; processor++) {
      rankInClass[processor] = members[classOf[processor]].size();
      members[classOf[processor]].add(processor);
    }
    int[] heaviestFirst = Sorting.descending(instance.graph().loadAlone);
    hint =
        incumbent.best().feasible
            ? inOrderOfFirstUse(incumbent.best().processorOf, heaviestFirst, classOf, members)
            : null;
    for (int rank = 0; rank < size; rank++) {
      int v = heaviestFirst[rank];
      for (int processor = 0; processor < processors; processor++) {
        // Numbered by first use, a class's processors past this rank are empty so far.
        boolean possible =
            instance.pin(v) == Rules.FREE
                ? rankInClass[processor] <= rank && instance.allows(v, processor)
                : instance.pin(v) == processor;
        runsOn[v][processor] = possible ? newBoolean(isHinted(v, processor)) : model.falseLiteral();
      }
      model.addExactlyOne(runsOn[v]);
    }
  }

  /** Estimates the number of variables in an instance's model. */
  public static long variables(Instance instance) {
    int tiers = ClusterInstance.of(instance).machines.tiers();
    return (instance.size() + instance.graph().arcCount() / 2L * tiers) * instance.processors();
  }

  /** Improves the incumbent's schedule and bound, and returns why CP-SAT stopped. */
  public static StopReason solve(Incumbent incumbent, Meter meter) {
    CpSatModel built = new CpSatModel(incumbent);
    Rules rules = incumbent.instance.rules();
    if (rules != null) {
      built.addRules(rules);
    }
    CpSatLoads loads = new CpSatLoads(built, built.instance);
    if (!loads.minimiseLargest(incumbent, meter)) {
      return meter.stopReason();
    }
    double gap = meter.budget().targetGap();
    CpSatRun run =
        CpSatRun.solve(
            built.model, meter, parameters -> parameters.setRelativeGapLimit(gap / (1 + gap)));
    if (run.hasSolution()) {
      int[] assignment = new int[built.size];
      Arrays.setAll(
          assignment,
          v ->
              IntStream.range(0, built.processors)
                  .filter(k -> run.solver().booleanValue(built.runsOn[v][k]))
                  .findFirst()
                  .orElseThrow());
      incumbent.offer(incumbent.instance.evaluate(assignment));
      incumbent.raise(
          loads.unit * (long) Math.floor(run.solver().bestObjectiveBound()), Proofs.CP_SAT);
    } else if (run.status() == CpSolverStatus.INFEASIBLE) {
      incumbent.raise(Instance.INFEASIBLE, Proofs.CP_SAT);
    }
    if (run.status() == CpSolverStatus.OPTIMAL || meter.exhausted()) {
      return meter.stopReason();
    }
    // CP-SAT may stop a little short of the limit that it was given.
    return meter.bindingLimit();
  }

  static long unitFor(long total) {
    return Math.max(1, Longs.ceilDiv(total, CpSatRun.TRUSTED_TOTAL));
  }

  private static int[] inOrderOfFirstUse(
      int[] assignment, int[] order, int[] classOf, IntList[] members) {
    Map<Integer, Integer> renamed = new HashMap<>();
    int[] usedOfClass = new int[classOf.length];
    int[] result = new int[assignment.length];
    for (int v : order) {
      result[v] =
          renamed.computeIfAbsent(
              assignment[v], old -> members[classOf[old]].get(usedOfClass[classOf[old]]++));
    }
    return result;
  }

  boolean isHinted(int v, int processor) {
    return hint != null && hint[v] == processor;
  }

  BoolVar newBoolean(boolean hinted) {
    BoolVar variable = model.newBoolVar("");
    if (hint != null) {
      model.addHint(variable, hinted);
    }
    return variable;
  }

  IntVar newInteger(long least, long most, long hinted) {
    IntVar variable = model.newIntVar(least, most, "");
    if (hint != null) {
      model.addHint(variable, hinted);
    }
    return variable;
  }

  private void addOrder(Precedence order) {
    int[] hinted = hint == null ? new int[size] : hint;
    int[] hintedRank = order.ranks(hinted, processors);
    IntVar[] rank =
        Arrays.stream(hintedRank)
            .mapToObj(value -> newInteger(0, processors - 1, value))
            .toArray(IntVar[]::new);
    model.addAllDifferent(rank);
    IntVar[] stage =
        Arrays.stream(hinted)
            .mapToObj(processor -> newInteger(0, processors - 1, hintedRank[processor]))
            .toArray(IntVar[]::new);
    for (int v = 0; v < size; v++) {
      for (int processor = 0; processor < processors; processor++) {
        model.addEquality(stage[v], rank[processor]).onlyEnforceIf(runsOn[v][processor]);
      }
      for (int later : order.later.successors(v)) {
        model.addLessOrEqual(stage[v], stage[later]);
      }
    }
  }

  private void addRules(Rules rules) {
    long memoryUnit = unitFor(Arrays.stream(rules.memory).sum());
    LinearExprBuilder staying = LinearExpr.newBuilder();
    for (int processor = 0; processor < processors; processor++) {
      LinearExprBuilder memory = LinearExpr.newBuilder();
      for (int v = 0; v < size; v++) {
        memory.addTerm(runsOn[v][processor], rules.memory[v] / memoryUnit);
        staying.addTerm(runsOn[v][processor], rules.staying(v, processor));
      }
      model.addLessOrEqual(
          memory, Math.min(rules.capacity[processor] / memoryUnit, CpSatRun.TRUSTED_TOTAL));
      int shared = processor;
      if (rules.noIdle) {
        model.addAtLeastOne(Arrays.stream(runsOn).map(options -> options[shared]).toList());
      }
      for (int[] group : rules.apartGroups) {
        model.addAtMostOne(Arrays.stream(group).mapToObj(v -> runsOn[v][shared]).toList());
      }
    }
    model.addGreaterOrEqual(staying, rules.minStaying);
    if (rules.order != null) {
      addOrder(rules.order);
    }
  }
}
