package org.opsched.engine.calcite.parallel;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelDistribution;
import org.apache.calcite.rel.RelDistributions;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * How a node's rows lie among its replicas.
 *
 * @param keys for a hash, each key as the columns that are equal to it
 */
record Spread(Type type, List<ImmutableBitSet> keys) {
  enum Type {
    /** There is one replica. */
    SINGLE,
    /** Each row is in one replica, whichever that is. */
    SPLIT,
    HASHED,
    /** Each replica has all rows. */
    COPIED
  }

  static final Spread SINGLE = new Spread(Type.SINGLE, List.of());
  static final Spread SPLIT = new Spread(Type.SPLIT, List.of());
  static final Spread COPIED = new Spread(Type.COPIED, List.of());

  static Spread hashed(List<Integer> columns) {
    return new Spread(Type.HASHED, columns.stream().map(ImmutableBitSet::of).toList());
  }

  boolean isSplit() {
    return type == Type.SPLIT || type == Type.HASHED;
  }

  /** Follows the columns into a node's output; a hash whose key is lost says nothing any more. */
  Spread through(IntFunction<ImmutableBitSet> outputsOf) {
    List<ImmutableBitSet> mapped =
        keys.stream()
            .map(key -> ImmutableBitSet.union(key.asList().stream().map(outputsOf::apply).toList()))
            .toList();
    return mapped.stream().anyMatch(ImmutableBitSet::isEmpty) ? SPLIT : new Spread(type, mapped);
  }

  Spread shifted(int columns) {
    return through(column -> ImmutableBitSet.of(column + columns));
  }

  /** Joins two hashes whose keys are equal, position by position. */
  Spread and(Spread other) {
    return new Spread(
        type,
        IntStream.range(0, keys.size())
            .mapToObj(at -> keys.get(at).union(other.keys.get(at)))
            .toList());
  }

  RelDistribution toDistribution() {
    return switch (type) {
      case SINGLE -> RelDistributions.SINGLETON;
      case SPLIT -> RelDistributions.ROUND_ROBIN_DISTRIBUTED;
      case HASHED -> RelDistributions.hash(keys.stream().map(key -> key.nth(0)).toList());
      case COPIED -> RelDistributions.BROADCAST_DISTRIBUTED;
    };
  }
}
