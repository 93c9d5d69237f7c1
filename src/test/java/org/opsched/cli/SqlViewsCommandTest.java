package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlViewsCommandTest {
  private static final String VIEW = "views examples/shop/revenue.sql";
  private static final String LOADED =
      VIEW
          + " --load customer=examples/shop/customer.csv --load orders=examples/shop/orders.csv"
          + " --load item=examples/shop/item.csv";
  private static final String UPDATED = LOADED + " --updates examples/shop/updates.jsonl";

  private static CliRun run(String input, String line) {
    return CliRun.withInput(input, (Object[]) line.split(" ", -1));
  }

  @Test
  void printsTheRowsAsATable() {
    assertThat(run("", UPDATED).out().lines())
        .startsWith(
            "region\titems\trevenue\tlatest",
            "south\t2\t65\t2024-03-01",
            "north\t1\t19.98\t2024-01-05");
  }

  @Test
  void printsRowsAndDecisionsAsJson() {
    JsonNode line =
        run(
                "{\"insert\":\"customer\",\"values\":[4,\"west\"]}"
                    + "{\"insert\":\"orders\",\"values\":[20,4,\"2024-05-05\"]}"
                    + "{\"insert\":\"item\",\"values\":[20,null,1]}",
                LOADED + " --updates - --format json")
            .json(2);
    assertThat(line.at("/columns")).hasToString("[\"region\",\"items\",\"revenue\",\"latest\"]");
    assertThat(line.at("/rows/0")).hasToString("[\"west\",1,null,\"2024-05-05\"]");
    assertThat(line.at("/decisions/0/reason").asText()).isEqualTo("the result");
  }

  @Test
  void printsThePlanWithoutDataOrOnRequest() {
    assertThat(run("", VIEW + " --rate customer=0").out())
        .contains("stored: customer * orders * item", "customer never changes")
        .doesNotContain("on a change of customer");
    CliRun tight = run("", UPDATED + " --explain --memory 1");
    assertThat(tight.out()).contains("it would pass the memory limit", "south\t2\t65");
    assertThat(tight.err()).contains("passes --memory");
  }

  @Test
  void trustedRowsMayRepeatAKey() {
    String again = "{\"insert\":\"orders\",\"values\":[11,2,\"2024-02-11\"]}";
    assertThat(run(again, LOADED + " --updates -").err()).contains("already has a row");
    assertThat(run(again, LOADED + " --updates - --trust-rows").out()).contains("south\t2\t30");
  }

  @Test
  void explainingAProductChangesNothingElse() {
    String product = "views examples/revenue.query --updates - --explain";
    String absent = "{\"delete\":\"Customer\",\"values\":[1,\"a\"]}";
    assertThat(run(absent, product).out()).contains("on insert Customer");
    assertThat(run(absent, product + " --max-views 1").err()).contains("limit of 1 views");
    assertThat(run(absent, product + " --memory 1g").err()).contains("are for SQL views");
  }

  @Test
  void followsADatabaseFromItsOwnFiles() throws IOException {
    String folder = "src/test/resources/sql/pg-dump/";
    String loaded =
        "views @dump.sql --load orders=@orders.csv --load customers=@customers.csv"
            .replace("@", folder);
    assertThat(run("", loaded + " --view daily --updates " + folder + "wal.jsonl").out().lines())
        .startsWith("day\tn", "2026-12-31\t3");
    assertThat(
            run(
                    Files.readString(Path.of(folder, "wal.jsonl")),
                    loaded + " --view revenue --updates -")
                .out()
                .lines())
        .startsWith(
            "copies\tregion\tn\ttotal",
            "+1\tnorth\t1\t10.5",
            "+1\tsouth\t2\t10",
            "-1\tnorth\t1\t10.5",
            "+1\tnorth\t1\t11")
        .containsSequence("region\tn\ttotal", "north\t2\t13", "south\t1\t3");
  }

  @Test
  void aPipeFollowsALimitInTheDatabasesZone(@TempDir Path folder) throws IOException {
    Path view =
        Files.writeString(
            folder.resolve("v.sql"),
            "CREATE TABLE t (at timestamptz); SELECT at::date, at FROM t ORDER BY 2 DESC LIMIT 1");
    String changes =
        Stream.of("02", "01", "03")
            .map("{\"insert\":\"t\",\"values\":[\"2024-01-%s 00:30+01\"]}"::formatted)
            .collect(Collectors.joining());
    assertThat(run(changes, "views " + view + " --updates -").err())
        .contains("is not in UTC", "--time-zone");
    assertThat(
            run(changes, "views " + view + " --updates - --time-zone Europe/Paris")
                .out()
                .lines()
                .skip(1))
        .startsWith(
            "+1\t2024-01-02\t2024-01-02T00:30:00+01:00",
            "-1\t2024-01-02\t2024-01-02T00:30:00+01:00",
            "+1\t2024-01-03\t2024-01-03T00:30:00+01:00",
            "");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --updates -|-: line 1: column placed of orders: expected a date
          --updates - --rate orders=0|orders has the update rate 0
          --load orders=examples/shop/item.csv|examples/shop/item.csv: line 1: the header lacks id
          --load nope=examples/shop/item.csv|there is no table nope
          --load item=absent.csv|absent.csv: no such file
          --load item|--load takes TABLE=FILE
          --load item=- --updates -|read once
          --memory lots|--memory takes a size
          --view nope|there is no view nope
          --delta item|the plan shows each delta
          """)
  void badInputExitsWithTwo(String options, String message) {
    CliRun run = run("{\"insert\":\"orders\",\"values\":[1,1,\"soon\"]}", VIEW + " " + options);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
