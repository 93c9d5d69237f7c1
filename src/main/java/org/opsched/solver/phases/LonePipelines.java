package org.opsched.solver.phases;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Sorting;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Nets;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.work.Meter;

/**
 * How long pipelines take as if there were no others and no rules. A bound on that holds for any
 * phase that runs them.
 */
public final class LonePipelines {
  /** Schedules a steady stream, with a multiple of its default work. */
  public interface Solver {
    Incumbent solve(Instance stream, double effort, Meter meter);
  }

  /** A closer look at a pipeline takes a pass over the processors, and so many are made at most. */
  private static final int MAX_CELLS = 1 << 17;

  /** The best time known for each pipeline; at first only an estimate. */
  final long[] time;

  final Charges charges;
  private final PhasedInstance instance;
  private final long[] leastTime;

  /** Takes the bounds that need no search, in near-linear time. */
  LonePipelines(PhasedInstance instance) {
    this.instance = instance;
    charges = instance.charges;
    BigDecimal topSpeed = instance.machines.topSpeed();
    leastTime =
        Arrays.stream(charges.heaviest).map(cost -> Longs.ceilDiv(cost, topSpeed)).toArray();
    int[] largestFirst = Sorting.descending(charges.work);
    for (int rank = 0;
        rank < Math.min(leastTime.length, MAX_CELLS / instance.processors());
        rank++) {
      Instance alone = alone(largestFirst[rank]);
      leastTime[largestFirst[rank]] =
          Math.max(SimpleBounds.local(alone.relaxation()), alone.quickBound());
    }
    time = leastTime.clone();
  }

  /** Solves each pipeline of several parts, the longest first, while the meter lasts. */
  void solveEach(Solver solver, double effort, Meter meter) {
    for (int pipeline : Sorting.descending(leastTime)) {
      if (charges.partsIn[pipeline].length > 1 && meter.spend(setUpWork())) {
        Incumbent solved = solver.solve(alone(pipeline), effort, meter);
        leastTime[pipeline] = Math.max(leastTime[pipeline], solved.bound());
        time[pipeline] = solved.value();
      }
    }
  }

  /** Returns the steps that it takes to pose a part, besides those for its size. */
  long setUpWork() {
    return 2000 + 100L * instance.processors();
  }

  /** Returns the bound on the run that weighs {@code few} pipelines exactly. */
  PhaseBound bound(int few) {
    return new PhaseBound(
        charges.pipelines, leastTime.clone(), charges.work, instance.machines.totalSpeed(), few);
  }

  /** Returns the stream of some pipelines, with the flows that are sure to be paid with them. */
  Instance alone(int... pipelines) {
    Map<Integer, Integer> numberOf = new HashMap<>();
    int[] parts =
        Arrays.stream(pipelines).flatMap(each -> Arrays.stream(charges.partsIn[each])).toArray();
    int[] vertexOf = new int[parts.length];
    for (int at = 0; at < parts.length; at++) {
      numberOf.putIfAbsent(charges.vertexOf[parts[at]], numberOf.size());
      vertexOf[at] = Objects.requireNonNull(numberOf.get(charges.vertexOf[parts[at]]));
    }
    Nets.Builder flows = new Nets.Builder(numberOf.size());
    for (int pipeline : pipelines) {
      for (int e : charges.flowsInto[pipeline]) {
        if (charges.readersOf[e].length == 1) {
          // A flow without some of its pins costs no more.
          for (int v : charges.flows.pins(e)) {
            Optional.ofNullable(numberOf.get(v)).ifPresent(flows::addPin);
          }
          flows.close(charges.flows.cost[e]);
        }
      }
    }
    return ClusterInstance.simplest(
        instance.machines,
        charges.costs.of(parts).quotient(vertexOf, numberOf.size()),
        flows.build());
  }
}
