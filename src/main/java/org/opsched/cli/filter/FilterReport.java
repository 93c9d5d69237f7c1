package org.opsched.cli.filter;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.numbers.fraction.BigFraction;
import org.opsched.filter.FilterOrder;
import org.opsched.filter.FilterPlacement;
import org.opsched.filter.TradeOff;
import org.opsched.filter.core.Exact;
import org.opsched.filter.model.FilterPlan;
import org.opsched.filter.model.FilterProblem;
import org.opsched.filter.model.Interval;
import org.opsched.graph.Schedule;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/** The readable reports of the {@code filters} command. */
final class FilterReport {
  /** Longer lists are cut; the JSON result has everything. */
  private static final int MAX_LINES = 60;

  private final PrintWriter out;

  FilterReport(PrintWriter out) {
    this.out = out;
  }

  void plan(String file, FilterPlan<String> plan) {
    FilterProblem<String> problem = plan.problem();
    out.println(file + ": least " + problem.criterion() + " in the " + problem.model() + " model");
    out.println("  period   " + Exact.brief(plan.period()));
    out.println("  latency  " + Exact.brief(plan.latency()));
    out.println("  status   " + status(plan.status(), plan.lowerBound(), plan.stopReason()));
    out.println("  proof    " + plan.proof());
    out.println();
    out.println(problem.graph().isPresent() ? "Graph (given)" : "Graph");
    Map<String, List<String>> receivers = new LinkedHashMap<>();
    plan.graph()
        .arcs()
        .forEach(
            arc -> receivers.computeIfAbsent(arc.from(), key -> new ArrayList<>()).add(arc.to()));
    if (receivers.isEmpty()) {
      out.println("  no arcs: all services run side by side");
    }
    table(
        List.copyOf(receivers.entrySet()),
        List.of(),
        entry -> List.of(entry.getKey() + " -> " + String.join(", ", entry.getValue())));
    out.println();
    out.println("Operations, repeated every " + Exact.brief(plan.period()));
    table(
        plan.operationList().operations(),
        List.of("begin", "end", "operation"),
        operation -> {
          Interval time = operation.interval();
          return List.of(
              Exact.brief(time.beginTicks(), time.ticksPerUnit()),
              Exact.brief(time.endTicks(), time.ticksPerUnit()),
              operation.label());
        });
  }

  void order(String file, FilterOrder<String> order) {
    out.println(file + ": least expected cost on one thread");
    out.println("  cost    " + Exact.brief(order.expectedCost()));
    out.println("  status  " + status(order.status(), order.lowerBound(), order.stopReason()));
    out.println("  proof   " + order.proof());
    out.println("  order   " + String.join(", ", order.services()));
  }

  void curve(String file, TradeOff.Curve<String> curve) {
    FilterPlan<String> first = curve.plans().get(0);
    out.println(
        file + ": least latency for each period in the " + first.problem().model() + " model");
    table(
        curve.plans(),
        List.of("period", "latency", "status"),
        plan ->
            List.of(
                Exact.brief(plan.period()),
                Exact.brief(plan.latency()),
                status(plan.status(), plan.lowerBound(), plan.stopReason())));
    table(
        curve.slopes(),
        List.of(),
        slope ->
            List.of(
                "Every point between ("
                    + Exact.brief(slope.fromPeriod())
                    + ", "
                    + Exact.brief(slope.fromLatency())
                    + ") and ("
                    + Exact.brief(slope.toPeriod())
                    + ", "
                    + Exact.brief(slope.toLatency())
                    + ") has a plan too"));
    out.println(
        curve.isComplete()
            ? "  This is the whole front."
            : "  Other plans may lie between or below these.");
    if (Exact.less(curve.periodLowerBound(), first.period())) {
      out.println(
          "  UNKNOWN: a shorter period, down to "
              + Exact.brief(curve.periodLowerBound())
              + ", is not ruled out");
    }
    table(
        curve.unknownPeriods(),
        List.of(),
        period ->
            List.of(
                "UNKNOWN: a lower latency at period " + Exact.brief(period) + " is not ruled out"));
  }

  void placement(FilterPlacement<String> placement, Schedule<String> schedule) {
    out.println();
    out.println(
        "On shared servers: largest load "
            + Exact.brief(placement.toTime(schedule.responseTime()))
            + (placement.isExact() ? ", " : " (costs rounded), ")
            + status(
                schedule.status(), placement.toTime(schedule.lowerBound()), schedule.stopReason()));
    table(
        schedule.loads(),
        List.of("server", "load", "services"),
        load ->
            List.of(
                String.valueOf(load.processor()),
                Exact.brief(placement.toTime(load.total())),
                String.join(", ", schedule.operatorsOn(load.processor()))));
  }

  private static String status(Status status, BigFraction bound, StopReason reason) {
    return status == Status.OPTIMAL
        ? status.name()
        : status + ", lower bound " + Exact.brief(bound) + ", " + reason;
  }

  private <T> void table(List<T> items, List<String> header, Function<T, List<String>> cells) {
    List<List<String>> rows =
        Stream.concat(
                Stream.of(header).filter(row -> !row.isEmpty()),
                items.stream().limit(MAX_LINES).map(cells))
            .toList();
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < row.size() - 1; i++) {
        int column = i;
        int width = rows.stream().mapToInt(other -> other.get(column).length()).max().orElse(0);
        line.append(" ".repeat(2 + width - row.get(i).length())).append(row.get(i));
      }
      out.println(line + "  " + row.get(row.size() - 1));
    }
    if (items.size() > MAX_LINES) {
      out.println("  ... and " + (items.size() - MAX_LINES) + " more; --format json lists all");
    }
  }
}
