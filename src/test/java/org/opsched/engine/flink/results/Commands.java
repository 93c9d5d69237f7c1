package org.opsched.engine.flink.results;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.opsched.cli.CliRun;

/** Runs opsched's Flink commands, and handles their files as a user would. */
final class Commands {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Commands() {}

  /** On a busy machine a source can be silent for the whole of a short watch. */
  static void profile(String url, Path profile) throws Exception {
    CliRun brief =
        CliRun.of("flink", "profile", url, "--seconds", 0.2, "--timeout", 120, "-o", profile);
    if (brief.err().contains("emitted nothing")) {
      run("flink", "profile", url, "--seconds", 5, "--timeout", 120, "-o", profile);
    } else {
      assertThat(brief.status()).as("%s", brief).isZero();
    }
  }

  /**
   * Sets a profile's speeds and costs. The measured ones, of TaskManagers that share a busy
   * machine, would seldom justify a move, and not the same one twice.
   */
  static void edit(Path profile, int cores, IntSupplier micros) throws IOException {
    JsonNode root = JSON.readTree(profile.toFile());
    root.get("processors").forEach(machine -> ((ObjectNode) machine).put("speed", cores));
    for (JsonNode operator : root.get("operators")) {
      // This one sees only a few files, and cannot be widened, so a high cost would end all advice.
      boolean idle = operator.get("id").asText().endsWith("CompactorCoordinator");
      ((ObjectNode) operator).put("cost", idle ? 0 : micros.getAsInt());
    }
    ((ObjectNode) root.get("flink")).put("noise", 0);
    JSON.writeValue(profile.toFile(), root);
  }

  /** Returns the groups of the placement that it saved. */
  static JsonNode advise(Path profile, Path placement, List<String> options) throws Exception {
    run(
        Stream.concat(Stream.of("flink", "advise", profile, "-o", placement), options.stream())
            .toArray());
    return JSON.reader()
        .with(JsonReadFeature.ALLOW_JAVA_COMMENTS)
        .readTree(Files.readString(placement))
        .path("groups");
  }

  private static void run(Object... args) {
    CliRun run = CliRun.of(args);
    assertThat(run.status()).as("%s", run).isZero();
  }
}
