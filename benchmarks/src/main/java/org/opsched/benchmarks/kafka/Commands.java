package org.opsched.benchmarks.kafka;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.opsched.benchmarks.flink.LocalCluster;
import org.opsched.cli.Main;

/** Calls {@code opsched flink} as a user does, in the cluster's directory. */
public record Commands(LocalCluster cluster) {
  // Flink fetches metrics every 10 s. A profile needs two such intervals to know its noise.
  private static final String TWO_INTERVALS = "15";
  private static final String ONE_INTERVAL = "8";

  public JsonNode profile() throws Exception {
    return json("profile", cluster.url(), "--seconds", TWO_INTERVALS);
  }

  /** Saves the advice for the last profile, and returns its report. */
  public String advise(List<String> options, String placement) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("advise", "profile.json", "-o", placement));
    arguments.addAll(options);
    return call(arguments);
  }

  /** Fails unless the job runs as planned. */
  public JsonNode compare(String placement) throws Exception {
    return json("compare", cluster.url(), "--seconds", ONE_INTERVAL, "--placement", placement);
  }

  private JsonNode json(String... arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--format", "json"));
    return new ObjectMapper().readTree(call(all));
  }

  private String call(List<String> arguments) throws Exception {
    List<String> all = new ArrayList<>(List.of("flink"));
    all.addAll(arguments);
    Process process =
        ChildJvm.running(Main.class.getName(), all)
            .directory(cluster.directory.toFile())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(
          "opsched "
              + String.join(" ", all)
              + " had status "
              + process.exitValue()
              + "\n"
              + output);
    }
    return output;
  }
}
