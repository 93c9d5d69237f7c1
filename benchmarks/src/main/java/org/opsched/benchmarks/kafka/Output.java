package org.opsched.benchmarks.kafka;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;

/** A job's results, kept as a count and a hash for each user. The hash depends on their order. */
public final class Output {
  private record Trail(long records, long hash) {
    Trail then(Trail next) {
      return new Trail(records + next.records, hash * 0x9E3779B97F4A7C15L + next.hash);
    }
  }

  private final Map<Long, Trail> trails = new HashMap<>();

  void add(long user, String result) {
    trails.merge(user, new Trail(1, result.hashCode()), Trail::then);
  }

  public long records() {
    return trails.values().stream().mapToLong(Trail::records).sum();
  }

  /** Returns how far the job had read, as it gives one result for each event. */
  public Map<TopicPartition, Long> offsetsIn(Topic events) {
    return trails.entrySet().stream()
        .collect(
            Collectors.groupingBy(
                trail -> events.partitionOf(trail.getKey()),
                Collectors.summingLong(trail -> trail.getValue().records)));
  }

  public void requireSameAs(Output reference) {
    List<Long> changed =
        Stream.concat(trails.keySet().stream(), reference.trails.keySet().stream())
            .distinct()
            .filter(user -> !Objects.equals(trails.get(user), reference.trails.get(user)))
            .toList();
    if (!changed.isEmpty()) {
      throw new IllegalStateException(
          "the records or their order changed for %d of %d users; there are %d records for %d"
              .formatted(changed.size(), reference.trails.size(), records(), reference.records()));
    }
  }
}
