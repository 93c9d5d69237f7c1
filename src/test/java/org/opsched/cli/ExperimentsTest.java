package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExperimentsTest {
  private static final String GRAPH =
      "{\"operators\":[{\"id\":\"a\",\"cost\":300},{\"id\":\"b\",\"cost\":0.5}]}";

  @TempDir Path folder;

  private static List<CSVRecord> rows(CliRun run) throws IOException {
    List<CSVRecord> rows =
        CSVFormat.RFC4180
            .builder()
            .setHeader()
            .build()
            .parse(new StringReader(run.out()))
            .getRecords();
    assertThat(rows).allMatch(CSVRecord::isConsistent);
    return rows;
  }

  private static List<String> cells(CliRun run, String... columns) throws IOException {
    return rows(run).stream()
        .map(row -> String.join(" ", List.of(columns).stream().map(row::get).toList()))
        .toList();
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  @Test
  void eachCountMeetsEachSolver() throws IOException {
    CliRun run =
        CliRun.withInput(
            GRAPH, "schedule", "-", "-p", "1,2", "--solver", "lpt,fast", "--format", "csv");
    assertThat(cells(run, "file", "processors", "solver", "responseTime"))
        .containsExactly("'- 1 lpt 300.5", "'- 1 fast 300.5", "'- 2 lpt 300", "'- 2 fast 300");
  }

  @Test
  void aFailedRunIsNamedAndStopsNoOther() throws IOException {
    CliRun run = CliRun.withInput(GRAPH, "schedule", "-", "-p", "0,2", "--format", "json");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("-, processors 0: ");
    assertThat(run.json(0).path("run").path("processors").intValue()).isZero();
    assertThat(run.json(0).has("error")).isTrue();
    assertThat(run.json(1).path("responseTime").intValue()).isEqualTo(300);
    assertThat(
            CliRun.withInput(GRAPH, "schedule", "-", "-p", 2, "--format", "json")
                .json(0)
                .has("run"))
        .isFalse();
  }

  @Test
  void aFolderGivesItsGraphsInOrder() throws IOException {
    Path second = write("b/z.DOT", "digraph { a [cost=7] }");
    Path first = write("a, \"x\".json", GRAPH);
    Path broken = write("c.json", "{");
    write("notes.txt", "");
    write(".git/x.json", "");
    write("._a.json", "");
    CliRun run = CliRun.of("schedule", folder, "-p", 2, "--format", "csv");
    assertThat(cells(run, "file", "responseTime"))
        .containsExactly(first + " 300", second + " 7", broken + " ");
    assertThat(rows(run).get(2).get("error")).isNotEmpty();
    assertThat(run.err()).contains("skipped for their extension: " + folder.resolve("notes.txt"));
  }

  @Test
  void anEmptyFolderIsAnError() {
    CliRun run = CliRun.of("schedule", folder, "-p", 2);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("holds no file");
  }

  @Test
  void aCurveHasARowForEachPoint() throws IOException {
    assertThat(
            cells(
                CliRun.withInput(GRAPH, "processors", "-", "-p", 2, "--format", "csv"),
                "processors",
                "responseTime"))
        .containsExactly("1 300.5", "2 300");
  }

  @Test
  void fractionsBecomeDecimalsThatKeepBoundsTrue() throws IOException {
    String services = "{\"services\":[{\"id\":\"a\",\"cost\":\"23/3\",\"selectivity\":1}]}";
    assertThat(
            cells(
                CliRun.withInput(
                    services, "filters", "-", "--solver", "auto,chain", "--format", "csv"),
                "solver",
                "lowerBound"))
        .containsExactly("auto 7.66666666666666", "chain 7.66666666666666");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "=1+1",
        "+1",
        "-1",
        "@SUM(A1)",
        " =1",
        "\\t=1",
        "\\r=1",
        "a\\n=1",
        "a;=1",
        "\\\"=1",
        "\uff1d1"
      })
  void anIdCannotBecomeAFormula(String id) throws IOException {
    String services = "{\"services\":[{\"id\":\"" + id + "\",\"cost\":1,\"selectivity\":1}]}";
    CliRun run =
        CliRun.withInput(services, "filters", "-", "--minimize", "cost", "--format", "csv");
    assertThat(run.out().lines()).hasSize(2);
    assertThat(rows(run).get(0).get("order").split(";"))
        .allMatch(cell -> cell.matches("['a\\\\].*"));
  }

  @Test
  void norCanAFileName() throws IOException {
    assertThat(cells(CliRun.of("schedule", "=1+1", "--format", "csv"), "file"))
        .containsExactly("'=1+1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "schedule - -p 2,3 --draw x.svg | one -p",
        "schedule - -p 2 --solver auto,nope | unknown solver 'nope'",
        "schedule - -p , | -p",
        "evaluate - x -p 2,3 | one -p",
        "filters - --solver auto,fast --draw x.svg | one --solver",
        "convert - --format csv | no table"
      })
  void whatCannotWorkIsRefusedBeforeAnyOutput(String arguments, String message) {
    CliRun run = CliRun.withInput(GRAPH, (Object[]) arguments.split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }
}
