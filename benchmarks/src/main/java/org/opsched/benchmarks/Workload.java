package org.opsched.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;
import org.opsched.graph.OperatorGraph;
import org.opsched.graph.PlacementProblem;
import org.opsched.graph.Schedule;
import org.opsched.io.GraphFile;
import org.opsched.io.GraphFiles;
import org.opsched.testkit.GraphFamily;

/** A named problem to measure. */
record Workload(String name, PlacementProblem<?> problem) {
  /** Reads the {@code .json} files below the paths. Each must give its number of processors. */
  static List<Workload> read(List<Path> paths) throws IOException {
    List<Workload> workloads = new ArrayList<>();
    for (Path path : paths) {
      try (Stream<Path> below = Files.walk(path)) {
        for (Path file :
            below.filter(each -> each.toString().endsWith(".json")).sorted().toList()) {
          GraphFile graph = GraphFiles.read(file);
          int processors =
              graph
                  .processors()
                  .orElseThrow(() -> new InvalidInputException(file + " gives no \"processors\""));
          workloads.add(
              new Workload(
                  file.getFileName().toString().replaceFirst("\\.json$", ""),
                  graph.toProblem(processors)));
        }
      }
    }
    return workloads;
  }

  /**
   * Draws three sizes of each family, with processor counts and edge costs that follow the seed.
   */
  static List<Workload> generate(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    List<Workload> workloads = new ArrayList<>();
    for (GraphFamily family : GraphFamily.values()) {
      for (int size : new int[] {40, 300, 2000}) {
        int processors = 3 + random.nextInt((int) Math.sqrt(size));
        OperatorGraph<Integer> graph =
            family.generate(size, 0.1 + 0.9 * random.nextDouble(), random.nextLong());
        workloads.add(
            new Workload(
                family.name().toLowerCase(Locale.ROOT) + "-" + size + "-p" + processors,
                PlacementProblem.of(graph, processors)));
      }
    }
    return workloads;
  }

  /** Reads the paths named by the arguments, or generates instances if there are none. */
  static List<Workload> fromArguments(String... paths) throws IOException {
    return paths.length == 0 ? generate(1) : read(Arrays.stream(paths).map(Path::of).toList());
  }

  int size() {
    return problem.graph().operatorCount();
  }

  boolean hasEdges() {
    return problem.graph().edgeCount() > 0;
  }

  long responseTimeOf(int[] assignment) {
    return Schedule.ofIndices(problem, assignment).responseTime();
  }
}
