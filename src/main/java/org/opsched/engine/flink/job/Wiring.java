package org.opsched.engine.flink.job;

import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** A job's edges by the positions of their operators. The arrays must not be changed. */
public final class Wiring {
  public final JobShape job;
  public final int operators;
  public final int edges;
  public final int[] from;
  public final int[] to;
  public final int[][] inputs;
  public final int[][] outputs;

  /** Numbers operators and edges in the job's order. */
  public Wiring(JobShape job) {
    this.job = job;
    Map<String, Integer> indices = job.indices();
    operators = job.operators().size();
    edges = job.edges().size();
    from =
        job.edges().stream()
            .mapToInt(edge -> Objects.requireNonNull(indices.get(edge.from())))
            .toArray();
    to =
        job.edges().stream()
            .mapToInt(edge -> Objects.requireNonNull(indices.get(edge.to())))
            .toArray();
    inputs = edgesAt(to);
    outputs = edgesAt(from);
  }

  private int[][] edgesAt(int[] end) {
    return IntStream.range(0, operators)
        .mapToObj(
            operator -> IntStream.range(0, edges).filter(edge -> end[edge] == operator).toArray())
        .toArray(int[][]::new);
  }

  public JobShape.Operator operator(int operator) {
    return job.operators().get(operator);
  }

  public String id(int operator) {
    return operator(operator).id();
  }

  public JobShape.Edge edge(int edge) {
    return job.edges().get(edge);
  }

  public boolean isSource(int operator) {
    return inputs[operator].length == 0;
  }

  public boolean isForward(int edge) {
    return edge(edge).routing() == JobShape.Routing.FORWARD;
  }
}
