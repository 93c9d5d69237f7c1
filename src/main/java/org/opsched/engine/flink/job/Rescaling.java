package org.opsched.engine.flink.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.opsched.engine.flink.job.JobShape.Trait;

/**
 * The one definition of the parallelisms at which a job keeps its results. The advice searches
 * within it, and every placement is held to it as it is submitted.
 *
 * <p>The program's own are always right. Any other needs the owner's {@link Consent}, since a field
 * in a function cannot be seen, and must respect the job's {@link Ties}.
 */
public final class Rescaling {
  private final Wiring wiring;
  private final Consent consent;
  private final Ties ties;
  private final int[] built;
  private final boolean[] vouched;
  private final int[] splits;
  private final boolean[] mayRedeal;

  /** Works out what holds for each operator and edge. */
  public Rescaling(Wiring wiring, Consent consent) {
    this.wiring = wiring;
    this.consent = consent;
    ties = new Ties(wiring);
    built = wiring.job.operators().stream().mapToInt(JobShape.Operator::parallelism).toArray();
    vouched = new boolean[wiring.operators];
    splits = new int[wiring.operators];
    for (int operator = 0; operator < wiring.operators; operator++) {
      vouched[operator] = consent.covers(wiring.operator(operator));
      splits[operator] = consent.splits().getOrDefault(wiring.id(operator), 0);
    }
    mayRedeal = new boolean[wiring.edges];
    for (int edge = 0; edge < wiring.edges; edge++) {
      mayRedeal[edge] = !isTied(edge) && consent.rebalance().contains(wiring.edge(edge).ends());
    }
  }

  /** Returns whether the parallelisms, one for each operator, keep the job's results. */
  public boolean allows(int[] parallelism) {
    for (int operator = 0; operator < wiring.operators; operator++) {
      if (!allows(operator, parallelism[operator])) {
        return false;
      }
    }
    for (int edge = 0; edge < wiring.edges; edge++) {
      if (!allowsEnds(edge, parallelism[wiring.from[edge]], parallelism[wiring.to[edge]])) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether an operator can have a parallelism, as far as that is its own matter. */
  public boolean allows(int operator, int parallelism) {
    return parallelism == built[operator]
        || (vouched[operator]
            && obstacle(operator, parallelism).isEmpty()
            && !lacksSplits(operator, parallelism));
  }

  /** Returns whether an edge can join these parallelisms. */
  public boolean allowsEnds(int edge, int producers, int readers) {
    return mayRedeal[edge] || !redeals(edge, producers, readers);
  }

  /** Returns why an operator keeps its parallelism whatever is vouched for, or nothing. */
  public String whyHeld(int operator) {
    if (!wiring.operator(operator).fixed()) {
      return ties.held[operator];
    }
    return wiring.operator(operator).limit() == 1
        ? "its maximum parallelism is 1"
        : "the program sets its parallelism";
  }

  private String obstacle(int operator, int parallelism) {
    if (!whyHeld(operator).isEmpty()) {
      return whyHeld(operator);
    }
    if (parallelism > wiring.operator(operator).limit()) {
      return "its maximum is " + wiring.operator(operator).limit();
    }
    // Restored splits are dealt out anew. An assigner would take two that meet for one late stream.
    boolean mixesSplits =
        parallelism < built[operator]
            || (ties.feedsAssigner[operator]
                && built[operator] > 1
                && parallelism < splits[operator]);
    return setsEventTime(operator) && mixesSplits
        ? "splits that it reads apart would share a watermark"
        : "";
  }

  private boolean setsEventTime(int operator) {
    return wiring.isSource(operator)
        && (ties.feedsAssigner[operator] || wiring.operator(operator).is(Trait.WATERMARKS));
  }

  /** A reader without a split holds event time back for ever. */
  private boolean lacksSplits(int operator, int parallelism) {
    return setsEventTime(operator) && parallelism > Math.max(built[operator], splits[operator]);
  }

  private boolean isTied(int edge) {
    int reader = wiring.to[edge];
    return wiring.edge(edge).tied()
        || ties.feedsAssigner[reader]
        || (wiring.isForward(edge) && !ties.held[reader].isEmpty());
  }

  /**
   * Returns whether a producer's records, which went to one reader in order, would go to others.
   */
  private boolean redeals(int edge, int producers, int readers) {
    int producersBefore = built[wiring.from[edge]];
    int readersBefore = built[wiring.to[edge]];
    return switch (wiring.edge(edge).routing()) {
      case FORWARD -> producers != readers;
      case REBALANCE -> readersBefore == 1 && readers > 1;
      case RESCALE ->
          readersBefore <= producersBefore
              && producers * readersBefore != readers * producersBefore;
      case HASH, BROADCAST, OTHER -> false;
    };
  }

  /** Returns the least consent that the parallelisms need, in the words of the given one. */
  public Consent needed(int[] parallelism) {
    List<String> rescale = new ArrayList<>();
    Map<String, Integer> counts = new TreeMap<>();
    for (int operator = 0; operator < wiring.operators; operator++) {
      String id = wiring.id(operator);
      if (parallelism[operator] != built[operator]) {
        rescale.add(vouched[operator] && !consent.rescale().contains(id) ? Consent.WHOLE_JOB : id);
      }
      if (setsEventTime(operator) && parallelism[operator] > built[operator]) {
        counts.put(id, Math.max(splits[operator], parallelism[operator]));
      }
    }
    return new Consent(
        rescale.stream().distinct().toList(),
        redealt(parallelism).mapToObj(edge -> wiring.edge(edge).ends()).distinct().toList(),
        counts);
  }

  private IntStream redealt(int[] parallelism) {
    return IntStream.range(0, wiring.edges)
        .filter(
            edge -> redeals(edge, parallelism[wiring.from[edge]], parallelism[wiring.to[edge]]));
  }

  /** Returns what no consent would mend. */
  List<String> obstacles(int[] parallelism) {
    List<String> faults = new ArrayList<>();
    for (int operator = 0; operator < wiring.operators; operator++) {
      String obstacle = obstacle(operator, parallelism[operator]);
      if (parallelism[operator] != built[operator] && !obstacle.isEmpty()) {
        faults.add(
            "'%s' cannot go from parallelism %s to %s, as %s"
                .formatted(wiring.id(operator), built[operator], parallelism[operator], obstacle));
      }
    }
    redealt(parallelism)
        .filter(this::isTied)
        .forEach(
            edge ->
                faults.add(
                    "results depend on which subtask gets each record of '"
                        + wiring.edge(edge).ends()
                        + "', so the parallelisms of its ends must stay in proportion"));
    return faults;
  }

  /** Returns what the owner has yet to vouch for, each with the line of the file that does so. */
  List<String> missingConsent(int[] parallelism) {
    Consent enough = consent.and(needed(parallelism));
    List<String> faults = new ArrayList<>();
    if (!consent.rescale().containsAll(enough.rescale())) {
      faults.add(
          "It changes the program's parallelism. If no operator needs to see all of its records in one subtask, add "
              + line("rescale", enough.rescale()));
    }
    if (!consent.rebalance().containsAll(enough.rebalance())) {
      faults.add(
          "It deals out records that the program passes on in order. If neither their order nor their subtask matters, add "
              + line("rebalance", enough.rebalance()));
    }
    if (!consent.splits().equals(enough.splits())) {
      faults.add(
          "It widens a source, and a reader without a split would stop event time. If there are enough splits, such as Kafka partitions, add "
              + line("splits", enough.splits()));
    }
    return faults;
  }

  private static String line(String key, Object value) {
    return "the line \"" + key + "\": " + RecordJson.write(value) + ",";
  }
}
