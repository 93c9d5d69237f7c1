package org.opsched.solver.ptas;

import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.solver.treewidth.TreeDecomposition;

/** The settings of an {@link ApproximationScheme}. Immutable. */
public final class SchemeOptions {
  private static final long DEFAULT_MEMORY = 512L << 20;

  private final double epsilon;
  private final boolean shortcuts;
  private final boolean trimming;
  private final boolean pruning;
  private final long memoryLimit;
  private final @Nullable TreeDecomposition<?> decomposition;
  private final @Nullable IlpSolver ilpSolver;

  private SchemeOptions(
      double epsilon,
      boolean shortcuts,
      boolean trimming,
      boolean pruning,
      long memoryLimit,
      @Nullable TreeDecomposition<?> decomposition,
      @Nullable IlpSolver ilpSolver) {
    this.epsilon = epsilon;
    this.shortcuts = shortcuts;
    this.trimming = trimming;
    this.pruning = pruning;
    this.memoryLimit = memoryLimit;
    this.decomposition = decomposition;
    this.ilpSolver = ilpSolver;
  }

  /**
   * Asks for a response time within 1 + {@code epsilon} of the lower bound, with shortcuts, pruning
   * and trimming on.
   *
   * @throws InvalidInputException unless epsilon is finite and above 0
   */
  public static SchemeOptions ofEpsilon(double epsilon) {
    if (!Double.isFinite(epsilon) || epsilon <= 0) {
      throw new InvalidInputException(
          "epsilon must be a number above 0, such as 0.1, not "
              + epsilon
              + "; for the optimum itself use the solver exact");
    }
    return new SchemeOptions(epsilon, true, true, true, DEFAULT_MEMORY, null, null);
  }

  /**
   * Without shortcuts no heuristic schedule is used: tables are complete, and schedules come from
   * the configuration ILP. That is for studying the algorithm, and can be far slower.
   */
  public SchemeOptions withShortcuts(boolean shortcuts) {
    return new SchemeOptions(
        epsilon, shortcuts, trimming, pruning, memoryLimit, decomposition, ilpSolver);
  }

  /** Without trimming the guarantee is the same, and the running time is pseudo-polynomial. */
  public SchemeOptions withTrimming(boolean trimming) {
    return new SchemeOptions(
        epsilon, shortcuts, trimming, pruning, memoryLimit, decomposition, ilpSolver);
  }

  /**
   * Without pruning a table has every row whose loads stay within the target, as in the paper. The
   * guarantee is the same.
   */
  public SchemeOptions withPruning(boolean pruning) {
    return new SchemeOptions(
        epsilon, shortcuts, trimming, pruning, memoryLimit, decomposition, ilpSolver);
  }

  /** Caps the tables, by default at 512 MiB. They never get more than half of the JVM's heap. */
  public SchemeOptions withMemoryLimit(long bytes) {
    if (bytes < 0) {
      throw new InvalidInputException("the memory limit must be 0 or more, not " + bytes);
    }
    return new SchemeOptions(
        epsilon, shortcuts, trimming, pruning, bytes, decomposition, ilpSolver);
  }

  /** Gives the treewidth scheme a decomposition of the graph, in place of its own. */
  public SchemeOptions withDecomposition(TreeDecomposition<?> decomposition) {
    return new SchemeOptions(
        epsilon,
        shortcuts,
        trimming,
        pruning,
        memoryLimit,
        Objects.requireNonNull(decomposition),
        ilpSolver);
  }

  /** Replaces OR-Tools in the final step. */
  public SchemeOptions withIlpSolver(IlpSolver solver) {
    return new SchemeOptions(
        epsilon,
        shortcuts,
        trimming,
        pruning,
        memoryLimit,
        decomposition,
        Objects.requireNonNull(solver));
  }

  /** Returns ε. */
  public double epsilon() {
    return epsilon;
  }

  /** Returns whether heuristics and early exits are used. */
  public boolean shortcuts() {
    return shortcuts;
  }

  /** Returns whether tables are trimmed. */
  public boolean trimming() {
    return trimming;
  }

  /** Returns whether rows that cannot lead to a best schedule are dropped. */
  public boolean pruning() {
    return pruning;
  }

  /** Returns the cap on the tables, in bytes. */
  public long memoryLimit() {
    return memoryLimit;
  }

  /** Returns the caller's decomposition, if there is one. */
  public Optional<TreeDecomposition<?>> decomposition() {
    return Optional.ofNullable(decomposition);
  }

  /** Returns the caller's ILP solver, if there is one. */
  public Optional<IlpSolver> ilpSolver() {
    return Optional.ofNullable(ilpSolver);
  }
}
