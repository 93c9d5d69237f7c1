package org.opsched.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.opsched.view.live.Change;

/**
 * TPC-H's tables, and changes of one of them.
 *
 * <p>A random third of its rows take part, but no more than {@link #MAX_ROWS_CHANGED}. Half of them
 * are left out of the load and then inserted, and the others deleted, in random order. Each later
 * pass undoes the one before. Tables are generated as they are read, and never held.
 */
final class TpchData {

  private static final int MAX_ROWS_CHANGED = 200_000;
  private static final int WARM_UP_CHANGES = 400_000;
  private static final int TIMED_CHANGES = 600_000;
  private static final Distributions VALUES = Distributions.getDefaultDistributions();
  private static final TextPool TEXTS = new TextPool(1 << 20, VALUES);

  final String changedTable;
  private final double scale;
  private final BitSet heldBack = new BitSet();
  private final List<Change> forth = new ArrayList<>();
  private final List<Change> back = new ArrayList<>();

  TpchData(double scale) {
    this(scale, "lineitem");
  }

  /** Changes the largest table that a query reads. */
  TpchData(double scale, String query) {
    changedTable =
        Stream.of("lineitem", "orders", "partsupp")
            .filter(tablesOf(query)::contains)
            .findFirst()
            .orElseThrow();
    this.scale = scale;
    int items = (int) entitiesOf(changedTable).count();
    Random random = new Random(1);
    BitSet changed = new BitSet();
    random
        .ints(0, items)
        .distinct()
        .limit(Math.min(MAX_ROWS_CHANGED, items / 3))
        .forEach(changed::set);
    record Item(TpchEntity entity, boolean inserted) {}
    List<Item> chosen = new ArrayList<>();
    int place = 0;
    for (TpchEntity entity : generatorOf(changedTable)) {
      if (changed.get(place)) {
        heldBack.set(place, random.nextBoolean());
        chosen.add(new Item(entity, heldBack.get(place)));
      }
      place++;
    }
    Collections.shuffle(chosen, random);
    for (Item item : chosen) {
      List<Object> row = rowOf(TpchTable.getTable(changedTable), item.entity);
      forth.add(new Change(item.inserted, changedTable, row));
      back.add(new Change(!item.inserted, changedTable, row));
    }
  }

  static String schema() {
    return resource("/tpch/schema.sql");
  }

  private static String resource(String name) {
    try (InputStream bytes = TpchData.class.getResourceAsStream(name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> tablesOf(String query) {
    return TpchTable.getTables().stream()
        .map(TpchTable::getTableName)
        .filter(table -> Pattern.compile("\\b" + table + "\\b").matcher(query).find())
        .toList();
  }

  /** Returns the rows that are loaded before any change. */
  Iterable<List<Object>> rowsOf(String table) {
    TpchTable<?> columns = TpchTable.getTable(table);
    return () -> {
      int[] place = {0};
      return entitiesOf(table)
          .filter(entity -> !(table.equals(changedTable) && heldBack.get(place[0]++)))
          .map(entity -> rowOf(columns, entity))
          .iterator();
    };
  }

  /** Returns passes that leave the tables as they were loaded. */
  List<List<Change>> warmUp() {
    return passes(2 * Math.max(1, WARM_UP_CHANGES / 2 / forth.size()));
  }

  /** Returns passes that leave the tables as after one. */
  List<List<Change>> timed() {
    return passes((TIMED_CHANGES / forth.size()) | 1);
  }

  /** Returns the pass that follows the timed ones back to the tables as loaded. */
  List<Change> undoing() {
    return back;
  }

  long timedChanges() {
    return (long) timed().size() * forth.size();
  }

  private List<List<Change>> passes(int count) {
    return IntStream.range(0, count).mapToObj(pass -> pass % 2 == 0 ? forth : back).toList();
  }

  private Stream<? extends TpchEntity> entitiesOf(String table) {
    return StreamSupport.stream(generatorOf(table).spliterator(), false);
  }

  /** The tables' own generators would each take a pool of 300 MB for their comments. */
  private Iterable<? extends TpchEntity> generatorOf(String table) {
    return switch (table) {
      case "region" -> new RegionGenerator(VALUES, TEXTS);
      case "nation" -> new NationGenerator(VALUES, TEXTS);
      case "supplier" -> new SupplierGenerator(scale, 1, 1, VALUES, TEXTS);
      case "customer" -> new CustomerGenerator(scale, 1, 1, VALUES, TEXTS);
      case "part" -> new PartGenerator(scale, 1, 1, VALUES, TEXTS);
      case "partsupp" -> new PartSupplierGenerator(scale, 1, 1, TEXTS);
      case "orders" -> new OrderGenerator(scale, 1, 1, VALUES, TEXTS);
      default -> new LineItemGenerator(scale, 1, 1, VALUES, TEXTS);
    };
  }

  @SuppressWarnings("unchecked") // the entity comes from the table's generator
  private static <E extends TpchEntity> List<Object> rowOf(TpchTable<E> table, TpchEntity entity) {
    Object[] row = new Object[table.getColumns().size()];
    Arrays.setAll(row, column -> cellOf(table.getColumns().get(column), (E) entity));
    return Arrays.asList(row);
  }

  private static <E extends TpchEntity> Object cellOf(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Long.valueOf(column.getIdentifier(entity));
      case INTEGER -> Integer.valueOf(column.getInteger(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(100 * column.getDouble(entity)), 2);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case VARCHAR -> column.getString(entity);
    };
  }
}
