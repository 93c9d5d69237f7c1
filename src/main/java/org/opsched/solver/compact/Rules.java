package org.opsched.solver.compact;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.opsched.primitive.Digraph;
import org.opsched.primitive.IntList;
import org.opsched.primitive.Longs;

/**
 * Constraints by vertex index. Together groups do not appear: they are merged into one vertex. The
 * arrays are open for hot loops, and nobody writes to them.
 */
public final class Rules {
  /** The pin of a vertex that has none. */
  public static final int FREE = -1;

  private static final int[] NOTHING = {};

  /** Each vertex's processor, or {@link #FREE}. */
  public final int[] pin;

  /** Each vertex's memory; all zero if the capacity cannot bind. */
  public final long[] memory;

  /** The memory of each processor. */
  public final long[] capacity;

  public final long meanCapacity;

  /** The arcs that must run one way through the processors, or null. */
  public final @Nullable Precedence order;

  /** The members of each apart group. */
  public final int[][] apartGroups;

  /** How many of the problem's groups each one stands for, as contraction makes pairs equal. */
  public final int[] groupWeight;

  /** The mean memory of the operators that need any. */
  public final double typicalMemory;

  /** The apart groups of each vertex. */
  public final int[][] groupsOf;

  /** The move limit, as the least number of operators that must be on their previous processor. */
  public final int minStaying;

  /** Whether every processor must have a vertex. */
  public final boolean noIdle;

  /** Whether any operator's previous processor is known. */
  public final boolean hasHomes;

  /** For each vertex, pairs of a previous processor and how many of its operators were there. */
  private final int[][] homes;

  /**
   * {@code home} has each vertex's previous processor or {@link #FREE}; it is null if none matter.
   */
  public Rules(
      int[] pin,
      long[] memory,
      long[] capacity,
      int[][] apartGroups,
      int @Nullable [] home,
      int minStaying,
      @Nullable Precedence order,
      boolean noIdle) {
    this(
        pin,
        memory,
        capacity,
        apartGroups,
        ones(apartGroups.length),
        home == null ? filled(pin.length) : asPairs(home),
        minStaying,
        Arrays.stream(memory).filter(need -> need > 0).average().orElse(1),
        order,
        noIdle);
  }

  private Rules(
      int[] pin,
      long[] memory,
      long[] capacity,
      int[][] apartGroups,
      int[] groupWeight,
      int[][] homes,
      int minStaying,
      double typicalMemory,
      @Nullable Precedence order,
      boolean noIdle) {
    this.order = order;
    this.noIdle = noIdle;
    meanCapacity = (long) Arrays.stream(capacity).asDoubleStream().average().orElse(0);
    this.groupWeight = groupWeight;
    this.typicalMemory = typicalMemory;
    this.pin = pin;
    this.memory = memory;
    this.capacity = capacity;
    this.apartGroups = apartGroups;
    this.homes = homes;
    this.minStaying = minStaying;
    hasHomes = Arrays.stream(homes).anyMatch(pairs -> pairs.length > 0);
    int[] unlisted = new int[pin.length];
    for (int[] group : apartGroups) {
      for (int v : group) {
        unlisted[v]++;
      }
    }
    groupsOf = new int[pin.length][];
    Arrays.setAll(groupsOf, v -> unlisted[v] == 0 ? NOTHING : new int[unlisted[v]]);
    for (int group = 0; group < apartGroups.length; group++) {
      for (int v : apartGroups[group]) {
        groupsOf[v][--unlisted[v]] = group;
      }
    }
  }

  private static int[] ones(int size) {
    int[] ones = new int[size];
    Arrays.fill(ones, 1);
    return ones;
  }

  private static int[][] asPairs(int[] home) {
    return Arrays.stream(home)
        .mapToObj(k -> k == FREE ? NOTHING : new int[] {k, 1})
        .toArray(int[][]::new);
  }

  private static int[][] filled(int size) {
    int[][] lists = new int[size][];
    Arrays.fill(lists, NOTHING);
    return lists;
  }

  /** Returns whether v can go to any processor without ever breaking a rule. */
  public boolean isMobile(int v) {
    return isUnbound(v) && (order == null || order.isLoose(v));
  }

  /** Returns whether no rule but the order restricts v. */
  public boolean isUnbound(int v) {
    return !noIdle
        && pin[v] == FREE
        && memory[v] == 0
        && groupsOf[v].length == 0
        && homes[v].length == 0;
  }

  /** Returns how many of v's operators were on this processor before. */
  public int staying(int v, int processor) {
    for (int at = 0; at < homes[v].length; at += 2) {
      if (homes[v][at] == processor) {
        return homes[v][at + 1];
      }
    }
    return 0;
  }

  /** Returns how many operators are on their previous processor. */
  int staying(int[] processorOf) {
    int staying = 0;
    for (int v = 0; v < pin.length && hasHomes; v++) {
      staying += staying(v, processorOf[v]);
    }
    return staying;
  }

