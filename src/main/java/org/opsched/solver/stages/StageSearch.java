package org.opsched.solver.stages;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Longs;
import org.opsched.run.Proofs;
import org.opsched.solver.cluster.ClusterInstance;
import org.opsched.solver.cluster.Throughput;
import org.opsched.solver.compact.Incumbent;
import org.opsched.solver.compact.Instance;
import org.opsched.solver.compact.Rules;
import org.opsched.solver.search.GreedyPacking;
import org.opsched.work.Meter;

/**
 * Decides response times for ordered stages, over the {@link Ideals} of the order, on which
 * Tarnawski et al. (NeurIPS 2020) also build. They price all pairs of nested sets. Testing one
 * target needs few:
 *
 * <ul>
 *   <li>a set matters after some stages only if the work and memory left fit the processors left;
 *   <li>its stage can start only from the sets that are within one processor's work of it;
 *   <li>one way to reach it is enough, and reaching it with fewer processors is better.
 * </ul>
 *
 * <p>It is exact if links have one price, moves are free and few vertices are loose. Otherwise it
 * solves a relaxation, whose refutations hold and whose schedules are checked. Time and memory grow
 * with the number of sets, which is exponential in the width of the order.
 */
public final class StageSearch {
  private static final int MAX_STATES = 4096;
  private static final long MAX_CELLS = 1L << 29;

  private final ClusterInstance instance;
  private final Rules rules;
  private final Throughput throughput;
  private final Lineup lineup;
  private final Ideals ideals;
  private final long[][] barredFrom;
  private final long[][] apartMasks;
  private final long[] amounts;
  private final long[] memoryLeft;
  private long steps;

  /** A set that was first reached by a step from another. */
  private record Reached(int set, int processor, @Nullable Reached before) {}

  private StageSearch(
      ClusterInstance instance, Throughput throughput, Lineup lineup, Ideals ideals) {
    this.instance = instance;
    this.throughput = throughput;
    this.lineup = lineup;
    this.ideals = ideals;
    rules = Objects.requireNonNull(instance.rules());
    barredFrom =
        IntStream.range(0, instance.processors())
            .mapToObj(
                k ->
                    ideals.mask(
                        v ->
                            !instance.allows(v, k)
                                || (rules.pin[v] != Rules.FREE && rules.pin[v] != k)))
            .toArray(long[][]::new);
    apartMasks =
        Arrays.stream(rules.apartGroups)
            .map(
                group ->
                    ideals.mask(Arrays.stream(group).boxed().collect(Collectors.toSet())::contains))
            .toArray(long[][]::new);
    amounts = new long[1 + instance.machines.tiers()];
    memoryLeft = lineup.unused(k -> rules.capacity[k]);
  }

  /** Tries to refute the best value less one, and bisects in between, until the gap is closed. */
  public static void run(Incumbent incumbent, Meter meter) {
    ClusterInstance instance = ClusterInstance.of(incumbent.instance);
    Lineup lineup = incumbent.isSettled() ? null : Lineup.anyOrder(instance, MAX_STATES);
    if (lineup == null) {
      return;
    }
    Throughput throughput = new Throughput(instance);
    Ideals ideals = Ideals.list(instance, throughput.work, meter);
    if (ideals == null || (long) ideals.count * lineup.states > MAX_CELLS) {
      return;
    }
    StageSearch search = new StageSearch(instance, throughput, lineup, ideals);
    long highest = Math.min(incumbent.wanted(), Instance.INFEASIBLE - 1);
    for (int round = 0; highest >= incumbent.bound() && !incumbent.isSettled(); round++) {
      long target =
          round % 2 == 0 ? highest : incumbent.bound() + (highest - incumbent.bound()) / 2;
      Reached last = search.reach(target, meter);
      if (last != null) {
        incumbent.offer(instance.evaluate(GreedyPacking.pack(instance, search.assignment(last))));
        highest = Math.min(incumbent.wanted(), search.largestLoad(last) - 1);
      } else if (meter.exhausted()) {
        return;
      } else {
        incumbent.raise(target + 1, Proofs.CLOSED_SETS);
      }
    }
  }

