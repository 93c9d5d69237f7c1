package org.opsched.io.mip;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.FlowTable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Pipelines;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;
import org.opsched.graph.Schedule;
import org.opsched.io.mip.LinearModel.Domain;
import org.opsched.io.mip.LinearModel.Sense;
import org.opsched.io.mip.LinearModel.Sum;

/**
 * The programme whose optimum is a problem's least response time. {@code x_v_k} puts operator v on
 * processor k. It follows the definitions, and relies on no reduction of ours, so that it can check
 * them.
 */
public final class PlacementModel<V> {
  /** Solvers fail on larger numbers, so those get a coarser unit. */
  private static final int MAX_DIGITS = 7;

  /**
   * Solvers' tolerances are absolute, so the objective's coefficients stay between these powers of
   * ten.
   */
  private static final int FINEST_UNIT = -3;

  private static final int COARSEST_UNIT = 3;

  private final LinearModel model = new LinearModel();
  private final PlacementProblem<V> problem;
  private final OperatorGraph<V> graph;
  private final int decimals;
  private final BigDecimal unitOfTime;
  private final int processors;

  /** More than the optimum, so that no edge needs to cost more; null if no such time is known. */
  private final @Nullable BigDecimal prohibitive;

  private PlacementModel(PlacementProblem<V> problem, int decimals, Consumer<String> warn) {
    this.problem = problem;
    graph = problem.graph();
    OptionalLong serial = serialTime();
    long largest =
        serial.orElseGet(
            () ->
                IntStream.range(0, graph.flowTable().size())
                    .mapToLong(graph.flowTable()::cost)
                    .reduce(graph.totalCost(), Math::max));
    this.decimals = Math.max(0, Long.toString(largest).length() - MAX_DIGITS);
    if (this.decimals > 0
        && serial.isEmpty()
        && graph.totalCost() > 0
        && graph.totalCost() < largest / 1_000_000) {
      throw new InvalidInputException(
          "an edge costs over a million times as much as all operators, which is past a solver's tolerance;"
              + " lower it, or keep its ends \"together\"");
    }
    prohibitive = serial.isPresent() ? inUnit(serial.getAsLong()).add(BigDecimal.ONE) : null;
    int unit = this.decimals - decimals;
    int kept = unit < FINEST_UNIT || unit > COARSEST_UNIT ? 0 : unit;
    unitOfTime = BigDecimal.ONE.scaleByPowerOfTen(kept);
    if (kept != unit) {
      String note =
          "multiply the optimum by 1e" + unit + " to get the response time in the file's unit";
      model.comment(note);
      warn.accept(note);
    }
    processors =
        isSymmetric() && !problem.constraints().noIdle()
            ? Math.min(problem.processors(), Math.max(1, graph.operatorCount()))
            : problem.processors();
    LinearModel.requireRoom(
        (1L + graph.operatorCount() + graph.flowTable().size()) * processors * 3);
  }

  /** Returns the time of all operators on the first processor, if the constraints allow that. */
  private OptionalLong serialTime() {
    Map<V, Integer> together = new HashMap<>();
    graph.operators().forEach(operator -> together.put(operator, 0));
    return problem.violations(together).isEmpty()
        ? OptionalLong.of(Schedule.of(problem, together).responseTime())
        : OptionalLong.empty();
  }

  /** The costs have {@code decimals} more digits than the file's unit. */
  public static <V> LinearModel of(
      PlacementProblem<V> problem, int decimals, Consumer<String> warn) {
    PlacementModel<V> builder = new PlacementModel<>(problem, decimals, warn);
    builder.model.comment("The least response time. x_v_k = 1 puts operator v on processor k.");
    builder.limitLoads();
    builder.assign();
    builder.keepConstraints();
    if (problem.constraints().ordered()) {
      builder.orderStages();
    }
    return builder.model;
  }

  private boolean isSymmetric() {
    return problem.cluster().isStandard()
        && problem.constraints().pins().isEmpty()
        && problem.constraints().maxMoves().isEmpty();
  }

