package org.opsched.cli.placement;

import java.math.BigDecimal;
import org.opsched.solver.ptas.SchemeOptions;
import picocli.CommandLine.Option;

/** The options that turn parts of a scheme's tables off. */
final class SchemeSwitches {
  @Option(
      names = "--no-trimming",
      description = "Merge no rows of a -ptas solver's tables, which then grow with the costs.")
  boolean noTrimming;

  @Option(
      names = "--no-pruning",
      description = "Keep even the rows that cannot lead to a best schedule.")
  boolean noPruning;

  SchemeOptions toOptions(BigDecimal epsilon) {
    return SchemeOptions.ofEpsilon(epsilon.doubleValue())
        .withTrimming(!noTrimming)
        .withPruning(!noPruning);
  }
}