  /** Returns the previous processors of v's operators, each once. */
  public int[] homesOf(int v) {
    int[] processors = new int[homes[v].length / 2];
    Arrays.setAll(processors, at -> homes[v][2 * at]);
    return processors;
  }

  private Rules with(int[] pins, long[] room, int leastStaying, @Nullable Precedence arcs) {
    return new Rules(
        pins,
        memory,
        room,
        apartGroups,
        groupWeight,
        homes,
        leastStaying,
        typicalMemory,
        arcs,
        noIdle);
  }

  /** Returns the same rules with another move limit. */
  public Rules withMinStaying(int least) {
    return with(pin, capacity, least, order);
  }

  /** Returns the same rules with a share more memory on each processor. */
  public Rules withMoreMemory(double share) {
    long[] more = Arrays.stream(capacity).map(room -> Longs.raisedBy(room, share)).toArray();
    return with(pin, more, minStaying, order);
  }

  /** Returns the same rules without the order. */
  public Rules unordered() {
    return with(pin, capacity, minStaying, null);
  }

  /** Returns rules that every assignment keeps, and under which processors are stages. */
  public static Rules stagesWithoutArcs(int size, int processors) {
    int[] pin = new int[size];
    Arrays.fill(pin, FREE);
    Precedence order = new Precedence(new Digraph(size, new IntList()));
    return new Rules(
        pin, new long[size], new long[processors], new int[0][], null, 0, order, false);
  }

  /** Returns some rules, or none, with other pins. */
  public static Rules pinning(int[] pin, @Nullable Rules rules, int processors) {
    return rules == null
        ? new Rules(
            pin, new long[pin.length], new long[processors], new int[0][], null, 0, null, false)
        : rules.with(pin, rules.capacity, rules.minStaying, rules.order);
  }

  private long[] capacitiesOf(int[] chosen) {
    return Arrays.stream(chosen).mapToLong(k -> capacity[k]).toArray();
  }

  public Rules on(int[] chosen) {
    int[] slots =
        Arrays.stream(pin).map(k -> k == FREE ? FREE : Arrays.binarySearch(chosen, k)).toArray();
    return new Rules(
        slots,
        memory,
        capacitiesOf(chosen),
        apartGroups,
        groupWeight,
        filled(pin.length),
        0,
        typicalMemory,
        order,
        noIdle);
  }

  /** Returns the processor on which most of v's operators were, or {@link #FREE}. */
  public int home(int v) {
    int best = -1;
    for (int at = 0; at < homes[v].length; at += 2) {
      best = best < 0 || homes[v][at + 1] > homes[v][best + 1] ? at : best;
    }
    return best < 0 ? FREE : homes[v][best];
  }

  /** Counts the vertices on a processor from which v must be apart. */
  public int clashes(int v, int processor, int[] processorOf) {
    int clashes = 0;
    for (int group : groupsOf[v]) {
      for (int other : apartGroups[group]) {
        clashes += other != v && processorOf[other] == processor ? groupWeight[group] : 0;
      }
    }
    return clashes;
  }

  /** Counts the pairs in each apart group that share a processor, in linear time. */
  public long clashingPairs(int[] processorOf, int processors) {
    int[] membersOn = new int[apartGroups.length == 0 ? 0 : processors];
    long pairs = 0;
    for (int group = 0; group < apartGroups.length; group++) {
      for (int v : apartGroups[group]) {
        pairs += (long) groupWeight[group] * membersOn[processorOf[v]]++;
      }
      for (int v : apartGroups[group]) {
        membersOn[processorOf[v]] = 0;
      }
    }
    return pairs;
  }

  /**
   * Adds both vertices of the pairs that {@link #clashingPairs} counts; returns the steps taken.
   */
  public long listClashing(int[] processorOf, int processors, IntList clashing) {
    int[] lastGroupOn = new int[processors];
    int[] lastVertexOn = new int[processors];
    long steps = 0;
    for (int group = 0; group < apartGroups.length; group++) {
      for (int v : apartGroups[group]) {
        if (lastGroupOn[processorOf[v]] == group + 1) {
          clashing.add(v);
          clashing.add(lastVertexOn[processorOf[v]]);
        }
        lastGroupOn[processorOf[v]] = group + 1;
        lastVertexOn[processorOf[v]] = v;
      }
      steps += apartGroups[group].length;
    }
    return steps;
  }

  /**
   * Returns the fewest processors that must be used, or can hold all the memory and the largest
   * apart group.
   */
  public int fewestProcessors() {
    if (noIdle) {
      return capacity.length;
    }
    long byMemory =
        Longs.ceilDiv(
            Arrays.stream(memory).sum(), Math.max(1, Arrays.stream(capacity).max().orElse(0)));
    return (int)
        Math.max(
            byMemory, Arrays.stream(apartGroups).mapToInt(group -> group.length).max().orElse(1));
  }

