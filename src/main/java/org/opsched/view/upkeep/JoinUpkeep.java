package org.opsched.view.upkeep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opsched.view.choice.AtomStatistics;
import org.opsched.view.choice.Choice;
import org.opsched.view.choice.Hypergraph;
import org.opsched.view.store.Store;
import org.opsched.view.store.Words;

/**
 * Maintains the grouped sums of one join, and plans again when the data has outgrown the plan.
 *
 * <p>The atoms' own views do not depend on the plan, and every other view can be rebuilt from them.
 * A table that is used twice is two atoms, which take a change one after the other.
 */
public final class JoinUpkeep {
  private static final int CHANGES_PER_REVIEW = 256;

  /** An atom's view outgrows a plan by doubling, and by passing this many entries. */
  private static final int LEAST_GROWTH = 256;

  /** The share of the free memory that a plan may count on, which leaves its views room to grow. */
  private static final double PLANNED_SHARE = 2.0 / 3;

  private final Hypergraph graph;
  private final String purpose;
  private final Workspace workspace;
  private final Consumer<long[]> beforeResultChange;
  private final AtomReader[] atoms;
  private final Store[] ownViews;
  private final Store result;
  private final Map<Long, Store> optionalViews = new TreeMap<>();
  private final Set<Long> overgrown = new HashSet<>();
  private final Trigger[][] triggers;
  private final int[] plannedEntries;

  /**
   * For each atom, the place in its key of a {@linkplain Hypergraph#isThreshold threshold}, or -1.
   */
  private final int[] thresholds;

  /** Null while only the atoms' own views are up to date. */
  private @Nullable Choice choice;

  private int changesToReview = CHANGES_PER_REVIEW;

  JoinUpkeep(
      Hypergraph graph, String purpose, Workspace workspace, Consumer<long[]> beforeResultChange) {
    this.graph = graph;
    this.purpose = purpose;
    this.workspace = workspace;
    this.beforeResultChange = beforeResultChange;
    atoms =
        IntStream.range(0, graph.atoms().size())
            .mapToObj(atom -> new AtomReader(graph, atom, workspace.words))
            .toArray(AtomReader[]::new);
    ownViews = Arrays.stream(atoms).map(AtomReader::newStore).toArray(Store[]::new);
    result = atoms.length == 1 ? ownViews[0] : newStore(graph.all());
    triggers = new Trigger[atoms.length][0];
    plannedEntries = new int[atoms.length];
    thresholds = IntStream.range(0, atoms.length).map(this::thresholdOf).toArray();
  }

  private int thresholdOf(int atom) {
    List<Integer> keys = graph.keysOf(1L << atom);
    return IntStream.range(0, keys.size())
        .filter(place -> graph.isThreshold(keys.get(place), atom))
        .findFirst()
        .orElse(-1);
  }

  private Store newStore(long view) {
    return new Store(graph.keysOf(view).size(), graph.sumsOf(view).size(), workspace.words);
  }

  public Hypergraph graph() {
    return graph;
  }

  /** Returns what the sums are for. */
  public String purpose() {
    return purpose;
  }

  public Choice choice() {
    return Objects.requireNonNull(choice);
  }

  public Store storeOf(long view) {
    return view == graph.all()
        ? result
        : Long.bitCount(view) == 1
            ? ownViews[Long.numberOfTrailingZeros(view)]
            : Objects.requireNonNull(optionalViews.get(view));
  }

  Store result() {
    return result;
  }

  Stream<Store> stores() {
    return Stream.of(Arrays.asList(ownViews), optionalViews.values(), List.of(result))
        .flatMap(Collection::stream)
        .distinct();
  }

  AtomReader readerOf(int atom) {
    return atoms[atom];
  }

  boolean holdsRead(int atom) {
    return atoms[atom].isIn(ownViews[atom]);
  }

  /** Applies the change that an atom's reader has just read. */
  void applyRead(int number) {
    AtomReader atom = atoms[number];
    if (atoms.length == 1) {
      beforeResultChange.accept(atom.key);
    }
    ownViews[number].prefetch(atom.key);
    for (Trigger statement : triggers[number]) {
      statement.run(atom.key, atom.amounts);
    }
    ownViews[number].add(atom.key, atom.amounts);
    if (--changesToReview == 0) {
      review();
    }
  }

  /**
   * Puts one row in the place of another. If only a threshold moves, as when rows are compared with
   * a total, only the rows between its two values are visited.
   */
  void replace(int number, @Nullable Object[] before, @Nullable Object[] after) {
    AtomReader atom = atoms[number];
    if (thresholds[number] >= 0 && atom.read(before, Words.ONE)) {
      long[] oldKey = atom.key.clone();
      long[] amounts = atom.amounts.clone();
      if (atom.read(after, Words.ONE)
          && Arrays.equals(amounts, atom.amounts)
          && differOnlyAt(thresholds[number], oldKey, atom.key)) {
        long[] negated =
            LongStream.of(amounts)
                .map(it -> workspace.words.multiply(it, Words.MINUS_ONE))
                .toArray();
        for (Trigger statement : triggers[number]) {
          if (!statement.slide(thresholds[number], oldKey, atom.key, amounts, negated)) {
            statement.run(oldKey, negated);
            statement.run(atom.key, amounts);
          }
        }
        ownViews[number].add(oldKey, negated);
        ownViews[number].add(atom.key, amounts);
        return;
      }
    }
    if (atom.read(before, Words.MINUS_ONE)) {
      applyRead(number);
    }
    if (atom.read(after, Words.ONE)) {
      applyRead(number);
    }
  }

