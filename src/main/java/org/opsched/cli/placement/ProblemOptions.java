package org.opsched.cli.placement;

import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.FileCommand;
import org.opsched.graph.Constraints;
import org.opsched.graph.PlacementProblem;
import org.opsched.io.GraphFile;
import picocli.CommandLine.Option;

/** The options that turn a graph file into a problem. */
final class ProblemOptions {
  @Option(
      names = {"-p", "--processors"},
      paramLabel = "N",
      split = ",",
      description = "The number of processors, or a list to try; overrides the file's.")
  List<Integer> counts = List.of();

  /** The one of the counts that is being tried. */
  @Nullable Integer given;

  @Option(
      names = "--ordered",
      description = "Make the processors a pipeline, through which data flows one way.")
  boolean ordered;

  @Option(
      names = "--no-idle",
      description = "Give every processor, and so every stage, an operator.")
  boolean noIdle;

  @Option(
      names = "--one-run",
      description = "Minimise the time of one run, in which blocking edges separate phases.")
  boolean oneRun;

  /** Answers for each number of processors in turn, or once for the file's own. */
  void forEachCount(
      FileCommand command, String name, GraphFile file, FileCommand.GraphAnswer answer)
      throws IOException {
    if (counts.isEmpty()) {
      answer.print(name, file);
    }
    command.answerFor(
        name,
        "processors",
        counts,
        (named, count) -> {
          given = count;
          answer.print(named, file);
        });
  }

  static boolean listsProcessors(GraphFile file) {
    return file.cluster().filter(cluster -> !cluster.isStandard()).isPresent();
  }

  OptionalInt processors(GraphFile file) {
    if (given != null && listsProcessors(file)) {
      throw new InvalidInputException(
          "-p cannot replace a list of processors; leave it out, or give another list with --cluster");
    }
    return given == null ? file.processors() : OptionalInt.of(given);
  }

  PlacementProblem<String> toProblem(GraphFile file) {
    return toProblem(
        file,
        processors(file)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "the file does not give the number of processors; add -p N")));
  }

  PlacementProblem<String> toProblem(GraphFile file, int processors) {
    PlacementProblem<String> problem = file.toProblem(processors);
    Constraints<String> given = problem.constraints();
    if (ordered || noIdle) {
      problem =
          problem.withConstraints(
              given.toBuilder()
                  .ordered(ordered || given.ordered())
                  .noIdle(noIdle || given.noIdle())
                  .build());
    }
    return oneRun ? problem.asOneRun() : problem;
  }
}
