package org.opsched.solver.ptas;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.primitive.Buckets;
import org.opsched.run.Budget;
import org.opsched.run.Status;
import org.opsched.run.StopReason;
import org.opsched.solver.pieces.Step;
import org.opsched.solver.translate.Translation;
import org.opsched.work.Meter;

/**
 * One test of a scheme, for study: it finds a schedule within (1 + ε) times a target, or proves
 * that none is within the target. Immutable.
 *
 * <pre>{@code
 * SchemeOptions paper = SchemeOptions.ofEpsilon(0.5).withPruning(false);
 * TargetTrial.ofTree(problem, 120, paper, Budget.standard(), System.out::println).status();
 * }</pre>
 *
 * <p>It contracts nothing and takes no shortcut, and the ILP solver decides the rows of the last
 * table in turn. Only a target below the average load is refuted without a table. The watcher is
 * called on the calling thread, for each table as it is filled.
 *
 * @param <V> the operator type
 */
public final class TargetTrial<V> {
  private final Status status;
  private final StopReason stopReason;
  private final @Nullable Schedule<V> schedule;
  private final List<ConfigurationIlp> ilps = new ArrayList<>();
  private final Map<String, Long> statistics;

  private TargetTrial(
      PlacementProblem<V> problem,
      long target,
      SchemeOptions options,
      boolean forestsOnly,
      Budget budget,
      Consumer<NodeTable<V>> watcher) {
    ApproximationScheme.requireAcceptable(problem, options, forestsOnly);
    if (target < 1 || Math.min(problem.processors(), problem.graph().operatorCount()) < 2) {
      throw new InvalidInputException(
          "a test needs a target of 1 or more, and at least two operators and two processors");
    }
    Meter meter = Meter.start(budget, ApproximationScheme.DEFAULT_WORK);
    Translation<V> translation = new Translation<>(problem);
    SchemeRun run =
        new SchemeRun(problem, translation.instance().relaxation(), options, forestsOnly, meter);
    Verdict verdict =
        run.test(
            target,
            programme ->
                new Workspace.Watcher() {
                  @Override
                  public void filled(int step, long rowsBeforeTrimming, List<List<Row>> rows) {
                    watcher.accept(
                        tableOf(
                            step,
                            programme.steps().get(step),
                            rowsBeforeTrimming,
                            rows,
                            problem.graph().operators()));
                  }

                  @Override
                  public void posed(ConfigurationIlp ilp) {
                    ilps.add(ilp);
                  }
                });
    status =
        verdict == Verdict.YES
            ? Status.FEASIBLE
            : verdict == Verdict.NO ? Status.INFEASIBLE : Status.UNKNOWN;
    stopReason =
        verdict != Verdict.UNKNOWN
            ? StopReason.COMPLETED
            : run.counters.outOfMemory ? StopReason.MEMORY_LIMIT : meter.stopReason();
    statistics = Collections.unmodifiableMap(run.counters.toMap(verdict != Verdict.UNKNOWN));
    schedule =
        verdict == Verdict.YES
            ? translation
                .toSchedule(run.incumbent.best().processorOf)
                .withOrigin(ApproximationScheme.name(forestsOnly), stopReason)
            : null;
  }

  /** Tests a target on a forest. */
  public static <V> TargetTrial<V> ofTree(
      PlacementProblem<V> problem,
      long target,
      SchemeOptions options,
      Budget budget,
      Consumer<NodeTable<V>> watcher) {
    return new TargetTrial<>(problem, target, options, true, budget, watcher);
  }

  /** Tests a target over Leaf, Introduce, Forget and Join. */
  public static <V> TargetTrial<V> ofBoundedTreewidth(
      PlacementProblem<V> problem,
      long target,
      SchemeOptions options,
      Budget budget,
      Consumer<NodeTable<V>> watcher) {
    return new TargetTrial<>(problem, target, options, false, budget, watcher);
  }

  private static <V> NodeTable<V> tableOf(
      int number, Step step, long before, List<List<Row>> byState, List<V> operators) {
    List<V> terminals = Arrays.stream(step.terminals).mapToObj(operators::get).toList();
    List<Row> rows = byState.stream().flatMap(List::stream).toList();
    int[] stateAt =
        IntStream.range(0, byState.size())
            .flatMap(state -> byState.get(state).stream().mapToInt(row -> state))
            .toArray();
    List<NodeTable.Entry<V>> entries =
        new AbstractList<>() {
          @Override
          public int size() {
            return rows.size();
          }

          @Override
          public NodeTable.Entry<V> get(int at) {
            Row row = rows.get(at);
            int[] blockOf = step.partitions.get(stateAt[at]);
            return new NodeTable.Entry<>(
                Arrays.stream(Buckets.of(blockOf.length, row.open.length, place -> blockOf[place]))
                    .map(block -> Arrays.stream(block).mapToObj(terminals::get).toList())
                    .toList(),
                Arrays.stream(row.open).boxed().toList(),
                Arrays.stream(row.closed.sizes).boxed().toList(),
                row.cut);
          }
        };
    List<Integer> inputs =
        IntStream.of(step.left, step.right).filter(input -> input != Step.NONE).boxed().toList();
    return new NodeTable<>(
        number, NodeTable.Kind.valueOf(step.kind.name()), inputs, terminals, before, entries);
  }

  /**
   * Returns {@code FEASIBLE} with a schedule, {@code INFEASIBLE} if the optimum exceeds the target,
   * or {@code UNKNOWN}.
   */
  public Status status() {
    return status;
  }

  /** Returns {@code COMPLETED}, or the limit that left the answer unknown. */
  public StopReason stopReason() {
    return stopReason;
  }

  /** Returns the schedule of a yes. */
  public Optional<Schedule<V>> schedule() {
    return Optional.ofNullable(schedule);
  }

  /**
   * Lists the programmes that went to the ILP solver. After a yes, the last is the feasible one.
   */
  public List<ConfigurationIlp> ilps() {
    return Collections.unmodifiableList(ilps);
  }

  /** Returns the same counters as a scheme's schedule has. */
  public Map<String, Long> statistics() {
    return statistics;
  }

  @Override
  public String toString() {
    return status + " " + statistics;
  }
}
