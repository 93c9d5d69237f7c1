package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say of query plans, and the files of METIS's family that they take. */
class PlanCommandsTest {
  private static final String PLAN = "examples/bike-report.json";
  private static final String PATH = "src/test/resources/faults/plans/partition-file";

  @Test
  void aPlansReportGivesThePeriodAndTheTimeOfOneRun(@TempDir Path folder) throws IOException {
    assertThat(CliRun.of("schedule", PLAN, "-p", 4).out())
        .contains("the period of a stream", "One run ");
    CliRun stream = CliRun.of("schedule", PLAN, "-p", 4, "--format", "json");
    Path result = Files.writeString(folder.resolve("result.json"), stream.out());
    JsonNode run =
        CliRun.of("evaluate", PLAN, result, "-p", 4, "--one-run", "--format", "json").json(0);
    assertThat(stream.json(0).get("oneRunTime")).isEqualTo(run.get("responseTime"));
    assertThat(CliRun.of("schedule", PLAN, "-p", 4, "--one-run").out()).doesNotContain("stream");
    assertThat(CliRun.of("schedule", PATH + ".graph", "-p", 2).out()).doesNotContain("stream");
  }

  @Test
  void evaluateReadsAPartitionFile() {
    CliRun run = CliRun.of("evaluate", PATH + ".graph", PATH + ".part", "--format", "json");
    assertThat(run.json(0).get("responseTime").asInt()).isEqualTo(11);
  }

  @Test
  void aFixFileGivesPins(@TempDir Path folder) throws IOException {
    Path pins = Files.writeString(folder.resolve("path.fix"), "1\n-1\n-1\n1\n");
    JsonNode placed =
        CliRun.of("schedule", PATH + ".graph", "-p", 2, "--fix", pins, "--format", "json").json(0);
    assertThat(placed.at("/assignment/1").asInt()).isEqualTo(1);
    assertThat(placed.at("/assignment/4").asInt()).isEqualTo(1);
    assertThat(placed.get("responseTime").asInt()).isEqualTo(12);
    Files.writeString(pins, "1\n-1\n");
    assertThat(CliRun.of("schedule", PATH + ".graph", "-p", 2, "--fix", pins).err())
        .contains("path.fix", "4");
  }
}
