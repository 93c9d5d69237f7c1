package org.opsched.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.opsched.graph.Cluster;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Processor;

/** Clusters, ordered stages and one run, through the command line and the manual's examples. */
class ClusterCommandsTest {
  private static final String OPERATORS =
      "\"operators\": [{\"id\": \"a\", \"cost\": 4}, {\"id\": \"b\", \"cost\": 2}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      [{"name": "idle", "speed": 0}]                                         | idle
      [{"location": "r/h"}, {"location": "lone"}], "distances": [3, 2, 1]    | lone
      [{"location": "r"}, {"location": "s"}], "distances": [1, 2]            | rise from 1 to 2
      [{"speed": 1e-30}]                                                     | speed
      [{"count": 0}]                                                         | count
      """)
  void aBadClusterNamesTheCulprit(String processors, String culprit) {
    CliRun run =
        CliRun.withInput(
            "{\"processors\": " + processors + ", " + OPERATORS + "}", "schedule", "-");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err().lines()).singleElement().asString().contains(culprit);
  }

  @Test
  void aKindThatNoProcessorHasAndAnOverflowAreNamed() {
    assertThat(
            CliRun.withInput(
                    "{\"processors\": 2, \"operators\": [{\"id\": \"a\", \"cost\": {\"tpu\": 1}}]}",
                    "schedule",
                    "-")
                .err())
        .contains("'a'", "tpu");
    OperatorGraph<String> heavy =
        OperatorGraph.<String>builder().operator("a", Long.MAX_VALUE / 2).build();
    assertThatThrownBy(
            () -> PlacementProblem.of(heavy, Cluster.of(Processor.standard().withSpeed(0.1))))
        .hasMessageContaining("operator 'a', at speed 0.1")
        .hasMessageContaining("64 bits");
  }

  @ParameterizedTest
  @ValueSource(strings = {"lpt", "local-cuts", "bounded-cuts", "tree-ptas", "treewidth-ptas"})
  void theOtherSolversRefuseEachFeatureByName(String solver) {
    assertThat(CliRun.of("schedule", "examples/cluster.json", "--solver", solver).err())
        .contains(solver, "speeds", "costs by kind", "distances", "shared outputs");
    assertThat(CliRun.of("schedule", "examples/layers.json", "--ordered", "--solver", solver).err())
        .contains("ordered stages");
    assertThat(
            CliRun.of("schedule", "examples/join.json", "-p", 2, "--one-run", "--solver", solver)
                .err())
        .contains("one run");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"examples/cluster.json", "examples/join.json", "examples/bike-report.json"})
  void jsonKeepsAllThatAFileSays(String file) {
    String written = CliRun.of("convert", file, "--to", "json").out();
    assertThat(CliRun.withInput(written, "convert", "-", "--to", "json").out()).isEqualTo(written);
    List<Object> options = file.contains("cluster") ? List.of() : List.of("-p", 3);
    Function<String, JsonNode> solve =
        input ->
            CliRun.withInput(
                    written,
                    Stream.concat(
                            Stream.of("schedule", input, "--one-run", "--format", "json"),
                            options.stream())
                        .toArray())
                .json(0)
                .get("responseTime");
    assertThat(solve.apply("-")).isEqualTo(solve.apply(file));
    assertThat(CliRun.of("convert", file, "--to", "dot").err()).contains("only JSON holds them");
  }

  @Test
  void aClusterFileServesAnyFormat(@TempDir Path folder) throws IOException {
    Path cluster =
        Files.writeString(folder.resolve("c.json"), "{\"processors\": [{\"speed\": 3}, {}]}");
    Path graph = Files.writeString(folder.resolve("g.hgr"), "1 3 11\n1 1 2 3\n6\n3\n3\n");
    JsonNode result =
        CliRun.of("schedule", graph, "--cluster", cluster, "--format", "json").json(0);
    assertThat(result.get("responseTime").asDouble()).isEqualTo(4);
    assertThat(CliRun.of("schedule", graph, "--cluster", cluster, "-p", 2).err())
        .contains("-p cannot replace");
  }

  @Test
  void aResultInPhasesEvaluatesToItsOwnTime(@TempDir Path folder) throws IOException {
    CliRun run =
        CliRun.of(
            "schedule", "examples/bike-report.json", "-p", 4, "--one-run", "--format", "json");
    Path result = Files.writeString(folder.resolve("result.json"), run.out());
    assertThat(
            CliRun.of(
                    "evaluate",
                    "examples/bike-report.json",
                    result,
                    "-p",
                    4,
                    "--one-run",
                    "--format",
                    "json")
                .json(0)
                .get("phaseTimes"))
        .isEqualTo(run.json(0).get("phaseTimes"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "clusters",
        "filters",
        "formats",
        "one-run",
        "placement",
        "postgres",
        "schemes",
        "stages"
      })
  void theManualShowsWhatIsPrinted(String page) throws IOException {
    Matcher shown =
        Pattern.compile("```console\\n\\$ \\./opsched (.*?)\\n(.*?)```", Pattern.DOTALL)
            .matcher(Files.readString(Path.of("docs", page + ".md")));
    assertThat(shown.results().toList())
        .isNotEmpty()
        .allSatisfy(
            block -> {
              Object[] command = block.group(1).split(" ");
              assertThat(CliRun.of(command).out().lines())
                  .containsSubsequence(
                      block.group(2).lines().filter(line -> !line.equals("…")).toList());
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "schedule examples/cluster.json",
        "schedule examples/layers.json --ordered",
        "replicate examples/join.json -p 4 --one-run"
      })
  void picturesAreWellFormed(String command, @TempDir Path folder) throws Exception {
    Path picture = folder.resolve("p.svg");
    CliRun.of(
        Stream.concat(Arrays.stream(command.split(" ")), Stream.of("--draw", picture)).toArray());
    assertThat(
            DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(picture.toFile())
                .getDocumentElement()
                .getTextContent())
        .containsAnyOf("old-box", "ordered stages", "phases", "Stage", "stage");
  }

  @Test
  void theFewestMachinesAreNamed() {
    assertThat(
            CliRun.of(
                    "processors",
                    "examples/cluster.json",
                    "--response-time",
                    40,
                    "--format",
                    "json")
                .json(0)
                .get("machines"))
        .hasSize(3);
  }
}
