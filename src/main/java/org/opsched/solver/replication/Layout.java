package org.opsched.solver.replication;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.opsched.primitive.Buckets;

/**
 * One way to run a graph in parallel: each join's exchange, the fragments that forward edges then
 * make, and each fragment's degree. Immutable; nobody writes to its arrays.
 */
final class Layout {
  final Exchange[] exchangeOfArc;
  final int[] fragmentOf;
  final int[][] members;

  /** By fragment. */
  final int[] degree;

  final int[] limit;

  /** The operators of which each replica does all the work, as it builds a broadcast table. */
  final BitSet repeated = new BitSet();

  /** The operators that get a broadcast, and so need their whole memory in each replica. */
  final BitSet holdsCopy = new BitSet();

  private final Dataflow<?> dataflow;
  private final BitSet broadcast;

  /** Each fragment gets the greatest degree that a member wants, within the limits of all. */
  Layout(Dataflow<?> dataflow, int[] wanted, BitSet broadcast) {
    this.dataflow = dataflow;
    this.broadcast = broadcast;
    exchangeOfArc = dataflow.arcs.stream().map(Dataflow.Arc::exchange).toArray(Exchange[]::new);
    for (int number = 0; number < dataflow.choices.size(); number++) {
      Dataflow.Choice choice = dataflow.choices.get(number);
      exchangeOfArc[choice.arc()] = broadcast.get(number) ? Exchange.BROADCAST : Exchange.HASH;
      if (broadcast.get(number)) {
        choice.probes().forEach(probe -> exchangeOfArc[probe] = Exchange.FORWARD);
        repeated.set(dataflow.arcs.get(choice.arc()).to(), choice.repeatsReader());
      }
    }
    IntStream.range(0, exchangeOfArc.length)
        .filter(arc -> exchangeOfArc[arc] == Exchange.BROADCAST)
        .forEach(arc -> holdsCopy.set(dataflow.arcs.get(arc).to()));
    fragmentOf = dataflow.fragments(arc -> exchangeOfArc[arc] == Exchange.FORWARD);
    members =
        Buckets.of(
            wanted.length,
            1 + Arrays.stream(fragmentOf).max().orElse(-1),
            operator -> fragmentOf[operator]);
    degree = new int[members.length];
    limit = new int[members.length];
    for (int fragment = 0; fragment < members.length; fragment++) {
      int most = 1;
      limit[fragment] = Integer.MAX_VALUE;
      for (int operator : members[fragment]) {
        most = Math.max(most, wanted[operator]);
        limit[fragment] = Math.min(limit[fragment], dataflow.limit[operator]);
      }
      degree[fragment] = Math.min(most, limit[fragment]);
    }
  }

  int degreeOf(int operator) {
    return degree[fragmentOf[operator]];
  }

  /** Returns the number of replicas in all. */
  int replicas() {
    return Arrays.stream(fragmentOf).map(fragment -> degree[fragment]).sum();
  }

  Layout withDegrees(IntUnaryOperator ofFragment) {
    int[] wanted = IntStream.range(0, degree.length).map(ofFragment).toArray();
    return new Layout(
        dataflow, Arrays.stream(fragmentOf).map(fragment -> wanted[fragment]).toArray(), broadcast);
  }

  Layout withDegree(int fragment, int count) {
    return withDegrees(each -> each == fragment ? count : degree[each]);
  }

  /** Broadcasts a join's build side if it is hashed, and the other way round. */
  Layout withOther(int choice) {
    BitSet flipped = (BitSet) broadcast.clone();
    flipped.flip(choice);
    return new Layout(
        dataflow, IntStream.range(0, fragmentOf.length).map(this::degreeOf).toArray(), flipped);
  }

  /**
   * Returns whether the replicas aggregate or sort before they send: when that halves the reader's
   * work.
   */
  boolean combines(Dataflow.Arc arc) {
    return arc.isPartial() && degreeOf(arc.from()) > 1 && leftOver(arc) <= 0.5;
  }

  /** Returns the share of the reader's work that would then remain. */
  double leftOver(Dataflow.Arc arc) {
    int senders = degreeOf(arc.from());
    int passes = 1 + Integer.SIZE - Integer.numberOfLeadingZeros(senders - 1);
    return arc.merged() == Dataflow.NONE
        ? (double) arc.combined() * senders / (double) Math.max(1, dataflow.cost(arc))
        : (double) arc.merged() * passes / (double) dataflow.graph.costAt(arc.to());
  }

  boolean isSameAs(Layout other) {
    return broadcast.equals(other.broadcast) && Arrays.equals(degree, other.degree);
  }
}
