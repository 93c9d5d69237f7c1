package org.opsched.graph;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Renumbering;

/**
 * The definition of load. A processor pays for its operators, divided by its speed, and for each
 * flow that touches both it and another: the cost, times its transfer factor, times the greatest
 * distance among the processors touched. The sum is exact, and is rounded up once.
 */
final class Loads {
  private final OperatorGraph<?> graph;
  private final Cluster cluster;
  private final Renumbering processors;

  /** For each phase and processor: its computation, then its traffic over each distance. */
  private final Map<Integer, Map<Integer, long[]>> amounts = new TreeMap<>();

  /** Each processor's amounts in the phase that it was last charged in, to spare the look-up. */
  private final long[][] recent;

  private final int[] recentPhase;

  private Loads(PlacementProblem<?> problem, int[] processorAt) {
    graph = problem.graph();
    cluster = problem.cluster();
    processors = new Renumbering(processorAt);
    recent = new long[processors.used.length][];
    recentPhase = new int[recent.length];
    Arrays.fill(recentPhase, -1);
  }

  /** Returns for each phase in use the loads of the processors that take part, by rising number. */
  static List<List<ProcessorLoad>> measure(
      PlacementProblem<?> problem, int[] processorAt, IntUnaryOperator phaseAt) {
    Loads loads = new Loads(problem, processorAt);
    loads.chargeOperators(phaseAt);
    loads.chargeFlows(phaseAt);
    List<List<ProcessorLoad>> byPhase = new ArrayList<>();
    for (Map<Integer, long[]> phase : loads.amounts.values()) {
      List<ProcessorLoad> inPhase = new ArrayList<>();
      phase.forEach((processor, charged) -> inPhase.add(loads.price(processor, charged)));
      byPhase.add(Collections.unmodifiableList(inPhase));
    }
    return byPhase;
  }

  private long[] amountsOf(int phase, int slot) {
    if (recentPhase[slot] != phase) {
      recentPhase[slot] = phase;
      recent[slot] =
          amounts
              .computeIfAbsent(phase, unused -> new TreeMap<>())
              .computeIfAbsent(
                  processors.used[slot], unused -> new long[1 + cluster.distances().size()]);
    }
    return recent[slot];
  }

  private void chargeOperators(IntUnaryOperator phaseAt) {
    for (int index = 0; index < graph.operatorCount(); index++) {
      int slot = processors.slotAt[index];
      amountsOf(phaseAt.applyAsInt(index), slot)[0] +=
          graph.hasCostsByKind()
              ? graph.costAt(index, cluster.processor(processors.used[slot])).orElseThrow()
              : graph.costAt(index);
    }
  }

  /** Distances come from a tree, so all who pay for a flow have the same farthest distance. */
  private void chargeFlows(IntUnaryOperator phaseAt) {
    FlowTable flows = graph.flowTable();
    long[] place = new long[recent.length];
    Arrays.setAll(place, slot -> cluster.placeOf(processors.used[slot]));
    int[] lastFlowOn = new int[recent.length];
    IntList receivers = new IntList();
    for (int flow = 0; flow < flows.size(); flow++) {
      int sender = processors.slotAt[flows.from(flow)];
      int phase = 0;
      long differingBits = 0;
      for (int position = flows.readerCount(flow) - 1; position >= 0; position--) {
        int reader = flows.reader(flow, position);
        int slot = processors.slotAt[reader];
        phase = Math.max(phase, phaseAt.applyAsInt(reader));
        if (slot != sender && lastFlowOn[slot] != flow + 1) {
          lastFlowOn[slot] = flow + 1;
          receivers.add(slot);
          differingBits |= place[slot] ^ place[sender];
        }
      }
      if (!receivers.isEmpty()) {
        int term = 1 + cluster.places().sharedParts(differingBits);
        for (receivers.add(sender); !receivers.isEmpty(); ) {
          amountsOf(phase, receivers.removeLast())[term] += flows.cost(flow);
        }
      }
    }
  }

  private ProcessorLoad price(int number, long[] charged) {
    if (cluster.isStandard()) {
      return new ProcessorLoad(number, charged[0], charged[1]);
    }
    Processor processor = cluster.processor(number);
    BigDecimal traffic = BigDecimal.ZERO;
    for (int shared = 0; shared < cluster.distances().size(); shared++) {
      traffic =
          traffic.add(
              cluster.distances().get(shared).multiply(BigDecimal.valueOf(charged[1 + shared])));
    }
    BigDecimal work = BigDecimal.valueOf(charged[0]);
    long computation = time(work, processor.speed());
    long total =
        time(
            work.add(traffic.multiply(processor.transferFactor()).multiply(processor.speed())),
            processor.speed());
    return new ProcessorLoad(number, computation, total - computation);
  }

  private static long time(BigDecimal work, BigDecimal speed) {
    return work.divide(speed, 0, RoundingMode.CEILING).longValueExact();
  }
}
