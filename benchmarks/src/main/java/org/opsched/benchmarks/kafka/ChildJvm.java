package org.opsched.benchmarks.kafka;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Java programs on this class path, each in a process of its own. */
final class ChildJvm {
  private ChildJvm() {}

  static ProcessBuilder running(String mainClass, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1", // the optimising compiler would take a core from the job
                "-cp",
                System.getProperty("java.class.path"),
                mainClass));
    command.addAll(arguments);
    return new ProcessBuilder(command);
  }
}
