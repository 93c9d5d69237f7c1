package org.opsched.engine.flink.rest;

import static org.opsched.engine.flink.rest.RunningJob.elements;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.opsched.engine.flink.job.Pool;
import org.opsched.engine.flink.job.TaskManager;

/**
 * The TaskManagers that a job could use.
 *
 * @param machines by Flink's id, in the order of their names
 * @param steerable false under the adaptive scheduler, which knows only ordinary slots
 * @param balanced whether Flink gives each new slot to the least used TaskManager
 */
record RunningCluster(Map<String, TaskManager> machines, boolean steerable, boolean balanced) {
  static RunningCluster read(RestClient flink, String job) {
    List<JsonNode> listed = elements(flink.get("/taskmanagers").path("taskmanagers")).toList();
    Map<String, Integer> owners = new HashMap<>();
    listed.forEach(
        machine -> resources(machine).forEach(name -> owners.merge(name, 1, Integer::sum)));
    Map<String, TaskManager> found = new HashMap<>();
    for (JsonNode machine : listed) {
      String id = machine.path("id").asText();
      List<JsonNode> slots = elements(flink.get(path(id)).path("allocatedSlots")).toList();
      List<JsonNode> taken =
          slots.stream().filter(slot -> !slot.path("jobId").asText().equals(job)).toList();
      int free =
          Math.max(machine.path("slotsNumber").asInt() - taken.size(), slots.size() - taken.size());
      Optional<String> name =
          resources(machine).stream()
              .filter(
                  resource ->
                      owners.getOrDefault(resource, 0) == 1 && Pool.called(resource).isEmpty())
              .findFirst();
      if (free > 0
          && left(machine, taken, "cpuCores") > 0
          && megabytesLeft(machine, taken, "taskHeapMemory") >= 1) {
        found.put(
            id,
            new TaskManager(
                name.orElse(id),
                name.isPresent(),
                free,
                left(machine, taken, "cpuCores"),
                megabytesLeft(machine, taken, "taskHeapMemory"),
                megabytesLeft(machine, taken, "managedMemory"),
                taken.size()));
      }
    }
    Map<String, TaskManager> machines = new LinkedHashMap<>();
    found.entrySet().stream()
        .sorted(Map.Entry.comparingByValue(Comparator.comparing(TaskManager::name)))
        .forEach(entry -> machines.put(entry.getKey(), entry.getValue()));
    JsonNode settings = flink.get("/jobmanager/config");
    return new RunningCluster(
        machines,
        !isSet(settings, "jobmanager.scheduler", "adaptive")
            && !isSet(settings, "scheduler-mode", "reactive"),
        isSet(settings, "taskmanager.load-balance.mode", "slots"));
  }

  static String path(String machine) {
    return "/taskmanagers/"
        + URLEncoder.encode(machine, StandardCharsets.UTF_8).replace("+", "%20");
  }

  private static List<String> resources(JsonNode machine) {
    return machine.path("totalResource").path("extendedResources").properties().stream()
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  private static double left(JsonNode machine, List<JsonNode> taken, String resource) {
    return machine.path("totalResource").path(resource).asDouble()
        - taken.stream().mapToDouble(slot -> slot.path("resource").path(resource).asDouble()).sum();
  }

  /** The API rounds down to whole MB, so each of the others' slots may hold up to one more. */
  private static int megabytesLeft(JsonNode machine, List<JsonNode> taken, String resource) {
    return (int) Math.max(0, left(machine, taken, resource) - taken.size());
  }

  private static boolean isSet(JsonNode settings, String key, String value) {
    return elements(settings)
        .anyMatch(
            setting ->
                setting.path("key").asText().equals(key)
                    && setting.path("value").asText().equalsIgnoreCase(value));
  }
}
