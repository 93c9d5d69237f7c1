package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.filter.Instances;
import org.opsched.filter.json.NumberText;

class FiltersCommandTest {
  private static final String EXAMPLE = "examples/filters.json";

  @Test
  void reportsAPlanAndDrawsIt(@TempDir Path folder) {
    Path picture = folder.resolve("plan.svg");
    CliRun run =
        CliRun.withInput(
            Instances.exampleText(1), "filters", "-", "--model", "inorder", "--draw", picture);
    assertThat(run.status()).isZero();
    assertThat(run.out())
        .contains("period   23/3", "latency  21", "OPTIMAL", "C1 -> C2, C4", "compute C5");
    assertThat(picture).content(StandardCharsets.UTF_8).startsWith("<svg");
    CliRun unwritable = CliRun.of("filters", EXAMPLE, "--draw", folder.resolve("no/plan.svg"));
    assertThat(unwritable.err()).contains("cannot write");
    assertThat(unwritable.out()).contains("OPTIMAL");
  }

  @Test
  void aCurveSaysWhatItLeftUnknown(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("nine.json"),
"""
{"services": [
  {"id": "s0", "cost": 54, "selectivity": 0.83},
  {"id": "s1", "cost": 67, "selectivity": 0.83},
  {"id": "s2", "cost": 12, "selectivity": 0.83},
  {"id": "s3", "cost": 84, "selectivity": 0.41},
  {"id": "s4", "cost": 30, "selectivity": 0.41},
  {"id": "s5", "cost": 26, "selectivity": 0.83},
  {"id": "s6", "cost": 52, "selectivity": 0.97},
  {"id": "s7", "cost": 32, "selectivity": 0.97},
  {"id": "s8", "cost": 25, "selectivity": 0.83}]}
""");
    assertThat(CliRun.of("filters", file, "--model=outorder", "--trade-off=6", "--work=0").out())
        .contains("UNKNOWN: a lower latency at period");
    CliRun run =
        CliRun.of(
            "filters", file, "--model=outorder", "--trade-off=6", "--work=0", "--format=json");
    assertThat(run.json(0).get("unknownPeriods")).isNotEmpty();
    assertThat(run.json(0).has("periodLowerBound")).isTrue();
  }

  @Test
  void anUnmetCapExitsWith3() {
    CliRun run =
        CliRun.withInput(
            Instances.exampleText(4),
            "filters",
            "-",
            "--model",
            "overlap-one-port",
            "--minimize",
            "latency",
            "--max-period",
            "25/2",
            "--format",
            "json");
    assertThat(run.status()).isEqualTo(3);
    assertThat(run.json(0).get("status").asText()).isEqualTo("INFEASIBLE");
  }

  @Test
  void ordersByCost() {
    assertThat(CliRun.of("filters", EXAMPLE, "--minimize", "cost").out())
        .contains("parse, drop-bots, dedupe");
    assertThat(
            CliRun.of("filters", EXAMPLE, "--minimize", "cost", "--format", "json")
                .json(0)
                .get("order"))
        .hasSize(6);
  }

  @Test
  void oneServerCarriesAllComputationAndTheOutsideTransfers() {
    JsonNode placement =
        CliRun.withInput(
                Instances.exampleText(1), "filters", "-", "--servers", 1, "--format", "json")
            .json(0)
            .get("placement");
    assertThat(placement.get("load").asText()).isEqualTo("22");
    assertThat(placement.get("assignment")).hasSize(5);
    assertThat(CliRun.withInput(Instances.exampleText(1), "filters", "-", "--servers", 2).out())
        .contains("largest load 15, OPTIMAL");
  }

  @Test
  void theCurveTradesPeriodForLatency() {
    JsonNode curve =
        CliRun.of("filters", EXAMPLE, "--model", "inorder", "--trade-off", 5, "--format", "json")
            .json(0)
            .get("curve");
    assertThat(curve.size()).isGreaterThan(1);
    assertThat(curve.findValuesAsText("period"))
        .map(text -> NumberText.parse(text, "period"))
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(curve.findValuesAsText("latency"))
        .map(text -> NumberText.parse(text, "latency"))
        .isSortedAccordingTo(Comparator.reverseOrder());
    assertThat(CliRun.of("filters", EXAMPLE, "--trade-off", 2).out()).contains("period  latency");
  }

  @ParameterizedTest
  @CsvSource({
    "--max-period 0, must be above 0",
    "--max-latency soon, must be a number",
    "--minimize cost --servers 2, gives an order",
    "--trade-off 1, from 2",
    "--servers 0, 1 or more",
    "--draw plan.png, .svg"
  })
  void badOptionsExitWith2(String options, String message) {
    CliRun run = CliRun.of((Object[]) ("filters " + EXAMPLE + " " + options).split(" "));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message);
  }
}
