package org.opsched.engine.flink.job;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.opsched.InvalidInputException;

/** Holds a placement against the job that it is to be applied to. */
final class PlacementCheck {
  private final Placement placement;
  private final JobShape shape;
  private final List<String> faults = new ArrayList<>();

  PlacementCheck(Placement placement, JobShape shape) {
    this.placement = placement;
    this.shape = shape;
  }

  void run() {
    findDifferences();
    refuseIfAny("does not fit the job", "Profile the job again for new advice, or edit the file.");
    Wiring wiring = new Wiring(shape);
    int[] parallelism = placement.parallelisms(shape);
    Rescaling rescaling = new Rescaling(wiring, placement.consent());
    faults.addAll(rescaling.obstacles(parallelism));
    findPartedCoLocations(wiring, parallelism);
    int missing = placement.book() ? placement.booking().missingSlots() : 0;
    if (missing > 0) {
      faults.add("the TaskManagers may be short of slots, by " + missing);
    }
    refuseIfAny("cannot run", "Edit the file, or profile the job again for new advice.");
    List<String> unvouched = rescaling.missingConsent(parallelism);
    if (!unvouched.isEmpty()) {
      throw new InvalidInputException(
          "the placement could change the job's results.\n"
              + String.join("\n", unvouched)
              + "\nOr else profile the job again for new advice.");
    }
  }

  private void refuseIfAny(String what, String remedy) {
    if (!faults.isEmpty()) {
      throw new InvalidInputException(
          "the placement " + what + ": " + String.join("; ", faults) + ". " + remedy);
    }
  }

  private void findDifferences() {
    List<String> ids = shape.operators().stream().map(JobShape.Operator::id).toList();
    compare(
        "operator",
        placement.groups().stream().flatMap(group -> group.operators().keySet().stream()).toList(),
        ids);
    compare(
        "edge", placement.edges(), shape.edges().stream().map(JobShape.Edge::toString).toList());
    placement.newChains().stream()
        .filter(id -> !ids.contains(id))
        .forEach(id -> faults.add("newChains names '" + id + "', which the job lacks"));
    faults.addAll(placement.consent().strangers(shape));
  }

  private void compare(String kind, List<String> inFile, List<String> inJob) {
    List<String> unmatched = new ArrayList<>(inJob);
    for (String item : inFile) {
      if (!unmatched.remove(item)) {
        faults.add("only the file has the " + kind + " '" + item + "'");
      }
    }
    unmatched.forEach(item -> faults.add("only the job has the " + kind + " '" + item + "'"));
  }

  /** Flink heeds only the co-location of a chain's head, so a chain that joins two stays whole. */
  private void findPartedCoLocations(Wiring wiring, int[] parallelism) {
    Map<String, Placement.Group> groupOf = placement.groupsByOperator();
    Map<String, Integer> firsts = new HashMap<>();
    for (int operator = 0; operator < wiring.operators; operator++) {
      String key = wiring.operator(operator).coLocation();
      Integer first = key.isEmpty() ? null : firsts.putIfAbsent(key, operator);
      String id = wiring.id(operator);
      if (first != null
          && !(Objects.equals(groupOf.get(id), groupOf.get(wiring.id(first)))
              && parallelism[operator] == parallelism[first]
              && !placement.newChains().contains(id))) {
        faults.add(
            "Flink co-locates '"
                + wiring.id(first)
                + "' and '"
                + id
                + "', so they need one group and parallelism, and no new chain");
      }
    }
  }
}
