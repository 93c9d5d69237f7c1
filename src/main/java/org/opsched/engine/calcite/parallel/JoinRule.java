package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.util.Util;
import org.apache.calcite.util.mapping.IntPair;

/**
 * A join may hash both inputs on any of its equalities. It may copy an input if whether that one's
 * rows are unmatched never shows, since each replica sees only some of the partners.
 */
public final class JoinRule {
  private static final Set<JoinRelType> LEFT_ROW_BY_ROW =
      EnumSet.of(
          JoinRelType.INNER,
          JoinRelType.LEFT,
          JoinRelType.SEMI,
          JoinRelType.ANTI,
          JoinRelType.ASOF,
          JoinRelType.LEFT_ASOF);

  private final JoinRelType type;
  private final int leftColumns;
  private final List<IntPair> pairs;
  private final boolean joinsItself;

  JoinRule(Join join) {
    type = join.getJoinType();
    joinsItself = join.getLeft().stripped().equals(join.getRight().stripped());
    leftColumns = join.getLeft().getRowType().getFieldCount();
    pairs =
        join.analyzeCondition().pairs().stream()
            .filter(
                pair ->
                    NodeRules.hashAlike(join.getLeft(), pair.source, join.getRight(), pair.target))
            .toList();
  }

  /** Returns whether one node is both inputs, and there is no key to hash it on. */
  boolean crossesItself() {
    return joinsItself && pairs.isEmpty();
  }

  List<Way> ways(List<List<Spread>> offered) {
    List<Way> ways = new ArrayList<>();
    boolean known =
        LEFT_ROW_BY_ROW.contains(type) || type == JoinRelType.RIGHT || type == JoinRelType.FULL;
    if (known && !pairs.isEmpty()) {
      Set<List<IntPair>> choices = new LinkedHashSet<>(List.of(rising(pairs)));
      offered
          .get(0)
          .forEach(spread -> matching(spread, pair -> pair.source).ifPresent(choices::add));
      offered
          .get(1)
          .forEach(spread -> matching(spread, pair -> pair.target).ifPresent(choices::add));
      choices.forEach(keys -> ways.add(hashed(keys)));
    }
    boolean copies = !joinsItself || pairs.isEmpty();
    if (copies && LEFT_ROW_BY_ROW.contains(type)) {
      ways.add(
          new Way(
              List.of(Need.SPLIT, Need.COPIED),
              spreads -> joinsItself ? Spread.SPLIT : spreads.get(0)));
    }
    if (copies && (type == JoinRelType.RIGHT || (type == JoinRelType.INNER && !joinsItself))) {
      ways.add(
          new Way(
              List.of(Need.COPIED, Need.SPLIT),
              spreads -> joinsItself ? Spread.SPLIT : spreads.get(1).shifted(leftColumns)));
    }
    ways.add(Way.serial(2));
    return ways;
  }

  /** Returns the most equalities whose columns rise on both sides, as exchanges need. */
  public static List<IntPair> rising(List<IntPair> equalities) {
    List<List<IntPair>> chains = new ArrayList<>();
    for (IntPair next :
        equalities.stream().sorted(Comparator.comparingInt(pair -> pair.source)).toList()) {
      List<IntPair> longest =
          chains.stream()
              .filter(
                  chain ->
                      Util.last(chain).source < next.source
                          && Util.last(chain).target < next.target)
              .max(Comparator.comparingInt(List::size))
              .orElse(List.of());
      chains.add(Stream.concat(longest.stream(), Stream.of(next)).toList());
    }
    return chains.stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
  }

  /** Returns the equalities on which an input is hashed already, if it is on nothing else. */
  private Optional<List<IntPair>> matching(Spread spread, ToIntFunction<IntPair> side) {
    List<IntPair> found =
        spread.keys().stream()
            .flatMap(key -> pairs.stream().filter(pair -> key.get(side.applyAsInt(pair))).limit(1))
            .toList();
    return Optional.of(found).filter(all -> !all.isEmpty() && all.size() == spread.keys().size());
  }

  /** A row that is padded with nulls lies by the key of its other half. */
  private Way hashed(List<IntPair> keys) {
    return new Way(
        List.of(
            Need.hashed(keys.stream().map(pair -> pair.source).toList()),
            Need.hashed(keys.stream().map(pair -> pair.target).toList())),
        spreads ->
            switch (type) {
              case INNER -> spreads.get(0).and(spreads.get(1).shifted(leftColumns));
              case RIGHT -> spreads.get(1).shifted(leftColumns);
              case FULL -> Spread.SPLIT;
              default -> spreads.get(0);
            });
  }
}
