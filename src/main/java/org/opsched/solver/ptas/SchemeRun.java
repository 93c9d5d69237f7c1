package org.opsched.solver.ptas;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.graph.Scheduler;
import org.opsched.primitive.Longs;
import org.opsched.primitive.Sorting;
import org.opsched.run.Proofs;
import org.opsched.solver.bound.SimpleBounds;
import org.opsched.solver.bound.TreewidthBound;
import org.opsched.solver.compact.CompactGraph;
import org.opsched.solver.compact.Contraction;
import org.opsched.solver.compact.Forest;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.PlainInstance;
import org.opsched.solver.pieces.BagRecurrence;
import org.opsched.solver.pieces.LeastCuts;
import org.opsched.solver.pieces.Programme;
import org.opsched.solver.pieces.TreeRecurrence;
import org.opsched.solver.reduce.MinimumCutRule;
import org.opsched.solver.reduce.WorthlessEdges;
import org.opsched.solver.treewidth.TreeDecomposition;
import org.opsched.solver.treewidth.core.BagTree;
import org.opsched.solver.treewidth.core.GreedyElimination;
import org.opsched.solver.treewidth.core.Neighbours;
import org.opsched.work.Meter;

/** One call of a scheme: the first schedule, contraction, the recurrence, and then the search. */
final class SchemeRun {
  /** Past this width even two processors have too many states. */
  private static final int MAX_WIDTH = 24;

  private static final long BASE_WORK = 2_000_000;
  private static final long WORK_PER_PASS_STEP = 2_000;
  private static final long SUBGRAPH_BOUND_WORK = 150_000_000;
  private static final long FIRST_TURN = 300_000_000;
  private static final int TURN_GROWTH = 4;

  final Incumbent incumbent;
  final Counters counters = new Counters();

  private final PlacementProblem<?> problem;
  private final SchemeOptions options;
  private final boolean forestsOnly;
  private final PlainInstance instance;
  private final Meter meter;

  SchemeRun(
      PlacementProblem<?> problem,
      PlainInstance instance,
      SchemeOptions options,
      boolean forestsOnly,
      Meter meter) {
    this.problem = problem;
    this.instance = instance;
    this.options = options;
    this.forestsOnly = forestsOnly;
    this.meter = meter;
    incumbent =
        new Incumbent(
            instance,
            instance.evaluate(new int[instance.size()]),
            SimpleBounds.local(instance),
            meter);
    counters.width =
        forestsOnly ? 1 : options.decomposition().map(TreeDecomposition::width).orElse(-1);
  }

  void solve(Scheduler start) {
    if (options.shortcuts()) {
      consult(start, linearWork());
    }
    if (incumbent.isSettled() || meter.exhausted()) {
      return;
    }
    Contraction contraction = WorthlessEdges.contract(instance, meter);
    if (!forestsOnly) {
      Meter share = meter.slice(linearWork());
      contraction =
          contraction.then(MinimumCutRule.contract(contraction.coarse.relaxation(), share));
    }
    PlainInstance coarse = contraction.coarse.relaxation();
    long known = Math.max(incumbent.bound(), SimpleBounds.local(coarse));
    incumbent.raise(
        SimpleBounds.leastSetLoad(coarse, known, meter.slice(linearWork())), Proofs.LIGHTEST_SET);
    if (options.shortcuts() && !forestsOnly && !incumbent.isSettled()) {
      incumbent.raise(
          TreewidthBound.totalLoad(
              coarse,
              incumbent.bound(),
              incumbent.value(),
              meter.slice(Math.min(SUBGRAPH_BOUND_WORK, meter.remaining() / 4))),
          Proofs.NARROW_SUBGRAPHS);
    }
    long maxBytes = maxBytes();
    Programme programme = recurrence(contraction, maxBytes / 2);
    if (programme == null) {
      counters.outOfMemory = !meter.exhausted();
      if (coarse.size() <= coarse.processors()) {
        // After contraction no set has less load than its members alone, so this needs no table.
        incumbent.offer(
            coarse.evaluate(IntStream.range(0, coarse.size()).toArray()).expandedBy(contraction));
      }
      return;
    }
    // With shortcuts the scheme and its heuristic take turns, as either may be the one to finish.
    long turn = options.shortcuts() ? FIRST_TURN : Long.MAX_VALUE;
    while (!incumbent.isSettled() && !meter.exhausted()) {
      Meter share = meter.slice(turn);
      long freeBytes = maxBytes - programme.bytes();
      TargetSearch.run(
          new Workspace(
              options,
              contraction,
              programme,
              incumbent,
              freeBytes,
              counters,
              Workspace.Watcher.NONE,
              share));
      if (options.shortcuts() && !incumbent.isSettled()) {
        consult(start, turn);
      }
      if (counters.outOfMemory || !share.exhausted()) {
        return;
      }
      turn = Longs.saturatedProduct(TURN_GROWTH, turn);
    }
  }

