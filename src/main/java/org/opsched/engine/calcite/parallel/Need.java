package org.opsched.engine.calcite.parallel;

import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * What a node asks of an input.
 *
 * @param accepts the spreads that will do as they are
 * @param otherwise what an exchange is to give if there is none of those
 * @param order the order in which that exchange merges its inputs; empty if it need not
 */
record Need(Predicate<Spread> accepts, @Nullable Spread otherwise, RelCollation order) {
  static final Need SINGLE = of(Spread.SINGLE::equals, Spread.SINGLE);
  static final Need COPIED = of(Spread.COPIED::equals, Spread.COPIED);
  static final Need SPLIT = of(Spread::isSplit, Spread.SPLIT);

  /**
   * Takes copies only if they are there, since to copy rows and then work on them gains nothing.
   */
  static final Need ALREADY_COPIED = of(Spread.COPIED::equals, null);

  private static Need of(Predicate<Spread> accepts, @Nullable Spread otherwise) {
    return new Need(accepts, otherwise, RelCollations.EMPTY);
  }

  /** Rows that agree in these columns, of which there are some, must be in one replica. */
  static Need grouped(ImmutableBitSet columns) {
    return of(
        spread ->
            spread.type() == Spread.Type.HASHED
                && spread.keys().stream().allMatch(columns::intersects),
        Spread.hashed(columns.asList()));
  }

  /**
   * Rows must be hashed on just these columns, in this order, to meet those of another input.
   * Calcite sorts the keys of a distribution, so an exchange can give only rising columns.
   */
  static Need hashed(List<Integer> columns) {
    return of(
        spread ->
            spread.keys().size() == columns.size()
                && IntStream.range(0, columns.size())
                    .allMatch(at -> spread.keys().get(at).get(columns.get(at))),
        ImmutableBitSet.of(columns).asList().equals(columns) ? Spread.hashed(columns) : null);
  }

  /** The sorted rows of several replicas must be merged into one. */
  static Need merged(RelCollation order) {
    return new Need(spread -> false, Spread.SINGLE, order);
  }
}
