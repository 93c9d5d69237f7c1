package org.opsched.engine.flink.submit;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.flink.api.common.ExecutionConfig;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.DeploymentOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.jobgraph.JobType;
import org.apache.flink.runtime.jobgraph.SavepointRestoreSettings;
import org.apache.flink.runtime.util.EnvironmentInformation;
import org.apache.flink.streaming.api.graph.StreamEdge;
import org.apache.flink.streaming.api.graph.StreamGraph;
import org.apache.flink.streaming.api.graph.StreamNode;
import org.apache.flink.streaming.runtime.partitioner.ForwardPartitioner;
import org.apache.flink.streaming.runtime.partitioner.RebalancePartitioner;
import org.opsched.InvalidInputException;
import org.opsched.engine.flink.job.Consent;
import org.opsched.engine.flink.job.JobShape;
import org.opsched.engine.flink.job.Placement;
import org.opsched.engine.flink.job.RecordJson;
import org.opsched.engine.flink.job.Submission;

/**
 * The one route by which a job is changed: applies a placement, keeps its state restorable, and
 * attaches the job's description for the profiler.
 */
public final class JobPlacer {
  /** A group of a placement is this slot sharing group, with its name appended. */
  public static final String GROUP_PREFIX = "opsched-";

  /** In a job's own settings once it is placed: which placement that was. */
  private static final String PLACED = "opsched.placed";

  private final StreamGraph job;
  private final BuiltJob built;
  private final Map<StreamNode, String> names;
  private final JobShape shape;

  /** Reads the job, and changes nothing yet. */
  public JobPlacer(StreamGraph job) {
    if (EnvironmentInformation.getVersion().startsWith("1.")) {
      throw new InvalidInputException("opsched needs Flink 2");
    }
    if (job.getJobType() != JobType.STREAMING) {
      throw new InvalidInputException(
          "a batch job cannot be placed, as Flink would deal the records of a cut chain out anew");
    }
    this.job = job;
    built = new BuiltJob(job);
    names = OperatorNames.of(built.nodes);
    shape = new JobDescriber(built, names).shape();
  }

  /** Returns the edges within chains at which a cut might change what the job does. */
  public static List<StreamEdge> unsafeToCut(StreamGraph job) {
    BuiltJob built = new BuiltJob(job);
    return built.edges.stream()
        .filter(edge -> built.sharedTask(edge) && !new Transport(edge, built).isFaithful())
        .toList();
  }

  /** Returns whether the job was placed earlier, and throws if that was not as is now asked. */
  static boolean isPlaced(StreamGraph job, Placement asked) {
    String earlier = job.getJobConfiguration().getString(PLACED, "");
    if (!earlier.isEmpty() && !asked.groups().isEmpty() && !earlier.equals(digest(asked))) {
      throw new InvalidInputException(
          "the program has placed the job already; unset opsched.placement");
    }
    return !earlier.isEmpty();
  }

  private static String digest(Placement placement) {
    return Integer.toHexString(placement.hashCode());
  }

  JobShape shape() {
    return shape;
  }

  /** Returns the placement that puts each operator in the given group, and does nothing else. */
  public Placement grouping(Map<StreamNode, String> groups) {
    Map<String, Placement.Group> listed = new LinkedHashMap<>();
    names.forEach(
        (node, id) ->
            listed
                .computeIfAbsent(
                    Objects.requireNonNull(groups.get(node)),
                    name -> new Placement.Group(name, Placement.ANYWHERE, new LinkedHashMap<>()))
                .operators()
                .put(id, Math.max(1, node.getParallelism())));
    return Placement.of(shape, List.copyOf(listed.values()), List.of(), Consent.NONE, List.of());
  }

