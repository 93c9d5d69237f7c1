package org.opsched.solver.replication;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.Schedule;
import org.opsched.run.Proofs;
import org.opsched.run.Result;
import org.opsched.run.Status;
import org.opsched.run.StopReason;

/**
 * An expanded graph and its schedule. Immutable. As a {@link Result}, it is about all choices of
 * degrees and exchanges.
 *
 * @param <V> the original operator type
 */
public final class Replication<V> implements Result<Long> {
  private final Schedule<Replica<V>> schedule;
  private final @Nullable Schedule<V> unreplicated;

  private final long lowerBound;
  private final StopReason stopReason;
  private final Dataflow<V> dataflow;
  private final Layout layout;
  private final List<Fragment<V>> fragments = new ArrayList<>();
  private final List<Transfer<V>> transfers = new ArrayList<>();

  Replication(
      Schedule<Replica<V>> schedule,
      @Nullable Schedule<V> unreplicated,
      long lowerBound,
      StopReason stopReason,
      Dataflow<V> dataflow,
      Layout layout) {
    this.schedule = schedule;
    this.unreplicated = unreplicated;
    this.lowerBound = lowerBound;
    this.stopReason = stopReason;
    this.dataflow = dataflow;
    this.layout = layout;
    List<V> operators = dataflow.graph.operators();
    for (int[] members : layout.members) {
      int degree = layout.degreeOf(members[0]);
      fragments.add(
          new Fragment<>(
              Arrays.stream(members).mapToObj(operators::get).toList(),
              IntStream.range(0, degree)
                  .mapToObj(
                      index ->
                          schedule.processorOf(
                              new Replica<>(operators.get(members[0]), index, degree)))
                  .toList()));
    }
    for (int number = 0; number < dataflow.arcs.size(); number++) {
      Dataflow.Arc arc = dataflow.arcs.get(number);
      Exchange exchange = layout.exchangeOfArc[number];
      if (exchange != Exchange.FORWARD) {
        transfers.add(
            new Transfer<>(
                operators.get(arc.from()),
                operators.get(arc.to()),
                layout.fragmentOf[arc.from()],
                layout.fragmentOf[arc.to()],
                layout.degreeOf(arc.to()) == 1 ? Exchange.GATHER : exchange,
                layout.combines(arc)));
      }
    }
  }

  /** Keeps the bound, and takes another's layout with a schedule of that on these processors. */
  Replication<V> withPlanOf(Replication<V> other, Schedule<Replica<V>> placed) {
    return new Replication<>(
        placed.withLowerBound(lowerBound, Proofs.DEGREES),
        unreplicated,
        lowerBound,
        stopReason,
        other.dataflow,
        other.layout);
  }

  /**
   * Returns a proven lower bound on the response time under every choice of degrees and exchanges.
   */
  public long lowerBound() {
    return lowerBound;
  }

  /** Returns the schedule's response time. */
  @Override
  public Long value() {
    return schedule.responseTime();
  }

  /** Returns {@link #lowerBound()}. */
  @Override
  public Long bound() {
    return lowerBound;
  }

  @Override
  public String proof() {
    boolean oneChoice = Arrays.stream(dataflow.limit).allMatch(limit -> limit == 1);
    return oneChoice && lowerBound == schedule.lowerBound() ? schedule.proof() : Proofs.DEGREES;
  }

  @Override
  public double gap() {
    return status() == Status.OPTIMAL ? 0 : (double) (value() - lowerBound) / lowerBound;
  }

  /** Returns {@code OPTIMAL} if no choice of degrees and exchanges can be faster. */
  @Override
  public Status status() {
    return schedule.responseTime() == lowerBound ? Status.OPTIMAL : Status.FEASIBLE;
  }

  @Override
  public StopReason stopReason() {
    return status() == Status.OPTIMAL ? StopReason.PROVED_OPTIMAL : stopReason;
  }

  /** Returns the fragments, in the order of their first operators. Each operator is in one. */
  public List<Fragment<V>> fragments() {
    return Collections.unmodifiableList(fragments);
  }

  /** Returns the exchanges between the fragments. */
  public List<Transfer<V>> transfers() {
    return Collections.unmodifiableList(transfers);
  }

  /** Returns the expanded graph. Each of its operators names its original. */
  public OperatorGraph<Replica<V>> graph() {
    return schedule.problem().graph();
  }

  /**
   * Returns the schedule. Its bound and status are about this expansion; see {@link #status} for
   * all.
   */
  public Schedule<Replica<V>> schedule() {
    return schedule;
  }

  /** Returns the schedule without replication, unless only replication met the constraints. */
  public Optional<Schedule<V>> unreplicated() {
    return Optional.ofNullable(unreplicated);
  }

  /** Returns the number of replicas of each operator that was split, in the graph's order. */
  public Map<V, Integer> replicaCounts() {
    Map<V, Integer> counts = new LinkedHashMap<>();
    graph().operators().stream()
        .filter(replica -> replica.count() > 1)
        .forEach(replica -> counts.put(replica.operator(), replica.count()));
    return Collections.unmodifiableMap(counts);
  }

  @Override
  public String toString() {
    return status()
        + ": response time "
        + value()
        + ", lower bound "
        + lowerBound
        + ", with replicas "
        + replicaCounts();
  }
}
