package org.opsched.cli.placement;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.io.DecompositionFiles;
import org.opsched.solver.Schedulers;
import org.opsched.solver.ptas.ApproximationScheme;
import org.opsched.solver.ptas.SchemeOptions;
import org.opsched.text.TextInput;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that choose a {@link Scheduler}. */
final class SolverOptions {
  private static final String NAMES =
      "auto, fast, exact, cp-sat, tree-ptas, treewidth-ptas, lpt, local-cuts, bounded-cuts";
  static final String DEFAULT_EPSILON = "0.1";

  @Option(
      names = "--solver",
      paramLabel = "NAME",
      split = ",",
      description = "One of " + NAMES + " (default auto), or a list to try.")
  List<String> names = List.of("auto");

  /** The one of the names that is being tried. */
  private String name = "auto";

  @Mixin SchemeSwitches scheme = new SchemeSwitches();

  @Option(
      names = "--epsilon",
      paramLabel = "E",
      split = ",",
      description =
          "Have a -ptas solver come within 1 + E of the optimum (default "
              + DEFAULT_EPSILON
              + "), or a list to try.")
  List<BigDecimal> epsilons = List.of();

  /** The one of those that is being tried. */
  BigDecimal epsilon = new BigDecimal(DEFAULT_EPSILON);

  @Option(
      names = "--no-shortcuts",
      description = "Run a -ptas solver with complete tables and no heuristic schedule.")
  boolean noShortcuts;

  /** Returns the values of ε that the selected solver is to be run with. */
  List<BigDecimal> epsilonsToTry() {
    return epsilons.isEmpty() || !(toScheduler() instanceof ApproximationScheme)
        ? List.of(epsilon)
        : epsilons;
  }

  void select(String chosen) {
    name = chosen;
  }

  Scheduler toScheduler() {
    return schedulerOf(name);
  }

  private Scheduler schedulerOf(String solver) {
    return switch (solver.strip().toLowerCase(Locale.ROOT)) {
      case "auto" -> Schedulers.auto();
      case "fast" -> Schedulers.fast();
      case "exact" -> Schedulers.exact();
      case "cp-sat" -> Schedulers.cpSat();
      case "tree-ptas" -> Schedulers.treeScheme(schemeOptions());
      case "treewidth-ptas" -> Schedulers.treewidthScheme(schemeOptions());
      case "lpt" -> Schedulers.lpt();
      case "local-cuts" -> Schedulers.localCuts();
      case "bounded-cuts" -> Schedulers.boundedCuts();
      default ->
          throw new InvalidInputException(
              "unknown solver '" + solver + "'; choose one of " + NAMES);
    };
  }

  /** Returns the treewidth scheme on the decomposition in a file. */
  Scheduler toScheduler(Path decomposition, Charset charset, OperatorGraph<String> graph) {
    try (Reader text = TextInput.open(decomposition, charset)) {
      return Schedulers.treewidthScheme(
          schemeOptions().withDecomposition(DecompositionFiles.readPace(text, graph)));
    } catch (IOException e) {
      throw new InvalidInputException(decomposition + ": " + TextInput.explain(e).getMessage(), e);
    } catch (InvalidInputException e) {
      throw new InvalidInputException(
          decomposition
              + ": "
              + e.getMessage()
              + "; correct it, or leave out --decomposition to have one computed",
          e);
    }
  }

  boolean takesDecomposition() {
    return names.stream().allMatch("treewidth-ptas"::equalsIgnoreCase);
  }

  /** Says that a scheme stopped short of its guarantee, if it did, and what may help. */
  Optional<String> shortfall(Schedule<?> schedule) {
    if (schedule.statistics().getOrDefault("guaranteeReached", 1L) == 1) {
      return Optional.empty();
    }
    String advice =
        switch (schedule.stopReason()) {
          case MEMORY_LIMIT ->
              "the tables would pass the memory cap; raise --epsilon or use --solver auto";
          case GAP_REACHED -> "--gap allows more";
          default -> "the budget ended; raise --epsilon or --time-limit";
        };
    return Optional.of(
        "the guarantee of 1 + "
            + epsilon.toPlainString()
            + " was not reached, though the schedule and the bound are valid: "
            + advice);
  }

  private SchemeOptions schemeOptions() {
    return scheme.toOptions(epsilon).withShortcuts(!noShortcuts);
  }

  /** Checks the options, and warns of those that the chosen solver has no use for. */
  void check(PrintWriter err) {
    if (names.isEmpty()) {
      throw new InvalidInputException("--solver needs one of " + NAMES);
    }
    epsilons.forEach(scheme::toOptions);
    List<Scheduler> schedulers = names.stream().map(this::schedulerOf).toList();
    if (schedulers.stream().noneMatch(ApproximationScheme.class::isInstance)
        && (!epsilons.isEmpty() || noShortcuts || scheme.noTrimming || scheme.noPruning)) {
      err.println(
          "opsched: warning: "
              + String.join(",", names)
              + " ignores --epsilon, --no-shortcuts, --no-pruning and --no-trimming, which are for tree-ptas and treewidth-ptas; --gap stops any search within a factor of the optimum");
    }
  }
}
