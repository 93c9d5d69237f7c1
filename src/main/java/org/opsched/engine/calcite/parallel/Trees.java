package org.opsched.engine.calcite.parallel;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;

/** Walks plans without recursion. */
final class Trees {
  private Trees() {}

  /** Lists the nodes below one, each once. */
  static List<RelNode> below(RelNode top) {
    Set<RelNode> seen = new HashSet<>();
    List<RelNode> found = new ArrayList<>(List.of(top));
    for (int next = 0; next < found.size(); next++) {
      found.get(next).getInputs().stream()
          .map(RelNode::stripped)
          .filter(seen::add)
          .forEach(found::add);
    }
    return found.subList(1, found.size());
  }
}
