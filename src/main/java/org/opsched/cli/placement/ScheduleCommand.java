package org.opsched.cli.placement;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.io.GraphFile;
import org.opsched.run.Budget;
import org.opsched.run.NoSolutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Places each file's operators. */
@Command(name = "schedule", description = "Place operator graphs or query plans on processors.")
public final class ScheduleCommand extends SolverCommand {
  @Mixin ScheduleOutputs outputs = new ScheduleOutputs();

  @Option(
      names = "--decomposition",
      paramLabel = "FILE.td",
      description = "A tree decomposition of the graph in PACE format, for treewidth-ptas.")
  @Nullable Path decomposition;

  @Option(
      names = "--order-cost",
      description =
          "With ordered stages, also solve without the order, and give both response times.")
  boolean orderCost;

  @Override
  protected List<String> otherInputs() {
    return Stream.concat(
            super.otherInputs().stream(),
            Stream.ofNullable(decomposition).map(file -> file.toAbsolutePath().toString()))
        .toList();
  }

  @Override
  protected boolean takesSeveralGraphs() {
    return decomposition == null && super.takesSeveralGraphs();
  }

  @Override
  protected List<Path> outputs() {
    return outputs.targets();
  }

  @Override
  protected void checkOptions() {
    super.checkOptions();
    outputs.check(runsSeveralTimes());
    if (decomposition != null && !solver.takesDecomposition()) {
      throw new InvalidInputException("--decomposition needs --solver treewidth-ptas");
    }
  }

  @Override
  protected List<String> csvColumns() {
    return orderCost
        ? ScheduleJson.columnsWith("unorderedResponseTime", "unorderedLowerBound")
        : super.csvColumns();
  }

  @Override
  void answer(String name, GraphFile file) throws IOException {
    PlacementProblem<String> problem = problems.toProblem(file);
    if (orderCost && !problem.constraints().ordered()) {
      throw new InvalidInputException("--order-cost needs ordered stages; add --ordered");
    }
    Scheduler scheduler =
        decomposition == null
            ? solver.toScheduler()
            : solver.toScheduler(decomposition, charset, file.graph());
    Timed<Schedule<String>> result = solve(file, limits -> scheduler.schedule(problem, limits));
    Schedule<String> schedule = result.answer();
    solver.shortfall(schedule).ifPresent(warning -> warn(name, warning));
    Optional<Schedule<String>> unordered =
        orderCost
            ? Optional.of(solve(file, limits -> withoutOrder(schedule, scheduler, limits)).answer())
            : Optional.empty();
    if (json()) {
      printJson(
          json -> {
            ScheduleJson.write(json, schedule, file, result.nanos());
            if (unordered.isPresent()) {
              json.writeNumberField(
                  "unorderedResponseTime", file.inFileUnit(unordered.get().responseTime()));
              json.writeNumberField(
                  "unorderedLowerBound", file.inFileUnit(unordered.get().lowerBound()));
            }
          });
    } else {
      ScheduleReport<String> report = new ScheduleReport<>(out(), schedule, file);
      report.print(name, result.nanos());
      unordered.ifPresent(report::printOrderCost);
    }
    outputs.write(this, name, schedule, file);
  }

  /** The ordered schedule is one of the candidates, so the order never seems to gain. */
  private static Schedule<String> withoutOrder(
      Schedule<String> ordered, Scheduler scheduler, Budget limits) {
    PlacementProblem<String> problem = ordered.problem();
    Schedule<String> same =
        ordered.appliedTo(
            problem.withConstraints(problem.constraints().toBuilder().ordered(false).build()));
    try {
      Schedule<String> free = scheduler.schedule(same.problem(), limits);
      return free.responseTime() < same.responseTime()
          ? free
          : same.withLowerBound(free.lowerBound(), free.proof());
    } catch (NoSolutionException e) {
      return same;
    }
  }
}
