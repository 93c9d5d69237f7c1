package org.opsched.cli.placement;

import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.ProcessorLoad;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFile;
import org.opsched.report.Diagnosis;
import org.opsched.report.Roster;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/** Prints a schedule for people: how good it is, what limits it, and who runs what. */
final class ScheduleReport<V> {
  /** Formats as the root locale does, but without loading locale data. */
  private static final Locale PLAIN = Locale.US;

  private static final int BAR_WIDTH = 30;
  private static final int PROCESSORS_SHOWN = 32;
  private static final int OPERATORS_SHOWN = 12;
  private static final int MOVES_SHOWN = 20;
  private static final Set<String> SEARCHING_SOLVERS = Set.of("auto", "fast", "exact", "cp-sat");

  private final PrintWriter out;
  private final Schedule<V> schedule;
  private final Result<Long> claim;
  private final OperatorGraph<V> graph;
  private final GraphFile file;
  private final Roster roster;

  ScheduleReport(PrintWriter out, Schedule<V> schedule, GraphFile file) {
    this(out, schedule, schedule, file);
  }

  /** The claim is what is proven about the question that the schedule answers. */
  ScheduleReport(PrintWriter out, Schedule<V> schedule, Result<Long> claim, GraphFile file) {
    this.claim = claim;
    this.out = out;
    this.schedule = schedule;
    this.graph = schedule.problem().graph();
    this.file = file;
    roster = new Roster(schedule);
  }

  void print(String name, long solveNanos) {
    line(
        "%s: %d operators and %d edges on %d processors",
        name,
        graph.operatorCount(),
        graph.edgeCount() + graph.flowTable().size() - graph.flowTable().firstShared(),
        schedule.problem().processors());
    line(
        "Response time  %s (%s, speed-up %.2f over one processor)",
        withUnit(schedule.responseTime()), claim.status(), schedule.speedUp());
    if (!schedule.problem().isOneRun() && graph.flowTable().hasBlocking()) {
      line("               as the period of a stream, which ignores the graph's blocking edges");
    }
    line(
        "Lower bound    %s (gap %s)",
        withUnit(claim.bound()),
        claim.gap() > 0 && claim.gap() < 1e-4 ? "under 0.01%" : Diagnosis.percent(claim.gap(), 2));
    if (file.ranInParallel() && graph.equals(file.graph())) {
      line(
          "               for whole operators only: this plan already ran in parallel, so this is no limit on the query; use replicate");
    }
    Diagnosis.asOneRun(schedule)
        .ifPresent(
            run ->
                line(
                    "One run        %s with this assignment, in %d phases; --one-run minimises that",
                    withUnit(run.responseTime()), run.phaseCount()));
    line("Proof          %s", claim.proof());
    line(
        "Solver         %s, %.1f ms, %s",
        schedule.solver(), solveNanos / 1e6, explain(claim.stopReason()));
    Long byTable = schedule.statistics().get("foundByTable");
    if (byTable != null) {
      line(
          "Found by       %s",
          byTable == 1 ? "a table" : "a shortcut, and not a table; see --no-shortcuts");
    }
    if (!schedule.statistics().isEmpty()) {
      line(
          "Statistics     %s",
          schedule.statistics().entrySet().stream()
              .map(counter -> counter.getKey() + " " + counter.getValue())
              .collect(Collectors.joining(", ")));
    }
    if (schedule.responseTime() > 0) {
      line("Limited by     %s", Diagnosis.of(schedule));
    }
    List<ProcessorLoad> shown = roster.busiest(PROCESSORS_SHOWN);
    if (!shown.isEmpty()) {
      printLoads(shown);
      printOperators(shown);
      if (schedule.problem().isOneRun()) {
        printPhases();
      }
    }
    printMoves();
    out.println();
  }

  void printOrderCost(Schedule<V> unordered) {
    line(
        "The order costs %s: %s with it, %s without (lower bound %s)",
        Diagnosis.percent(
            (double) (schedule.responseTime() - unordered.responseTime())
                / (double) Math.max(1, unordered.responseTime()),
            1),
        withUnit(schedule.responseTime()),
        withUnit(unordered.responseTime()),
        withUnit(unordered.lowerBound()));
  }

