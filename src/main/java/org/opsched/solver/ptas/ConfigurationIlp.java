package org.opsched.solver.ptas;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The last step of a scheme (Hochbaum and Shmoys, 1987). A configuration is a way to fill one
 * processor with pieces of rounded sizes. Find whole numbers x(j) ≥ 0, one for each configuration,
 * with Σ x(j) ≤ processors and, for each size class k, Σ pieces(j, k) · x(j) ≥ demand(k). The
 * number of variables is bounded in terms of ε alone. Immutable.
 */
public final class ConfigurationIlp {
  private final List<int[]> configurations;
  private final int[] demand;
  private final int processors;

  ConfigurationIlp(List<int[]> configurations, int[] demand, int processors) {
    this.configurations = configurations;
    this.demand = demand;
    this.processors = processors;
  }

  /** Returns the number of variables. */
  public int configurations() {
    return configurations.size();
  }

  /** Returns the number of size classes. */
  public int sizeClasses() {
    return demand.length;
  }

  /** Returns how many pieces of a class a configuration has room for. */
  public int pieces(int configuration, int sizeClass) {
    return configurations.get(configuration)[sizeClass];
  }

  /** Returns how many pieces of a class must be placed. */
  public int demand(int sizeClass) {
    return demand[sizeClass];
  }

  /** Returns the number of processors. */
  public int processors() {
    return processors;
  }

  /** Returns the programme in CPLEX's LP format, with x(j) as {@code xj}. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("Minimize\n used:" + sum(j -> 1) + "\nSubject To\n");
    text.append(" processors:" + sum(j -> 1) + " <= " + processors + "\n");
    for (int k = 0; k < demand.length; k++) {
      int sizeClass = k;
      text.append(" class" + k + ":" + sum(j -> pieces(j, sizeClass)) + " >= " + demand[k] + "\n");
    }
    text.append("General\n");
    IntStream.range(0, configurations()).forEach(j -> text.append(" x" + j + "\n"));
    return text.append("End\n").toString();
  }

  private String sum(IntUnaryOperator factor) {
    String terms =
        IntStream.range(0, configurations())
            .filter(j -> factor.applyAsInt(j) > 0)
            .mapToObj(j -> " " + factor.applyAsInt(j) + " x" + j + (j % 16 == 15 ? "\n" : ""))
            .collect(Collectors.joining(" +"));
    return terms.isEmpty() ? " 0 x0" : terms;
  }

  /** Returns the configuration of each processor in a solution, after checking it. */
  List<int[]> bins(int[] uses) {
    if (uses.length == configurations.size()
        && Arrays.stream(uses).allMatch(count -> count >= 0)
        && Arrays.stream(uses).asLongStream().sum() <= processors) {
      List<int[]> bins = new ArrayList<>();
      for (int j = 0; j < uses.length; j++) {
        bins.addAll(Collections.nCopies(uses[j], configurations.get(j)));
      }
      if (IntStream.range(0, demand.length)
          .allMatch(k -> bins.stream().mapToLong(bin -> bin[k]).sum() >= demand[k])) {
        return bins;
      }
    }
    throw new IllegalStateException("the ILP solver's answer does not solve the ILP");
  }
}
