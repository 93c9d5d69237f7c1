package org.opsched.engine.flink.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.Reader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.opsched.InvalidInputException;
import org.opsched.text.Json;

/**
 * The content of a placement file. {@code rescale}, {@code rebalance} and {@code splits} are its
 * {@link Consent}.
 *
 * @param groups none, to run the job as its program built it
 * @param newChains the operators that start a thread of their own, though in their input's group
 * @param book whether slots ask for resources, so that they land where their groups say
 * @param taskManagers those that are booked
 * @param edges those of the job that this was made for, as {@link JobShape.Edge} prints them
 */
public record Placement(
    String job,
    List<Group> groups,
    List<String> newChains,
    List<String> rescale,
    List<String> rebalance,
    Map<String, Integer> splits,
    boolean book,
    List<TaskManager> taskManagers,
    List<String> edges) {
  /** Where a group runs if Flink chooses. */
  public static final String ANYWHERE = "any";

  private static final String HEADER =
      """
      // A placement for Flink: submit with -t opsched -Dopsched.placement=THIS_FILE.
      // "operators" gives each one's parallelism. It must be the program's, unless you vouch for
      // another under "rescale", "rebalance" and "splits".
      """;

  /** Checks what can be checked without the job. */
  public Placement {
    Set<String> names = new HashSet<>();
    Set<String> operators = new HashSet<>();
    for (Group group : groups) {
      if (!names.add(group.name)) {
        throw new InvalidInputException("two groups are named '" + group.name + "'");
      }
      if (group.operators.isEmpty()) {
        throw new InvalidInputException(
            "the group '" + group.name + "' has no operators; remove it");
      }
      requireKnownSite(group, book, taskManagers);
      group.operators.forEach(
          (id, parallelism) -> {
            if (!operators.add(id)) {
              throw new InvalidInputException("'" + id + "' is in two groups");
            }
            if (parallelism < 1 || parallelism > JobShape.MAX_PARALLELISM) {
              throw new InvalidInputException(
                  "the parallelism of '"
                      + id
                      + "' must be at least 1, and at most "
                      + JobShape.MAX_PARALLELISM);
            }
          });
    }
  }

  private static void requireKnownSite(Group group, boolean book, List<TaskManager> machines) {
    String intent = "the group '" + group.name + "' is to run on '" + group.where + "', ";
    if (!book && !group.where.equals(ANYWHERE)) {
      throw new InvalidInputException(
          intent
              + "which needs \"book\": true. Other jobs may then find no slots, and this one may not survive the loss of a TaskManager; \""
              + ANYWHERE
              + "\" lets Flink choose");
    }
    if (book && machines.isEmpty()) {
      throw new InvalidInputException(
          "\"book\" needs taskManagers; opsched flink advise --book lists them");
    }
    if (book
        && Pool.called(group.where).isEmpty()
        && machines.stream()
            .noneMatch(machine -> machine.named() && machine.name().equals(group.where))) {
      throw new InvalidInputException(
          intent + "which is not spread, apart or a named one of taskManagers");
    }
  }

  /**
   * Version 1 of the file is known by {@code steer}. It rescaled what the program left open, which
   * is the word for the whole job, and booked unasked, which it no longer does.
   */
  @JsonCreator
  static Placement fromFile(
      @JsonProperty("job") String job,
      @JsonProperty("groups") List<Group> groups,
      @JsonProperty("newChains") List<String> newChains,
      @JsonProperty("rescale") @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> rescale,
      @JsonProperty("rebalance") @JsonSetter(nulls = Nulls.AS_EMPTY) List<String> rebalance,
      @JsonProperty("splits") @JsonSetter(nulls = Nulls.AS_EMPTY) Map<String, Integer> splits,
      @JsonProperty("book") @JsonSetter(nulls = Nulls.AS_EMPTY) boolean book,
      @JsonProperty("steer") @JsonSetter(nulls = Nulls.SET) @Nullable Boolean steer,
      @JsonProperty("taskManagers") @JsonSetter(nulls = Nulls.AS_EMPTY) List<TaskManager> machines,
      @JsonProperty("edges") List<String> edges) {
    boolean first = steer != null && !groups.isEmpty();
    return new Placement(
        job,
        first && !book
            ? groups.stream()
                .map(group -> new Group(group.name, ANYWHERE, group.operators))
                .toList()
            : groups,
        newChains,
        first && rescale.isEmpty() ? List.of(Consent.WHOLE_JOB) : rescale,
        rebalance,
        splits,
        book,
        machines,
        edges);
  }

  /** Returns a placement for the job, which books the given machines, if any. */
  public static Placement of(
      JobShape job,
      List<Group> groups,
      List<String> newChains,
      Consent consent,
      List<TaskManager> booked) {
    return new Placement(
        job.name(),
        groups,
        newChains,
        consent.rescale(),
        consent.rebalance(),
        consent.splits(),
        !booked.isEmpty(),
        booked,
        job.edges().stream().map(JobShape.Edge::toString).toList());
  }

  /** Returns the placement that changes nothing. */
  public static Placement none(String job) {
    return new Placement(
        job, List.of(), List.of(), List.of(), List.of(), Map.of(), false, List.of(), List.of());
  }

  /** Reads a placement file. */
  public static Placement read(Reader text) throws IOException {
    JsonNode tree = Json.readTree(text);
    if (!tree.has("groups")) {
      throw new InvalidInputException(
          "this is not a placement, which has \"groups\"; opsched flink advise writes one");
    }
    return RecordJson.read(tree, Placement.class);
  }

  /** Returns the text of the file. */
  public String toText() {
    return (groups.isEmpty() ? "// No groups: the job runs as its program built it.\n" : HEADER)
        + RecordJson.format(RecordJson.tree(this));
  }

  /** Returns what its owner vouches for. */
  public Consent consent() {
    return new Consent(rescale, rebalance, splits);
  }

  /** Returns each operator's group. */
  public Map<String, Group> groupsByOperator() {
    Map<String, Group> byOperator = new HashMap<>();
    groups.forEach(group -> group.operators.keySet().forEach(id -> byOperator.put(id, group)));
    return byOperator;
  }

  /** Returns the parallelism that each of the job's operators gets. */
  public int[] parallelisms(JobShape shape) {
    Map<String, Integer> listed = new HashMap<>();
    groups.forEach(group -> listed.putAll(group.operators));
    return shape.operators().stream()
        .mapToInt(operator -> listed.getOrDefault(operator.id(), operator.parallelism()))
        .toArray();
  }

  /** Returns how the groups' slots are asked for, if they are booked. */
  public SlotPlanner.Plan booking() {
    return new SlotPlanner(taskManagers, SlotPlanner.Dealing.BOOKED)
        .plan(
            slotsOn(Pool.SPREAD.word()),
            slotsOn(Pool.APART.word()),
            taskManagers.stream().mapToInt(machine -> slotsOn(machine.name())).toArray());
  }

  private int slotsOn(String where) {
    return groups.stream().filter(group -> group.where.equals(where)).mapToInt(Group::slots).sum();
  }

  /** Throws, with every fault, unless this can be applied to the job. */
  public void requireFits(JobShape shape) {
    if (!groups.isEmpty()) {
      new PlacementCheck(this, shape).run();
    }
  }

  /**
   * One slot sharing group.
   *
   * @param where {@link #ANYWHERE}; or, if booked, a named TaskManager or the word of a {@link
   *     Pool}
   * @param operators each one's parallelism
   */
  public record Group(String name, String where, Map<String, Integer> operators) {
    /** Returns the slots that it takes. */
    public int slots() {
      return operators.values().stream().mapToInt(Integer::intValue).max().orElse(0);
    }
  }
}
