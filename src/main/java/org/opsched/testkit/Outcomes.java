package org.opsched.testkit;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.opsched.draw.LineChart;
import org.opsched.draw.LineChart.Axis;
import org.opsched.draw.LineChart.Point;
import org.opsched.graph.Schedule;
import org.opsched.text.Cells;

/**
 * What an {@link Experiment} gave. Times are of one call each, and the first include the JVM's
 * warm-up.
 *
 * @param runs by problem, and then by solver
 */
public record Outcomes(List<Run> runs) {
  /**
   * One solver on one problem.
   *
   * @param problem the problem's name
   * @param solver the solver's name
   * @param schedule its answer, if it gave one
   * @param time how long the call took
   * @param error why it gave none; else empty
   */
  public record Run(
      String problem, String solver, Optional<Schedule<?>> schedule, Duration time, String error) {}

  /** Copies the list. */
  public Outcomes {
    runs = List.copyOf(runs);
  }

  /** Returns a table with a header, and a row for each run. */
  public String toCsv() {
    StringBuilder csv =
        new StringBuilder(
            "problem,solver,responseTime,lowerBound,proof,status,stopReason,solveMillis,error\n");
    for (Run run : runs) {
      Stream<Object> result =
          run.schedule
              .map(
                  found ->
                      Stream.<Object>of(
                          found.responseTime(),
                          found.lowerBound(),
                          Cells.inert(found.proof()),
                          found.status(),
                          found.stopReason()))
              .orElse(Stream.of("", "", "", "", ""));
      Stream<Object> cells =
          Stream.of(
                  Stream.of(Cells.inert(run.problem), Cells.inert(run.solver)),
                  result,
                  Stream.of(
                      BigDecimal.valueOf(run.time.toNanos() / 1000, 3), Cells.inert(run.error)))
              .flatMap(part -> part);
      csv.append(CSVFormat.RFC4180.format(cells.toArray())).append('\n');
    }
    return csv.toString();
  }

  /**
   * Returns the performance profile of Dolan and Moré (2002): for each factor, the share of the
   * problems on which a solver's response time is within that factor of the best of all.
   */
  public LineChart qualityProfile() {
    return profile(
        new Axis("Response time / the best found", false),
        run -> (double) run.schedule.orElseThrow().responseTime());
  }

  /** Returns the same for the time that a call took. */
  public LineChart timeProfile() {
    return profile(
        new Axis("Time of a call / the shortest", true),
        run -> (double) Math.max(1, run.time.toNanos()));
  }

  private LineChart profile(Axis factor, ToDoubleFunction<Run> measure) {
    List<Run> answered = runs.stream().filter(run -> run.schedule.isPresent()).toList();
    Map<String, Double> best =
        answered.stream()
            .collect(Collectors.toMap(Run::problem, measure::applyAsDouble, Math::min));
    ToDoubleFunction<Run> ratio =
        run ->
            measure.applyAsDouble(run) == 0
                ? 1
                : measure.applyAsDouble(run) / best.getOrDefault(run.problem, 0.0);
    double widest =
        answered.stream().mapToDouble(ratio).filter(Double::isFinite).reduce(1.01, Math::max);
    double problems = (double) runs.stream().map(Run::problem).distinct().count();
    Map<String, List<Point>> lines = new LinkedHashMap<>();
    for (String solver : runs.stream().map(Run::solver).distinct().toList()) {
      List<Point> steps = new ArrayList<>(List.of(new Point(1, 0)));
      int reached = 0;
      for (double at :
          answered.stream()
              .filter(run -> run.solver.equals(solver))
              .mapToDouble(ratio)
              .filter(Double::isFinite)
              .sorted()
              .toArray()) {
        steps.add(new Point(at, reached / problems));
        steps.add(new Point(at, ++reached / problems));
      }
      steps.add(new Point(widest, reached / problems));
      lines.put(solver, steps);
    }
    return new LineChart(
        "Performance profile", factor, new Axis("Share of the problems", false), lines);
  }
}