  private static String explain(StopReason reason) {
    return switch (reason) {
      case PROVED_OPTIMAL, PROVED_INFEASIBLE -> "proven";
      case GAP_REACHED -> "within the requested gap";
      case COMPLETED -> "finished";
      case WORK_LIMIT -> "stopped at its work limit; --time-limit may narrow the gap";
      case TIME_LIMIT -> "stopped at the time limit";
      case MEMORY_LIMIT -> "stopped at its memory cap, short of its guarantee";
      case INTERRUPTED -> "interrupted";
    };
  }

  private void printLoads(List<ProcessorLoad> shown) {
    int width = shown.stream().mapToInt(load -> amount(load.total()).length()).max().orElse(1);
    out.println();
    line("Loads (# computation, ~ communication)");
    String location = "";
    for (ProcessorLoad load : shown) {
      if (!roster.location(load.processor()).equals(location)) {
        location = roster.location(load.processor());
        line("  %s", location.isEmpty() ? "no location" : location);
      }
      int computation = cells(load.computation());
      String bar = "#".repeat(computation) + "~".repeat(cells(load.total()) - computation);
      String details = roster.details(load.processor(), file.memoryDecimals());
      line(
          "%s  %-" + BAR_WIDTH + "s  %" + width + "s%s%s",
          name(load, shown),
          bar,
          amount(load.total()),
          details.isEmpty() ? "" : "  " + details,
          load.equals(schedule.bottleneck()) ? "  bottleneck" : "");
    }
    if (shown.size() < schedule.loads().size()) {
      line("      and %d processors with less", schedule.loads().size() - shown.size());
    }
    int idle = schedule.problem().processors() - schedule.loads().size();
    if (idle > 0) {
      line("      and %d idle%s", idle, whyIdle());
    }
  }

  private String name(ProcessorLoad load, List<ProcessorLoad> shown) {
    int width =
        shown.stream().mapToInt(other -> roster.name(other.processor()).length()).max().orElse(1);
    return String.format(PLAIN, "%" + (width + 3) + "s", roster.name(load.processor()))
        .substring(schedule.problem().cluster().isStandard() ? Math.min(3, width - 1) : 0);
  }

  private void printOperators(List<ProcessorLoad> shown) {
    out.println();
    line("Operators, heaviest first (--format json lists all)");
    for (ProcessorLoad load : shown) {
      line(
          "%s  %s",
          name(load, shown), operators(index -> schedule.processorAt(index) == load.processor()));
    }
  }

  private void printPhases() {
    out.println();
    line("Phases, one after another");
    int shown = Math.min(PROCESSORS_SHOWN, schedule.phaseCount());
    int width = amount(schedule.responseTime()).length();
    IntStream.range(0, shown)
        .forEach(
            phase ->
                line(
                    "%4d  %" + width + "s  %s",
                    phase,
                    amount(schedule.phaseTime(phase)),
                    operators(index -> schedule.phaseAt(index) == phase)));
    if (shown < schedule.phaseCount()) {
      line("      and %d more", schedule.phaseCount() - shown);
    }
  }

  private String operators(IntPredicate test) {
    List<Integer> indices = roster.heaviestFirst(test);
    return indices.stream()
            .limit(OPERATORS_SHOWN)
            .map(graph.operators()::get)
            .map(String::valueOf)
            .collect(Collectors.joining(", "))
        + (indices.size() > OPERATORS_SHOWN
            ? " and " + (indices.size() - OPERATORS_SHOWN) + " more"
            : "");
  }

  private String whyIdle() {
    if (claim.status() == Status.OPTIMAL) {
      return ", as using them cannot lower the response time";
    }
    return SEARCHING_SOLVERS.contains(schedule.solver())
        ? ", as the search found no gain in using them"
        : "";
  }

  private void printMoves() {
    if (!schedule.problem().constraints().previous().isEmpty()) {
      List<Schedule.Move<V>> moves = schedule.moves();
      out.println();
      line("Moves: %d", moves.size());
      moves.stream()
          .limit(MOVES_SHOWN)
          .forEach(move -> line("      %s: %d -> %d", move.operator(), move.from(), move.to()));
    }
  }

  private int cells(long load) {
    return (int)
        Math.round(BAR_WIDTH * (double) load / (double) Math.max(1, schedule.responseTime()));
  }

  private String amount(long cost) {
    return file.inFileUnit(cost).toPlainString();
  }

  private String withUnit(long cost) {
    return (amount(cost) + " " + file.unit()).strip();
  }

  @SuppressWarnings("AnnotateFormatMethod") // the annotation would be one more dependency
  private void line(String format, Object... values) {
    out.println(String.format(PLAIN, format, values));
  }
}