  /**
   * Returns the last stage of a schedule within the target; null if there is none, or the meter
   * ends.
   */
  private @Nullable Reached reach(long target, Meter meter) {
    long[] room =
        Arrays.stream(throughput.speed)
            .mapToLong(speed -> Throughput.workIn(target, speed))
            .toArray();
    long[] roomLeft = lineup.unused(k -> room[k]);
    long allWork = ideals.work[ideals.count - 1];
    long allMemory = Arrays.stream(ideals.vertexAt).mapToLong(v -> rules.memory[v]).sum();
    // For each state, the sets that it reaches with no processor to spare, and all that it reaches.
    List<List<Reached>> fresh = new ArrayList<>(List.of(List.of(new Reached(0, Rules.FREE, null))));
    BitSet[] reached = new BitSet[lineup.states];
    reached[0] = new BitSet();
    reached[0].set(0, !ideals.isWhole(0));
    for (int state = 1, first = 0, end = 0; state < lineup.states; state++, first = end) {
      reached[state] = new BitSet();
      long mostWork = -1;
      for (; end < lineup.steps.size() && lineup.steps.get(end).to() == state; end++) {
        Lineup.Step step = lineup.steps.get(end);
        reached[state].or(reached[step.from()]);
        List<Reached> starts = fresh.get(step.from());
        mostWork =
            starts.isEmpty()
                ? mostWork
                : Math.max(
                    mostWork,
                    Longs.saturatedSum(
                        ideals.work[starts.get(starts.size() - 1).set], room[step.processor()]));
      }
      fresh.add(new ArrayList<>());
      for (int set = firstWithWork(allWork - roomLeft[state], ideals.count, at -> at);
          set < ideals.count && ideals.work[set] <= mostWork;
          set++) {
        boolean open =
            !reached[state].get(set) && allMemory - ideals.memory[set] <= memoryLeft[state];
        for (int at = first; at < end && open; at++) {
          int processor = lineup.steps.get(at).processor();
          Reached found =
              lastStage(
                  fresh.get(lineup.steps.get(at).from()), set, processor, room[processor], target);
          if (found != null) {
            if (ideals.work[set] == allWork && ideals.isWhole(set)) {
              return found;
            }
            reached[state].set(set);
            fresh.get(state).add(found);
            open = false;
          }
        }
        if (!meter.spend(10 + steps)) {
          return null;
        }
        steps = 0;
      }
    }
    return null;
  }

  /** Returns the first index whose set has at least some work. */
  private int firstWithWork(long work, int size, IntUnaryOperator setAt) {
    int low = 0;
    for (int high = size; low < high; ) {
      int middle = (low + high) >>> 1;
      if (ideals.work[setAt.applyAsInt(middle)] < work) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private @Nullable Reached lastStage(
      List<Reached> starts, int set, int processor, long room, long target) {
    for (int
            at =
                firstWithWork(
                    ideals.work[set] - room, starts.size(), index -> starts.get(index).set),
            end =
                firstWithWork(ideals.work[set] + 1, starts.size(), index -> starts.get(index).set);
        end > at;
        end--) {
      int start = starts.get(end - 1).set;
      steps++;
      if (ideals.contains(set, start)
          && keepsRules(start, set, processor)
          && load(start, set, processor) <= target) {
        return new Reached(set, processor, starts.get(end - 1));
      }
    }
    return null;
  }

  private boolean keepsRules(int start, int end, int processor) {
    steps += 20 + 4L * apartMasks.length;
    for (long[] group : apartMasks) {
      if (ideals.countBetween(start, end, group) > 1) {
        return false;
      }
    }
    return ideals.memory[end] - ideals.memory[start] <= rules.capacity[processor]
        && ideals.countBetween(start, end, barredFrom[processor]) == 0;
  }

  private long load(int start, int end, int processor) {
    amounts[0] = ideals.costBetween(start, end, instance.machines.kind[processor]);
    amounts[1 + instance.machines.nearestTier] = ideals.trafficBetween(start, end);
    return instance.machines.loadFormula(processor).ceiling(amounts, 0);
  }

  private long largestLoad(Reached last) {
    long largest = 0;
    for (Reached stage = last; stage.before != null; stage = stage.before) {
      largest = Math.max(largest, load(stage.before.set, stage.set, stage.processor));
    }
    return largest;
  }

  private int[] assignment(Reached last) {
    int[] processorOf = new int[instance.size()];
    Arrays.fill(processorOf, Rules.FREE);
    for (Reached stage = last; stage.before != null; stage = stage.before) {
      for (int bit = 0; bit < ideals.vertexAt.length; bit++) {
        if (ideals.has(stage.set, bit)) {
          processorOf[ideals.vertexAt[bit]] = stage.processor;
        }
      }
    }
    return processorOf;
  }
}
