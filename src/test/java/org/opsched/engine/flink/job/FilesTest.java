package org.opsched.engine.flink.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.Profiles;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.io.ReadOptions;

class FilesTest {
  private static final Profile PROFILE =
      Profiles.on(true, 1, 1, 0.5).fixed("a", 6).free("b \"é\"", 4).build();
  private static final Placement PLACEMENT =
      Placement.of(
          PROFILE.job(),
          List.of(
              new Placement.Group("g1", "m0", Map.of("a", 1)),
              new Placement.Group("g2", "m1", Map.of("b \"é\"", 1))),
          List.of(),
          Consent.NONE,
          PROFILE.machines().stream().map(Profile.Machine::declared).toList());

  private static Profile profile(String from, String to) throws IOException {
    String text = ProfileFile.write(PROFILE).replaceAll("\\[\\s+(\\d)\\s+]", "[$1]");
    return ProfileFile.read(new StringReader(text.replace(from, to)));
  }

  @Test
  void bothFilesReadBack() throws IOException {
    assertThat(profile("\n", "\r\n")).isEqualTo(PROFILE);
    assertThat(Placement.read(new StringReader(PLACEMENT.toText()))).isEqualTo(PLACEMENT);
  }

  @Test
  void aProfileIsAnOperatorGraphWithItsCluster() throws IOException {
    GraphFile file =
        GraphFiles.read(new StringReader(ProfileFile.write(PROFILE)), ReadOptions.standard());
    assertThat(file.inFileUnit(file.graph().costOf("a"))).isEqualByComparingTo("6");
    assertThat(file.cluster().orElseThrow().processor(1).speed()).isEqualByComparingTo("0.5");
  }

  @Test
  void editedCostsCount() throws IOException {
    assertThat(profile("\"cost\": 6.0", "\"cost\": 60").operators().get(0).cost()).isEqualTo(60);
    assertThat(profile("\"cost\": 1.0", "\"cost\": 3").edges().get(0).cutCost()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      "cost": 6.0    | "cost": -1     | -1.0 where a number of 0 or more is needed
      "cost": 6.0    | "cost": "high" | operators[0].cost must be a number
      "speed": 0.5   | "speed": 0     | the speeds of 'm1' must be above 0
      "a", "cost"    | "c", "cost"    | operators[0] is not the one under "flink"
      "flink"        | "spark"        | this is not a profile
      "machines": [0]| "machines": [7]| a machine that the profile does not list
      """)
  void aBrokenProfileIsRefused(String from, String to, String message) {
    assertThatThrownBy(() -> profile(from, to))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"a": 1}       | {"c": 1}       | only the file has the operator 'c'; only the job has the operator 'a'
      (FORWARD)      | (HASH)         | only the job has the edge
      {"a": 1}       | {"a": 0}       | must be at least 1
      {"a": 1}       | {"a": 1.5}     | groups[0].operators.a has a value of the wrong kind
      {"a": 1}       | {"a": 2}       | short of slots, by 1
      {"a": 1}       | {"a": 200}     | as the program sets its parallelism
      "book": true   | "book": false  | which needs "book": true
      "rescale": []  | "rescale": ["c"] | rescale names 'c', which is not one of
      "splits": {}   | "splits": {"a": 0} | must be at least 1
      {"a": 1}       | {}             | has no operators
      "where": "m1"  | "where": "m2"  | is to run on 'm2'
      "where": "m1"  | "were": "m1"   | groups[1].where is missing
      "g2"           | "g1"           | two groups are named 'g1'
      "groups"       | "operators"    | this is not a placement
      """)
  void aBrokenPlacementIsRefused(String from, String to, String message) {
    assertThatThrownBy(
            () ->
                Placement.read(new StringReader(PLACEMENT.toText().replace(from, to)))
                    .requireFits(PROFILE.job()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }
}