  private String on(int v, int k) {
    return model.variable(Domain.BINARY, "x", v, k);
  }

  /** The sum is empty if there is no such processor. */
  private Sum allOn(Collection<V> operators, int k) {
    Sum sum = model.sum();
    operators.stream()
        .filter(operator -> k < processors)
        .forEach(operator -> sum.plus(1, on(graph.indexOf(operator), k)));
    return sum;
  }

  private void assign() {
    for (int v = 0; v < graph.operatorCount(); v++) {
      model.comment("operator " + v + ": " + graph.nameOf(graph.operators().get(v)));
      Sum somewhere = model.sum();
      for (int k = 0; k < processors; k++) {
        somewhere.plus(1, on(v, k));
        // Equal processors can be numbered by their first operators.
        if (graph.costAt(v, problem.cluster().processor(k)).isEmpty() || (k > v && isSymmetric())) {
          model.sum().plus(1, on(v, k)).require("barred", Sense.EQUAL, 0);
        }
      }
      somewhere.require("placed", Sense.EQUAL, 1);
    }
  }

  private void keepConstraints() {
    Constraints<V> rules = problem.constraints();
    rules
        .pins()
        .forEach((operator, k) -> allOn(List.of(operator), k).require("pin", Sense.EQUAL, 1));
    for (int processor = 0; processor < processors; processor++) {
      int k = processor;
      for (List<V> group : rules.together()) {
        group.stream()
            .skip(1)
            .forEach(
                member ->
                    allOn(List.of(member), k)
                        .plus(-1, on(graph.indexOf(group.get(0)), k))
                        .require("together", Sense.EQUAL, 0));
      }
      rules.apart().forEach(group -> allOn(group, k).require("apart", Sense.AT_MOST, 1));
      if (problem.memoryOf(k).isPresent()) {
        Sum needs = model.sum();
        rules
            .memory()
            .forEach((operator, need) -> needs.plus(need, on(graph.indexOf(operator), k)));
        needs.require("memory", Sense.AT_MOST, problem.memoryOf(k).getAsLong());
      }
      if (rules.noIdle()) {
        allOn(graph.operators(), k).require("busy", Sense.AT_LEAST, 1);
      }
    }
    if (rules.maxMoves().isPresent()) {
      Sum staying = model.sum();
      rules.previous().forEach((operator, k) -> staying.plus(allOn(List.of(operator), k)));
      staying.require(
          "moves", Sense.AT_LEAST, (long) rules.previous().size() - rules.maxMoves().getAsInt());
    }
  }

  /** The processors get distinct ranks, an operator has its processor's, and no arc leads down. */
  private void orderStages() {
    for (int k = 0; k < processors; k++) {
      Sum oneRank = model.sum();
      Sum oneProcessor = model.sum();
      Sum rank = model.sum().plus(-1, model.variable(Domain.REAL, "stage", k));
      for (int other = 0; other < processors; other++) {
        oneRank.plus(1, model.variable(Domain.BINARY, "ranked", k, other));
        oneProcessor.plus(1, model.variable(Domain.BINARY, "ranked", other, k));
        rank.plus(other, model.variable(Domain.BINARY, "ranked", k, other));
      }
      oneRank.require("rank", Sense.EQUAL, 1);
      oneProcessor.require("rank", Sense.EQUAL, 1);
      rank.require("rank", Sense.EQUAL, 0);
      for (int v = 0; v < graph.operatorCount(); v++) {
        for (int sign : new int[] {1, -1}) {
          model
              .sum()
              .plus(sign, model.variable(Domain.REAL, "at", v))
              .plus(-sign, model.variable(Domain.REAL, "stage", k))
              .plus(processors, on(v, k))
              .require("inherit", Sense.AT_MOST, processors);
        }
      }
    }
    problem.forEachPrecedence(
        (flow, from, reader) ->
            model
                .sum()
                .plus(1, model.variable(Domain.REAL, "at", from))
                .plus(-1, model.variable(Domain.REAL, "at", reader))
                .require("order", Sense.AT_MOST, 0));
  }

