package org.opsched.engine.flink.job;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Works out how many of a job's slots can land on each TaskManager. The advice predicts from this
 * and the executor books by it, so that the two agree.
 */
public final class SlotPlanner {
  /** How slots find their machines. */
  public enum Dealing {
    /** Flink's default: to any that has room. */
    ANYWHERE,
    /** {@code taskmanager.load-balance.mode: SLOTS}: each to a least used one. */
    BALANCED,
    /** By the resources that they ask for; see {@link Pool}. */
    BOOKED
  }

  private final List<TaskManager> machines;
  private final Dealing dealing;
  private final Deal ordinary;
  private final List<Deal> balanced;
  private final Map<Pool, List<Deal>> deals = new EnumMap<>(Pool.class);

  /** Lists the deals that are possible, from the tightest. */
  public SlotPlanner(List<TaskManager> machines, Dealing dealing) {
    this.machines = machines;
    this.dealing = dealing;
    int[] slots = machines.stream().mapToInt(TaskManager::slots).toArray();
    ordinary = new Deal(0, slots);
    balanced =
        machines.stream()
            .flatMapToDouble(
                machine -> IntStream.range(0, machine.slots()).mapToDouble(k -> use(machine, k)))
            .distinct()
            .sorted()
            .mapToObj(this::filledTo)
            .toList();
    for (Pool pool : Pool.values()) {
      List<Deal> ladder = new ArrayList<>();
      for (int count = 1; count <= Arrays.stream(slots).max().orElseThrow(); count++) {
        double share = pool.share(machines, count);
        ladder.add(
            new Deal(
                share,
                machines.stream()
                    .mapToInt(machine -> (int) (pool.declared(machine) / share))
                    .toArray()));
      }
      deals.put(pool, ladder);
    }
  }

  /** Returns the share of a machine that is in use once it has given the job some slots. */
  private static double use(TaskManager machine, int given) {
    return (double) (machine.takenSlots() + given) / (machine.takenSlots() + machine.slots());
  }

  /** Flink gives a slot to a machine above this use only when none is left at or below it. */
  private Deal filledTo(double level) {
    return new Deal(
        0,
        machines.stream()
            .mapToInt(
                machine ->
                    (int)
                        IntStream.range(0, machine.slots())
                            .takeWhile(given -> use(machine, given) <= level)
                            .count())
            .toArray());
  }

  /** Returns the numbers of slots that fill their room exactly, ascending. */
  public int[] evenSizes() {
    return IntStream.concat(
            (dealing == Dealing.BOOKED ? ladder(Pool.SPREAD) : balanced)
                .stream().mapToInt(Deal::total),
            IntStream.of(ordinary.total))
        .filter(size -> size <= ordinary.total)
        .distinct()
        .sorted()
        .toArray();
  }

  /** Returns how this many of Flink's ordinary slots are dealt out. */
  public Deal unbooked(int slots) {
    return dealing == Dealing.BALANCED ? tightest(balanced, slots) : ordinary;
  }

  private List<Deal> ladder(Pool pool) {
    return deals.getOrDefault(pool, List.of());
  }

  /**
   * Plans this many slots for each pool, beside those that are pinned to each machine. Unless slots
   * are booked, all must be of one pool.
   */
  public Plan plan(int spreadSlots, int apartSlots, int[] pinnedSlots) {
    int all = Arrays.stream(pinnedSlots).sum() + spreadSlots + apartSlots;
    Plan unbooked =
        new Plan(unbooked(all), unbooked(all), false, Math.max(0, all - ordinary.total));
    if (dealing != Dealing.BOOKED) {
      return unbooked;
    }
    Deal spread = tightest(ladder(Pool.SPREAD), spreadSlots);
    Deal apart = tightest(ladder(Pool.APART), apartSlots);
    int excess = Math.max(0, spreadSlots - spread.total) + Math.max(0, apartSlots - apart.total);
    for (int machine = 0; machine < pinnedSlots.length; machine++) {
      int most =
          pinnedSlots[machine]
              + Math.min(spreadSlots, spread.room[machine])
              + Math.min(apartSlots, apart.room[machine]);
      excess += Math.max(0, most - ordinary.room[machine]);
    }
    if (all == spreadSlots || all == apartSlots) {
      Deal only = all == spreadSlots ? spread : apart;
      if (excess > 0 || Arrays.equals(only.room, ordinary.room)) {
        return unbooked;
      }
    }
    return new Plan(spread, apart, true, excess);
  }

  private static Deal tightest(List<Deal> ladder, int slots) {
    for (Deal deal : ladder) {
      if (deal.total >= slots) {
        return deal;
      }
    }
    return ladder.get(ladder.size() - 1);
  }

  /**
   * How the slots are asked for.
   *
   * @param booked false if Flink's ordinary slots do as well, or are all that fit
   * @param missingSlots 0 if the job gets its slots in whatever order Flink gives them out
   */
  public record Plan(Deal spread, Deal apart, boolean booked, int missingSlots) {
    /** Returns how a pool is dealt out. */
    public Deal of(Pool pool) {
      return pool == Pool.SPREAD ? spread : apart;
    }
  }

  /** What a slot of a pool asks for, and how many of them each machine then has room for. */
  public static final class Deal {
    private final double share;
    private final int[] room;
    private final int total;

    private Deal(double share, int[] room) {
      this.share = share;
      this.room = room;
      total = Arrays.stream(room).sum();
    }

    /** Returns the cores or MB of heap that a slot asks for. */
    public double share() {
      return share;
    }

    /** Returns the most slots that can land on a machine. */
    public int room(int machine) {
      return room[machine];
    }

    /** Returns the room of the machine that has the most. */
    public int mostRoom() {
      return Arrays.stream(room).max().orElseThrow();
    }

    /** Returns the room of all machines. */
    public int total() {
      return total;
    }
  }
}
