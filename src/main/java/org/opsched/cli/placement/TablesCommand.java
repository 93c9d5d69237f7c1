package org.opsched.cli.placement;

import java.math.BigDecimal;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.io.GraphFile;
import org.opsched.run.Status;
import org.opsched.solver.ptas.NodeTable;
import org.opsched.solver.ptas.SchemeOptions;
import org.opsched.solver.ptas.TargetTrial;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Shows one test of an approximation scheme. */
@Command(
    name = "tables",
    description = "Run one test of an approximation scheme, and show the table of each node.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields
public final class TablesCommand extends GraphCommand {
  @Option(names = "--response-time", paramLabel = "T", required = true, description = "The target.")
  BigDecimal responseTime;

  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description =
          "A yes is within 1 + E of the target (default " + SolverOptions.DEFAULT_EPSILON + ").")
  BigDecimal epsilon = new BigDecimal(SolverOptions.DEFAULT_EPSILON);

  @Option(
      names = "--treewidth",
      description = "Use Leaf, Introduce, Forget and Join, and not the recurrence for trees.")
  boolean treewidth;

  @Option(
      names = "--rows",
      description = "Print the rows of each table too, in the file's smallest unit.")
  boolean rows;

  @Option(names = "--ilp", description = "Print the last ILP that was solved, in the LP format.")
  boolean ilp;

  @Mixin SchemeSwitches scheme = new SchemeSwitches();

  @Override
  protected void checkOptions() {
    super.checkOptions();
    if (json()) {
      throw new InvalidInputException("tables prints text only; leave out --format");
    }
  }

  @Override
  void answer(String name, GraphFile file) {
    PlacementProblem<String> problem = problems.toProblem(file);
    long target = toLoad(responseTime, file);
    SchemeOptions options = scheme.toOptions(epsilon);
    TargetTrial<String> trial =
        treewidth
            ? TargetTrial.ofBoundedTreewidth(
                problem, target, options, budget.toBudget(), this::print)
            : TargetTrial.ofTree(problem, target, options, budget.toBudget(), this::print);
    if (ilp && !trial.ilps().isEmpty()) {
      trial.ilps().get(trial.ilps().size() - 1).toString().lines().forEach(out()::println);
    }
    String answer =
        trial
            .schedule()
            .map(
                found ->
                    "yes, with a response time of "
                        + file.inFileUnit(found.responseTime()).toPlainString())
            .orElse(
                trial.status() == Status.INFEASIBLE
                    ? "no, the optimum is above the target"
                    : "unknown, " + trial.stopReason());
    out().println(name + ": " + answer);
  }

  private void print(NodeTable<String> table) {
    out().println(table.toString());
    if (rows) {
      table.rows().forEach(row -> out().println("    " + row));
    }
  }
}
