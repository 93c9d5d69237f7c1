package org.opsched.engine.flink.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a job wrote: for each output and key, the values in their order of arrival. */
record Results(Map<String, Map<String, List<String>>> outputs) {
  static Results of(Run run, Path files) throws IOException {
    Results results = new Results(new TreeMap<>());
    run.lines.stream()
        .sorted(Comparator.comparingLong(Recorder.Line::arrival))
        .forEach(line -> results.add(line.output(), line.text()));
    try (Stream<Path> all = Files.list(files)) {
      // A file is hidden until it is committed.
      for (Path file :
          all.filter(file -> !file.getFileName().toString().startsWith(".")).toList()) {
        Files.readAllLines(file).forEach(text -> results.add("files", text));
      }
    }
    return results;
  }

  /** A text without a value is its own key, so only how often it occurs is compared. */
  private void add(String output, String text) {
    outputs
        .computeIfAbsent(output, unused -> new TreeMap<>())
        .computeIfAbsent(text.split(": ", 2)[0], unused -> new ArrayList<>())
        .add(text);
  }

  /** Returns a line for each output that differs, with the first of its keys that does. */
  List<String> differencesFrom(Results expected) {
    List<String> differences = new ArrayList<>();
    for (String output : keysOfBoth(outputs, expected.outputs)) {
      Map<String, List<String>> found = outputs.getOrDefault(output, Map.of());
      Map<String, List<String>> wanted = expected.outputs.getOrDefault(output, Map.of());
      keysOfBoth(found, wanted).stream()
          .filter(key -> !Objects.equals(found.get(key), wanted.get(key)))
          .findFirst()
          .map(
              key ->
                  describe(found.getOrDefault(key, List.of()), wanted.getOrDefault(key, List.of())))
          .ifPresent(difference -> differences.add(output + " has " + difference));
    }
    return differences;
  }

  private static Set<String> keysOfBoth(Map<String, ?> one, Map<String, ?> other) {
    Set<String> keys = new TreeSet<>(one.keySet());
    keys.addAll(other.keySet());
    return keys;
  }

  private static String describe(List<String> found, List<String> wanted) {
    int same = 0;
    while (same < Math.min(found.size(), wanted.size())
        && found.get(same).equals(wanted.get(same))) {
      same++;
    }
    return "%d records of a key for %d, and after %d of them %s for %s"
        .formatted(
            found.size(),
            wanted.size(),
            same,
            found.stream().skip(same).limit(3).toList(),
            wanted.stream().skip(same).limit(3).toList());
  }
}
