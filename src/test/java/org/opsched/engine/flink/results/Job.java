package org.opsched.engine.flink.results;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Describes a job: a topic, a step that parses it, and some parts that read from that.
 *
 * @param parallelism the default, as {@code flink run -p} sets it
 * @param pinned the operators whose parallelism the program sets, by name
 */
record Job(
    Topic topic, int parallelism, Map<String, Integer> pinned, Set<Trait> traits, List<Part> parts)
    implements Serializable {
  enum Trait {
    UIDS,
    /** Watermarks come from an operator behind the parse step, and not from the source. */
    LATER_ASSIGNER
  }

  /** So much that mixing two partitions before the assigner makes records late. */
  static final int SKEW = 5 * Topic.WINDOW_MILLIS;

  /** Nothing after these needs the order that is lost when their records are dealt out. */
  private static final Set<String> PINNED_HARMLESSLY =
      Set.of("field counter", "state counter", "narrow");

  /**
   * Draws a job whose results are defined.
   *
   * @param vouched whether they must be right at any default parallelism, too, apart from what
   *     opsched can see: operator state, and readers without a partition
   */
  static Job draw(SplittableRandom random, boolean vouched) {
    List<Part> all = new ArrayList<>(List.of(Part.values()));
    Collections.shuffle(all, new Random(random.nextLong()));
    List<Part> parts = List.copyOf(all.subList(0, random.nextInt(1, 4)));
    Set<Trait> traits = EnumSet.allOf(Trait.class);
    traits.removeIf(unused -> random.nextBoolean());

    int parallelism = random.nextInt(1, 3);
    int readers = parallelism;
    Map<String, Integer> pinned = new TreeMap<>();
    if (!vouched && random.nextInt(3) == 0) {
      readers = 2;
      pinned.putAll(Map.of("topic", readers, "parse", readers));
    }
    if (vouched || parallelism > 1) {
      pinned.putAll(Map.of("field counter", 1, "narrow", 1));
    }
    if (parallelism > 1) {
      pinned.put("state counter", 1);
    }
    int partitions = random.nextInt(readers, 5);
    boolean neverMixed =
        !traits.contains(Trait.LATER_ASSIGNER) || (!vouched && partitions == readers);
    return new Job(
        new Topic(partitions, neverMixed ? SKEW : 0), parallelism, pinned, traits, parts);
  }

  /** Returns whether Flink alone gives the same results at another default parallelism. */
  boolean isDefinedAt(int other) {
    return PINNED_HARMLESSLY.containsAll(pinned.keySet())
        && (!parts.contains(Part.WINDOWS) || other <= topic.partitions())
        && (!parts.contains(Part.STATE_COUNTER) || pinned.containsKey("state counter"));
  }

  long recordsInRound() {
    return (parts.contains(Part.TWO_INPUTS) ? 2L : 1L) * topic.partitions() * Run.ROUND;
  }
}
