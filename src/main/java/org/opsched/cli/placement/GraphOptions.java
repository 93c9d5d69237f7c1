package org.opsched.cli.placement;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.cli.command.FileCommand;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.io.GraphFormat;
import org.opsched.io.ReadOptions;
import picocli.CommandLine.Option;

/** The options that say how to read an operator graph. */
final class GraphOptions {
  @Option(
      names = "--input",
      paramLabel = "FORMAT",
      description =
          "The files' format, if their extension does not tell: ${COMPLETION-CANDIDATES}.")
  @Nullable GraphFormat format;

  @Option(
      names = "--row-cost",
      paramLabel = "PRICE",
      description =
          "What each end of an edge pays for one row of a plan, in the plan's unit (default 0.0001 ms or 0.1 cost units for PostgreSQL, 0.00001 ms for DuckDB).")
  @Nullable BigDecimal rowCost;

  @Option(
      names = "--cost-attribute",
      paramLabel = "NAME",
      description = "The attribute that holds costs (default cost, else weight).")
  @Nullable String costAttribute;

  @Option(
      names = "--edge-cost-attribute",
      paramLabel = "NAME",
      description = "The attribute that holds the costs of edges, if it is another.")
  @Nullable String edgeCostAttribute;

  @Option(
      names = "--cluster",
      paramLabel = "FILE",
      description =
          "JSON with the \"processors\" and \"distances\" to use, in place of the graph's own.")
  @Nullable Path cluster;

  @Option(
      names = "--fix",
      paramLabel = "FILE",
      description = "An hMETIS fix file: for each operator, a line with its processor or -1.")
  @Nullable Path pins;

  @Option(
      names = "--shared-outputs",
      description =
          "Read a plan's result with several readers, such as a CTE, as one that a processor pays for once.")
  boolean sharedOutputs;

  List<String> namedFiles() {
    return Stream.concat(Stream.ofNullable(cluster), Stream.ofNullable(pins))
        .map(file -> file.toAbsolutePath().toString())
        .toList();
  }

  /** Returns whether a file's extension is that of a graph format, or --input makes up for it. */
  boolean reads(Path file) {
    return format != null
        || GraphFormat.of(file) != GraphFormat.JSON
        || FileCommand.hasExtension(file, "json");
  }

  /** Reads a file, or standard input, and answers each graph in it. */
  void forEachGraph(FileCommand command, String file, FileCommand.GraphAnswer answer)
      throws IOException {
    ReadOptions options = ReadOptions.standard().withCharset(command.charset);
    options = format == null ? options : options.withFormat(format);
    options = rowCost == null ? options : options.withRowCost(rowCost);
    options = costAttribute == null ? options : options.withCostAttribute(costAttribute);
    options =
        edgeCostAttribute == null ? options : options.withEdgeCostAttribute(edgeCostAttribute);
    options = cluster == null ? options : options.withCluster(cluster);
    options = pins == null ? options : options.withPins(pins);
    options = options.withSharedOutputs(sharedOutputs);
    List<GraphFile> graphs =
        file.equals("-")
            ? GraphFiles.readAll(command.open(file), options)
            : GraphFiles.readAll(Path.of(file), options);
    command.answerEach(file, graphs, answer);
  }
}
