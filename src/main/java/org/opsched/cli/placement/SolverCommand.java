package org.opsched.cli.placement;

import java.io.IOException;
import java.util.List;
import org.opsched.io.GraphFile;
import picocli.CommandLine.Mixin;

/** A graph command whose user chooses the scheduler. */
abstract class SolverCommand extends GraphCommand {
  @Mixin SolverOptions solver = new SolverOptions();

  @Override
  protected void checkOptions() {
    solver.check(err());
    super.checkOptions();
  }

  @Override
  final void answerProblem(String name, GraphFile file) throws IOException {
    answerFor(
        name,
        "solver",
        solver.names,
        (named, chosen) -> {
          solver.select(chosen);
          answerFor(
              named,
              "epsilon",
              solver.epsilonsToTry(),
              (fully, epsilon) -> {
                solver.epsilon = epsilon;
                answer(fully, file);
              });
        });
  }

  @Override
  protected List<String> listedOptions() {
    return solver.epsilons.size() > 1 ? List.of("epsilon") : List.of();
  }

  /** Returns whether the files and the lists of options ask for more than one result. */
  final boolean runsSeveralTimes() {
    return inputs().size() > 1
        || problems.counts.size() > 1
        || solver.names.size() > 1
        || solver.epsilons.size() > 1;
  }
}