  /** Nothing changes if the placement does not fit the job, or the state that it is to restore. */
  public void place(Placement placement, SavepointRestoreSettings restore, ClassLoader userCode) {
    boolean placing = !placement.groups().isEmpty();
    String obstacle = obstacle();
    if (placing && !obstacle.isEmpty()) {
      throw new InvalidInputException("the job cannot be placed: " + obstacle);
    }
    placement.requireFits(shape);
    requireSchedulable(placement);
    SavedState saved = new SavedState(restore, userCode, runsInJobManager());
    StateKeeper state = new StateKeeper(built, saved);
    InFlightRecords inFlight = new InFlightRecords(built, saved, userCode);
    try {
      if (placing) {
        regroup(placement);
      }
      if (placing || state.isNeededUnplaced()) {
        state.keep();
        inFlight.mark();
      }
      inFlight.check(placing);
    } catch (InvalidInputException e) {
      built.revert();
      throw e;
    }
    if (placing) {
      built.edges.stream()
          .filter(edge -> built.sharedTask(edge) && !Chaining.sharesTask(edge, job))
          .filter(edge -> edge.getPartitioner() instanceof ForwardPartitioner<?>)
          .forEach(edge -> new Transport(edge, built).admitNulls());
      Booking.apply(job, placement);
      job.getJobConfiguration().setString(PLACED, digest(placement));
    }
    ExecutionConfig config = job.getExecutionConfig();
    Map<String, String> parameters = new HashMap<>(config.getGlobalJobParameters().toMap());
    parameters.put(
        Submission.PARAMETER, RecordJson.write(new Submission(shape, placement, obstacle)));
    config.setGlobalJobParameters(Configuration.fromMap(parameters));
  }

  /** Application mode sets this target. */
  private boolean runsInJobManager() {
    return "embedded".equals(job.getJobConfiguration().get(DeploymentOptions.TARGET));
  }

  private String obstacle() {
    if (job.getJobConfiguration().containsKey(PLACED)) {
      return "it is placed already, and its cuts would stay; build its StreamGraph again";
    }
    if (!job.getJobConfiguration().get(PipelineOptions.PARALLELISM_OVERRIDES).isEmpty()) {
      return PipelineOptions.PARALLELISM_OVERRIDES.key()
          + " would rescale parts of the chains that placing cuts; unset it";
    }
    return built.nodes.stream()
        .map(node -> Objects.requireNonNullElse(node.getSlotSharingGroup(), ""))
        .filter(group -> !group.startsWith(GROUP_PREFIX))
        .filter(group -> job.getSlotSharingGroupResource(group).isPresent())
        .findFirst()
        .map(
            group ->
                "its group '"
                    + group
                    + "' declares resources, which placing would drop; declare them for the placement's groups, as "
                    + GROUP_PREFIX
                    + "NAME")
        .orElse("");
  }

  /** The adaptive scheduler scales each group on its own, also across a forward edge. */
  private void requireSchedulable(Placement placement) {
    Configuration settings = job.getJobConfiguration();
    boolean adaptive =
        settings.get(JobManagerOptions.SCHEDULER) == JobManagerOptions.SchedulerType.Adaptive
            || settings.get(JobManagerOptions.SCHEDULER_MODE) != null;
    if (adaptive && (placement.groups().size() > 1 || placement.book())) {
      throw new InvalidInputException(
          "the adaptive scheduler rescales each group on its own, and books nothing; give the placement one group, and no \"book\"");
    }
  }

  private void regroup(Placement placement) {
    Map<String, Placement.Group> groups = placement.groupsByOperator();
    names.forEach(
        (node, id) -> {
          Placement.Group group = Objects.requireNonNull(groups.get(id));
          node.setSlotSharingGroup(GROUP_PREFIX + group.name());
          int parallelism = Objects.requireNonNull(group.operators().get(id));
          if (parallelism != Math.max(1, node.getParallelism())) {
            job.setParallelism(node.getId(), parallelism, true);
          }
        });
    names.forEach(
        (node, id) -> {
          rebalanceUnequalInputs(node);
          if (placement.newChains().contains(id)) {
            node.getInEdges().forEach(edge -> Chaining.cut(edge, job));
          }
        });
  }

  /** Does what Flink does when it builds a job. */
  private void rebalanceUnequalInputs(StreamNode reader) {
    List<StreamEdge> inputs = reader.getInEdges();
    for (StreamEdge edge : inputs) {
      if (edge.getPartitioner() instanceof ForwardPartitioner<?>
          && job.getSourceVertex(edge).getParallelism() != reader.getParallelism()) {
        edge.setPartitioner(new RebalancePartitioner<>());
      }
    }
    boolean unaligned =
        inputs.stream().allMatch(edge -> edge.getPartitioner().isSupportsUnalignedCheckpoint());
    inputs.forEach(edge -> edge.setSupportsUnalignedCheckpoints(unaligned));
  }
}