  private BigDecimal inUnit(long cost) {
    return BigDecimal.valueOf(cost, decimals);
  }

  /**
   * Loads are rounded up to whole numbers; where costs are scaled, that is below a solver's
   * tolerance.
   */
  private String time(int phase) {
    return model.variable(decimals == 0 ? Domain.INTEGER : Domain.REAL, "time", phase);
  }

  /** A load is multiplied by its processor's speed, which keeps every coefficient exact. */
  private void limitLoads() {
    Pipelines pipelines = problem.pipelines().orElse(null);
    int phases = pipelines == null ? 1 : Math.max(1, pipelines.count());
    IntStream.range(0, phases).forEach(phase -> model.objective.plus(unitOfTime, time(phase)));
    Phases choice = new Phases(model, pipelines, graph.flowTable());
    for (int k = 0; k < processors; k++) {
      Processor processor = problem.cluster().processor(k);
      Map<Integer, Sum> byPart = new TreeMap<>();
      for (int v = 0; v < graph.operatorCount(); v++) {
        byPart
            .computeIfAbsent(choice.partOfOperator(v), part -> model.sum())
            .plus(inUnit(graph.costAt(v, processor).orElse(0)), on(v, k));
      }
      for (int flow = 0; flow < graph.flowTable().size(); flow++) {
        chargeFlow(flow, k, byPart.computeIfAbsent(choice.partOfFlow(flow), part -> model.sum()));
      }
      for (int phase = 0; phase < phases; phase++) {
        Sum load = model.sum().plus(processor.speed().negate(), time(phase));
        for (Map.Entry<Integer, Sum> part : byPart.entrySet()) {
          load.plus(
              phases == 1
                  ? part.getValue()
                  : choice.ifIn(phase, part.getKey(), k, part.getValue()));
        }
        load.require("load", Sense.AT_MOST, 0);
      }
    }
  }

  /**
   * For each distance, k pays the step up to it if it holds one end and another is that far away.
   */
  private void chargeFlow(int flow, int k, Sum load) {
    FlowTable flows = graph.flowTable();
    Cluster cluster = problem.cluster();
    Processor processor = cluster.processor(k);
    BigDecimal price =
        inUnit(flows.cost(flow)).multiply(processor.transferFactor()).multiply(processor.speed());
    int[] ends =
        IntStream.concat(
                IntStream.of(flows.from(flow)),
                IntStream.range(0, flows.readerCount(flow)).map(at -> flows.reader(flow, at)))
            .toArray();
    List<BigDecimal> steps =
        List.copyOf(new TreeSet<>(cluster.distances()).tailSet(BigDecimal.ZERO, false));
    for (int step = 0; step < steps.size() && price.signum() > 0; step++) {
      BigDecimal distance = steps.get(step);
      String cut = model.variable(Domain.REAL, "cut", flow, k, step);
      BigDecimal cost =
          price.multiply(step == 0 ? distance : distance.subtract(steps.get(step - 1)));
      load.plus(
          prohibitive == null ? cost : cost.min(prohibitive.multiply(processor.speed())), cut);
      int[] nearer =
          step == 0 && steps.size() == cluster.distances().size()
              ? new int[] {k}
              : IntStream.range(0, processors)
                  .filter(j -> cluster.distance(k, j).compareTo(distance) < 0)
                  .toArray();
      for (int at = 0; at < ends.length; at++) {
        String touches =
            ends.length == 2 ? on(ends[1 - at], k) : model.variable(Domain.REAL, "touch", flow, k);
        if (ends.length > 2 && step == 0) {
          model
              .sum()
              .plus(1, touches)
              .plus(-1, on(ends[at], k))
              .require("touch", Sense.AT_LEAST, 0);
        }
        Sum paid = model.sum().plus(1, cut).plus(-1, touches);
        for (int near : nearer) {
          paid.plus(1, on(ends[at], near));
        }
        paid.require("cut", Sense.AT_LEAST, 0);
      }
    }
  }
}
