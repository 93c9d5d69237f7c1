package org.opsched.engine.flink;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.submit.Chaining;
import org.opsched.engine.flink.submit.JobPlacer;
import org.opsched.graph.Schedule;

/**
 * A schedule as slot sharing groups, and what they would change. Immutable; only {@link #apply()}
 * touches the job.
 *
 * <p>Processor k becomes the group {@code opsched-k}. Groups never share a slot, but Flink picks
 * the TaskManager of each slot: with {@code taskmanager.load-balance.mode: SLOTS}, it spreads them.
 */
public final class FlinkPlacement {
  private final StreamGraph job;
  private final Map<StreamNode, String> groups;
  private final List<StreamEdge> brokenChains;

  private FlinkPlacement(
      StreamGraph job, Map<StreamNode, String> groups, List<StreamEdge> brokenChains) {
    this.job = job;
    this.groups = groups;
    this.brokenChains = brokenChains;
  }

  /**
   * Works out the groups for a schedule of this job.
   *
   * @throws InvalidInputException if the schedule is another job's, or parts co-located operators
   */
  @SuppressWarnings("ReferenceEquality")
  public static FlinkPlacement of(StreamGraph job, Schedule<StreamNode> schedule) {
    List<StreamNode> scheduled = schedule.problem().graph().operators();
    // Nodes are equal if their ids are, so those of two jobs must be told apart by identity.
    if (scheduled.size() != job.getStreamNodes().size()
        || scheduled.stream().anyMatch(node -> job.getStreamNode(node.getId()) != node)) {
      throw new InvalidInputException(
          "the schedule is not of this StreamGraph; build its problem from the one that will run");
    }
    for (List<StreamNode> coLocated : FlinkJobs.coLocated(job)) {
      if (coLocated.stream().map(schedule::processorOf).distinct().count() > 1) {
        throw new InvalidInputException(
            "Flink co-locates " + names(coLocated) + ", but the schedule parts them");
      }
    }
    Map<StreamNode, String> groups = new LinkedHashMap<>();
    scheduled.forEach(
        node -> groups.put(node, JobPlacer.GROUP_PREFIX + schedule.processorOf(node)));
    List<StreamEdge> brokenChains =
        FlinkJobs.edges(job).stream()
            .filter(
                edge ->
                    schedule.processorOf(job.getSourceVertex(edge))
                        != schedule.processorOf(job.getTargetVertex(edge)))
            .filter(edge -> Chaining.chains(edge, job))
            .toList();
    return new FlinkPlacement(job, Collections.unmodifiableMap(groups), brokenChains);
  }

  /** Returns each operator's group. */
  public Map<StreamNode, String> groups() {
    return groups;
  }

  /** Returns the slots that the placed job needs: the sum of each group's greatest parallelism. */
  public int slotsNeeded() {
    Map<String, Integer> widest = new HashMap<>();
    groups.forEach(
        (node, group) -> widest.merge(group, Math.max(1, node.getParallelism()), Math::max));
    return widest.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns the edges that were within a chain, and whose records will now be serialised. */
  public List<StreamEdge> brokenChains() {
    return brokenChains;
  }

  /**
   * Sets the group of every node of the job, replacing those that it had, just as a placement file
   * would. Saved state restores with or without uids, and the job can be profiled. Nothing changes
   * if this throws.
   *
   * @throws InvalidInputException if this is a batch job, if a group that would be replaced
   *     declares resources, or if the state that the job is set to restore would not be safe
   */
  public void apply() {
    Map<StreamNode, String> names = new HashMap<>(groups);
    names.replaceAll((node, group) -> group.substring(JobPlacer.GROUP_PREFIX.length()));
    JobPlacer placer = new JobPlacer(job);
    placer.place(
        placer.grouping(names),
        job.getSavepointRestoreSettings(),
        Thread.currentThread().getContextClassLoader());
  }

  @Override
  public String toString() {
    return groups.values().stream().distinct().count()
        + " groups in "
        + slotsNeeded()
        + " slots; chains broken: "
        + brokenChains.size();
  }

  private static String names(List<StreamNode> nodes) {
    return nodes.stream()
        .map(node -> "'" + node.getOperatorName() + "'")
        .collect(Collectors.joining(", "));
  }
}
