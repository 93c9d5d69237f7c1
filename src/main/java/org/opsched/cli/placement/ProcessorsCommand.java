package org.opsched.cli.placement;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFile;
import org.opsched.solver.ProcessorCount;
import org.opsched.solver.Sizing;
import org.opsched.text.Printable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Says how many processors each graph needs. */
@Command(
    name = "processors",
    description =
        "Find the fewest processors that reach a response time or, without one, the response time for each number up to -p.")
public final class ProcessorsCommand extends SolverCommand {
  @Option(
      names = "--response-time",
      paramLabel = "T",
      description = "The target. -p, if given, is then the most processors allowed.")
  @Nullable BigDecimal responseTime;

  @Override
  protected List<String> csvColumns() {
    return ScheduleJson.columnsWith("processorsLowerBound", "processorsStatus");
  }

  @Override
  void answer(String name, GraphFile file) throws IOException {
    Sizing sizing = Sizing.standard().withScheduler(solver.toScheduler());
    if (responseTime == null) {
      PlacementProblem<String> problem = problems.toProblem(file);
      printCurve(name, file, solve(file, limit -> sizing.curve(problem, limit)));
    } else {
      PlacementProblem<String> problem =
          problems.given == null && !ProblemOptions.listsProcessors(file)
              ? problems.toProblem(file, Integer.MAX_VALUE)
              : problems.toProblem(file);
      long target = toLoad(responseTime, file);
      printCount(name, file, solve(file, limit -> sizing.fewestProcessors(problem, target, limit)));
    }
  }

  private void printCount(String name, GraphFile file, Timed<ProcessorCount<String>> timed)
      throws IOException {
    ProcessorCount<String> count = timed.answer();
    if (json()) {
      printJson(
          json -> {
            json.writeNumberField("processorsLowerBound", count.lowerBound());
            json.writeStringField("processorsStatus", count.status().name());
            json.writeStringField("processorsProof", count.proof());
            json.writeArrayFieldStart("machines");
            for (int machine : count.machines()) {
              json.writeNumber(machine);
            }
            json.writeEndArray();
            ScheduleJson.write(json, count.schedule(), file, timed.nanos());
          });
    } else {
      out()
          .println(
              name
                  + ": "
                  + count.processors()
                  + " processors reach the target ("
                  + count.status()
                  + "; at least "
                  + count.lowerBound()
                  + " are needed)");
      if (ProblemOptions.listsProcessors(file)) {
        out()
            .println(
                "machines: "
                    + Printable.of(
                        IntStream.range(0, count.processors())
                            .mapToObj(count.schedule().problem().cluster()::nameOf)
                            .collect(Collectors.joining(", "))));
      }
      new ScheduleReport<>(out(), count.schedule(), file).print(name, timed.nanos());
    }
  }

  private void printCurve(String name, GraphFile file, Timed<List<Schedule<String>>> timed)
      throws IOException {
    if (json()) {
      printJson(
          json -> {
            ScheduleJson.writeTime(json, timed.nanos());
            json.writeArrayFieldStart("curve");
            for (Schedule<String> point : timed.answer()) {
              json.writeStartObject();
              ScheduleJson.writeQuality(json, point, point, file);
              json.writeEndObject();
            }
            json.writeEndArray();
          });
      return;
    }
    out().println(name);
    out().println("processors   response time     lower bound  speed-up");
    for (Schedule<String> point : timed.answer()) {
      out()
          .printf(
              Locale.ROOT,
              "%10d %15s %15s %9.2f%n",
              point.problem().processors(),
              file.inFileUnit(point.responseTime()).toPlainString(),
              file.inFileUnit(point.lowerBound()).toPlainString(),
              point.speedUp());
    }
  }
}
