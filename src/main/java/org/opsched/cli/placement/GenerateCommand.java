package org.opsched.cli.placement;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.cli.command.FileCommand;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.testkit.GraphFamily;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a seeded random graph. */
@Command(name = "generate", description = "Print a random graph of a family, as JSON.")
@SuppressWarnings("NullAway.Init") // picocli fills the annotated fields
public final class GenerateCommand extends FileCommand {
  @Parameters(
      paramLabel = "FAMILY",
      description =
          "independent, path, star, tree, plan, treewidth-2, treewidth-3, layered or hubs.")
  String family;

  @Option(
      names = {"-n", "--operators"},
      paramLabel = "N",
      description = "The number of operators (default 100).")
  int operators = 100;

  @Option(
      names = "--communication",
      paramLabel = "C",
      description = "The median edge's cost over the median operator's (default 0.5).")
  double communication = 0.5;

  @Option(
      names = {"-p", "--processors"},
      paramLabel = "P",
      description = "The number of processors to write into the file.")
  @Nullable Integer processors;

  @Option(names = "--seed", paramLabel = "S", description = "The generator's seed (default 0).")
  long seed;

  @Override
  protected List<String> files() {
    return List.of("--family");
  }

  @Override
  protected void answer(String unused) throws IOException {
    OperatorGraph<Integer> graph = familyOf(family).generate(operators, communication, seed);
    if (processors == null) {
      GraphFiles.write(graph, GraphFormat.JSON, out());
    } else {
      GraphFiles.write(PlacementProblem.of(graph, processors), GraphFormat.JSON, out());
    }
  }

  private static GraphFamily familyOf(String name) {
    Function<GraphFamily, String> nameOf =
        family -> family.name().toLowerCase(Locale.ROOT).replace('_', '-');
    return Stream.of(GraphFamily.values())
        .filter(family -> nameOf.apply(family).equalsIgnoreCase(name.replace('_', '-')))
        .findFirst()
        .orElseThrow(
            () ->
                new InvalidInputException(
                    "unknown family '"
                        + name
                        + "'; choose from "
                        + Stream.of(GraphFamily.values()).map(nameOf).toList()));
  }
}
