package org.opsched.cli.placement;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.FileCommand;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Writes each graph file in another format. */
@Command(
    name = "convert",
    description =
        "Print graphs or query plans as JSON, DOT, GraphML or METIS, or their problems as LP or MPS.")
public final class ConvertCommand extends FileCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "1..*",
      description = "Graph files, or folders of them; - is standard input.")
  List<String> files = List.of();

  @Option(
      names = "--to",
      paramLabel = "json|dot|graphml|metis|lp|mps",
      description = "The format to print (default json, one line for each file).")
  GraphFormat target = GraphFormat.JSON;

  @Mixin GraphOptions input = new GraphOptions();
  @Mixin ProblemOptions problems = new ProblemOptions();

  @Override
  protected List<String> files() {
    return files;
  }

  @Override
  protected boolean readsFromFolder(Path file) {
    return input.reads(file);
  }

  @Override
  protected boolean json() {
    return target == GraphFormat.JSON;
  }

  @Override
  protected void checkOptions() {
    if (target == GraphFormat.PACE || target == GraphFormat.HMETIS) {
      throw new InvalidInputException("--to takes json, dot, graphml, metis, lp or mps");
    }
    if (problems.counts.size() > 1) {
      throw new InvalidInputException("convert takes one number of processors");
    }
    if (inputs().size() > 1 && !takesSeveralGraphs()) {
      throw new InvalidInputException(
          "a " + target + " file holds one graph; convert one file at a time");
    }
  }

  @Override
  protected boolean takesSeveralGraphs() {
    return target == GraphFormat.JSON || target == GraphFormat.DOT;
  }

  @Override
  protected void answer(String file) throws IOException {
    input.forEachGraph(
        this, file, (name, graph) -> problems.forEachCount(this, name, graph, this::write));
  }

  private void write(String name, GraphFile graph) throws IOException {
    boolean isModel = target == GraphFormat.LP || target == GraphFormat.MPS;
    if (!isModel
        && (!problems.counts.isEmpty() || problems.ordered || problems.noIdle || problems.oneRun)) {
      throw new InvalidInputException(
          "-p, --ordered, --no-idle and --one-run are for --to lp and --to mps");
    }
    List<String> warnings =
        isModel
            ? GraphFiles.write(problems.toProblem(graph), graph, target, out())
            : GraphFiles.write(graph, target, out());
    warnings.forEach(warning -> warn(name, warning));
  }
}
