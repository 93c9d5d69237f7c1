package org.opsched.draw;

import static org.opsched.draw.ScheduleChart.BOLD;
import static org.opsched.draw.ScheduleChart.BOUND;
import static org.opsched.draw.ScheduleChart.COMMUNICATION;
import static org.opsched.draw.ScheduleChart.MARGIN;
import static org.opsched.draw.ScheduleChart.MUTED;
import static org.opsched.draw.ScheduleChart.ROW;

import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opsched.graph.ProcessorLoad;
import org.opsched.graph.Schedule;
import org.opsched.report.Roster;

/**
 * Draws one run along a time axis: a row for each processor, and in each phase a bar for what it
 * does then.
 */
final class PhaseChart {
  private static final double TOP = 108;
  private static final double WIDTH = 760;
  private static final int MAX_BARS = 4000;
  private static final int NAMES_IN_TOOLTIP = 8;

  private final Svg svg = new Svg();
  private final Schedule<?> schedule;
  private final IntFunction<String> nameAt;
  private final String title;
  private final CostText costs;
  private final Roster roster;
  private final List<Integer> processors;
  private final double left;
  private final double bottom;

  /** The operators of each phase and processor, the slowest first. */
  private final Map<List<Integer>, List<Integer>> operators;

  PhaseChart(Schedule<?> schedule, IntFunction<String> nameAt, String title, CostText costs) {
    this.schedule = schedule;
    this.nameAt = nameAt;
    this.title = title;
    this.costs = costs;
    roster = new Roster(schedule);
    processors =
        roster.busiest(ScheduleOutline.MAX_PROCESSORS).stream()
            .map(ProcessorLoad::processor)
            .toList();
    left =
        MARGIN
            + 12
            + processors.stream()
                .mapToDouble(k -> Svg.width(ScheduleChart.shortName(schedule, k)))
                .max()
                .orElse(0);
    bottom = TOP + processors.size() * ROW;
    operators =
        roster.heaviestFirst(index -> true).stream()
            .collect(
                Collectors.groupingBy(
                    index -> List.of(schedule.phaseAt(index), schedule.processorAt(index))));
  }

  String draw() {
    svg.text(MARGIN, 22, Svg.shorten(title, 80), BOLD + " font-size=\"16\"");
    svg.text(
        MARGIN,
        46,
        "One run in "
            + schedule.phaseCount()
            + (schedule.phaseCount() == 1 ? " phase: " : " phases: ")
            + ScheduleChart.verdict(schedule, costs),
        "");
    svg.text(
        MARGIN,
        66,
        "Time runs to the right. Red is communication, and the black line is the lower bound.",
        MUTED);
    boolean merged = drawPhases();
    double captions = 0;
    for (int processor : processors) {
      String caption = Svg.shorten(ScheduleChart.caption(roster, processor, costs), 60);
      svg.text(MARGIN, middle(processor), ScheduleChart.shortName(schedule, processor), BOLD);
      svg.text(left + WIDTH + 8, middle(processor), caption, MUTED);
      captions = Math.max(captions, Svg.width(caption));
    }
    double bound = left + length(schedule.lowerBound());
    svg.line(bound, TOP - 4, bound, bottom + 4, BOUND);
    svg.text(
        MARGIN,
        bottom + ROW,
        processors.size()
            + " of "
            + schedule.problem().processors()
            + " processors are drawn; "
            + (schedule.problem().processors() - schedule.loads().size())
            + " are idle."
            + (merged ? " Phases too thin to see are merged, with their loads added up." : ""),
        MUTED);
    return svg.toDocument(left + WIDTH + captions + 8 + MARGIN, bottom + ROW + MARGIN, title);
  }

  /** Returns whether any were merged, which only those of a very long run are. */
  private boolean drawPhases() {
    double thinnest =
        (long) schedule.phaseCount() * processors.size() > MAX_BARS
            ? 2 * WIDTH * processors.size() / MAX_BARS
            : 0;
    long start = 0;
    int bands = 0;
    for (int first = 0, end; first < schedule.phaseCount(); first = end, bands++) {
      long time = schedule.phaseTime(first);
      for (end = first + 1;
          end < schedule.phaseCount()
              && length(time) < thinnest
              && length(schedule.phaseTime(end)) < thinnest;
          end++) {
        time += schedule.phaseTime(end);
      }
      drawBand(first, end, bands % 2 == 0, left + length(start), time);
      start += time;
    }
    return bands < schedule.phaseCount();
  }

  /** Draws the phases from {@code first} up to {@code end} as one. */
  private void drawBand(int first, int end, boolean light, double x, long time) {
    double width = length(time);
    String numbers = end == first + 1 ? "" + first : first + " to " + (end - 1);
    svg.rectangle(
        x,
        TOP - ROW,
        width,
        bottom - TOP + ROW,
        "fill=\"" + (light ? "#f6f6f6" : "#e6e6e6") + "\"",
        (end == first + 1 ? "phase " : "phases ") + numbers + ": " + costs.withUnit(time));
    label(x, TOP - ROW / 2, width, numbers + ": " + costs.brief(time), BOLD);
    for (ProcessorLoad load :
        ProcessorLoad.summed(IntStream.range(first, end).mapToObj(schedule::loadsIn).toList())) {
      if (processors.contains(load.processor())) {
        List<Integer> running =
            IntStream.range(first, end)
                .mapToObj(phase -> List.of(phase, load.processor()))
                .flatMap(cell -> operators.getOrDefault(cell, List.of()).stream())
                .toList();
        String names =
            running.stream()
                    .limit(NAMES_IN_TOOLTIP)
                    .map(nameAt::apply)
                    .collect(Collectors.joining(", "))
                + (running.size() > NAMES_IN_TOOLTIP ? ", …" : "");
        double y = middle(load.processor());
        double computation = length(load.computation());
        svg.rectangle(
            x,
            y - ROW / 2 + 1,
            computation,
            ROW - 2,
            "fill=\"" + ScheduleChart.colour(load.processor()) + "\" fill-opacity=\"0.45\"",
            names + ": " + costs.withUnit(load.computation()));
        svg.rectangle(
            x + computation,
            y - ROW / 2 + 1,
            length(load.communication()),
            ROW - 2,
            COMMUNICATION,
            "communication " + costs.withUnit(load.communication()));
        label(x, y, computation, names, "pointer-events=\"none\"");
      }
    }
  }

  /** Writes as much of a text as fits, if that says anything. */
  private void label(double x, double y, double width, String text, String style) {
    int fitting = (int) ((width - 6) / Svg.width(text) * text.length());
    if (fitting >= Math.min(5, text.length()) && !text.isEmpty()) {
      svg.text(x + 3, y, Svg.shorten(text, fitting), style);
    }
  }

  private double middle(int processor) {
    return TOP + (processors.indexOf(processor) + 0.5) * ROW;
  }

  private double length(long time) {
    return WIDTH * (double) time / (double) Math.max(1, schedule.responseTime());
  }
}
