package org.opsched.solver.cluster;

import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.opsched.graph.FlowTable;
import org.opsched.graph.OperatorGraph;
import org.opsched.primitive.IntList;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.GraphBuilder;

/**
 * Hyperedges: each has a positive cost and at least two distinct vertices, its pins, of which the
 * first is the producer. The arrays are open for hot loops, and nobody writes to them.
 */
public final class Nets {
  public final int size;
  public final long[] cost;

  /** The pins of net e are those from {@code firstPin[e]} up to {@code firstPin[e + 1]}. */
  public final int[] firstPin;

  public final int[] pin;

  /** The nets of vertex v are those from {@code firstNet[v]} up to {@code firstNet[v + 1]}. */
  public final int[] firstNet;

  public final int[] net;

  private Nets(int vertices, long[] cost, int[] firstPin, int[] pin) {
    size = cost.length;
    this.cost = cost;
    this.firstPin = firstPin;
    this.pin = pin;
    firstNet = new int[vertices + 1];
    for (int v : pin) {
      firstNet[v]++;
    }
    for (int v = 0; v < vertices; v++) {
      firstNet[v + 1] += firstNet[v];
    }
    net = new int[pin.length];
    for (int e = size - 1; e >= 0; e--) {
      for (int at = firstPin[e]; at < firstPin[e + 1]; at++) {
        net[--firstNet[pin[at]]] = e;
      }
    }
  }

  /** Returns a graph's shared outputs. */
  public static Nets of(OperatorGraph<?> graph) {
    FlowTable flows = graph.flowTable();
    Builder builder = new Builder(graph.operatorCount());
    for (int flow = flows.firstShared(); flow < flows.size(); flow++) {
      builder.addPin(flows.from(flow));
      for (int position = 0; position < flows.readerCount(flow); position++) {
        builder.addPin(flows.reader(flow, position));
      }
      builder.close(flows.cost(flow));
    }
    return builder.build();
  }

  static Nets none(int vertices) {
    return new Builder(vertices).build();
  }

  public int pinCount(int e) {
    return firstPin[e + 1] - firstPin[e];
  }

  public int[] pins(int e) {
    return Arrays.copyOfRange(pin, firstPin[e], firstPin[e + 1]);
  }

  /** Returns the pin other than v of a net with two. */
  public int otherEnd(int e, int v) {
    return pin[firstPin[e]] ^ pin[firstPin[e] + 1] ^ v;
  }

  private int vertices() {
    return firstNet.length - 1;
  }

  /**
   * Merges each group into one vertex. The nets that are left with two pins go to {@code edges}.
   */
  Nets quotient(int[] groupOf, int groups, GraphBuilder edges) {
    Builder builder = new Builder(groups);
    for (int e = 0; e < size; e++) {
      for (int at = firstPin[e]; at < firstPin[e + 1]; at++) {
        builder.addPin(groupOf[pin[at]]);
      }
      if (builder.openPins() == 2) {
        edges.add(builder.pins.removeLast(), builder.pins.removeLast(), cost[e]);
      }
      builder.close(cost[e]);
    }
    return builder.build();
  }

  /** Returns these nets and one for each edge of a graph. */
  Nets with(CompactGraph edges) {
    Builder builder = new Builder(vertices());
    for (int e = 0; e < size; e++) {
      Arrays.stream(pin, firstPin[e], firstPin[e + 1]).forEach(builder::addPin);
      builder.close(cost[e]);
    }
    for (int v = 0; v < edges.size; v++) {
      for (int arc = edges.firstArc[v]; arc < edges.firstArc[v + 1]; arc++) {
        if (v < edges.head[arc]) {
          builder.addPin(v);
          builder.addPin(edges.head[arc]);
          builder.close(edges.arcCost[arc]);
        }
      }
    }
    return builder.build();
  }

  /** Returns what is left of the nets on the vertices that have a new number of 0 or more. */
  public Nets among(int[] numberOf, int vertices) {
    Builder builder = new Builder(vertices);
    for (int e = 0; e < size; e++) {
      Arrays.stream(pin, firstPin[e], firstPin[e + 1])
          .map(v -> numberOf[v])
          .filter(v -> v >= 0)
          .forEach(builder::addPin);
      builder.close(cost[e]);
    }
    return builder.build();
  }

  /** Adds an edge from each producer to each of its readers, at a price for each net. */
  void addStars(GraphBuilder graph, IntToLongFunction price) {
    for (int e = 0; e < size; e++) {
      long each = price.applyAsLong(e);
      for (int at = firstPin[e] + 1; at < firstPin[e + 1]; at++) {
        graph.add(pin[firstPin[e]], pin[at], each);
      }
    }
  }

  /** Collects nets, each as its pins and then its cost. */
  public static final class Builder {
    final IntList pins = new IntList();
    private final IntList firstPin = new IntList();
    private final LongStream.Builder costs = LongStream.builder();
    private final int[] lastAttemptWith;
    private int attempt = 1;

    public Builder(int vertices) {
      lastAttemptWith = new int[vertices];
      firstPin.add(0);
    }

    public void addPin(int v) {
      if (lastAttemptWith[v] != attempt) {
        lastAttemptWith[v] = attempt;
        pins.add(v);
      }
    }

    int openPins() {
      return pins.size() - firstPin.get(firstPin.size() - 1);
    }

    /** Ends a net; returns false if it was dropped, as nobody can ever pay for it. */
    public boolean close(long cost) {
      attempt++;
      boolean kept = cost > 0 && openPins() > 1;
      if (kept) {
        costs.add(cost);
        firstPin.add(pins.size());
      }
      while (openPins() > 0) {
        pins.removeLast();
      }
      return kept;
    }

    public Nets build() {
      return new Nets(
          lastAttemptWith.length, costs.build().toArray(), firstPin.toArray(), pins.toArray());
    }
  }
}
