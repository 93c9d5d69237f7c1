package org.opsched.cli.placement;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.BudgetOptions;
import org.opsched.cli.command.FileCommand;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.io.AssignmentFiles;
import org.opsched.io.GraphFile;
import org.opsched.solver.Schedulers;
import org.opsched.text.TextInput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Scores the user's own assignment. */
@Command(name = "evaluate", description = "Score your own assignment against a proven bound.")
public final class EvaluateCommand extends FileCommand {
  @Parameters(index = "0", paramLabel = "FILE", description = "The graph.")
  String graphFile = "";

  @Parameters(
      index = "1",
      paramLabel = "RESULT",
      description = "JSON with an \"assignment\" from ids to processors, or a partition file.")
  String resultFile = "";

  @Mixin GraphOptions input = new GraphOptions();
  @Mixin ProblemOptions problems = new ProblemOptions();
  @Mixin BudgetOptions budget = new BudgetOptions();

  @Override
  protected List<String> files() {
    return List.of(graphFile);
  }

  @Override
  protected boolean takesSeveralGraphs() {
    return false;
  }

  @Override
  protected List<String> csvColumns() {
    return ScheduleJson.columnsWith();
  }

  @Override
  protected boolean readsFromFolder(Path file) {
    return input.reads(file);
  }

  @Override
  protected void checkOptions() {
    if (inputs().size() > 1 || problems.counts.size() > 1) {
      throw new InvalidInputException(
          "an assignment belongs to one graph and one -p; give one of each");
    }
  }

  @Override
  protected void answer(String name) throws IOException {
    input.forEachGraph(
        this, name, (graph, file) -> problems.forEachCount(this, graph, file, this::evaluate));
  }

  private void evaluate(String name, GraphFile file) throws IOException {
    Result result = readResult(file);
    Map<String, Integer> assignment = result.assignment;
    int used = assignment.values().stream().mapToInt(processor -> processor + 1).max().orElse(1);
    if (problems.processors(file).isEmpty()) {
      warn(
          name,
          "without -p, the bound is for the " + used + " processors that the assignment spans");
    }
    PlacementProblem<String> problem =
        problems.toProblem(file, problems.processors(file).orElse(used));
    if (result.phases.isPresent() != problem.isOneRun()) {
      warn(
          name,
          problem.isOneRun()
              ? "the result has no \"phases\", so each operator gets its earliest"
              : "the result's \"phases\" are ignored without --one-run");
    }
    long start = System.nanoTime();
    Schedule<String> schedule;
    try {
      schedule =
          Schedulers.evaluate(
              result
                  .phases
                  .filter(phases -> problem.isOneRun())
                  .map(phases -> Schedule.of(problem, assignment, phases))
                  .orElseGet(() -> Schedule.of(problem, assignment)),
              budget.toBudget());
    } catch (InvalidInputException e) {
      throw new InvalidInputException(resultFile + ": " + e.getMessage(), e);
    }
    long nanos = System.nanoTime() - start;
    if (json()) {
      printJson(json -> ScheduleJson.write(json, schedule, file, nanos));
    } else {
      new ScheduleReport<>(out(), schedule, file).print(name, nanos);
    }
  }

  private record Result(Map<String, Integer> assignment, Optional<Map<String, Integer>> phases) {}

  private Result readResult(GraphFile file) {
    try (BufferedReader source = open(resultFile)) {
      String text = TextInput.readAll(source);
      if (!text.contains("{")) {
        return new Result(
            AssignmentFiles.readPartition(new StringReader(text), file.graph()), Optional.empty());
      }
      return new Result(
          AssignmentFiles.readJson(new StringReader(text)),
          AssignmentFiles.readPhases(new StringReader(text)));
    } catch (IOException e) {
      throw new InvalidInputException(resultFile + ": " + TextInput.explain(e).getMessage(), e);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(resultFile + ": " + e.getMessage(), e);
    }
  }
}
