package org.opsched.engine.calcite.parallel;

import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One way to run a node: what it needs of each input, and how its own rows then lie. */
record Way(List<Need> needs, Function<List<Spread>, Spread> gives) {
  /** Lists the ways of a node, which may take up the spreads that each input has on offer. */
  interface Rule {
    List<Way> ways(List<List<Spread>> offered);
  }

  /** Any node may run as one replica. */
  static Way serial(int inputs) {
    return new Way(Collections.nCopies(inputs, Need.SINGLE), spreads -> Spread.SINGLE);
  }

  static Way unary(Need need, UnaryOperator<Spread> gives) {
    return new Way(List.of(need), spreads -> gives.apply(spreads.get(0)));
  }

  /** Returns the rule that allows these ways, and running as one replica. */
  static Rule serialOr(Way... others) {
    return offered -> Stream.concat(Stream.of(others), Stream.of(serial(offered.size()))).toList();
  }
}