  private static boolean differOnlyAt(int place, long[] first, long[] second) {
    return first[place] != Words.NULL
        && second[place] != Words.NULL
        && IntStream.range(0, first.length).allMatch(at -> at == place || first[at] == second[at]);
  }

  /** Adds to an atom's own view, and leaves the other views for {@link #refresh}. */
  void load(int atom, Store additions) {
    suspend();
    if (atoms.length == 1) {
      forEachEntry(additions, (key, amounts) -> beforeResultChange.accept(key));
    }
    ownViews[atom].takeAll(additions);
  }

  /** Stops maintaining all but the atoms' own views. */
  void suspend() {
    choice = null;
    Arrays.fill(triggers, new Trigger[0]);
    optionalViews.values().forEach(Store::clear);
    optionalViews.clear();
  }

  /** Brings all views up to date after {@link #suspend}. */
  void refresh() {
    if (choice == null) {
      plan(true);
    }
  }

  private void review() {
    changesToReview = CHANGES_PER_REVIEW;
    boolean grown = false;
    for (int atom = 0; atom < atoms.length; atom++) {
      grown |= ownViews[atom].size() > Math.max(LEAST_GROWTH, 2L * plannedEntries[atom]);
    }
    if (choice != null && atoms.length > 1 && (giveUpLargestIfFull() || grown)) {
      plan(false);
    }
  }

  private boolean giveUpLargestIfFull() {
    if (optionalViews.isEmpty() || workspace.bytes() <= workspace.memoryLimit) {
      return false;
    }
    long largest =
        optionalViews.keySet().stream()
            .max(Comparator.comparingLong(view -> storeOf(view).bytes()))
            .orElseThrow();
    overgrown.add(largest);
    Objects.requireNonNull(optionalViews.remove(largest)).clear();
    return true;
  }

  private void plan(boolean rebuildResult) {
    Census census = new Census(workspace);
    List<AtomStatistics> statistics = new ArrayList<>();
    for (int atom = 0; atom < atoms.length; atom++) {
      statistics.add(census.of(graph, atom, ownViews[atom]));
      plannedEntries[atom] = ownViews[atom].size();
    }
    boolean resultIsStale = rebuildResult && atoms.length > 1;
    Choice chosen;
    while (true) {
      dropIndexes();
      long optional = optionalViews.values().stream().mapToLong(Store::bytes).sum();
      double free = (double) workspace.memoryLimit - (workspace.bytes() - optional);
      chosen = new Choice(graph, statistics, overgrown, free * PLANNED_SHARE);
      if (!storeOptionalViews(chosen)) {
        continue;
      }
      if (resultIsStale) {
        forEachEntry(result, (key, amounts) -> beforeResultChange.accept(key));
        result.clear();
        fill(graph.all(), chosen);
        resultIsStale = false;
      }
      dropIndexes();
      compileTriggers(chosen);
      if (!giveUpLargestIfFull()) {
        break;
      }
    }
    choice = chosen;
  }

  private void dropIndexes() {
    stores().filter(store -> store != result).forEach(Store::dropIndexes);
  }

  /** Returns false if a view had to be given up on the way. */
  private boolean storeOptionalViews(Choice chosen) {
    for (long view : List.copyOf(optionalViews.keySet())) {
      if (!chosen.targets().contains(view)) {
        Objects.requireNonNull(optionalViews.remove(view)).clear();
      }
    }
    for (long view : chosen.targets()) {
      if (view != graph.all() && optionalViews.putIfAbsent(view, newStore(view)) == null) {
        if (!fill(view, chosen)) {
          overgrown.add(view);
          Objects.requireNonNull(optionalViews.remove(view)).clear();
          return false;
        }
      }
    }
    return true;
  }

  /** Fills an empty view. An optional one stops, with false, once it passes the memory limit. */
  private boolean fill(long view, Choice chosen) {
    int atom = chosen.cheapestSource(view);
    Store source = ownViews[atom];
    Store target = storeOf(view);
    long room = view == graph.all() ? Long.MAX_VALUE : workspace.memoryLimit - workspace.bytes();
    Trigger statement = compile(view, atom, chosen);
    forEachEntry(
        source,
        (key, amounts) -> {
          if (target.bytes() <= room) {
            statement.run(key, amounts);
          }
        });
    if (target.bytes() > room) {
      return false;
    }
    target.compact();
    return true;
  }

  private static void forEachEntry(Store store, Trigger.Sink action) {
    long[] key = new long[store.keyWidth()];
    long[] amounts = new long[store.sums()];
    store.forEach(
        entry -> {
          store.read(entry, key, amounts);
          action.add(key, amounts);
        });
  }

  private void compileTriggers(Choice chosen) {
    for (int number = 0; number < atoms.length; number++) {
      int atom = number;
      triggers[atom] =
          chosen.targets().stream()
              .filter(view -> chosen.changes(atom) && (view >> atom & 1) == 1)
              .map(view -> compile(view, atom, chosen))
              .toArray(Trigger[]::new);
    }
  }

  private Trigger compile(long view, int atom, Choice chosen) {
    Trigger.Sink target = view == graph.all() ? this::addToResult : storeOf(view)::add;
    return new Trigger(
        graph, view, atom, chosen.delta(view, atom), this::storeOf, target, workspace.words);
  }

  private void addToResult(long[] key, long[] amounts) {
    beforeResultChange.accept(key);
    result.add(key, amounts);
  }
}