  /** Returns the steps that checking v against apart groups and the order takes. */
  public int clashWork(int v) {
    int steps = order == null ? 0 : order.degree(v);
    for (int group : groupsOf[v]) {
      steps += apartGroups[group].length / 2;
    }
    return steps;
  }

  /** Returns whether pins or apart groups keep two different vertices off one processor. */
  public boolean separates(int u, int v) {
    for (int group : groupsOf[u]) {
      for (int other : groupsOf[v]) {
        if (group == other) {
          return true;
        }
      }
    }
    return pin[u] != FREE && pin[v] != FREE && pin[u] != pin[v];
  }

  /** Marks the processors that a rule names. */
  boolean[] namedProcessors() {
    boolean[] named = new boolean[capacity.length];
    for (int v = 0; v < pin.length; v++) {
      if (pin[v] != FREE) {
        named[pin[v]] = true;
      }
      for (int at = 0; at < homes[v].length; at += 2) {
        named[homes[v][at]] = true;
      }
    }
    return named;
  }

  /** Returns whether an assignment breaks no rule. */
  boolean allow(int[] processorOf) {
    int processors = capacity.length;
    long[] used = new long[processors];
    for (int v = 0; v < pin.length; v++) {
      int processor = processorOf[v];
      used[processor] += memory[v];
      if (used[processor] > capacity[processor] || (pin[v] != FREE && pin[v] != processor)) {
        return false;
      }
    }
    return staying(processorOf) >= minStaying
        && (!noIdle || Arrays.stream(processorOf).distinct().count() == processors)
        && clashingPairs(processorOf, processors) == 0
        && (order == null || order.allows(processorOf, processors));
  }

  /** Merges groups, none of which holds two vertices that {@link #separates} names. */
  public Rules quotient(int[] groupOf, int groups) {
    int[] groupPin = new int[groups];
    Arrays.fill(groupPin, FREE);
    long[] groupMemory = new long[groups];
    int[][] groupHomes = filled(groups);
    for (int v = 0; v < pin.length; v++) {
      int group = groupOf[v];
      groupPin[group] = Math.max(groupPin[group], pin[v]);
      groupMemory[group] += memory[v];
      for (int at = 0; at < homes[v].length; at += 2) {
        groupHomes[group] = withHome(groupHomes[group], homes[v][at], homes[v][at + 1]);
      }
    }
    int[][] apart = new int[apartGroups.length][];
    int[] weight = new int[apart.length];
    int kept = 0;
    Map<Long, Integer> placeOfPair = new HashMap<>();
    for (int group = 0; group < apart.length; group++) {
      int[] members = apartGroups[group].clone();
      Arrays.setAll(members, at -> groupOf[members[at]]);
      long pair =
          (long) Math.min(members[0], members[1]) * groups + Math.max(members[0], members[1]);
      Integer twin = members.length == 2 ? placeOfPair.putIfAbsent(pair, kept) : null;
      weight[twin == null ? kept : twin] += groupWeight[group];
      if (twin == null) {
        apart[kept++] = members;
      }
    }
    return new Rules(
        groupPin,
        groupMemory,
        capacity,
        Arrays.copyOf(apart, kept),
        weight,
        groupHomes,
        minStaying,
        typicalMemory,
        order == null ? null : order.quotient(groupOf, groups),
        noIdle);
  }

  private static int[] withHome(int[] homes, int processor, int operators) {
    for (int at = 0; at < homes.length; at += 2) {
      if (homes[at] == processor) {
        homes[at + 1] += operators;
        return homes;
      }
    }
    int[] longer = Arrays.copyOf(homes, homes.length + 2);
    longer[homes.length] = processor;
    longer[homes.length + 1] = operators;
    return longer;
  }

  /**
   * Returns the rules for the vertices of some processors, when all others stay where they are.
   * There must be no move limit and no order, which would tie the parts together.
   */
  Rules isolate(int[] vertices, int[] indexOf, int[] chosen, int[] slotOfProcessor) {
    int[] innerPin =
        Arrays.stream(vertices).map(v -> pin[v] == FREE ? FREE : slotOfProcessor[pin[v]]).toArray();
    long[] innerMemory = Arrays.stream(vertices).mapToLong(v -> memory[v]).toArray();
    int[][] apart =
        Arrays.stream(vertices)
            .flatMap(v -> Arrays.stream(groupsOf[v]))
            .distinct()
            .mapToObj(
                group ->
                    Arrays.stream(apartGroups[group])
                        .filter(v -> indexOf[v] < vertices.length && vertices[indexOf[v]] == v)
                        .map(v -> indexOf[v])
                        .toArray())
            .filter(members -> members.length > 1)
            .toArray(int[][]::new);
    return new Rules(innerPin, innerMemory, capacitiesOf(chosen), apart, null, 0, null, noIdle);
  }
}