  private long maxBytes() {
    return Math.min(options.memoryLimit(), Runtime.getRuntime().maxMemory() / 2);
  }

  /** Runs one test on the graph as it was given. */
  Verdict test(long target, Function<Programme, Workspace.Watcher> watcher) {
    Contraction none = Contraction.identity(instance);
    Programme programme = recurrence(none, maxBytes() / 2);
    if (programme == null) {
      counters.outOfMemory = !meter.exhausted();
      return Verdict.UNKNOWN;
    }
    long freeBytes = maxBytes() - programme.bytes();
    return new TargetTest(
            new Workspace(
                options,
                none,
                programme,
                incumbent,
                freeBytes,
                counters,
                watcher.apply(programme),
                meter),
            options.pruning()
                ? new LeastCuts(programme, TargetSearch.MAX_LIST_ROWS, freeBytes / 2, meter)
                : null)
        .testInTheOpen(target);
  }

  /** Returns the work allowed for a preliminary step. */
  private long linearWork() {
    return BASE_WORK + WORK_PER_PASS_STEP * instance.graph().passWork();
  }

  /** Takes the schedule and the bound of another scheduler. */
  private void consult(Scheduler start, long work) {
    long allowed = Math.min(work, meter.remaining() / 2);
    Schedule<?> schedule =
        start.schedule(problem, Workspace.share(meter, allowed).withListener(progress -> {}));
    meter.spend(allowed);
    Map<Integer, Integer> slotOf = new HashMap<>();
    schedule.loads().forEach(load -> slotOf.put(load.processor(), slotOf.size()));
    counters.foundByTable &= schedule.responseTime() >= incumbent.value();
    incumbent.offer(
        instance.evaluate(
            IntStream.range(0, instance.size())
                .map(schedule::processorAt)
                .map(slotOf::get)
                .toArray()));
    incumbent.raise(schedule.lowerBound(), schedule.proof());
  }

  /** Returns null if the graph is too wide for the memory, or the meter ends. */
  private @Nullable Programme recurrence(Contraction contraction, long maxBytes) {
    CompactGraph graph = contraction.coarse.relaxation().graph();
    if (forestsOnly) {
      return TreeRecurrence.of(Forest.heaviest(graph), maxBytes);
    }
    BagTree bags = decompose(contraction, Neighbours.of(graph, graph.arcCost));
    if (bags == null) {
      return null;
    }
    counters.width = bags.width();
    return BagRecurrence.of(contraction.coarse.relaxation(), graph.arcCost, bags, maxBytes, meter);
  }

  private @Nullable BagTree decompose(Contraction contraction, int[][] neighbours) {
    TreeDecomposition<?> given = options.decomposition().orElse(null);
    if (given == null) {
      return GreedyElimination.best(neighbours, MAX_WIDTH, meter);
    }
    if (given.width() > MAX_WIDTH) {
      return null;
    }
    // A contracted vertex is eliminated with the last of its operators, which widens no bag.
    Map<Object, Integer> rank = new HashMap<>();
    given.eliminationOrder().forEach(operator -> rank.put(operator, rank.size()));
    int[] rankAt = problem.graph().operators().stream().mapToInt(rank::get).toArray();
    int[] lastRank = contraction.project(rankAt, v -> rankAt[v]);
    return BagTree.ofOrder(
        neighbours, Sorting.descending(Arrays.stream(lastRank).mapToLong(last -> -last).toArray()));
  }
}
