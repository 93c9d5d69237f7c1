package org.opsched.solver.compact;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.opsched.work.Meter;

/**
 * A problem as the solvers see it: vertices, processors, rules, and a load model, which is the
 * subclass. The search works on any model. Bounds and reductions take a {@link PlainInstance}, and
 * get one for another model only as its {@link #relaxation}. Immutable.
 */
public abstract class Instance {
  /** The value of an assignment that breaks a rule, and the bound of an infeasible instance. */
  public static final long INFEASIBLE = Long.MAX_VALUE;

  public static final int[] NO_PHASES = {};

  private final CompactGraph graph;
  private final int processors;
  private final @Nullable Rules rules;

  protected Instance(CompactGraph graph, int processors, @Nullable Rules rules) {
    this.graph = graph;
    this.processors = processors;
    this.rules = rules;
  }

  /**
   * Returns what vertices and edges typically cost, which guides coarsening and the choice of
   * moves. Only in a plain instance are these the true costs.
   */
  public final CompactGraph graph() {
    return graph;
  }

  /** Returns the number of processors, which is never far more than can be used. */
  public final int processors() {
    return processors;
  }

  /** Returns the constraints, or null if there are none. */
  public final @Nullable Rules rules() {
    return rules;
  }

  public final int size() {
    return graph.size;
  }

  /** Returns whether v can go to any processor without ever breaking a rule. */
  public final boolean isMobile(int v) {
    return rules == null || rules.isMobile(v);
  }

  /** Returns v's processor, or {@link Rules#FREE}. */
  public final int pin(int v) {
    return rules == null ? Rules.FREE : rules.pin[v];
  }

  /** Returns whether the number of moved operators is limited. */
  public final boolean limitsMoves() {
    return rules != null && rules.minStaying > 0;
  }

  /** Returns v's previous processor, or {@link Rules#FREE} if the instance does not know one. */
  public final int home(int v) {
    return rules == null ? Rules.FREE : rules.home(v);
  }

  /** Returns the arcs that must run one way through the processors, or null. */
  public final @Nullable Precedence order() {
    return rules == null ? null : rules.order;
  }

  /** Returns each pipeline's phase; none for a steady stream. Nobody writes to the array. */
  public int[] phases() {
    return NO_PHASES;
  }

  /** Returns the same problem, with other phases to evaluate in and to start a search from. */
  public Instance inPhases(int[] phaseOf) {
    return this;
  }

  public int phaseCount() {
    return 1;
  }

  /** Returns the phase in which most of v runs. */
  public int phaseAt(int v) {
    return 0;
  }

  /** Returns a phase's share of all computation. */
  public double shareOfPhase(int phase) {
    return 1;
  }

  /** Returns whether v and all its flows are paid in one phase, whichever phases are chosen. */
  public boolean costsInOnePhase(int v) {
    return true;
  }

  /** Returns each processor's exact load. */
  protected abstract long[] loads(int[] processorOf);

  /** Returns a plain instance with the same vertices and rules, in which no load is higher. */
  public abstract PlainInstance relaxation();

  /** Returns a bound, in linear time, from what the relaxation leaves out; 0 if nothing. */
  public abstract long quickBound();

  /** Raises a known bound by what the relaxation leaves out, given a value that was reached. */
  public abstract long sharperBound(long known, long reached, Meter meter);

  /** Starts to follow an assignment's loads; null if those of {@link #graph} are the true ones. */
  public abstract @Nullable Ledger newLedger(int[] processorOf, long[] load);

  /** Returns whether a processor is of a kind that can run v. */
  public abstract boolean allows(int v, int processor);

  /** Returns whether two vertices are allowed on the same processors. */
  public abstract boolean mayMerge(int u, int v);

  /** Returns how much longer than its cost in {@link #graph} v takes on a processor. */
  public abstract double extraTime(int v, int processor);

  /** Returns how much a processor typically gets done, the mean being 1. */
  public abstract double power(int processor);

  /** Returns a code whose highest bits differ between the processors that are farthest apart. */
  public abstract long place(int processor);

  /** Returns a number that two processors share if exchanging them changes no load. */
  protected abstract int type(int processor);

  public abstract Instance withRules(Rules other);

  /** Keeps only some processors, listed rising, among them all with pins. Forgets the homes. */
  public abstract Instance on(int[] chosen);

  /** Merges each group into one vertex. */
  public abstract Instance quotient(int[] groupOf, int groups);

  /** Names each processor's class by its first member. Those of one class are equal machines. */
  public final int[] machineClasses() {
    Map<List<Long>, Integer> firstLike = new HashMap<>();
    int[] classes = new int[processors];
    Arrays.setAll(
        classes,
        k ->
            firstLike.computeIfAbsent(
                List.of((long) type(k), rules == null ? 0 : rules.capacity[k]), unused -> k));
    return classes;
  }

  /** Like {@link #machineClasses}, but a processor that a rule names is alone in its class. */
  public final int[] symmetryClasses() {
    int[] classes = machineClasses();
    boolean[] named = namedProcessors();
    Map<Integer, Integer> firstUnnamed = new HashMap<>();
    Arrays.setAll(
        classes, k -> named[k] ? k : firstUnnamed.computeIfAbsent(classes[k], unused -> k));
    return classes;
  }

  /** Returns whether exchanging processors never changes a load. */
  public final boolean hasEqualMachines() {
    return IntStream.range(0, processors).allMatch(k -> type(k) == type(0));
  }

  private boolean[] namedProcessors() {
    return rules == null ? new boolean[processors] : rules.namedProcessors();
  }

  /** Lists the processors by falling power, then by place, then by falling memory. */
  public final int[] strongestFirst() {
    return IntStream.range(0, processors)
        .boxed()
        .sorted(
            Comparator.<Integer>comparingDouble(k -> -power(k))
                .thenComparingLong(this::place)
                .thenComparingLong(k -> rules == null ? 0 : -rules.capacity[k]))
        .mapToInt(Integer::intValue)
        .toArray();
  }

  /**
   * Lists, rising, the processors that rules name and the strongest others, {@code count} in all if
   * it can.
   */
  public final int[] preferredProcessors(int count) {
    boolean[] chosen = namedProcessors();
    int missing = count - (int) IntStream.range(0, processors).filter(k -> chosen[k]).count();
    int[] strongest = strongestFirst();
    for (int rank = 0; missing > 0; rank++) {
      missing -= chosen[strongest[rank]] ? 0 : 1;
      chosen[strongest[rank]] = true;
    }
    return IntStream.range(0, processors).filter(k -> chosen[k]).toArray();
  }

  /** Returns whether an assignment keeps the rules and the kinds. */
  public final boolean keepsRules(int[] processorOf) {
    boolean kept = rules == null || rules.allow(processorOf);
    for (int v = 0; v < processorOf.length && kept; v++) {
      kept = allows(v, processorOf[v]);
    }
    return kept;
  }

  /** Evaluates an assignment, which the result keeps. */
  public Solution evaluate(int[] processorOf) {
    return withLoads(processorOf, loads(processorOf));
  }

  /** Takes over an assignment of a steady stream whose loads are known. */
  public final Solution withLoads(int[] processorOf, long[] loads) {
    long largest = 0;
    for (long load : loads) {
      largest = Math.max(largest, load);
    }
    return solution(processorOf, loads, largest);
  }

  protected final Solution solution(int[] processorOf, long[] loads, long responseTime) {
    return new Solution(
        processorOf,
        phases(),
        loads,
        responseTime,
        keepsRules(processorOf),
        rules == null ? 0 : rules.staying(processorOf));
  }
}
