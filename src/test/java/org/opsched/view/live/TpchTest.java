package org.opsched.view.live;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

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
import io.trino.tpch.TpchEntity;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Loads most of TPC-H, then inserts the rest and deletes a part, on every table in random order.
 */
class TpchTest {
  private static final double SCALE = 0.01;

  private static final Map<String, List<List<String>>> LOADED = new LinkedHashMap<>();
  private static final List<Change> CHANGES = new ArrayList<>();
  private static String schema;
  private static SqlOracle duckDb;

  @BeforeAll
  static void generate(@TempDir Path folder) throws IOException, SQLException {
    Distributions values = Distributions.getDefaultDistributions();
    TextPool texts = new TextPool(1 << 20, values);
    Map<String, Iterable<? extends TpchEntity>> tables = new LinkedHashMap<>();
    tables.put("region", new RegionGenerator(values, texts));
    tables.put("nation", new NationGenerator(values, texts));
    tables.put("supplier", new SupplierGenerator(SCALE, 1, 1, values, texts));
    tables.put("customer", new CustomerGenerator(SCALE, 1, 1, values, texts));
    tables.put("part", new PartGenerator(SCALE, 1, 1, values, texts));
    tables.put("partsupp", new PartSupplierGenerator(SCALE, 1, 1, texts));
    tables.put("orders", new OrderGenerator(SCALE, 1, 1, values, texts));
    tables.put("lineitem", new LineItemGenerator(SCALE, 1, 1, values, texts));
    schema = resource("/tpch/schema.sql");
    duckDb = new SqlOracle("jdbc:duckdb:");
    String keyless =
        schema.replaceAll("(?:,\\s*FOREIGN KEY \\(.*?\\))? REFERENCES \\w+(?: \\(.*?\\))?", "");
    duckDb.execute("CREATE SCHEMA loaded; USE loaded;" + keyless);
    duckDb.execute("CREATE SCHEMA changed; USE memory.changed;" + keyless);
    Random random = new Random(1);
    List<Change> returns = new ArrayList<>();
    for (var table : tables.entrySet()) {
      String name = table.getKey();
      List<List<String>> loaded = new ArrayList<>();
      List<List<String>> left = new ArrayList<>();
      // Rows that the queries name are to come and go, but to be there in the end.
      boolean small = name.equals("region") || name.equals("nation");
      for (TpchEntity entity : table.getValue()) {
        List<String> row = List.of(entity.toLine().split("\\|"));
        int fate =
            small
                ? (row.get(1).equals("AFRICA") || row.get(1).equals("INDIA") ? 1 : 2)
                : random.nextInt(20);
        if (fate != 0) {
          loaded.add(row);
        }
        if (fate != 1) {
          left.add(row);
        }
        if (fate <= 2) {
          CHANGES.add(new Change(fate == 0, name, new ArrayList<>(row)));
        }
        if (fate == 2) {
          returns.add(new Change(true, name, new ArrayList<>(row)));
        }
      }
      LOADED.put(name, loaded);
      copy(loaded, "loaded." + name, folder);
      copy(left, "changed." + name, folder);
    }
    Collections.shuffle(CHANGES, random);
    Collections.shuffle(returns, random);
    CHANGES.addAll(returns);
  }

  private static void copy(List<List<String>> rows, String table, Path folder)
      throws IOException, SQLException {
    Path file = folder.resolve(table);
    Files.writeString(
        file, rows.stream().map(row -> String.join("|", row) + "\n").collect(Collectors.joining()));
    duckDb.execute(
        "COPY " + table + " FROM '" + file + "' (FORMAT csv, DELIMITER '|', HEADER false)");
  }

  private static String resource(String name) throws IOException {
    try (InputStream bytes = TpchTest.class.getResourceAsStream(name)) {
      return new String(bytes.readAllBytes(), UTF_8);
    }
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
    LOADED.clear();
    CHANGES.clear();
  }

  @ParameterizedTest
  @ValueSource(
      ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22})
  void equalsDuckDbAfterALoadAndAfterChanges(int number) throws IOException, SQLException {
    // The generator's copy of Q6 writes its numbers in Presto's way, not the standard's.
    String query =
        resource("/io/trino/tpch/queries/q" + number + ".sql").replaceAll("decimal '(.*?)'", "$1");
    // At this scale, no part has both Q17's brand and its container.
    query =
        number == 17 ? query.replace("p_container = 'MED BOX'", "p_container LIKE 'MED%'") : query;
    LiveView view = LiveView.ofSql(schema + query);
    LOADED.forEach(view::load);
    duckDb.execute("USE memory.loaded");
    List<List<Object>> before = duckDb.query(query);
    assertThat(before.get(0)).doesNotContainNull();
    assertThat(SqlOracle.rounded(view.rows())).isEqualTo(before);

    CHANGES.forEach(view::apply);
    duckDb.execute("USE memory.changed");
    assertThat(SqlOracle.rounded(view.rows())).isEqualTo(duckDb.query(query));
    assertThat(view.plan().storedEntries()).isLessThan(4L * LOADED.get("lineitem").size());
  }
}
