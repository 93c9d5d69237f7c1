package org.opsched.view.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.opsched.view.value.Values;

/** The hash tables and the ordered index hold what Java's own maps do. */
class StoreTest {
  private static final Comparator<Object> ORDER = Values::compare;

  @Property(tries = 60, seed = "1")
  void slotsAreAMap(@ForAll long seed) {
    Random random = new Random(seed);
    Slots slots = new Slots(2, 1, 40, seed);
    Map<List<Long>, Long> expected = new HashMap<>();
    for (int step = 1; step <= 400 && (slots.size() < 20 || !slots.needsResizing()); step++) {
      long[] key = {random.nextInt(7) - 3, random.nextInt(7)};
      int slot = slots.find(key);
      Long payload = expected.remove(List.of(key[0], key[1]));
      assertThat(slot == Slots.NONE ? null : (Long) slots.payload(slot)).isEqualTo(payload);
      if (payload == null) {
        slots.setWord(slots.add(key, step), 2, -step);
        expected.put(List.of(key[0], key[1]), (long) step);
      } else {
        assertThat(slots.word(slot, 2)).isEqualTo(-payload);
        slots.remove(slot);
      }
      assertThat(slots.size()).isEqualTo(expected.size());
    }
    Map<List<Long>, Long> held = new HashMap<>();
    for (int slot = slots.next(Slots.NONE); slot != Slots.NONE; slot = slots.next(slot)) {
      held.put(List.of(slots.word(slot, 0), slots.word(slot, 1)), slots.payload(slot));
    }
    assertThat(held).isEqualTo(expected);
  }

  @Property(tries = 60, seed = "2")
  void aStoreAndItsIndexesAreAMapOfSortedMaps(@ForAll long seed) {
    Random random = new Random(seed);
    Words words = new Words();
    Store store = new Store(2, 2, words);
    IntFunction<Object> valueOf = valuesOfSomeType(random);
    Map<Long, TreeMap<Object, Long>> expected = new HashMap<>();
    int values = 2 + random.nextInt(60);
    for (int step = 0; step < 1200; step++) {
      long group = random.nextInt(3);
      Object value = valueOf.apply(random.nextInt(values));
      TreeMap<Object, Long> counts =
          expected.computeIfAbsent(group, unused -> new TreeMap<>(ORDER));
      // The store first grows and then shrinks, so that it is resized both ways.
      boolean takes = random.nextInt(10) < (step < 500 ? 2 : 9);
      long copies = takes ? -counts.getOrDefault(value, 0L) : 1 + random.nextInt(2);
      if (copies != 0) {
        counts.merge(value, copies, (old, more) -> old + more == 0 ? null : old + more);
        store.add(
            new long[] {words.of(group), words.of(value)},
            new long[] {words.of(copies), words.of(3 * copies)});
      }
      if (step % 20 == 0) {
        long[] probe = {words.of(group)};
        assertThat(
                entriesOf(
                    store, words, visit -> store.finderOn(new int[] {0}).forEach(probe, visit)))
            .isEqualTo(counts);
        checkRange(
            store, words, probe, counts, valueOf.apply(random.nextInt(values)), value, random);
        assertThat(store.size()).isEqualTo(expected.values().stream().mapToInt(Map::size).sum());
      }
      words.sweep();
      if (random.nextInt(200) == 0) {
        store.dropIndexes();
      }
    }
    store.clear();
    words.sweep();
    assertThat(words.bytes()).isZero();
  }

  private static void checkRange(
      Store store,
      Words words,
      long[] group,
      NavigableMap<Object, Long> counts,
      Object low,
      Object high,
      Random random) {
    boolean withLow = random.nextBoolean();
    boolean withHigh = random.nextBoolean();
    OrderedIndex.Range range = store.orderOn(new int[] {0}, 1).range(group);
    range.narrow(true, words.of(low), withLow);
    range.narrow(false, words.of(high), withHigh);
    NavigableMap<Object, Long> expected =
        ORDER.compare(low, high) > 0
            ? new TreeMap<>(ORDER)
            : counts.subMap(low, withLow, high, withHigh);
    long rows = expected.values().stream().mapToLong(Long::longValue).sum();
    assertThat(entriesOf(store, words, range::forEach)).containsExactlyEntriesOf(expected);
    assertThat(range.totals())
        .containsExactly(BigDecimal.valueOf(rows), BigDecimal.valueOf(3 * rows));
    assertThat(words.valueOf(range.extreme(true)))
        .isEqualTo(rows == 0 ? null : expected.firstKey());
    assertThat(words.valueOf(range.extreme(false)))
        .isEqualTo(rows == 0 ? null : expected.lastKey());
  }

  private static Map<Object, Long> entriesOf(
      Store store, Words words, Consumer<IntConsumer> visit) {
    Map<Object, Long> entries = new LinkedHashMap<>();
    visit.accept(
        entry ->
            assertThat(
                    entries.put(
                        words.valueOf(store.keyAt(entry, 1)),
                        words.numberOf(store.sumAt(entry, 0)).longValue()))
                .isNull());
    return entries;
  }

  /** Of each type, some values fit in a word and some are listed. */
  private static IntFunction<Object> valuesOfSomeType(Random random) {
    List<IntFunction<Object>> types =
        List.of(
            number ->
                Values.plain(
                    BigDecimal.valueOf(number - 20, number % 3)
                        .scaleByPowerOfTen(number % 7 == 0 ? 30 : 0)),
            number -> "text " + number,
            number -> LocalDateTime.of(1 + 160 * number, 1, 1, 0, 0, 0, 1000 * number),
            number -> Instant.ofEpochSecond((number - 9) * 5_000_000_000L, 1000));
    return types.get(random.nextInt(types.size()));
  }
}
