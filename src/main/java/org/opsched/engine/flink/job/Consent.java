package org.opsched.engine.flink.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.opsched.InvalidInputException;

/**
 * What a job's owner vouches for. Without it, no parallelism and no partitioner changes.
 *
 * @param rescale the operators whose results are right at any parallelism, or {@link #WHOLE_JOB}
 * @param rebalance the edges, as {@link JobShape.Edge#ends}, whose records may change order
 * @param splits for a source, the number of readers that are sure to get a split
 */
public record Consent(List<String> rescale, List<String> rebalance, Map<String, Integer> splits) {
  /** Stands for the operators that {@code flink run -p} would rescale. */
  public static final String WHOLE_JOB = "*";

  /** Vouches for nothing. */
  public static final Consent NONE = new Consent(List.of(), List.of(), Map.of());

  /** Checks the counts. */
  public Consent {
    splits.forEach(
        (source, count) -> {
          if (count < 1) {
            throw new InvalidInputException("the splits of '" + source + "' must be at least 1");
          }
        });
  }

  /**
   * A program that calls {@code env.setParallelism(1)} cannot always be told from one that {@code
   * -p} would widen. So the word for the whole job leaves out what is seen to keep its own count.
   */
  public boolean covers(JobShape.Operator operator) {
    return rescale.contains(operator.id())
        || (rescale.contains(WHOLE_JOB) && !operator.is(JobShape.Trait.OWN_STATE));
  }

  /** Returns both consents together. Of two counts of splits, the other's stands. */
  public Consent and(Consent other) {
    Map<String, Integer> counts = new TreeMap<>(splits);
    counts.putAll(other.splits);
    return new Consent(
        Stream.concat(rescale.stream(), other.rescale.stream()).distinct().toList(),
        Stream.concat(rebalance.stream(), other.rebalance.stream()).distinct().toList(),
        counts);
  }

  /** Returns a sentence for each name that means nothing in the job. */
  public List<String> strangers(JobShape job) {
    List<String> operators = job.operators().stream().map(JobShape.Operator::id).toList();
    List<String> sources = new ArrayList<>(operators);
    job.edges().forEach(edge -> sources.remove(edge.to()));
    return Stream.of(
            strangers("rescale", rescale.stream().filter(id -> !id.equals(WHOLE_JOB)), operators),
            strangers(
                "rebalance",
                rebalance.stream(),
                job.edges().stream().map(JobShape.Edge::ends).toList()),
            strangers("splits", splits.keySet().stream(), sources))
        .flatMap(sentences -> sentences)
        .toList();
  }

  private static Stream<String> strangers(String key, Stream<String> names, List<String> known) {
    return names
        .filter(name -> !known.contains(name))
        .map(name -> key + " names '" + name + "', which is not one of " + known);
  }
}
