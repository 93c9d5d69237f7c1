package org.opsched.engine.flink.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.Readings;
import org.opsched.engine.flink.job.RecordJson;

/**
 * One reading of all the probe's gauges.
 *
 * @param missing the subtasks and TaskManagers that gave none
 * @param withoutProbe the TaskManagers that serve Flink's own metrics, but not ours
 */
record Snapshot(
    Map<String, Readings.Machine> machines,
    Map<Key, Readings.Task> tasks,
    List<String> missing,
    List<String> withoutProbe) {
  /** Keeps a request within the 4,096 characters that Flink's server takes. */
  private static final int GAUGES_PER_REQUEST = 200;

  private static final String BUILT_IN_GAUGE = "Status.JVM.CPU.Time";

  record Key(String chain, int subtask) {}

  static Snapshot read(RestClient flink, RunningJob job, RunningCluster cluster) {
    Snapshot snapshot = empty();
    cluster.machines().keySet().forEach(machine -> snapshot.readMachine(flink, machine));
    job.chains().forEach(chain -> snapshot.readChain(flink, job, chain));
    return snapshot;
  }

  private static Snapshot empty() {
    return new Snapshot(new HashMap<>(), new HashMap<>(), new ArrayList<>(), new ArrayList<>());
  }

  /** Returns true if one request shows that a new reading would not be fresher than this. */
  boolean isStillServed(RestClient flink) {
    if (!missing.isEmpty()) {
      return false;
    }
    String id = machines.keySet().iterator().next();
    Snapshot sample = empty();
    sample.readMachine(flink, id);
    return machine(id).equals(sample.machines.get(id));
  }

  private void readMachine(RestClient flink, String machine) {
    Map<String, String> gauges =
        gauges(flink, RunningCluster.path(machine), Readings.MACHINE_GAUGE + "," + BUILT_IN_GAUGE);
    String text = gauges.get(Readings.MACHINE_GAUGE);
    if (text != null && !text.isEmpty()) {
      requireNoFault("the TaskManager " + machine, text);
      machines.put(machine, RecordJson.read(text, Readings.Machine.class));
      return;
    }
    missing.add("the TaskManager " + machine);
    if (text == null && gauges.containsKey(BUILT_IN_GAUGE)) {
      withoutProbe.add(machine);
    }
  }

  private void readChain(RestClient flink, RunningJob job, RunningJob.Chain chain) {
    int count = chain.subtasks().size();
    Map<String, String> gauges = new HashMap<>();
    for (int first = 0; first < count; first += GAUGES_PER_REQUEST) {
      String names =
          IntStream.range(first, Math.min(count, first + GAUGES_PER_REQUEST))
              .mapToObj(Snapshot::gauge)
              .collect(Collectors.joining(","));
      gauges.putAll(gauges(flink, "/jobs/" + job.id() + "/vertices/" + chain.id(), names));
    }
    for (int subtask = 0; subtask < count; subtask++) {
      if (chain.subtasks().get(subtask).finished()) {
        continue;
      }
      String text = gauges.getOrDefault(gauge(subtask), "");
      requireNoFault("'" + chain.name() + "'", text);
      if (text.isEmpty()) {
        missing.add("subtask " + subtask + " of '" + chain.name() + "'");
      } else {
        tasks.put(new Key(chain.id(), subtask), RecordJson.read(text, Readings.Task.class));
      }
    }
  }

  private static void requireNoFault(String owner, String gauge) {
    if (gauge.startsWith(Readings.FAULT)) {
      throw new InvalidInputException(
          "the probe cannot measure " + owner + ": " + gauge.substring(Readings.FAULT.length()));
    }
  }

  private static String gauge(int subtask) {
    return subtask + "." + Readings.TASK_GAUGE;
  }

  private static Map<String, String> gauges(RestClient flink, String owner, String names) {
    Map<String, String> values = new HashMap<>();
    for (JsonNode gauge : flink.get(owner + "/metrics?get=" + names)) {
      values.put(gauge.path("id").asText(), gauge.path("value").asText());
    }
    return values;
  }

  Readings.Machine machine(String id) {
    return Objects.requireNonNull(machines.get(id));
  }

  /** Returns whether this is complete, and none of it is what the JobManager had served before. */
  boolean isFresherThan(Snapshot earlier) {
    return missing.isEmpty()
        && machines.entrySet().stream()
            .noneMatch(entry -> entry.getValue().equals(earlier.machines.get(entry.getKey())))
        && tasks.entrySet().stream()
            .noneMatch(entry -> entry.getValue().equals(earlier.tasks.get(entry.getKey())));
  }

  /** Returns the least time that has passed on any TaskManager, in ns. */
  long timeSince(Snapshot earlier) {
    return machines.keySet().stream()
        .mapToLong(id -> machine(id).clock() - earlier.machine(id).clock())
        .min()
        .orElseThrow();
  }
}
