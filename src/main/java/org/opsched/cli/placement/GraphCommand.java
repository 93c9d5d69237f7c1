package org.opsched.cli.placement;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.BudgetOptions;
import org.opsched.cli.command.FileCommand;
import org.opsched.cli.command.ProgressLine;
import org.opsched.io.GraphFile;
import org.opsched.run.Budget;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that answers a question about each of several graph files, within a budget. */
abstract class GraphCommand extends FileCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Graph files, or folders of them; - is standard input.")
  List<String> files = List.of();

  @Mixin GraphOptions input = new GraphOptions();
  @Mixin ProblemOptions problems = new ProblemOptions();
  @Mixin BudgetOptions budget = new BudgetOptions();

  /** An answer and the nanoseconds that it took. */
  record Timed<T>(T answer, long nanos) {}

  abstract void answer(String name, GraphFile file) throws IOException;

  @Override
  protected final List<String> files() {
    return files;
  }

  @Override
  protected List<String> otherInputs() {
    return input.namedFiles();
  }

  @Override
  protected void checkOptions() {
    budget.toBudget();
  }

  @Override
  protected final void answer(String name) throws IOException {
    input.forEachGraph(
        this, name, (graph, file) -> problems.forEachCount(this, graph, file, this::answerProblem));
  }

  /** Answers for one graph and one number of processors. */
  void answerProblem(String name, GraphFile file) throws IOException {
    answer(name, file);
  }

  @Override
  protected boolean readsFromFolder(Path file) {
    return input.reads(file);
  }

  @Override
  protected List<String> csvColumns() {
    return ScheduleJson.columnsWith();
  }

  /** Times a search, and shows its progress on a terminal. */
  final <T> Timed<T> solve(GraphFile file, Function<Budget, T> search) {
    try (ProgressLine progress =
        new ProgressLine(this, value -> file.inFileUnit(value.longValue()).toPlainString())) {
      Budget watched = budget.toBudget().withListener(progress);
      long start = System.nanoTime();
      T answer = search.apply(watched);
      return new Timed<>(answer, System.nanoTime() - start);
    }
  }

  /** Turns a response time in the file's unit into the largest whole load that stays within it. */
  static long toLoad(BigDecimal responseTime, GraphFile file) {
    if (responseTime.signum() < 0) {
      throw new InvalidInputException("the response time must be 0 or more, not " + responseTime);
    }
    BigDecimal scaled = responseTime.scaleByPowerOfTen(file.decimals());
    return scaled.compareTo(BigDecimal.ONE) < 0
        ? 0
        : scaled.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
  }
}
