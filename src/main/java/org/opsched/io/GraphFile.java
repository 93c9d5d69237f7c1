package org.opsched.io;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.opsched.InvalidInputException;
import org.opsched.graph.Cluster;
import org.opsched.graph.Constraints;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.io.content.CollectedGraph;
import org.opsched.io.content.GraphContent;
import org.opsched.solver.replication.Parallelism;

/**
 * What a graph file holds. Immutable. Costs are 64-bit integers: the file's numbers times 10 to the
 * power of {@link #decimals()}.
 */
public final class GraphFile {
  final GraphContent<String> content;
  private final String unit;
  private final boolean ranInParallel;
  private final List<String> warnings;

  GraphFile(CollectedGraph read) {
    content = read.content();
    unit = read.unit();
    ranInParallel = read.ranInParallel();
    warnings = read.warnings();
  }

  /** Returns the graph, whose operators are the file's ids. */
  public OperatorGraph<String> graph() {
    return content.graph();
  }

  /** Returns the number of processors, if the file gives one. */
  public OptionalInt processors() {
    return cluster().stream().mapToInt(Cluster::size).findFirst();
  }

  /** Returns the processors, if the file or {@link ReadOptions#withCluster} gives them. */
  public Optional<Cluster> cluster() {
    return content.cluster();
  }

  /** Returns what the file says of exchanges, serial operators, skew and overheads. */
  public Parallelism<String> parallelism() {
    return content.parallelism();
  }

  /**
   * Returns whether this is a plan that already ran in parallel. Its operators then cost the work
   * of all their workers, so no bound on placing them whole says how long the query takes.
   */
  public boolean ranInParallel() {
    return ranInParallel;
  }

  /** Returns the file's constraints. */
  public Constraints<String> constraints() {
    return content.constraints();
  }

  /** Returns the operators that may be replicated, and how far. */
  public Map<String, Integer> maxReplicas() {
    return content.maxReplicas();
  }

  /**
   * Returns the problem of placing the graph, under the file's constraints, and as one run if the
   * file says so.
   *
   * @throws InvalidInputException if the file lists its processors, and they are not this many
   */
  public PlacementProblem<String> toProblem(int processors) {
    Cluster cluster =
        cluster()
            .filter(given -> !given.isStandard())
            .orElseGet(() -> Cluster.identical(processors));
    if (cluster.size() != processors) {
      throw new InvalidInputException(
          "the number "
              + processors
              + " cannot replace a list of "
              + cluster.size()
              + " processors");
    }
    PlacementProblem<String> problem =
        PlacementProblem.of(graph(), cluster).withConstraints(constraints());
    return content.oneRun() ? problem.asOneRun() : problem;
  }

  /** Returns the problem of placing the graph on the file's own processors, which it must give. */
  public PlacementProblem<String> toProblem() {
    return toProblem(
        processors()
            .orElseThrow(() -> new InvalidInputException("the file does not give the processors")));
  }

  /** Returns the power of ten by which the file's costs were scaled. */
  public int decimals() {
    return content.decimals();
  }

  /** Returns the power of ten by which the file's memory figures were scaled. */
  public int memoryDecimals() {
    return content.memoryDecimals();
  }

  /** Turns a cost, load or bound back into the file's own unit. */
  public BigDecimal inFileUnit(long cost) {
    return decimals() == 0
        ? BigDecimal.valueOf(cost)
        : BigDecimal.valueOf(cost, decimals()).stripTrailingZeros();
  }

  /** Returns the name of the file's unit, such as {@code ms}; empty if it has none. */
  public String unit() {
    return unit;
  }

  /** Returns what the reader assumed, ignored or rounded. */
  public List<String> warnings() {
    return warnings;
  }
}
